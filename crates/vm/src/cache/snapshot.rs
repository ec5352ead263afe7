//! A snapshot's file: a header, the metaspace and the old space, each from the start of a page.

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;

use byteorder::{NativeEndian, ReadBytesExt};
use heap::addresses::{METASPACE_BASE, OLD_BASE};
use heap::{Heap, metaspace};
use os::memory::{Region, page_size};
use runtime::{Method, Thread, vm};

use super::Saved;
use super::process_state::Suspended;

/// Reads of metadata are so scattered that nearly all of it would become resident, unless it is mapped in stripes.
/// This size costs a run nearly 2 ms and saves it 4.5 MB. 16 KiB would cost 1 ms more to save another 1 MB.
const STRIPE: usize = 24 << 10;

/// A file whose header names the expected key and agrees with its length.
pub(super) struct Snapshot {
    file: File,
    /// Of everything after itself.
    checksum: u32,
    saved: usize,
    metaspace_bytes: usize,
    heap_bytes: usize,
}

fn in_pages(bytes: usize) -> usize {
    bytes.next_multiple_of(page_size())
}

/// Lends out the pages that a snapshot saves: the metaspace and the old space. The process has one thread.
pub(super) fn with_saved_memory<T>(work: impl FnOnce([&[u8]; 2]) -> T + Send) -> T {
    assert!(os::process::has_one_thread());
    // SAFETY: memory is mapped in whole pages. No other thread changes them, and `work` cannot reach this one.
    let pages = |range: Range<usize>| unsafe { std::slice::from_raw_parts(range.start as _, in_pages(range.len())) };
    work([metaspace::used(), vm().heap.old_range()].map(pages))
}

/// Makes methods as they were before their first call. `thread` is the process's only one, and runs no Java code.
pub(super) fn drop_code(thread: &Thread, methods: &[&'static Method]) {
    assert!(os::process::has_one_thread() && thread.frames().next().is_none());
    // SAFETY: no frame is in any code.
    methods.iter().for_each(|method| unsafe { method.forget_code() });
}

impl Snapshot {
    /// Writes this process's metaspace, in which `saved` lies, and its heap, right after a full collection.
    pub fn write(file: &mut File, digest: u128, saved: &Saved) -> io::Result<()> {
        let numbers = [std::ptr::from_ref(saved).addr(), metaspace::used().len(), vm().heap.old_range().len()];
        let mut header = digest.to_ne_bytes().to_vec();
        header.extend(numbers.into_iter().flat_map(|number| (number as u64).to_ne_bytes()));
        header.resize(page_size() - size_of::<u32>(), 0);
        with_saved_memory(|[metaspace, heap]| {
            let parts = [&header[..], metaspace, heap];
            let mut checksum = crc32fast::Hasher::new();
            parts.iter().for_each(|part| checksum.update(part));
            file.write_all(&checksum.finalize().to_ne_bytes())?;
            parts.iter().try_for_each(|part| file.write_all(part))
        })
    }

    /// `None` if the file, which has `length` bytes, is no snapshot for the key with this digest.
    pub fn open(mut file: File, length: u64, digest: u128) -> Option<Self> {
        let mut header = [0; 44];
        file.read_exact(&mut header).ok()?;
        let mut header = &header[..];
        let (checksum, recorded_for) =
            (header.read_u32::<NativeEndian>().ok()?, header.read_u128::<NativeEndian>().ok()?);
        let mut number = || header.read_u64::<NativeEndian>().ok().map(|number| number as usize);
        let (saved, metaspace_bytes, heap_bytes) = (number()?, number()?, number()?);
        let is_whole = metaspace_bytes.max(heap_bytes) as u64 <= length
            && (page_size() + in_pages(metaspace_bytes) + in_pages(heap_bytes)) as u64 == length;
        (recorded_for == digest && is_whole).then_some(Self { file, checksum, saved, metaspace_bytes, heap_bytes })
    }

    /// Reads the whole file to see whether it is as it was written.
    pub fn is_intact(&self) -> bool {
        let (mut checksum, mut buffer) = (crc32fast::Hasher::new(), vec![0; 64 << 10]);
        let mut offset = size_of::<u32>() as u64;
        while let Ok(count @ 1..) = std::os::unix::fs::FileExt::read_at(&self.file, &mut buffer, offset) {
            checksum.update(&buffer[..count]);
            offset += count as u64;
        }
        checksum.finalize() == self.checksum
    }

    /// Makes the snapshot this process's metaspace and heap. The file is intact, and nothing has been allocated in either.
    pub fn map(self, options: heap::Options) -> Option<(&'static Saved, io::Result<Heap>)> {
        let metadata = Region::from_file(METASPACE_BASE, self.metaspace_bytes, &self.file, page_size()).ok()?;
        let heap_offset = page_size() + in_pages(self.metaspace_bytes);
        let objects = Region::from_file(OLD_BASE, self.heap_bytes, &self.file, heap_offset).ok()?;
        metadata.limit_read_ahead(STRIPE);
        // SAFETY: this very executable wrote the file, from a metaspace that had a `Saved` there and from its heap.
        unsafe {
            metaspace::adopt(metadata);
            Some((&*(self.saved as *const Saved), Heap::adopt(options, objects, self.heap_bytes)))
        }
    }
}

impl Suspended {
    /// Continues the library on `thread`. No collection has run since [`Snapshot::map`].
    pub(crate) fn resume(&self, thread: &Thread) -> runtime::Result<()> {
        // SAFETY: the references were saved with the heap that has just been mapped, and nothing has collected since.
        self.map(|&object| unsafe { thread.handle(object) }.expect("no saved object is null")).take_over(thread)
    }
}
