//! Keys, ciphertexts and graphs as bytes.

use crate::bridge::{self, Bridge, Reader, Writer};
use crate::ffi::{c_string, call, get, handle};
use crate::{Ciphertext, EvalKey, Graph, PublicKey, Result};
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::rc::Rc;
use tfhex_sys::{tfhex_format, tfhex_object, tfhex_overwrite, tfhex_sink, tfhex_source};

/// Whose format a file is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The library's own.
    Tfhex,
    /// That of TFHE-rs's `safe_serialize`.
    TfheRs,
    /// One that only a newer C library knows.
    Other,
}

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Object {
    /// A secret key.
    Secret,
    /// An evaluation key.
    EvalKey,
    /// Encrypted rows.
    Ciphertext,
    /// A public key.
    PublicKey,
    /// Something that this release cannot read.
    Other,
    /// A recorded computation.
    Graph,
}

/// What [`Sink::create`] does about a file that is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overwrite {
    /// Replace it, unless the old file or the new one is a secret key.
    #[default]
    Public,
    /// Fail.
    Never,
    /// Replace it.
    Always,
}

handle! { RawSource, tfhex_source, tfhex_source_free }
handle! { RawSink, tfhex_sink, tfhex_sink_free }

/// Bytes to read objects from, one after another. Use it to set a limit, or to see what comes next.
pub struct Source<'a> {
    raw: RawSource,
    bridge: Rc<Reader<'a>>,
}

impl<'a> Source<'a> {
    /// Takes no byte from `reader` beyond the objects that are read or peeked at.
    pub fn new(reader: impl Read + 'a) -> Result<Self> {
        let bridge: Rc<Reader<'a>> = Bridge::new(Some(Box::new(reader)));
        let raw = RawSource::make(|made| call!(tfhex_source_from_callback(made, Some(bridge::read), bridge.user())))?;
        Ok(Self { raw, bridge })
    }

    /// Reads from memory, with no copy.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        // C keeps this pointer, and `'a` keeps it valid.
        let raw = RawSource::make(|made| call!(tfhex_source_from_memory(made, bytes.as_ptr().cast(), bytes.len())))?;
        Ok(Self { raw, bridge: Bridge::new(None) })
    }

    /// Opens a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = c_string(path.as_ref().as_os_str().as_bytes())?;
        let raw = RawSource::make(|made| call!(tfhex_source_from_path(made, path.as_ptr())))?;
        Ok(Self { raw, bridge: Bridge::new(None) })
    }

    /// Sets the most memory that one object may take once read. It starts at 4 GiB.
    pub fn set_limit(&mut self, bytes: u64) -> Result<()> {
        call!(tfhex_source_set_limit(self.raw.as_ptr(), bytes))
    }

    /// Says what comes next, without consuming it, or gives `None` at the end.
    pub fn peek(&mut self) -> Result<Option<(Format, Object)>> {
        let (mut format, mut object) = (tfhex_format::TFHEX_FORMAT_TFHEX, tfhex_object::TFHEX_OBJECT_NONE);
        self.with(|source| call!(tfhex_source_peek(&mut format, &mut object, source)))?;
        let format = match format {
            tfhex_format::TFHEX_FORMAT_TFHEX => Format::Tfhex,
            tfhex_format::TFHEX_FORMAT_TFHE_RS => Format::TfheRs,
            _ => Format::Other,
        };
        let object = match object {
            tfhex_object::TFHEX_OBJECT_NONE => return Ok(None),
            tfhex_object::TFHEX_OBJECT_SECRET => Object::Secret,
            tfhex_object::TFHEX_OBJECT_EVALKEY => Object::EvalKey,
            tfhex_object::TFHEX_OBJECT_CIPHERTEXT => Object::Ciphertext,
            tfhex_object::TFHEX_OBJECT_PUBLICKEY => Object::PublicKey,
            tfhex_object::TFHEX_OBJECT_GRAPH => Object::Graph,
            _ => Object::Other,
        };
        Ok(Some((format, object)))
    }

    /// Every call that reads goes through here.
    pub(crate) fn with<R>(&mut self, work: impl FnOnce(*mut tfhex_source) -> Result<R>) -> Result<R> {
        self.bridge.settle(work(self.raw.as_ptr()))
    }
}

/// A place to write objects to, one after another. End with [`commit`](Self::commit): dropping it discards a file.
pub struct Sink<'a> {
    raw: RawSink,
    bridge: Rc<Writer<'a>>,
}

impl<'a> Sink<'a> {
    /// Hands bytes to `writer` as they come.
    pub fn new(writer: impl Write + 'a) -> Result<Self> {
        let bridge: Rc<Writer<'a>> = Bridge::new(Some(Box::new(writer)));
        let raw = RawSink::make(|made| call!(tfhex_sink_to_callback(made, Some(bridge::write), bridge.user())))?;
        Ok(Self { raw, bridge })
    }

    /// Writes a file whole or not at all. A secret key must come first in its file, which gets mode 0600.
    pub fn create(path: impl AsRef<Path>, overwrite: Overwrite) -> Result<Self> {
        let path = c_string(path.as_ref().as_os_str().as_bytes())?;
        let overwrite = match overwrite {
            Overwrite::Public => tfhex_overwrite::TFHEX_OVERWRITE_PUBLIC,
            Overwrite::Never => tfhex_overwrite::TFHEX_OVERWRITE_NEVER,
            Overwrite::Always => tfhex_overwrite::TFHEX_OVERWRITE_ALWAYS,
        };
        let raw = RawSink::make(|made| call!(tfhex_sink_to_path(made, path.as_ptr(), overwrite)))?;
        Ok(Self { raw, bridge: Bridge::new(None) })
    }

    /// Makes the next `count` objects a group: a source that ends between two of them then gives an error.
    pub fn group(&mut self, count: usize) -> Result<()> {
        self.with(|sink| call!(tfhex_sink_group(sink, count)))
    }

    /// Puts a file at its path, or flushes a writer.
    pub fn commit(self) -> Result<()> {
        call!(tfhex_sink_commit(self.raw.as_ptr()))?;
        self.flush()
    }

    /// Commits files that belong together, such as a secret key and its evaluation key. If one cannot be written or is
    /// in the way, none changes, and two processes that do this at once do not mix their files.
    pub fn commit_all(sinks: impl IntoIterator<Item = Self>) -> Result<()> {
        let sinks: Vec<Self> = sinks.into_iter().collect();
        let raw: Vec<_> = sinks.iter().map(|sink| sink.raw.as_ptr()).collect();
        call!(tfhex_sink_commit_all(raw.as_ptr(), raw.len()))?;
        sinks.iter().try_for_each(Self::flush)
    }

    fn flush(&self) -> Result<()> {
        self.bridge.run(|writer| writer.flush());
        self.bridge.settle(Ok(()))
    }

    /// Every call that writes goes through here.
    pub(crate) fn with<R>(&mut self, work: impl FnOnce(*mut tfhex_sink) -> Result<R>) -> Result<R> {
        self.bridge.settle(work(self.raw.as_ptr()))
    }
}

fn collect(write: impl FnOnce(&mut Sink<'_>) -> Result<()>) -> Result<Vec<u8>> {
    let mut sink = Sink { raw: RawSink::make(|made| call!(tfhex_sink_to_memory(made)))?, bridge: Bridge::new(None) };
    write(&mut sink)?;
    let (bytes, size) = (get!(tfhex_sink_bytes(sink.raw.as_ptr())), get!(tfhex_sink_size(sink.raw.as_ptr())));
    // SAFETY: an object has been written, so the bytes are not null, and they live as long as the sink.
    Ok(unsafe { std::slice::from_raw_parts(bytes, size) }.to_vec())
}

/// Gives an object the methods that read and write it, and its key id if it has one.
macro_rules! stored {
    ($name:ty, $read:ident, $write:ident $(, $key_id:ident)?) => {
        impl $name {
            /// Reads the next object of a source.
            pub fn read(source: &mut Source<'_>) -> Result<Self> {
                source.with(|source| Self::make(|made| call!($read(made, source))))
            }

            /// Reads one object, and no byte beyond it.
            pub fn read_from(reader: impl Read) -> Result<Self> {
                Self::read(&mut Source::new(reader)?)
            }

            /// Reads the first object in `bytes`.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
                Self::read(&mut Source::from_bytes(bytes)?)
            }

            /// Reads the first object of a file.
            pub fn load(path: impl AsRef<Path>) -> Result<Self> {
                Self::read(&mut Source::open(path)?)
            }

            /// Adds the object to a sink.
            pub fn write(&self, sink: &mut Sink<'_>) -> Result<()> {
                sink.with(|sink| call!($write(sink, self.as_ptr())))
            }

            /// Writes the object, and flushes.
            pub fn write_to(&self, writer: impl Write) -> Result<()> {
                let mut sink = Sink::new(writer)?;
                self.write(&mut sink)?;
                sink.commit()
            }

            /// The object as bytes.
            pub fn to_bytes(&self) -> Result<Vec<u8>> {
                collect(|sink| self.write(sink))
            }

            /// Writes a file whole or not at all, by the rule of [`Overwrite::Public`].
            pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
                let mut sink = Sink::create(path, Overwrite::Public)?;
                self.write(&mut sink)?;
                sink.commit()
            }

            $(
                /// A public name for the secret key that this comes from.
                pub fn key_id(&self) -> [u8; tfhex_sys::TFHEX_KEY_ID_SIZE as usize] {
                    // SAFETY: a live object has an id of that size.
                    unsafe { *tfhex_sys::$key_id(self.as_ptr()).cast() }
                }
            )?
        }
    };
}

stored!(EvalKey, tfhex_evalkey_read, tfhex_evalkey_write, tfhex_evalkey_key_id);
stored!(PublicKey, tfhex_publickey_read, tfhex_publickey_write, tfhex_publickey_key_id);
stored!(Ciphertext, tfhex_ciphertext_read, tfhex_ciphertext_write, tfhex_ciphertext_key_id);
stored!(Graph, tfhex_graph_read, tfhex_graph_write);
#[cfg(feature = "client")]
stored!(crate::Secret, tfhex_secret_read, tfhex_secret_write, tfhex_secret_key_id);
