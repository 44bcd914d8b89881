//! The files that TFHE-rs 1.7 writes with `safe_serialize`.
//!
//! They name no key, so a ciphertext is read against a key's [`Label`], which can tell only its set and its tag.
//!
//! ```no_run
//! use tfhex::{tfhe_rs, Context, Input::Out, Overwrite, Sink, Source, Stream, Table};
//!
//! let (key, key_label) = tfhe_rs::read_eval_key(&mut Source::open("server.key")?, None)?;
//! let (rows, label) = key_label.read_ciphertext(&mut Source::open("x.bin")?)?;
//!
//! let context = Context::new(&key, "auto")?;
//! let stream = Stream::new(&context)?;
//! let mut digits = label.upload(&stream, &rows)?;
//! stream.lookup(&mut digits, Out, &Table::new(&context, &[3, 2, 1, 0])?)?; // inverts every bit
//!
//! let mut sink = Sink::create("not-x.bin", Overwrite::Public)?;
//! key_label.write_ciphertext(&mut sink, &stream.download(&digits)?, &label.values()[0])?;
//! sink.commit()?;
//! # Ok::<(), tfhex::Error>(())
//! ```

use crate::ffi::{call, get, handle, shareable, text};
use crate::{Batch, Ciphertext, EvalKey, Params, PublicKey, Result, Sink, Source, Stream};
use std::ops::Range;
use tfhex_sys::{tfhex_tfhe_rs_type, tfhex_tfhe_rs_value};

/// One of TFHE-rs's types, without its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// `FheBool`: one row that holds 0 or 1.
    Bool,
    /// `FheUint`: a row for each digit, the least significant first.
    Uint,
    /// `FheInt`: the same in two's complement.
    Int,
}

impl Type {
    const ALL: [Self; 3] = [Self::Bool, Self::Uint, Self::Int];

    fn raw(self) -> tfhex_tfhe_rs_type {
        match self {
            Self::Bool => tfhex_tfhe_rs_type::TFHEX_TFHE_RS_BOOL,
            Self::Uint => tfhex_tfhe_rs_type::TFHEX_TFHE_RS_UINT,
            Self::Int => tfhex_tfhe_rs_type::TFHEX_TFHE_RS_INT,
        }
    }
}

/// One of TFHE-rs's values, as consecutive rows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    /// What the rows mean.
    pub kind: Type,
    /// The width: 64 for an `FheUint64`, and 1 for an `FheBool`.
    pub bits: usize,
    /// Its rows in the batch that [`Label::upload`] makes.
    pub rows: Range<usize>,
}

impl Value {
    fn raw(&self) -> tfhex_tfhe_rs_value {
        tfhex_tfhe_rs_value { type_: self.kind.raw(), bits: self.bits, first: self.rows.start, rows: self.rows.len() }
    }
}

handle! {
    /// What a file says besides its words: a key's parameters and tag, or a ciphertext's types.
    Label, tfhex_tfhe_rs_label, tfhex_tfhe_rs_label_free
}
shareable!(Label);

/// Reads an object of that type and its label, by a function that takes the remaining arguments last.
macro_rules! read {
    ($object:ty, $function:ident($source:expr $(, $argument:expr)?)) => {{
        let mut label = Label { raw: std::ptr::null_mut() };
        let object = $source.with(|source| {
            <$object>::make(|made| call!($function(made, &mut label.raw, source $(, $argument)?)))
        })?;
        Ok((object, label))
    }};
}

/// Reads a `ClientKey`.
#[cfg(feature = "client")]
pub fn read_secret(source: &mut Source<'_>) -> Result<(crate::Secret, Label)> {
    read!(crate::Secret, tfhex_tfhe_rs_secret_read(source))
}

/// Reads a `CompressedServerKey`. Give `params` unless its set is one that TFHE-rs publishes.
///
/// The file does not say how noisy the key is. Without `params`, a published shape gets its published noise, and any
/// other is assumed to have the least that is secure, which the set's figure `"noise_assumed"` shows. A key that would
/// then fail more often than 2^-128 is refused.
pub fn read_eval_key(source: &mut Source<'_>, params: Option<&Params>) -> Result<(EvalKey, Label)> {
    read!(EvalKey, tfhex_tfhe_rs_evalkey_read(source, params.map_or(std::ptr::null(), |set| set.as_ptr())))
}

/// Reads a `CompactPublicKey`, compressed or not. `params` is the set of its server key.
pub fn read_public_key(source: &mut Source<'_>, params: &Params) -> Result<(PublicKey, Label)> {
    read!(PublicKey, tfhex_tfhe_rs_publickey_read(source, params.as_ptr()))
}

impl Label {
    /// Reads a ciphertext, a list or a public key for its label alone.
    pub fn read(source: &mut Source<'_>) -> Result<Self> {
        source.with(|source| Self::make(|made| call!(tfhex_tfhe_rs_label_read(made, source))))
    }

    /// TFHE-rs's name for what the file holds, without a width.
    pub fn name(&self) -> &str {
        // SAFETY: the name lives as long as the label.
        unsafe { text(tfhex_sys::tfhex_tfhe_rs_label_name(self.raw)) }
    }

    /// The tag that TFHE-rs lets users put on a key.
    pub fn tag(&self) -> &[u8] {
        let size = get!(tfhex_tfhe_rs_label_tag_size(self.raw));
        // SAFETY: the bytes are never null, never change, and live as long as the label.
        unsafe { std::slice::from_raw_parts(tfhex_sys::tfhex_tfhe_rs_label_tag(self.raw), size) }
    }

    /// None for a key, one for a ciphertext, and any number for a list.
    pub fn values(&self) -> Vec<Value> {
        let value = |index| {
            let mut raw = Value { kind: Type::Bool, bits: 0, rows: 0..0 }.raw();
            call!(tfhex_tfhe_rs_label_value(&mut raw, self.raw, index)).expect("the index is below the count");
            let kind = Type::ALL.into_iter().find(|kind| kind.raw() == raw.type_).expect("no other type is read");
            Value { kind, bits: raw.bits, rows: raw.first..raw.first + raw.rows }
        };
        (0..get!(tfhex_tfhe_rs_label_values(self.raw))).map(value).collect()
    }

    /// Reads a ciphertext or a list for the client or server key that has this label.
    pub fn read_ciphertext(&self, source: &mut Source<'_>) -> Result<(Ciphertext, Label)> {
        read!(Ciphertext, tfhex_tfhe_rs_ciphertext_read(source, self.raw))
    }

    /// Writes one value under the client or server key that has this label. Each of its rows must hold one digit with
    /// no carry, and be no noisier than the result of a lookup.
    pub fn write_ciphertext(&self, sink: &mut Sink<'_>, ciphertext: &Ciphertext, value: &Value) -> Result<()> {
        sink.with(|sink| call!(tfhex_tfhe_rs_ciphertext_write(sink, ciphertext.as_ptr(), &value.raw(), self.raw)))
    }

    /// Makes a batch with a row for each digit of the ciphertext that has this label. A list takes a lookup for each.
    pub fn upload(&self, stream: &Stream, ciphertext: &Ciphertext) -> Result<Batch> {
        Batch::make(|batch| call!(tfhex_tfhe_rs_upload(stream.as_ptr(), batch, ciphertext.as_ptr(), self.raw)))
    }
}
