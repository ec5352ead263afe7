//! On a warm cache, everything about the run is honoured as by `java`.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::{FileExt, symlink};

use testkit::{Jdk, Run};

use crate::fixture::{Home, position_of, reported, rjvm_path, was_cached};

/// Runs that use the snapshot of a run without options.
const SHARING: [&str; 8] = [
    "$VM Probe",
    "cd out && SECRET=other TZ=Asia/Tokyo $VM -Dsecret=1 -ea -Xmx40m -cp .:../more Probe",
    "$VM -Duser.dir=/usr -Duser.home=/h -Duser.name=n -Djava.io.tmpdir=$PWD/more -Duser.timezone=Europe/Paris Probe",
    "$VM -Dstdout.encoding=US-ASCII -Dsun.stdout.encoding=US-ASCII -Xrs Probe",
    "$VM -Djava.locale.providers=SPI -Djava.awt.headless=true Probe",
    "$VM Probe java.util.Arrays.useLegacyMergeSort=true java.locale.providers=SPI user.timezone=Asia/Tokyo",
    "$VM Probe user.language.format=de user.language=tr java.io.tmpdir=/usr",
    "$VM -jar probe.jar",
];

/// Runs that boot differently. The first of each kind records a snapshot for the others.
const DIFFERING: [&str; 9] = [
    "LC_ALL=C $VM Probe",
    "$VM -Duser.language=tr -Duser.country=TR -Dfile.encoding=US-ASCII -XX:ActiveProcessorCount=5 Probe",
    "$VM --add-opens java.base/java.lang=ALL-UNNAMED Probe",
    "$VM --limit-modules java.logging Probe",
    "$VM -esa Probe",
    "$VM -ea:java.util... -ea:Probe Probe",
    "$VM -Djava.util.Arrays.useLegacyMergeSort=true -Dline.separator=! -Duser.language.format=de Probe",
    "$VM -XX:AutoBoxCacheMax=1000 Probe",
    "$VM -Xbootclasspath/a:more Probe",
];

fn compare_with_java(version: u32) {
    let home = Home::warm(Jdk::version(version));
    fs::create_dir(home.path("more")).unwrap();
    fs::write(home.path("more/extra.txt"), "").unwrap();
    home.shell(&home.jdk.bin("jar"), "$VM cfe probe.jar Probe -C out Probe.class").run_ok();
    let check = |line: &str| {
        let outcome = home.run(line);
        assert_eq!(outcome.stdout, home.expected(line), "{line}");
        was_cached(&outcome)
    };
    for line in SHARING {
        assert!(check(line), "{line} did not use {}", home.snapshot().display());
    }
    for line in DIFFERING {
        let runs = [(); 2].map(|()| check(line));
        assert!(runs[1], "{line} is never cached");
    }
    assert_eq!((home.files(".snapshot").len(), home.files(".refused").len()), (6, 0));
}

#[test]
fn jdk_17_gives_the_results_of_java() {
    compare_with_java(17);
}

#[test]
fn jdk_21_gives_the_results_of_java() {
    compare_with_java(21);
}

#[test]
fn jdk_25_gives_the_results_of_java() {
    compare_with_java(25);
}

#[test]
fn a_program_that_disturbs_the_library_gets_the_results_of_java() {
    for jdk in Jdk::all() {
        let home = Home::warm(jdk);
        let classes = jdk.compile(&[("Disturbing.java", include_str!("Disturbing.java"))], &[]);
        let mut lines = ["empty", "copied", "reset", "homeless"].map(|how| format!("Disturbing {how}")).to_vec();
        lines.push("-Duser.dir=relative Disturbing none".into());
        if jdk.version < 24 {
            let allow = if jdk.version > 17 { "-Djava.security.manager=allow" } else { "" };
            lines.extend(["guarded", "watched"].map(|how| format!("{allow} Disturbing {how}")));
        }
        for line in lines {
            let line = format!("$VM -cp {} {line}", classes.path().display());
            let expected = home.expected(&line);
            for _ in 0..2 {
                assert_eq!(home.run(&line).stdout, expected, "JDK {}: {line}", jdk.version);
            }
        }
    }
}

#[test]
fn module_options_give_the_results_of_java_with_their_own_snapshots() {
    let home = Home::warm(Jdk::newest());
    fs::write(home.path("Probe.java"), include_str!("Probe.java")).unwrap();
    let lines = [
        "$VM -m jdk.jartool/sun.tools.jar.Main --version",
        "$VM --add-opens java.base/no.such=ALL-UNNAMED -m jdk.jartool/sun.tools.jar.Main --version 2>&1",
        "$VM --add-modules no.such Probe || echo failed",
        "$VM Probe.java | sed 's/memoryclassloader[0-9]*//'",
    ];
    for line in lines {
        let expected = home.expected(line);
        for _ in 0..2 {
            assert_eq!(home.run(line).stdout, expected, "{line}");
        }
    }
}

#[test]
fn seeds_and_salts_differ_between_runs() {
    let home = Home::warm(Jdk::newest());
    let runs = [(); 3].map(|()| home.probe(""));
    assert!(runs.iter().all(was_cached));
    for label in ["order", "random", "thread's random"] {
        assert!(runs.iter().map(|run| reported(run, label)).collect::<HashSet<_>>().len() > 1, "{label}");
    }
}

#[test]
fn an_edited_class_or_jar_is_read_anew() {
    let home = Home::warm(Jdk::oldest());
    let source = "public class Word { public static void main(String[] a) { System.out.print(\"one\"); } }";
    let mut class = fs::read(home.jdk.compile(&[("Word.java", source)], &[]).path().join("Word.class")).unwrap();
    let position = position_of("one", &class).unwrap();
    for word in ["one", "two"] {
        class[position..][..word.len()].copy_from_slice(word.as_bytes());
        fs::write(home.path("out/Word.class"), &class).unwrap();
        home.shell(&home.jdk.bin("jar"), "$VM cfe word.jar Word -C out Word.class").run_ok();
        assert_eq!(home.run("$VM Word && $VM -jar word.jar").stdout, word.repeat(2));
    }
}

#[test]
fn another_jdk_at_the_same_path_is_noticed() {
    let home = Home::new(Jdk::oldest());
    for jdk in [Jdk::oldest(), Jdk::newest()] {
        _ = fs::remove_dir_all(home.path("jdk"));
        fs::create_dir(home.path("jdk")).unwrap();
        ["release", "lib", "conf"].iter().for_each(|it| symlink(jdk.home.join(it), home.path("jdk").join(it)).unwrap());
        let runs = [(); 2].map(|()| home.probe("--java-home jdk"));
        assert_eq!(runs.each_ref().map(was_cached), [false, true]);
        assert!(runs[1].stdout.contains(&format!("java.specification.version={}\n", jdk.version)), "{}", runs[1]);
    }
}

#[test]
fn a_jdk_that_is_updated_in_place_is_noticed() {
    let home = Home::new(Jdk::oldest());
    let jlink = "$VM -J-XX:TieredStopAtLevel=1 --add-modules java.base --output jdk";
    home.shell(&home.jdk.bin("jlink"), jlink).run_ok();
    let runs = [(); 2].map(|()| home.probe("--java-home jdk"));
    assert!(was_cached(&runs[1]) && runs[1].stdout.contains("maxpri="), "{}", runs[1]);

    let image = home.path("jdk/lib/modules");
    let (position, modified) =
        (position_of(",maxpri=", &fs::read(&image).unwrap()), image.metadata().unwrap().modified());
    let image = fs::OpenOptions::new().write(true).open(image).unwrap();
    image.write_all_at(b",MAXPRI=", position.unwrap() as u64).unwrap();
    image.set_modified(modified.unwrap()).unwrap();
    for is_cached in [false, true] {
        let outcome = home.probe("--java-home jdk");
        assert!(was_cached(&outcome) == is_cached && outcome.stdout.contains("MAXPRI="), "{outcome}");
    }
}

#[test]
fn another_build_of_rjvm_has_its_own_snapshot() {
    let home = Home::new(Jdk::oldest());
    for _ in 0..2 {
        home.run("cp $VM other && echo >> other");
        assert_eq!([(); 2].map(|()| was_cached(&home.run("./other Probe"))), [false, true]);
    }
}

#[test]
fn nothing_of_the_user_is_in_a_snapshot() {
    let home = Home::new(Jdk::newest());
    let line = "mkdir hidden-directory && cd hidden-directory && SECRET=hidden-variable TZ=Pacific/Niue \
        LD_LIBRARY_PATH=/hidden-library $VM -Dsecret=hidden-property -Duser.name=hidden-name Probe hidden-argument=1";
    home.run(line);
    let bytes = fs::read(home.snapshot()).unwrap();
    let executable = rjvm_path();
    let paths = [home.path(""), executable.parent().unwrap().into()].map(|path| path.display().to_string());
    let hidden = ["directory", "variable", "library", "property", "name", "argument"].map(|it| format!("hidden-{it}"));
    for text in hidden.iter().chain(&paths).map(|text| text.trim_end_matches('/')).chain(["Probe.java"]) {
        assert_eq!(position_of(text, &bytes), None, "{text}");
    }
}

#[test]
fn share_off_neither_reads_nor_writes() {
    let home = Home::new(Jdk::oldest());
    home.probe("-Xshare:off");
    assert!(!home.path("caches").exists());
    assert_eq!(["", "", "-Xshare:off"].map(|options| was_cached(&home.probe(options))), [false, true, false]);
}

#[test]
fn the_warm_up_classes_are_what_jdk_17_compiles() {
    let directory = testkit::workspace_root().join("crates/vm/src/cache/warm_up");
    let classes =
        Jdk::version(17).compile_files(&[directory.join("WarmUp.java")], &["-g:none", "-Xlint:all", "-Werror"]);
    for class in fs::read_dir(classes.path()).unwrap().map(Result::unwrap) {
        let is_same = fs::read(class.path()).ok() == fs::read(directory.join(class.file_name())).ok();
        assert!(is_same, "{} is stale: see mod.rs beside it", class.file_name().display());
    }
}
