//! The specification's names for codes that several views show.

use classfile::stack_map::FrameForm;

/// The name of a type annotation's `target_type` (JVMS §4.7.20), which the reader has checked.
pub(crate) fn target_type_name(target_type: u8) -> &'static str {
    let (first, names) = match target_type {
        ..0x10 => (0x00, "CLASS_TYPE_PARAMETER METHOD_TYPE_PARAMETER"),
        0x10..0x40 => (
            0x10,
            "CLASS_EXTENDS CLASS_TYPE_PARAMETER_BOUND METHOD_TYPE_PARAMETER_BOUND FIELD METHOD_RETURN \
             METHOD_RECEIVER METHOD_FORMAL_PARAMETER THROWS",
        ),
        0x40.. => (
            0x40,
            "LOCAL_VARIABLE RESOURCE_VARIABLE EXCEPTION_PARAMETER INSTANCEOF NEW CONSTRUCTOR_REFERENCE \
             METHOD_REFERENCE CAST CONSTRUCTOR_INVOCATION_TYPE_ARGUMENT METHOD_INVOCATION_TYPE_ARGUMENT \
             CONSTRUCTOR_REFERENCE_TYPE_ARGUMENT METHOD_REFERENCE_TYPE_ARGUMENT",
        ),
    };
    names.split(' ').nth((target_type - first).into()).unwrap_or("???")
}

/// The name of a `type_path_kind` (JVMS §4.7.20.2).
pub(crate) fn path_step_name(kind: u8) -> &'static str {
    ["ARRAY", "INNER_TYPE", "WILDCARD", "TYPE_ARGUMENT"].get(usize::from(kind)).unwrap_or(&"???")
}

/// Bytes as pairs of hexadecimal digits.
pub(crate) fn hex_digits(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}

/// The name of a stack map frame's form (JVMS §4.7.4).
pub(crate) fn frame_form(form: FrameForm) -> &'static str {
    match form {
        FrameForm::Same => "same",
        FrameForm::SameLocalsOneStackItem => "same_locals_1_stack_item",
        FrameForm::SameLocalsOneStackItemExtended => "same_locals_1_stack_item_frame_extended",
        FrameForm::Chop => "chop",
        FrameForm::SameExtended => "same_frame_extended",
        FrameForm::Append => "append",
        FrameForm::Full => "full_frame",
    }
}
