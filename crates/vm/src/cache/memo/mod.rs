//! Work on a program's classes, remembered from one run to the next.
//!
//! | Found by | What is remembered | What a run is spared |
//! |---|---|---|
//! | The deflated bytes of a jar's entry | The class file | Inflating it, and memory of its own for it |
//! | The name of a class of the JDK | The class file | Reading it, likewise |
//! | A class file | That its format is right | The format checks |
//! | A class file | The verifier's transcript | Verifying it, if the transcript's answers still hold |
//!
//! A run still searches the class path and reads each jar's entry itself. No path, time or size is believed: a record
//! is found by the [`digest`] of the very bytes that it was made from. The program's name only chooses the [`mod@file`]
//! to look in, which also stands for the builds of rjvm and of the JDK.

mod digest;
mod file;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use classloader::{ClassFileCache, Origin};
use digest::Digest;
use file::{MemoFile, Record, prefix_of};
use parking_lot::Mutex;
use runtime::{ClassMemo, Map, vm};

use super::key;
use super::store::Store;

/// A program that asks no more often than this never opens a memo. It would gain less than that takes.
const QUESTIONS_WITHOUT_MEMO: usize = 24;

/// A program with more records than this will allocate megabytes for its classes.
const RECORDS_OF_A_LARGE_PROGRAM: usize = 2000;

/// The file is written anew if it lacked something for so many bytes of class files, and this share of all.
const BYTES_WORTH_WRITING: usize = 64 << 10;
const SHARE_WORTH_WRITING: f64 = 0.02;

/// A program that generates other classes in each run must not have the file written in each.
const REWRITES_IN_A_ROW: u32 = 3;
const PAUSE_AFTER_REWRITES: Duration = Duration::from_secs(600);

/// The limits on a file, on what a run adds besides the files of its classes, and on the age of an unused record.
const MAX_FILE_SIZE: usize = 48 << 20;
const MAX_ADDED_SIZE: usize = 4 << 20;
const MAX_AGE: u32 = 6;

/// What a key is the digest of.
#[derive(Clone, Copy)]
enum Label {
    ImageName = 1,
    Format,
    Transcript,
    /// With the inflated size in the bits above.
    Deflated,
}

/// The memo of the program that runs.
pub(crate) struct Memo {
    store: Store,
    questions: AtomicUsize,
    opened: OnceLock<Option<Opened>>,
}

struct Opened {
    name: u128,
    file: MemoFile,
    /// Whether the file was written within [`PAUSE_AFTER_REWRITES`].
    is_recent: bool,
    run: Mutex<Run>,
}

/// What this run has done.
#[derive(Default)]
struct Run {
    /// For each record of the file, whether it was found.
    used: Vec<bool>,
    added: Vec<Record>,
    /// The position of each key in `added`.
    positions: Map<Digest, usize>,
    added_size: usize,
    /// The bytes of class files that something was found for, that had to be read, and that had to be checked.
    spared_bytes: usize,
    read_bytes: usize,
    checked_bytes: usize,
}

impl Memo {
    /// Makes the memo, and has it saved when the process ends.
    pub(super) fn start(store: Store) -> &'static Self {
        static MEMO: OnceLock<Memo> = OnceLock::new();
        bridge::exit::on_exit(|_| MEMO.get().map_or((), Self::save));
        MEMO.get_or_init(|| Self { store, questions: AtomicUsize::new(0), opened: OnceLock::new() })
    }

    fn opened(&self) -> Option<&Opened> {
        if self.opened.get().is_none() && self.questions.fetch_add(1, Relaxed) < QUESTIONS_WITHOUT_MEMO {
            return None;
        }
        self.opened.get_or_init(|| self.open()).as_ref()
    }

    fn open(&self) -> Option<Opened> {
        let (options, jdk) = (&vm().options, &vm().jdk);
        let command = options.property("sun.java.command").unwrap_or_default().to_string_lossy();
        let program = Path::new(command.split(' ').next().unwrap_or_default()).file_name().unwrap_or(OsStr::new(""));
        let name = key::digest(jdk, (program, options.enable_preview))?;
        let (file, age) = match self.store.open_memo(name) {
            Some((file, age)) => (MemoFile::open(&file, name), age),
            None => (None, Duration::MAX),
        };
        let file = file.unwrap_or_else(MemoFile::empty);
        if file.count() > RECORDS_OF_A_LARGE_PROGRAM {
            os::process::expect_many_allocations();
        }
        let run = Run { used: vec![false; file.count()], ..Run::default() };
        Some(Opened { name, file, is_recent: age < PAUSE_AFTER_REWRITES, run: Mutex::new(run) })
    }

    fn save(&self) {
        let Some(Some(Opened { name, file, is_recent, run })) = self.opened.get() else { return };
        let run = run.lock();
        let is_worth_writing = |bytes: usize| {
            bytes >= BYTES_WORTH_WRITING && bytes as f64 >= SHARE_WORTH_WRITING * run.spared_bytes as f64
        };
        let rewrites = match if *is_recent { file.rewrites } else { 0 } {
            _ if is_worth_writing(run.read_bytes) => 0,
            earlier if earlier < REWRITES_IN_A_ROW && is_worth_writing(run.checked_bytes) => earlier + 1,
            _ => return,
        };
        _ = self.store.insert_memo(*name, |out| file.write(out, *name, rewrites, &run.records_to_keep(file)));
    }
}

impl Run {
    /// What this run used comes first, so that the next one finds it on few pages.
    fn records_to_keep(&self, file: &MemoFile) -> Vec<Record> {
        // A record with a damaged key must go too, or the index would lead to it and not to its replacement.
        let added: HashSet<_> = self.positions.keys().map(prefix_of).collect();
        let earlier = |were_used: bool| {
            let positions = (0..file.count()).filter(|&position| self.used[position] == were_used);
            let records = positions.filter_map(|position| file.record_at(position));
            let mut records: Vec<_> = records.filter(|record| !added.contains(&prefix_of(&record.key))).collect();
            records.sort_by_key(|record| record.value.as_ptr());
            records
                .into_iter()
                .map(move |record| Record { age: if were_used { 0 } else { record.age.saturating_add(1) }, ..record })
        };
        let all = earlier(true).chain(self.added.iter().copied()).chain(earlier(false));
        let mut size = 0;
        let fits = |record: &Record| {
            size += record.size();
            size <= MAX_FILE_SIZE
        };
        all.filter(|record| record.age <= MAX_AGE).take_while(fits).collect()
    }

    /// Adds a record, or replaces the one with its key.
    fn add(&mut self, record: Record) {
        let position = *self.positions.entry(record.key).or_insert(self.added.len());
        match self.added.get_mut(position) {
            Some(earlier) => *earlier = record,
            None => self.added.push(record),
        }
    }
}

impl Opened {
    fn key(&self, label: Label, bytes: &[u8]) -> Digest {
        self.file.digester.of(label as u64, bytes)
    }

    fn key_for_origin(&self, origin: Origin) -> Digest {
        match origin {
            Origin::Image { module, name } => self.key(Label::ImageName, [module, name].join("/").as_bytes()),
            Origin::Deflated { bytes, size } => self.file.digester.of(size << 8 | Label::Deflated as u64, bytes),
        }
    }

    fn key_for_class(&self, label: Label, class_file: &[u8]) -> Digest {
        self.key(label, &self.file.digest_of(class_file))
    }

    /// `class_size` is that of the class file concerned, unless that is the value.
    fn find(&self, key: &Digest, class_size: Option<usize>) -> Option<&'static [u8]> {
        let found = self.file.find(key);
        let mut run = self.run.lock();
        if let Some(&position) = run.positions.get(key) {
            return Some(run.added[position].value);
        }
        let (position, value) = found?;
        run.used[position] = true;
        run.spared_bytes += class_size.unwrap_or(value.len());
        Some(value)
    }

    /// Remembers the result of a check, unless so many have been that the program may be making classes without end.
    fn add_check(&self, label: Label, class_file: &[u8], result: Vec<u8>) {
        let key = self.key_for_class(label, class_file);
        let mut run = self.run.lock();
        if run.added_size + result.len() < MAX_ADDED_SIZE {
            let record = Record::new(&self.file.digester, key, Box::leak(result.into_boxed_slice()));
            run.added_size += record.value.len() + 2 * size_of::<Record>();
            run.checked_bytes += class_file.len();
            run.add(record);
        }
    }
}

impl ClassFileCache for Memo {
    fn find(&self, origin: Origin) -> Option<&'static [u8]> {
        let opened = self.opened()?;
        opened.find(&opened.key_for_origin(origin), None)
    }

    fn keep(&self, origin: Origin, class_file: Vec<u8>) -> std::borrow::Cow<'static, [u8]> {
        let Some(Some(opened)) = self.opened.get() else { return class_file.into() };
        // The built-in loaders never unload a class, so its bytes would have stayed anyway.
        let record = Record::new(&opened.file.digester, opened.key_for_origin(origin), class_file.leak());
        let mut run = opened.run.lock();
        run.read_bytes += record.value.len();
        run.add(record);
        record.value.into()
    }
}

impl ClassMemo for Memo {
    fn is_well_formed(&self, class_file: &[u8]) -> bool {
        let find =
            |opened: &Opened| opened.find(&opened.key_for_class(Label::Format, class_file), Some(class_file.len()));
        self.opened().and_then(find).is_some()
    }

    fn note_well_formed(&self, class_file: &[u8]) {
        if let Some(Some(opened)) = self.opened.get() {
            opened.add_check(Label::Format, class_file, Vec::new());
        }
    }

    fn transcript(&self, class_file: &[u8]) -> Option<&'static [u8]> {
        let opened = self.opened()?;
        opened.find(&opened.key_for_class(Label::Transcript, class_file), Some(class_file.len()))
    }

    fn note_transcript(&self, class_file: &[u8], transcript: Vec<u8>) {
        if let Some(Some(opened)) = self.opened.get() {
            opened.add_check(Label::Transcript, class_file, transcript);
        }
    }
}
