pub const TFHEX_VERSION_MAJOR: u32 = 0;
pub const TFHEX_VERSION_MINOR: u32 = 1;
pub const TFHEX_VERSION_PATCH: u32 = 1;
pub const TFHEX_TYPE_MAX_BITS: u32 = 1048576;
pub const TFHEX_KEY_ID_SIZE: u32 = 16;
pub const TFHEX_TABLE_NEGACYCLIC: u32 = 1;
pub const TFHEX_CIRCUIT_MAX_WIRES: u32 = 2097152;
pub const TFHEX_NETLIST_MAX_BYTES: u32 = 67108864;
pub const TFHEX_WIRE_FALSE: u32 = 0;
pub const TFHEX_WIRE_TRUE: u32 = 1;
pub const TFHEX_CIRCUIT_MAX_TABLE_INPUTS: u32 = 6;
pub const TFHEX_INTEGER_MAX_BITS: u32 = 2048;
pub const TFHEX_NO_VALUE: u32 = 0;
pub const TFHEX_GRAPH_MAX_VALUES: u32 = 1048576;
pub const TFHEX_GRAPH_MAX_ELEMENTS: u32 = 16777216;
pub const TFHEX_GRAPH_MAX_NAME: u32 = 255;
pub const TFHEX_GRAPH_MAX_BYTES: u32 = 268435456;
pub type __uint8_t = ::core::ffi::c_uchar;
pub type __uint32_t = ::core::ffi::c_uint;
pub type __int64_t = ::core::ffi::c_long;
pub type __uint64_t = ::core::ffi::c_ulong;
extern "C" {
    #[doc = " Returns the version of the linked library, as \"major.minor.patch\". The string is static."]
    pub fn tfhex_version() -> *const ::core::ffi::c_char;
}
impl tfhex_status {
    pub const TFHEX_OK: tfhex_status = tfhex_status(0);
}
impl tfhex_status {
    #[doc = " A null pointer, a wrong count or kind, or an unknown name."]
    pub const TFHEX_ERROR_ARGUMENT: tfhex_status = tfhex_status(1);
}
impl tfhex_status {
    #[doc = " A parameter set is unknown, malformed or unsafe."]
    pub const TFHEX_ERROR_PARAMS: tfhex_status = tfhex_status(2);
}
impl tfhex_status {
    #[doc = " The objects belong to different keys."]
    pub const TFHEX_ERROR_KEY: tfhex_status = tfhex_status(3);
}
impl tfhex_status {
    #[doc = " A value could lie outside what the call handles, or message spaces differ."]
    pub const TFHEX_ERROR_RANGE: tfhex_status = tfhex_status(4);
}
impl tfhex_status {
    #[doc = " Noise would make the result wrong more often than the parameter set allows."]
    pub const TFHEX_ERROR_NOISE: tfhex_status = tfhex_status(5);
}
impl tfhex_status {
    #[doc = " Host or device memory ran out. The call can be repeated once memory is free."]
    pub const TFHEX_ERROR_MEMORY: tfhex_status = tfhex_status(6);
}
impl tfhex_status {
    #[doc = " A driver, device or library is missing."]
    pub const TFHEX_ERROR_UNAVAILABLE: tfhex_status = tfhex_status(7);
}
impl tfhex_status {
    #[doc = " The chosen engine does not serve this device or parameter set."]
    pub const TFHEX_ERROR_UNSUPPORTED: tfhex_status = tfhex_status(8);
}
impl tfhex_status {
    #[doc = " The device reported a fault. Outputs of unfinished work are lost, and the stream takes no more."]
    pub const TFHEX_ERROR_DEVICE: tfhex_status = tfhex_status(9);
}
impl tfhex_status {
    #[doc = " A file could not be read or written."]
    pub const TFHEX_ERROR_FILE: tfhex_status = tfhex_status(10);
}
impl tfhex_status {
    #[doc = " The input ends before its object does."]
    pub const TFHEX_ERROR_TRUNCATED: tfhex_status = tfhex_status(11);
}
impl tfhex_status {
    #[doc = " The input fails a checksum, or contradicts itself."]
    pub const TFHEX_ERROR_DAMAGED: tfhex_status = tfhex_status(12);
}
impl tfhex_status {
    #[doc = " The input is in another format, or holds another kind of object."]
    pub const TFHEX_ERROR_FOREIGN: tfhex_status = tfhex_status(13);
}
impl tfhex_status {
    #[doc = " The input is of a version, or has a part, that this release does not know."]
    pub const TFHEX_ERROR_VERSION: tfhex_status = tfhex_status(14);
}
impl tfhex_status {
    #[doc = " The object would take more memory than its source allows."]
    pub const TFHEX_ERROR_LIMIT: tfhex_status = tfhex_status(15);
}
impl tfhex_status {
    #[doc = " A file is in the way, and may not be overwritten."]
    pub const TFHEX_ERROR_EXISTS: tfhex_status = tfhex_status(16);
}
#[repr(transparent)]
#[doc = " How a call ended. A call that fails leaves new objects null and every other output as it was."]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct tfhex_status(pub ::core::ffi::c_uint);
extern "C" {
    #[doc = " Returns a sentence on this thread's latest failure: its cause and its cure. It is valid until the thread's next call."]
    pub fn tfhex_last_error() -> *const ::core::ffi::c_char;
}
impl tfhex_kind {
    #[doc = " One value under the large key, the usual kind: kN mask words, then the body."]
    pub const TFHEX_LWE: tfhex_kind = tfhex_kind(0);
}
impl tfhex_kind {
    #[doc = " One value under the small key, as a keyswitch leaves it: n mask words, then the body."]
    pub const TFHEX_LWE_SMALL: tfhex_kind = tfhex_kind(1);
}
impl tfhex_kind {
    #[doc = " One value under the small key, after a modulus switch: only the top log2(2N) bits of each word are in use. A"]
    #[doc = " multi-bit set's grouped switch leaves the mask whole, to be rounded once for each group of key bits; phases and"]
    #[doc = " noise bounds count that."]
    pub const TFHEX_LWE_SWITCHED: tfhex_kind = tfhex_kind(2);
}
impl tfhex_kind {
    #[doc = " N values: k mask polynomials, then the body, each with its constant term first."]
    pub const TFHEX_GLWE: tfhex_kind = tfhex_kind(3);
}
impl tfhex_kind {
    #[doc = " One small multiplier: l(k + 1) GLWE rows, with the smallest gadget weight first."]
    pub const TFHEX_GGSW: tfhex_kind = tfhex_kind(4);
}
impl tfhex_kind {
    #[doc = " A clear polynomial modulo 2^64 and X^size + 1, with its constant term first."]
    pub const TFHEX_POLYNOMIAL: tfhex_kind = tfhex_kind(5);
}
impl tfhex_kind {
    #[doc = " One value of a list from a public key. The words are the masks, each shared by as many rows as it has words, and"]
    #[doc = " then a body for each row. An upload turns such rows into LWE rows, so no batch has this kind."]
    pub const TFHEX_COMPACT: tfhex_kind = tfhex_kind(6);
}
impl tfhex_kind {
    #[doc = " One result from tfhex_pack, which can only be decrypted. The words are shared masks, and then the bodies."]
    pub const TFHEX_PACKED: tfhex_kind = tfhex_kind(7);
}
#[repr(transparent)]
#[doc = " What the rows of a ciphertext or batch are. l is the number of levels in the set's bootstrap gadget."]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct tfhex_kind(pub ::core::ffi::c_uint);
#[doc = " What is publicly known of a row. Every operation derives the bounds of its results from those of its inputs."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct tfhex_bounds {
    #[doc = " The least value that the row can hold."]
    pub min: i64,
    #[doc = " The greatest value that the row can hold."]
    pub max: i64,
    #[doc = " The message space, a power of two: the value v is encoded as v * 2^63 / space. 0 for GGSW and clear rows."]
    pub space: u64,
    #[doc = " For a GLWE row that is a table, its number of entries: each fills N / entries coefficients. Otherwise 0."]
    pub entries: u64,
    #[doc = " A bound on the noise's standard deviation, as a fraction of the modulus 2^64."]
    pub noise: f64,
}
#[repr(C)]
#[derive(Debug)]
pub struct tfhex_params {
    _unused: [u8; 0],
}
extern "C" {
    #[doc = " Returns the name of built-in set number `index`, from 0, or null past the last. The string is static."]
    pub fn tfhex_params_builtin(index: usize) -> *const ::core::ffi::c_char;
}
extern "C" {
    #[doc = " Finds a built-in set."]
    #[doc = ""]
    #[doc = " - `params`: receives the set."]
    #[doc = " - `name`: its name or its TFHE-rs name, in any letter case. \"default\" is \"4bit\"."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_PARAMS, with a message that lists the built-in sets, if there is none of that name."]
    pub fn tfhex_params_find(params: *mut *mut tfhex_params, name: *const ::core::ffi::c_char) -> tfhex_status;
}
extern "C" {
    #[doc = " Reads a custom set from text."]
    #[doc = ""]
    #[doc = " - `params`: receives the set."]
    #[doc = " - `text`, `length`: lines of `field = value`, as docs/parameters.md describes, and their bytes, at most 64 KiB. No"]
    #[doc = "   terminating zero is needed."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_PARAMS if the text is malformed, if the set is insecure and does not admit it, or if its lookups"]
    #[doc = " would fail more often than its limit."]
    pub fn tfhex_params_parse(
        params: *mut *mut tfhex_params,
        text: *const ::core::ffi::c_char,
        length: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Reads a custom set from the file at `path` into `*params`."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_FILE if the file cannot be read, and otherwise as tfhex_params_parse does."]
    pub fn tfhex_params_load(params: *mut *mut tfhex_params, path: *const ::core::ffi::c_char) -> tfhex_status;
}
extern "C" {
    #[doc = " Searches for the secure set with the fastest lookups on a GPU. Later releases may find other sets, so keep the result"]
    #[doc = " with tfhex_params_write."]
    #[doc = ""]
    #[doc = " - `params`: receives the set."]
    #[doc = " - `bits`: the size of the values that a lookup takes, from 1 to 16."]
    #[doc = " - `weight`: a lookup must bear a sum of lookups' results whose absolute weights add up to this, 1 or more."]
    #[doc = " - `failure_log2`: such a lookup fails with probability at most 2 to this power, for at least 999 keys in 1,000. It is"]
    #[doc = "   from -1000 to -1, and -128 is usual."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_PARAMS if no set meets all that."]
    pub fn tfhex_params_search(
        params: *mut *mut tfhex_params,
        bits: u32,
        weight: u64,
        failure_log2: f64,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Frees a set that one of the four calls above made. Those that other objects show are theirs."]
    pub fn tfhex_params_free(params: *mut tfhex_params);
}
extern "C" {
    #[doc = " Returns the set's name, which lives as long as `params`. A name such as \"4bit\" can be trusted: a file that gives the"]
    #[doc = " name of a secure built-in set to other figures has \"not-\" put before it."]
    pub fn tfhex_params_name(params: *const tfhex_params) -> *const ::core::ffi::c_char;
}
extern "C" {
    #[doc = " Returns the message space, which is the number of values that a lookup tells apart: 16 for \"4bit\"."]
    pub fn tfhex_params_space(params: *const tfhex_params) -> u64;
}
extern "C" {
    #[doc = " Returns N, the number of values in a GLWE row."]
    pub fn tfhex_params_polynomial_size(params: *const tfhex_params) -> usize;
}
extern "C" {
    #[doc = " Returns the number of 64-bit words in a row of that kind, or 0 if its rows share words or the kind is unknown."]
    pub fn tfhex_params_row_words(params: *const tfhex_params, kind: tfhex_kind) -> usize;
}
extern "C" {
    #[doc = " Gives a field of the set, or a figure that follows from it."]
    #[doc = ""]
    #[doc = " - `value`: receives the figure."]
    #[doc = " - `name`: such as \"lwe_dimension\", \"max_weight\" or \"key_bytes\", in any letter case. docs/parameters.md lists them."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_ARGUMENT for an unknown name."]
    pub fn tfhex_params_get(
        value: *mut f64,
        params: *const tfhex_params,
        name: *const ::core::ffi::c_char,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Gives the probability that a lookup is wrong, for the average key. The figures \"assured_weight\" and"]
    #[doc = " \"assured_failure_log2\" of tfhex_params_get hold for 999 keys in 1,000."]
    #[doc = ""]
    #[doc = " - `failure_log2`: receives log2 of the probability. Below about -1070 that is minus infinity."]
    #[doc = " - `weight`: the lookup's input is a sum of lookups' results whose absolute weights add up to this, 0 or more."]
    pub fn tfhex_params_failure(failure_log2: *mut f64, params: *const tfhex_params, weight: f64) -> tfhex_status;
}
impl tfhex_encoding {
    #[doc = " Each row is a value of its own."]
    pub const TFHEX_UNTYPED: tfhex_encoding = tfhex_encoding(0);
}
impl tfhex_encoding {
    #[doc = " A row for each digit in the set's base message_modulus, as in TFHE-rs's FheUint."]
    pub const TFHEX_UNSIGNED: tfhex_encoding = tfhex_encoding(1);
}
impl tfhex_encoding {
    #[doc = " A row for each such digit of a number in two's complement, as in FheInt."]
    pub const TFHEX_SIGNED: tfhex_encoding = tfhex_encoding(2);
}
impl tfhex_encoding {
    #[doc = " A row for each bit, as circuits take them. One wire is a truth value, as in FheBool."]
    pub const TFHEX_WIRES: tfhex_encoding = tfhex_encoding(3);
}
#[repr(transparent)]
#[doc = " How consecutive rows make up a value, with the least significant first."]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct tfhex_encoding(pub ::core::ffi::c_uint);
#[doc = " The type of a vector's values: {TFHEX_UNSIGNED, 64} is u64. Rows with no type have {TFHEX_UNTYPED, 0}."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct tfhex_type {
    pub encoding: tfhex_encoding,
    pub bits: u32,
}
extern "C" {
    #[doc = " Puts the number of rows in one value of `type` in `*rows`."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_ARGUMENT unless the type has an encoding, and the digits of `params` make up its bits exactly."]
    pub fn tfhex_type_rows(rows: *mut usize, params: *const tfhex_params, type_: tfhex_type) -> tfhex_status;
}
#[repr(C)]
#[derive(Debug)]
pub struct tfhex_evalkey {
    _unused: [u8; 0],
}
extern "C" {
    #[doc = " Frees the key. Contexts that were made from it keep working."]
    pub fn tfhex_evalkey_free(key: *mut tfhex_evalkey);
}
extern "C" {
    #[doc = " Returns the key's parameter set, which lives as long as `key`."]
    pub fn tfhex_evalkey_params(key: *const tfhex_evalkey) -> *const tfhex_params;
}
extern "C" {
    #[doc = " Returns the TFHEX_KEY_ID_SIZE bytes of the key id, which live as long as `key`."]
    pub fn tfhex_evalkey_key_id(key: *const tfhex_evalkey) -> *const u8;
}
impl tfhex_part {
    #[doc = " The keyswitch key of tfhex_pack."]
    pub const TFHEX_PART_PACKING: tfhex_part = tfhex_part(0);
}
impl tfhex_part {
    #[doc = " A cast key, which switches what a dedicated public key encrypts to TFHEX_LWE rows."]
    pub const TFHEX_PART_CAST_LARGE: tfhex_part = tfhex_part(1);
}
impl tfhex_part {
    #[doc = " A cast key to TFHEX_LWE_SMALL rows, as TFHE-rs has by default. They are noisy: look them up before adding."]
    pub const TFHEX_PART_CAST_SMALL: tfhex_part = tfhex_part(2);
}
#[repr(transparent)]
#[doc = " The parts of an evaluation key that only some users need. tfhex_evalkey_extend makes them."]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct tfhex_part(pub ::core::ffi::c_uint);
extern "C" {
    #[doc = " Returns 1 if the key has that part, and otherwise 0."]
    pub fn tfhex_evalkey_has(key: *const tfhex_evalkey, part: tfhex_part) -> ::core::ffi::c_int;
}
#[repr(C)]
#[derive(Debug)]
pub struct tfhex_publickey {
    _unused: [u8; 0],
}
extern "C" {
    #[doc = " Frees the key."]
    pub fn tfhex_publickey_free(key: *mut tfhex_publickey);
}
extern "C" {
    #[doc = " Returns the key's parameter set, which lives as long as `key`."]
    pub fn tfhex_publickey_params(key: *const tfhex_publickey) -> *const tfhex_params;
}
extern "C" {
    #[doc = " Returns the TFHEX_KEY_ID_SIZE bytes of the key id, which live as long as `key`."]
    pub fn tfhex_publickey_key_id(key: *const tfhex_publickey) -> *const u8;
}
#[repr(C)]
#[derive(Debug)]
pub struct tfhex_ciphertext {
    _unused: [u8; 0],
}
extern "C" {
    #[doc = " Frees the ciphertext. Batches that it was uploaded to keep their rows."]
    pub fn tfhex_ciphertext_free(ciphertext: *mut tfhex_ciphertext);
}
extern "C" {
    #[doc = " Returns the parameter set, which lives as long as `ciphertext`."]
    pub fn tfhex_ciphertext_params(ciphertext: *const tfhex_ciphertext) -> *const tfhex_params;
}
extern "C" {
    #[doc = " Returns the TFHEX_KEY_ID_SIZE bytes of the key id, which live as long as `ciphertext`."]
    pub fn tfhex_ciphertext_key_id(ciphertext: *const tfhex_ciphertext) -> *const u8;
}
extern "C" {
    #[doc = " Returns the kind of all its rows."]
    pub fn tfhex_ciphertext_kind(ciphertext: *const tfhex_ciphertext) -> tfhex_kind;
}
extern "C" {
    #[doc = " Returns the type of its values, or {TFHEX_UNTYPED, 0}."]
    pub fn tfhex_ciphertext_type(ciphertext: *const tfhex_ciphertext) -> tfhex_type;
}
extern "C" {
    #[doc = " Returns its number of rows, which may be 0."]
    pub fn tfhex_ciphertext_rows(ciphertext: *const tfhex_ciphertext) -> usize;
}
extern "C" {
    #[doc = " Returns the rows' words, laid out as tfhex_kind says, with no padding. They live as long as `ciphertext`."]
    pub fn tfhex_ciphertext_words(ciphertext: *const tfhex_ciphertext) -> *const u64;
}
extern "C" {
    #[doc = " Returns the number of words that tfhex_ciphertext_words shows."]
    pub fn tfhex_ciphertext_word_count(ciphertext: *const tfhex_ciphertext) -> usize;
}
extern "C" {
    #[doc = " Turns TFHEX_COMPACT rows into TFHEX_LWE rows on the host, with no key."]
    #[doc = ""]
    #[doc = " - `expanded`: receives the rows, with the same values, bounds and type."]
    #[doc = " - `compact`: what a public key encrypted."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_KEY for the rows of a dedicated public key. They need the cast key, which an upload applies."]
    pub fn tfhex_ciphertext_expand(
        expanded: *mut *mut tfhex_ciphertext,
        compact: *const tfhex_ciphertext,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Puts the bounds of row number `row`, from 0, in `*bounds`. Returns TFHEX_ERROR_ARGUMENT if there is no such row."]
    pub fn tfhex_ciphertext_bounds(
        bounds: *mut tfhex_bounds,
        ciphertext: *const tfhex_ciphertext,
        row: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Adds row by row, as tfhex_add does, but on the host and with no key."]
    #[doc = ""]
    #[doc = " - `sum`: receives a + b. Two vectors of one unsigned or signed type give their wrapping sum in that type, with its"]
    #[doc = "   carries left in its rows. Any other sum has no type."]
    #[doc = " - `a`, `b`: equally many rows of one kind: TFHEX_LWE, TFHEX_LWE_SMALL, TFHEX_GLWE or TFHEX_GGSW."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_KEY if they are of different keys, and TFHEX_ERROR_RANGE if their message spaces differ."]
    pub fn tfhex_ciphertext_add(
        sum: *mut *mut tfhex_ciphertext,
        a: *const tfhex_ciphertext,
        b: *const tfhex_ciphertext,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " The number of GPUs that CUDA shows, from \"cuda:0\" on. If it is 0, a context on \"cuda\" fails with the reason."]
    pub fn tfhex_gpu_count() -> usize;
}
#[repr(C)]
#[derive(Debug)]
pub struct tfhex_context {
    _unused: [u8; 0],
}
extern "C" {
    #[doc = " Prepares an evaluation key on a device. docs/devices.md describes lists of devices."]
    #[doc = ""]
    #[doc = " - `context`: receives the new context, for tfhex_context_free."]
    #[doc = " - `key`: is copied, and can be freed afterwards."]
    #[doc = " - `device`: \"cpu\", \"cuda\", \"cuda:N\" or \"auto\". Only \"auto\" falls back to the CPU, where there is no usable GPU, and"]
    #[doc = "   tfhex_context_describe then says why. \"cuda:all\", or a list such as \"cuda:0,cuda:2\", names several devices, which"]
    #[doc = "   share each wide lookup. The first holds all batches and tables, and is what this header calls the context's device."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_UNAVAILABLE if the device, its driver or a library that it needs is missing."]
    pub fn tfhex_context_new(
        context: *mut *mut tfhex_context,
        key: *const tfhex_evalkey,
        device: *const ::core::ffi::c_char,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " tfhex_context_new with `options`: name=value pairs, separated by commas or spaces. Null stands for none."]
    #[doc = ""]
    #[doc = " - `carries`: how integers propagate them. `tree` takes few levels, `ripple` few bootstraps, and `auto` (the default)"]
    #[doc = "   whichever is quicker for the number of values."]
    #[doc = " - `engine`: `auto` (the default), `fused`, `cufft`, `exact` or `cpu`."]
    #[doc = " - `kernels`: `auto` (the default), or `portable` to use only what every GPU from sm_80 on, or every processor, has."]
    #[doc = "   `avx2` and `avx512` run only on the CPU, and fail with TFHEX_ERROR_UNAVAILABLE if it lacks those instructions."]
    #[doc = " - `memory`: a cap on tfhex_context_memory, in bytes, or with K, M, G or T for powers of 1024. Calls then work in"]
    #[doc = "   chunks that fit, and fail with TFHEX_ERROR_MEMORY if none does. The default is no cap."]
    #[doc = " - `reproducible`: `no` (the default) or `yes`. With `yes`, the words and bounds of a value's result depend only on"]
    #[doc = "   the key, the operation, its own operands, the engine and `carries`. The rest of its batch, the stream, `kernels`,"]
    #[doc = "   `memory`, `threads` and the number of devices do not matter. `carries=auto` then means `tree`, circuits are"]
    #[doc = "   compiled as for one instance, and the CPU runs the engine `exact` even if `cpu` is asked for. The devices of a list"]
    #[doc = "   must run one engine. Packed rows share their words, so they still depend on each other."]
    #[doc = " - `threads`: how many run on the host, 1 to 1024. The default is one for each core that the process may use."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_ARGUMENT for an unknown name or value, and TFHEX_ERROR_UNSUPPORTED if the engine does not serve"]
    #[doc = " the device or the key's set."]
    pub fn tfhex_context_new_with(
        context: *mut *mut tfhex_context,
        key: *const tfhex_evalkey,
        device: *const ::core::ffi::c_char,
        options: *const ::core::ffi::c_char,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Gives up the handle, which may be null. The device is released once the context's streams, batches and tables are"]
    #[doc = " freed too."]
    pub fn tfhex_context_free(context: *mut tfhex_context);
}
extern "C" {
    #[doc = " The context's parameter set. Like the three strings below, it lives as long as `context`. For a null context, this"]
    #[doc = " and the next five calls give null, \"\" or 0."]
    pub fn tfhex_context_params(context: *const tfhex_context) -> *const tfhex_params;
}
extern "C" {
    #[doc = " The device in use: \"cpu\" or \"cuda:N\". For a list, each of them, with commas between."]
    pub fn tfhex_context_device(context: *const tfhex_context) -> *const ::core::ffi::c_char;
}
extern "C" {
    #[doc = " The engine in use: \"fused\", \"cufft\", \"exact\" or \"cpu\"."]
    pub fn tfhex_context_engine(context: *const tfhex_context) -> *const ::core::ffi::c_char;
}
extern "C" {
    #[doc = " A line for people: the hardware, the CPU's kernels, and the reason if \"auto\" fell back."]
    pub fn tfhex_context_describe(context: *const tfhex_context) -> *const ::core::ffi::c_char;
}
extern "C" {
    #[doc = " The bytes that the context's keys, batches, tables and scratch space hold, on all its devices together. What it keeps"]
    #[doc = " of freed batches is left out, since that is given back whenever the context runs short."]
    pub fn tfhex_context_memory(context: *const tfhex_context) -> usize;
}
extern "C" {
    #[doc = " The most that tfhex_context_memory has been."]
    pub fn tfhex_context_peak_memory(context: *const tfhex_context) -> usize;
}
extern "C" {
    #[doc = " The bootstraps that all the context's streams have queued so far, for eager calls and programs alike."]
    pub fn tfhex_context_bootstraps(context: *const tfhex_context) -> u64;
}
extern "C" {
    #[doc = " The levels that those came in. A level is one batch of bootstraps, so a call that works in chunks has more."]
    pub fn tfhex_context_levels(context: *const tfhex_context) -> u64;
}
extern "C" {
    #[doc = " Runs known answers through every kernel that contexts with this device and these options can use, in a few seconds."]
    #[doc = " It needs no key."]
    #[doc = ""]
    #[doc = " - `device`, `options`: as for tfhex_context_new_with. `options` may be null."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_DEVICE for a wrong answer. TFHEX_ERROR_UNAVAILABLE means that the device is missing, or cuFFT;"]
    #[doc = " without cuFFT, `engine=fused` checks all but the products first, and its message says so."]
    pub fn tfhex_selftest(device: *const ::core::ffi::c_char, options: *const ::core::ffi::c_char) -> tfhex_status;
}
#[repr(C)]
#[derive(Debug)]
pub struct tfhex_stream {
    _unused: [u8; 0],
}
extern "C" {
    #[doc = " Makes a stream with a queue of its own."]
    #[doc = ""]
    #[doc = " - `stream`: receives the new stream, for tfhex_stream_free."]
    #[doc = " - `context`: stays alive for as long as the stream does."]
    pub fn tfhex_stream_new(stream: *mut *mut tfhex_stream, context: *const tfhex_context) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes a stream that queues on the caller's own CUDA stream."]
    #[doc = ""]
    #[doc = " - `stream`, `context`: as for tfhex_stream_new."]
    #[doc = " - `cuda_stream`: a cudaStream_t of the context's device; null is CUDA's default stream. The caller still owns it, and"]
    #[doc = "   destroys it only after tfhex_stream_free. cudaStreamPerThread and graph capture are refused."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_UNSUPPORTED for a context on the CPU."]
    pub fn tfhex_stream_from_cuda(
        stream: *mut *mut tfhex_stream,
        context: *const tfhex_context,
        cuda_stream: *mut ::core::ffi::c_void,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Waits until everything queued on `stream` has run."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_DEVICE if any of it met a fault. The stream then takes no more work."]
    pub fn tfhex_stream_sync(stream: *mut tfhex_stream) -> tfhex_status;
}
extern "C" {
    #[doc = " Waits for the stream, then frees it, along with the memory that the context kept of freed batches. It may be null."]
    pub fn tfhex_stream_free(stream: *mut tfhex_stream);
}
#[repr(C)]
#[derive(Debug)]
pub struct tfhex_batch {
    _unused: [u8; 0],
}
extern "C" {
    #[doc = " Makes a batch whose rows hold zero, without noise. For an output, any kind and 0 rows will do."]
    #[doc = ""]
    #[doc = " - `batch`: receives the new batch, for tfhex_batch_free."]
    #[doc = " - `kind`: any but TFHEX_COMPACT and TFHEX_PACKED."]
    #[doc = " - `rows`: how many it has."]
    pub fn tfhex_batch_new(
        stream: *mut tfhex_stream,
        batch: *mut *mut tfhex_batch,
        kind: tfhex_kind,
        rows: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes a batch of clear polynomials that are zero."]
    #[doc = ""]
    #[doc = " - `batch`: receives the new batch, for tfhex_batch_free."]
    #[doc = " - `size`: the coefficients of each, a power of two from 4 to 131,072."]
    #[doc = " - `rows`: how many it has."]
    pub fn tfhex_batch_new_polynomials(
        stream: *mut tfhex_stream,
        batch: *mut *mut tfhex_batch,
        size: usize,
        rows: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes a batch from a ciphertext, with its type and bounds. TFHEX_COMPACT rows become TFHEX_LWE rows on the device."]
    #[doc = " Those of a dedicated public key pass through the cast key, and take the kind that it leads to."]
    #[doc = ""]
    #[doc = " - `batch`: receives the new batch, for tfhex_batch_free."]
    #[doc = " - `ciphertext`: of the context's key, and not packed. It can be freed afterwards."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_KEY if the rows need a cast key that the context lacks."]
    pub fn tfhex_batch_upload(
        stream: *mut tfhex_stream,
        batch: *mut *mut tfhex_batch,
        ciphertext: *const tfhex_ciphertext,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Uploads `ciphertext` as tfhex_batch_upload does, but into an existing batch, whose memory it reuses."]
    pub fn tfhex_batch_assign(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        ciphertext: *const tfhex_ciphertext,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes a ciphertext from a batch, with its type and bounds, and waits for it."]
    #[doc = ""]
    #[doc = " - `ciphertext`: receives the new ciphertext, for tfhex_ciphertext_free."]
    #[doc = " - `batch`: of any kind but TFHEX_POLYNOMIAL."]
    pub fn tfhex_batch_download(
        stream: *mut tfhex_stream,
        ciphertext: *mut *mut tfhex_ciphertext,
        batch: *const tfhex_batch,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Frees a batch, which may be null. Work that is queued on it still runs. On a GPU, the context keeps up to 1 GiB of"]
    #[doc = " freed batches for later ones of the same size, so this call does not wait unless that is full. It always waits for a"]
    #[doc = " batch that went through tfhex_batch_read or tfhex_batch_write."]
    pub fn tfhex_batch_free(batch: *mut tfhex_batch);
}
extern "C" {
    #[doc = " The kind of the batch's rows, or TFHEX_LWE for a null batch."]
    pub fn tfhex_batch_kind(batch: *const tfhex_batch) -> tfhex_kind;
}
extern "C" {
    #[doc = " The number of rows in the batch, or 0 for a null batch."]
    pub fn tfhex_batch_rows(batch: *const tfhex_batch) -> usize;
}
extern "C" {
    #[doc = " The type of the batch's values. Uploads, downloads and packing keep it, integers and circuits give one, and all other"]
    #[doc = " operations leave their output with none."]
    pub fn tfhex_batch_type(batch: *const tfhex_batch) -> tfhex_type;
}
extern "C" {
    #[doc = " States how the rows make up values. Operations on integers propagate the carries of rows that exceed a digit."]
    #[doc = ""]
    #[doc = " - `batch`: keeps its words and bounds."]
    #[doc = " - `type`: must suit the batch's kind, and its rows must make whole values."]
    pub fn tfhex_batch_set_type(batch: *mut tfhex_batch, type_: tfhex_type) -> tfhex_status;
}
extern "C" {
    #[doc = " The number of 64-bit words in each row, or 0 for packed rows, which share theirs."]
    pub fn tfhex_batch_row_words(batch: *const tfhex_batch) -> usize;
}
extern "C" {
    #[doc = " Gives the bounds that a row will have once the queued work has run. It does not wait."]
    #[doc = ""]
    #[doc = " - `bounds`: receives them."]
    #[doc = " - `batch`, `row`: the row, counted from 0."]
    pub fn tfhex_batch_bounds(bounds: *mut tfhex_bounds, batch: *const tfhex_batch, row: usize) -> tfhex_status;
}
extern "C" {
    #[doc = " States a range for some rows, for callers who know more than the bounds do. If it is false, later lookups are wrong."]
    #[doc = ""]
    #[doc = " - `batch`: of any kind but TFHEX_POLYNOMIAL."]
    #[doc = " - `first`, `rows`: the rows, which must lie within the batch."]
    #[doc = " - `min`, `max`: the least and the greatest value that they hold, modulo twice their message space."]
    pub fn tfhex_batch_assume_range(
        batch: *mut tfhex_batch,
        first: usize,
        rows: usize,
        min: i64,
        max: i64,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Copies all the words of a batch."]
    #[doc = ""]
    #[doc = " - `words`: where they go. The call waits if that is host memory. If it is memory of the context's GPU, the copy is"]
    #[doc = "   queued like any operation."]
    #[doc = " - `count`: the batch's rows times tfhex_batch_row_words."]
    #[doc = " - `batch`: of any kind but TFHEX_PACKED."]
    pub fn tfhex_batch_read(
        stream: *mut tfhex_stream,
        words: *mut u64,
        count: usize,
        batch: *const tfhex_batch,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Replaces all the words of a batch. The caller vouches that they are under the context's key, and within `bounds`."]
    #[doc = ""]
    #[doc = " - `batch`: keeps its kind and its number of rows."]
    #[doc = " - `words`: in host or device memory. Host memory can be reused at once, device memory once the stream has run the"]
    #[doc = "   copy. Device memory and CUDA's pinned host memory are read in the stream's order, so for pinned memory the call"]
    #[doc = "   waits for the stream. Other host memory is read during the call."]
    #[doc = " - `count`: the batch's rows times tfhex_batch_row_words."]
    #[doc = " - `bounds`, `bounds_count`: one for all rows, or one for each. Clear polynomials take none."]
    pub fn tfhex_batch_write(
        stream: *mut tfhex_stream,
        batch: *mut tfhex_batch,
        words: *const u64,
        count: usize,
        bounds: *const tfhex_bounds,
        bounds_count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes rows that hold public values, with no mask or noise."]
    #[doc = ""]
    #[doc = " - `kind`: TFHEX_LWE, TFHEX_LWE_SMALL or TFHEX_GLWE."]
    #[doc = " - `values`, `count`: one for each LWE row, or N for each GLWE row."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if a value is not below the set's message space."]
    pub fn tfhex_trivial(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        kind: tfhex_kind,
        values: *const u64,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Row by row, a + b. Their ranges add, and so do the deviations of their noise."]
    #[doc = ""]
    #[doc = " - `a`, `b`: of one kind, with the same number of rows."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if two rows are in different message spaces."]
    pub fn tfhex_add(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        a: *const tfhex_batch,
        b: *const tfhex_batch,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Row by row, a - b, with the rules of tfhex_add. A range may go below zero; add a constant before the next lookup."]
    pub fn tfhex_subtract(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        a: *const tfhex_batch,
        b: *const tfhex_batch,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Row by row, -`in`. The noise stays as it is."]
    pub fn tfhex_negate(stream: *mut tfhex_stream, out: *mut tfhex_batch, in_: *const tfhex_batch) -> tfhex_status;
}
extern "C" {
    #[doc = " Adds public constants to LWE rows, or to all values of GLWE rows. The noise stays as it is."]
    #[doc = ""]
    #[doc = " - `in`: TFHEX_LWE, TFHEX_LWE_SMALL or TFHEX_GLWE rows."]
    #[doc = " - `constants`, `count`: one for all rows, or one for each."]
    pub fn tfhex_add_plain(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        in_: *const tfhex_batch,
        constants: *const i64,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Adds public polynomials to the values of GLWE rows."]
    #[doc = ""]
    #[doc = " - `in`: TFHEX_GLWE rows."]
    #[doc = " - `coefficients`, `count`: N for all rows, or N for each."]
    pub fn tfhex_add_plain_polynomial(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        in_: *const tfhex_batch,
        coefficients: *const i64,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Multiplies the rows of `in` by public factors, which scale their ranges and noise too."]
    #[doc = ""]
    #[doc = " - `factors`, `count`: one for all rows, or one for each."]
    pub fn tfhex_multiply_plain(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        in_: *const tfhex_batch,
        factors: *const i64,
        count: usize,
    ) -> tfhex_status;
}
#[doc = " One term of a linear map: output row `row` gains `weight` times row `source` of `batch`."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct tfhex_term {
    pub row: usize,
    pub weight: i64,
    #[doc = " Null makes the term the constant `weight`."]
    pub batch: *const tfhex_batch,
    pub source: usize,
}
extern "C" {
    #[doc = " A sparse linear map, which adds, scales and gathers in one pass."]
    #[doc = ""]
    #[doc = " - `rows`: how many `out` gets. Each is the sum of the terms that name it, or zero."]
    #[doc = " - `terms`, `count`: in any order, from batches of one kind. If none has a batch, `out` keeps its kind."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if a row would mix message spaces."]
    pub fn tfhex_linear(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        rows: usize,
        terms: *const tfhex_term,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " tfhex_linear as a scatter: rows of `out` that a term names are replaced, and all others stay."]
    #[doc = ""]
    #[doc = " - `terms`, `count`: in any order, from batches of the kind of `out`."]
    pub fn tfhex_linear_update(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        terms: *const tfhex_term,
        count: usize,
    ) -> tfhex_status;
}
#[repr(C)]
#[derive(Debug)]
pub struct tfhex_table {
    _unused: [u8; 0],
}
extern "C" {
    #[doc = " Makes the table f(x) = `values[x]`, in the set's message space."]
    #[doc = ""]
    #[doc = " - `table`: receives the new table, for tfhex_table_free."]
    #[doc = " - `context`: whose streams can use it."]
    #[doc = " - `values`, `count`: from one entry up to as many as the space has values. A shorter table takes only rows whose"]
    #[doc = "   range it covers."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if an entry is not below the space."]
    pub fn tfhex_table_new(
        table: *mut *mut tfhex_table,
        context: *const tfhex_context,
        values: *const u64,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " tfhex_table_new for several functions, which cost one blind rotation together. A lookup gives `functions` consecutive"]
    #[doc = " rows for each row that it takes."]
    #[doc = ""]
    #[doc = " - `values`, `count`: the functions' tables, of equal length and one after another, with no more entries in all than"]
    #[doc = "   the space has values."]
    #[doc = " - `functions`: how many there are, at least 1."]
    pub fn tfhex_table_new_many(
        table: *mut *mut tfhex_table,
        context: *const tfhex_context,
        values: *const u64,
        count: usize,
        functions: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " tfhex_table_new for f(x, y) = `values[x * columns + y]`, as tfhex_lookup_pair takes it. The other lookups take it"]
    #[doc = " too, for rows that already hold x * columns + y."]
    #[doc = ""]
    #[doc = " - `values`, `count`: the entries, row by row."]
    #[doc = " - `columns`: how many values y can take. It divides `count`."]
    pub fn tfhex_table_new_pair(
        table: *mut *mut tfhex_table,
        context: *const tfhex_context,
        values: *const u64,
        count: usize,
        columns: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " The general form of tfhex_table_new_many, which can also move rows into another message space."]
    #[doc = ""]
    #[doc = " - `values`, `count`, `functions`: as there, with at most `input_space` entries in all."]
    #[doc = " - `input_space`: the message space of the rows that it takes, a power of two from 2 to N / 2."]
    #[doc = " - `output_space`: that of the rows that it gives, a power of two."]
    #[doc = " - `flags`: 0 or TFHEX_TABLE_NEGACYCLIC."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE unless every entry lies from -output_space to output_space - 1."]
    pub fn tfhex_table_new_with(
        table: *mut *mut tfhex_table,
        context: *const tfhex_context,
        values: *const i64,
        count: usize,
        functions: usize,
        input_space: u64,
        output_space: u64,
        flags: u32,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Waits for the work that uses the table, then frees it. It may be null."]
    pub fn tfhex_table_free(table: *mut tfhex_table);
}
extern "C" {
    #[doc = " Makes `out` one trivial GLWE row that holds a table, for tfhex_blind_rotate or a CMux."]
    #[doc = ""]
    #[doc = " - `table`: has one function, with an entry for every value of its input space."]
    pub fn tfhex_table_to_glwe(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        table: *const tfhex_table,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Applies a table to every row, by keyswitch and programmable bootstrap. `out` gets a TFHEX_LWE row with fresh noise"]
    #[doc = " for each row and function."]
    #[doc = ""]
    #[doc = " - `in`: TFHEX_LWE rows, or TFHEX_LWE_SMALL or TFHEX_LWE_SWITCHED rows, which skip the stages that they have been"]
    #[doc = "   through."]
    #[doc = " - `table`: serves all rows."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if a row's range leaves the table, or its message space is not the table's. It returns"]
    #[doc = " TFHEX_ERROR_NOISE if a row's noise would make the result wrong more often than the set allows: once in 2^128 for"]
    #[doc = " every built-in set."]
    pub fn tfhex_lookup(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        in_: *const tfhex_batch,
        table: *const tfhex_table,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " How far tfhex_context_memory rises if `rows` TFHEX_LWE rows are uploaded and looked up in place, on a new stream of"]
    #[doc = " `context`, in a table of one function."]
    #[doc = ""]
    #[doc = " - `least`: receives the bytes that a memory cap must leave for that."]
    #[doc = " - `most`: receives the most bytes that it takes, with or without a cap."]
    pub fn tfhex_lookup_memory(
        least: *mut usize,
        most: *mut usize,
        context: *const tfhex_context,
        rows: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " tfhex_lookup with a table for each row. The results follow one another in the order of the rows."]
    #[doc = ""]
    #[doc = " - `tables`, `count`: one for each row of `in`, or one for all."]
    pub fn tfhex_lookup_each(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        in_: *const tfhex_batch,
        tables: *const *const tfhex_table,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " tfhex_lookup in encrypted tables, whose noise adds to the result's."]
    #[doc = ""]
    #[doc = " - `tables`: GLWE rows from tfhex_table_encrypt, one for each row of `in` or one for all."]
    pub fn tfhex_lookup_encrypted(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        in_: *const tfhex_batch,
        tables: *const tfhex_batch,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Row by row, f(x, y): one tfhex_lookup of x * columns + y, in which the noise of x counts `columns` times."]
    #[doc = ""]
    #[doc = " - `x`, `y`: both TFHEX_LWE or both TFHEX_LWE_SMALL, with the same number of rows."]
    #[doc = " - `table`: from tfhex_table_new_pair."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if either can leave its side of the table, and otherwise as tfhex_lookup does."]
    pub fn tfhex_lookup_pair(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        x: *const tfhex_batch,
        y: *const tfhex_batch,
        table: *const tfhex_table,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Switches the TFHEX_LWE rows of `in` to the small key, as TFHEX_LWE_SMALL rows. Every engine gives the same bytes."]
    pub fn tfhex_keyswitch(stream: *mut tfhex_stream, out: *mut tfhex_batch, in_: *const tfhex_batch) -> tfhex_status;
}
extern "C" {
    #[doc = " The rest of tfhex_lookup, with its checks, for rows that have been keyswitched."]
    #[doc = ""]
    #[doc = " - `in`: TFHEX_LWE_SMALL or TFHEX_LWE_SWITCHED rows."]
    #[doc = " - `table`: serves all rows."]
    pub fn tfhex_bootstrap(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        in_: *const tfhex_batch,
        table: *const tfhex_table,
    ) -> tfhex_status;
}
impl tfhex_rounding {
    #[doc = " As the parameter set says, which is what a lookup does. A grouped switch rounds only the body."]
    pub const TFHEX_ROUNDING_DEFAULT: tfhex_rounding = tfhex_rounding(0);
}
impl tfhex_rounding {
    #[doc = " Every word goes to the nearest multiple of 2^64 / 2N."]
    pub const TFHEX_ROUNDING_STANDARD: tfhex_rounding = tfhex_rounding(1);
}
impl tfhex_rounding {
    #[doc = " The body first takes up the expected error of the mask, which halves the standard variance."]
    pub const TFHEX_ROUNDING_CENTRED: tfhex_rounding = tfhex_rounding(2);
}
#[repr(transparent)]
#[doc = " How a modulus switch rounds."]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct tfhex_rounding(pub ::core::ffi::c_uint);
extern "C" {
    #[doc = " Rounds rows to the modulus 2N, as TFHEX_LWE_SWITCHED rows. Every engine gives the same bytes."]
    #[doc = ""]
    #[doc = " - `in`: TFHEX_LWE_SMALL rows."]
    #[doc = " - `rounding`: any tfhex_rounding. The result's bounds count its noise."]
    pub fn tfhex_modulus_switch(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        in_: *const tfhex_batch,
        rounding: tfhex_rounding,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " A lookup without its sample extraction: rotates tables so that the chosen entry is centred on coefficient 0, and"]
    #[doc = " gives TFHEX_GLWE rows."]
    #[doc = ""]
    #[doc = " Other coefficients hold other entries, some negated, so the result's range reaches below zero. State the range of an"]
    #[doc = " extracted coefficient 0 with tfhex_batch_assume_range before looking it up."]
    #[doc = ""]
    #[doc = " - `in`: as for tfhex_lookup, and checked in the same way."]
    #[doc = " - `tables`: GLWE rows from tfhex_table_to_glwe or tfhex_table_encrypt, one for each row of `in` or one for all."]
    pub fn tfhex_blind_rotate(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        in_: *const tfhex_batch,
        tables: *const tfhex_batch,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " The bare blind rotation: multiplies GLWE rows by X^-p, where p is the phase of an LWE row modulo 2N. That phase"]
    #[doc = " includes the row's noise, and nothing checks what the noise does to your result."]
    #[doc = ""]
    #[doc = " - `in`: LWE rows of any of the three kinds."]
    #[doc = " - `glwe`: any TFHEX_GLWE rows, one for each row of `in` or one for all."]
    pub fn tfhex_rotate_by_phase(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        in_: *const tfhex_batch,
        glwe: *const tfhex_batch,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Takes coefficients of GLWE rows as TFHEX_LWE rows, without adding noise. `out` gets `count` consecutive rows for"]
    #[doc = " each."]
    #[doc = ""]
    #[doc = " - `in`: TFHEX_GLWE rows."]
    #[doc = " - `coefficients`, `count`: which to take, each below N."]
    pub fn tfhex_sample_extract(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        in_: *const tfhex_batch,
        coefficients: *const usize,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes TFHEX_PACKED rows, which take about 12 bytes each in a file, and can only be downloaded and decrypted. Every"]
    #[doc = " engine gives the same bytes."]
    #[doc = ""]
    #[doc = " - `in`: TFHEX_LWE rows. Their type is kept."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_KEY unless the key has TFHEX_PART_PACKING. It returns TFHEX_ERROR_RANGE or TFHEX_ERROR_NOISE for"]
    #[doc = " a row that decryption would then refuse."]
    pub fn tfhex_pack(stream: *mut tfhex_stream, out: *mut tfhex_batch, in_: *const tfhex_batch) -> tfhex_status;
}
extern "C" {
    #[doc = " Multiplies GLWE rows by the values of GGSW rows. The noise grows by that factor, and by the product's own."]
    #[doc = ""]
    #[doc = " - `ggsw`: TFHEX_GGSW rows, one for each row of `glwe` or one for all."]
    #[doc = " - `glwe`: TFHEX_GLWE rows."]
    pub fn tfhex_external_product(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        ggsw: *const tfhex_batch,
        glwe: *const tfhex_batch,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Chooses between GLWE rows by encrypted bits."]
    #[doc = ""]
    #[doc = " - `selectors`: TFHEX_GGSW rows, one for each choice or one for all."]
    #[doc = " - `if_zero`, `if_one`: TFHEX_GLWE rows, equally many of each."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if a selector can be other than 0 or 1, or two rows are in different message spaces."]
    pub fn tfhex_cmux(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        selectors: *const tfhex_batch,
        if_zero: *const tfhex_batch,
        if_one: *const tfhex_batch,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Multiplies GLWE rows by public polynomials, exactly. The noise grows by the sum of the coefficients' magnitudes."]
    #[doc = ""]
    #[doc = " - `in`: TFHEX_GLWE rows."]
    #[doc = " - `coefficients`, `count`: N for all rows, or N for each."]
    pub fn tfhex_multiply_plain_polynomial(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        in_: *const tfhex_batch,
        coefficients: *const i64,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " The product of clear polynomials modulo X^size + 1, exact modulo 2^64 on every engine."]
    #[doc = ""]
    #[doc = " - `a`: TFHEX_POLYNOMIAL rows."]
    #[doc = " - `b`: polynomials of the same size, one for each row of `a` or one for all."]
    pub fn tfhex_polynomial_multiply(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        a: *const tfhex_batch,
        b: *const tfhex_batch,
    ) -> tfhex_status;
}
impl tfhex_gate {
    #[doc = " It takes one operand."]
    pub const TFHEX_GATE_NOT: tfhex_gate = tfhex_gate(0);
}
impl tfhex_gate {
    #[doc = " It takes one operand."]
    pub const TFHEX_GATE_AND: tfhex_gate = tfhex_gate(1);
}
impl tfhex_gate {
    #[doc = " It takes one operand."]
    pub const TFHEX_GATE_OR: tfhex_gate = tfhex_gate(2);
}
impl tfhex_gate {
    #[doc = " It takes one operand."]
    pub const TFHEX_GATE_XOR: tfhex_gate = tfhex_gate(3);
}
impl tfhex_gate {
    #[doc = " It takes one operand."]
    pub const TFHEX_GATE_NAND: tfhex_gate = tfhex_gate(4);
}
impl tfhex_gate {
    #[doc = " It takes one operand."]
    pub const TFHEX_GATE_NOR: tfhex_gate = tfhex_gate(5);
}
impl tfhex_gate {
    #[doc = " It takes one operand."]
    pub const TFHEX_GATE_XNOR: tfhex_gate = tfhex_gate(6);
}
impl tfhex_gate {
    #[doc = " It takes three operands, and gives a ? b : c."]
    pub const TFHEX_GATE_MUX: tfhex_gate = tfhex_gate(7);
}
#[repr(transparent)]
#[doc = " A Boolean gate. It takes two operands, unless it says otherwise."]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct tfhex_gate(pub ::core::ffi::c_uint);
extern "C" {
    #[doc = " Queues a gate on each row of some batches. NOT takes no bootstrap, MUX one or two a row, and the others one. For more"]
    #[doc = " than a few gates, a circuit is much cheaper."]
    #[doc = ""]
    #[doc = " - `stream`: where the work is queued."]
    #[doc = " - `out`: gets a bit for each row, and may be an operand. It takes the type of the first operand that is TFHEX_WIRES"]
    #[doc = "   and has as many rows, or else none."]
    #[doc = " - `gate`: the function."]
    #[doc = " - `a`, `b`, `c`: batches of bits, and null for the operands that the gate does not take. They have equal numbers of"]
    #[doc = "   rows, but that one with a single row serves all."]
    #[doc = ""]
    #[doc = " Returns TFHEX_OK, or TFHEX_ERROR_RANGE or TFHEX_ERROR_NOISE if a row is not a bit."]
    pub fn tfhex_gate_apply(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        gate: tfhex_gate,
        a: *const tfhex_batch,
        b: *const tfhex_batch,
        c: *const tfhex_batch,
    ) -> tfhex_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct tfhex_circuit {
    _unused: [u8; 0],
}
extern "C" {
    #[doc = " Reads a netlist in BLIF, Bristol Fashion or the older Bristol format, which are told apart by their content. What it"]
    #[doc = " had to assume is then in tfhex_circuit_warning, which a caller should show."]
    #[doc = ""]
    #[doc = " - `circuit`: gets a new circuit, for tfhex_circuit_free."]
    #[doc = " - `text`, `length`: the netlist's bytes, in UTF-8 or UTF-16. They need no terminator, and are not kept."]
    #[doc = ""]
    #[doc = " Returns TFHEX_OK, or one of these, with a message that names the line:"]
    #[doc = ""]
    #[doc = " - TFHEX_ERROR_DAMAGED: a faulty statement, a loop, or a wire with no driver or with two."]
    #[doc = " - TFHEX_ERROR_TRUNCATED: the netlist is cut short."]
    #[doc = " - TFHEX_ERROR_FOREIGN: another format, a cell whose logic is not in the file, or latches without one common clock."]
    #[doc = " - TFHEX_ERROR_LIMIT: it is over one of the limits above, or a value is over TFHEX_TYPE_MAX_BITS."]
    pub fn tfhex_circuit_parse(
        circuit: *mut *mut tfhex_circuit,
        text: *const ::core::ffi::c_char,
        length: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Reads a netlist from a file or a pipe."]
    #[doc = ""]
    #[doc = " - `circuit`: gets a new circuit, for tfhex_circuit_free."]
    #[doc = " - `path`: the file. The message of a failure begins with it."]
    #[doc = ""]
    #[doc = " Returns what tfhex_circuit_parse does, or TFHEX_ERROR_FILE if the file cannot be read."]
    pub fn tfhex_circuit_load(circuit: *mut *mut tfhex_circuit, path: *const ::core::ffi::c_char) -> tfhex_status;
}
extern "C" {
    #[doc = " Returns warning number `index`, from 0, about the netlist that `circuit` was read from, or \"\" past the last. A"]
    #[doc = " warning is one line of text that begins with a line number, and lives as long as `circuit`. It says what had to be"]
    #[doc = " assumed: that undefined bits are 0, for example, or that a file without .end is whole."]
    pub fn tfhex_circuit_warning(circuit: *const tfhex_circuit, index: usize) -> *const ::core::ffi::c_char;
}
extern "C" {
    #[doc = " Frees `circuit`, which may be null. Programs that were compiled from it keep working."]
    pub fn tfhex_circuit_free(circuit: *mut tfhex_circuit);
}
extern "C" {
    #[doc = " Gives `circuit` a new one with no values and no gates, for tfhex_circuit_free. Returns TFHEX_OK."]
    pub fn tfhex_circuit_new(circuit: *mut *mut tfhex_circuit) -> tfhex_status;
}
#[doc = " A bit in one circuit: an input bit, the result of a gate or a table, or one of the two constants."]
pub type tfhex_wire = u32;
extern "C" {
    #[doc = " Adds an input value, after those that there are."]
    #[doc = ""]
    #[doc = " - `circuit`: any that has no latches."]
    #[doc = " - `wires`: gets the value's `bits` wires, the least significant first."]
    #[doc = " - `bits`: from 1 to TFHEX_TYPE_MAX_BITS."]
    #[doc = " - `name`: a string, which is copied, or null."]
    #[doc = ""]
    #[doc = " Returns TFHEX_OK, or TFHEX_ERROR_LIMIT past TFHEX_CIRCUIT_MAX_WIRES."]
    pub fn tfhex_circuit_add_input(
        circuit: *mut tfhex_circuit,
        wires: *mut tfhex_wire,
        bits: usize,
        name: *const ::core::ffi::c_char,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Adds a gate to `circuit`."]
    #[doc = ""]
    #[doc = " - `out`: gets the wire of its result. It may point into `in`."]
    #[doc = " - `gate`: the function."]
    #[doc = " - `in`, `count`: wires of this circuit, as many as the gate takes. One may be given twice."]
    #[doc = ""]
    #[doc = " Returns TFHEX_OK, or TFHEX_ERROR_LIMIT past TFHEX_CIRCUIT_MAX_WIRES."]
    pub fn tfhex_circuit_add_gate(
        circuit: *mut tfhex_circuit,
        out: *mut tfhex_wire,
        gate: tfhex_gate,
        in_: *const tfhex_wire,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Adds any function of up to six wires to `circuit`."]
    #[doc = ""]
    #[doc = " - `out`: gets the wire of its result. It may point into `in`."]
    #[doc = " - `table`: its truth table. The result is bit `in[0] + 2 in[1] + 4 in[2] + ...`, and higher bits are ignored."]
    #[doc = " - `in`, `count`: wires of this circuit. `in` may be null if `count` is 0."]
    #[doc = ""]
    #[doc = " Returns TFHEX_OK, or TFHEX_ERROR_LIMIT past TFHEX_CIRCUIT_MAX_WIRES."]
    pub fn tfhex_circuit_add_table(
        circuit: *mut tfhex_circuit,
        out: *mut tfhex_wire,
        table: u64,
        in_: *const tfhex_wire,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Adds an output value, after those that there are."]
    #[doc = ""]
    #[doc = " - `circuit`: any that has no latches."]
    #[doc = " - `wires`: `bits` wires of this circuit, the least significant first. Inputs, constants and repeats are allowed."]
    #[doc = " - `bits`: from 1 to TFHEX_TYPE_MAX_BITS."]
    #[doc = " - `name`: a string, which is copied, or null."]
    #[doc = ""]
    #[doc = " Returns TFHEX_OK, or TFHEX_ERROR_LIMIT if the outputs would have over TFHEX_CIRCUIT_MAX_WIRES bits."]
    pub fn tfhex_circuit_add_output(
        circuit: *mut tfhex_circuit,
        wires: *const tfhex_wire,
        bits: usize,
        name: *const ::core::ffi::c_char,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Returns the number of input values that `circuit` has."]
    pub fn tfhex_circuit_inputs(circuit: *const tfhex_circuit) -> usize;
}
extern "C" {
    #[doc = " Returns the width of input value `index`, from 0, or 0 past the last."]
    pub fn tfhex_circuit_input_bits(circuit: *const tfhex_circuit, index: usize) -> u32;
}
extern "C" {
    #[doc = " Returns the name of input value `index`, or \"\" if it has none or is past the last. It lives as long as `circuit`."]
    pub fn tfhex_circuit_input_name(circuit: *const tfhex_circuit, index: usize) -> *const ::core::ffi::c_char;
}
extern "C" {
    #[doc = " Returns the number of output values that `circuit` has."]
    pub fn tfhex_circuit_outputs(circuit: *const tfhex_circuit) -> usize;
}
extern "C" {
    #[doc = " Returns the width of output value `index`, from 0, or 0 past the last."]
    pub fn tfhex_circuit_output_bits(circuit: *const tfhex_circuit, index: usize) -> u32;
}
extern "C" {
    #[doc = " Returns the name of output value `index`, or \"\" if it has none or is past the last. It lives as long as `circuit`."]
    pub fn tfhex_circuit_output_name(circuit: *const tfhex_circuit, index: usize) -> *const ::core::ffi::c_char;
}
extern "C" {
    #[doc = " Returns the initial value of the state, or null if `circuit` has no latches."]
    #[doc = ""]
    #[doc = " A netlist with latches becomes the circuit of one clock cycle. Its last input value is the state, with a bit for each"]
    #[doc = " latch, and its last output value is the next state. The other outputs are those before the clock's edge. Bit 0 is"]
    #[doc = " the first model's first latch, and the latches of its instances follow all of its own."]
    #[doc = ""]
    #[doc = " The initial value has (bits + 63) / 64 words, the least significant first, and lives as long as `circuit`. A latch"]
    #[doc = " that the netlist gives no value starts at 0, with a warning. To carry the state from run to run, make one batch both"]
    #[doc = " the last input and the last output:"]
    #[doc = ""]
    #[doc = " ```c"]
    #[doc = " const uint32_t bits = tfhex_circuit_input_bits(circuit, tfhex_circuit_inputs(circuit) - 1);"]
    #[doc = " tfhex_integer_trivial(stream, state, (tfhex_type){TFHEX_WIRES, bits}, tfhex_circuit_initial_state(circuit),"]
    #[doc = "                       (bits + 63) / 64);"]
    #[doc = " for (size_t cycle = 0; cycle < cycles; cycle++)"]
    #[doc = "     tfhex_program_run(stream, (tfhex_batch *[]){y, state}, 2, program, (const tfhex_batch *[]){x, state}, 2);"]
    #[doc = " ```"]
    pub fn tfhex_circuit_initial_state(circuit: *const tfhex_circuit) -> *const u64;
}
extern "C" {
    #[doc = " Returns the index of the input value that is the latches' clock, or SIZE_MAX if none is. It keeps its place among the"]
    #[doc = " inputs, but nothing depends on it, so any bit will do there, such as a trivial 0."]
    pub fn tfhex_circuit_clock(circuit: *const tfhex_circuit) -> usize;
}
extern "C" {
    #[doc = " Evaluates one instance of `circuit` in the clear. Each array holds its values in order, and a value takes"]
    #[doc = " (bits + 63) / 64 words, the least significant first."]
    #[doc = ""]
    #[doc = " - `outputs`, `output_count`: gets the output values. The count is of words, and must be exact."]
    #[doc = " - `inputs`, `input_count`: the input values, counted likewise. The two arrays may overlap."]
    #[doc = ""]
    #[doc = " Returns TFHEX_OK, or TFHEX_ERROR_RANGE if an input does not fit its width."]
    pub fn tfhex_circuit_evaluate(
        outputs: *mut u64,
        output_count: usize,
        circuit: *const tfhex_circuit,
        inputs: *const u64,
        input_count: usize,
    ) -> tfhex_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct tfhex_program {
    _unused: [u8; 0],
}
extern "C" {
    #[doc = " Compiles a circuit. That takes about 10 microseconds for each gate, so keep a program that will run again."]
    #[doc = ""]
    #[doc = " - `program`: gets a new program, for tfhex_program_free."]
    #[doc = " - `context`: the key and the device that it will run on."]
    #[doc = " - `circuit`: one with at least one output. It is not kept."]
    #[doc = " - `instances`: how many a run is expected to have, where 0 counts as 1. Few call for a low depth, and many for few"]
    #[doc = "   bootstraps. The program runs on any number."]
    #[doc = ""]
    #[doc = " Returns TFHEX_OK, or TFHEX_ERROR_NOISE if the key's set cannot look up the sum of two bits."]
    pub fn tfhex_program_new(
        program: *mut *mut tfhex_program,
        context: *const tfhex_context,
        circuit: *const tfhex_circuit,
        instances: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Frees `program`, which may be null."]
    pub fn tfhex_program_free(program: *mut tfhex_program);
}
extern "C" {
    #[doc = " Returns the number of bootstraps that `program` takes for each instance."]
    pub fn tfhex_program_bootstraps(program: *const tfhex_program) -> usize;
}
extern "C" {
    #[doc = " Returns the number of levels in `program`, each of which is one batch of bootstraps for all instances."]
    pub fn tfhex_program_depth(program: *const tfhex_program) -> usize;
}
extern "C" {
    #[doc = " Returns the most bytes that a run of `program` on that many `instances` adds to tfhex_context_memory, on a new stream"]
    #[doc = " and into empty batches."]
    pub fn tfhex_program_memory(program: *const tfhex_program, instances: usize) -> usize;
}
extern "C" {
    #[doc = " Queues a run of a program. What follows holds for a circuit's; tfhex_graph_compile has the batches of a graph's."]
    #[doc = ""]
    #[doc = " - `stream`: where the work is queued. It belongs to the program's context."]
    #[doc = " - `outputs`, `output_count`: a batch for each of the circuit's output values, in order. Each gets a value for each"]
    #[doc = "   instance, of the type TFHEX_WIRES with that value's width. They are distinct, and may be inputs."]
    #[doc = " - `program`: what to run."]
    #[doc = " - `inputs`, `input_count`: a batch of bits for each of the circuit's input values, in order. Each holds a value for"]
    #[doc = "   each instance, or one for all. Its type is TFHEX_WIRES with that value's width, or none."]
    #[doc = ""]
    #[doc = " Returns TFHEX_OK, or TFHEX_ERROR_RANGE or TFHEX_ERROR_NOISE if a row of an input is not a bit."]
    pub fn tfhex_program_run(
        stream: *mut tfhex_stream,
        outputs: *const *mut tfhex_batch,
        output_count: usize,
        program: *const tfhex_program,
        inputs: *const *const tfhex_batch,
        input_count: usize,
    ) -> tfhex_status;
}
#[repr(C)]
#[derive(Debug)]
pub struct tfhex_source {
    _unused: [u8; 0],
}
#[doc = " Puts up to `size` bytes in `buffer` and their number in `*count`, which is 0 only at the end of the input. Returns 0,"]
#[doc = " or an errno value."]
pub type tfhex_read_callback = ::core::option::Option<
    unsafe extern "C" fn(
        user: *mut ::core::ffi::c_void,
        buffer: *mut ::core::ffi::c_void,
        size: usize,
        count: *mut usize,
    ) -> ::core::ffi::c_int,
>;
extern "C" {
    #[doc = " Makes a source of `size` bytes. They are not copied, so they must stay as they are until the source is freed."]
    pub fn tfhex_source_from_memory(
        source: *mut *mut tfhex_source,
        bytes: *const ::core::ffi::c_void,
        size: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Opens a file or a pipe. Messages about its contents begin with `path`. Returns TFHEX_ERROR_FILE if it cannot."]
    pub fn tfhex_source_from_path(source: *mut *mut tfhex_source, path: *const ::core::ffi::c_char) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes a source that calls `read` with `user`, which may be null. It never asks for a byte beyond the object being"]
    #[doc = " read."]
    pub fn tfhex_source_from_callback(
        source: *mut *mut tfhex_source,
        read: tfhex_read_callback,
        user: *mut ::core::ffi::c_void,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Frees the source, and closes its file. Objects that were read from it stay valid."]
    pub fn tfhex_source_free(source: *mut tfhex_source);
}
extern "C" {
    #[doc = " Sets the most host memory that one object may take once read, in bytes. It starts at 4 GiB. A seeded row grows up to"]
    #[doc = " thousands of times, so set it to what you expect wherever the input comes from strangers."]
    pub fn tfhex_source_set_limit(source: *mut tfhex_source, bytes: u64) -> tfhex_status;
}
impl tfhex_format {
    #[doc = " The library's own."]
    pub const TFHEX_FORMAT_TFHEX: tfhex_format = tfhex_format(0);
}
impl tfhex_format {
    #[doc = " That of TFHE-rs's safe_serialize."]
    pub const TFHEX_FORMAT_TFHE_RS: tfhex_format = tfhex_format(1);
}
#[repr(transparent)]
#[doc = " Whose format an object is in."]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct tfhex_format(pub ::core::ffi::c_uint);
impl tfhex_object {
    #[doc = " The input has ended."]
    pub const TFHEX_OBJECT_NONE: tfhex_object = tfhex_object(0);
}
impl tfhex_object {
    #[doc = " The input has ended."]
    pub const TFHEX_OBJECT_SECRET: tfhex_object = tfhex_object(1);
}
impl tfhex_object {
    #[doc = " The input has ended."]
    pub const TFHEX_OBJECT_EVALKEY: tfhex_object = tfhex_object(2);
}
impl tfhex_object {
    #[doc = " The input has ended."]
    pub const TFHEX_OBJECT_CIPHERTEXT: tfhex_object = tfhex_object(3);
}
impl tfhex_object {
    #[doc = " The input has ended."]
    pub const TFHEX_OBJECT_PUBLICKEY: tfhex_object = tfhex_object(4);
}
impl tfhex_object {
    #[doc = " graph.h reads and writes these."]
    pub const TFHEX_OBJECT_GRAPH: tfhex_object = tfhex_object(5);
}
impl tfhex_object {
    #[doc = " Something that this release cannot read."]
    pub const TFHEX_OBJECT_OTHER: tfhex_object = tfhex_object(255);
}
#[repr(transparent)]
#[doc = " The kinds of object that a source can hold."]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct tfhex_object(pub ::core::ffi::c_uint);
extern "C" {
    #[doc = " Says what comes next in `source`, without consuming it."]
    #[doc = ""]
    #[doc = " - `format`: receives its format."]
    #[doc = " - `object`: receives its kind, or TFHEX_OBJECT_NONE at the end of the input."]
    #[doc = ""]
    #[doc = " Returns what a read does if the first bytes are in neither format, in a later one of ours, cut short or damaged."]
    pub fn tfhex_source_peek(
        format: *mut tfhex_format,
        object: *mut tfhex_object,
        source: *mut tfhex_source,
    ) -> tfhex_status;
}
#[repr(C)]
#[derive(Debug)]
pub struct tfhex_sink {
    _unused: [u8; 0],
}
#[doc = " Takes all `size` bytes. Returns 0, or an errno value."]
pub type tfhex_write_callback = ::core::option::Option<
    unsafe extern "C" fn(
        user: *mut ::core::ffi::c_void,
        bytes: *const ::core::ffi::c_void,
        size: usize,
    ) -> ::core::ffi::c_int,
>;
impl tfhex_overwrite {
    #[doc = " Replace it, unless the old file or the new one is a secret key."]
    pub const TFHEX_OVERWRITE_PUBLIC: tfhex_overwrite = tfhex_overwrite(0);
}
impl tfhex_overwrite {
    #[doc = " Fail with TFHEX_ERROR_EXISTS."]
    pub const TFHEX_OVERWRITE_NEVER: tfhex_overwrite = tfhex_overwrite(1);
}
impl tfhex_overwrite {
    #[doc = " Replace it, whatever it holds."]
    pub const TFHEX_OVERWRITE_ALWAYS: tfhex_overwrite = tfhex_overwrite(2);
}
#[repr(transparent)]
#[doc = " What a sink does about a file that is already at its path."]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct tfhex_overwrite(pub ::core::ffi::c_uint);
extern "C" {
    #[doc = " Makes a sink that collects bytes for tfhex_sink_bytes, and wipes them when it is freed."]
    pub fn tfhex_sink_to_memory(sink: *mut *mut tfhex_sink) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes a sink that writes a file whole or not at all. A secret key must come first in its file, which gets mode 0600."]
    #[doc = ""]
    #[doc = " - `path`: changes only when the sink is committed. Until then the file has no name where the file system allows, and"]
    #[doc = "   a secret key is never under one. Links are followed. A pipe or device is written to directly."]
    #[doc = " - `overwrite`: is checked now, and again at the commit."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_FILE if the path cannot be written, and TFHEX_ERROR_EXISTS if a file is in the way."]
    pub fn tfhex_sink_to_path(
        sink: *mut *mut tfhex_sink,
        path: *const ::core::ffi::c_char,
        overwrite: tfhex_overwrite,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes a sink that calls `write` with `user`, which may be null. A call that writes an object has handed over all of"]
    #[doc = " it when it returns."]
    pub fn tfhex_sink_to_callback(
        sink: *mut *mut tfhex_sink,
        write: tfhex_write_callback,
        user: *mut ::core::ffi::c_void,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes the next `count` objects a group, so that a copy which lacks some of them is not taken for a whole one."]
    #[doc = ""]
    #[doc = " - `sink`: takes those objects, in tfhex's format, and cannot commit before it has them all."]
    #[doc = " - `count`: their number. A group of fewer than two changes no byte."]
    #[doc = ""]
    #[doc = " They are read one by one, as any others are. Where a member is missing, the source's next read or peek gives"]
    #[doc = " TFHEX_ERROR_TRUNCATED. Only a source over memory or a callback may begin inside a group."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_ARGUMENT if an earlier group is unfinished."]
    pub fn tfhex_sink_group(sink: *mut tfhex_sink, count: usize) -> tfhex_status;
}
extern "C" {
    #[doc = " Ends the writing, and puts a file on its disk and at its path. The sink then takes nothing more, and is still to be"]
    #[doc = " freed."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_FILE if that fails or part of an object was lost, and TFHEX_ERROR_EXISTS if a file has come in"]
    #[doc = " the way."]
    pub fn tfhex_sink_commit(sink: *mut tfhex_sink) -> tfhex_status;
}
extern "C" {
    #[doc = " Commits files that belong together, such as a secret key and its evaluation key."]
    #[doc = ""]
    #[doc = " - `sinks`, `count`: different sinks, of any kinds, and their number."]
    #[doc = ""]
    #[doc = " No path changes until every file is on its disk and none is found in the way. The paths then change under an advisory"]
    #[doc = " lock on their folders, so two processes that do this at once do not mix their files. The calling thread takes no"]
    #[doc = " signal until all is done. Only SIGKILL, a crash or a failing rename in that last moment can leave some files replaced"]
    #[doc = " and others not."]
    #[doc = ""]
    #[doc = " Returns what tfhex_sink_commit does."]
    pub fn tfhex_sink_commit_all(sinks: *const *mut tfhex_sink, count: usize) -> tfhex_status;
}
extern "C" {
    #[doc = " Frees the sink, and discards a file that was not committed."]
    pub fn tfhex_sink_free(sink: *mut tfhex_sink);
}
extern "C" {
    #[doc = " Returns what a sink to memory holds, which is valid until it is written to again or freed. Null for other sinks."]
    pub fn tfhex_sink_bytes(sink: *const tfhex_sink) -> *const u8;
}
extern "C" {
    #[doc = " Returns the number of bytes written so far."]
    pub fn tfhex_sink_size(sink: *const tfhex_sink) -> usize;
}
extern "C" {
    #[doc = " Writes the set as text, for tfhex_params_load or tfhex_params_parse. It needs a sink to itself."]
    pub fn tfhex_params_write(sink: *mut tfhex_sink, params: *const tfhex_params) -> tfhex_status;
}
extern "C" {
    #[doc = " Writes the key with seeds in place of its masks, unless it came from another format."]
    pub fn tfhex_evalkey_write(sink: *mut tfhex_sink, key: *const tfhex_evalkey) -> tfhex_status;
}
extern "C" {
    #[doc = " Reads the next object into `*key`, and expands its seeds on every core that the process may use."]
    pub fn tfhex_evalkey_read(key: *mut *mut tfhex_evalkey, source: *mut tfhex_source) -> tfhex_status;
}
extern "C" {
    #[doc = " Writes the key with a seed in place of its first half, unless it came from another format."]
    pub fn tfhex_publickey_write(sink: *mut tfhex_sink, key: *const tfhex_publickey) -> tfhex_status;
}
extern "C" {
    #[doc = " Reads the next object into `*key`."]
    pub fn tfhex_publickey_read(key: *mut *mut tfhex_publickey, source: *mut tfhex_source) -> tfhex_status;
}
extern "C" {
    #[doc = " Writes the rows and their bounds. A fresh encryption has a seed in place of its masks: 8 bytes an LWE row."]
    pub fn tfhex_ciphertext_write(sink: *mut tfhex_sink, ciphertext: *const tfhex_ciphertext) -> tfhex_status;
}
extern "C" {
    #[doc = " Reads the next object into `*ciphertext`, with its masks expanded. A slicer takes one that is too large for that."]
    pub fn tfhex_ciphertext_read(ciphertext: *mut *mut tfhex_ciphertext, source: *mut tfhex_source) -> tfhex_status;
}
#[repr(C)]
#[derive(Debug)]
pub struct tfhex_slicer {
    _unused: [u8; 0],
}
extern "C" {
    #[doc = " Reads and checks a ciphertext as tfhex_ciphertext_read does, but leaves seeds unexpanded, and the words of computed"]
    #[doc = " rows in their file."]
    #[doc = ""]
    #[doc = " - `slicer`: receives the slicer."]
    #[doc = " - `source`: may be used further, or freed. If it is no regular file, the slicer holds computed rows in memory. Its"]
    #[doc = "   limit counts what is held."]
    pub fn tfhex_slicer_read(slicer: *mut *mut tfhex_slicer, source: *mut tfhex_source) -> tfhex_status;
}
extern "C" {
    #[doc = " Frees the slicer, and lets go of its file. Its slices stay valid."]
    pub fn tfhex_slicer_free(slicer: *mut tfhex_slicer);
}
extern "C" {
    #[doc = " Returns the number of rows in the whole ciphertext."]
    pub fn tfhex_slicer_rows(slicer: *const tfhex_slicer) -> usize;
}
extern "C" {
    #[doc = " Puts the bounds of row number `row`, from 0, in `*bounds`. Returns TFHEX_ERROR_ARGUMENT if there is no such row."]
    pub fn tfhex_slicer_bounds(bounds: *mut tfhex_bounds, slicer: *const tfhex_slicer, row: usize) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes a ciphertext of some of the rows."]
    #[doc = ""]
    #[doc = " - `slice`: receives it. A slice of whole values has the type, so an empty one at row 0 shows that."]
    #[doc = " - `first`, `rows`: the first row, and their number. Compact and packed rows share masks in bins, so their slice also"]
    #[doc = "   has the rows before `first` in its bin."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_ARGUMENT if there are no such rows, and TFHEX_ERROR_FILE if the file has changed since it was"]
    #[doc = " read."]
    pub fn tfhex_slicer_get(
        slice: *mut *mut tfhex_ciphertext,
        slicer: *const tfhex_slicer,
        first: usize,
        rows: usize,
    ) -> tfhex_status;
}
#[doc = " Gives the next slice, which stays the caller's and is in use until the next call. Null makes the writing fail."]
pub type tfhex_slice_callback =
    ::core::option::Option<unsafe extern "C" fn(user: *mut ::core::ffi::c_void) -> *const tfhex_ciphertext>;
extern "C" {
    #[doc = " Writes one ciphertext from slices, with whole masks in place of seeds."]
    #[doc = ""]
    #[doc = " - `rows`: the number of rows in all."]
    #[doc = " - `next`, `user`: `next` is called with `user`, which may be null, until its slices make up those rows, but at least"]
    #[doc = "   once. The slices have one key, kind and type. Compact and packed ones fill whole bins, but for the last."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_ARGUMENT, or TFHEX_ERROR_KEY, if the slices end early or do not fit together."]
    pub fn tfhex_ciphertext_write_slices(
        sink: *mut tfhex_sink,
        rows: usize,
        next: tfhex_slice_callback,
        user: *mut ::core::ffi::c_void,
    ) -> tfhex_status;
}
#[repr(C)]
#[derive(Debug)]
pub struct tfhex_secret {
    _unused: [u8; 0],
}
extern "C" {
    #[doc = " Draws a secret key for the set `params` from the system's random generator, into `*secret`."]
    pub fn tfhex_secret_generate(secret: *mut *mut tfhex_secret, params: *const tfhex_params) -> tfhex_status;
}
extern "C" {
    #[doc = " Derives a secret key from a seed."]
    #[doc = ""]
    #[doc = " - `secret`: receives the key."]
    #[doc = " - `params`: its set."]
    #[doc = " - `seed`, `size`: exactly 32 random bytes, which are as secret as the key. A password is not a seed."]
    #[doc = ""]
    #[doc = " A seed and a set give the same key in every release, and sets of another shape or noise give unrelated keys. The"]
    #[doc = " other keys made from such a secret are repeatable too. Encryptions never are: they use the system's generator."]
    pub fn tfhex_secret_from_seed(
        secret: *mut *mut tfhex_secret,
        params: *const tfhex_params,
        seed: *const u8,
        size: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Writes the key to `sink`, unencrypted. tfhex_sink_to_path says how a file is protected."]
    #[doc = ""]
    #[doc = " Returns what files.h lists for writing. Where the sink is a file, it also returns TFHEX_ERROR_ARGUMENT if that holds"]
    #[doc = " an object already, and TFHEX_ERROR_EXISTS if it would replace a file without TFHEX_OVERWRITE_ALWAYS."]
    pub fn tfhex_secret_write(sink: *mut tfhex_sink, secret: *const tfhex_secret) -> tfhex_status;
}
extern "C" {
    #[doc = " Reads the next object of `source` into `*secret`. Returns what files.h lists for reading."]
    pub fn tfhex_secret_read(secret: *mut *mut tfhex_secret, source: *mut tfhex_source) -> tfhex_status;
}
extern "C" {
    #[doc = " Wipes the key and frees it."]
    pub fn tfhex_secret_free(secret: *mut tfhex_secret);
}
extern "C" {
    #[doc = " Returns the key's parameter set, which lives as long as `secret`."]
    pub fn tfhex_secret_params(secret: *const tfhex_secret) -> *const tfhex_params;
}
extern "C" {
    #[doc = " Returns the TFHEX_KEY_ID_SIZE bytes of the key id, which live as long as `secret`."]
    pub fn tfhex_secret_key_id(secret: *const tfhex_secret) -> *const u8;
}
extern "C" {
    #[doc = " Makes an evaluation key for `secret`, into `*key`. It has every key that lookups need, and no optional part."]
    pub fn tfhex_evalkey_generate(key: *mut *mut tfhex_evalkey, secret: *const tfhex_secret) -> tfhex_status;
}
extern "C" {
    #[doc = " Adds an optional part to an evaluation key, for the contexts that are made from it afterwards."]
    #[doc = ""]
    #[doc = " - `key`: an evaluation key of `secret`. A failure leaves it as it was."]
    #[doc = " - `part`: replaces one that the key has already. Either cast key replaces the other."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_PARAMS if no packing key is precise enough for the set."]
    pub fn tfhex_evalkey_extend(key: *mut tfhex_evalkey, secret: *const tfhex_secret, part: tfhex_part)
        -> tfhex_status;
}
extern "C" {
    #[doc = " Makes a public key for the large key of `secret`, into `*key`. What it encrypts needs no keyswitch, and has almost no"]
    #[doc = " noise."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_PARAMS unless kN is a power of two up to 2^17, as it is in every built-in set."]
    pub fn tfhex_publickey_generate(key: *mut *mut tfhex_publickey, secret: *const tfhex_secret) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes a public key for a dedicated secret, which comes with `secret`, into `*key`. It suits any set, but a server"]
    #[doc = " needs a cast key for what it encrypts: see tfhex_evalkey_extend."]
    pub fn tfhex_publickey_generate_dedicated(
        key: *mut *mut tfhex_publickey,
        secret: *const tfhex_secret,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Encrypts each value as one LWE row. The other calls of this section take these arguments in the same sense."]
    #[doc = ""]
    #[doc = " - `ciphertext`: receives the rows."]
    #[doc = " - `secret`: the key."]
    #[doc = " - `values`, `count`: the values, and their number, which may be 0."]
    #[doc = " - `max`: the rows' range is 0 to `max`. It is public, so choose it from what the values could be, not from what they"]
    #[doc = "   are."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if `max` is not below the set's message space, or if a value exceeds it."]
    pub fn tfhex_lwe_encrypt(
        ciphertext: *mut *mut tfhex_ciphertext,
        secret: *const tfhex_secret,
        values: *const u64,
        count: usize,
        max: u64,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " tfhex_lwe_encrypt with the public key `key`. The rows are TFHEX_COMPACT, and tfhex_batch_upload makes LWE rows of"]
    #[doc = " them."]
    pub fn tfhex_public_encrypt(
        ciphertext: *mut *mut tfhex_ciphertext,
        key: *const tfhex_publickey,
        values: *const u64,
        count: usize,
        max: u64,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Encrypts each N values as one GLWE row. Returns TFHEX_ERROR_ARGUMENT unless `count` is a multiple of N."]
    pub fn tfhex_glwe_encrypt(
        ciphertext: *mut *mut tfhex_ciphertext,
        secret: *const tfhex_secret,
        values: *const u64,
        count: usize,
        max: u64,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Encrypts each value as one GGSW row: a multiplier from 0 to `max`, which is below 2^32. A CMux needs `max` of at most"]
    #[doc = " 1."]
    pub fn tfhex_ggsw_encrypt(
        ciphertext: *mut *mut tfhex_ciphertext,
        secret: *const tfhex_secret,
        values: *const u64,
        count: usize,
        max: u64,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Encrypts tables for tfhex_lookup_encrypted, one GLWE row each. A table has an entry for every value of the set's"]
    #[doc = " message space, so this returns TFHEX_ERROR_ARGUMENT unless `count` is a multiple of that."]
    pub fn tfhex_table_encrypt(
        ciphertext: *mut *mut tfhex_ciphertext,
        secret: *const tfhex_secret,
        values: *const u64,
        count: usize,
        max: u64,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Encrypts in any message space."]
    #[doc = ""]
    #[doc = " - `kind`: TFHEX_LWE, TFHEX_LWE_SMALL or TFHEX_GLWE. For the last, `count` is a multiple of N."]
    #[doc = " - `space`: a power of two from 2 to 2^32, which `max` is below."]
    pub fn tfhex_encrypt(
        ciphertext: *mut *mut tfhex_ciphertext,
        secret: *const tfhex_secret,
        kind: tfhex_kind,
        space: u64,
        values: *const u64,
        count: usize,
        max: u64,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Encrypts LWE rows and writes them as one ciphertext, without holding their masks. That takes 8 bytes of memory a row,"]
    #[doc = " as the file does, where a tfhex_ciphertext takes 8(kN + 1)."]
    #[doc = ""]
    #[doc = " - `sink`: gets what tfhex_ciphertext_write would write. If the values are refused, it gets nothing."]
    #[doc = " - `type`: with {TFHEX_UNTYPED, 0}, the rest is as for tfhex_lwe_encrypt. With any other, `values` and `count` are as"]
    #[doc = "   for tfhex_integer_encrypt, and `max` is not used."]
    #[doc = ""]
    #[doc = " Returns what those calls return, and what files.h lists for writing."]
    pub fn tfhex_encrypt_to_sink(
        sink: *mut tfhex_sink,
        secret: *const tfhex_secret,
        type_: tfhex_type,
        values: *const u64,
        count: usize,
        max: u64,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Decrypts LWE rows of any of the three kinds, or compact or packed rows."]
    #[doc = ""]
    #[doc = " - `values`: receives a value for each row, as uint64_t arithmetic would give it. Cast it to int64_t where it can be"]
    #[doc = "   negative."]
    #[doc = " - `count`: exactly the number of rows."]
    #[doc = ""]
    #[doc = " It fails rather than guess. It returns TFHEX_ERROR_NOISE if a row's noise is too large, and TFHEX_ERROR_RANGE if a"]
    #[doc = " row's range holds more than twice its message space, or if its value lies outside that range."]
    pub fn tfhex_lwe_decrypt(
        values: *mut u64,
        count: usize,
        secret: *const tfhex_secret,
        ciphertext: *const tfhex_ciphertext,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " tfhex_lwe_decrypt for GLWE rows, which have N values each. `count` is N times the number of rows."]
    pub fn tfhex_glwe_decrypt(
        values: *mut u64,
        count: usize,
        secret: *const tfhex_secret,
        ciphertext: *const tfhex_ciphertext,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Gives the phases of any rows but GGSW: encoded value plus noise, unrounded and unchecked. This is for measuring"]
    #[doc = " noise."]
    #[doc = ""]
    #[doc = " - `phases`: receives a word for each value. Keep them as secret as the key, because a few thousand of them reveal it."]
    #[doc = " - `count`: exactly the number of values: the rows, times N if they are GLWE rows."]
    pub fn tfhex_decrypt_phases(
        phases: *mut u64,
        count: usize,
        secret: *const tfhex_secret,
        ciphertext: *const tfhex_ciphertext,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Encrypts a vector, with a TFHEX_LWE row for each digit."]
    #[doc = ""]
    #[doc = " - `ciphertext`: receives the new ciphertext, for tfhex_ciphertext_free."]
    #[doc = " - `secret`: the key to encrypt under."]
    #[doc = " - `type`: its width is a multiple of the set's digit. This header's operations take up to TFHEX_INTEGER_MAX_BITS. A"]
    #[doc = "   wider integer can only go through linear maps and packing, and wider wires also through circuits."]
    #[doc = " - `words`, `count`: the values, and the number of words in all of them."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if a value lies outside `type`."]
    pub fn tfhex_integer_encrypt(
        ciphertext: *mut *mut tfhex_ciphertext,
        secret: *const tfhex_secret,
        type_: tfhex_type,
        words: *const u64,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " tfhex_integer_encrypt with the public key `key`, which gives TFHEX_COMPACT rows as tfhex_public_encrypt does."]
    pub fn tfhex_integer_public_encrypt(
        ciphertext: *mut *mut tfhex_ciphertext,
        key: *const tfhex_publickey,
        type_: tfhex_type,
        words: *const u64,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Decrypts a vector. Its rows may hold carries."]
    #[doc = ""]
    #[doc = " - `words`, `count`: room for the values, and the number of words in all of them."]
    #[doc = " - `secret`: the key that they are under."]
    #[doc = " - `ciphertext`: has a type."]
    #[doc = ""]
    #[doc = " Returns the failures of tfhex_lwe_decrypt, where a row cannot be decrypted for certain."]
    pub fn tfhex_integer_decrypt(
        words: *mut u64,
        count: usize,
        secret: *const tfhex_secret,
        ciphertext: *const tfhex_ciphertext,
    ) -> tfhex_status;
}
impl tfhex_operation {
    pub const TFHEX_ADD: tfhex_operation = tfhex_operation(0);
}
impl tfhex_operation {
    pub const TFHEX_SUBTRACT: tfhex_operation = tfhex_operation(1);
}
impl tfhex_operation {
    pub const TFHEX_MULTIPLY: tfhex_operation = tfhex_operation(2);
}
impl tfhex_operation {
    #[doc = " Rounds towards zero. Dividing by zero sets every bit, which for a signed type is -1."]
    pub const TFHEX_DIVIDE: tfhex_operation = tfhex_operation(3);
}
impl tfhex_operation {
    #[doc = " It has the sign of a. Dividing by zero leaves a."]
    pub const TFHEX_REMAINDER: tfhex_operation = tfhex_operation(4);
}
impl tfhex_operation {
    #[doc = " It has the sign of a. Dividing by zero leaves a."]
    pub const TFHEX_MIN: tfhex_operation = tfhex_operation(5);
}
impl tfhex_operation {
    #[doc = " It has the sign of a. Dividing by zero leaves a."]
    pub const TFHEX_MAX: tfhex_operation = tfhex_operation(6);
}
impl tfhex_operation {
    #[doc = " It has the sign of a. Dividing by zero leaves a."]
    pub const TFHEX_BIT_AND: tfhex_operation = tfhex_operation(7);
}
impl tfhex_operation {
    #[doc = " It has the sign of a. Dividing by zero leaves a."]
    pub const TFHEX_BIT_OR: tfhex_operation = tfhex_operation(8);
}
impl tfhex_operation {
    #[doc = " It has the sign of a. Dividing by zero leaves a."]
    pub const TFHEX_BIT_XOR: tfhex_operation = tfhex_operation(9);
}
impl tfhex_operation {
    #[doc = " The six comparisons give one wire a value. A public operand may have any type, and counts at its true value."]
    pub const TFHEX_EQUAL: tfhex_operation = tfhex_operation(10);
}
impl tfhex_operation {
    #[doc = " The six comparisons give one wire a value. A public operand may have any type, and counts at its true value."]
    pub const TFHEX_NOT_EQUAL: tfhex_operation = tfhex_operation(11);
}
impl tfhex_operation {
    #[doc = " The six comparisons give one wire a value. A public operand may have any type, and counts at its true value."]
    pub const TFHEX_LESS: tfhex_operation = tfhex_operation(12);
}
impl tfhex_operation {
    #[doc = " The six comparisons give one wire a value. A public operand may have any type, and counts at its true value."]
    pub const TFHEX_LESS_EQUAL: tfhex_operation = tfhex_operation(13);
}
impl tfhex_operation {
    #[doc = " The six comparisons give one wire a value. A public operand may have any type, and counts at its true value."]
    pub const TFHEX_GREATER: tfhex_operation = tfhex_operation(14);
}
impl tfhex_operation {
    #[doc = " The six comparisons give one wire a value. A public operand may have any type, and counts at its true value."]
    pub const TFHEX_GREATER_EQUAL: tfhex_operation = tfhex_operation(15);
}
impl tfhex_operation {
    #[doc = " For shifts and rotations, b may have any type. Its bits are read as unsigned, modulo the width of a."]
    pub const TFHEX_SHIFT_LEFT: tfhex_operation = tfhex_operation(16);
}
impl tfhex_operation {
    #[doc = " A signed value keeps its sign."]
    pub const TFHEX_SHIFT_RIGHT: tfhex_operation = tfhex_operation(17);
}
impl tfhex_operation {
    #[doc = " A signed value keeps its sign."]
    pub const TFHEX_ROTATE_LEFT: tfhex_operation = tfhex_operation(18);
}
impl tfhex_operation {
    #[doc = " A signed value keeps its sign."]
    pub const TFHEX_ROTATE_RIGHT: tfhex_operation = tfhex_operation(19);
}
impl tfhex_operation {
    #[doc = " From here to TFHEX_REVERSE_BITS, operations take one operand, and a null b."]
    pub const TFHEX_NEGATE: tfhex_operation = tfhex_operation(20);
}
impl tfhex_operation {
    #[doc = " From here to TFHEX_REVERSE_BITS, operations take one operand, and a null b."]
    pub const TFHEX_BIT_NOT: tfhex_operation = tfhex_operation(21);
}
impl tfhex_operation {
    #[doc = " The least signed value stays as it is, and so does every unsigned one."]
    pub const TFHEX_ABS: tfhex_operation = tfhex_operation(22);
}
impl tfhex_operation {
    #[doc = " These six count bits. A count has the type of a, so it wraps in a signed type of 1 or 2 bits."]
    pub const TFHEX_COUNT_ONES: tfhex_operation = tfhex_operation(23);
}
impl tfhex_operation {
    #[doc = " These six count bits. A count has the type of a, so it wraps in a signed type of 1 or 2 bits."]
    pub const TFHEX_COUNT_ZEROS: tfhex_operation = tfhex_operation(24);
}
impl tfhex_operation {
    #[doc = " These six count bits. A count has the type of a, so it wraps in a signed type of 1 or 2 bits."]
    pub const TFHEX_LEADING_ZEROS: tfhex_operation = tfhex_operation(25);
}
impl tfhex_operation {
    #[doc = " These six count bits. A count has the type of a, so it wraps in a signed type of 1 or 2 bits."]
    pub const TFHEX_TRAILING_ZEROS: tfhex_operation = tfhex_operation(26);
}
impl tfhex_operation {
    #[doc = " These six count bits. A count has the type of a, so it wraps in a signed type of 1 or 2 bits."]
    pub const TFHEX_LEADING_ONES: tfhex_operation = tfhex_operation(27);
}
impl tfhex_operation {
    #[doc = " These six count bits. A count has the type of a, so it wraps in a signed type of 1 or 2 bits."]
    pub const TFHEX_TRAILING_ONES: tfhex_operation = tfhex_operation(28);
}
impl tfhex_operation {
    #[doc = " The logarithm to base 2, rounded down. If a is zero or negative, every bit is set."]
    pub const TFHEX_ILOG2: tfhex_operation = tfhex_operation(29);
}
impl tfhex_operation {
    #[doc = " The logarithm to base 2, rounded down. If a is zero or negative, every bit is set."]
    pub const TFHEX_REVERSE_BITS: tfhex_operation = tfhex_operation(30);
}
impl tfhex_operation {
    #[doc = " As the shifts above, but b is not reduced: from the width of a on, only zeros or copies of the sign are left."]
    pub const TFHEX_UNBOUNDED_SHIFT_LEFT: tfhex_operation = tfhex_operation(31);
}
impl tfhex_operation {
    #[doc = " As the shifts above, but b is not reduced: from the width of a on, only zeros or copies of the sign are left."]
    pub const TFHEX_UNBOUNDED_SHIFT_RIGHT: tfhex_operation = tfhex_operation(32);
}
#[repr(transparent)]
#[doc = " Arithmetic wraps, as Rust's wrapping_add and its like do."]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct tfhex_operation(pub ::core::ffi::c_uint);
extern "C" {
    #[doc = " Makes a vector of public values, to stand for any operand. Operations fold its digits, and take fewer lookups."]
    #[doc = ""]
    #[doc = " - `type`: its width is a multiple of the set's digit. This header's operations take up to TFHEX_INTEGER_MAX_BITS. A"]
    #[doc = "   wider integer can only go through linear maps and packing, and wider wires also through circuits."]
    #[doc = " - `words`, `count`: the values, and the number of words in all of them."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if a value lies outside `type`."]
    pub fn tfhex_integer_trivial(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        type_: tfhex_type,
        words: *const u64,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Applies an operation. The result has the type of `a`, or is one wire a value for a comparison."]
    #[doc = ""]
    #[doc = " - `operation`: any tfhex_operation."]
    #[doc = " - `a`, `b`: the left and the right operand. `b` is null if the operation takes one operand."]
    pub fn tfhex_integer_apply(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        operation: tfhex_operation,
        a: *const tfhex_batch,
        b: *const tfhex_batch,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " tfhex_integer_apply with a clear right operand."]
    #[doc = ""]
    #[doc = " - `b`, `count`: one value of the type of `a` for all, or one for each, and the number of words in all of them."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if such a value lies outside that type. Comparisons and amounts take all that its words"]
    #[doc = " can hold, as tfhex_integer_apply_clear does."]
    pub fn tfhex_integer_apply_plain(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        operation: tfhex_operation,
        a: *const tfhex_batch,
        b: *const u64,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " An operation on a vector and clear values, on either side and of any type. Dividing by one value for all goes through"]
    #[doc = " its reciprocal, at a small part of the cost of a division."]
    #[doc = ""]
    #[doc = " - `overflow`: null, or as in tfhex_integer_overflowing."]
    #[doc = " - `operation`: one that takes two operands."]
    #[doc = " - `in`: the encrypted operand."]
    #[doc = " - `clear_first`: 0 if the clear values are the right operand, and otherwise they are the left."]
    #[doc = " - `type`: that of the clear values, of any width. They are converted to the type of `in`, but where they are shifted"]
    #[doc = "   or rotated, the result has `type`."]
    #[doc = " - `words`, `count`: one value for all, or one for each, and the number of words in all of them."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if a value lies outside `type`, or outside the type of `in`. A comparison takes any value"]
    #[doc = " beyond the latter, and an amount any that is not negative. A negative amount is read as the bits that it has in the"]
    #[doc = " type of `in`."]
    pub fn tfhex_integer_apply_clear(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        overflow: *mut tfhex_batch,
        operation: tfhex_operation,
        in_: *const tfhex_batch,
        clear_first: ::core::ffi::c_int,
        type_: tfhex_type,
        words: *const u64,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " tfhex_integer_apply, which also says where the result wrapped."]
    #[doc = ""]
    #[doc = " - `overflow`: another batch than `out`. It gets one wire a value, which is 1 if the true result lies outside the"]
    #[doc = "   type."]
    #[doc = " - `operation`: TFHEX_ADD, TFHEX_SUBTRACT, TFHEX_MULTIPLY, TFHEX_NEGATE or TFHEX_ABS."]
    pub fn tfhex_integer_overflowing(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        overflow: *mut tfhex_batch,
        operation: tfhex_operation,
        a: *const tfhex_batch,
        b: *const tfhex_batch,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " TFHEX_DIVIDE and TFHEX_REMAINDER for the price of one."]
    #[doc = ""]
    #[doc = " - `quotient`, `remainder`: two different batches, which get the results."]
    #[doc = " - `a`, `b`: the dividend and the divisor."]
    pub fn tfhex_integer_divide(
        stream: *mut tfhex_stream,
        quotient: *mut tfhex_batch,
        remainder: *mut tfhex_batch,
        a: *const tfhex_batch,
        b: *const tfhex_batch,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Computes a * b / c with a product of twice the width, so that only the quotient can wrap. It rounds, and divides by"]
    #[doc = " zero, as TFHEX_DIVIDE does."]
    #[doc = ""]
    #[doc = " - `a`, `b`, `c`: the two factors and the divisor. A public `c`, from tfhex_integer_trivial, costs far less."]
    pub fn tfhex_integer_multiply_divide(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        a: *const tfhex_batch,
        b: *const tfhex_batch,
        c: *const tfhex_batch,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Chooses between two vectors, value by value."]
    #[doc = ""]
    #[doc = " - `condition`: has one wire a value, as a comparison gives it."]
    #[doc = " - `if_true`, `if_false`: the result where the condition is 1, and where it is 0."]
    pub fn tfhex_integer_select(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        condition: *const tfhex_batch,
        if_true: *const tfhex_batch,
        if_false: *const tfhex_batch,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Converts as Rust's `as` does: it drops high bits, or extends by the sign if `in` is signed, and else by zeros."]
    #[doc = ""]
    #[doc = " - `in`: a vector of any type. A cast to its own type only propagates its carries."]
    #[doc = " - `type`: that of the result. Its width is a multiple of the set's digit."]
    pub fn tfhex_integer_cast(
        stream: *mut tfhex_stream,
        out: *mut tfhex_batch,
        in_: *const tfhex_batch,
        type_: tfhex_type,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes `out` one value: the wrapping sum of all those of `in`, or zero if it has none."]
    pub fn tfhex_integer_sum(stream: *mut tfhex_stream, out: *mut tfhex_batch, in_: *const tfhex_batch)
        -> tfhex_status;
}
extern "C" {
    #[doc = " Says whether a vector holds a value, and where."]
    #[doc = ""]
    #[doc = " - `place`: gets one value of `type`: the first place of `in`, from 0, that equals `value`. If there is none, every"]
    #[doc = "   bit is set."]
    #[doc = " - `found`: another batch. It gets one wire, which is 1 if there is such a place."]
    #[doc = " - `in`, `value`: the vector and the one value that is sought, of types that TFHEX_EQUAL takes."]
    #[doc = " - `type`: its width is a multiple of the set's digit."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if `type` cannot hold the number of values."]
    pub fn tfhex_integer_find(
        stream: *mut tfhex_stream,
        place: *mut tfhex_batch,
        found: *mut tfhex_batch,
        in_: *const tfhex_batch,
        value: *const tfhex_batch,
        type_: tfhex_type,
    ) -> tfhex_status;
}
#[repr(C)]
#[derive(Debug)]
pub struct tfhex_graph {
    _unused: [u8; 0],
}
#[doc = " A vector in one graph. Values are numbered from 1 as they are recorded, and messages call value n \"node n\"."]
pub type tfhex_value = u32;
extern "C" {
    #[doc = " Gives `graph` a new, empty one, for tfhex_graph_free. Returns TFHEX_OK."]
    pub fn tfhex_graph_new(graph: *mut *mut tfhex_graph) -> tfhex_status;
}
extern "C" {
    #[doc = " Frees `graph`, which may be null. Programs that were compiled from it keep working."]
    pub fn tfhex_graph_free(graph: *mut tfhex_graph);
}
extern "C" {
    #[doc = " Adds an input, after those that there are. A run takes digits without carries that are no noisier than the result of"]
    #[doc = " a lookup, as fresh encryptions and the results of every integer call, gate and program are."]
    #[doc = ""]
    #[doc = " - `type`: integers or wires. Integer operations take up to TFHEX_INTEGER_MAX_BITS."]
    #[doc = " - `length`: from 1 on."]
    #[doc = " - `name`: a string that no other input has, or null or \"\" for none."]
    pub fn tfhex_graph_input(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        type_: tfhex_type,
        length: usize,
        name: *const ::core::ffi::c_char,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " tfhex_graph_input for untyped rows."]
    #[doc = ""]
    #[doc = " - `min`, `max`: the range within which a run's rows must lie. Neither passes 2^30 in magnitude."]
    pub fn tfhex_graph_input_rows(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        min: i64,
        max: i64,
        length: usize,
        name: *const ::core::ffi::c_char,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Adds public values, which may stand for any operand. Operations fold them, and take fewer lookups."]
    #[doc = ""]
    #[doc = " - `type`: integers or wires. A constant row is a term of tfhex_graph_linear."]
    #[doc = " - `words`, `count`: at least one value, as integer.h lays them out, and the number of words in all of them."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if a value lies outside `type`."]
    pub fn tfhex_graph_constant(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        type_: tfhex_type,
        words: *const u64,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes `value` an output, after those that there are. What no output depends on is never computed."]
    #[doc = ""]
    #[doc = " - `name`: a string that no other output has, or null or \"\" for none."]
    pub fn tfhex_graph_output(
        graph: *mut tfhex_graph,
        value: tfhex_value,
        name: *const ::core::ffi::c_char,
    ) -> tfhex_status;
}
#[doc = " What a graph knows of a value."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct tfhex_value_info {
    pub type_: tfhex_type,
    pub length: usize,
    #[doc = " That of the input or output, or \"\". It lives as long as the graph."]
    pub name: *const ::core::ffi::c_char,
    #[doc = " The range of an input of untyped rows, and otherwise 0."]
    pub min: i64,
    #[doc = " The range of an input of untyped rows, and otherwise 0."]
    pub max: i64,
}
extern "C" {
    #[doc = " Fills in `info` for a value of `graph`. Returns TFHEX_ERROR_ARGUMENT if it has no such value."]
    pub fn tfhex_graph_describe(
        info: *mut tfhex_value_info,
        graph: *const tfhex_graph,
        value: tfhex_value,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Returns the number of inputs that `graph` has, or 0 if it is null."]
    pub fn tfhex_graph_inputs(graph: *const tfhex_graph) -> usize;
}
extern "C" {
    #[doc = " tfhex_graph_describe for input number `index`, from 0."]
    pub fn tfhex_graph_describe_input(
        info: *mut tfhex_value_info,
        graph: *const tfhex_graph,
        index: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Returns the number of outputs that `graph` has, or 0 if it is null."]
    pub fn tfhex_graph_outputs(graph: *const tfhex_graph) -> usize;
}
extern "C" {
    #[doc = " tfhex_graph_describe for output number `index`, from 0."]
    pub fn tfhex_graph_describe_output(
        info: *mut tfhex_value_info,
        graph: *const tfhex_graph,
        index: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Records tfhex_integer_apply, with its rules for types. A quotient and a remainder of the same operands share their"]
    #[doc = " work, as any equal parts of a graph do."]
    #[doc = ""]
    #[doc = " - `operation`: any tfhex_operation."]
    #[doc = " - `a`, `b`: the left and the right operand. Either may be a constant. `b` is TFHEX_NO_VALUE if the operation takes"]
    #[doc = "   one operand."]
    pub fn tfhex_graph_apply(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        operation: tfhex_operation,
        a: tfhex_value,
        b: tfhex_value,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Records tfhex_integer_overflowing. `overflow` gets a second value, of one wire. The rest is as above."]
    pub fn tfhex_graph_overflowing(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        overflow: *mut tfhex_value,
        operation: tfhex_operation,
        a: tfhex_value,
        b: tfhex_value,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Records tfhex_integer_select."]
    #[doc = ""]
    #[doc = " - `condition`: of one wire, as a comparison gives it."]
    #[doc = " - `if_true`, `if_false`: integers or wires of one type."]
    pub fn tfhex_graph_select(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        condition: tfhex_value,
        if_true: tfhex_value,
        if_false: tfhex_value,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Records tfhex_integer_cast of `in` to `type`. Either type may also be untyped. A row then becomes the integer that it"]
    #[doc = " holds, wrapped to `type`, and an integer becomes one row that holds its value, so it may have 16 bits at most."]
    pub fn tfhex_graph_cast(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        in_: tfhex_value,
        type_: tfhex_type,
    ) -> tfhex_status;
}
impl tfhex_reduction {
    #[doc = " These three have the type of the operand. A sum wraps."]
    pub const TFHEX_REDUCE_SUM: tfhex_reduction = tfhex_reduction(0);
}
impl tfhex_reduction {
    #[doc = " These three have the type of the operand. A sum wraps."]
    pub const TFHEX_REDUCE_MIN: tfhex_reduction = tfhex_reduction(1);
}
impl tfhex_reduction {
    #[doc = " These three have the type of the operand. A sum wraps."]
    pub const TFHEX_REDUCE_MAX: tfhex_reduction = tfhex_reduction(2);
}
impl tfhex_reduction {
    #[doc = " The place within the segment, from 0, of its first least element, or of its first greatest."]
    pub const TFHEX_REDUCE_ARGMIN: tfhex_reduction = tfhex_reduction(3);
}
impl tfhex_reduction {
    #[doc = " The place within the segment, from 0, of its first least element, or of its first greatest."]
    pub const TFHEX_REDUCE_ARGMAX: tfhex_reduction = tfhex_reduction(4);
}
impl tfhex_reduction {
    #[doc = " One wire, which says whether any element is not zero, or whether all are not."]
    pub const TFHEX_REDUCE_ANY: tfhex_reduction = tfhex_reduction(5);
}
impl tfhex_reduction {
    #[doc = " One wire, which says whether any element is not zero, or whether all are not."]
    pub const TFHEX_REDUCE_ALL: tfhex_reduction = tfhex_reduction(6);
}
impl tfhex_reduction {
    #[doc = " The number of elements that are not zero."]
    pub const TFHEX_REDUCE_COUNT: tfhex_reduction = tfhex_reduction(7);
}
#[repr(transparent)]
#[doc = " What tfhex_graph_reduce makes of a segment."]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct tfhex_reduction(pub ::core::ffi::c_uint);
extern "C" {
    #[doc = " Reduces each run of `segment` consecutive elements to one."]
    #[doc = ""]
    #[doc = " - `in`: integers or wires."]
    #[doc = " - `segment`: it divides the length of `in`. 0 stands for that length."]
    #[doc = " - `type`: that of a place or a count. The other reductions ignore it."]
    #[doc = ""]
    #[doc = " Returns TFHEX_ERROR_RANGE if `type` cannot hold every place or count."]
    pub fn tfhex_graph_reduce(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        reduction: tfhex_reduction,
        in_: tfhex_value,
        segment: usize,
        type_: tfhex_type,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Records a gate on each wire."]
    #[doc = ""]
    #[doc = " - `a`, `b`, `c`: wires of one type, and TFHEX_NO_VALUE for the operands that `gate` does not take."]
    pub fn tfhex_graph_gate(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        gate: tfhex_gate,
        a: tfhex_value,
        b: tfhex_value,
        c: tfhex_value,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Records a circuit, which runs once for each element. A netlist with latches is one clock cycle."]
    #[doc = ""]
    #[doc = " - `outputs`, `output_count`: gets a value of wires for each of the circuit's outputs. It may overlap `inputs`."]
    #[doc = " - `circuit`: one with at least one output. It is copied."]
    #[doc = " - `inputs`, `input_count`: a value for each of the circuit's inputs, of wires with that input's width."]
    pub fn tfhex_graph_circuit(
        graph: *mut tfhex_graph,
        outputs: *mut tfhex_value,
        output_count: usize,
        circuit: *const tfhex_circuit,
        inputs: *const tfhex_value,
        input_count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Records the lookup f(x) = `values[x]` of each row."]
    #[doc = ""]
    #[doc = " - `in`: untyped rows. Compiling refuses them if their range passes the table or the set's message space."]
    #[doc = " - `values`, `count`: at least one entry. None passes 2^30 in magnitude."]
    pub fn tfhex_graph_lookup(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        in_: tfhex_value,
        values: *const i64,
        count: usize,
    ) -> tfhex_status;
}
#[doc = " One term of a linear map: row `row` of the result gains `weight` times row `source` of `value`."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct tfhex_graph_term {
    pub row: usize,
    #[doc = " It does not pass 2^30 in magnitude."]
    pub weight: i64,
    #[doc = " Untyped rows. TFHEX_NO_VALUE makes the term the constant `weight`."]
    pub value: tfhex_value,
    pub source: usize,
}
extern "C" {
    #[doc = " Records a sparse linear map, which takes no lookup."]
    #[doc = ""]
    #[doc = " - `length`: how many rows `out` has. Each is the sum of the terms that name it, or zero."]
    #[doc = " - `terms`, `count`: in any order."]
    pub fn tfhex_graph_linear(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        length: usize,
        terms: *const tfhex_graph_term,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Takes `length` elements of `in`, from place `first` on."]
    pub fn tfhex_graph_slice(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        in_: tfhex_value,
        first: usize,
        length: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes `count` elements, of which element i is element `places[i]` of `in`. Places may repeat."]
    pub fn tfhex_graph_gather(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        in_: tfhex_value,
        places: *const usize,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes a copy of `in` in which element `places[i]` is element i of `updates`. Where a place repeats, the last counts."]
    #[doc = ""]
    #[doc = " - `updates`: of the type of `in`, with `count` elements, or one for all."]
    pub fn tfhex_graph_scatter(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        in_: tfhex_value,
        updates: tfhex_value,
        places: *const usize,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Joins `count` values of one type end to end. `parts` has at least one."]
    pub fn tfhex_graph_concatenate(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        parts: *const tfhex_value,
        count: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Repeats all of `in` until there are `length` elements, which is a multiple of its own length."]
    pub fn tfhex_graph_broadcast(
        graph: *mut tfhex_graph,
        out: *mut tfhex_value,
        in_: tfhex_value,
        length: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Compiles a graph into a program, which circuit.h's calls run, describe and free. A run takes a batch for each input"]
    #[doc = " and each output, in order. An input's batch holds `length` elements for each instance, or `length` that serve all,"]
    #[doc = " and has the input's type or none. An output's gets `length` for each instance, with digits as an input takes them."]
    #[doc = ""]
    #[doc = " - `program`: gets a new program, for tfhex_program_free."]
    #[doc = " - `context`: the key and the devices that it will run on."]
    #[doc = " - `graph`: one with at least one output. It is not kept."]
    #[doc = " - `instances`: how many a run is expected to have, where 0 counts as 1. Few call for a low depth, and many for few"]
    #[doc = "   bootstraps. The program runs on any number."]
    #[doc = ""]
    #[doc = " Returns TFHEX_OK, or one of these, with a message that names the node:"]
    #[doc = ""]
    #[doc = " - TFHEX_ERROR_RANGE or TFHEX_ERROR_NOISE: a lookup could be wrong in the context's set."]
    #[doc = " - TFHEX_ERROR_ARGUMENT: the set's digits do not make up a type."]
    #[doc = " - TFHEX_ERROR_LIMIT: an operation, or the whole, is too large to plan. docs/programs.md has the limits."]
    pub fn tfhex_graph_compile(
        program: *mut *mut tfhex_program,
        context: *const tfhex_context,
        graph: *const tfhex_graph,
        instances: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Writes `graph` to `sink`, with its circuits. Returns TFHEX_ERROR_LIMIT, and writes nothing, if it is over"]
    #[doc = " TFHEX_GRAPH_MAX_BYTES."]
    pub fn tfhex_graph_write(sink: *mut tfhex_sink, graph: *const tfhex_graph) -> tfhex_status;
}
extern "C" {
    #[doc = " Reads the next object of `source`, which may come from anyone, and checks each node as recording does."]
    #[doc = ""]
    #[doc = " - `graph`: gets a new graph, for tfhex_graph_free. Its values have the numbers that they had, and more may be added."]
    #[doc = ""]
    #[doc = " Returns what any read does, and TFHEX_ERROR_LIMIT also past one of this header's limits."]
    pub fn tfhex_graph_read(graph: *mut *mut tfhex_graph, source: *mut tfhex_source) -> tfhex_status;
}
#[repr(C)]
#[derive(Debug)]
pub struct tfhex_tfhe_rs_label {
    _unused: [u8; 0],
}
impl tfhex_tfhe_rs_type {
    #[doc = " FheBool: one row that holds 0 or 1."]
    pub const TFHEX_TFHE_RS_BOOL: tfhex_tfhe_rs_type = tfhex_tfhe_rs_type(0);
}
impl tfhex_tfhe_rs_type {
    #[doc = " FheUint: a row for each digit in base message_modulus, the least significant first."]
    pub const TFHEX_TFHE_RS_UINT: tfhex_tfhe_rs_type = tfhex_tfhe_rs_type(1);
}
impl tfhex_tfhe_rs_type {
    #[doc = " FheInt: the same in two's complement."]
    pub const TFHEX_TFHE_RS_INT: tfhex_tfhe_rs_type = tfhex_tfhe_rs_type(2);
}
#[repr(transparent)]
#[doc = " One of TFHE-rs's types, without its width."]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct tfhex_tfhe_rs_type(pub ::core::ffi::c_uint);
#[doc = " One of TFHE-rs's values, as consecutive rows."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct tfhex_tfhe_rs_value {
    pub type_: tfhex_tfhe_rs_type,
    #[doc = " The width: 64 for an FheUint64, and 1 for an FheBool."]
    pub bits: usize,
    #[doc = " Its first row."]
    pub first: usize,
    #[doc = " Its number of rows, which TFHE-rs calls blocks."]
    pub rows: usize,
}
extern "C" {
    #[doc = " Reads the next ciphertext, list or public key of `source`, and makes only its `label`. That takes no key. Returns"]
    #[doc = " TFHEX_OK, or why the file is refused."]
    pub fn tfhex_tfhe_rs_label_read(label: *mut *mut tfhex_tfhe_rs_label, source: *mut tfhex_source) -> tfhex_status;
}
extern "C" {
    #[doc = " Frees `label`, which may be null."]
    pub fn tfhex_tfhe_rs_label_free(label: *mut tfhex_tfhe_rs_label);
}
extern "C" {
    #[doc = " Returns TFHE-rs's name for what the file holds, without a width, such as \"ClientKey\" or \"CompressedFheUint\". It lives"]
    #[doc = " as long as `label`."]
    pub fn tfhex_tfhe_rs_label_name(label: *const tfhex_tfhe_rs_label) -> *const ::core::ffi::c_char;
}
extern "C" {
    #[doc = " Returns the bytes of the tag that TFHE-rs lets users put on a key. They live as long as `label`, even if empty."]
    pub fn tfhex_tfhe_rs_label_tag(label: *const tfhex_tfhe_rs_label) -> *const u8;
}
extern "C" {
    #[doc = " Returns the number of bytes in the label's tag."]
    pub fn tfhex_tfhe_rs_label_tag_size(label: *const tfhex_tfhe_rs_label) -> usize;
}
extern "C" {
    #[doc = " Returns the number of values in the label's file: 0 for a key, 1 for a ciphertext, and any for a list."]
    pub fn tfhex_tfhe_rs_label_values(label: *const tfhex_tfhe_rs_label) -> usize;
}
extern "C" {
    #[doc = " Gives the `value` with that `index`, which must be below the number of values, or the call returns"]
    #[doc = " TFHEX_ERROR_ARGUMENT. Its rows are those of the batch that tfhex_tfhe_rs_upload makes."]
    pub fn tfhex_tfhe_rs_label_value(
        value: *mut tfhex_tfhe_rs_value,
        label: *const tfhex_tfhe_rs_label,
        index: usize,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Reads a ClientKey from `source`, and makes `secret` of its two main secrets and that of a dedicated public key."]
    #[doc = " `label` is what its ciphertexts are read against. Returns TFHEX_ERROR_PARAMS if tfhex cannot use its parameters."]
    pub fn tfhex_tfhe_rs_secret_read(
        secret: *mut *mut tfhex_secret,
        label: *mut *mut tfhex_tfhe_rs_label,
        source: *mut tfhex_source,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Reads a CompressedServerKey from `source`, and makes `key` of its keyswitch, bootstrap and cast keys. `label` is what"]
    #[doc = " its ciphertexts are read against."]
    #[doc = ""]
    #[doc = " The file does not say how noisy the key is. `params` may give the key's set, whose dimensions must be the file's."]
    #[doc = " If it is null, a key with the shape of a set that TFHE-rs publishes gets that set's noise. Any other is assumed to"]
    #[doc = " have the least secure noise: its set is then named \"tfhe-rs-assumed-noise\", and has the figure \"noise_assumed\"."]
    #[doc = " Either way, a key whose lookups would fail more often than 2^-128 gives TFHEX_ERROR_PARAMS."]
    pub fn tfhex_tfhe_rs_evalkey_read(
        key: *mut *mut tfhex_evalkey,
        label: *mut *mut tfhex_tfhe_rs_label,
        source: *mut tfhex_source,
        params: *const tfhex_params,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Reads a CompactPublicKey, compressed or not, from `source` into `key`. `params` is the set of its server key, which"]
    #[doc = " the file leaves out. Returns TFHEX_ERROR_KEY if it is not for that set, and TFHEX_ERROR_PARAMS if the set is secure"]
    #[doc = " and the key's noise is not."]
    pub fn tfhex_tfhe_rs_publickey_read(
        key: *mut *mut tfhex_publickey,
        label: *mut *mut tfhex_tfhe_rs_label,
        source: *mut tfhex_source,
        params: *const tfhex_params,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Reads an FheBool, FheUint or FheInt, compressed or not, from `source`. `ciphertext` gets TFHEX_LWE rows of that type,"]
    #[doc = " and an FheBool is one wire. A CompactCiphertextList gives TFHEX_COMPACT rows with no type. `key` is the label of the"]
    #[doc = " client or server key that the rows are to belong to."]
    #[doc = ""]
    #[doc = " The call returns TFHEX_ERROR_KEY if the file's dimension, moduli, keyswitch width or tag are not the key's. Nothing"]
    #[doc = " tells apart two keys that agree in those."]
    pub fn tfhex_tfhe_rs_ciphertext_read(
        ciphertext: *mut *mut tfhex_ciphertext,
        label: *mut *mut tfhex_tfhe_rs_label,
        source: *mut tfhex_source,
        key: *const tfhex_tfhe_rs_label,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Makes `batch` on `stream`, with a TFHEX_LWE row for each digit of each value of `ciphertext`. `label` must be the one"]
    #[doc = " that was read with it, or the call returns TFHEX_ERROR_ARGUMENT. A list may hold two digits in a row, so it takes a"]
    #[doc = " lookup for each digit, as TFHE-rs's expand() does, and the call waits for those. If the values have one type, the"]
    #[doc = " batch has that."]
    pub fn tfhex_tfhe_rs_upload(
        stream: *mut tfhex_stream,
        batch: *mut *mut tfhex_batch,
        ciphertext: *const tfhex_ciphertext,
        label: *const tfhex_tfhe_rs_label,
    ) -> tfhex_status;
}
extern "C" {
    #[doc = " Writes to `sink` the rows of `ciphertext` that `value` names, as an FheBool, FheUint or FheInt, which passes"]
    #[doc = " TFHE-rs's conformance check. `key` is the label of their client or server key."]
    #[doc = ""]
    #[doc = " Each row must hold one digit with no carry, and be no noisier than the result of a lookup. Otherwise the call"]
    #[doc = " returns TFHEX_ERROR_RANGE or TFHEX_ERROR_NOISE, and writes nothing."]
    pub fn tfhex_tfhe_rs_ciphertext_write(
        sink: *mut tfhex_sink,
        ciphertext: *const tfhex_ciphertext,
        value: *const tfhex_tfhe_rs_value,
        key: *const tfhex_tfhe_rs_label,
    ) -> tfhex_status;
}
