//! The VMs that a row runs on. Each is one executable, since the applications' scripts take it without options.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rjvm_testkit::{Jdk, run_app};

/// A VM, as it is run and as the tables call it.
#[derive(Clone)]
pub struct Contender {
    pub label: &'static str,
    pub executable: PathBuf,
    /// Whether the tables show its memory.
    pub shows_memory: bool,
}

impl Contender {
    /// A VM with its default settings.
    pub fn plain(label: &'static str, executable: PathBuf) -> Self {
        Self { label, executable, shows_memory: true }
    }

    /// The JDK's `java`.
    pub fn java(jdk: &Jdk) -> Self {
        Self::plain("java", jdk.bin("java"))
    }

    /// `java` with one option. Its script is written into `scratch`.
    pub fn java_with(label: &'static str, option: &str, scratch: &Path) -> Self {
        let executable = script(&scratch.join(format!("java-{label}")), &format!("exec {JAVA} {option} \"$@\""));
        Self { label, executable, shows_memory: false }
    }

    /// `java` with AOT caches that are trained on this very run of `application`.
    ///
    /// An application may start several VMs, so the Nth has the Nth cache. HotSpot makes none for a class path with
    /// a directory, and such a VM runs without. The first VM, which is the application's own, must have one.
    pub fn trained_java(application: &str, jdk: &Jdk, scratch: &Path) -> Self {
        let caches = scratch.join("aot").join(application);
        fs::create_dir_all(&caches).expect("a directory for the caches");
        let choose_cache = format!(
            "n=0; while [ -e \"$OUT/.vm$n\" ]; do n=$((n + 1)); done; : > \"$OUT/.vm$n\"; cache='{}'/$n",
            caches.display()
        );
        // A failure to write the cache must not end the application's script, so that VM then runs again.
        let train = format!("{JAVA} -XX:AOTCacheOutput=\"$cache\" \"$@\" || exec {JAVA} \"$@\"");
        run_app(application, jdk, &script(&caches.join("train"), &format!("{choose_cache}\n{train}")));
        assert!(caches.join("0").exists(), "HotSpot wrote no AOT cache for {application}");

        // With `AOTMode=on`, a cache that does not fit is an error, and not a silent loss for the rival.
        let run = format!(
            "[ -e \"$cache\" ] && exec {JAVA} -XX:AOTMode=on -XX:AOTCache=\"$cache\" \"$@\"\nexec {JAVA} \"$@\""
        );
        Self::plain("AOT", script(&caches.join("run"), &format!("{choose_cache}\n{run}")))
    }
}

const JAVA: &str = "\"$JAVA_HOME/bin/java\"";

fn script(path: &Path, commands: &str) -> PathBuf {
    fs::write(path, format!("#!/bin/sh\n{commands}\n")).expect("a script");
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).expect("an executable script");
    path.to_owned()
}
