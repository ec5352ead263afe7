//! Checks and verifies every class of the JDK, or of some jars, and prints the refusals and the time of each step.
//!
//! `cargo run --release -p rjvm-verifier --example verify [JAR...]`

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use classfile::{ClassFile, FormatOptions, mutf8};
use classloader::{Image, Jar, Jdk};
use rjvm_verifier::{Failure, OfflineClasses, slot_kinds, verify};

fn timed<T>(total: &mut Duration, step: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = step();
    *total += start.elapsed();
    result
}

fn main() -> Result<(), Box<dyn Error>> {
    let jdk = Jdk::find(None)?;
    let image = Image::open(&jdk.image_path())?;
    let mut files = Vec::new();
    for path in std::env::args().skip(1) {
        let jar = Jar::open(Path::new(&path))?;
        for name in jar.names().filter(|name| name.ends_with(".class")) {
            files.push((name.to_owned(), jar.read(name)?.unwrap_or_default()));
        }
    }
    if std::env::args().len() == 1 {
        for resource in image.resources().filter(|resource| resource.name().ends_with(".class")) {
            files.push((resource.name(), image.read(&resource)?));
        }
    }
    files.retain(|(name, _)| !name.ends_with("module-info.class"));
    let by_name: HashMap<_, _> = files.iter().map(|(name, bytes)| (name.trim_end_matches(".class"), bytes)).collect();
    let mut known = OfflineClasses::new(|name| {
        let name = mutf8::to_string_lossy(name);
        image
            .find_class(&name)
            .map(|(_, bytes)| bytes.into_owned())
            .or_else(|| by_name.get(&*name).map(|it| it.to_vec()))
    });

    let options =
        FormatOptions { preview_enabled: true, ..FormatOptions::for_release(jdk.feature_version().try_into()?) };
    let [mut parsing, mut checking, mut verifying, mut following] = [Duration::ZERO; 4];
    let mut undecided = 0;
    for (name, bytes) in &files {
        let class = timed(&mut parsing, || ClassFile::parse(bytes))?;
        if let Err(error) = timed(&mut checking, || class.check_format(&options)) {
            println!("{name}: {error}");
            continue;
        }
        // The first run reads the other classes, which is not the verifier's cost.
        let verdict = known.around(&class).map_err(Failure::Load).and_then(|mut hierarchy| {
            verify(&class, &mut hierarchy).and_then(|()| timed(&mut verifying, || verify(&class, &mut hierarchy)))
        });
        match verdict {
            Ok(()) => {}
            Err(Failure::Load(_)) => undecided += 1,
            Err(Failure::Rejected(error)) => println!("{name}: {error}"),
        }
        if let Err(error) =
            timed(&mut following, || class.methods.iter().try_for_each(|it| slot_kinds(&class, it).map(drop)))
        {
            println!("{name}: slot kinds: {error}");
        }
    }
    let size: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
    println!("{} classes, {} MB, {undecided} of them with a missing dependency", files.len(), size / 1_000_000);
    println!("parse {parsing:.0?}, format {checking:.0?}, verify {verifying:.0?}, slot kinds {following:.0?}");
    Ok(())
}
