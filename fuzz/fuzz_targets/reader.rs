//! Reads every part of any bytes, as the inspector does, and checks their format, as the VM does.

#![no_main]

use classfile::{
    Attribute, Attributes, Bci, ClassFile, ConstantPool, FieldType, FormatOptions, MethodDescriptor, mutf8,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (class, _) = ClassFile::parse_partial(bytes);
    let pool = &class.pool;
    for index in pool.indices() {
        _ = (pool.get(index), pool.member_ref(index), pool.dynamic(index));
        if let Ok(text) = pool.utf8(index) {
            _ = (mutf8::to_string_lossy(text), FieldType::parse(text).map(|it| it.to_string()));
            _ = MethodDescriptor::parse(text).map(|it| it.parameters().count());
            assert!(
                !mutf8::is_valid(text, classfile::major::JAVA_17)
                    || mutf8::from_utf16(mutf8::utf16_units(text)) == text
            );
        }
    }
    class.fields.iter().chain(&class.methods).for_each(|member| read(member.attributes, pool, true));
    read(class.attributes, pool, true);

    match ClassFile::parse_checked(bytes, &FormatOptions::for_release(25)) {
        Ok(class) => assert!(class.name().is_ok() && class.methods.iter().all(|it| it.code(&class.pool).is_ok())),
        Err(error) => assert!(error.offset() <= bytes.len()),
    }
});

fn read<'a>(attributes: Attributes<'a>, pool: &ConstantPool<'a>, is_outermost: bool) {
    for attribute in attributes.iter().flat_map(|raw| raw.decode(pool)) {
        match attribute {
            Attribute::Code(code) if is_outermost => {
                for (_, _, instruction) in code.instructions().flatten() {
                    assert!(instruction.targets().all(|target| target.index() < code.bytecode.len()));
                }
                _ = (code.line_at(pool, Bci(3)), code.local_variables(pool).count());
                read(code.attributes, pool, false);
            }
            Attribute::Record(components) if is_outermost => {
                components.iter().for_each(|it| read(it.attributes, pool, false))
            }
            Attribute::StackMapTable(table) => {
                table.frames().flatten().for_each(|frame| assert_eq!(frame.locals.len(), frame.locals.count()));
            }
            _ => {}
        }
    }
}
