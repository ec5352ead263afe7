//! The directory of snapshots and memos, and why a file in it can be trusted.
//!
//! A snapshot is code, so only a file that nobody but the user can have written is used. It appears under its name
//! whole or not at all. Its checksum is compared once; a link beside it then notes the time of its last change,
//! which the kernel advances at any write.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, io};

use os::files::{self, is_the_users};

use super::key::Key;
use super::snapshot::Snapshot;

/// The oldest snapshots and the oldest memos are deleted to keep each kind below its size.
const SNAPSHOT_CAPACITY: u64 = 256 << 20;
const MEMO_CAPACITY: u64 = 128 << 20;

/// Nothing is recorded on a disk with less room than this.
const ROOM_TO_RECORD: u64 = 64 << 20;

/// How long a recording that was refused is not tried again.
const REFUSAL_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

const SNAPSHOT: &str = "snapshot";
const MEMO: &str = "memo";
const CHECKED: &str = "checked";
const REFUSED: &str = "refused";
const UNFINISHED: &str = "unfinished";

/// The directory.
#[derive(Clone)]
pub(super) struct Store(PathBuf);

/// What a [`Store`] has for a key.
pub(super) enum Lookup {
    Found(Snapshot),
    /// Nothing, or nothing sound.
    Missing,
    /// A note that no snapshot can be made.
    Refused,
}

/// Changes whenever the file does.
pub(super) fn file_identity(metadata: &Metadata) -> String {
    let (changed, modified) = ((metadata.ctime(), metadata.ctime_nsec()), metadata.mtime());
    format!("{}-{}-{modified}-{}.{}", metadata.ino(), metadata.len(), changed.0, changed.1)
}

/// Opens a file that only the user can have written.
fn open_private(path: &Path) -> Option<(File, Metadata)> {
    let file = files::open_plain(path).ok()?;
    let metadata = file.metadata().ok()?;
    (metadata.is_file() && is_the_users(&metadata) && metadata.mode() & 0o022 == 0).then_some((file, metadata))
}

/// Whether the file system's clock has ticked since the last change, so that another one would show.
fn has_settled(metadata: &Metadata) -> bool {
    let tick = Duration::from_millis(if metadata.ctime_nsec() == 0 { 2000 } else { 20 });
    let changed = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
    SystemTime::UNIX_EPOCH.elapsed().is_ok_and(|now| now > changed + tick)
}

impl Store {
    /// `$XDG_CACHE_HOME/rjvm`, or else `~/.cache/rjvm`.
    pub fn of_user() -> Option<Self> {
        let absolute = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
        let caches = absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")))?;
        Some(Self(caches.join("rjvm")))
    }

    /// The working directory.
    pub fn here() -> Self {
        Self(".".into())
    }

    fn path(&self, key: &Key, extension: &str) -> PathBuf {
        self.0.join(format!("{:032x}.{extension}", key.digest))
    }

    pub fn look_up(&self, key: &Key) -> Lookup {
        let age_of_refusal = || fs::metadata(self.path(key, REFUSED)).ok()?.modified().ok()?.elapsed().ok();
        match self.open(key) {
            Some(snapshot) => Lookup::Found(snapshot),
            None if age_of_refusal().is_some_and(|age| age < REFUSAL_LIFETIME) => Lookup::Refused,
            None => Lookup::Missing,
        }
    }

    fn open(&self, key: &Key) -> Option<Snapshot> {
        let (file, metadata) = open_private(&self.path(key, SNAPSHOT))?;
        let snapshot = Snapshot::open(file, metadata.len(), key.digest)?;
        let (link, identity) = (self.path(key, CHECKED), file_identity(&metadata));
        if fs::read_link(&link).is_ok_and(|checked| checked == Path::new(&identity)) {
            return Some(snapshot);
        }
        let has_settled = has_settled(&metadata);
        if !snapshot.is_intact() {
            return None;
        }
        if has_settled {
            _ = fs::remove_file(&link);
            _ = symlink(identity, link);
        }
        Some(snapshot)
    }

    fn memo_path(&self, name: u128) -> PathBuf {
        self.0.join(format!("{name:032x}.{MEMO}"))
    }

    /// A memo that nobody else can read, since it has a secret key, and the time since it was written.
    pub fn open_memo(&self, name: u128) -> Option<(File, Duration)> {
        let (file, metadata) =
            open_private(&self.memo_path(name)).filter(|(_, metadata)| metadata.mode() & 0o077 == 0)?;
        Some((file, metadata.modified().ok()?.elapsed().unwrap_or_default()))
    }

    /// Adds or replaces the memo that `write` writes. Of runs that do so at once, the last wins.
    pub fn insert_memo(&self, name: u128, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        self.create()?;
        let unfinished = self.0.join(format!("{UNFINISHED}-{}.{MEMO}", std::process::id()));
        self.publish(&unfinished, &self.memo_path(name), write)
    }

    /// Has a file appear whole, or not at all.
    fn publish(
        &self,
        unfinished: &Path,
        path: &Path,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<()> {
        _ = fs::remove_file(unfinished);
        let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(unfinished)?;
        let written = write(&mut file).and_then(|()| self.make_room());
        written.and_then(|()| fs::rename(unfinished, path)).inspect_err(|_| _ = fs::remove_file(unfinished))
    }

    /// Creates the directory, and takes the right to record in it, which lasts while the result is open in any process.
    pub fn lock(&self) -> io::Result<File> {
        let directory = self.create()?;
        directory.try_lock()?;
        Ok(directory)
    }

    /// Creates and opens the directory, if it is the user's to write and has room.
    fn create(&self) -> io::Result<File> {
        // Under `sudo` the home may be another user's, who could not delete what is made there.
        if !self.0.ancestors().find_map(|path| fs::metadata(path).ok()).as_ref().is_some_and(is_the_users) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        DirBuilder::new().recursive(true).mode(0o700).create(&self.0)?;
        let directory = File::open(&self.0)?;
        files::check_writable(&self.0)?;
        if files::free_space(&directory)? < ROOM_TO_RECORD {
            return Err(io::ErrorKind::StorageFull.into());
        }
        Ok(directory)
    }

    /// Adds the snapshot that `write` writes. The caller has the lock.
    pub fn insert(&self, key: &Key, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        // Without the sync, a power cut could change the contents after they have been checked.
        self.publish(&self.0.join(UNFINISHED), &self.path(key, SNAPSHOT), |file| {
            write(file).and_then(|()| file.sync_data())
        })
    }

    /// Notes why there is no snapshot for `key`. The caller has the lock.
    pub fn refuse(&self, key: &Key, reason: &str) -> io::Result<()> {
        let path = self.path(key, REFUSED);
        _ = fs::remove_file(&path);
        self.make_room()?;
        io::Write::write_all(&mut File::create_new(path)?, reason.as_bytes())
    }

    /// Deletes the oldest files until the rest fit.
    fn make_room(&self) -> io::Result<()> {
        let described = |entry: fs::DirEntry| Some((entry.metadata().ok()?, entry.path()));
        let mut files: Vec<_> = fs::read_dir(&self.0)?.flatten().filter_map(described).collect();
        files
            .sort_by_key(|(metadata, path)| (!path.ends_with(UNFINISHED), std::cmp::Reverse(metadata.modified().ok())));
        let (mut snapshots, mut memos) = ((0, SNAPSHOT_CAPACITY), (0, MEMO_CAPACITY));
        for (metadata, path) in files {
            let (total, capacity) =
                if path.extension().is_some_and(|it| it == MEMO) { &mut memos } else { &mut snapshots };
            *total += metadata.len().max(metadata.blksize());
            if total > capacity {
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}
