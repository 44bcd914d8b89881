//! Circuits in the clear. `tfhex/circuit.h` has the details.

use crate::ffi::{c_string, call, get, handle, shareable, text};
use crate::{Error, ErrorKind, Result, Type, Values};
use std::ffi::c_char;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use tfhex_sys::{tfhex_circuit, tfhex_gate};

/// A gate with its operands: [`Wire`]s in a [`Circuit`], or batches for [`Stream::gate`](crate::Stream::gate).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Gate<T> {
    /// `!a`
    Not(T),
    /// `a & b`
    And(T, T),
    /// `a | b`
    Or(T, T),
    /// `a ^ b`
    Xor(T, T),
    /// `!(a & b)`
    Nand(T, T),
    /// `!(a | b)`
    Nor(T, T),
    /// `a == b`
    Xnor(T, T),
    /// `if a { b } else { c }`
    Mux(T, T, T),
}

impl<T> Gate<T> {
    pub(crate) fn raw(self) -> (tfhex_gate, Vec<T>) {
        match self {
            Self::Not(a) => (tfhex_gate::TFHEX_GATE_NOT, vec![a]),
            Self::And(a, b) => (tfhex_gate::TFHEX_GATE_AND, vec![a, b]),
            Self::Or(a, b) => (tfhex_gate::TFHEX_GATE_OR, vec![a, b]),
            Self::Xor(a, b) => (tfhex_gate::TFHEX_GATE_XOR, vec![a, b]),
            Self::Nand(a, b) => (tfhex_gate::TFHEX_GATE_NAND, vec![a, b]),
            Self::Nor(a, b) => (tfhex_gate::TFHEX_GATE_NOR, vec![a, b]),
            Self::Xnor(a, b) => (tfhex_gate::TFHEX_GATE_XNOR, vec![a, b]),
            Self::Mux(a, b, c) => (tfhex_gate::TFHEX_GATE_MUX, vec![a, b, c]),
        }
    }
}

/// A bit in one [`Circuit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Wire(tfhex_sys::tfhex_wire);

impl Wire {
    /// The constant 0, in any circuit.
    pub const FALSE: Self = Self(tfhex_sys::TFHEX_WIRE_FALSE);
    /// The constant 1, in any circuit.
    pub const TRUE: Self = Self(tfhex_sys::TFHEX_WIRE_TRUE);
}

/// An input or output value of a [`Circuit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Port<'a> {
    /// It is empty if the value has none.
    pub name: &'a str,
    /// The number of wires.
    pub bits: u32,
}

handle! {
    /// A netlist of gates, from input values to output values. It belongs to no key or device.
    ///
    /// ```
    /// use tfhex::{Circuit, Gate, Type, Values};
    ///
    /// let mut circuit = Circuit::new()?;
    /// let x = circuit.add_input("x", 2)?;
    /// let odd = circuit.add_gate(Gate::Xor(x[0], x[1]))?;
    /// circuit.add_output("odd", &[odd])?;
    /// assert_eq!(circuit.evaluate(&[Values::new(Type::Wires(2), [0b10])])?[0].words(), [1]);
    /// # Ok::<(), tfhex::Error>(())
    /// ```
    Circuit, tfhex_circuit, tfhex_circuit_free
}
shareable!(Circuit);

type Getter<T> = unsafe extern "C" fn(*const tfhex_circuit, usize) -> T;

impl Circuit {
    /// An empty circuit, to add to.
    pub fn new() -> Result<Self> {
        Self::make(|circuit| call!(tfhex_circuit_new(circuit)))
    }

    /// Reads BLIF, Bristol Fashion or the older Bristol format. What it had to assume is in [`Self::warnings`].
    pub fn parse(netlist: impl AsRef<[u8]>) -> Result<Self> {
        let bytes = netlist.as_ref();
        Self::make(|circuit| call!(tfhex_circuit_parse(circuit, bytes.as_ptr().cast(), bytes.len())))
    }

    /// Reads a netlist from a file, as [`Self::parse`] does.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = c_string(path.as_ref().as_os_str().as_bytes())?;
        Self::make(|circuit| call!(tfhex_circuit_load(circuit, path.as_ptr())))
    }

    /// What had to be assumed of the netlist, such as that undefined bits are 0. Each names its line.
    pub fn warnings(&self) -> Vec<&str> {
        // SAFETY: the circuit is live, and its warnings last as long as it does.
        let warning = |index| unsafe { text(tfhex_sys::tfhex_circuit_warning(self.raw, index)) };
        (0..).map(warning).take_while(|each| !each.is_empty()).collect()
    }

    /// The initial value of the state, if the netlist has latches.
    ///
    /// Such a circuit is one clock cycle. Its last input is the state, and its last output is the next state.
    ///
    /// ```
    /// let toggle = tfhex::Circuit::parse(".outputs q\n.latch d q 1\n.names q d\n0 1\n.end")?;
    /// let first = toggle.evaluate(&[toggle.initial_state().unwrap()])?;
    /// let second = toggle.evaluate(&first[1..])?;
    /// assert_eq!([first[0].words(), second[0].words()], [[1], [0]]);
    /// # Ok::<(), tfhex::Error>(())
    /// ```
    pub fn initial_state(&self) -> Option<Values> {
        let words = get!(tfhex_circuit_initial_state(self.raw));
        let state = Type::Wires(self.inputs().last().filter(|_| !words.is_null())?.bits);
        // SAFETY: the circuit is live, and holds the words of one value of its last input.
        Some(Values::new(state, unsafe { std::slice::from_raw_parts(words, state.words()) }.to_vec()))
    }

    /// The index of the input that is the latches' clock, if one is. Nothing depends on it, so any bit will do there.
    pub fn clock(&self) -> Option<usize> {
        Some(get!(tfhex_circuit_clock(self.raw))).filter(|&index| index != usize::MAX)
    }

    /// Adds an input value, and gives its wires, the least significant first.
    pub fn add_input(&mut self, name: &str, bits: u32) -> Result<Vec<Wire>> {
        // A width past the limit is refused before any wire is written.
        let (name, mut wires) = (c_string(name)?, vec![Wire::FALSE; bits.min(tfhex_sys::TFHEX_TYPE_MAX_BITS) as usize]);
        call!(tfhex_circuit_add_input(self.raw, wires.as_mut_ptr().cast(), bits as usize, name.as_ptr()))?;
        Ok(wires)
    }

    /// Adds a gate.
    pub fn add_gate(&mut self, gate: Gate<Wire>) -> Result<Wire> {
        let ((gate, wires), mut out) = (gate.raw(), Wire::FALSE);
        call!(tfhex_circuit_add_gate(self.raw, &mut out.0, gate, wires.as_ptr().cast(), wires.len()))?;
        Ok(out)
    }

    /// Adds any function of up to six wires. Its result is bit `wires[0] + 2 * wires[1] + ...` of `table`.
    pub fn add_table(&mut self, table: u64, wires: &[Wire]) -> Result<Wire> {
        let mut out = Wire::FALSE;
        call!(tfhex_circuit_add_table(self.raw, &mut out.0, table, wires.as_ptr().cast(), wires.len()))?;
        Ok(out)
    }

    /// Adds an output value, with its least significant wire first.
    pub fn add_output(&mut self, name: &str, wires: &[Wire]) -> Result<()> {
        let name = c_string(name)?;
        call!(tfhex_circuit_add_output(self.raw, wires.as_ptr().cast(), wires.len(), name.as_ptr()))
    }

    /// The input values, in order.
    pub fn inputs(&self) -> Vec<Port<'_>> {
        let count = get!(tfhex_circuit_inputs(self.raw));
        self.ports(count, tfhex_sys::tfhex_circuit_input_name, tfhex_sys::tfhex_circuit_input_bits)
    }

    /// The output values, in order.
    pub fn outputs(&self) -> Vec<Port<'_>> {
        let count = get!(tfhex_circuit_outputs(self.raw));
        self.ports(count, tfhex_sys::tfhex_circuit_output_name, tfhex_sys::tfhex_circuit_output_bits)
    }

    fn ports(&self, count: usize, name: Getter<*const c_char>, bits: Getter<u32>) -> Vec<Port<'_>> {
        // SAFETY: the circuit is live, and its names last as long as it does.
        (0..count).map(|i| unsafe { Port { name: text(name(self.raw, i)), bits: bits(self.raw, i) } }).collect()
    }

    /// Evaluates one instance in the clear. Each input is one unsigned value of its port's width.
    pub fn evaluate(&self, inputs: &[Values]) -> Result<Vec<Values>> {
        let fits = |(value, port): (&Values, Port)| {
            value.value_type().bits() == port.bits && value.words().len() == value.value_type().words()
        };
        let ports = self.inputs();
        if inputs.len() != ports.len() || !inputs.iter().zip(ports).all(fits) {
            let widths: Vec<_> = self.inputs().iter().map(|port| port.bits).collect();
            return Err(Error::new(
                ErrorKind::Argument,
                format!("the circuit takes one value of each width {widths:?}"),
            ));
        }
        let given: Vec<_> = inputs.iter().flat_map(Values::words).copied().collect();
        let types: Vec<_> = self.outputs().iter().map(|port| Type::Wires(port.bits)).collect();
        let mut words = vec![0; types.iter().map(|each| each.words()).sum()];
        call!(tfhex_circuit_evaluate(words.as_mut_ptr(), words.len(), self.raw, given.as_ptr(), given.len()))?;
        let mut words = words.into_iter();
        Ok(types.iter().map(|&each| Values::new(each, words.by_ref().take(each.words()).collect::<Vec<_>>())).collect())
    }
}
