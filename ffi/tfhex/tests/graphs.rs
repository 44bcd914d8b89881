//! Graphs against Rust's own operators.

use tfhex::Operation::*;
use tfhex::{Batch, Circuit, Context, ErrorKind, Gate, Graph, GraphTerm, Integer, Node, Object, Params, Reduction};
use tfhex::{Result, Secret, Source, Stream, Type, UnaryOperation};

struct Party {
    secret: Secret,
    context: Context,
    stream: Stream,
}

impl Party {
    fn new() -> Result<Self> {
        let secret = Secret::generate(&Params::find("insecure-test")?)?;
        let context = Context::new(&secret.eval_key()?, "auto")?;
        Ok(Self { stream: Stream::new(&context)?, secret, context })
    }

    fn put<T: Integer>(&self, values: &[T]) -> Result<Batch> {
        self.stream.upload(&self.secret.encrypt_integers(values)?)
    }

    fn get<T: Integer>(&self, batch: &Batch) -> Result<Vec<T>> {
        self.secret.decrypt_integers(&self.stream.download(batch)?)
    }

    /// Makes these nodes the outputs, and runs the graph as it reads back from its bytes.
    fn run(&self, mut graph: Graph, outputs: &[Node], inputs: &[&Batch]) -> Result<Vec<Batch>> {
        outputs.iter().try_for_each(|&node| graph.output("", node))?;
        let program = Graph::from_bytes(&graph.to_bytes()?)?.compile(&self.context, 1)?;
        let mut batches = outputs.iter().map(|_| self.stream.batch()).collect::<Result<Vec<_>>>()?;
        self.stream.run(&mut batches.iter_mut().collect::<Vec<_>>(), &program, inputs)?;
        Ok(batches)
    }
}

#[test]
fn integers_are_those_of_rust() -> Result<()> {
    let (party, mut graph, values) = (Party::new()?, Graph::new()?, [-128i8, -3, 0, 50]);
    let (x, three) = (graph.input("x", i8::TYPE, 2)?, graph.constant(3i8)?);
    let (product, wrapped) = graph.overflowing(Multiply, x, three)?;
    let (_, least) = graph.overflowing_unary(UnaryOperation::Negate, x)?;
    let (difference, size) = (graph.apply(Subtract, three, x)?, graph.apply_unary(UnaryOperation::Abs, x)?);
    let chosen = graph.select(wrapped, difference, product)?;
    let outputs = [chosen, least, graph.cast(size, u16::TYPE)?];
    let out = party.run(graph, &outputs, &[&party.put(&values)?])?;
    assert_eq!(party.get::<i8>(&out[0])?, values.map(|x| x.checked_mul(3).unwrap_or(3i8.wrapping_sub(x))));
    assert_eq!(party.get::<bool>(&out[1])?, values.map(|x| x.overflowing_neg().1));
    assert_eq!(party.get::<u16>(&out[2])?, values.map(|x| x.wrapping_abs() as u16));
    Ok(())
}

#[test]
fn each_reduction_takes_its_segments() -> Result<()> {
    use Reduction::*;
    let (party, mut graph) = (Party::new()?, Graph::new()?);
    let x = graph.input("x", u8::TYPE, 6)?;
    let numbers = [(Sum, [44, 9]), (Min, [50, 0]), (Max, [200, 9])];
    let places = [(ArgMin(u8::TYPE), [1, 0]), (ArgMax(u8::TYPE), [0, 2]), (Count(u8::TYPE), [3, 1])];
    let reductions = numbers.iter().chain(&places).map(|each| each.0).chain([Any, All]);
    let outputs = reductions.map(|reduction| graph.reduce(reduction, x, 3)).collect::<Result<Vec<_>>>()?;
    let out = party.run(graph, &outputs, &[&party.put(&[200u8, 50, 50, 0, 0, 9])?])?;
    for ((reduction, wanted), batch) in numbers.iter().chain(&places).zip(&out) {
        assert_eq!(party.get::<u8>(batch)?, wanted, "{reduction:?}");
    }
    assert_eq!([party.get::<bool>(&out[6])?, party.get(&out[7])?], [[true, true], [true, false]]);
    Ok(())
}

#[test]
fn elements_move_for_free() -> Result<()> {
    let (party, mut graph) = (Party::new()?, Graph::new()?);
    let x = graph.input("x", u8::TYPE, 4)?;
    let (middle, ends) = (graph.slice(x, 1..3)?, graph.gather(x, &[3, 0])?);
    let parts = [graph.scatter(x, middle, &[3, 0])?, graph.broadcast(ends, 4)?];
    let all = graph.concatenate(&parts)?;
    let out = party.run(graph, &[all], &[&party.put(&[10u8, 11, 12, 13])?])?;
    assert_eq!(party.get::<u8>(&out[0])?, [12, 11, 12, 11, 13, 10, 13, 10]);
    assert_eq!((party.context.bootstraps(), party.context.levels()), (0, 0));
    Ok(())
}

#[test]
fn rows_gates_and_circuits_meet() -> Result<()> {
    let (party, mut graph) = (Party::new()?, Graph::new()?);
    let (rows, flag) = (graph.input_rows("rows", 0..=3, 2)?, graph.input("flag", bool::TYPE, 1)?);
    let flag_row = graph.cast(flag, None)?;
    let terms = [GraphTerm::new(0, 2, rows, 1), GraphTerm::new(0, -1, flag_row, 0), GraphTerm::constant(0, 1)];
    let sum = graph.linear(1, &terms)?;
    let large = graph.lookup(sum, &[0, 0, 0, 0, 0, 1, 1, 1])?;
    let large = graph.cast(large, bool::TYPE)?;
    let both = graph.circuit(&Circuit::parse("1 3\n2 1 1\n1 1\n\n2 1 0 1 2 AND\n")?, &[large, flag])?[0];
    let other = graph.gate(Gate::Not(large))?;
    let outputs = [sum, graph.gate(Gate::Mux(flag, both, other))?];
    let rows = party.stream.upload(&party.secret.encrypt(&[0, 3, 1, 2, 2, 1], 3)?)?;
    let out = party.run(graph, &outputs, &[&rows, &party.put(&[true, true, false])?])?;
    assert_eq!(party.secret.decrypt(&party.stream.download(&out[0])?)?, [6, 4, 3]);
    assert_eq!(party.get::<bool>(&out[1])?, [true, false, true]);
    Ok(())
}

#[test]
fn a_context_counts_what_a_program_says() -> Result<()> {
    let (party, mut graph) = (Party::new()?, Graph::new()?);
    let x = graph.input("x", u8::TYPE, 1)?;
    let square = graph.apply(Multiply, x, x)?;
    graph.output("square", square)?;
    let program = graph.compile(&party.context, 3)?;
    drop(graph);
    let mut out = party.stream.batch()?;
    party.stream.run(&mut [&mut out], &program, &[&party.put(&[3u8, 15, 16])?])?;
    assert_eq!(party.get::<u8>(&out)?, [9, 225, 0]);
    assert!(program.bootstraps() > program.depth());
    assert_eq!(party.context.bootstraps(), 3 * program.bootstraps() as u64);
    assert_eq!(party.context.levels(), program.depth() as u64);
    Ok(())
}

#[test]
fn a_stored_graph_describes_itself() -> Result<()> {
    let mut graph = Graph::new()?;
    let rows = graph.input_rows("r", -1..=2, 5)?;
    let bytes = graph.cast(rows, u8::TYPE)?;
    graph.output("bytes", bytes)?;
    let (stored, original) = (graph.to_bytes()?, graph);
    assert_eq!(Source::from_bytes(&stored)?.peek()?.map(|next| next.1), Some(Object::Graph));
    assert_eq!(Graph::from_bytes(&stored[..stored.len() - 1]).unwrap_err().kind(), ErrorKind::Truncated);

    let graph = Graph::read_from(&stored[..])?;
    let ([input], [output]) = (&graph.inputs()[..], &graph.outputs()[..]) else { panic!("it has one of each") };
    assert_eq!((input.name, input.value_type, input.length, input.range.clone()), ("r", None, 5, -1..=2));
    assert_eq!((output.name, output.value_type, output.length), ("bytes", Some(u8::TYPE), 5));
    assert_eq!(&original.describe(rows)?, input);
    Ok(())
}

#[test]
fn refusals_name_their_cause() -> Result<()> {
    let (party, mut graph) = (Party::new()?, Graph::new()?);
    let (x, rows) = (graph.input("x", u8::TYPE, 2)?, graph.input_rows("", 0..=3, 1)?);
    assert_eq!(graph.input("x", u8::TYPE, 1).unwrap_err().kind(), ErrorKind::Argument);
    assert_eq!(graph.input("y", u8::TYPE, usize::MAX).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(graph.apply(Add, x, rows).unwrap_err().kind(), ErrorKind::Argument);
    let other = graph.constant(1i8)?;
    assert!(graph.apply(Add, x, other).unwrap_err().to_string().ends_with("convert one with Graph::cast"));
    assert_eq!(graph.slice(x, 1..3).unwrap_err().kind(), ErrorKind::Argument);
    assert_eq!(graph.concatenate(&[]).unwrap_err().kind(), ErrorKind::Argument);
    assert_eq!(graph.reduce(Reduction::Count(Type::Wires(1)), x, 0).unwrap_err().kind(), ErrorKind::Range);
    assert_eq!(Graph::new()?.describe(x).unwrap_err().kind(), ErrorKind::Argument);

    let short = graph.lookup(rows, &[1, 0])?;
    graph.output("", short)?;
    let error = graph.compile(&party.context, 1).unwrap_err();
    assert!(error.kind() == ErrorKind::Range && error.to_string().contains(&short.to_string()), "{error}");
    Ok(())
}

#[test]
fn a_node_of_another_graph_is_refused() -> Result<()> {
    let foreign = Graph::new()?.input("x", bool::TYPE, 1)?;
    let mut graph = Graph::new()?;
    let own = graph.input("x", bool::TYPE, 1)?;
    assert!(own != foreign && own.to_string() == foreign.to_string());
    let (and, before) = (Circuit::parse("1 3\n2 1 1\n1 1\n\n2 1 0 1 2 AND\n")?, graph.to_bytes()?);
    let errors = [
        graph.output("", foreign).err(),
        graph.apply(Add, own, foreign).err(),
        graph.overflowing(Add, foreign, own).err(),
        graph.select(own, own, foreign).err(),
        graph.gate(Gate::And(own, foreign)).err(),
        graph.circuit(&and, &[own, foreign]).err(),
        graph.linear(1, &[GraphTerm::new(0, 1, foreign, 0)]).err(),
        graph.concatenate(&[own, foreign]).err(),
        graph.describe(foreign).err(),
        Graph::from_bytes(&before)?.describe(own).err(),
    ];
    for error in errors.map(Option::unwrap) {
        assert!(error.kind() == ErrorKind::Argument && error.to_string().contains("another graph"), "{error}");
    }
    assert_eq!(graph.to_bytes()?, before);
    Ok(())
}
