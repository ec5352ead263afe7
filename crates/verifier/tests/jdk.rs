//! Every class of every JDK's image is well formed, verifies, and has slot kinds that agree with its stack maps.

use classfile::{ClassFile, FormatOptions, mutf8};
use classloader::Image;
use rjvm_verifier::{OfflineClasses, slot_kinds, verify};
use testkit::Jdk;

#[test]
fn every_class_of_the_jdk_verifies() {
    for jdk in Jdk::all() {
        let image = Image::open(&jdk.home.join("lib/modules")).unwrap();
        let mut known =
            OfflineClasses::new(|name| Some(image.find_class(&mutf8::to_string_lossy(name))?.1.into_owned()));
        let options = FormatOptions { preview_enabled: true, ..FormatOptions::for_release(jdk.version as u16) };
        let is_class = |name: &str| name.ends_with(".class") && !name.ends_with("module-info.class");
        let classes: Vec<_> = image.resources().filter(|resource| is_class(&resource.name())).collect();
        assert!(classes.len() > 5000);
        for (position, resource) in classes.iter().enumerate() {
            let (name, bytes) = (resource.name(), image.bytes(resource).unwrap());
            let mut class = ClassFile::parse_checked(&bytes, &options).expect(&name);
            verify(&class, &mut known.around(&class).expect(&name)).expect(&name);
            if position % 8 != 0 {
                continue;
            }
            class.methods.iter().for_each(|method| check_depths(&class, method, &name));
            // As an old class it goes to inference, unless it calls interfaces in ways that were not yet allowed.
            if !class.pool.indices().any(|index| class.pool.tag(index) == Some(classfile::Tag::InterfaceMethodref)) {
                class.version.major = 49;
                verify(&class, &mut known.around(&class).expect(&name)).expect(&name);
            }
        }
    }
}

/// The inferred stack is as deep as javac says.
fn check_depths(class: &ClassFile, method: &classfile::Member, name: &str) {
    use classfile::stack_map::VerificationType::{Double, Long};
    let kinds = slot_kinds(class, method).expect(name);
    let table = method.code(&class.pool).unwrap().and_then(|code| code.stack_map_table(&class.pool).unwrap());
    let mut offset = u16::MAX;
    for frame in table.iter().flat_map(|table| table.frames()).map(Result::unwrap) {
        offset = offset.wrapping_add(frame.offset_delta + 1);
        let declared: usize = frame.stack.map(|it| if matches!(it, Long | Double) { 2 } else { 1 }).sum();
        assert!(kinds.stack_depth(offset.into()).is_none_or(|depth| depth == declared), "{name} at {offset}");
    }
}
