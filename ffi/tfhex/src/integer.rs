//! Vectors of encrypted integers. `tfhex/integer.h` has the details.

use crate::ffi::call;
use crate::{Batch, Input, Result, Stream, Type, Values};
#[cfg(feature = "client")]
use crate::{Ciphertext, Integer, PublicKey, Secret};
use std::ptr::{null, null_mut};
use tfhex_sys::tfhex_operation;

macro_rules! operations {
    ($(#[$summary:meta])* $kind:ident: $($(#[$documentation:meta])* $name:ident = $raw:ident,)*) => {
        $(#[$summary])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $kind {
            $($(#[$documentation])* $name,)*
        }

        impl $kind {
            pub(crate) fn raw(self) -> tfhex_operation {
                match self {
                    $(Self::$name => tfhex_operation::$raw,)*
                }
            }
        }
    };
}

operations! {
    /// What [`Stream::integer_apply`] does to a and b. Arithmetic wraps, and a comparison gives a `bool`.
    ///
    /// For shifts and rotations, b may have any type. Its bits are read as unsigned, and modulo the width of a unless
    /// the shift is unbounded.
    Operation:

    /// `a + b`
    Add = TFHEX_ADD,
    /// `a - b`
    Subtract = TFHEX_SUBTRACT,
    /// `a * b`
    Multiply = TFHEX_MULTIPLY,
    /// `a / b`. Dividing by zero sets every bit.
    Divide = TFHEX_DIVIDE,
    /// `a % b`. Dividing by zero leaves a.
    Remainder = TFHEX_REMAINDER,
    /// `a.min(b)`
    Min = TFHEX_MIN,
    /// `a.max(b)`
    Max = TFHEX_MAX,
    /// `a & b`
    BitAnd = TFHEX_BIT_AND,
    /// `a | b`
    BitOr = TFHEX_BIT_OR,
    /// `a ^ b`
    BitXor = TFHEX_BIT_XOR,
    /// `a == b`
    Equal = TFHEX_EQUAL,
    /// `a != b`
    NotEqual = TFHEX_NOT_EQUAL,
    /// `a < b`
    Less = TFHEX_LESS,
    /// `a <= b`
    LessEqual = TFHEX_LESS_EQUAL,
    /// `a > b`
    Greater = TFHEX_GREATER,
    /// `a >= b`
    GreaterEqual = TFHEX_GREATER_EQUAL,
    /// `a << b`
    ShiftLeft = TFHEX_SHIFT_LEFT,
    /// `a >> b`
    ShiftRight = TFHEX_SHIFT_RIGHT,
    /// `a.rotate_left(b)`
    RotateLeft = TFHEX_ROTATE_LEFT,
    /// `a.rotate_right(b)`
    RotateRight = TFHEX_ROTATE_RIGHT,
    /// `a.unbounded_shl(b)`
    UnboundedShiftLeft = TFHEX_UNBOUNDED_SHIFT_LEFT,
    /// `a.unbounded_shr(b)`
    UnboundedShiftRight = TFHEX_UNBOUNDED_SHIFT_RIGHT,
}

operations! {
    /// What [`Stream::integer_apply_unary`] does to a. Every result has the type of a, even a count.
    UnaryOperation:

    /// `a.wrapping_neg()`
    Negate = TFHEX_NEGATE,
    /// `!a`
    BitNot = TFHEX_BIT_NOT,
    /// `a.wrapping_abs()`. An unsigned value stays as it is.
    Abs = TFHEX_ABS,
    /// `a.count_ones()`
    CountOnes = TFHEX_COUNT_ONES,
    /// `a.count_zeros()`
    CountZeros = TFHEX_COUNT_ZEROS,
    /// `a.leading_zeros()`
    LeadingZeros = TFHEX_LEADING_ZEROS,
    /// `a.trailing_zeros()`
    TrailingZeros = TFHEX_TRAILING_ZEROS,
    /// `a.leading_ones()`
    LeadingOnes = TFHEX_LEADING_ONES,
    /// `a.trailing_ones()`
    TrailingOnes = TFHEX_TRAILING_ONES,
    /// `a.ilog2()`. If a is zero or negative, every bit is set.
    Ilog2 = TFHEX_ILOG2,
    /// `a.reverse_bits()`
    ReverseBits = TFHEX_REVERSE_BITS,
}

#[cfg(feature = "client")]
impl Secret {
    /// Encrypts a vector of integers, of any [`Type`].
    pub fn encrypt_integers(&self, values: impl Into<Values>) -> Result<Ciphertext> {
        let values = values.into();
        let (of, words) = (values.value_type().raw(), values.words());
        Ciphertext::make(|made| call!(tfhex_integer_encrypt(made, self.as_ptr(), of, words.as_ptr(), words.len())))
    }

    /// Writes what [`encrypt_integers`](Self::encrypt_integers) would make, in memory that follows the file's size.
    pub fn encrypt_integers_to(&self, sink: &mut crate::Sink<'_>, values: impl Into<Values>) -> Result<()> {
        let values = values.into();
        let (of, words) = (values.value_type().raw(), values.words());
        sink.with(|sink| call!(tfhex_encrypt_to_sink(sink, self.as_ptr(), of, words.as_ptr(), words.len(), 0)))
    }

    /// Decrypts a vector that has the type of `T`.
    pub fn decrypt_integers<T: Integer>(&self, ciphertext: &Ciphertext) -> Result<Vec<T>> {
        self.decrypt_values(ciphertext)?.to_vec()
    }

    /// Decrypts a vector of any type.
    pub fn decrypt_values(&self, ciphertext: &Ciphertext) -> Result<Values> {
        let of = ciphertext.value_type().unwrap_or(bool::TYPE); // the library refuses rows that have none
        let mut words = vec![0; ciphertext.rows() / of.rows(&ciphertext.params())? * of.words()];
        call!(tfhex_integer_decrypt(words.as_mut_ptr(), words.len(), self.as_ptr(), ciphertext.as_ptr()))?;
        Ok(Values::new(of, words))
    }
}

#[cfg(feature = "client")]
impl PublicKey {
    /// Encrypts a vector of integers as compact rows.
    pub fn encrypt_integers(&self, values: impl Into<Values>) -> Result<Ciphertext> {
        let values = values.into();
        let (key, of, words) = (self.as_ptr(), values.value_type().raw(), values.words());
        Ciphertext::make(|made| call!(tfhex_integer_public_encrypt(made, key, of, words.as_ptr(), words.len())))
    }
}

/// Operations on vectors of integers. They work value by value, and an operand with one value serves all. Where there
/// are two outputs, [`Input::Out`] is the first.
///
/// ```
/// # #[cfg(feature = "client")] {
/// use tfhex::{Context, Input::Out, Operation, Params, Secret, Stream};
///
/// # let secret = Secret::generate(&Params::find("insecure-test")?)?;
/// # let stream = Stream::new(&Context::new(&secret.eval_key()?, "auto")?)?;
/// let mut balances = stream.upload(&secret.encrypt_integers([500u16, 20])?)?;
/// let price = stream.upload(&secret.encrypt_integers(75u16)?)?;
///
/// let (mut rest, mut short) = (stream.batch()?, stream.batch()?);
/// stream.integer_overflowing_subtract(&mut rest, &mut short, &balances, &price)?;
/// stream.integer_select(&mut balances, &short, Out, &rest)?;
/// stream.integer_apply_plain(&mut balances, Operation::Add, Out, 1u16)?;
///
/// assert_eq!(secret.decrypt_integers::<u16>(&stream.download(&balances)?)?, [426, 21]);
/// assert_eq!(secret.decrypt_integers::<bool>(&stream.download(&short)?)?, [false, true]);
/// # }
/// # Ok::<(), tfhex::Error>(())
/// ```
impl Stream {
    /// Makes a vector of public values, to stand for any operand.
    pub fn integer_trivial(&self, out: &mut Batch, values: impl Into<Values>) -> Result<()> {
        let values = values.into();
        let (of, words) = (values.value_type().raw(), values.words());
        call!(tfhex_integer_trivial(self.as_ptr(), out.as_ptr(), of, words.as_ptr(), words.len()))
    }

    /// Applies an operation to a and b.
    pub fn integer_apply<'a>(
        &self,
        out: &mut Batch,
        operation: Operation,
        a: impl Into<Input<'a>>,
        b: impl Into<Input<'a>>,
    ) -> Result<()> {
        self.apply(out, None, operation.raw(), a.into(), Some(b.into()))
    }

    /// The same with a clear b of a's type.
    pub fn integer_apply_plain<'a>(
        &self,
        out: &mut Batch,
        operation: Operation,
        a: impl Into<Input<'a>>,
        b: impl Into<Values>,
    ) -> Result<()> {
        let (a, b) = (a.into(), b.into());
        let of = match a {
            Input::Batch(batch) => batch.value_type(),
            Input::Out => out.value_type(),
        };
        of.map_or(Ok(()), |of| b.expect(of))?;
        let (a, b) = (a.raw(out), b.words());
        call!(tfhex_integer_apply_plain(self.as_ptr(), out.as_ptr(), operation.raw(), a, b.as_ptr(), b.len()))
    }

    /// Applies an operation to a and a clear b of any type, whose values must lie within a's. A comparison takes any
    /// value beyond that, and a shift any that is not negative. `overflow` gets whether a sum, a difference or a
    /// product wrapped.
    pub fn integer_apply_clear<'a>(
        &self,
        out: &mut Batch,
        overflow: Option<&mut Batch>,
        operation: Operation,
        a: impl Into<Input<'a>>,
        b: impl Into<Values>,
    ) -> Result<()> {
        self.apply_clear(out, overflow, operation, a.into(), false, &b.into())
    }

    /// The same with a clear a. Where that is shifted or rotated, the result has its type.
    pub fn integer_apply_clear_first<'a>(
        &self,
        out: &mut Batch,
        overflow: Option<&mut Batch>,
        operation: Operation,
        a: impl Into<Values>,
        b: impl Into<Input<'a>>,
    ) -> Result<()> {
        self.apply_clear(out, overflow, operation, b.into(), true, &a.into())
    }

    /// Applies an operation to a alone.
    pub fn integer_apply_unary<'a>(
        &self,
        out: &mut Batch,
        operation: UnaryOperation,
        a: impl Into<Input<'a>>,
    ) -> Result<()> {
        self.apply(out, None, operation.raw(), a.into(), None)
    }

    /// `a.wrapping_neg()`
    pub fn integer_negate<'a>(&self, out: &mut Batch, a: impl Into<Input<'a>>) -> Result<()> {
        self.apply(out, None, tfhex_operation::TFHEX_NEGATE, a.into(), None)
    }

    /// `!a`
    pub fn integer_not<'a>(&self, out: &mut Batch, a: impl Into<Input<'a>>) -> Result<()> {
        self.apply(out, None, tfhex_operation::TFHEX_BIT_NOT, a.into(), None)
    }

    /// `a.overflowing_add(b)`
    pub fn integer_overflowing_add<'a>(
        &self,
        out: &mut Batch,
        overflow: &mut Batch,
        a: impl Into<Input<'a>>,
        b: impl Into<Input<'a>>,
    ) -> Result<()> {
        self.apply(out, Some(overflow), tfhex_operation::TFHEX_ADD, a.into(), Some(b.into()))
    }

    /// `a.overflowing_sub(b)`
    pub fn integer_overflowing_subtract<'a>(
        &self,
        out: &mut Batch,
        overflow: &mut Batch,
        a: impl Into<Input<'a>>,
        b: impl Into<Input<'a>>,
    ) -> Result<()> {
        self.apply(out, Some(overflow), tfhex_operation::TFHEX_SUBTRACT, a.into(), Some(b.into()))
    }

    /// `a.overflowing_mul(b)`
    pub fn integer_overflowing_multiply<'a>(
        &self,
        out: &mut Batch,
        overflow: &mut Batch,
        a: impl Into<Input<'a>>,
        b: impl Into<Input<'a>>,
    ) -> Result<()> {
        self.apply(out, Some(overflow), tfhex_operation::TFHEX_MULTIPLY, a.into(), Some(b.into()))
    }

    /// `a.overflowing_abs()`
    pub fn integer_overflowing_abs<'a>(
        &self,
        out: &mut Batch,
        overflow: &mut Batch,
        a: impl Into<Input<'a>>,
    ) -> Result<()> {
        self.apply(out, Some(overflow), tfhex_operation::TFHEX_ABS, a.into(), None)
    }

    /// `a.overflowing_neg()`
    pub fn integer_overflowing_negate<'a>(
        &self,
        out: &mut Batch,
        overflow: &mut Batch,
        a: impl Into<Input<'a>>,
    ) -> Result<()> {
        self.apply(out, Some(overflow), tfhex_operation::TFHEX_NEGATE, a.into(), None)
    }

    /// [`Operation::Divide`] and [`Operation::Remainder`] for the price of one.
    pub fn integer_divide<'a>(
        &self,
        quotient: &mut Batch,
        remainder: &mut Batch,
        a: impl Into<Input<'a>>,
        b: impl Into<Input<'a>>,
    ) -> Result<()> {
        let [a, b] = [a.into(), b.into()].map(|input| input.raw(quotient));
        call!(tfhex_integer_divide(self.as_ptr(), quotient.as_ptr(), remainder.as_ptr(), a, b))
    }

    /// `a * b / c` with a product of twice the width, so that only the quotient can wrap. A c from
    /// [`integer_trivial`](Self::integer_trivial) costs far less.
    pub fn integer_multiply_divide<'a>(
        &self,
        out: &mut Batch,
        a: impl Into<Input<'a>>,
        b: impl Into<Input<'a>>,
        c: impl Into<Input<'a>>,
    ) -> Result<()> {
        let [a, b, c] = [a.into(), b.into(), c.into()].map(|input| input.raw(out));
        call!(tfhex_integer_multiply_divide(self.as_ptr(), out.as_ptr(), a, b, c))
    }

    /// Chooses by a vector of `bool`.
    pub fn integer_select<'a>(
        &self,
        out: &mut Batch,
        condition: impl Into<Input<'a>>,
        if_true: impl Into<Input<'a>>,
        if_false: impl Into<Input<'a>>,
    ) -> Result<()> {
        let [condition, a, b] = [condition.into(), if_true.into(), if_false.into()].map(|input| input.raw(out));
        call!(tfhex_integer_select(self.as_ptr(), out.as_ptr(), condition, a, b))
    }

    /// Converts as `as` does. A cast to one wire gives the lowest bit.
    pub fn integer_cast<'a>(&self, out: &mut Batch, input: impl Into<Input<'a>>, to: Type) -> Result<()> {
        let input = input.into().raw(out);
        call!(tfhex_integer_cast(self.as_ptr(), out.as_ptr(), input, to.raw()))
    }

    /// Makes one value: the wrapping sum of all those of `input`.
    pub fn integer_sum<'a>(&self, out: &mut Batch, input: impl Into<Input<'a>>) -> Result<()> {
        let input = input.into().raw(out);
        call!(tfhex_integer_sum(self.as_ptr(), out.as_ptr(), input))
    }

    /// Makes `place` one value of the type `of`: the first place of `input` that equals `value`, or every bit set if
    /// there is none. `value` is a single value, and `found` gets one `bool`.
    pub fn integer_find<'a>(
        &self,
        place: &mut Batch,
        found: &mut Batch,
        input: impl Into<Input<'a>>,
        value: impl Into<Input<'a>>,
        of: Type,
    ) -> Result<()> {
        let [input, value] = [input.into(), value.into()].map(|input| input.raw(place));
        call!(tfhex_integer_find(self.as_ptr(), place.as_ptr(), found.as_ptr(), input, value, of.raw()))
    }

    fn apply_clear(
        &self,
        out: &mut Batch,
        overflow: Option<&mut Batch>,
        operation: Operation,
        input: Input,
        clear_first: bool,
        clear: &Values,
    ) -> Result<()> {
        let (input, flags) = (input.raw(out), overflow.map_or(null_mut(), |flags| flags.as_ptr()));
        let (of, words) = (clear.value_type().raw(), clear.words());
        call!(tfhex_integer_apply_clear(
            self.as_ptr(),
            out.as_ptr(),
            flags,
            operation.raw(),
            input,
            clear_first.into(),
            of,
            words.as_ptr(),
            words.len()
        ))
    }

    fn apply(
        &self,
        out: &mut Batch,
        overflow: Option<&mut Batch>,
        operation: tfhex_operation,
        a: Input,
        b: Option<Input>,
    ) -> Result<()> {
        let (stream, a, b) = (self.as_ptr(), a.raw(out), b.map_or(null(), |b| b.raw(out)));
        match overflow {
            None => call!(tfhex_integer_apply(stream, out.as_ptr(), operation, a, b)),
            Some(flags) => call!(tfhex_integer_overflowing(stream, out.as_ptr(), flags.as_ptr(), operation, a, b)),
        }
    }
}
