//! `HotSpotDiagnosticMXBean`'s options: those of HotSpot's that describe this VM too. Libraries ask for them to
//! estimate the sizes of objects.

use bridge::objects::array_of;
use bridge::{ClassNatives, natives};
use classfile::ElementType;
use runtime::{KnownClass, KnownField, Object, Result, Thread, Value, allocate, strings, vm};

static FLAG: KnownClass = KnownClass::new("com/sun/management/internal/Flag");
static DEFAULT_ORIGIN: KnownField = KnownField::new("com/sun/management/VMOption$Origin", "DEFAULT");

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "com/sun/management/internal/Flag" {
        "initialize" => |_: &Thread| (),
        "getInternalFlagCount" => |_: &Thread| flags().len() as i32,
        "getAllFlagNames" => names,
        "getFlags" => describe,
    }
};

fn flags() -> [(&'static str, ElementType, Value); 5] {
    let number = |name, value: usize| (name, ElementType::Long, Value::Long(value as i64));
    [
        ("UseCompressedOops", ElementType::Boolean, true.into()),
        ("UseCompressedClassPointers", ElementType::Boolean, true.into()),
        number("ObjectAlignmentInBytes", 8),
        number("MaxHeapSize", vm().heap.usage().max),
        number("ThreadStackSize", vm().options.stack_size >> 10),
    ]
}

fn names(thread: &Thread) -> Result<Object> {
    array_of(thread, vm().known().string, flags(), |flag| strings::new_string(thread, flag.0))
}

/// Fills `result` with the flags that have one of `names`, or with all, and says how many those are.
fn describe(thread: &Thread, names: Option<Object>, result: Object) -> Result<i32> {
    let is_wanted = |name| names.is_none_or(|names| names.elements(thread).flatten().any(|it| it.to_text() == name));
    let wanted: Vec<_> = flags().into_iter().filter(|flag| is_wanted(flag.0)).take(result.length()).collect();
    let origin = DEFAULT_ORIGIN.read(thread, DEFAULT_ORIGIN.statics(thread)?)?;
    for (index, &(name, element, value)) in wanted.iter().enumerate() {
        let (name, value) =
            (strings::new_string(thread, name)?.into(), allocate::boxed(thread, element, value)?.into());
        let (is_writable, is_external) = (false.into(), false.into());
        let descriptor = "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V";
        let flag = allocate::construct(
            thread,
            FLAG.get(thread)?,
            descriptor,
            &[name, value, is_writable, is_external, origin],
        )?;
        result.set_element(index, flag);
    }
    Ok(wanted.len() as i32)
}
