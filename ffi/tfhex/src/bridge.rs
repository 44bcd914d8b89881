//! `Read` and `Write` as C callbacks. An error or a panic cannot cross C, so it waits here until the call returns.

use crate::{Error, ErrorKind, Result};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

const EIO: c_int = 5;

/// The most that one read is asked for, since the buffer has to be zeroed first.
const PORTION: usize = 1 << 16;

/// Shared with C, which holds its address as `user`.
pub(crate) struct Bridge<T> {
    inner: Cell<Option<T>>,
    failure: Cell<Option<std::thread::Result<io::Error>>>,
}

pub(crate) type Reader<'a> = Bridge<Box<dyn Read + 'a>>;
pub(crate) type Writer<'a> = Bridge<Box<dyn Write + 'a>>;

impl<T> Bridge<T> {
    /// An `Rc`, because moving a `Box` would invalidate C's pointer.
    pub(crate) fn new(inner: Option<T>) -> Rc<Self> {
        Rc::new(Self { inner: Cell::new(inner), failure: Cell::new(None) })
    }

    pub(crate) fn user(self: &Rc<Self>) -> *mut c_void {
        Rc::as_ptr(self).cast_mut().cast()
    }

    /// Returns what a callback does: 0, or an errno value.
    pub(crate) fn run(&self, work: impl FnOnce(&mut T) -> io::Result<()>) -> c_int {
        let mut inner = self.inner.take();
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| inner.as_mut().map_or(Ok(()), work)));
        self.inner.set(inner);
        let failure = outcome.map(io::Result::err).transpose();
        let code = if failure.is_some() { EIO } else { 0 };
        self.failure.set(failure);
        code
    }

    /// Gives a call's result, with the reader's or writer's own failure in place of the library's account of it.
    pub(crate) fn settle<R>(&self, result: Result<R>) -> Result<R> {
        match self.failure.take() {
            None => result,
            Some(Ok(error)) => Err(Error::new(ErrorKind::File, format!("the stream failed: {error}"))),
            Some(Err(payload)) => panic::resume_unwind(payload),
        }
    }
}

pub(crate) unsafe extern "C" fn read(user: *mut c_void, buffer: *mut c_void, size: usize, count: *mut usize) -> c_int {
    let size = size.min(PORTION);
    buffer.cast::<u8>().write_bytes(0, size);
    let buffer = std::slice::from_raw_parts_mut(buffer.cast(), size);
    (*user.cast::<Reader<'_>>()).run(|reader| loop {
        match reader.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => break result.map(|got| *count = got),
        }
    })
}

pub(crate) unsafe extern "C" fn write(user: *mut c_void, bytes: *const c_void, size: usize) -> c_int {
    (*user.cast::<Writer<'_>>()).run(|writer| writer.write_all(std::slice::from_raw_parts(bytes.cast(), size)))
}
