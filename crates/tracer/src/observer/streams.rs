//! Notices the program's use of its standard streams, by watching the JDK's methods for it. The streams themselves
//! stay as they are, and each write has its exact place among the steps.

use runtime::{Frame, Method, Object, Thread};

pub(super) enum StreamUse {
    Read,
    Write(Vec<u8>),
}

/// Whether calls of this method may be transfers.
pub(super) fn transfers(method: &Method) -> bool {
    matches!(
        (method.class.name, method.name),
        (b"java/io/FileOutputStream", b"write") | (b"java/io/FileInputStream", b"read")
    )
}

/// What a frame of such a method is about to do to a standard stream.
pub(super) fn transfer(thread: &Thread, frame: Frame) -> Option<StreamUse> {
    let method = frame.method();
    let field = |object: Object, class: &runtime::Class| Some(object.get_field(thread, class.field_named("fd")?));
    let descriptor = field(frame.reference(thread, 0)?, method.class)?.object()?;
    let int = |slot| frame.bits(slot) as u32 as usize;
    let bytes = match (field(descriptor, descriptor.class())?.int(), method.name, method.descriptor) {
        (0, b"read", _) => return Some(StreamUse::Read),
        (1 | 2, b"write", b"(I)V") => vec![int(1) as u8],
        (1 | 2, b"write", b"([B)V") => Object::read_bytes([frame.reference(thread, 1)?], |[bytes]| bytes.to_vec()),
        (1 | 2, b"write", b"([BII)V") => {
            let range = int(2)..int(2) + int(3);
            Object::read_bytes([frame.reference(thread, 1)?], |[bytes]| bytes.get(range).map(<[u8]>::to_vec))?
        }
        _ => return None,
    };
    Some(StreamUse::Write(bytes))
}
