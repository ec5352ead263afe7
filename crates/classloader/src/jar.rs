//! A jar file. The `zip` crate reads its directory; entries are then read by position, from any thread.

use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use byteorder::{ByteOrder, LittleEndian};
use parking_lot::RwLock;
use zip::CompressionMethod;

use crate::cache::{ClassFileCache, Origin, find_or_make};
use crate::error::{Cause, ReadError, checked_size, zeroed_buffer};
use crate::inflate::{Framing, inflate};
use crate::manifest::Manifest;
use crate::zip_directory::{self, ZipDirectory};

const LOCAL_HEADER_MAGIC: &[u8] = b"PK\x03\x04";
const LOCAL_HEADER_SIZE: usize = 30;
/// The offsets in a local header of the lengths of what follows it.
const NAME_LENGTH: usize = 26;
const EXTRA_LENGTH: usize = 28;
const USUAL_EXTRA_SIZE: usize = 32;
const SIGNATURE_SUFFIXES: [&str; 4] = [".SF", ".RSA", ".DSA", ".EC"];
/// The lowest `META-INF/versions/N` that the JDK looks in.
const BASE_VERSION: u32 = 8;

/// An open jar.
pub struct Jar {
    path: PathBuf,
    file: RwLock<Arc<File>>,
    directory: ZipDirectory,
    meta_inf: MetaInf,
    manifest: OnceLock<Result<Option<Manifest>, ReadError>>,
}

/// What the names under `META-INF/` tell.
#[derive(Default)]
struct MetaInf {
    manifest_index: Option<usize>,
    is_signed: bool,
    /// Each `N` of `META-INF/versions/N/`, ascending.
    versions: Vec<u32>,
}

impl MetaInf {
    fn scan<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut found = Self::default();
        for (index, name) in names.enumerate() {
            let Some((prefix, name)) = name.split_at_checked("META-INF/".len()) else { continue };
            if !prefix.eq_ignore_ascii_case(b"META-INF/") {
                continue;
            }
            let name = String::from_utf8_lossy(name).to_ascii_uppercase();
            if name == "MANIFEST.MF" {
                found.manifest_index = Some(index);
            }
            found.is_signed |= SIGNATURE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
            let version = name.strip_prefix("VERSIONS/").and_then(|rest| rest.split_once('/')?.0.parse::<u32>().ok());
            found.versions.extend(version.filter(|&version| version >= BASE_VERSION));
        }
        found.versions.sort_unstable();
        found.versions.dedup();
        found
    }
}

impl Jar {
    /// Opens a jar and reads its directory.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let file = File::open(path).map_err(|error| ReadError::new(path, error))?;
        Self::of_file(path, Arc::new(file))
    }

    /// Reads the directory of the jar that was opened at `path`.
    pub(crate) fn of_file(path: &Path, file: Arc<File>) -> Result<Self, ReadError> {
        let damaged = |cause: &dyn std::error::Error| ReadError::new(path, format_args!("not a valid jar: {cause}"));
        let directory =
            zip_directory::read(&file).map_err(|error| damaged(&error))?.map_err(|error| damaged(&error))?;
        let meta_inf = MetaInf::scan(directory.file_names_raw());
        Ok(Self { path: path.to_owned(), file: RwLock::new(file), directory, meta_inf, manifest: OnceLock::new() })
    }

    /// The path that it was opened by.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A path that leads to its file, if its own does not any more.
    pub(crate) fn path_if_displaced(&self) -> Option<PathBuf> {
        let file = self.file.read();
        (!is_same_file(file.metadata(), self.path.metadata())).then(|| os::process::path_of(&file))
    }

    /// Reads through `other` from now on, if that is the same file, and closes its own descriptor.
    pub(crate) fn share_file(&self, other: Arc<File>) {
        let mut file = self.file.write();
        if is_same_file(file.metadata(), other.metadata()) {
            *file = other;
        }
    }

    /// The names of its entries, in the order of its directory. Those that are not UTF-8 are left out.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.directory.file_names_raw().filter_map(|name| str::from_utf8(name).ok())
    }

    /// The folders in which [`Self::read_versioned`] may find something. Some come more than once.
    pub(crate) fn folders(&self) -> impl Iterator<Item = &[u8]> {
        let mut previous = None;
        let changes = self
            .directory
            .file_names_raw()
            .map(folder_of)
            .filter(move |&folder| previous.replace(folder) != Some(folder));
        changes.flat_map(|folder| {
            let unversioned =
                folder.strip_prefix(b"META-INF/versions/").and_then(|rest| rest.splitn(2, |&byte| byte == b'/').nth(1));
            [folder].into_iter().chain(unversioned)
        })
    }

    /// Whether it has an entry of exactly this name.
    pub fn contains(&self, name: &str) -> bool {
        self.index_of(name).is_some()
    }

    /// Whether it has signature files. Checking them is left to the JDK's own code.
    pub fn is_signed(&self) -> bool {
        self.meta_inf.is_signed
    }

    /// Its manifest, if it has one.
    pub fn manifest(&self) -> Result<Option<&Manifest>, ReadError> {
        let parsed = self.manifest.get_or_init(|| {
            let parse = |bytes: Vec<u8>| Manifest::parse(&bytes).map_err(|error| ReadError::new(&self.path, error));
            self.meta_inf.manifest_index.map(|index| parse(self.read_index(index)?)).transpose()
        });
        parsed.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    /// A main attribute of its manifest. A damaged manifest has none.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.manifest().ok()??.main().get(name)
    }

    /// The bytes of the entry of exactly this name.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, ReadError> {
        self.index_of(name).map(|index| self.read_index(index)).transpose()
    }

    /// The bytes that Java release `feature_version` sees under `name`, which differ in a multi-release jar.
    pub fn read_versioned(&self, name: &str, feature_version: u32) -> Result<Option<Vec<u8>>, ReadError> {
        Ok(self.read_through(None, name, feature_version)?.map(Cow::into_owned))
    }

    /// [`Self::read_versioned`], which inflates only what `cache` lacks.
    pub(crate) fn read_through(
        &self,
        cache: Option<&dyn ClassFileCache>,
        name: &str,
        feature_version: u32,
    ) -> Result<Option<Cow<'static, [u8]>>, ReadError> {
        let index = self.versioned_index_of(name, feature_version).or_else(|| self.index_of(name));
        index.map(|index| self.read_index_through(cache, index)).transpose()
    }

    fn versioned_index_of(&self, name: &str, feature_version: u32) -> Option<usize> {
        if self.meta_inf.versions.is_empty()
            || name.starts_with("META-INF/")
            || !self.attribute("Multi-Release")?.eq_ignore_ascii_case("true")
        {
            return None;
        }
        let mut versions = self.meta_inf.versions.iter().rev().filter(|&&version| version <= feature_version);
        versions.find_map(|version| self.index_of(&format!("META-INF/versions/{version}/{name}")))
    }

    /// Java takes names for UTF-8 whatever their flags say, so they are compared as bytes.
    fn index_of(&self, name: &str) -> Option<usize> {
        self.directory.index_for_name_raw(name.as_bytes())
    }

    fn read_index(&self, index: usize) -> Result<Vec<u8>, ReadError> {
        self.read_index_through(None, index).map(Cow::into_owned)
    }

    /// Like `java`, this does not check the entry's CRC.
    fn read_index_through(
        &self,
        cache: Option<&dyn ClassFileCache>,
        index: usize,
    ) -> Result<Cow<'static, [u8]>, ReadError> {
        let entry = self.directory.by_index_data(index).map_err(|error| ReadError::new(&self.path, error))?;
        let stored = || self.read_stored(entry.header_start(), entry.name_raw().len(), entry.compressed_size());
        let bytes = match entry.compression() {
            _ if entry.encrypted() => Err("it is encrypted".into()),
            CompressionMethod::STORE => stored().map(Cow::Owned),
            CompressionMethod::DEFLATE => stored().and_then(|bytes| {
                let (bytes, size) = (&bytes[..], entry.size());
                find_or_make(cache, Origin::Deflated { bytes, size }, || inflate(bytes, Framing::Raw, size))
            }),
            _ => Err("it is neither stored nor deflated, the two methods of jars".into()),
        };
        let name = || String::from_utf8_lossy(entry.name_raw()).escape_debug().to_string();
        bytes.map_err(|cause| cause.in_entry(&self.path, name()))
    }

    /// The `size` bytes behind the local header at `header_start`, which ends with a name and extra fields.
    fn read_stored(&self, header_start: u64, name_length: usize, size: u64) -> Result<Vec<u8>, Cause> {
        // Unless the header has unusually large extra fields, one read gets all.
        let (size, file) = (checked_size(size)?, self.file.read());
        let mut stored = zeroed_buffer(LOCAL_HEADER_SIZE + name_length + USUAL_EXTRA_SIZE + size)?;
        let length_read = file.read_at(&mut stored, header_start).map_err(describe)?;
        let header = stored[..length_read]
            .get(..LOCAL_HEADER_SIZE)
            .ok_or_else(|| describe(io::ErrorKind::UnexpectedEof.into()))?;
        if !header.starts_with(LOCAL_HEADER_MAGIC) {
            return Err(format!("its header at byte {header_start} is damaged").into());
        }
        let length_at = |offset: usize| usize::from(LittleEndian::read_u16(&header[offset..]));
        let header_size = LOCAL_HEADER_SIZE + length_at(NAME_LENGTH) + length_at(EXTRA_LENGTH);
        if header_size + size <= length_read {
            stored.drain(..header_size);
            stored.truncate(size);
        } else {
            stored.truncate(size);
            file.read_exact_at(&mut stored, header_start + header_size as u64).map_err(describe)?;
        }
        Ok(stored)
    }
}

/// An entry's name up to and including its last slash.
pub(crate) fn folder_of(name: &[u8]) -> &[u8] {
    &name[..name.iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1)]
}

fn is_same_file(one: io::Result<Metadata>, other: io::Result<Metadata>) -> bool {
    matches!((one, other), (Ok(one), Ok(other)) if (one.dev(), one.ino()) == (other.dev(), other.ino()))
}

fn describe(error: io::Error) -> Cause {
    if error.kind() == io::ErrorKind::UnexpectedEof { "the jar is cut short".into() } else { error.into() }
}
