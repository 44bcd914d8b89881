//! Types, and vectors of their values in the clear.

use crate::ffi::{call, get};
use crate::{Batch, Ciphertext, Error, ErrorKind, Params, Result};
use tfhex_sys::{tfhex_encoding, tfhex_type};

/// How consecutive rows make up a value of so many bits, with the least significant first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// A row for each digit, as in TFHE-rs's `FheUint`.
    Unsigned(u32),
    /// The same in two's complement, as in `FheInt`.
    Signed(u32),
    /// A row for each bit, as circuits take them. One wire is a truth value.
    Wires(u32),
}

impl Type {
    /// The width of a value.
    pub fn bits(self) -> u32 {
        let (Self::Unsigned(bits) | Self::Signed(bits) | Self::Wires(bits)) = self;
        bits
    }

    /// The number of 64-bit words that a value takes in the clear.
    pub fn words(self) -> usize {
        self.bits().div_ceil(64) as usize
    }

    /// The number of rows that a value takes. It fails unless the set's digits make up the width.
    pub fn rows(self, params: &Params) -> Result<usize> {
        let mut rows = 0;
        call!(tfhex_type_rows(&mut rows, params.as_ptr(), self.raw()))?;
        Ok(rows)
    }

    pub(crate) fn raw(self) -> tfhex_type {
        let encoding = match self {
            Self::Unsigned(_) => tfhex_encoding::TFHEX_UNSIGNED,
            Self::Signed(_) => tfhex_encoding::TFHEX_SIGNED,
            Self::Wires(_) => tfhex_encoding::TFHEX_WIRES,
        };
        tfhex_type { encoding, bits: self.bits() }
    }

    pub(crate) fn raw_or_untyped(of: Option<Self>) -> tfhex_type {
        of.map_or(tfhex_type { encoding: tfhex_encoding::TFHEX_UNTYPED, bits: 0 }, Self::raw)
    }

    pub(crate) fn from_raw(raw: tfhex_type) -> Option<Self> {
        [Self::Unsigned, Self::Signed, Self::Wires]
            .map(|of| of(raw.bits))
            .into_iter()
            .find(|candidate| candidate.raw().encoding == raw.encoding)
    }
}

impl Ciphertext {
    /// How the rows make up values, if they do.
    pub fn value_type(&self) -> Option<Type> {
        Type::from_raw(get!(tfhex_ciphertext_type(self.as_ptr())))
    }
}

impl Batch {
    /// How the rows make up values, if they do. Operations on single rows leave their output with no type.
    pub fn value_type(&self) -> Option<Type> {
        Type::from_raw(get!(tfhex_batch_type(self.as_ptr())))
    }

    /// States how the rows make up values. Operations on integers propagate the carries of rows that exceed a digit.
    pub fn set_value_type(&mut self, value_type: Option<Type>) -> Result<()> {
        call!(tfhex_batch_set_type(self.as_ptr(), Type::raw_or_untyped(value_type)))
    }
}

mod sealed {
    /// Conversions as `as` makes them, so that a signed value is sign-extended.
    pub trait Bits: Copy {
        fn widen(self) -> u128;
        fn narrow(bits: u128) -> Self;
    }
}

/// Rust's integers of a fixed width, and `bool`, which is one wire.
pub trait Integer: sealed::Bits {
    /// The type that it is encrypted as.
    const TYPE: Type;
}

macro_rules! integers {
    ($encoding:ident: $($name:ty),*) => {$(
        impl Integer for $name {
            const TYPE: Type = Type::$encoding(Self::BITS);
        }

        impl sealed::Bits for $name {
            fn widen(self) -> u128 {
                self as u128
            }

            fn narrow(bits: u128) -> Self {
                bits as Self
            }
        }
    )*};
}

integers!(Unsigned: u8, u16, u32, u64, u128);
integers!(Signed: i8, i16, i32, i64, i128);

impl Integer for bool {
    const TYPE: Type = Type::Wires(1);
}

impl sealed::Bits for bool {
    fn widen(self) -> u128 {
        self.into()
    }

    fn narrow(bits: u128) -> Self {
        bits != 0
    }
}

/// Clear values of any one type. An [`Integer`], or an array, slice or `Vec` of them, converts to this.
///
/// ```
/// use tfhex::{Type, Values};
///
/// assert_eq!(Values::from([-1i8, 5]), Values::new(Type::Signed(8), [u64::MAX, 5]));
/// let two_to_the_192 = Values::new(Type::Unsigned(256), [0, 0, 0, 1]);
/// assert!(two_to_the_192.to_vec::<u64>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Values {
    value_type: Type,
    words: Vec<u64>,
}

impl Values {
    /// Each value takes [`Type::words`] words, the least significant first, and a signed one is sign-extended to fill
    /// them. The calls that take values check that.
    pub fn new(value_type: Type, words: impl Into<Vec<u64>>) -> Self {
        Self { value_type, words: words.into() }
    }

    /// The type of each value.
    pub fn value_type(&self) -> Type {
        self.value_type
    }

    /// The values' words, as [`new`](Self::new) takes them.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The values as Rust's integers. It fails unless they have the type of `T`, and lie in its range.
    pub fn to_vec<T: Integer>(&self) -> Result<Vec<T>> {
        self.expect(T::TYPE)?;
        let join = |words: &[u64]| words.iter().rev().fold(0, |high, &word| high << 64 | u128::from(word));
        let values: Vec<T> = self.words.chunks(T::TYPE.words()).map(|words| T::narrow(join(words))).collect();
        if Self::from(&values) != *self {
            return Err(Error::new(ErrorKind::Range, format!("these words are not values of {:?}", T::TYPE)));
        }
        Ok(values)
    }

    pub(crate) fn expect(&self, wanted: Type) -> Result<()> {
        if self.value_type == wanted {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Argument, format!("the values are {:?}, not {wanted:?}", self.value_type)))
    }
}

impl<T: Integer> From<&[T]> for Values {
    fn from(values: &[T]) -> Self {
        let split = |value: &T| [value.widen() as u64, (value.widen() >> 64) as u64].into_iter().take(T::TYPE.words());
        Self { value_type: T::TYPE, words: values.iter().flat_map(split).collect() }
    }
}

impl<T: Integer> From<&Vec<T>> for Values {
    fn from(values: &Vec<T>) -> Self {
        values.as_slice().into()
    }
}

impl<T: Integer> From<Vec<T>> for Values {
    fn from(values: Vec<T>) -> Self {
        values.as_slice().into()
    }
}

impl<T: Integer, const N: usize> From<[T; N]> for Values {
    fn from(values: [T; N]) -> Self {
        values.as_slice().into()
    }
}

impl<T: Integer> From<T> for Values {
    fn from(value: T) -> Self {
        [value].into()
    }
}
