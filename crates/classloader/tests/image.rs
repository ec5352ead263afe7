//! The image reader against the JDK's own `jimage` and `jlink`.

use std::fs;

use rjvm_classloader::{Image, Jdk, JdkError};
use testkit::Run;

fn image_of(home: &std::path::Path) -> Image {
    Image::open(&Jdk::find(Some(home)).unwrap().image_path()).unwrap()
}

#[test]
fn finds_every_resource_that_jimage_lists() {
    for installed in testkit::Jdk::all() {
        let jdk = Jdk::find(Some(&installed.home)).unwrap();
        assert_eq!(jdk.feature_version(), installed.version);
        let image = image_of(jdk.home());
        let listing = installed.tool("jimage").arg("list").arg(jdk.image_path()).run_ok().stdout;
        let (mut module, mut count) = ("", 0);
        for line in listing.lines() {
            module = line.strip_prefix("Module: ").unwrap_or(module);
            let Some(name) = line.strip_prefix("    ") else { continue };
            count += 1;
            assert_eq!(image.resource(module, name).map(|found| found.name()).as_deref(), Some(name));
            if let Some(class) = name.strip_suffix(".class").filter(|class| class.contains('/')) {
                assert_eq!(image.class(class).map(|found| found.module), Some(module), "{class}");
                assert!(image.class(&format!("{class}$Absent")).is_none());
            }
        }
        assert_eq!(image.resources().count(), count);
    }
}

#[test]
fn compressed_images_give_the_same_classes() {
    let jdk = testkit::Jdk::oldest();
    let plain = image_of(&jdk.home);
    // Level 1 shares strings and level 2 deflates.
    for level in ["--compress=1", "--compress=2"] {
        let directory = testkit::tempdir().unwrap();
        let home = directory.path().join("image");
        let options = ["-J-XX:TieredStopAtLevel=1", "--add-modules=java.base", level, "--output"];
        jdk.tool("jlink").args(options).arg(&home).run_ok();
        let compressed = image_of(&home);
        let names = compressed.resources().map(|resource| resource.name());
        let util: Vec<_> = names.filter(|name| name.starts_with("java/util/") && name.ends_with(".class")).collect();
        assert!(util.len() > 1000);
        for name in util {
            let (_, expected) = plain.find_class(name.trim_end_matches(".class")).unwrap();
            assert!(compressed.read(&compressed.resource("java.base", &name).unwrap()).unwrap() == *expected, "{name}");
        }
    }
}

#[test]
fn a_truncated_image_is_an_error() {
    let whole = image_of(&testkit::Jdk::oldest().home).mapped_bytes();
    let directory = testkit::tempdir().unwrap();
    for length in [0, 10, 1000, 4 << 20] {
        let path = directory.path().join(length.to_string());
        fs::write(&path, &whole[..length]).unwrap();
        let read =
            Image::open(&path).and_then(|image| image.bytes(&image.class_in("java.sql", "java/sql/Date").unwrap()));
        assert_eq!(read.unwrap_err().path, path);
    }
}

#[test]
fn an_unsupported_or_missing_jdk_says_what_to_install() {
    let home = testkit::tempdir().unwrap();
    assert!(matches!(Jdk::find(Some(home.path())), Err(JdkError::NotAJdk { .. })));
    for version in ["1.8.0_392", "11.0.2", "26-ea"] {
        fs::write(home.path().join("release"), format!("JAVA_VERSION=\"{version}\"\r\n")).unwrap();
        let message = Jdk::find(Some(home.path())).unwrap_err().to_string();
        assert!(message.contains(version) && message.contains("apt install openjdk-17"), "{message}");
    }
}
