use crate::ffi::{c_string, call, get, handle, shareable, text};
use crate::{Error, ErrorKind, Kind, Result, Sink};
use std::io::Read;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::str::FromStr;

handle! {
    /// A validated parameter set.
    ///
    /// ```
    /// let params = tfhex::Params::find("PARAM_MESSAGE_2_CARRY_2")?;
    /// assert_eq!((params.name(), params.space()), ("4bit", 16));
    /// assert_eq!(params.get("lwe_dimension")?, 918.0);
    /// # Ok::<(), tfhex::Error>(())
    /// ```
    Params, tfhex_params, tfhex_params_free
}
shareable!(Params);

/// The set that another object holds.
struct Borrowed<'a>(ManuallyDrop<Params>, PhantomData<&'a ()>);

impl Deref for Borrowed<'_> {
    type Target = Params;

    fn deref(&self) -> &Params {
        &self.0
    }
}

impl Params {
    /// # Safety
    /// `raw` lives for `'a`.
    pub(crate) unsafe fn borrow<'a>(raw: *const tfhex_sys::tfhex_params) -> impl Deref<Target = Self> + 'a {
        Borrowed(ManuallyDrop::new(Self { raw: raw.cast_mut() }), PhantomData)
    }

    /// The names of the built-in sets.
    pub fn builtin() -> impl Iterator<Item = &'static str> {
        (0..).map_while(|index| {
            let name = get!(tfhex_params_builtin(index));
            // SAFETY: the names are static.
            (!name.is_null()).then(|| unsafe { text(name) })
        })
    }

    /// Finds a built-in set by its name or its TFHE-rs name, in any letter case.
    pub fn find(name: &str) -> Result<Self> {
        let name = c_string(name)?;
        Self::make(|params| call!(tfhex_params_find(params, name.as_ptr())))
    }

    /// Reads a custom set from a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = c_string(path.as_ref().as_os_str().as_bytes())?;
        Self::make(|params| call!(tfhex_params_load(params, path.as_ptr())))
    }

    /// Reads a custom set from any source, to its end.
    pub fn read_from(reader: impl Read) -> Result<Self> {
        const MORE_THAN_ANY_SET: u64 = 1 << 20;
        let mut bytes = Vec::new();
        if let Err(error) = reader.take(MORE_THAN_ANY_SET).read_to_end(&mut bytes) {
            return Err(Error::new(ErrorKind::File, format!("cannot read the parameter set: {error}")));
        }
        Self::make(|params| call!(tfhex_params_parse(params, bytes.as_ptr().cast(), bytes.len())))
    }

    /// Searches for the secure set with the fastest lookups on a GPU, for values of `bits` bits. A lookup of a sum of
    /// that `weight` fails with probability at most 2^`failure_log2`. Later releases may find other sets.
    ///
    /// ```
    /// let (params, mut text) = (tfhex::Params::search(3, 10, -128.0)?, Vec::new());
    /// assert!(params.space() == 8 && params.failure_log2(10.0)? <= -128.0);
    /// params.write(&mut tfhex::Sink::new(&mut text)?)?;
    /// assert_eq!(tfhex::Params::read_from(&text[..])?.name(), "3bit-weight10");
    /// # Ok::<(), tfhex::Error>(())
    /// ```
    pub fn search(bits: u32, weight: u64, failure_log2: f64) -> Result<Self> {
        Self::make(|params| call!(tfhex_params_search(params, bits, weight, failure_log2)))
    }

    /// Writes the set as text. It needs a sink to itself.
    pub fn write(&self, sink: &mut Sink) -> Result<()> {
        sink.with(|sink| call!(tfhex_params_write(sink, self.raw)))
    }

    /// log2 of the probability that a lookup is wrong, for a sum of lookups' results with that total absolute weight.
    pub fn failure_log2(&self, weight: f64) -> Result<f64> {
        let mut value = 0.0;
        call!(tfhex_params_failure(&mut value, self.raw, weight))?;
        Ok(value)
    }

    /// The set's name.
    pub fn name(&self) -> &str {
        // SAFETY: the name lives as long as the set.
        unsafe { text(tfhex_sys::tfhex_params_name(self.raw)) }
    }

    /// The number of values that a lookup tells apart.
    pub fn space(&self) -> u64 {
        get!(tfhex_params_space(self.raw))
    }

    /// N, the number of values in a GLWE row.
    pub fn polynomial_size(&self) -> usize {
        get!(tfhex_params_polynomial_size(self.raw))
    }

    /// The number of 64-bit words in a row of that kind.
    pub fn row_words(&self, kind: Kind) -> usize {
        // SAFETY: the handle is live.
        unsafe { tfhex_sys::tfhex_params_row_words(self.raw, kind.raw()) }
    }

    /// A dimension or a figure of the noise model, such as `"max_weight"`.
    pub fn get(&self, name: &str) -> Result<f64> {
        let (name, mut value) = (c_string(name)?, 0.0);
        call!(tfhex_params_get(&mut value, self.raw, name.as_ptr()))?;
        Ok(value)
    }
}

/// Reads the text of a custom set.
impl FromStr for Params {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read_from(text.as_bytes())
    }
}

/// Gives an object the method `params`.
macro_rules! has_params {
    ($name:ident, $function:ident) => {
        impl $name {
            /// The parameter set.
            pub fn params(&self) -> impl std::ops::Deref<Target = $crate::Params> + '_ {
                // SAFETY: the set lives as long as its holder.
                unsafe { $crate::Params::borrow(tfhex_sys::$function(self.raw)) }
            }
        }
    };
}
pub(crate) use has_params;
