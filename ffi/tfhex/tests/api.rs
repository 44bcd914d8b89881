//! Every method once, with arguments that would show if two were swapped.

use tfhex::Input::Out;
use tfhex::{Batch, Context, ErrorKind, Kind, Params, Result, Rounding, Secret, Stream, Table, TableLayout, Term};

const SET: &str = "name = mine\nlwe_dimension = 8\nglwe_dimension = 1\npolynomial_size = 256\nlwe_noise = tuniform 20
glwe_noise = tuniform 10\npbs_base_log = 23\npbs_level = 1\nks_base_log = 4\nks_level = 5\nmessage_modulus = 4
carry_modulus = 4\ninsecure = yes";

struct Party {
    secret: Secret,
    context: Context,
    stream: Stream,
}

impl Party {
    fn new() -> Result<Self> {
        let secret = Secret::generate(&SET.parse()?)?;
        let context = Context::new(&secret.eval_key()?, "auto")?;
        Ok(Self { secret, stream: Stream::new(&context)?, context })
    }

    fn encrypt(&self, values: &[u64], max: u64) -> Result<Batch> {
        self.stream.upload(&self.secret.encrypt(values, max)?)
    }

    fn values(&self, batch: &Batch) -> Result<Vec<i64>> {
        Ok(self.secret.decrypt(&self.stream.download(batch)?)?.into_iter().map(|value| value as i64).collect())
    }
}

#[test]
fn params_are_found_read_and_borrowed() -> Result<()> {
    assert!(Params::builtin().any(|name| name == "8bit"));
    assert_eq!(Params::find("4bit-turbo")?.get("narrow_grouping")?, 5.0);
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("mine.params");
    std::fs::write(&path, SET).unwrap();
    assert_eq!(Params::load(&path)?.row_words(Kind::LweSmall), 9);
    assert_eq!(Params::read_from(std::fs::File::open(&path).unwrap())?.polynomial_size(), 256);
    assert_eq!(Params::read_from(std::io::repeat(b' ')).unwrap_err().kind(), ErrorKind::Params);
    assert_eq!(Params::read_from(&[b"name = a\xFFb\n", &SET.as_bytes()[12..]].concat()[..])?.name(), "a");
    assert_eq!(Params::load("/no/such/file").unwrap_err().kind(), ErrorKind::File);
    assert_eq!(Params::find("4\0bit").unwrap_err().kind(), ErrorKind::Argument);

    let secret = Secret::generate(&SET.parse()?)?;
    let key = secret.eval_key()?;
    let context = Context::with_options(&key, "cpu", "engine=exact threads=1")?;
    assert_eq!([secret.params().name(), key.params().name(), context.params().name()], ["mine"; 3]);
    assert_eq!((context.device(), context.engine()), ("cpu", "exact"));
    assert!(context.describe().ends_with("1 thread") && context.peak_memory() > 0);
    assert_eq!(tfhex::version(), env!("CARGO_PKG_VERSION"));
    Ok(())
}

#[test]
fn errors_carry_the_message_and_change_nothing() -> Result<()> {
    let us = Party::new()?;
    let mut x = us.encrypt(&[13], 13)?;
    us.stream.add(&mut x, Out, &us.encrypt(&[7], 7)?)?;
    let error = us.stream.lookup(&mut x, Out, &Table::from_fn(&us.context, |x| x)?).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Range);
    assert!(error.to_string().contains("can reach 20"));
    assert_eq!(us.values(&x)?, [20]);
    assert_eq!(Party::new()?.stream.negate(&mut x, Out).unwrap_err().kind(), ErrorKind::Key);
    assert_eq!(us.stream.zeros(Kind::Glwe, usize::MAX).unwrap_err().kind(), ErrorKind::Memory);
    assert_eq!(us.stream.write(&mut x, &[1], &[]).unwrap_err().kind(), ErrorKind::Argument);
    assert_eq!(Table::from_pair_fn(&us.context, u64::MAX, 2, |_, _| 0).unwrap_err().kind(), ErrorKind::Argument);
    assert!(Table::from_many_fn(&us.context, 0, 0, |_, _| 0).is_err() && x.bounds(1).is_err());
    assert!(us.secret.encrypt(&[], 0)?.words().is_empty());
    Ok(())
}

#[test]
fn linear_operations() -> Result<()> {
    let us = Party::new()?;
    let (s, mut x, mut y) = (&us.stream, us.encrypt(&[1, 3], 3)?, us.stream.batch()?);
    s.trivial(&mut y, Kind::Lwe, &[2, 0])?;
    s.subtract(&mut x, Out, &y)?;
    s.multiply_plain(&mut x, Out, &[2, 3])?;
    s.add_plain(&mut x, Out, &[1])?;
    s.negate(&mut y, &x)?;
    assert_eq!(us.values(&y)?, [1, -10]);
    s.linear_update(&mut y, &[Term::new(1, 2, &x, 0)])?;
    assert_eq!(us.values(&y)?, [1, -2]);
    y.assume_range(1..2, -3..=0)?;

    let ciphertext = s.download(&y)?;
    assert_eq!((ciphertext.kind(), ciphertext.rows(), ciphertext.bounds(1)?.range), (Kind::Lwe, 2, -3..=0));
    assert_eq!(ciphertext.words(), s.read(&y)?);
    assert_eq!(us.secret.phases(&ciphertext)?[0].wrapping_add(1 << 58) >> 59, 1);
    let mut copy = s.zeros(Kind::Lwe, 2)?;
    s.write(&mut copy, ciphertext.words(), &[y.bounds(0)?, y.bounds(1)?])?;
    s.assign(&mut x, &s.download(&copy)?)?;
    assert_eq!((us.values(&x)?, x.bounds(1)?), (vec![1, -2], y.bounds(1)?));
    Ok(())
}

#[test]
fn lookups_and_their_stages() -> Result<()> {
    let us = Party::new()?;
    let (s, x, mut out) = (&us.stream, us.encrypt(&[1, 3], 3)?, us.stream.batch()?);
    let (next, twice) = (Table::from_fn(&us.context, |x| (x + 1) % 16)?, Table::new(&us.context, &[0, 2, 4, 6])?);
    s.lookup_each(&mut out, &x, &[&next, &twice])?;
    assert_eq!(us.values(&out)?, [2, 6]);
    s.lookup(&mut out, &x, &Table::from_many_fn(&us.context, 2, 4, |j, x| 8 * j as u64 + x)?)?;
    assert_eq!(us.values(&out)?, [1, 9, 3, 11]);
    let pair = Table::from_pair_fn(&us.context, 4, 3, |x, y| 4 * y + x)?;
    s.lookup_pair(&mut out, &x, &us.encrypt(&[2, 0], 2)?, &pair)?;
    assert_eq!(us.values(&out)?, [9, 3]);
    s.lookup_encrypted(&mut out, &x, &s.upload(&us.secret.encrypt_tables(&Vec::from_iter((0..16).rev()), 15)?)?)?;
    assert_eq!(us.values(&out)?, [14, 12]);

    let mut layout = TableLayout::new(2, 8);
    layout.negacyclic = true;
    s.assign(&mut out, &us.secret.encrypt_with(Kind::LweSmall, 2, &[1], 1)?)?;
    s.add_plain(&mut out, Out, &[2])?;
    s.bootstrap(&mut out, Out, &Table::with_layout(&us.context, &[1, 5], layout)?)?;
    assert_eq!(us.values(&out)?, [-5]);

    let mut glwe = s.batch()?;
    s.keyswitch(&mut out, &x)?;
    s.modulus_switch(&mut out, Out, Rounding::Centred)?;
    assert_eq!((out.kind(), out.row_words()), (Kind::LweSwitched, 9));
    s.table_to_glwe(&mut glwe, &next)?;
    s.blind_rotate(&mut out, Out, &glwe)?;
    s.sample_extract(&mut out, Out, &[0, 16])?;
    assert_eq!(us.values(&out)?, [2, 3, 4, 5]);
    s.rotate_by_phase(&mut out, &x, &glwe)?;
    s.sample_extract(&mut out, Out, &[8])?;
    assert_eq!(us.values(&out)?, [2, 4]);
    Ok(())
}

#[test]
fn products() -> Result<()> {
    let us = Party::new()?;
    let (s, ramp) = (&us.stream, Vec::from_iter((0..256).map(|j| j % 4)));
    let (mut x, mut shift) = (s.upload(&us.secret.encrypt_glwe(&ramp, 3)?)?, [0; 256]);
    shift[1] = 1;
    s.external_product(&mut x, &s.upload(&us.secret.encrypt_ggsw(&[2], 2)?)?, Out)?;
    s.multiply_plain_polynomial(&mut x, Out, &shift)?;
    s.add_plain_polynomial(&mut x, Out, &shift)?;
    s.cmux(&mut x, &s.upload(&us.secret.encrypt_ggsw(&[1], 1)?)?, &s.zeros(Kind::Glwe, 1)?, Out)?;
    assert_eq!(us.values(&x)?[..5], [-6, 1, 2, 4, 6]);

    let mut a = s.polynomials(4, 1)?;
    s.write(&mut a, &[1, 0, 3, 0], &[])?;
    s.polynomial_multiply(&mut a, Out, Out)?;
    assert_eq!(s.read(&a)?, [-8i64 as u64, 0, 6, 0]);
    Ok(())
}

#[test]
fn threads_share_all_but_streams() -> Result<()> {
    fn shared<T: Send + Sync>(_: &T) {}
    let us = Party::new()?;
    let (x, table) = (us.encrypt(&[5], 15)?, Table::from_fn(&us.context, |x| 15 - x)?);
    shared(&(&us.secret, us.secret.eval_key()?, Params::find("2bit")?, us.stream.download(&x)?));
    let streams = [Stream::new(&us.context)?, Stream::new(&us.context)?];
    let look_up = |stream: Stream| {
        let mut out = stream.batch()?;
        stream.lookup(&mut out, &x, &table).map(|()| out)
    };
    let results =
        std::thread::scope(|scope| streams.map(|stream| scope.spawn(|| look_up(stream))).map(|thread| thread.join()));
    drop(us.context);
    for result in results {
        assert_eq!(us.secret.decrypt(&us.stream.download(&result.unwrap()?)?)?, [10]);
    }
    Ok(())
}

#[test]
fn the_self_test_passes_and_checks_its_arguments() {
    tfhex::selftest("cpu", "").unwrap();
    assert!(tfhex::selftest("cpu", "engine=steam").is_err());
}

#[test]
fn a_list_of_devices_gives_the_same_words() -> Result<()> {
    let secret = Secret::generate(&SET.parse()?)?;
    let (key, input) = (secret.eval_key()?, secret.encrypt(&[3; 20], 3)?);
    let look_up = |devices| -> Result<Vec<u64>> {
        let context = Context::with_options(&key, devices, "engine=exact threads=1")?;
        assert_eq!(context.device(), devices);
        let stream = Stream::new(&context)?;
        let mut x = stream.upload(&input)?;
        stream.lookup(&mut x, Out, &Table::new(&context, &[0, 1, 4, 9])?)?;
        Ok(stream.download(&x)?.words().to_vec())
    };
    assert!(look_up("cpu,cpu")? == look_up("cpu")?);
    Ok(())
}

#[test]
fn a_cap_refuses_what_does_not_fit() -> Result<()> {
    let secret = Secret::generate(&SET.parse()?)?;
    let key = secret.eval_key()?;
    let free = Context::with_options(&key, "cpu", "threads=4")?;
    let needed = free.lookup_memory(8)?;
    assert!(needed.start() < needed.end());
    let capped = Context::with_options(&key, "cpu", &format!("memory={}", free.memory() + needed.start()))?;
    let stream = Stream::new(&capped)?;
    assert_eq!(stream.upload(&secret.encrypt(&[1; 8], 1)?)?.rows(), 8);
    assert_eq!(stream.upload(&secret.encrypt(&[1; 80], 1)?).unwrap_err().kind(), ErrorKind::Memory);
    Ok(())
}
