//! JNI's local, global and weak references, and its monitors.

use std::ptr::null_mut;

use jni_sys::{JNI_ERR, JNI_OK, jobjectRefType};
use runtime::{Fp, Global, Object, Result, Thread, Weak};

use crate::boundary::{Done, Env, Handle, IntoC};

/// HotSpot's `MaxJNILocalCapacity`. It limits only what C may ask for: handles grow as they are needed.
const MAX_CAPACITY: i32 = 65_536;

/// `EnsureLocalCapacity`.
pub(crate) fn ensure_capacity(_: &Thread, capacity: i32) -> i32 {
    if (0..=MAX_CAPACITY).contains(&capacity) { JNI_OK } else { JNI_ERR }
}

/// `PushLocalFrame`.
pub(crate) extern "C" fn push_frame(env: Env, capacity: i32) -> i32 {
    let thread = env.thread();
    let status = ensure_capacity(thread, capacity);
    if status == JNI_OK {
        thread.jni_frames.borrow_mut().push(thread.handle_mark());
    }
    status
}

/// `PopLocalFrame`.
pub(crate) unsafe extern "C" fn pop_frame(env: Env, result: Handle) -> Handle {
    env.in_vm(|thread| {
        // SAFETY: C passes a live handle or null.
        let result = unsafe { Object::from_ptr(result) };
        if let Some(start) = thread.jni_frames.borrow_mut().pop() {
            thread.release_handles(start);
        }
        result.into_c(thread)
    })
}

/// `DeleteLocalRef`.
pub(crate) unsafe extern "C" fn delete_local(env: Env, handle: Handle) {
    env.in_vm(|thread| {
        // SAFETY: C passes a live handle or null.
        if let Some(object) = unsafe { Object::from_ptr(handle) } {
            let start = thread.jni_frames.borrow().last().copied();
            thread.delete_handle(object, start.unwrap_or(thread.handle_mark()));
        }
    });
}

/// `NewLocalRef`. Every result gets a new handle.
pub(crate) fn new_local(_: &Thread, object: Option<Object>) -> Option<Object> {
    object
}

/// `NewGlobalRef`.
pub(crate) fn new_global(_: &Thread, object: Option<Object>) -> Handle {
    object.map_or(null_mut(), |object| Global::new(object).into_ptr())
}

/// `NewWeakGlobalRef`.
pub(crate) fn new_weak(_: &Thread, object: Option<Object>) -> Handle {
    object.map_or(null_mut(), |object| Weak::new(object).into_ptr())
}

/// `DeleteGlobalRef`.
pub(crate) fn delete_global(_: &Thread, handle: Handle) {
    // SAFETY: C passes null or a live handle. Deleting one twice, which HotSpot forgives, finds it empty.
    unsafe {
        if Object::from_ptr(handle).is_some() {
            drop(Global::from_ptr(handle));
        }
    }
}

/// `DeleteWeakGlobalRef`.
pub(crate) fn delete_weak(_: &Thread, handle: Handle) {
    if !handle.is_null() {
        // SAFETY: C passes what `new_weak` gave it, once.
        drop(unsafe { Weak::from_ptr(handle) });
    }
}

/// `IsSameObject`.
pub(crate) fn is_same(_: &Thread, first: Option<Object>, second: Option<Object>) -> bool {
    first == second
}

/// `GetObjectRefType`.
pub(crate) fn kind(_: &Thread, handle: Handle) -> i32 {
    let kind = match handle {
        _ if handle.is_null() => jobjectRefType::JNIInvalidRefType,
        _ if Global::owns(handle) => jobjectRefType::JNIGlobalRefType,
        _ if Weak::owns(handle) => jobjectRefType::JNIWeakGlobalRefType,
        _ => jobjectRefType::JNILocalRefType,
    };
    kind as i32
}

/// `MonitorEnter`.
pub(crate) fn enter_monitor(thread: &Thread, object: Object) -> Result<Done> {
    thread.enter_monitor(object, Fp::NONE).map(|()| Done)
}

/// `MonitorExit`.
pub(crate) fn exit_monitor(thread: &Thread, object: Object) -> Result<Done> {
    thread.exit_monitor(object, Fp::NONE).map(|()| Done)
}
