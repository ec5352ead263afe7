//! Searching directories and jars. `crates/rjvm/tests/jars.rs` runs the same kinds of jar beside `java`.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rjvm_classloader::{ClassPath, Jar, MAX_ENTRY_SIZE, Manifest, expand_wildcards};
use zip::write::{SimpleFileOptions, ZipWriter};

const MANIFEST: &str = "META-INF/MANIFEST.MF";

fn jar(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn text_of(class_path: &ClassPath, name: &str) -> Option<String> {
    class_path.find_class(name).unwrap().map(|found| String::from_utf8(found.bytes.into()).unwrap())
}

#[test]
fn a_manifests_class_path_follows_its_jar() {
    let root = testkit::tempdir().unwrap();
    let at = |name: &str| root.path().join(name);
    write(&at("app/a.jar"), jar(&[(MANIFEST, "Class-Path: ../my%20lib/b.jar absent.jar cl\n asses/ a.jar\n")]));
    write(&at("my lib/b.jar"), jar(&[(MANIFEST, "Class-Path: ../app/a.jar\n"), ("B.class", "b")]));
    write(&at("app/classes/C.class"), "classes");
    write(&at("é/B.class"), "last");
    write(&at("broken.jar"), "not a zip");
    let elements = ["missing", "broken.jar", "app/a.jar", "é"].map(at);
    let class_path = ClassPath::new(std::env::join_paths(elements).unwrap(), 17);

    assert_eq!(
        ["B", "C", "D", "../é/B"].map(|name| text_of(&class_path, name)),
        [Some("b".into()), Some("classes".into()), None, None]
    );
    let prefix = format!("file:{}/", root.path().canonicalize().unwrap().display());
    let urls: Vec<_> = class_path.entries().map(|entry| entry.url().replace(&prefix, "")).collect();
    assert_eq!(urls, ["app/a.jar", "my%20lib/b.jar", "app/classes/", "%c3%a9/"]);
    let skipped: Vec<_> =
        class_path.skipped().into_iter().map(|error| error.path.file_name().unwrap().to_owned()).collect();
    assert_eq!(skipped, ["missing", "broken.jar", "absent.jar"]);
}

#[test]
fn a_multi_release_jar_gives_the_newest_version_that_fits() {
    let root = testkit::tempdir().unwrap();
    let path = root.path().join("a.jar");
    for (manifest, expected) in [("Multi-Release: TRUE\n", ["9", "21", "21"]), ("A: b\n", ["base"; 3])] {
        let versions = [("META-INF/versions/21/A.class", "21"), ("META-INF/versions/9/A.class", "9")];
        write(&path, jar(&[(MANIFEST, manifest), ("A.class", "base"), versions[0], versions[1]]));
        assert_eq!([17, 21, 25].map(|version| text_of(&ClassPath::new(&path, version), "A").unwrap()), expected);
    }
}

#[test]
fn a_wildcard_stands_for_the_jars_of_one_directory() {
    let root = testkit::tempdir().unwrap();
    for name in ["a.jar", "b.zip", "below/c.jar"] {
        write(&root.path().join(name), "");
    }
    let root = root.path().display();
    let expanded = expand_wildcards(format!("{root}/*::{root}/none/*:{root}/*.jar").as_ref());
    assert_eq!(expanded, *format!("{root}/a.jar::{root}/none/*:{root}/*.jar"));
}

#[test]
fn an_entry_past_the_limit_is_refused_by_name() {
    let mut bytes = jar(&[("Big.class", "small")]);
    let directory = bytes.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
    bytes[directory + 24..][..4].copy_from_slice(&(MAX_ENTRY_SIZE as u32 + 1).to_le_bytes());
    let root = testkit::tempdir().unwrap();
    write(&root.path().join("a.jar"), bytes);
    let message = Jar::open(&root.path().join("a.jar")).unwrap().read("Big.class").unwrap_err().to_string();
    assert!(message.ends_with("a.jar: cannot read Big.class: it has 67108865 bytes, and rjvm's limit is 64 MiB"));
}

#[test]
fn a_packages_section_overrides_the_main_attributes() {
    let manifest = Manifest::parse(b"sealed: true\rA: 1\r\rName: open/\rSealed: false\rLost: no line end").unwrap();
    assert_eq!((manifest.seals("closed"), manifest.seals("open")), (true, false));
    assert_eq!(["A", "Lost"].map(|name| manifest.package_attribute("open", name)), [Some("1"), None]);
    for (text, line) in [("A: 1\nB:2\n", 2), ("\u{feff}A: 1\n", 1), ("A: 1\n\nB: 2\n", 3), (" a\n", 1)] {
        assert_eq!(Manifest::parse(text.as_bytes()).unwrap_err().line, line, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_value_survives_wrapping_at_any_byte(value in "[^\r\n]{1,200}", width in 1..72usize, end in "\r|\n|\r\n") {
        let lines: Vec<&[u8]> = value.as_bytes().chunks(width).collect();
        let text = [b"Key: ", &*lines.join(format!("{end} ").as_bytes()), end.as_bytes()].concat();
        let manifest = Manifest::parse(&text).unwrap();
        prop_assert_eq!(manifest.main().get("key"), Some(&*value));
    }

    #[test]
    fn the_first_entry_with_a_class_wins_whatever_was_asked_before(
        layout in prop::collection::vec((0..3, prop::collection::btree_set("(a/|a/b/)?[AB]", 0..3)), 1..5),
        asked in prop::collection::vec("(a/|a/b/)?[AB]", 6),
    ) {
        let root = testkit::tempdir().unwrap();
        let paths: Vec<_> = (0..layout.len()).map(|index| root.path().join(index.to_string())).collect();
        for (index, (kind, classes)) in layout.iter().enumerate() {
            let (text, prefix) = (index.to_string(), if *kind == 2 { "META-INF/versions/9/" } else { "" });
            let names: Vec<_> = classes.iter().map(|class| format!("{prefix}{class}.class")).collect();
            let entries = names.iter().map(|name| (&**name, &*text)).chain([(MANIFEST, "Multi-Release: true\n")]);
            match kind {
                0 => entries.for_each(|(name, text)| write(&paths[index].join(name), text)),
                _ => write(&paths[index], jar(&entries.collect::<Vec<_>>())),
            }
        }
        let class_path = ClassPath::new(std::env::join_paths(paths).unwrap(), 17);
        for name in asked {
            let first = layout.iter().position(|(_, classes)| classes.contains(&name));
            prop_assert_eq!(text_of(&class_path, &name), first.map(|index| index.to_string()));
        }
    }

    #[test]
    fn a_damaged_jar_never_panics_and_its_errors_name_it(changes: [(prop::sample::Index, u8); 3]) {
        let mut bytes = jar(&[(MANIFEST, "Multi-Release: true\n"), ("META-INF/versions/9/A.class", &"a".repeat(99))]);
        for (position, byte) in changes {
            *position.get_mut(&mut bytes) = byte;
        }
        let root = testkit::tempdir().unwrap();
        let path = root.path().join("a.jar");
        write(&path, bytes);
        if let Err(error) = Jar::open(&path).and_then(|jar| jar.read_versioned("A.class", 17)) {
            prop_assert_eq!(error.path, path);
        }
    }
}
