//! The JDK's `lib/modules`, in the jimage format.
//!
//! After a header come a perfect hash table (two arrays, `redirects` and `offsets`), the attributes of each
//! resource, a pool of strings, and then the resources' bytes. A resource is named `/module/parent/base.extension`.
//! The pseudo-module `packages` lists, for each package, the modules that have it.

use std::borrow::Cow;
use std::ffi::CStr;
use std::fmt;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use byteorder::{ByteOrder, NativeEndian};
use classfile::{dotted, package_of};
use os::memory::FileView;

use crate::cache::{ClassFileCache, Origin, find_or_make};
use crate::error::{Cause, ReadError, checked_size, zeroed_buffer};
use crate::image_compression;

const MAGIC: u32 = 0xCAFE_DADA;
const MAJOR_VERSION: u32 = 1;
const HEADER_SIZE: usize = 28;
const HASH_MULTIPLIER: u32 = 0x0100_0193;
const PSEUDO_MODULES: [&str; 3] = ["", "modules", "packages"];

/// A JDK's classes and resources. The file stays mapped for the rest of the process.
#[derive(Clone)]
pub struct Image {
    path: PathBuf,
    file: Arc<File>,
    bytes: &'static [u8],
    redirects: &'static [[u8; 4]],
    offsets: &'static [[u8; 4]],
    attributes: &'static [u8],
    strings: &'static [u8],
    contents_start: u64,
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Image").field(&self.path).finish()
    }
}

/// One class or other file of an [`Image`].
#[derive(Clone, Copy, Debug)]
pub struct Resource {
    /// The module that holds it.
    pub module: &'static str,
    parent: &'static str,
    base: &'static str,
    extension: &'static str,
    offset: u64,
    /// Zero if it is not compressed.
    compressed_size: u64,
    size: u64,
}

impl Resource {
    /// Its name within the module, such as `java/lang/Object.class`.
    pub fn name(&self) -> String {
        self.name_parts().concat()
    }

    fn name_parts(&self) -> [&'static str; 5] {
        let slash = if self.parent.is_empty() { "" } else { "/" };
        let dot = if self.extension.is_empty() { "" } else { "." };
        [self.parent, slash, self.base, dot, self.extension]
    }

    fn stored_size(&self) -> u64 {
        if self.compressed_size == 0 { self.size } else { self.compressed_size }
    }
}

impl Image {
    /// Opens the image at `path`, which is [`crate::Jdk::image_path`].
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let file = File::open(path).map_err(|error| ReadError::new(path, error))?;
        let bytes = FileView::new(&file).map_err(|error| ReadError::new(path, error))?.leak();
        Self::parse(path, file, bytes).ok_or_else(|| ReadError::new(path, "not a JDK's module image, or a damaged one"))
    }

    fn parse(path: &Path, file: File, bytes: &'static [u8]) -> Option<Self> {
        // Read, not touched: a snapshot may need none of the mapping's index.
        let mut header = [0; HEADER_SIZE];
        file.read_exact_at(&mut header, 0).ok()?;
        let mut words = [0; HEADER_SIZE / 4];
        NativeEndian::read_u32_into(&header, &mut words);
        let [magic, version, _flags, _resources, table_length, attributes_size, strings_size] = words;
        if magic != MAGIC || version >> 16 != MAJOR_VERSION || table_length == 0 {
            return None;
        }
        let mut rest = bytes.get(HEADER_SIZE..)?;
        let redirects = rest.split_off(..table_length as usize * 4)?.as_chunks().0;
        let offsets = rest.split_off(..table_length as usize * 4)?.as_chunks().0;
        let attributes = rest.split_off(..attributes_size as usize)?;
        let strings = rest.split_off(..strings_size as usize)?;
        let contents_start = (bytes.len() - rest.len()) as u64;
        let file = Arc::new(file);
        Some(Self { path: path.to_owned(), file, bytes, redirects, offsets, attributes, strings, contents_start })
    }

    /// The text of the VM's options that `jlink --add-options` has put into the image.
    pub fn vm_options(&self) -> Result<Option<Vec<u8>>, ReadError> {
        self.resource("java.base", "jdk/internal/vm/options").map(|options| self.read(&options)).transpose()
    }

    /// The whole mapped file.
    pub fn mapped_bytes(&self) -> &'static [u8] {
        self.bytes
    }

    /// The module and the bytes of the class with this internal name, such as `java/lang/Object`.
    /// One that cannot be read is logged and counts as absent; [`Image::bytes`] gives the error instead.
    pub fn find_class(&self, name: &str) -> Option<(&'static str, Cow<'static, [u8]>)> {
        let class = self.class(name)?;
        Some((class.module, self.bytes(&class).inspect_err(|error| log::error!("{error}")).ok()?))
    }

    /// The class with this internal name, in whichever module has it.
    pub fn class(&self, name: &str) -> Option<Resource> {
        self.class_in("java.base", name).or_else(|| {
            self.modules_of_package(package_of(name.as_bytes()))
                .into_iter()
                .find_map(|module| self.class_in(module, name))
        })
    }

    /// The class with this internal name in `module`.
    pub fn class_in(&self, module: &str, name: &str) -> Option<Resource> {
        self.look_up(module, name, ".class")
    }

    /// The file `name` of `module`, such as `module-info.class`.
    pub fn resource(&self, module: &str, name: &str) -> Option<Resource> {
        self.look_up(module, name, "")
    }

    /// The modules that have files in `package`, written with slashes or dots.
    pub fn modules_of_package(&self, package: impl AsRef<[u8]>) -> Vec<&'static str> {
        let list = self.resource("packages", &dotted(package)).and_then(|list| self.bytes(&list).ok());
        let entries = list.iter().flat_map(|list| list.chunks_exact(8)).map(|entry| entry.split_at(4));
        entries
            .filter(|(is_empty, _)| NativeEndian::read_u32(is_empty) == 0)
            .filter_map(|(_, module)| self.string(NativeEndian::read_u32(module).into()))
            .collect()
    }

    /// Every file of every module, in no particular order.
    pub fn resources(&self) -> impl Iterator<Item = Resource> + '_ {
        let all = (0..self.offsets.len()).filter_map(|slot| self.resource_in_slot(slot));
        all.filter(|resource| !PSEUDO_MODULES.contains(&resource.module))
    }

    /// A resource's bytes, borrowed from the mapping unless they are compressed.
    pub fn bytes(&self, resource: &Resource) -> Result<Cow<'static, [u8]>, ReadError> {
        let start = self.contents_start.saturating_add(resource.offset) as usize;
        let stored = self.bytes.get(start..).and_then(|rest| rest.get(..resource.stored_size() as usize));
        self.expand(resource, stored.ok_or_else(|| self.error(resource, "the file is cut short"))?.into())
    }

    /// A copy of a resource's bytes, read without touching the mapping. The kernel makes 64 KiB resident
    /// around each touched page, so a copy takes far less memory than [`Image::bytes`] for scattered classes.
    pub fn read(&self, resource: &Resource) -> Result<Vec<u8>, ReadError> {
        let buffer = checked_size(resource.stored_size()).and_then(zeroed_buffer);
        let mut stored = buffer.map_err(|cause| self.error(resource, cause))?;
        let start = self.contents_start.saturating_add(resource.offset);
        self.file.read_exact_at(&mut stored, start).map_err(|error| self.error(resource, error))?;
        Ok(self.expand(resource, stored.into())?.into_owned())
    }

    /// [`Self::read`] for the class with this internal name in `module`, unless `cache` has it.
    pub fn read_class(
        &self,
        module: &str,
        name: &str,
        cache: Option<&dyn ClassFileCache>,
    ) -> Result<Option<Cow<'static, [u8]>>, ReadError> {
        // The cache is asked first, which leaves the image's index untouched.
        let read = || self.read(&self.class_in(module, name).ok_or(None)?).map_err(Some);
        find_or_make(cache, Origin::Image { module, name }, read).map(Some).or_else(|error| error.map_or(Ok(None), Err))
    }

    fn expand(&self, resource: &Resource, stored: Cow<'static, [u8]>) -> Result<Cow<'static, [u8]>, ReadError> {
        if resource.compressed_size == 0 {
            return Ok(stored);
        }
        image_compression::decompress(self, stored).map_err(|cause| self.error(resource, cause))
    }

    fn error(&self, resource: &Resource, cause: impl Into<Cause>) -> ReadError {
        cause.into().in_entry(&self.path, format!("{}/{}", resource.module, resource.name()))
    }

    fn look_up(&self, module: &str, name: &str, suffix: &str) -> Option<Resource> {
        let slot_for = |seed: u32| {
            let step = |hash: u32, byte: u8| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte);
            let hash = ["/", module, "/", name, suffix].iter().fold(seed, |hash, part| part.bytes().fold(hash, step));
            (hash & 0x7fff_ffff) as usize % self.redirects.len()
        };
        // A redirect is the slot itself, complemented, or a seed that tells colliding names apart.
        let slot = match i32::from_ne_bytes(self.redirects[slot_for(HASH_MULTIPLIER)]) {
            0 => return None,
            redirect @ ..0 => !redirect as usize,
            seed => slot_for(seed as u32),
        };
        // A name that is not in the table lands on some other name's slot.
        let found = self.resource_in_slot(slot)?;
        let same_name = found.name_parts().iter().flat_map(|part| part.bytes()).eq(name.bytes().chain(suffix.bytes()));
        (found.module == module && same_name).then_some(found)
    }

    /// Each attribute is a byte with its kind and length, then a big-endian value. Kind 0 ends the list.
    fn resource_in_slot(&self, slot: usize) -> Option<Resource> {
        let mut stream = self.attributes.get(u32::from_ne_bytes(*self.offsets.get(slot)?) as usize..)?;
        let mut values = [0; 8];
        while let Some(&header) = stream.split_off_first().filter(|&header| header >> 3 != 0) {
            let value = stream.split_off(..usize::from(header & 7) + 1)?;
            *values.get_mut(usize::from(header >> 3))? = byteorder::BigEndian::read_uint(value, value.len());
        }
        let [_, module, parent, base, extension, offset, compressed_size, size] = values;
        Some(Resource {
            module: self.string(module)?,
            parent: self.string(parent)?,
            base: self.string(base)?,
            extension: self.string(extension)?,
            offset,
            compressed_size,
            size,
        })
    }

    fn string(&self, offset: u64) -> Option<&'static str> {
        str::from_utf8(self.string_bytes(offset)?).ok()
    }

    /// A string of the pool, in modified UTF-8.
    pub(crate) fn string_bytes(&self, offset: u64) -> Option<&'static [u8]> {
        Some(CStr::from_bytes_until_nul(self.strings.get(offset as usize..)?).ok()?.to_bytes())
    }
}
