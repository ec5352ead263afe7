//! Defines any class that verifies in a running VM, resolves its constants, and lowers its methods. None of its code
//! runs. The JDK is the one that `JAVA_HOME` names.

#![no_main]

use classfile::{ClassFile, FormatOptions, Tag, mutf8};
use classloader::{Image, Jdk};
use runtime::{Definition, Hidden, Loader, Options, Result, Thread};
use verifier::{OfflineClasses, verify};

thread_local! {
    static VM: (&'static Thread, Image) = {
        let jdk = Jdk::find(None).expect("a JDK");
        let image = Image::open(&jdk.image_path()).expect("its image");
        let booted = vm::boot(Options::default(), jdk, &interpreter::Threaded, None);
        (booted.unwrap_or_else(|error| panic!("{error}")), image)
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| VM.with(|(thread, image)| {
    let Ok(class) = ClassFile::parse_checked(bytes, &FormatOptions::for_release(17)) else { return };
    // The boot loader, which runs no Java code to find a class, verifies nothing itself.
    let mut known = OfflineClasses::new(|name| Some(image.find_class(&mutf8::to_string_lossy(name))?.1.into_owned()));
    if known.around(&class).is_ok_and(|mut hierarchy| verify(&class, &mut hierarchy).is_ok()) {
        thread.scope(|| _ = lower(thread, bytes).map_err(|_| thread.take_exception()));
    }
}));

fn lower(thread: &Thread, bytes: &[u8]) -> Result<()> {
    let definition = Definition { hidden: Some(Hidden::default()), ..Definition::default() };
    let class = Loader::of(thread, None).define(thread, bytes.to_vec().into(), definition)?;
    class.mirror(thread)?;
    let methods = || class.methods.iter().filter(|method| method.body().is_some());
    methods().for_each(|method| interpreter::lower_at_each_tier(thread, method));
    for index in class.pool().indices() {
        let resolution = match class.pool().tag(index) {
            Some(Tag::Class) => class.resolve_class(thread, index).map(drop),
            Some(Tag::String) => class.resolve_constant(thread, index).map(drop),
            Some(Tag::Fieldref) => class.resolve_field(thread, index).map(drop),
            Some(Tag::Methodref | Tag::InterfaceMethodref) => class.resolve_method(thread, index).map(drop),
            _ => Ok(()),
        };
        _ = resolution.map_err(|_| thread.take_exception());
    }
    methods().for_each(|method| interpreter::lower_at_each_tier(thread, method));
    Ok(())
}
