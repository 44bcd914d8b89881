//! Encrypted integers against Rust's own.

use tfhex::Input::Out;
use tfhex::Operation::*;
use tfhex::UnaryOperation::*;
use tfhex::{Batch, Context, ErrorKind, Integer, Params, Result, Secret, Stream, Type, Values};

struct Party {
    secret: Secret,
    stream: Stream,
}

impl Party {
    fn new() -> Result<Self> {
        let secret = Secret::generate(&Params::find("insecure-test")?)?;
        let stream = Stream::new(&Context::new(&secret.eval_key()?, "auto")?)?;
        Ok(Self { secret, stream })
    }

    fn put(&self, values: impl Into<Values>) -> Result<Batch> {
        self.stream.upload(&self.secret.encrypt_integers(values)?)
    }

    fn get<T: Integer>(&self, batch: &Batch) -> Result<Vec<T>> {
        self.secret.decrypt_integers(&self.stream.download(batch)?)
    }
}

#[test]
fn each_operation_is_that_of_rust() -> Result<()> {
    let us = Party::new()?;
    let (a, b, mut out) = (-107i8, 11i8, us.stream.batch()?);
    let (x, y) = (us.put(a)?, us.put(b)?);
    for (operation, wanted) in [
        (Add, a.wrapping_add(b)),
        (Subtract, a.wrapping_sub(b)),
        (Multiply, a.wrapping_mul(b)),
        (Divide, a / b),
        (Remainder, a % b),
        (Min, a.min(b)),
        (Max, a.max(b)),
        (BitAnd, a & b),
        (BitOr, a | b),
        (BitXor, a ^ b),
        (ShiftLeft, a.wrapping_shl(11)),
        (ShiftRight, a.wrapping_shr(11)),
        (RotateLeft, a.rotate_left(11)),
        (RotateRight, a.rotate_right(11)),
        (UnboundedShiftLeft, 0),
        (UnboundedShiftRight, -1),
    ] {
        us.stream.integer_apply(&mut out, operation, &x, &y)?;
        assert_eq!(us.get::<i8>(&out)?, [wanted], "{operation:?}");
    }
    let others = [a - 1, a, b];
    let comparisons = [Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual];
    for (operation, compare) in comparisons.into_iter().zip([i8::eq, i8::ne, i8::lt, i8::le, i8::gt, i8::ge]) {
        us.stream.integer_apply_plain(&mut out, operation, &x, others)?;
        assert_eq!(us.get::<bool>(&out)?, others.map(|other| compare(&a, &other)), "{operation:?}");
    }
    us.stream.integer_negate(&mut out, &x)?;
    us.stream.integer_not(&mut out, Out)?;
    assert_eq!(us.get::<i8>(&out)?, [!-a]);
    Ok(())
}

#[test]
fn each_unary_operation_is_that_of_rust() -> Result<()> {
    let us = Party::new()?;
    let values = [-52i8, 23, i8::MIN];
    let (x, mut out) = (us.put(values)?, us.stream.batch()?);
    for (operation, wanted) in [
        (Negate, values.map(i8::wrapping_neg)),
        (BitNot, values.map(|a| !a)),
        (Abs, values.map(i8::wrapping_abs)),
        (CountOnes, values.map(|a| a.count_ones() as i8)),
        (CountZeros, values.map(|a| a.count_zeros() as i8)),
        (LeadingZeros, values.map(|a| a.leading_zeros() as i8)),
        (TrailingZeros, values.map(|a| a.trailing_zeros() as i8)),
        (LeadingOnes, values.map(|a| a.leading_ones() as i8)),
        (TrailingOnes, values.map(|a| a.trailing_ones() as i8)),
        (Ilog2, values.map(|a| a.checked_ilog2().map_or(-1, |log| log as i8))),
        (ReverseBits, values.map(i8::reverse_bits)),
    ] {
        us.stream.integer_apply_unary(&mut out, operation, &x)?;
        assert_eq!(us.get::<i8>(&out)?, wanted, "{operation:?}");
    }
    Ok(())
}

#[test]
fn clear_operands_have_any_type_and_side() -> Result<()> {
    let us = Party::new()?;
    let (x, mut out, mut flags) = (us.put([200u8, 7])?, us.stream.batch()?, us.stream.batch()?);
    us.stream.integer_apply_clear(&mut out, None, Divide, &x, 7)?;
    assert_eq!(us.get::<u8>(&out)?, [28, 1]);
    us.stream.integer_apply_clear(&mut out, None, Less, &x, [300, -1])?;
    assert_eq!(us.get::<bool>(&out)?, [true, false]);
    us.stream.integer_apply_clear_first(&mut out, Some(&mut flags), Subtract, 100, &x)?;
    assert_eq!((us.get::<u8>(&out)?, us.get(&flags)?), (vec![156, 93], vec![true, false]));
    us.stream.integer_apply_clear_first(&mut out, None, UnboundedShiftLeft, 3u16, &x)?;
    assert_eq!(us.get::<u16>(&out)?, [0, 384]);
    assert_eq!(us.stream.integer_apply_clear(&mut out, None, Add, &x, 256).unwrap_err().kind(), ErrorKind::Range);
    Ok(())
}

#[test]
fn products_and_searches() -> Result<()> {
    let us = Party::new()?;
    let (x, mut out, mut flags) = (us.put([-128i8, 11])?, us.stream.batch()?, us.stream.batch()?);
    us.stream.integer_overflowing_multiply(&mut out, &mut flags, &x, &x)?;
    assert_eq!((us.get::<i8>(&out)?, us.get(&flags)?), (vec![0, 121], vec![true, false]));
    us.stream.integer_overflowing_abs(&mut out, &mut flags, &x)?;
    assert_eq!((us.get::<i8>(&out)?, us.get(&flags)?), (vec![-128, 11], vec![true, false]));
    us.stream.integer_trivial(&mut out, 100i8)?;
    us.stream.integer_multiply_divide(&mut out, &x, &us.put(75i8)?, Out)?;
    assert_eq!(us.get::<i8>(&out)?, [-96, 8]);
    us.stream.integer_find(&mut out, &mut flags, &x, &us.put(11i8)?, u16::TYPE)?;
    assert_eq!((us.get::<u16>(&out)?, us.get(&flags)?), (vec![1], vec![true]));
    Ok(())
}

#[test]
fn calls_with_two_outputs() -> Result<()> {
    let us = Party::new()?;
    let (mut x, mut second) = (us.put([200u8, 156])?, us.stream.batch()?);
    us.stream.integer_overflowing_add(&mut x, &mut second, Out, &us.put([55u8, 100])?)?;
    assert_eq!((us.get::<u8>(&x)?, us.get(&second)?), (vec![255, 0], vec![false, true]));
    us.stream.integer_overflowing_negate(&mut x, &mut second, Out)?;
    assert_eq!((us.get::<u8>(&x)?, us.get(&second)?), (vec![1, 0], vec![true, false]));
    us.stream.integer_divide(&mut x, &mut second, &us.put(9u8)?, Out)?;
    assert_eq!((us.get::<u8>(&x)?, us.get::<u8>(&second)?), (vec![9, 255], vec![0, 9]));
    Ok(())
}

#[test]
fn wide_values_keep_their_words_and_signs() -> Result<()> {
    let us = Party::new()?;
    let values = [i128::MIN + 5, -2, 1 << 70];
    let mut x = us.stream.upload(&us.secret.public_key()?.encrypt_integers(values)?)?;
    assert_eq!(us.get::<i128>(&x)?, values);
    us.stream.integer_trivial(&mut x, [-3i8, 1])?;
    us.stream.integer_sum(&mut x, Out)?;
    us.stream.integer_cast(&mut x, Out, Type::Unsigned(130))?;
    let wanted = Values::new(Type::Unsigned(130), [u64::MAX - 1, u64::MAX, 3]);
    assert_eq!(us.secret.decrypt_values(&us.stream.download(&x)?)?, wanted);
    Ok(())
}

#[test]
fn types_are_stated_and_checked() -> Result<()> {
    let us = Party::new()?;
    let mut x = us.put([100u8, 27])?;
    assert_eq!(us.get::<i8>(&x).unwrap_err().kind(), ErrorKind::Argument);
    assert_eq!(us.stream.integer_apply_plain(&mut x, Add, Out, 1u16).unwrap_err().kind(), ErrorKind::Argument);
    assert_eq!(us.put(Values::new(Type::Unsigned(8), [256])).unwrap_err().kind(), ErrorKind::Range);
    assert_eq!(Values::new(Type::Unsigned(8), [256]).to_vec::<u8>().unwrap_err().kind(), ErrorKind::Range);

    us.stream.add(&mut x, Out, Out)?;
    assert_eq!(x.value_type(), None);
    assert!(us.get::<bool>(&x).is_err());
    x.set_value_type(Some(u8::TYPE))?;
    us.stream.integer_apply_plain(&mut x, BitXor, Out, 1u8)?;
    assert_eq!(us.get::<u8>(&x)?, [201, 55]);
    assert_eq!(u8::TYPE.rows(&us.secret.params())?, 4);
    x.set_value_type(None)?;
    assert_eq!(us.stream.download(&x)?.value_type(), None);
    Ok(())
}
