//! Recording whole programs. `tfhex/graph.h` has the details.

use crate::ffi::{c_string, call, get, handle, shareable, text};
use crate::{Circuit, Context, Error, ErrorKind, Gate, Operation, Program, Result, Type, UnaryOperation, Values};
use std::fmt;
use std::mem::MaybeUninit;
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicU64, Ordering};
use tfhex_sys::{
    tfhex_graph_term, tfhex_operation, tfhex_reduction, tfhex_value, tfhex_value_info, TFHEX_NO_VALUE as NO_VALUE,
};

/// Tells a graph from every other that the process has had. An address would not, since it is used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Identity(u64);

impl Default for Identity {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A vector in one [`Graph`]. Any other graph refuses it, as does a copy that was read from a file. It displays as
/// errors name it: "node 7".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    graph: Identity,
    value: tfhex_value,
}

impl fmt::Display for Node {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "node {}", self.value)
    }
}

/// What a [`Graph`] knows of a node, an input or an output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeInfo<'a> {
    /// That of the input or output. It is empty if there is none.
    pub name: &'a str,
    /// Untyped rows have none.
    pub value_type: Option<Type>,
    /// The number of elements in one instance.
    pub length: usize,
    /// The range of an input of untyped rows, and otherwise `0..=0`.
    pub range: RangeInclusive<i64>,
}

/// What [`Graph::reduce`] makes of a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reduction {
    /// The wrapping sum.
    Sum,
    /// The least element.
    Min,
    /// The greatest element.
    Max,
    /// The place within the segment of its first least element, in this type.
    ArgMin(Type),
    /// The place within the segment of its first greatest element, in this type.
    ArgMax(Type),
    /// Whether any element is not zero.
    Any,
    /// Whether every element is not zero.
    All,
    /// The number of elements that are not zero, in this type.
    Count(Type),
}

impl Reduction {
    fn raw(self) -> (tfhex_reduction, Option<Type>) {
        match self {
            Self::Sum => (tfhex_reduction::TFHEX_REDUCE_SUM, None),
            Self::Min => (tfhex_reduction::TFHEX_REDUCE_MIN, None),
            Self::Max => (tfhex_reduction::TFHEX_REDUCE_MAX, None),
            Self::ArgMin(of) => (tfhex_reduction::TFHEX_REDUCE_ARGMIN, Some(of)),
            Self::ArgMax(of) => (tfhex_reduction::TFHEX_REDUCE_ARGMAX, Some(of)),
            Self::Any => (tfhex_reduction::TFHEX_REDUCE_ANY, None),
            Self::All => (tfhex_reduction::TFHEX_REDUCE_ALL, None),
            Self::Count(of) => (tfhex_reduction::TFHEX_REDUCE_COUNT, Some(of)),
        }
    }
}

/// One term of [`Graph::linear`].
#[derive(Clone, Copy, Debug)]
pub struct GraphTerm {
    row: usize,
    weight: i64,
    input: Option<Node>,
    source: usize,
}

impl GraphTerm {
    /// Row `row` of the result gains `weight` times row `source` of `input`.
    pub fn new(row: usize, weight: i64, input: Node, source: usize) -> Self {
        Self { row, weight, input: Some(input), source }
    }

    /// Row `row` of the result gains a constant.
    pub fn constant(row: usize, value: i64) -> Self {
        Self { row, weight: value, input: None, source: 0 }
    }
}

handle! {
    /// A recorded computation, which belongs to no key or device. Compiling it gives a [`Program`] in which all
    /// independent work runs together.
    ///
    /// Each [`Node`] is a vector with a type and a length. Methods work element by element unless they say otherwise,
    /// and an operand of length 1 serves all. One that fails leaves the graph as it was.
    ///
    /// ```
    /// use tfhex::{Graph, Operation, Reduction, Type};
    ///
    /// let mut graph = Graph::new()?;
    /// let bids = graph.input("bids", Type::Unsigned(8), 4)?;
    /// let reserve = graph.constant(50u8)?;
    /// let best = graph.reduce(Reduction::Max, bids, 4)?;
    /// let sold = graph.apply(Operation::GreaterEqual, best, reserve)?;
    /// graph.output("best", best)?;
    /// graph.output("sold", sold)?;
    ///
    /// # #[cfg(feature = "client")] {
    /// # let secret = tfhex::Secret::generate(&tfhex::Params::find("insecure-test")?)?;
    /// # let context = tfhex::Context::new(&secret.eval_key()?, "auto")?;
    /// # let stream = tfhex::Stream::new(&context)?;
    /// let program = graph.compile(&context, 2)?;
    /// let two_auctions = stream.upload(&secret.encrypt_integers([12u8, 200, 7, 31, 9, 14, 40, 2])?)?;
    /// let (mut best, mut sold) = (stream.batch()?, stream.batch()?);
    /// stream.run(&mut [&mut best, &mut sold], &program, &[&two_auctions])?;
    ///
    /// assert_eq!(secret.decrypt_integers::<u8>(&stream.download(&best)?)?, [200, 40]);
    /// assert_eq!(secret.decrypt_integers::<bool>(&stream.download(&sold)?)?, [true, false]);
    /// # }
    /// # Ok::<(), tfhex::Error>(())
    /// ```
    Graph, tfhex_graph, tfhex_graph_free, identity: Identity
}
shareable!(Graph);

/// Makes a call that takes the graph and then gives a new value.
macro_rules! record {
    ($graph:ident, $function:ident($($argument:expr),*)) => {{
        let mut out = NO_VALUE;
        call!($function($graph.raw, &mut out, $($argument),*)).map(|()| $graph.node(out))
    }};
}

impl Graph {
    /// An empty graph, to record in.
    pub fn new() -> Result<Self> {
        Self::make(|graph| call!(tfhex_graph_new(graph)))
    }

    fn node(&self, value: tfhex_value) -> Node {
        Node { graph: self.identity, value }
    }

    /// The C library's number for a node, which means something else in any other graph.
    fn value(&self, node: Node) -> Result<tfhex_value> {
        if node.graph == self.identity {
            return Ok(node.value);
        }
        Err(Error::new(ErrorKind::Argument, format!("{node} belongs to another graph; use one that this graph gave")))
    }

    fn values(&self, nodes: &[Node]) -> Result<Vec<tfhex_value>> {
        nodes.iter().map(|&node| self.value(node)).collect()
    }

    /// Adds an input of `length` values for each instance. Its name is empty, or that of no other input.
    pub fn input(&mut self, name: &str, value_type: Type, length: usize) -> Result<Node> {
        let name = c_string(name)?;
        record!(self, tfhex_graph_input(value_type.raw(), length, name.as_ptr()))
    }

    /// The same for untyped rows that lie within `range`.
    pub fn input_rows(&mut self, name: &str, range: RangeInclusive<i64>, length: usize) -> Result<Node> {
        let name = c_string(name)?;
        record!(self, tfhex_graph_input_rows(*range.start(), *range.end(), length, name.as_ptr()))
    }

    /// Adds public values, which may stand for any operand, and take fewer lookups.
    pub fn constant(&mut self, values: impl Into<Values>) -> Result<Node> {
        let values = values.into();
        let words = values.words();
        record!(self, tfhex_graph_constant(values.value_type().raw(), words.as_ptr(), words.len()))
    }

    /// Makes a node an output. Its name is empty, or that of no other output.
    pub fn output(&mut self, name: &str, node: Node) -> Result<()> {
        let name = c_string(name)?;
        call!(tfhex_graph_output(self.raw, self.value(node)?, name.as_ptr()))
    }

    /// Applies an operation to a and b.
    pub fn apply(&mut self, operation: Operation, a: Node, b: Node) -> Result<Node> {
        record!(self, tfhex_graph_apply(operation.raw(), self.value(a)?, self.value(b)?))
    }

    /// Applies an operation to a.
    pub fn apply_unary(&mut self, operation: UnaryOperation, a: Node) -> Result<Node> {
        record!(self, tfhex_graph_apply(operation.raw(), self.value(a)?, NO_VALUE))
    }

    /// Adds, subtracts or multiplies, and also gives a `bool` that says whether the result wrapped.
    pub fn overflowing(&mut self, operation: Operation, a: Node, b: Node) -> Result<(Node, Node)> {
        self.with_overflow(operation.raw(), self.value(a)?, self.value(b)?)
    }

    /// The same for a negation or an absolute value.
    pub fn overflowing_unary(&mut self, operation: UnaryOperation, a: Node) -> Result<(Node, Node)> {
        self.with_overflow(operation.raw(), self.value(a)?, NO_VALUE)
    }

    fn with_overflow(&mut self, operation: tfhex_operation, a: tfhex_value, b: tfhex_value) -> Result<(Node, Node)> {
        let mut overflow = NO_VALUE;
        let result = record!(self, tfhex_graph_overflowing(&mut overflow, operation, a, b))?;
        Ok((result, self.node(overflow)))
    }

    /// Chooses by a vector of `bool`.
    pub fn select(&mut self, condition: Node, if_true: Node, if_false: Node) -> Result<Node> {
        record!(self, tfhex_graph_select(self.value(condition)?, self.value(if_true)?, self.value(if_false)?))
    }

    /// Converts as `as` does. An untyped row becomes the integer that it holds, and `None` turns an integer of up to 16
    /// bits into one such row.
    pub fn cast(&mut self, input: Node, to: impl Into<Option<Type>>) -> Result<Node> {
        record!(self, tfhex_graph_cast(self.value(input)?, Type::raw_or_untyped(to.into())))
    }

    /// Reduces each run of `segment` consecutive elements to one. A segment of 0 stands for the whole vector.
    pub fn reduce(&mut self, reduction: Reduction, input: Node, segment: usize) -> Result<Node> {
        let (reduction, of) = reduction.raw();
        record!(self, tfhex_graph_reduce(reduction, self.value(input)?, segment, Type::raw_or_untyped(of)))
    }

    /// Applies a gate to each wire.
    pub fn gate(&mut self, gate: Gate<Node>) -> Result<Node> {
        let (gate, operands) = gate.raw();
        let operands = self.values(&operands)?;
        let [a, b, c] = [0, 1, 2].map(|i| operands.get(i).copied().unwrap_or(NO_VALUE));
        record!(self, tfhex_graph_gate(gate, a, b, c))
    }

    /// Runs a circuit on each element. It takes wires for each of the circuit's inputs, and gives its outputs.
    pub fn circuit(&mut self, circuit: &Circuit, inputs: &[Node]) -> Result<Vec<Node>> {
        let inputs = self.values(inputs)?;
        let mut outputs = vec![NO_VALUE; circuit.outputs().len()];
        let (out, count) = (outputs.as_mut_ptr(), outputs.len());
        call!(tfhex_graph_circuit(self.raw, out, count, circuit.as_ptr(), inputs.as_ptr(), inputs.len()))?;
        Ok(outputs.into_iter().map(|value| self.node(value)).collect())
    }

    /// Replaces each untyped row x by `table[x]`. Compiling refuses a row whose range passes the table.
    pub fn lookup(&mut self, input: Node, table: &[i64]) -> Result<Node> {
        record!(self, tfhex_graph_lookup(self.value(input)?, table.as_ptr(), table.len()))
    }

    /// Makes `length` untyped rows, each the sum of the terms that name it. It takes no lookup.
    pub fn linear(&mut self, length: usize, terms: &[GraphTerm]) -> Result<Node> {
        let raw = |&GraphTerm { row, weight, input, source }| {
            let value = input.map_or(Ok(NO_VALUE), |node| self.value(node))?;
            Ok(tfhex_graph_term { row, weight, value, source })
        };
        let terms = terms.iter().map(raw).collect::<Result<Vec<_>>>()?;
        record!(self, tfhex_graph_linear(length, terms.as_ptr(), terms.len()))
    }

    /// Takes consecutive elements. Like the next four, it costs nothing in a run.
    pub fn slice(&mut self, input: Node, places: Range<usize>) -> Result<Node> {
        record!(self, tfhex_graph_slice(self.value(input)?, places.start, places.len()))
    }

    /// Takes the elements at these places, which may repeat.
    pub fn gather(&mut self, input: Node, places: &[usize]) -> Result<Node> {
        record!(self, tfhex_graph_gather(self.value(input)?, places.as_ptr(), places.len()))
    }

    /// Copies `input`, with element i of `updates` at `places[i]`. Where a place repeats, the last counts.
    pub fn scatter(&mut self, input: Node, updates: Node, places: &[usize]) -> Result<Node> {
        record!(self, tfhex_graph_scatter(self.value(input)?, self.value(updates)?, places.as_ptr(), places.len()))
    }

    /// Joins vectors of one type end to end.
    pub fn concatenate(&mut self, parts: &[Node]) -> Result<Node> {
        let parts = self.values(parts)?;
        record!(self, tfhex_graph_concatenate(parts.as_ptr(), parts.len()))
    }

    /// Repeats all of `input` until there are `length` elements, which is a multiple of its own length.
    pub fn broadcast(&mut self, input: Node, length: usize) -> Result<Node> {
        record!(self, tfhex_graph_broadcast(self.value(input)?, length))
    }

    /// The type and length of a node.
    pub fn describe(&self, node: Node) -> Result<NodeInfo<'_>> {
        self.info(|info| call!(tfhex_graph_describe(info, self.raw, self.value(node)?)))
    }

    /// The inputs, in the order in which a run takes them.
    pub fn inputs(&self) -> Vec<NodeInfo<'_>> {
        let input = |i| self.info(|info| call!(tfhex_graph_describe_input(info, self.raw, i)));
        (0..get!(tfhex_graph_inputs(self.raw))).flat_map(input).collect()
    }

    /// The outputs, in the order in which a run gives them.
    pub fn outputs(&self) -> Vec<NodeInfo<'_>> {
        let output = |i| self.info(|info| call!(tfhex_graph_describe_output(info, self.raw, i)));
        (0..get!(tfhex_graph_outputs(self.raw))).flat_map(output).collect()
    }

    fn info(&self, describe: impl FnOnce(*mut tfhex_value_info) -> Result<()>) -> Result<NodeInfo<'_>> {
        let mut info = MaybeUninit::uninit();
        describe(info.as_mut_ptr())?;
        // SAFETY: a call that succeeds fills it in.
        let info = unsafe { info.assume_init() };
        // SAFETY: the name lives as long as the graph.
        let name = unsafe { text(info.name) };
        Ok(NodeInfo { name, value_type: Type::from_raw(info.type_), length: info.length, range: info.min..=info.max })
    }

    /// Compiles for [`Stream::run`](crate::Stream::run), trading levels against bootstraps to suit that many
    /// `instances`. The program runs on any number. An error names the node that could be wrong.
    pub fn compile(&self, context: &Context, instances: usize) -> Result<Program> {
        Program::make(|program| call!(tfhex_graph_compile(program, context.as_ptr(), self.raw, instances)))
    }
}
