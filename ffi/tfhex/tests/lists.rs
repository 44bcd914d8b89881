//! Public keys and packed results.

use tfhex::Input::Out;
use tfhex::{Context, ErrorKind, Kind, Params, Part, Result, Secret, Stream};

#[test]
fn public_rows_go_in_and_packed_rows_come_out() -> Result<()> {
    let secret = Secret::generate(&Params::find("insecure-test")?)?;
    let mut key = secret.eval_key()?;
    key.extend(&secret, Part::Packing)?;
    key.extend(&secret, Part::CastLarge)?;
    assert!(key.has(Part::Packing) && key.has(Part::CastLarge) && !key.has(Part::CastSmall));

    let a = secret.public_key()?.encrypt(&[1, 2, 3], 7)?;
    let b = secret.dedicated_public_key()?.encrypt(&[4, 5, 6], 7)?;
    assert_eq!((a.kind(), a.words().len()), (Kind::Compact, 2048 + 3));
    assert_eq!(secret.decrypt(&a.expand()?)?, [1, 2, 3]);
    assert_eq!(b.expand().unwrap_err().kind(), ErrorKind::Key);

    let stream = Stream::new(&Context::new(&key, "auto")?)?;
    let mut x = stream.upload(&a)?;
    stream.add(&mut x, Out, &stream.upload(&b)?)?;
    stream.pack(&mut x, Out)?;
    assert_eq!(x.kind(), Kind::Packed);
    assert_eq!(secret.decrypt(&stream.download(&x)?)?, [5, 7, 9]);
    Ok(())
}
