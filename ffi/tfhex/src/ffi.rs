//! The C library's conventions, in Rust.
//!
//! Most calls here are sound for the same reasons, which `call!` stands for: handles are live for as long as they are
//! borrowed, each pointer comes with its slice's length, the library checks all else, and it keeps no pointer but
//! those of sources and sinks, which their lifetimes cover.

use crate::{Error, ErrorKind, Result};
use std::ffi::{c_char, CStr, CString};

/// Calls a function that returns a status.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: see the top of ffi.rs.
        $crate::error::check(unsafe { tfhex_sys::$function($($argument),*) })
    };
}

/// Calls a function of one handle that cannot fail.
macro_rules! get {
    ($function:ident($handle:expr)) => {
        // SAFETY: see the top of ffi.rs.
        unsafe { tfhex_sys::$function($handle) }
    };
}

/// Declares the owner of a C object. Any object may move to another thread. A further field starts as its default.
macro_rules! handle {
    ($(#[$documentation:meta])* $name:ident, $object:ident, $free:ident $(, $field:ident: $type:ty)?) => {
        $(#[$documentation])*
        #[derive(Debug)]
        pub struct $name {
            raw: *mut tfhex_sys::$object,
            $($field: $type,)?
        }

        impl $name {
            /// Takes what `make` stores. A call that fails stores null, which is safe to free.
            #[allow(dead_code)] // some objects come only from the client
            pub(crate) fn make(make: impl FnOnce(&mut *mut tfhex_sys::$object) -> $crate::Result<()>) -> $crate::Result<Self> {
                let mut made = Self { raw: std::ptr::null_mut() $(, $field: <$type>::default())? };
                make(&mut made.raw)?;
                Ok(made)
            }

            /// The C object, for calls through `tfhex-sys`. It stays this value's.
            pub fn as_ptr(&self) -> *mut tfhex_sys::$object {
                self.raw
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                // SAFETY: this is the only owner, and objects may be freed in any order.
                unsafe { tfhex_sys::$free(self.raw) }
            }
        }

        // SAFETY: no object is tied to the thread that made it.
        unsafe impl Send for $name {}
    };
}

/// Lets threads share an object.
macro_rules! shareable {
    ($name:ident) => {
        // SAFETY: methods on `&self` pass it as const, and threads may share a const object.
        unsafe impl Sync for $name {}
    };
}

pub(crate) use {call, get, handle, shareable};

/// A string of the library's. A custom set's name may not be UTF-8, and then ends where it stops being so.
///
/// # Safety
/// `string` ends in a zero byte, and stays unchanged for `'a`.
pub(crate) unsafe fn text<'a>(string: *const c_char) -> &'a str {
    CStr::from_ptr(string).to_bytes().utf8_chunks().next().map_or("", |chunk| chunk.valid())
}

pub(crate) fn c_string(bytes: impl Into<Vec<u8>>) -> Result<CString> {
    CString::new(bytes).map_err(|_| Error::new(ErrorKind::Argument, "a name or path holds a zero byte"))
}
