//! What is remembered of a program's classes never outlives a change to them, or damage to itself.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use testkit::{Jdk, Run};

use crate::fixture::{Home, position_of};

const FROM_JAR: &str = "$VM -jar app.jar";
const FROM_DIRECTORY: &str = "$VM -cp app Remembered";

/// A home with the classes of `Remembered.java` in `app` and in `app.jar`.
fn home_with_app() -> Home {
    let home = Home::warm(Jdk::oldest());
    let classes = home.jdk.compile(&[("Remembered.java", include_str!("Remembered.java"))], &[]);
    home.run(&format!("cp -r {} app", classes.path().display()));
    pack(&home, "app.jar");
    home
}

fn pack(home: &Home, jar: &str) {
    home.shell(&home.jdk.bin("jar"), &format!("$VM cfe {jar} Remembered -C app .")).run_ok();
}

/// Replaces text in a class, in its file and in the jar. Both stay the same files, with the same times.
fn edit(home: &Home, class: &str, old: &str, new: &str) {
    let overwrite = |name: &str, bytes: &[u8]| {
        let modified = home.path(name).metadata().unwrap().modified().unwrap();
        fs::write(home.path(name), bytes).unwrap();
        File::open(home.path(name)).unwrap().set_modified(modified).unwrap();
    };
    let name = format!("app/{class}.class");
    let mut bytes = fs::read(home.path(&name)).unwrap();
    let position = position_of(old, &bytes).unwrap();
    bytes[position..][..old.len()].copy_from_slice(new.as_bytes());
    overwrite(&name, &bytes);
    pack(home, "new.jar");
    overwrite("app.jar", &fs::read(home.path("new.jar")).unwrap());
}

/// The memo that a first run of `line` writes.
fn memo_of(home: &Home, line: &str) -> PathBuf {
    let before = home.files(".memo");
    home.run(line);
    home.files(".memo").into_iter().find(|memo| !before.contains(memo)).expect("no memo was written")
}

fn assert_prints(home: &Home, line: &str, last_line: &str) {
    assert_eq!(home.run(line).stdout, format!("#document\n{last_line}\n"), "{line}");
}

#[test]
fn a_second_run_finds_all_that_it_needs() {
    let home = home_with_app();
    let memo = memo_of(&home, FROM_JAR);
    let first = memo.metadata().unwrap();
    assert_prints(&home, FROM_JAR, "word one");
    assert_eq!((memo.metadata().unwrap().ino(), first.mode() & 0o777), (first.ino(), 0o600));
}

#[test]
fn a_changed_class_is_noticed_and_so_is_a_change_to_what_its_verdict_rested_on() {
    let home = home_with_app();
    let changes = [
        ("Caller", "word one", "word two", "word two"),
        ("Child", "Mother", "Father", "class java.lang.VerifyError"),
        ("Child", "Father", "Mother", "word two"),
        ("Caller", "greet", "gr;et", "class java.lang.ClassFormatError"),
    ];
    for line in [FROM_JAR, FROM_DIRECTORY] {
        memo_of(&home, line);
    }
    for (class, old, new, expected) in changes {
        edit(&home, class, old, new);
        for line in [FROM_JAR, FROM_DIRECTORY] {
            assert_prints(&home, line, expected);
        }
    }
}

#[test]
fn another_class_path_is_noticed() {
    let home = home_with_app();
    memo_of(&home, FROM_DIRECTORY);
    home.run("cp -r app original");
    edit(&home, "Child", "Mother", "Father");
    assert_prints(&home, "$VM -cp original:app.jar Remembered", "word one");
    assert_prints(&home, "$VM -cp app.jar:original Remembered", "class java.lang.VerifyError");
    home.run("rm original/Mother.class");
    assert_prints(&home, "$VM -cp original Remembered", "class java.lang.NoClassDefFoundError");
}

#[test]
fn a_damaged_memo_is_replaced() {
    let home = home_with_app();
    let memo = memo_of(&home, FROM_JAR);
    let change = |change: &dyn Fn(&mut Vec<u8>)| {
        let mut bytes = fs::read(&memo).unwrap();
        change(&mut bytes);
        fs::write(&memo, bytes).unwrap();
    };
    let flip_every = |first, step| change(&|bytes| bytes[first..].iter_mut().step_by(step).for_each(|it| *it ^= 1));
    let damages: [&dyn Fn(); 7] = [
        &|| change(&Vec::clear),
        &|| change(&|bytes| bytes.truncate(bytes.len() / 2)),
        &|| change(&|bytes| bytes.fill(0)),
        &|| flip_every(0, usize::MAX),
        &|| flip_every(40, 37),
        &|| flip_every(40, 5003),
        &|| fs::set_permissions(&memo, Permissions::from_mode(0o644)).unwrap(),
    ];
    let file_after_run = || {
        assert_prints(&home, FROM_JAR, "word one");
        memo.metadata().unwrap().ino()
    };
    for (number, damage) in damages.into_iter().enumerate() {
        damage();
        let damaged = memo.metadata().unwrap().ino();
        let replaced = file_after_run();
        assert!(replaced != damaged && file_after_run() == replaced, "damage {number}");
    }
}

#[test]
fn a_memo_that_cannot_be_written_leaves_nothing() {
    let home = home_with_app();
    let before = home.files(".memo");
    assert_prints(&home, "ulimit -f 64 && $VM -jar app.jar", "word one");
    assert_prints(&home, "$VM -Xshare:off -jar app.jar", "word one");
    assert_eq!(home.files(".memo"), before);
}

#[test]
fn the_oldest_memos_make_room_and_leave_the_snapshots_alone() {
    let home = home_with_app();
    let old_memo = |age| home.path(&format!("caches/rjvm/{age}.memo"));
    for age in 1..=4 {
        let file = File::create(old_memo(age)).unwrap();
        file.set_len(50 << 20).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age * 3600)).unwrap();
    }
    File::open(home.snapshot()).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    memo_of(&home, FROM_JAR);
    assert_eq!([1, 2, 3, 4].map(|age| old_memo(age).exists()), [true, true, false, false]);
    assert!(home.snapshot().exists());
}
