//! Running gates, circuits and graphs.

use crate::ffi::{call, get, handle, shareable};
use crate::{Batch, Circuit, Context, Gate, Input, Result, Stream};
use std::ptr::null;

handle! {
    /// A circuit or a [`Graph`](crate::Graph), compiled into levels of lookups for one context.
    Program, tfhex_program, tfhex_program_free
}
shareable!(Program);

impl Program {
    /// Compiles a circuit, trading depth against bootstraps to suit that many `instances`. It runs on any number.
    pub fn new(context: &Context, circuit: &Circuit, instances: usize) -> Result<Self> {
        Self::make(|program| call!(tfhex_program_new(program, context.as_ptr(), circuit.as_ptr(), instances)))
    }

    /// The bootstraps that each instance takes.
    pub fn bootstraps(&self) -> usize {
        get!(tfhex_program_bootstraps(self.raw))
    }

    /// The number of levels, each of which is one batch of bootstraps for all instances.
    pub fn depth(&self) -> usize {
        get!(tfhex_program_depth(self.raw))
    }

    /// The most bytes that a run of that many instances takes on the device, with its outputs.
    pub fn memory(&self, instances: usize) -> usize {
        // SAFETY: the program is live.
        unsafe { tfhex_sys::tfhex_program_memory(self.raw, instances) }
    }
}

impl Stream {
    /// Applies a gate row by row. An operand with a single row serves all. To read the output too, give every operand
    /// as an [`Input`].
    pub fn gate<'a>(&self, out: &mut Batch, gate: Gate<impl Into<Input<'a>>>) -> Result<()> {
        let (gate, operands) = gate.raw();
        let mut operands = operands.into_iter().map(|operand| operand.into().raw(out));
        let [a, b, c] = [(); 3].map(|()| operands.next().unwrap_or(null()));
        call!(tfhex_gate_apply(self.as_ptr(), out.as_ptr(), gate, a, b, c))
    }

    /// Runs a program, with a batch for each of its outputs and inputs, in order. An input holds its values for each
    /// instance in turn, or those of one instance to serve all.
    pub fn run(&self, outputs: &mut [&mut Batch], program: &Program, inputs: &[&Batch]) -> Result<()> {
        let outputs: Vec<_> = outputs.iter().map(|batch| batch.as_ptr()).collect();
        let inputs: Vec<_> = inputs.iter().map(|batch| batch.as_ptr().cast_const()).collect();
        let (stream, program) = (self.as_ptr(), program.raw);
        call!(tfhex_program_run(stream, outputs.as_ptr(), outputs.len(), program, inputs.as_ptr(), inputs.len()))
    }
}
