use std::fmt;
use tfhex_sys::tfhex_status;

/// Why a call failed. It has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The result of a call.
pub type Result<T> = std::result::Result<T, Error>;

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A wrong count or kind, or an unknown name.
    Argument,
    /// A parameter set is unknown, malformed or unsafe.
    Params,
    /// The objects belong to different keys.
    Key,
    /// A value could lie outside what the call handles, or message spaces differ.
    Range,
    /// Noise would make the result wrong more often than the parameter set allows.
    Noise,
    /// Host or device memory ran out.
    Memory,
    /// A driver, device or library is missing.
    Unavailable,
    /// The chosen engine does not serve this device or parameter set.
    Unsupported,
    /// The device reported a fault.
    Device,
    /// A file could not be read or written.
    File,
    /// A kind that only a newer C library knows.
    Other,
    /// The input ends before its object does.
    Truncated,
    /// The input fails a checksum, or contradicts itself.
    Damaged,
    /// The input is in another format, or holds another kind of object.
    Foreign,
    /// The input is of a version, or has a part, that this release does not know.
    Version,
    /// The object would take more memory than its source allows.
    Limit,
    /// A file is in the way, and may not be overwritten.
    Exists,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What kind of failure it is. [`Display`](fmt::Display) gives its cause and its cure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// The C functions that messages advise, and this crate's names for them.
const NAMES: &[(&str, &str)] = &[
    ("tfhex_batch_assume_range", "Batch::assume_range"),
    ("tfhex_batch_new", "Stream::batch"),
    ("tfhex_batch_read", "Stream::read"),
    ("tfhex_batch_set_type", "Batch::set_value_type"),
    ("tfhex_circuit_add_output", "Circuit::add_output"),
    ("tfhex_evalkey_extend", "EvalKey::extend"),
    ("tfhex_graph_cast", "Graph::cast"),
    ("tfhex_graph_input_rows", "Graph::input_rows"),
    ("tfhex_graph_output", "Graph::output"),
    ("tfhex_integer_cast", "Stream::integer_cast"),
    ("tfhex_integer_encrypt", "Secret::encrypt_integers"),
    ("tfhex_linear", "Stream::linear"),
    ("tfhex_lwe_decrypt", "Secret::decrypt"),
    ("tfhex_stream_new", "Stream::new"),
    ("tfhex_table_encrypt", "Secret::encrypt_tables"),
    ("tfhex_table_new_pair", "Table::from_pair_fn"),
    ("tfhex_table_new_with", "Table::with_layout"),
    ("tfhex_table_to_glwe", "Stream::table_to_glwe"),
];

/// Only whole words change, so a path that holds such a name stays as it is.
fn in_rust_words(message: &str) -> String {
    let rename = |word: &str| {
        let name = word.trim_end_matches([',', ';']);
        NAMES.iter().find(|pair| pair.0 == name).map_or(word.into(), |pair| word.replace(name, pair.1))
    };
    message.split(' ').map(rename).collect::<Vec<_>>().join(" ")
}

/// Must directly follow the call, on its thread, since the message is that of the thread's latest failure.
pub(crate) fn check(status: tfhex_status) -> Result<()> {
    let kind = match status {
        tfhex_status::TFHEX_OK => return Ok(()),
        tfhex_status::TFHEX_ERROR_ARGUMENT => ErrorKind::Argument,
        tfhex_status::TFHEX_ERROR_PARAMS => ErrorKind::Params,
        tfhex_status::TFHEX_ERROR_KEY => ErrorKind::Key,
        tfhex_status::TFHEX_ERROR_RANGE => ErrorKind::Range,
        tfhex_status::TFHEX_ERROR_NOISE => ErrorKind::Noise,
        tfhex_status::TFHEX_ERROR_MEMORY => ErrorKind::Memory,
        tfhex_status::TFHEX_ERROR_UNAVAILABLE => ErrorKind::Unavailable,
        tfhex_status::TFHEX_ERROR_UNSUPPORTED => ErrorKind::Unsupported,
        tfhex_status::TFHEX_ERROR_DEVICE => ErrorKind::Device,
        tfhex_status::TFHEX_ERROR_FILE => ErrorKind::File,
        tfhex_status::TFHEX_ERROR_TRUNCATED => ErrorKind::Truncated,
        tfhex_status::TFHEX_ERROR_DAMAGED => ErrorKind::Damaged,
        tfhex_status::TFHEX_ERROR_FOREIGN => ErrorKind::Foreign,
        tfhex_status::TFHEX_ERROR_VERSION => ErrorKind::Version,
        tfhex_status::TFHEX_ERROR_LIMIT => ErrorKind::Limit,
        tfhex_status::TFHEX_ERROR_EXISTS => ErrorKind::Exists,
        _ => ErrorKind::Other,
    };
    // SAFETY: the message is a string, and is copied before this thread calls the library again.
    let message = unsafe { std::ffi::CStr::from_ptr(tfhex_sys::tfhex_last_error()) };
    Err(Error::new(kind, in_rust_words(&message.to_string_lossy())))
}
