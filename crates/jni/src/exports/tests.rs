//! Checks, against each JDK, that nothing that its library expects of a VM has been forgotten.

use std::collections::BTreeSet;

use classfile::{AccessFlags, ClassFile};
use classloader::Image;
use testkit::Jdk;

use super::{twins, unsupported};
use crate::names;

/// The natives of `java.base` that have no function of their own name anywhere, by the start of `class.method`.
const WITHOUT_FUNCTION: [&str; 4] = [
    // From JDK 25 on, `libnio` registers its functions for these.
    "java/nio/MappedMemoryUtils.",
    // The JDK implements this only for Windows.
    "sun/nio/ch/Net.discardOOB",
    // The library calls these only if the VM asks it to fetch bootstrap arguments itself, or not at all.
    "java/lang/invoke/MethodHandleNatives.copyOutBootstrapArguments",
    "java/lang/invoke/MethodHandleNatives.getMembers",
];

const COMPATIBILITY_PAGE: &str = include_str!("../../../../docs/compatibility.md");

fn image_of(jdk: &Jdk) -> Image {
    Image::open(&jdk.home.join("lib/modules")).unwrap()
}

/// The name and the descriptor of each method of a class, and its flags.
fn methods<'a>(file: &ClassFile<'a>) -> Vec<(&'a [u8], &'a [u8], AccessFlags)> {
    let text = |index| file.pool.utf8(index).unwrap();
    file.methods.iter().map(|method| (text(method.name), text(method.descriptor), method.flags)).collect()
}

#[test]
fn every_native_of_java_base_is_implemented_or_documented() {
    let mut missing = Vec::new();
    for jdk in Jdk::all() {
        let (image, in_c) = (image_of(jdk), jdk.library_symbols("--defined-only"));
        let mut count = 0;
        for resource in image.resources().filter(|it| it.module == "java.base" && it.name().ends_with(".class")) {
            let bytes = image.bytes(&resource).unwrap();
            let file = ClassFile::parse(&bytes).unwrap();
            let class = file.name().unwrap();
            for (name, descriptor, flags) in methods(&file).into_iter().filter(|it| it.2.contains(AccessFlags::NATIVE))
            {
                count += 1;
                let label = String::from_utf8([class, b".", name].concat()).unwrap();
                // Calls to these are linked to other methods.
                let is_polymorphic = flags.contains(AccessFlags::VARARGS) && label.starts_with("java/lang/invoke/");
                let is_covered = is_polymorphic
                    || natives::find(class, name, descriptor).is_some()
                    || natives::unsupported::feature_of(class).is_some_and(|it| COMPATIBILITY_PAGE.contains(it))
                    || names::of(class, name, descriptor).iter().any(|it| in_c.contains(it.to_str().unwrap()))
                    || WITHOUT_FUNCTION.iter().any(|start| label.starts_with(start));
                missing.extend((!is_covered).then(|| format!("JDK {}: {label}", jdk.version)));
            }
        }
        assert!(count > 500, "JDK {} has {count} natives", jdk.version);
    }
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn every_native_in_rust_has_the_types_of_its_method() {
    let mut misfits = Vec::new();
    for jdk in Jdk::all() {
        let image = image_of(jdk);
        for natives in natives::classes() {
            let Some((_, bytes)) = image.find_class(natives.class) else { continue };
            let class = natives.class.as_bytes();
            for (name, descriptor, flags) in methods(&ClassFile::parse(&bytes).unwrap()) {
                let declared = natives::find(class, name, descriptor).filter(|_| flags.contains(AccessFlags::NATIVE));
                if declared.is_some_and(|it| !it.fits((!flags.is_static()).then_some(class), descriptor)) {
                    let method = String::from_utf8([class, b".", name, descriptor].concat()).unwrap();
                    misfits.push(format!("JDK {}: {method}", jdk.version));
                }
            }
        }
    }
    assert!(misfits.is_empty(), "{misfits:#?}");
}

#[test]
fn a_native_with_other_types_is_noticed() {
    let class = b"java/lang/Class";
    let is_assignable = natives::find(class, b"isAssignableFrom", b"").unwrap();
    assert!(is_assignable.fits(Some(class), b"(Ljava/lang/Class;)Z"));
    assert!(!is_assignable.fits(None, b"(Ljava/lang/Class;)Z"));
    for descriptor in ["()Z", "(I)Z", "(Ljava/lang/Object;)Z", "(Ljava/lang/Class;)J", "(Ljava/lang/Class;)V"] {
        assert!(!is_assignable.fits(Some(class), descriptor.as_bytes()), "{descriptor}");
    }
}

/// Otherwise `libjava` would implement the method by calling the twin, which would refuse.
#[test]
fn every_twin_that_a_jdk_imports_has_its_method_in_rust() {
    let mut missing = Vec::new();
    for jdk in Jdk::all() {
        let (image, imported) = (image_of(jdk), jdk.library_symbols("--undefined-only"));
        for twin in twins::ALL.iter().filter(|twin| imported.contains(twin.function)) {
            let has_method = image.find_class(twin.class).is_some_and(|(_, bytes)| {
                methods(&ClassFile::parse(&bytes).unwrap()).into_iter().any(|(name, descriptor, flags)| {
                    twin.methods.iter().any(|it| it.as_bytes() == name)
                        && (!flags.contains(AccessFlags::NATIVE)
                            || natives::find(twin.class.as_bytes(), name, descriptor).is_some())
                })
            });
            missing.extend((!has_method).then(|| format!("JDK {}: {}", jdk.version, twin.function)));
        }
    }
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn every_unsupported_function_is_documented() {
    let documented: BTreeSet<_> = COMPATIBILITY_PAGE.split('`').filter(|word| word.starts_with("JVM_")).collect();
    let matches = |function: &str, word: &str| {
        word.strip_suffix('*').map_or(word == function, |start| start != "JVM_" && function.starts_with(start))
    };
    let missing: Vec<_> =
        unsupported::ALL.iter().filter(|it| !documented.iter().any(|word| matches(it, word))).collect();
    assert!(missing.is_empty(), "{missing:#?}");
}
