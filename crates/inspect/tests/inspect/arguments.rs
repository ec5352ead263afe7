//! The ways to name a class, and the usual slips.

use std::fs;

use crate::{inspect, sample, samples};

#[test]
fn a_class_is_found_by_path_name_or_url() {
    let (file, folder) = (sample("sample/Everything$Inner"), samples().to_str().unwrap());
    let expected = inspect(&[&file]).out;
    assert!(expected.contains("class sample.Everything$Inner"));
    let (joined, url) = (format!("--class-path={folder}"), format!("file://{}", file.replace(' ', "%20")));
    for arguments in [&["-cp", folder, "sample.Everything.Inner"][..], &["sample/Everything$Inner", &joined], &[&url]] {
        assert_eq!(inspect(arguments).out, expected, "{arguments:?}");
    }
    assert!(inspect(&["jrt:/java.base/java/lang/Void.class"]).out.contains("class java.lang.Void"));
    assert!(inspect(&["jar:file:/usr/share/java/junit4.jar!/org/junit/Test.class"]).out.contains("org.junit.Test"));
}

#[test]
fn a_slip_gets_advice() {
    let folder = testkit::tempdir().unwrap();
    let (empty, not_a_jar) = (folder.path().to_str().unwrap(), folder.path().join("a.jar"));
    fs::write(&not_a_jar, "text").unwrap();
    for (arguments, status, words) in [
        (&["-c"][..], 2, "name a class"),
        (&["--hexx", "A"], 2, "unknown option --hexx"),
        (&["--hex=1", "A"], 2, "takes no value"),
        (&["--hex", "--json", "A"], 2, "choose one"),
        (&["--html", "A.class"], 2, "--html=page.html"),
        (&["A", "-cp"], 2, "-cp needs a class path"),
        (&["-cp", "nowhere", "A"], 1, "skipped nowhere"),
        (&["A.class"], 1, "A.class: No such file"),
        (&["A.java"], 1, "javac"),
        (&["/dev/zero"], 1, "limit of 64 MiB"),
        (&[empty], 1, "holds no class files"),
        (&[not_a_jar.to_str().unwrap()], 1, "not a valid jar"),
        (&["--html=nowhere/a.html", "java.lang.Void"], 1, "nowhere/a.html"),
    ] {
        let printed = inspect(arguments);
        assert!(printed.status == status && printed.errors.contains(words), "{arguments:?}: {printed:?}");
    }
}

#[test]
fn a_missing_class_does_not_stop_the_others() {
    let printed = inspect(&["Absent", "java.lang.Void"]);
    assert!(printed.status == 1 && printed.out.contains("java.lang.Void"), "{printed:?}");
}
