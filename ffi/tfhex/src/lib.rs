//! TFHE-style homomorphic encryption on the GPU.
//!
//! A client makes a `Secret` and encrypts. A server prepares the [`EvalKey`] in a [`Context`], and queues operations on
//! [`Batch`]es in a [`Stream`].
//!
//! ```
//! # #[cfg(feature = "client")] {
//! use tfhex::{Context, Input::Out, Params, Secret, Stream, Table};
//!
//! let secret = Secret::generate(&Params::find("4bit")?)?;
//! let a = secret.encrypt(&[1, 2, 3], 7)?; // 7 is the public maximum
//! let b = secret.encrypt(&[4, 5, 6], 7)?;
//!
//! let context = Context::new(&secret.eval_key()?, "auto")?;
//! let stream = Stream::new(&context)?;
//! let square = Table::from_fn(&context, |x| x * x % 16)?;
//! let (mut x, y) = (stream.upload(&a)?, stream.upload(&b)?);
//! stream.add(&mut x, Out, &y)?; // `Out` reads the output itself: x += y
//! stream.lookup(&mut x, Out, &square)?;
//!
//! assert_eq!(secret.decrypt(&stream.download(&x)?)?, [9, 1, 1]);
//! # }
//! # Ok::<(), tfhex::Error>(())
//! ```
//!
//! Every row carries its [`Bounds`], and a lookup or decryption that could be wrong gives an [`Error`] instead.
//!
//! Rows that have a [`Type`] make up a vector of integers, for [`Stream::integer_apply`] and its like. A
//! [`Circuit`] of gates is compiled to a [`Program`], for [`Stream::run`]. So is a [`Graph`], which records a whole
//! computation so that all its independent work runs together.
//!
//! Keys, ciphertexts and graphs travel through any `Read` and `Write`, by `read_from` and `write_to`, and through files
//! by `load` and `save`.
//!
//! The feature `cuda` builds the GPU engines, and takes the CUDA toolkit. The feature `client`, on by default, has all
//! that touches a secret key. The feature `tfhe-rs` reads and writes the files of TFHE-rs, and needs libcrypto.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod batch;
mod bridge;
mod ciphertext;
mod circuit;
mod context;
mod error;
mod ffi;
mod files;
mod graph;
mod integer;
mod operations;
mod params;
mod program;
mod public;
#[cfg(feature = "client")]
mod secret;
mod slices;
mod stream;
mod table;
#[cfg(feature = "tfhe-rs")]
pub mod tfhe_rs;
mod values;

pub use batch::{Batch, Input, Term};
pub use ciphertext::{Bounds, Ciphertext, Kind};
pub use circuit::{Circuit, Gate, Port, Wire};
pub use context::{selftest, Context, EvalKey};
pub use error::{Error, ErrorKind, Result};
pub use files::{Format, Object, Overwrite, Sink, Source};
pub use graph::{Graph, GraphTerm, Node, NodeInfo, Reduction};
pub use integer::{Operation, UnaryOperation};
pub use operations::Rounding;
pub use params::Params;
pub use program::Program;
pub use public::{Part, PublicKey};
#[cfg(feature = "client")]
pub use secret::Secret;
pub use slices::Slicer;
pub use stream::Stream;
pub use table::{Table, TableLayout};
pub use values::{Integer, Type, Values};

/// The version of the linked C library.
pub fn version() -> &'static str {
    // SAFETY: the string is static.
    unsafe { ffi::text(tfhex_sys::tfhex_version()) }
}

/// The number of GPUs that CUDA shows, from `"cuda:0"` on.
pub fn gpu_count() -> usize {
    // SAFETY: the call has no conditions.
    unsafe { tfhex_sys::tfhex_gpu_count() }
}
