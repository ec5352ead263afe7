//! Whatever happens to the cache, a run gives the right output and the cache recovers.

use std::fs::{self, File, OpenOptions, Permissions};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::Path;
use std::process::Stdio;
use std::thread;
use std::time::{Duration, SystemTime};

use rustix::process::{Pid, Signal, kill_process};
use testkit::{Jdk, Run};

use crate::fixture::{Home, rjvm_path, was_cached};

const PROBE: &str = "$VM Probe";

/// The next run does without the cache, and the one after it has it again.
fn assert_recovers(home: &Home, expected: &str) {
    for is_cached in [false, true] {
        let outcome = home.run(PROBE);
        assert_eq!((was_cached(&outcome), &*outcome.stdout), (is_cached, expected));
    }
    assert_eq!(home.snapshot().metadata().unwrap().mode() & 0o777, 0o600);
    assert!(home.files("unfinished").is_empty());
}

fn flip_bit(path: &Path, position: u64) {
    let file = OpenOptions::new().read(true).write(true).open(path).unwrap();
    let (modified, mut byte) = (file.metadata().unwrap().modified().unwrap(), [0]);
    file.read_exact_at(&mut byte, position).unwrap();
    file.write_all_at(&[byte[0] ^ 1], position).unwrap();
    file.set_modified(modified).unwrap();
}

#[test]
fn a_damaged_snapshot_is_replaced() {
    let home = Home::warm(Jdk::oldest());
    let (expected, snapshot) = (home.expected(PROBE), home.snapshot());
    let length = || snapshot.metadata().unwrap().len();
    let truncate = |length| OpenOptions::new().write(true).open(&snapshot).unwrap().set_len(length).unwrap();
    let damages: [&dyn Fn(); 7] = [
        &|| truncate(0),
        &|| truncate(length() / 2),
        &|| flip_bit(&snapshot, 21),
        &|| flip_bit(&snapshot, length() / 2),
        &|| flip_bit(&snapshot, length() - 1),
        &|| fs::set_permissions(&snapshot, Permissions::from_mode(0o666)).unwrap(),
        &|| fs::remove_dir_all(home.path("caches")).unwrap(),
    ];
    for damage in damages {
        // This run notes that the file has been checked, if the last one came too soon for that.
        assert!(was_cached(&home.run(PROBE)) && home.files(".checked").len() == 1);
        damage();
        assert_recovers(&home, &expected);
    }
}

#[test]
fn a_write_that_runs_out_of_room_leaves_nothing() {
    let home = Home::new(Jdk::oldest());
    let expected = home.expected(PROBE);
    assert_eq!(home.run("ulimit -f 2048 && $VM Probe").stdout, expected);
    assert!(home.files("").is_empty());
    assert_recovers(&home, &expected);
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let home = Home::new(Jdk::oldest());
    let expected = home.expected(PROBE);
    for place in ["XDG_CACHE_HOME=$PWD/out/Probe.class", "XDG_CACHE_HOME=/proc", "XDG_CACHE_HOME= HOME="] {
        let outcome = home.run(&format!("{place} {PROBE}"));
        assert_eq!((was_cached(&outcome), &outcome.stdout), (false, &expected));
    }
    home.run("XDG_CACHE_HOME= HOME=$PWD $VM Probe && ln -s .cache caches");
    assert!(was_cached(&home.run(PROBE)));
}

/// The recorder's standard input is the directory that it writes.
fn recorder_of(home: &Home) -> Option<Pid> {
    let store = home.path("caches/rjvm").canonicalize().ok()?;
    let mut processes = fs::read_dir("/proc").unwrap().flatten();
    let found =
        processes.find(|process| fs::read_link(process.path().join("fd/0")).is_ok_and(|input| input == store))?;
    Pid::from_raw(found.file_name().to_str()?.parse().ok()?)
}

#[test]
fn a_recorder_that_is_killed_while_it_writes_does_no_harm() {
    let home = Home::new(Jdk::oldest());
    let kill_in_time = || {
        _ = fs::remove_dir_all(home.path("caches"));
        home.shell(&rjvm_path(), PROBE).run_ok();
        let recorder = recorder_of(&home);
        let has_begun = || !home.files("unfinished").is_empty() || !home.files(".snapshot").is_empty();
        while !has_begun() && File::open(home.path("caches/rjvm")).unwrap().try_lock().is_err() {
            thread::sleep(Duration::from_micros(200));
        }
        recorder.into_iter().for_each(|recorder| _ = kill_process(recorder, Signal::KILL));
        home.wait_for_recorder();
        home.files("unfinished").len() == 1
    };
    assert!((0..20).any(|_| kill_in_time()), "the recorder always finished first");
    assert_recovers(&home, &home.expected(PROBE));
}

#[test]
fn twenty_first_runs_at_once_make_one_snapshot() {
    let home = Home::new(Jdk::oldest());
    let expected = home.expected(PROBE);
    let start = || home.shell(&rjvm_path(), PROBE).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    for child in [(); 20].map(|()| start()) {
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stdout)), (Some(0), (&*expected).into()));
    }
    home.wait_for_recorder();
    assert!(home.snapshot().exists() && was_cached(&home.run(PROBE)));
}

#[test]
fn the_oldest_snapshots_make_room() {
    let home = Home::new(Jdk::oldest());
    fs::create_dir_all(home.path("caches/rjvm")).unwrap();
    for age in 1..=5 {
        let file = File::create(home.path(&format!("caches/rjvm/{age}.snapshot"))).unwrap();
        file.set_len(100 << 20).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age * 3600)).unwrap();
    }
    home.run(PROBE);
    let is_left = |age| home.path(&format!("caches/rjvm/{age}.snapshot")).exists();
    assert_eq!([1, 2, 3, 4, 5].map(is_left), [true, true, false, false, false]);
    assert!(was_cached(&home.run(PROBE)));
}
