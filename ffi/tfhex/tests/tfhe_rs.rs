//! Files that TFHE-rs wrote, from the folder that `TFHEX_TEST_SAMPLES` names.

use std::path::PathBuf;
use tfhex::tfhe_rs::{self, Label, Type, Value};
use tfhex::{Context, ErrorKind, Result, Sink, Source, Stream};

#[test]
fn another_format_is_refused() {
    let error = tfhe_rs::read_eval_key(&mut Source::new(&b"no key of anyone's"[..]).unwrap(), None).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Foreign);
    assert!(error.to_string().contains("safe_serialize"));
}

#[test]
fn samples_are_read_and_written() -> Result<()> {
    let Some(folder) = std::env::var_os("TFHEX_TEST_SAMPLES").map(PathBuf::from).filter(|path| path.exists()) else {
        eprintln!("skipped: TFHEX_TEST_SAMPLES names no folder");
        return Ok(());
    };
    let open = |name: &str| Source::open(folder.join(name).with_extension("bin"));
    let (secret, key) = tfhe_rs::read_secret(&mut open("default_client_key")?)?;
    let (rows, label) = key.read_ciphertext(&mut open("default_FheUint8_180")?)?;
    assert_eq!((label.name(), label.tag()), ("FheUint", &[][..]));
    assert_eq!(label.values(), [Value { kind: Type::Uint, bits: 8, rows: 0..4 }]);
    assert_eq!(secret.decrypt(&rows)?, [0, 1, 3, 2]);

    let stream = Stream::new(&Context::new(&secret.eval_key()?, "cpu")?)?;
    let rows = stream.download(&label.upload(&stream, &rows)?)?;
    let mut bytes = Vec::new();
    key.write_ciphertext(&mut Sink::new(&mut bytes)?, &rows, &label.values()[0])?;
    assert!(bytes == std::fs::read(folder.join("default_FheUint8_180.bin")).unwrap());

    let (secret, _) = tfhe_rs::read_secret(&mut open("pke_client_key")?)?;
    let (public, _) = tfhe_rs::read_public_key(&mut open("pke_public_key")?, &secret.params())?;
    assert_eq!(secret.decrypt(&public.encrypt(&[2, 1], 3)?)?, [2, 1]);
    assert_eq!(Label::read(&mut open("pke_packed_list_180_true_minus3")?)?.values()[2].rows, 5..9);
    Ok(())
}
