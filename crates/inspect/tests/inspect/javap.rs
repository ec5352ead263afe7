//! The text equals that of JDK 25's `javap`.

use std::fs;
use std::time::Duration;

use classfile::writer::{Assembler, ClassWriter};
use classfile::{AccessFlags, Constant, Kind, Opcode};
use classloader::Jar;
use rjvm_inspect::{Device, Mode};
use testkit::Run;

use crate::{class_names, inspect, java_base, jdk, run, sample, samples, slice};

const OPTION_SETS: [&str; 3] = ["-v -p -constants", "-c -l -s -constants", "-p"];

/// The jars of the applications in `java-tests/apps`, from Debian's packages.
const JARS: &str = "ant ant-launcher apiguardian-api clojure eclipse-jdt-core guava guava-testlib h2 js junit4 \
    junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons junit-platform-console \
    junit-platform-engine junit-platform-launcher junit-platform-reporting jython opentest4j \
    opentest4j-reporting-events opentest4j-reporting-schema picocli sqlite-jdbc univocity-parsers";

#[track_caller]
fn assert_same_in(locale: &str, options: &str, arguments: &[String]) {
    let arguments: Vec<_> = options.split_whitespace().chain(arguments.iter().map(String::as_str)).collect();
    let mut javap = jdk().tool("javap");
    javap.env("LC_ALL", locale).args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]).args(&arguments);
    let expected = javap.run_with(b"", Duration::from_secs(600));
    let actual = run(Device { is_ascii: locale == "C", ..Device::default() }, Mode::Inspect, &arguments);
    assert!(!expected.stdout.is_empty(), "javap {options}: {}", expected.stderr);
    assert_eq!(actual.status, 0, "{}", actual.errors);
    let mut class = "";
    for (actual, expected) in actual.out.split('\n').zip(expected.stdout.split('\n')) {
        class = if expected.starts_with("Classfile") || expected.starts_with("Compiled") { expected } else { class };
        assert_eq!(actual, expected, "with {options}, after {class}");
    }
    assert_eq!(actual.out.len(), expected.stdout.len());
}

#[track_caller]
fn assert_same(options: &str, arguments: &[String]) {
    assert_same_in("C.UTF-8", options, arguments);
}

#[test]
fn classes_of_java_base() {
    let mut names = java_base(40);
    // Its flags are not those of a class, which javap remarks on.
    names.push("java.lang.invoke.Invokers$Holder".into());
    names.push("java.util.Map.Entry".into());
    OPTION_SETS.iter().for_each(|options| assert_same(options, &names));
}

#[test]
fn classes_of_the_applications() {
    let jars: Vec<_> = JARS.split_whitespace().map(|name| format!("/usr/share/java/{name}.jar")).collect();
    let names = jars.iter().flat_map(|jar| class_names(Jar::open(jar.as_ref()).unwrap().names())).collect();
    // A command line has room for some thousands of names.
    for names in slice(names, 100).chunks(5000) {
        let arguments = [&["-cp".to_owned(), jars.join(":")], names].concat();
        OPTION_SETS.iter().for_each(|options| assert_same(options, &arguments));
    }
}

#[test]
fn rare_attributes_with_each_option() {
    let files = fs::read_dir(samples().join("sample")).unwrap().map(|file| file.unwrap().path().display().to_string());
    let files: Vec<_> = files.chain(["module-info", "Sum"].map(sample)).collect();
    for options in ["", "-c", "-v", "-v -p", "-l", "-s -protected", "-constants -p", "-public -sysinfo"] {
        assert_same(options, &files);
    }
}

#[test]
fn a_module_of_the_jdk() {
    assert_same("-v -m java.base", &["module-info".into()]);
}

#[test]
fn the_default_locale_has_only_ascii() {
    let folder = testkit::tempdir().unwrap();
    let file = folder.path().join("Everything.class");
    fs::copy(sample("sample/Everything"), &file).unwrap();
    assert_same_in("C", "-v -p", &[file.display().to_string()]);
}

#[test]
fn a_whole_jar_is_its_classes() {
    let jar = "/usr/share/java/opentest4j.jar";
    let names = class_names(Jar::open(jar.as_ref()).unwrap().names());
    let by_name = inspect(&[&["-v".into(), "-cp".into(), jar.into()], &names[..]].concat()).out;
    let whole = inspect(&["-v", jar]).out;
    assert!(!names.is_empty() && by_name.split("Classfile ").all(|class| whole.contains(class)));
}

/// What javac no longer writes, or never did: subroutines, `wide`, unknown attributes, odd names, any number.
#[test]
fn assembled_classes() {
    let folder = testkit::tempdir().unwrap();
    let files = [45, 48, 49].map(|major| {
        let mut class = ClassWriter::new(major, 0x1021.into(), "a-b/Odd name", "java/lang/Object");
        let mut bits = u64::from(major);
        for n in 0..2000 {
            bits = bits.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            class.pool.add(Constant::Double(f64::from_bits(bits)));
            class.pool.add(Constant::Float(f32::from_bits((bits >> 32) as u32)));
            class.pool.add(Constant::Double(2f64.powi(n - 1074)));
            class.pool.add(Constant::Float(2f32.powi(n % 250 - 125)));
        }
        let mut code = Assembler::new(2, 400);
        let subroutine = code.label();
        code.branch(Opcode::Jsr, subroutine).branch(Opcode::JsrW, subroutine).load(Kind::Long, 300);
        code.branch(Opcode::GotoW, subroutine).bind(subroutine).store(Kind::Reference, 256).ret(256).ret(4);
        class.method(0x18c9.into(), "tab\there", "([I)V", code);
        class.field_with(AccessFlags::ENUM, "1st", "I", &[("Synthetic", &[]), ("Mine", &[0xab; 32])]);
        class.attribute("Empty", &[]);
        class.attribute("SourceDebugExtension", b"\nSMAP\r\n\r\n*E\n");
        let file = folder.path().join(format!("{major}.class"));
        fs::write(&file, class.finish().unwrap()).unwrap();
        file.display().to_string()
    });
    assert_same("-v", &files);
}
