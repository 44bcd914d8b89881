//! Ciphertexts that are larger than memory.

use crate::bridge::Bridge;
use crate::ffi::{call, get, handle, shareable};
use crate::{Bounds, Ciphertext, Result, Sink, Source};
use std::ffi::c_void;
use std::ops::Range;
use tfhex_sys::tfhex_ciphertext;

handle! {
    /// A stored ciphertext that has been checked, and gives any of its rows.
    Slicer, tfhex_slicer, tfhex_slicer_free
}
shareable!(Slicer);

impl Slicer {
    /// Checks the next ciphertext of a source. If that is from [`Source::open`], computed rows stay in their file.
    pub fn read(source: &mut Source<'_>) -> Result<Self> {
        source.with(|source| Self::make(|made| call!(tfhex_slicer_read(made, source))))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        get!(tfhex_slicer_rows(self.raw))
    }

    /// The bounds of one row.
    pub fn bounds(&self, row: usize) -> Result<Bounds> {
        Bounds::fetch(|bounds| call!(tfhex_slicer_bounds(bounds, self.raw, row)))
    }

    /// Those rows. A compact or packed slice also has the rows before them in the first one's bin.
    pub fn get(&self, rows: Range<usize>) -> Result<Ciphertext> {
        Ciphertext::make(|made| call!(tfhex_slicer_get(made, self.raw, rows.start, rows.len())))
    }
}

/// The slices to come, and the latest, which C is using.
type Supply<'a> = (&'a mut dyn Iterator<Item = Result<Ciphertext>>, &'a mut Option<Result<Ciphertext>>);

unsafe extern "C" fn next_slice(user: *mut c_void) -> *const tfhex_ciphertext {
    let mut slice = std::ptr::null();
    (*user.cast::<Bridge<Supply<'_>>>()).run(|(rest, latest)| {
        **latest = None; // so that only one is held at a time
        **latest = rest.next();
        if let Some(Ok(next)) = latest {
            slice = next.as_ptr().cast_const();
        }
        Ok(())
    });
    slice
}

impl Ciphertext {
    /// Writes one ciphertext of `rows` rows, from one slice or more, which have one key, kind and type.
    pub fn write_slices(
        sink: &mut Sink<'_>,
        rows: usize,
        slices: impl IntoIterator<Item = Result<Self>>,
    ) -> Result<()> {
        let (mut rest, mut latest) = (slices.into_iter(), None);
        let written = {
            let supply = Bridge::<Supply<'_>>::new(Some((&mut rest, &mut latest)));
            let user = supply.user();
            supply.settle(sink.with(|sink| call!(tfhex_ciphertext_write_slices(sink, rows, Some(next_slice), user))))
        };
        latest.transpose().and(written)
    }
}
