use crate::ffi::{call, handle, shareable};
use crate::params::has_params;
use crate::{Ciphertext, EvalKey, Kind, Params, PublicKey, Result, Sink};

handle! {
    /// A secret key, in guarded memory. Dropping it wipes it.
    ///
    /// Each encryption takes a public `max`, which becomes the rows' range. Choose it from what the values could be, not
    /// from what they are.
    ///
    /// ```
    /// use tfhex::{ErrorKind, Params, Secret};
    ///
    /// let secret = Secret::generate(&Params::find("4bit")?)?;
    /// assert_eq!(secret.decrypt(&secret.encrypt(&[3, 12], 15)?)?, [3, 12]);
    /// assert_eq!(secret.encrypt(&[3, 12], 7).unwrap_err().kind(), ErrorKind::Range);
    /// # Ok::<(), tfhex::Error>(())
    /// ```
    Secret, tfhex_secret, tfhex_secret_free
}
shareable!(Secret);
has_params!(Secret, tfhex_secret_params);

fn room_for(ciphertext: &Ciphertext) -> Vec<u64> {
    let per_row = if ciphertext.kind() == Kind::Glwe { ciphertext.params().polynomial_size() } else { 1 };
    vec![0; ciphertext.rows() * per_row]
}

impl Secret {
    /// Draws a key from the system's random generator.
    pub fn generate(params: &Params) -> Result<Self> {
        Self::make(|secret| call!(tfhex_secret_generate(secret, params.as_ptr())))
    }

    /// Derives a key from random bytes, which are as secret as the key. A seed and a set always give the same keys.
    pub fn from_seed(params: &Params, seed: &[u8; 32]) -> Result<Self> {
        Self::make(|secret| call!(tfhex_secret_from_seed(secret, params.as_ptr(), seed.as_ptr(), seed.len())))
    }

    /// Makes an evaluation key, for a server.
    pub fn eval_key(&self) -> Result<EvalKey> {
        EvalKey::make(|key| call!(tfhex_evalkey_generate(key, self.raw)))
    }

    /// Makes a public key, whose rows need no keyswitch.
    pub fn public_key(&self) -> Result<PublicKey> {
        PublicKey::make(|key| call!(tfhex_publickey_generate(key, self.raw)))
    }

    /// Makes a public key for a dedicated secret. It suits any set, but the evaluation key needs a cast key.
    pub fn dedicated_public_key(&self) -> Result<PublicKey> {
        PublicKey::make(|key| call!(tfhex_publickey_generate_dedicated(key, self.raw)))
    }

    /// Encrypts each value as one LWE row.
    pub fn encrypt(&self, values: &[u64], max: u64) -> Result<Ciphertext> {
        Ciphertext::make(|made| call!(tfhex_lwe_encrypt(made, self.raw, values.as_ptr(), values.len(), max)))
    }

    /// Writes what [`encrypt`](Self::encrypt) would make, in memory that follows the size of the file: 8 bytes a row.
    pub fn encrypt_to(&self, sink: &mut Sink<'_>, values: &[u64], max: u64) -> Result<()> {
        let untyped = tfhex_sys::tfhex_type { encoding: tfhex_sys::tfhex_encoding::TFHEX_UNTYPED, bits: 0 };
        sink.with(|sink| call!(tfhex_encrypt_to_sink(sink, self.raw, untyped, values.as_ptr(), values.len(), max)))
    }

    /// Encrypts each N values as one GLWE row.
    pub fn encrypt_glwe(&self, values: &[u64], max: u64) -> Result<Ciphertext> {
        Ciphertext::make(|made| call!(tfhex_glwe_encrypt(made, self.raw, values.as_ptr(), values.len(), max)))
    }

    /// Encrypts each value as one GGSW row. A CMux needs `max` of at most 1.
    pub fn encrypt_ggsw(&self, values: &[u64], max: u64) -> Result<Ciphertext> {
        Ciphertext::make(|made| call!(tfhex_ggsw_encrypt(made, self.raw, values.as_ptr(), values.len(), max)))
    }

    /// Encrypts tables, each with an entry for every value of the set's message space, as one GLWE row each.
    pub fn encrypt_tables(&self, entries: &[u64], max: u64) -> Result<Ciphertext> {
        Ciphertext::make(|made| call!(tfhex_table_encrypt(made, self.raw, entries.as_ptr(), entries.len(), max)))
    }

    /// Encrypts LWE or GLWE rows in any message space.
    pub fn encrypt_with(&self, kind: Kind, space: u64, values: &[u64], max: u64) -> Result<Ciphertext> {
        Ciphertext::make(|made| {
            call!(tfhex_encrypt(made, self.raw, kind.raw(), space, values.as_ptr(), values.len(), max))
        })
    }

    /// Decrypts any rows but GGSW. A negative value comes out wrapped: cast it to `i64`.
    pub fn decrypt(&self, ciphertext: &Ciphertext) -> Result<Vec<u64>> {
        let mut values = room_for(ciphertext);
        if ciphertext.kind() == Kind::Glwe {
            call!(tfhex_glwe_decrypt(values.as_mut_ptr(), values.len(), self.raw, ciphertext.as_ptr()))?;
        } else {
            call!(tfhex_lwe_decrypt(values.as_mut_ptr(), values.len(), self.raw, ciphertext.as_ptr()))?;
        }
        Ok(values)
    }

    /// The encoded values plus their noise, unrounded. Keep phases as secret as the key, which they reveal.
    pub fn phases(&self, ciphertext: &Ciphertext) -> Result<Vec<u64>> {
        let mut phases = room_for(ciphertext);
        call!(tfhex_decrypt_phases(phases.as_mut_ptr(), phases.len(), self.raw, ciphertext.as_ptr()))?;
        Ok(phases)
    }
}
