//! Gates and circuits against Rust's own operators.

use tfhex::Gate::*;
use tfhex::{Circuit, Context, ErrorKind, Input, Params, Program, Result, Secret, Stream, Type, Values, Wire};

fn open() -> Result<(Secret, Context, Stream)> {
    let secret = Secret::generate(&Params::find("insecure-test")?)?;
    let context = Context::new(&secret.eval_key()?, "auto")?;
    let stream = Stream::new(&context)?;
    Ok((secret, context, stream))
}

fn wires<const N: usize>(bits: u32, values: [u64; N]) -> Values {
    Values::new(Type::Wires(bits), values)
}

#[test]
fn each_gate_is_that_of_rust() -> Result<()> {
    let (secret, _, stream) = open()?;
    let put = |value: u8| stream.upload(&secret.encrypt_integers(wires(8, [value.into()]))?);
    let (x, y, z) = (0xAA_u8, 0xCC_u8, 0xF0_u8);
    let (a, b, c, mut out) = (&put(x)?, &put(y)?, &put(z)?, put(0)?);
    for (gate, wanted) in [
        (Not(a), !x),
        (And(a, b), x & y),
        (Or(a, b), x | y),
        (Xor(a, b), x ^ y),
        (Nand(a, b), !(x & y)),
        (Nor(a, b), !(x | y)),
        (Xnor(a, b), !(x ^ y)),
        (Mux(a, b, c), (x & y) | (!x & z)),
    ] {
        stream.gate(&mut out, gate)?;
        assert_eq!(secret.decrypt_values(&stream.download(&out)?)?, wires(8, [wanted.into()]));
    }
    stream.gate(&mut out, And(Input::Out, a.into()))?;
    assert_eq!(secret.decrypt_values(&stream.download(&out)?)?, wires(8, [(x & y).into()]));
    Ok(())
}

#[test]
fn a_built_adder_runs() -> Result<()> {
    let mut circuit = Circuit::new()?;
    let (mut a, b, mut carry) = (circuit.add_input("a", 3)?, circuit.add_input("b", 3)?, Wire::FALSE);
    for (a, b) in a.iter_mut().zip(b) {
        (*a, carry) = (circuit.add_table(0x96, &[*a, b, carry])?, circuit.add_table(0xE8, &[*a, b, carry])?);
    }
    let fits = circuit.add_gate(Not(carry))?;
    circuit.add_output("sum", &a)?;
    circuit.add_output("fits", &[fits])?;
    assert_eq!(circuit.outputs().iter().map(|p| (p.name, p.bits)).collect::<Vec<_>>(), [("sum", 3), ("fits", 1)]);
    assert_eq!(circuit.evaluate(&[wires(3, [6]), wires(3, [3])])?, [wires(3, [1]), wires(1, [0])]);
    assert_eq!(circuit.evaluate(&[wires(3, [6, 3])]).unwrap_err().kind(), ErrorKind::Argument);
    assert_eq!(circuit.add_input("", u32::MAX).unwrap_err().kind(), ErrorKind::Argument);

    let (secret, context, stream) = open()?;
    let program = Program::new(&context, &circuit, 2)?;
    assert!((1..=4).contains(&program.bootstraps()) && program.depth() <= 3 && program.memory(2) > 0);
    let put = |values: Values| stream.upload(&secret.encrypt_integers(values)?);
    let (x, y, mut sum, mut fits) =
        (put(wires(3, [6, 2]))?, put(wires(3, [3]))?, put(false.into())?, put(false.into())?);
    stream.run(&mut [&mut sum, &mut fits], &program, &[&x, &y])?;
    assert_eq!(secret.decrypt_values(&stream.download(&sum)?)?, wires(3, [1, 5]));
    assert_eq!(secret.decrypt_integers::<bool>(&stream.download(&fits)?)?, [false, true]);
    Ok(())
}

#[test]
fn netlists_are_read_or_refused() -> Result<()> {
    let circuit = Circuit::parse(".inputs a b\n.outputs y\n.names a b y\n10 1\n.end")?;
    assert_eq!(circuit.evaluate(&[true.into(), false.into()])?, [true.into()]);
    assert!(circuit.warnings().is_empty() && circuit.initial_state().is_none() && circuit.clock().is_none());
    let delay = Circuit::parse(".inputs a clock\n.outputs b\n.latch a b re clock\n")?;
    assert_eq!((delay.initial_state(), delay.clock()), (Some(false.into()), Some(1)));
    assert!(matches!(delay.warnings()[..], [end, latch] if end.contains(".end") && latch.starts_with("line 3: ")));
    assert!(Circuit::parse(".inputs a\n.latch a").unwrap_err().to_string().contains("line 2"));
    assert_eq!(Circuit::load("/no/such.blif").unwrap_err().kind(), ErrorKind::File);
    Ok(())
}
