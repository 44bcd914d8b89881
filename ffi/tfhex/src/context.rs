use std::ops::RangeInclusive;

use crate::ffi::{c_string, call, get, handle, shareable, text};
use crate::params::has_params;
use crate::Result;

handle! {
    /// The public keys that a server computes with.
    EvalKey, tfhex_evalkey, tfhex_evalkey_free
}
shareable!(EvalKey);
has_params!(EvalKey, tfhex_evalkey_params);

handle! {
    /// An evaluation key, prepared on a device. Its streams, batches and tables keep the device open by themselves.
    Context, tfhex_context, tfhex_context_free
}
shareable!(Context);
has_params!(Context, tfhex_context_params);

impl Context {
    /// Opens `"cpu"`, `"cuda"`, `"cuda:N"` or `"auto"`. Only `"auto"` falls back to the CPU, and
    /// [`describe`](Self::describe) then says why. A GPU needs the feature `cuda`.
    ///
    /// `"cuda:all"`, or a list such as `"cuda:0,cuda:2"`, opens several, which share each wide lookup.
    pub fn new(key: &EvalKey, device: &str) -> Result<Self> {
        let device = c_string(device)?;
        Self::make(|context| call!(tfhex_context_new(context, key.raw, device.as_ptr())))
    }

    /// The same with options, such as `"engine=exact threads=4"` or `"memory=2G"`.
    pub fn with_options(key: &EvalKey, device: &str, options: &str) -> Result<Self> {
        let (device, options) = (c_string(device)?, c_string(options)?);
        Self::make(|context| call!(tfhex_context_new_with(context, key.raw, device.as_ptr(), options.as_ptr())))
    }

    /// The device in use: `"cpu"` or `"cuda:N"`, or a list of those with commas between.
    pub fn device(&self) -> &str {
        // SAFETY: the string lives as long as the context.
        unsafe { text(tfhex_sys::tfhex_context_device(self.raw)) }
    }

    /// The engine in use: `"fused"`, `"cufft"`, `"exact"` or `"cpu"`.
    pub fn engine(&self) -> &str {
        // SAFETY: the string lives as long as the context.
        unsafe { text(tfhex_sys::tfhex_context_engine(self.raw)) }
    }

    /// A line for people: the hardware, and the reason if `"auto"` fell back.
    pub fn describe(&self) -> &str {
        // SAFETY: the string lives as long as the context.
        unsafe { text(tfhex_sys::tfhex_context_describe(self.raw)) }
    }

    /// The bytes that the context holds on its devices, which the option `memory` caps.
    pub fn memory(&self) -> usize {
        get!(tfhex_context_memory(self.raw))
    }

    /// How far [`memory`](Self::memory) rises if `rows` rows are uploaded and looked up in place on a new stream. A cap
    /// that leaves the start of the range is enough, and it never rises past the end.
    pub fn lookup_memory(&self, rows: usize) -> Result<RangeInclusive<usize>> {
        let (mut least, mut most) = (0, 0);
        call!(tfhex_lookup_memory(&mut least, &mut most, self.raw, rows))?;
        Ok(least..=most)
    }

    /// The most bytes that the context has held on the device at one time.
    pub fn peak_memory(&self) -> usize {
        get!(tfhex_context_peak_memory(self.raw))
    }

    /// The bootstraps that all the context's streams have queued so far, for eager calls and programs alike.
    pub fn bootstraps(&self) -> u64 {
        get!(tfhex_context_bootstraps(self.raw))
    }

    /// The levels that those came in. A level is one batch of bootstraps, so a call that works in chunks has more.
    pub fn levels(&self) -> u64 {
        get!(tfhex_context_levels(self.raw))
    }
}

/// Runs known answers through every kernel that [`Context::with_options`] can use with these arguments. It needs no
/// key, and takes a few seconds.
pub fn selftest(device: &str, options: &str) -> Result<()> {
    let (device, options) = (c_string(device)?, c_string(options)?);
    call!(tfhex_selftest(device.as_ptr(), options.as_ptr()))
}
