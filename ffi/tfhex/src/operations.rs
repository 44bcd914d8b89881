//! What a stream computes. Each method is the C function of the same name, whose header has the details.

use crate::ffi::call;
use crate::{Batch, Input, Kind, Result, Stream, Table, Term};
use tfhex_sys::tfhex_rounding;

/// How a modulus switch rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rounding {
    /// As the parameter set says, which is what a lookup does. A grouped switch rounds only the body.
    #[default]
    Default,
    /// Every word goes to the nearest step.
    Standard,
    /// The body first takes up the expected error of the mask, which halves the standard variance.
    Centred,
}

/// Declares methods that take an output, some inputs, and then perhaps a table or a slice.
macro_rules! operations {
    ($(
        $(#[$documentation:meta])*
        $name:ident = $function:ident($($input:ident),+ $(; &$table:ident)? $(; $slice:ident: [$item:ty])?);
    )*) => {$(
        $(#[$documentation])*
        pub fn $name<'a>(
            &self,
            out: &mut Batch,
            $($input: impl Into<Input<'a>>,)+
            $($table: &Table,)?
            $($slice: &[$item],)?
        ) -> Result<()> {
            // Conversions are the caller's code, so they all run before any pointer is taken.
            $(let $input = $input.into();)+
            call!($function(
                self.as_ptr(),
                out.as_ptr(),
                $($input.raw(out),)+
                $($table.as_ptr(),)?
                $($slice.as_ptr(), $slice.len(),)?
            ))
        }
    )*};
}

impl Stream {
    operations! {
        /// Row by row, a + b.
        add = tfhex_add(a, b);
        /// Row by row, a - b. A range may go below zero; add a constant before the next lookup.
        subtract = tfhex_subtract(a, b);
        /// Row by row, the negative.
        negate = tfhex_negate(input);
        /// Adds public constants: one for all rows, or one a row.
        add_plain = tfhex_add_plain(input; constants: [i64]);
        /// Adds public polynomials to GLWE rows: N coefficients for all rows, or N for each.
        add_plain_polynomial = tfhex_add_plain_polynomial(input; coefficients: [i64]);
        /// Multiplies by public factors: one for all rows, or one a row.
        multiply_plain = tfhex_multiply_plain(input; factors: [i64]);
        /// Multiplies GLWE rows by public polynomials: N coefficients for all rows, or N for each.
        multiply_plain_polynomial = tfhex_multiply_plain_polynomial(input; coefficients: [i64]);

        /// Applies a table to every row, by keyswitch and programmable bootstrap. It is refused if a row's range leaves
        /// the table, or if its noise could make the result wrong.
        lookup = tfhex_lookup(input; &table);
        /// A lookup in encrypted tables: GLWE rows, one for each row or one for all.
        lookup_encrypted = tfhex_lookup_encrypted(input, tables);
        /// Row by row, f(x, y) for a table from [`Table::from_pair_fn`].
        lookup_pair = tfhex_lookup_pair(x, y; &table);

        /// From [`Kind::Lwe`] to [`Kind::LweSmall`].
        keyswitch = tfhex_keyswitch(input);
        /// Packs LWE rows for their way back to the client. The key needs [`Part::Packing`](crate::Part::Packing).
        pack = tfhex_pack(input);
        /// The rest of a lookup, for rows that have been keyswitched.
        bootstrap = tfhex_bootstrap(input; &table);
        /// A lookup in GLWE tables, without the sample extraction.
        blind_rotate = tfhex_blind_rotate(input, tables);
        /// Multiplies any GLWE rows by X^-p, where p is the noisy phase of the matching row. Nothing is checked.
        rotate_by_phase = tfhex_rotate_by_phase(input, glwe);
        /// Takes these coefficients of each GLWE row as consecutive LWE rows.
        sample_extract = tfhex_sample_extract(input; coefficients: [usize]);

        /// Multiplies GLWE rows by the values of GGSW rows: one for each, or one for all.
        external_product = tfhex_external_product(ggsw, glwe);
        /// Chooses between GLWE rows by encrypted bits: one GGSW row for each, or one for all.
        cmux = tfhex_cmux(selectors, if_zero, if_one);
        /// The exact negacyclic product of clear polynomials. `b` has one row for each of `a`, or one for all.
        polynomial_multiply = tfhex_polynomial_multiply(a, b);
    }

    /// Makes LWE or GLWE rows that hold public values.
    pub fn trivial(&self, out: &mut Batch, kind: Kind, values: &[u64]) -> Result<()> {
        call!(tfhex_trivial(self.as_ptr(), out.as_ptr(), kind.raw(), values.as_ptr(), values.len()))
    }

    /// Makes one trivial GLWE row that holds a table.
    pub fn table_to_glwe(&self, out: &mut Batch, table: &Table) -> Result<()> {
        call!(tfhex_table_to_glwe(self.as_ptr(), out.as_ptr(), table.as_ptr()))
    }

    /// A sparse linear map: `out` gets `rows` rows, each the sum of the terms that name it.
    ///
    /// ```
    /// # #[cfg(feature = "client")] {
    /// # use tfhex::{Context, Input::Out, Params, Secret, Stream, Term};
    /// # let secret = Secret::generate(&Params::find("insecure-test")?)?;
    /// # let stream = Stream::new(&Context::new(&secret.eval_key()?, "auto")?)?;
    /// let mut x = stream.upload(&secret.encrypt(&[1, 2, 3], 3)?)?;
    /// stream.linear(&mut x, 1, &[Term::new(0, 4, Out, 2), Term::new(0, -1, Out, 0), Term::constant(0, 3)])?;
    /// assert_eq!(secret.decrypt(&stream.download(&x)?)?, [4 * 3 - 1 + 3]);
    /// # }
    /// # Ok::<(), tfhex::Error>(())
    /// ```
    pub fn linear(&self, out: &mut Batch, rows: usize, terms: &[Term]) -> Result<()> {
        let terms: Vec<_> = terms.iter().map(|term| term.raw(out)).collect();
        call!(tfhex_linear(self.as_ptr(), out.as_ptr(), rows, terms.as_ptr(), terms.len()))
    }

    /// The same as a scatter: rows of `out` that a term names are replaced, and all others stay.
    pub fn linear_update(&self, out: &mut Batch, terms: &[Term]) -> Result<()> {
        let terms: Vec<_> = terms.iter().map(|term| term.raw(out)).collect();
        call!(tfhex_linear_update(self.as_ptr(), out.as_ptr(), terms.as_ptr(), terms.len()))
    }

    /// A lookup with one table a row, or one for all.
    pub fn lookup_each<'a>(&self, out: &mut Batch, input: impl Into<Input<'a>>, tables: &[&Table]) -> Result<()> {
        let input = input.into().raw(out);
        let tables: Vec<_> = tables.iter().map(|table| table.as_ptr().cast_const()).collect();
        call!(tfhex_lookup_each(self.as_ptr(), out.as_ptr(), input, tables.as_ptr(), tables.len()))
    }

    /// From [`Kind::LweSmall`] to [`Kind::LweSwitched`].
    pub fn modulus_switch<'a>(&self, out: &mut Batch, input: impl Into<Input<'a>>, rounding: Rounding) -> Result<()> {
        let input = input.into().raw(out);
        let rounding = match rounding {
            Rounding::Default => tfhex_rounding::TFHEX_ROUNDING_DEFAULT,
            Rounding::Standard => tfhex_rounding::TFHEX_ROUNDING_STANDARD,
            Rounding::Centred => tfhex_rounding::TFHEX_ROUNDING_CENTRED,
        };
        call!(tfhex_modulus_switch(self.as_ptr(), out.as_ptr(), input, rounding))
    }
}
