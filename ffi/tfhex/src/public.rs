use crate::ffi::{call, handle, shareable};
use crate::params::has_params;
use crate::{Ciphertext, EvalKey, Result};
use tfhex_sys::tfhex_part;

handle! {
    /// A compact public key. Whoever has it can encrypt, and cannot decrypt.
    ///
    /// ```
    /// # #[cfg(feature = "client")] {
    /// use tfhex::{Params, Secret};
    ///
    /// let secret = Secret::generate(&Params::find("4bit")?)?;
    /// assert_eq!(secret.decrypt(&secret.public_key()?.encrypt(&[3, 12], 15)?)?, [3, 12]);
    /// # }
    /// # Ok::<(), tfhex::Error>(())
    /// ```
    PublicKey, tfhex_publickey, tfhex_publickey_free
}
shareable!(PublicKey);
has_params!(PublicKey, tfhex_publickey_params);

#[cfg(feature = "client")]
impl PublicKey {
    /// Encrypts each value as one compact row, with the public maximum `max`. An upload makes LWE rows of them.
    pub fn encrypt(&self, values: &[u64], max: u64) -> Result<Ciphertext> {
        Ciphertext::make(|made| call!(tfhex_public_encrypt(made, self.raw, values.as_ptr(), values.len(), max)))
    }
}

/// The parts of an evaluation key that only some users need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// The key of [`Stream::pack`](crate::Stream::pack).
    Packing,
    /// A cast key, which switches what a dedicated public key encrypts to the large key.
    CastLarge,
    /// A cast key to the small key. Its rows are noisy: look them up before adding.
    CastSmall,
}

impl Part {
    fn raw(self) -> tfhex_part {
        match self {
            Self::Packing => tfhex_part::TFHEX_PART_PACKING,
            Self::CastLarge => tfhex_part::TFHEX_PART_CAST_LARGE,
            Self::CastSmall => tfhex_part::TFHEX_PART_CAST_SMALL,
        }
    }
}

impl EvalKey {
    /// Whether the key has that part.
    pub fn has(&self, part: Part) -> bool {
        // SAFETY: the handle is live.
        unsafe { tfhex_sys::tfhex_evalkey_has(self.as_ptr(), part.raw()) != 0 }
    }

    /// Adds a part, for the contexts that are made afterwards. Either cast key replaces the other.
    #[cfg(feature = "client")]
    pub fn extend(&mut self, secret: &crate::Secret, part: Part) -> Result<()> {
        call!(tfhex_evalkey_extend(self.as_ptr(), secret.as_ptr(), part.raw()))
    }
}

impl Ciphertext {
    /// Turns compact rows into LWE rows on the host. Those of a dedicated public key need an upload instead.
    pub fn expand(&self) -> Result<Self> {
        Self::make(|made| call!(tfhex_ciphertext_expand(made, self.as_ptr())))
    }
}
