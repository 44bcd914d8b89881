//! Objects through readers, writers and files.

use std::io::{self, Read, Write};
use tfhex::{Ciphertext, Context, ErrorKind, EvalKey, Format, Input::Out, Object, Overwrite, Params, PublicKey};
use tfhex::{Result, Secret, Sink, Source, Stream, Table};

fn secret() -> Result<Secret> {
    Secret::from_seed(&Params::find("insecure-test")?, &[7; 32])
}

#[test]
fn every_object_crosses_one_stream() -> Result<()> {
    let (own, mut wire) = (secret()?, Vec::new());
    own.write_to(&mut wire)?;
    own.eval_key()?.write_to(&mut wire)?;
    own.public_key()?.write_to(&mut wire)?;
    own.encrypt(&[1, 2, 3], 7)?.write_to(&mut wire)?;

    let mut rest = &wire[..];
    let (copy, key) = (Secret::read_from(&mut rest)?, EvalKey::read_from(&mut rest)?);
    let mut source = Source::new(rest)?;
    assert_eq!(source.peek()?, Some((Format::Tfhex, Object::PublicKey)));
    assert_eq!(Ciphertext::read(&mut source).unwrap_err().kind(), ErrorKind::Foreign);
    let (public, x) = (PublicKey::read(&mut source)?, Ciphertext::read(&mut source)?);
    assert_eq!(source.peek()?, None);
    assert_eq!([copy.key_id(), key.key_id(), public.key_id(), x.key_id()], [secret()?.key_id(); 4]);

    let context = Context::new(&key, "cpu")?;
    let stream = Stream::new(&context)?;
    let mut batch = stream.upload(&x.add(&x)?)?;
    stream.lookup(&mut batch, Out, &Table::from_fn(&context, |x| 15 - x)?)?;
    assert_eq!(copy.decrypt(&stream.download(&batch)?)?, [13, 11, 9]);
    assert_eq!(copy.decrypt(&public.encrypt(&[5], 7)?)?, [5]);
    Ok(())
}

#[test]
fn bad_input_says_how_it_is_bad() -> Result<()> {
    let mut bytes = secret()?.encrypt(&[1, 2, 3], 7)?.to_bytes()?;
    assert_eq!(secret()?.decrypt(&Ciphertext::from_bytes(&bytes)?)?, [1, 2, 3]);
    let refusal = |bytes: &[u8]| Ciphertext::from_bytes(bytes).unwrap_err().kind();
    assert_eq!(refusal(&bytes[..bytes.len() - 1]), ErrorKind::Truncated);
    assert_eq!(refusal(b"1, 2, 3, 4, 5"), ErrorKind::Foreign);
    let mut source = Source::new(&bytes[..])?;
    source.set_limit(40_000)?;
    assert_eq!(Ciphertext::read(&mut source).unwrap_err().kind(), ErrorKind::Limit);
    drop(source);
    bytes[100] ^= 1;
    assert_eq!(refusal(&bytes), ErrorKind::Damaged);
    Ok(())
}

struct Broken(fn() -> io::Result<usize>);

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0()
    }
}

impl Write for Broken {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0().map(drop)
    }
}

#[test]
fn a_streams_own_failures_reach_the_caller() -> Result<()> {
    let unplugged = || Broken(|| Err(io::Error::other("unplugged")));
    assert!(EvalKey::read_from(unplugged()).unwrap_err().to_string().contains("unplugged"));
    assert!(secret()?.write_to(unplugged()).unwrap_err().to_string().contains("unplugged"));
    assert_eq!(secret()?.write_to(&mut [0; 100][..]).unwrap_err().kind(), ErrorKind::File);
    assert_eq!(EvalKey::read_from(Broken(|| Ok(usize::MAX))).unwrap_err().kind(), ErrorKind::Argument);
    let panic = std::panic::catch_unwind(|| EvalKey::read_from(Broken(|| panic!("inside")))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"inside"));
    Ok(())
}

#[test]
fn a_secret_file_is_overwritten_only_when_asked() -> Result<()> {
    let path = std::env::temp_dir().join(format!("tfhex-{}.secret", std::process::id()));
    let (first, second) = (secret()?, Secret::generate(&Params::find("insecure-test")?)?);
    first.save(&path)?;
    assert_eq!(second.save(&path).unwrap_err().kind(), ErrorKind::Exists);
    let mut sink = Sink::create(&path, Overwrite::Always)?;
    second.write(&mut sink)?;
    assert_eq!(Secret::load(&path)?.key_id(), first.key_id());
    sink.commit()?;
    assert_eq!(Secret::load(&path)?.key_id(), second.key_id());
    std::fs::remove_file(path).unwrap();
    Ok(())
}

#[test]
fn a_group_that_is_cut_is_an_error() -> Result<()> {
    let (own, mut bytes) = (secret()?, Vec::new());
    let mut sink = Sink::new(&mut bytes)?;
    sink.group(2)?;
    own.encrypt_to(&mut sink, &[1], 7)?;
    assert_eq!(sink.commit().unwrap_err().kind(), ErrorKind::Argument);
    let mut source = Source::from_bytes(&bytes)?;
    assert_eq!(own.decrypt(&Ciphertext::read(&mut source)?)?, [1]);
    assert!(Ciphertext::read(&mut source).unwrap_err().to_string().contains("after 1 of 2"));
    Ok(())
}

#[test]
fn slices_join_again() -> Result<()> {
    let (own, mut joined) = (secret()?, Vec::new());
    let slicer = tfhex::Slicer::read(&mut Source::from_bytes(&own.encrypt(&[1, 2, 3], 7)?.to_bytes()?)?)?;
    assert_eq!((slicer.rows(), slicer.bounds(2)?.range), (3, 0..=7));
    Ciphertext::write_slices(&mut Sink::new(&mut joined)?, 3, [1..3, 0..1].map(|rows| slicer.get(rows)))?;
    assert_eq!(own.decrypt(&Ciphertext::from_bytes(&joined)?)?, [2, 3, 1]);
    let failure = Ciphertext::write_slices(&mut Sink::new(io::sink())?, 3, [0..1, 2..4].map(|rows| slicer.get(rows)));
    assert!(failure.unwrap_err().to_string().contains("from row 2"));
    Ok(())
}

#[test]
fn values_go_straight_to_sinks_that_commit_together() -> Result<()> {
    let (own, mut rows, mut integers) = (secret()?, Vec::new(), Vec::new());
    let (mut first, mut second) = (Sink::new(&mut rows)?, Sink::new(&mut integers)?);
    own.encrypt_to(&mut first, &[1, 2, 3], 7)?;
    own.encrypt_integers_to(&mut second, [-300i16, 7])?;
    Sink::commit_all([first, second])?;
    assert_eq!(own.decrypt(&Ciphertext::from_bytes(&rows)?)?, [1, 2, 3]);
    assert_eq!(own.decrypt_integers::<i16>(&Ciphertext::from_bytes(&integers)?)?, [-300, 7]);
    Ok(())
}
