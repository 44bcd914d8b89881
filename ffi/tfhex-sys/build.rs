//! Builds the C library into `OUT_DIR`, or finds an installed one, and tells Cargo how to link it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{exit, Command};

/// An environment variable, unless it is empty. Cargo runs this script again when it changes.
fn variable(name: &str) -> Option<String> {
    println!("cargo:rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn has_feature(name: &str) -> bool {
    env::var_os(format!("CARGO_FEATURE_{name}")).is_some()
}

/// A CMake option's value.
fn switch(on: bool) -> &'static str {
    if on {
        "ON"
    } else {
        "OFF"
    }
}

/// The command's output. If it fails, the build stops with its errors, and `advice` last.
fn run(command: &mut Command, advice: &str) -> String {
    match command.output() {
        Ok(output) if output.status.success() => return String::from_utf8_lossy(&output.stdout).into_owned(),
        Ok(output) => eprintln!("{}", String::from_utf8_lossy(&output.stderr)),
        Err(error) => eprintln!("cannot run {:?}: {error}", command.get_program()),
    }
    eprintln!("tfhex-sys: {advice}");
    exit(1);
}

/// The advice for a missing Debian package.
fn missing(what: &str, package: &str) -> String {
    format!("this needs {what}, which is missing. On Debian or Ubuntu, install the package {package}.")
}

fn pkg_config() -> Command {
    variable("PKG_CONFIG_PATH");
    let program = variable("PKG_CONFIG").unwrap_or_else(|| "pkg-config".into());
    run(Command::new(&program).arg("--version"), &missing("pkg-config", "pkg-config"));
    Command::new(program)
}

/// Links a library that pkg-config knows, and returns the folder of its headers.
fn link_package(package: &str, library: &str, advice: &str) -> String {
    let folder = |name| run(pkg_config().args([&format!("--variable={name}"), package]), advice).trim().to_owned();
    // Naming a system folder would put it ahead of every other crate's libraries.
    if !run(pkg_config().args(["--libs-only-L", package]), advice).trim().is_empty() {
        println!("cargo:rustc-link-search=native={}", folder("libdir"));
    }
    println!("cargo:rustc-link-lib={library}");
    folder("includedir")
}

/// Links an installed tfhex that is at least as new as this crate.
fn use_installed(library: &str) {
    let package = format!("{library} >= {}", env!("CARGO_PKG_VERSION"));
    let advice = format!(
        "TFHEX_SYS_USE_PKG_CONFIG is set, but pkg-config finds no {package}. Install it, add its folder to \
         PKG_CONFIG_PATH, or unset the variable to build the bundled copy."
    );
    println!("cargo:include={}", link_package(&package, library, &advice));
}

/// Builds the static `libraries` from the C sources in `source`, inside `out`, and links them.
fn build_bundled(libraries: &[String], source: &Path, out: &Path) {
    println!("cargo:rustc-link-search=native={}", out.display());
    for library in libraries {
        println!("cargo:rustc-link-lib=static={library}");
    }
    if has_feature("TFHE_RS") {
        link_package("libcrypto", "crypto", &missing("OpenSSL's libcrypto", "libssl-dev"));
    }
    link_package("libsodium", "sodium", &missing("libsodium", "libsodium-dev"));
    for system in ["m", "pthread", "rt", "dl"] {
        println!("cargo:rustc-link-lib={system}");
    }
    println!("cargo:include={}", source.join("include").display());

    // CMake reads these variables only the first time, and refuses a cache that was made for other folders. So the stamp
    // records both, and a change starts afresh.
    let names = ["CC", "CFLAGS", "CUDACXX", "CUDA_HOME", "CUDA_PATH", "CUDAARCHS", "CMAKE_TOOLCHAIN_FILE"];
    let settings = format!("{:?}", (names.map(variable), source, out));
    let stamp = out.join("settings");
    if std::fs::read_to_string(&stamp).ok().as_ref() != Some(&settings) {
        let _ = std::fs::remove_file(out.join("CMakeCache.txt"));
        let _ = std::fs::remove_dir_all(out.join("CMakeFiles"));
        std::fs::write(&stamp, settings).expect("OUT_DIR is writable");
    }

    run(Command::new("cmake").arg("--version"), &missing("CMake", "cmake"));
    run(
        Command::new("cmake")
            .arg("-S")
            .arg(source)
            .arg("-B")
            .arg(out)
            .args(["-DCMAKE_BUILD_TYPE=Release", "-DTFHEX_PROGRAMS=OFF", "-DTFHEX_INSTALL=OFF", "-DTFHEX_FOR_CARGO=ON"])
            .arg(format!("-DTFHEX_CLIENT={}", switch(has_feature("CLIENT"))))
            .arg(format!("-DTFHEX_TFHE_RS={}", switch(has_feature("TFHE_RS"))))
            .arg(format!("-DTFHEX_CUDA={}", switch(has_feature("CUDA")))),
        "CMake could not set up the C library, for the reason above. It needs a C compiler and make (on Debian or \
         Ubuntu, the package build-essential), and for the feature `cuda` the CUDA toolkit.",
    );
    let jobs = env::var("NUM_JOBS").unwrap_or_else(|_| "1".into());
    run(
        Command::new("cmake")
            .arg("--build")
            .arg(out)
            .args(["--parallel", &jobs, "--target"])
            .args(libraries.iter().map(|library| format!("{library}_static")))
            .env_remove("MAKEFLAGS"),
        "the C library did not compile, for the reason above.",
    );
}

fn main() {
    println!("cargo:rerun-if-changed=c");
    if variable("DOCS_RS").is_some() {
        return;
    }
    let side = if has_feature("CLIENT") { "" } else { "_server" };
    let mut libraries = vec![format!("tfhex{side}")];
    if has_feature("TFHE_RS") {
        libraries.insert(0, format!("tfhex_tfhe_rs{side}"));
    }
    if variable("TFHEX_SYS_USE_PKG_CONFIG").is_some_and(|value| value != "0") {
        libraries.iter().for_each(|library| use_installed(library));
    } else {
        let path = |name| PathBuf::from(env::var_os(name).expect("Cargo sets this"));
        build_bundled(&libraries, &path("CARGO_MANIFEST_DIR").join("c"), &path("OUT_DIR"));
    }
}
