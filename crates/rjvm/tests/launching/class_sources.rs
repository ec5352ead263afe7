//! Jars of every make, and what a class can learn of where it came from.

use std::fs;
use std::io::Cursor;
use std::os::unix::fs::symlink;

use testkit::{Jdk, Run};
use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::project::{MANIFEST, Project, jar, rjvm_path, write_jar};

const MAIN: &str = r#"
package app;

public class Main {
    public static void main(String[] names) throws Exception {
        describe(Main.class);
        System.out.println(Object.class.getModule().isOpen("java.util", Main.class.getModule()));
        for (String name : names) {
            try {
                Class<?> type = Class.forName(name);
                describe(type);
                System.out.println(type.getProtectionDomain() == Main.class.getProtectionDomain());
            } catch (ClassNotFoundException | LinkageError | SecurityException e) {
                System.out.println(e);
            }
        }
    }

    static void describe(Class<?> type) {
        var source = type.getProtectionDomain().getCodeSource();
        Package p = type.getPackage();
        System.out.println(type + " " + type.getModule().getName() + " " + type.getClassLoader().getName());
        System.out.println(source.getLocation() + " " + (source.getCodeSigners() != null) + " " + (type.getSigners() != null));
        System.out.println(p + " " + p.getImplementationVersion() + " " + p.getSpecificationVendor() + " " + p.isSealed());
        System.out.println(type.getResource("/" + type.getName().replace('.', '/') + ".class"));
        System.out.println(type.getDeclaredFields().length);
    }
}"#;

const MAIN_CLASS: &[u8] = b"Main-Class: app.Main\n";

fn project(jdk: &'static Jdk) -> Project {
    let others = [("A.java", "package lib; class A {} class B {} class É {} class 𝒳 {}"), ("C.java", "class C {}")];
    Project::new(jdk, &[("Main.java", MAIN), others[0], others[1]])
}

/// Writes a jar with a manifest and with classes from `out`.
fn pack(project: &Project, name: &str, manifest: &str, classes: &[&str]) {
    let classes = classes.iter().map(|class| (format!("{class}.class"), project.read(&format!("out/{class}.class"))));
    let entries: Vec<_> = [(MANIFEST.to_owned(), manifest.into())].into_iter().chain(classes).collect();
    project.write(name, jar(&entries.iter().map(|(name, bytes)| (&**name, &**bytes)).collect::<Vec<_>>()));
}

#[test]
fn archives_from_any_tool() {
    let project = project(Jdk::oldest());
    let [main, accented, astral] =
        ["app/Main", "lib/É", "lib/𝒳"].map(|name| project.read(&format!("out/{name}.class")));
    let entries =
        [(MANIFEST, MAIN_CLASS), ("app/Main.class", &main), ("lib/É.class", &accented), ("lib/𝒳.class", &astral)];
    let options = SimpleFileOptions::default();
    let stored = options.compression_method(CompressionMethod::Stored);
    let seekable = |options, entries| write_jar(ZipWriter::new(Cursor::new(Vec::new())), options, entries).into_inner();
    let fillers: Vec<String> = (0..66_000).map(|number| number.to_string()).collect();
    let crowded: Vec<_> = fillers.iter().map(|name| (&**name, &b""[..])).chain(entries).collect();

    for (name, bytes) in [
        ("stored.jar", seekable(stored, &entries)),
        ("large-entries.jar", seekable(options.large_file(true), &entries)),
        ("many-entries.jar", seekable(stored, &crowded)),
        ("descriptors.jar", write_jar(ZipWriter::new_stream(Vec::new()), options, &entries).into_inner()),
        ("script é #1", [b"#!/bin/sh\nexec java -jar \"$0\"\n", &*jar(&entries)].concat()),
    ] {
        project.write(name, bytes);
        // `java -jar` cannot read a manifest that is a zip64 entry.
        let program =
            if name == "large-entries.jar" { format!("-cp {name} app.Main") } else { format!("-jar '{name}'") };
        project.agree_with_stderr(0, &format!("{program} lib.É lib.𝒳 lib.Missing"));
    }
}

#[test]
fn manifests() {
    for jdk in Jdk::all() {
        let project = project(jdk);
        let main = "Main-Class: app.Main \r\nClass-Path: lib/sealed%20a.jar missing.jar\r\n  ./out/\r\n\
            Add-Opens: java.base/java.util\r\nImplementation-Version: 1.2\r\n";
        pack(&project, "app.jar", main, &["app/Main"]);
        pack(&project, "lib/sealed a.jar", "Sealed: true\n\nName: lib/\nSpecification-Vendor: V\n", &["lib/A"]);
        project.agree_with_stderr(0, "-cp ignored -jar app.jar lib.A lib.B C java.sql.Date com.sun.source.tree.Tree");
        project.agree_with_stderr(0, "-cp app.jar app.Main lib.B lib.A");
        project.agree_with_stderr(0, "-cp out app.Main lib.A lib.𝒳 C lib/A c java.lang.Missing java.sql.Missing");
    }
}

#[test]
fn multi_release_jars() {
    for jdk in Jdk::all() {
        let project = project(jdk);
        project.compile("newer", &[("C.java", "class C { int one; }")], &[]);
        let [main, old, new] = ["out/app/Main", "out/C", "newer/C"].map(|name| project.read(&format!("{name}.class")));
        let manifest = b"Main-Class: app.Main\nMulti-Release: true\n";
        let versioned = "META-INF/versions/21/C.class";
        project.write(
            "a.jar",
            jar(&[(MANIFEST, manifest), ("app/Main.class", &main), ("C.class", &old), (versioned, &new)]),
        );
        project.agree_with_stderr(0, "-jar a.jar C");
        project.agree_with_stderr(0, "-Djdk.util.jar.version=11 -jar a.jar C");
    }
}

#[test]
fn signed_jars() {
    let project = project(Jdk::newest());
    pack(&project, "signed.jar", "Manifest-Version: 1.0\n", &["lib/A", "C"]);
    let store = "-J-XX:TieredStopAtLevel=1 -keystore keys -storepass secret";
    project
        .command(&project.jdk.bin("keytool"), &format!("-genkeypair {store} -keyalg EC -alias a -dname CN=a"))
        .run_ok();
    project.command(&project.jdk.bin("jarsigner"), &format!("{store} signed.jar a")).run_ok();
    // A package's classes must all have the same signers, whichever comes first.
    project.agree_with_stderr(0, "-cp signed.jar:out app.Main lib.A lib.B C");
    project.agree_with_stderr(0, "-cp signed.jar:out app.Main lib.B lib.A");
}

#[test]
fn damaged_jars_are_named() {
    let project = project(Jdk::newest());
    pack(&project, "no-main.jar", "Main-Class: app.Main", &["app/Main"]);
    pack(&project, "bad-manifest.jar", "Main-Class:app.Main\n", &["app/Main"]);
    pack(&project, "whole.jar", "Main-Class: app.Main\n", &["app/Main"]);
    let mut bytes = project.read("whole.jar");
    project.write("cut.jar", &bytes[..bytes.len() / 2]);
    project.write("empty.jar", "");
    bytes[200..300].fill(0xff);
    project.write("scratched.jar", bytes);
    for name in ["no-main.jar", "bad-manifest.jar", "cut.jar", "empty.jar", "scratched.jar", "out"] {
        let (_, rjvm) = project.agree(1, &format!("-jar {name}"));
        assert!(rjvm.stderr.contains(name), "{rjvm}");
    }
}

/// Runs each argument as a command, and prints what a program can see.
const CHANGES: &str = r#"
package app;

import java.nio.file.*;
import java.util.*;

public class Changes {
    public static void main(String[] commands) throws Exception {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        for (String command : commands) {
            String[] words = command.split(",");
            switch (words[0]) {
                case "delete" -> Files.delete(Path.of(words[1]));
                case "move" -> Files.move(Path.of(words[1]), Path.of(words[2]), StandardCopyOption.REPLACE_EXISTING);
                case "find" -> System.out.println(Collections.list(loader.getResources(words[1])));
                case "count" -> System.out.println(Collections.list(loader.getResources(words[1])).size());
                default -> {
                    try {
                        Class<?> type = Class.forName(words[1]);
                        System.out.println(List.of(type.getDeclaredFields()));
                        System.out.println(type.getProtectionDomain().getCodeSource());
                    } catch (ClassNotFoundException e) {
                        System.out.println(e);
                    }
                }
            }
        }
    }
}"#;

fn changing_project(jdk: &'static Jdk) -> Project {
    let old = "package lib; class A { int old; } class B { int old; }";
    let project = Project::new(jdk, &[("Changes.java", CHANGES), ("A.java", old)]);
    project.compile("newer", &[("A.java", "package lib; class A { int young; } class B {} class C {}")], &[]);
    pack(&project, "main.jar", "", &["app/Changes"]);
    project
}

#[test]
fn a_jar_in_use_stays_the_same_jar() {
    for jdk in Jdk::all() {
        let project = changing_project(jdk);
        let [a, b, c] = ["A", "B", "C"].map(|name| project.read(&format!("newer/lib/{name}.class")));
        let newer = jar(&[("lib/A.class", &a), ("lib/B.class", &b), ("lib/C.class", &c), ("new.txt", b"")]);
        let look = "load,lib.B load,lib.C find,new.txt find,lib/B.class find,more.txt";
        let class_path = "-cp main.jar:lib.jar app.Changes";
        for line in [
            format!("{class_path} load,lib.A delete,lib.jar {look}"),
            format!("{class_path} load,lib.A move,new.jar,lib.jar {look}"),
            format!("{class_path} find,none move,new.jar,lib.jar {look}"),
            format!("{class_path} load,lib.A find,none delete,lib.jar {look}"),
            // A jar that no search has reached is not in use.
            format!("{class_path} move,new.jar,lib.jar {look}"),
            format!("-cp main.jar:late.jar:lib.jar app.Changes load,lib.A move,new.jar,late.jar {look}"),
            format!("-cp main.jar:late.jar:lib.jar app.Changes find,none move,new.jar,late.jar {look}"),
            format!("-cp main.jar:link.jar app.Changes move,new.jar,link.jar {look}"),
            format!("-p lib.jar --add-modules lib -cp main.jar app.Changes load,lib.A move,new.jar,lib.jar {look}"),
        ] {
            let [java, rjvm] = [jdk.bin("java"), rjvm_path()].map(|vm| {
                pack(&project, "lib.jar", "Class-Path: more/\n", &["lib/A", "lib/B"]);
                project.write("more/more.txt", "");
                project.write("new.jar", &newer);
                ["late.jar", "link.jar"].iter().for_each(|name| _ = fs::remove_file(project.path(name)));
                symlink("lib.jar", project.path("link.jar")).unwrap();
                project.command(&vm, &line).run_ok().stdout
            });
            assert_eq!(rjvm, java, "JDK {}: {line}", jdk.version);
        }
    }
}

#[test]
fn the_class_path_is_relative_to_user_dir() {
    let project = changing_project(Jdk::newest());
    pack(&project, "lib.jar", "", &["lib/A"]);
    let line = format!("-Duser.dir={} -cp ../main.jar:.:lib.jar app.Changes", project.path("newer").display());
    project.agree(0, &format!("{line} load,lib.A find,lib/A.class"));
}

#[test]
fn a_jar_takes_one_file_descriptor() {
    let project = changing_project(Jdk::newest());
    (0..150).for_each(|number| project.write(&format!("many/{number}.jar"), jar(&[("mark", b"")])));
    pack(&project, "last.jar", "", &["lib/A"]);
    for commands in ["load,lib.A count,mark", "count,mark load,lib.A"] {
        let script = format!("-c 'ulimit -n 200; exec \"$0\" -cp main.jar:many/*:last.jar app.Changes {commands}'");
        let [java, rjvm] = [project.jdk.bin("java"), rjvm_path()]
            .map(|vm| project.command("/bin/sh".as_ref(), &script).arg(vm).run_ok().stdout);
        assert_eq!(rjvm, java);
    }
}
