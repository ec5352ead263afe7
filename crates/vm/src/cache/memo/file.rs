//! A memo's file: a header, an index in the order of the keys, and the records in the order in which a run used them.
//!
//! Nothing in it is trusted. A record repeats its key and has the digest of its value, and both are compared at each
//! use. So damage anywhere only makes a record seem absent, and the file needs neither a checksum nor a sync.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use bytemuck::{Pod, Zeroable};
use os::memory::FileView;

use super::digest::{Digest, Digester};

/// Tells a value's digest from the digests that serve as keys.
const VALUE_LABEL: u64 = u64::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    key: [u8; 16],
    /// The digest of the file's name, which shows that the key is whole and the file in its place.
    seal: Digest,
    records: u32,
    /// How many times in a row the file was written only for classes that were not read from a jar or the JDK.
    rewrites: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct IndexEntry {
    /// The start of the record's key.
    prefix: u64,
    offset: u32,
    /// How many times the file has been written since a run used the record.
    age: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct RecordHeader {
    key: Digest,
    length: u32,
    /// Last, so that it can be found from the value.
    digest: Digest,
}

/// A value, with what it is found by.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub key: Digest,
    pub digest: Digest,
    pub value: &'static [u8],
    pub age: u32,
}

impl Record {
    pub fn new(digester: &Digester, key: Digest, value: &'static [u8]) -> Self {
        Self { key, digest: digester.of(VALUE_LABEL, value), value, age: 0 }
    }

    /// What it takes in a file.
    pub fn size(&self) -> usize {
        size_of::<IndexEntry>() + size_of::<RecordHeader>() + self.value.len()
    }
}

/// What the index has of a key.
pub(super) fn prefix_of(key: &Digest) -> u64 {
    u128::from_ne_bytes(*key) as u64
}

/// A mapped file, or none. It stays mapped, since classes borrow their bytes from it.
pub(super) struct MemoFile {
    pub digester: Digester,
    pub rewrites: u32,
    bytes: &'static [u8],
    index: &'static [IndexEntry],
}

impl MemoFile {
    pub fn empty() -> Self {
        Self { digester: Digester::random(), rewrites: 0, bytes: &[], index: &[] }
    }

    /// `None` unless the file starts as the memo with this name does.
    pub fn open(file: &File, name: u128) -> Option<Self> {
        let bytes = FileView::new(file).ok()?.leak();
        let (header, rest) = bytes.split_at_checked(size_of::<Header>())?;
        let Header { key, seal, records, rewrites } = bytemuck::pod_read_unaligned(header);
        let index = bytemuck::try_cast_slice(rest.get(..records as usize * size_of::<IndexEntry>())?).ok()?;
        let digester = Digester::new(key);
        // Under the key zero, all digests are zero.
        (key != [0; 16] && seal == digester.of(0, &name.to_ne_bytes())).then_some(Self {
            digester,
            rewrites,
            bytes,
            index,
        })
    }

    /// How many records there are.
    pub fn count(&self) -> usize {
        self.index.len()
    }

    /// The position in the index, and the value, of the sound record with this key.
    pub fn find(&self, key: &Digest) -> Option<(usize, &'static [u8])> {
        let position = self.index.binary_search_by_key(&prefix_of(key), |entry| entry.prefix).ok()?;
        let record = self.record_at(position).filter(|record| record.key == *key)?;
        (record.digest == self.digester.of(VALUE_LABEL, record.value)).then_some((position, record.value))
    }

    /// The record at a position of the index, which may be damaged.
    pub fn record_at(&self, position: usize) -> Option<Record> {
        let IndexEntry { offset, age, .. } = self.index[position];
        let (header, rest) = self.bytes.get(offset as usize..)?.split_at_checked(size_of::<RecordHeader>())?;
        let RecordHeader { key, length, digest } = bytemuck::pod_read_unaligned(header);
        Some(Record { key, digest, value: rest.get(..length as usize)?, age })
    }

    /// The digest that any bytes have as a value. For a value that [`Self::find`] gave, it is at hand.
    pub fn digest_of(&self, bytes: &[u8]) -> Digest {
        let offset = (bytes.as_ptr() as usize).wrapping_sub(self.bytes.as_ptr() as usize);
        let noted =
            self.bytes.get(..offset).filter(|_| offset < self.bytes.len()).and_then(|before| before.last_chunk());
        noted.copied().unwrap_or_else(|| self.digester.of(VALUE_LABEL, bytes))
    }

    /// Writes a file with `records`, whose keys differ and come from this file's digester.
    pub fn write(&self, file: &mut File, name: u128, rewrites: u32, records: &[Record]) -> io::Result<()> {
        let seal = self.digester.of(0, &name.to_ne_bytes());
        let header = Header { key: self.digester.key, seal, records: records.len() as u32, rewrites };
        let mut offset = size_of::<Header>() + records.len() * size_of::<IndexEntry>();
        let mut index = Vec::with_capacity(records.len());
        for record in records {
            index.push(IndexEntry { prefix: prefix_of(&record.key), offset: offset as u32, age: record.age });
            offset += size_of::<RecordHeader>() + record.value.len();
        }
        index.sort_unstable_by_key(|entry| entry.prefix);
        let mut out = BufWriter::with_capacity(256 << 10, file);
        out.write_all(bytemuck::bytes_of(&header))?;
        out.write_all(bytemuck::cast_slice(&index))?;
        for &Record { key, digest, value, .. } in records {
            out.write_all(bytemuck::bytes_of(&RecordHeader { key, length: value.len() as u32, digest }))?;
            out.write_all(value)?;
        }
        out.flush()
    }
}
