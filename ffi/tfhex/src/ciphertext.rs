use crate::ffi::{call, get, handle, shareable};
use crate::params::has_params;
use crate::Result;
use std::ops::RangeInclusive;
use tfhex_sys::{tfhex_bounds, tfhex_kind};

/// What the rows of a ciphertext or batch are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// One value under the large key: the usual kind.
    Lwe,
    /// One value under the small key, as a keyswitch leaves it.
    LweSmall,
    /// The same after a modulus switch.
    LweSwitched,
    /// N values.
    Glwe,
    /// One small multiplier.
    Ggsw,
    /// A clear polynomial.
    Polynomial,
    /// One value of a list from a public key. An upload makes LWE rows of these.
    Compact,
    /// One packed result, which can only be decrypted.
    Packed,
}

impl Kind {
    const ALL: [Self; 8] = [
        Self::Lwe,
        Self::LweSmall,
        Self::LweSwitched,
        Self::Glwe,
        Self::Ggsw,
        Self::Polynomial,
        Self::Compact,
        Self::Packed,
    ];

    pub(crate) fn raw(self) -> tfhex_kind {
        match self {
            Self::Lwe => tfhex_kind::TFHEX_LWE,
            Self::LweSmall => tfhex_kind::TFHEX_LWE_SMALL,
            Self::LweSwitched => tfhex_kind::TFHEX_LWE_SWITCHED,
            Self::Glwe => tfhex_kind::TFHEX_GLWE,
            Self::Ggsw => tfhex_kind::TFHEX_GGSW,
            Self::Polynomial => tfhex_kind::TFHEX_POLYNOMIAL,
            Self::Compact => tfhex_kind::TFHEX_COMPACT,
            Self::Packed => tfhex_kind::TFHEX_PACKED,
        }
    }

    pub(crate) fn from_raw(raw: tfhex_kind) -> Self {
        Self::ALL.into_iter().find(|kind| kind.raw() == raw).expect("this crate makes rows of no other kind")
    }
}

/// What is publicly known of a row.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    /// The values that the row can hold.
    pub range: RangeInclusive<i64>,
    /// The message space, a power of two. It is 0 for GGSW and clear rows.
    pub space: u64,
    /// For a GLWE row that is a table, its number of entries. Otherwise 0.
    pub entries: u64,
    /// A bound on the noise's standard deviation, as a fraction of the modulus.
    pub noise: f64,
}

impl Bounds {
    pub(crate) fn raw(&self) -> tfhex_bounds {
        let Self { space, entries, noise, .. } = *self;
        tfhex_bounds { min: *self.range.start(), max: *self.range.end(), space, entries, noise }
    }

    pub(crate) fn fetch(fetch: impl FnOnce(&mut tfhex_bounds) -> Result<()>) -> Result<Self> {
        let mut raw = tfhex_bounds { min: 0, max: 0, space: 0, entries: 0, noise: 0.0 };
        fetch(&mut raw)?;
        Ok(Self { range: raw.min..=raw.max, space: raw.space, entries: raw.entries, noise: raw.noise })
    }
}

handle! {
    /// Encrypted rows of one kind in host memory.
    Ciphertext, tfhex_ciphertext, tfhex_ciphertext_free
}
shareable!(Ciphertext);
has_params!(Ciphertext, tfhex_ciphertext_params);

impl Ciphertext {
    /// What the rows are.
    pub fn kind(&self) -> Kind {
        Kind::from_raw(get!(tfhex_ciphertext_kind(self.raw)))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        get!(tfhex_ciphertext_rows(self.raw))
    }

    /// The rows' words, one row after another. Compact and packed rows have their masks first, then their bodies.
    pub fn words(&self) -> &[u64] {
        let count = get!(tfhex_ciphertext_word_count(self.raw));
        // SAFETY: the words are never null, never change, and live as long as the ciphertext.
        unsafe { std::slice::from_raw_parts(tfhex_sys::tfhex_ciphertext_words(self.raw), count) }
    }

    /// Row by row, the sum, on the host and with no key.
    pub fn add(&self, other: &Self) -> Result<Self> {
        Self::make(|sum| call!(tfhex_ciphertext_add(sum, self.raw, other.raw)))
    }

    /// The bounds of one row.
    pub fn bounds(&self, row: usize) -> Result<Bounds> {
        Bounds::fetch(|bounds| call!(tfhex_ciphertext_bounds(bounds, self.raw, row)))
    }
}
