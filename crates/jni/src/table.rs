//! The table of functions that a `JNIEnv*` points at.

use std::mem::offset_of;

use classfile::ElementType;
use jni_sys::JNINativeInterface__24 as Interface;
use os::c_abi::variadic;

use crate::c_data::{ArgumentList, CArray, Word};
use crate::foreign::{Entry, Function};
use crate::{arrays, binding, calls, classes, fields, invocation, references, strings, throwing};

const LENGTH: usize = size_of::<Interface>() / size_of::<usize>();

/// How many functions a family has: one for each primitive type, then also for `Object`, then also for `void`.
const PRIMITIVES: usize = 8;
const FIELD_TYPES: usize = 9;
const RESULT_TYPES: usize = 10;

#[repr(transparent)]
pub(crate) struct Table([Entry; LENGTH]);

const fn entry<F: Function<Parameters> + Copy, Parameters>(_: F) -> Entry {
    F::ENTRY
}

macro_rules! slot {
    ($name:ident) => {
        offset_of!(Interface, $name) / size_of::<usize>()
    };
}

impl Table {
    /// Fills `count` runs of slots from `first` on, each with `entries`.
    const fn fill(&mut self, first: usize, count: usize, entries: &[Entry]) {
        let mut index = 0;
        while index < count * entries.len() {
            self.0[first + index] = entries[index % entries.len()];
            index += 1;
        }
    }
}

pub(crate) static TABLE: Table = {
    let mut table = Table([Entry(std::ptr::null()); LENGTH]);

    /// `Name * count` stands for a family of functions that differ only in a type, starting with that one.
    macro_rules! typed {
        ($($name:ident $(* $count:ident)? => $function:expr,)*) => {
            $(table.fill(slot!($name), 1 $(* $count)?, &[entry($function)]);)*
        };
    }
    /// These act on the pending exception or the handles, which the typed wrapper would put back as they were.
    macro_rules! bare {
        ($($name:ident => $function:path,)*) => { $(table.0[slot!($name)] = Entry($function as *const ());)* };
    }
    /// Each takes its arguments in three ways: `...` after so many parameters, a `va_list`, and an array.
    macro_rules! calling {
        ($($name:ident $(* $count:ident)?, $fixed:literal => $function:ident,)*) => {$(
            let forms = [
                Entry(variadic::<$fixed, { slot!($name) + 1 }> as *const ()),
                entry(calls::$function::<ArgumentList>),
                entry(calls::$function::<CArray<Word>>),
            ];
            table.fill(slot!($name), 1 $(* $count)?, &forms);
        )*};
    }

    typed! {
        GetVersion => invocation::version,
        GetJavaVM => invocation::java_vm,

        DefineClass => classes::define,
        FindClass => classes::find,
        GetSuperclass => classes::superclass,
        IsAssignableFrom => classes::is_assignable,
        GetModule => classes::module,
        AllocObject => classes::allocate,
        GetObjectClass => classes::class_of,
        IsInstanceOf => classes::is_instance,
        IsVirtualThread => classes::is_virtual_thread,
        RegisterNatives => binding::register,
        UnregisterNatives => binding::unregister,

        Throw => throwing::throw,
        ThrowNew => throwing::throw_new,
        FatalError => throwing::fatal_error,

        NewLocalRef => references::new_local,
        EnsureLocalCapacity => references::ensure_capacity,
        NewGlobalRef => references::new_global,
        DeleteGlobalRef => references::delete_global,
        NewWeakGlobalRef => references::new_weak,
        DeleteWeakGlobalRef => references::delete_weak,
        IsSameObject => references::is_same,
        GetObjectRefType => references::kind,
        MonitorEnter => references::enter_monitor,
        MonitorExit => references::exit_monitor,

        GetMethodID => calls::find_instance,
        GetStaticMethodID => calls::find_static,
        FromReflectedMethod => bridge::members::method_of,
        ToReflectedMethod => calls::to_reflected,

        GetFieldID => fields::find_instance,
        GetStaticFieldID => fields::find_static,
        FromReflectedField => fields::from_reflected,
        ToReflectedField => fields::to_reflected,
        GetObjectField * FIELD_TYPES => fields::get,
        SetObjectField * FIELD_TYPES => fields::set,
        GetStaticObjectField * FIELD_TYPES => fields::get_static,
        SetStaticObjectField * FIELD_TYPES => fields::set_static,

        NewString => strings::new,
        NewStringUTF => strings::new_utf,
        GetStringLength => strings::length,
        GetStringUTFLength => strings::utf_length,
        GetStringUTFLengthAsLong => strings::long_utf_length,
        GetStringChars => strings::chars,
        GetStringCritical => strings::chars,
        GetStringUTFChars => strings::utf_chars,
        ReleaseStringChars => strings::release,
        ReleaseStringCritical => strings::release,
        ReleaseStringUTFChars => strings::release,
        GetStringRegion => strings::region,
        GetStringUTFRegion => strings::utf_region,

        GetArrayLength => arrays::length,
        NewObjectArray => arrays::new_of_objects,
        GetObjectArrayElement => arrays::element,
        SetObjectArrayElement => arrays::set_element,
        NewBooleanArray => arrays::new::<{ ElementType::Boolean as usize }>,
        NewByteArray => arrays::new::<{ ElementType::Byte as usize }>,
        NewCharArray => arrays::new::<{ ElementType::Char as usize }>,
        NewShortArray => arrays::new::<{ ElementType::Short as usize }>,
        NewIntArray => arrays::new::<{ ElementType::Int as usize }>,
        NewLongArray => arrays::new::<{ ElementType::Long as usize }>,
        NewFloatArray => arrays::new::<{ ElementType::Float as usize }>,
        NewDoubleArray => arrays::new::<{ ElementType::Double as usize }>,
        GetBooleanArrayElements * PRIMITIVES => arrays::elements,
        ReleaseBooleanArrayElements * PRIMITIVES => arrays::release_elements,
        GetBooleanArrayRegion * PRIMITIVES => arrays::region,
        SetBooleanArrayRegion * PRIMITIVES => arrays::set_region,
        GetPrimitiveArrayCritical => arrays::enter_critical,
        ReleasePrimitiveArrayCritical => arrays::exit_critical,
        NewDirectByteBuffer => arrays::new_buffer,
        GetDirectBufferAddress => arrays::buffer_address,
        GetDirectBufferCapacity => arrays::buffer_capacity,
    }
    bare! {
        ExceptionCheck => throwing::check,
        ExceptionOccurred => throwing::occurred,
        ExceptionDescribe => throwing::describe,
        ExceptionClear => throwing::clear,
        PushLocalFrame => references::push_frame,
        PopLocalFrame => references::pop_frame,
        DeleteLocalRef => references::delete_local,
    }
    calling! {
        NewObject, 3 => construct,
        CallObjectMethod * RESULT_TYPES, 3 => call_virtual,
        CallNonvirtualObjectMethod * RESULT_TYPES, 4 => call_nonvirtual,
        CallStaticObjectMethod * RESULT_TYPES, 3 => call_static,
    }
    table
};

#[test]
fn every_function_is_filled_in() {
    let empty: Vec<_> = (slot!(GetVersion)..LENGTH).filter(|&slot| TABLE.0[slot].0.is_null()).collect();
    assert!(empty.is_empty(), "{empty:?}");
}
