//! Verifies any class that parses. The collector relies on every verified method having slot kinds.

#![no_main]

use classfile::writer::ClassWriter;
use classfile::{AccessFlags, Bci, ClassFile, FormatOptions};
use verifier::{OfflineClasses, method_types, slot_kinds, verify};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(class) = ClassFile::parse(bytes) else { return };
    let mut known = OfflineClasses::new(invented_class);
    let Ok(mut hierarchy) = known.around(&class) else { return };
    let is_sound =
        verify(&class, &mut hierarchy).is_ok() && class.check_format(&FormatOptions::for_release(25)).is_ok();
    for method in &class.methods {
        match slot_kinds(&class, method) {
            Ok(kinds) => {
                (0..16).for_each(|offset| _ = kinds.in_frame(Bci(offset), |slot| Some(Bci(3 + slot as u16 % 16))))
            }
            Err(error) => assert!(!is_sound, "{error}"),
        }
    }
    _ = class.methods.first().map(|method| method_types(&class, method, &mut hierarchy).at(Bci(0)));
});

/// Every name is a class, so that verification goes on. What kind of class depends on the name.
fn invented_class(name: &[u8]) -> Option<Vec<u8>> {
    let is_throwable = name.ends_with(b"Exception") || name.ends_with(b"Error");
    let flags = if name.len() % 3 == 0 && !is_throwable { AccessFlags::INTERFACE } else { AccessFlags::PUBLIC };
    let mut class =
        ClassWriter::new(52, flags, name, if is_throwable { "java/lang/Throwable" } else { "java/lang/Object" });
    if name == b"java/lang/Object" {
        class.super_class = 0.into();
        class.method_with(AccessFlags::PROTECTED, "clone", "()Ljava/lang/Object;", &[]);
    }
    class.finish().ok()
}
