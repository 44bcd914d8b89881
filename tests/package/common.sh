# shellcheck shell=bash
# What the package tests share. Each runs as `SCRIPT BUILD-FOLDER CASE`, in a new folder outside the checkout.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() { echo "FAILED: $*" >&2 && exit 1; }

skip() { echo "skipped: $*" && exit 77; }

requires() {
    local program
    for program; do command -v "$program" >/dev/null || skip "$program is not installed"; done
}

# configured NAME: the value of that CMake variable in the build under test.
configured() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

# Makes the builds that follow use ccache, if the build under test does. It then knows a copy of the sources by its place
# within the test's folder.
share_objects() {
    CMAKE_C_COMPILER_LAUNCHER=$(configured CMAKE_C_COMPILER_LAUNCHER)
    export CMAKE_C_COMPILER_LAUNCHER CMAKE_CUDA_COMPILER_LAUNCHER=$CMAKE_C_COMPILER_LAUNCHER CCACHE_BASEDIR=$work
}

# does_the_job COMMAND...: the examples add 1, 2, 3 to 4, 5, 6 and square the sums modulo 16.
does_the_job() {
    "$@" | tee output
    grep -Eq '^decrypted +\[?9,? +1,? +1\b' output || fail "$* did not decrypt 9, 1, 1"
}

# Installs into ./prefix, by way of another folder so that no path of the installation can stay behind in it.
install_tfhex() {
    cmake --install "$build" --prefix "$work/elsewhere"
    mv elsewhere prefix
    libraries=$(dirname "$(find "$work/prefix" -name libtfhex.a)")
    export PKG_CONFIG_PATH=$libraries/pkgconfig
}

# Makes ./source a git repository of the sources as they are now, committed or not.
copy_sources() {
    requires git
    mkdir source
    tar -C "$root" --exclude=target -c CMakeLists.txt LICENSE bench cmake cuda examples ffi include params src tests |
        tar -C source -x
    git -C source init -q -b main
    git -C source add -A
    git -C source -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false commit -qm sources
}

# The names that a library defines for others.
exports() {
    local table=--extern-only
    [[ $1 == *.a ]] || table=--dynamic
    nm "$table" --defined-only "$1" | awk 'NF == 3 { print $3 }' | LC_ALL=C sort
}
