//! JNI's local, global and weak references, and its monitors.

use std::ptr::null_mut;

use jni_sys::{JNI_ERR, JNI_OK, jobjectRefType};
use runtime::{Fp, Global, Object, Result, Thread, Weak, monitors};

use crate::boundary::{Done, Leaving};
use crate::c_data::{Handle, RawHandle};
use crate::env::{self, Env};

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
        env::push_frame(thread.handle_mark());
    }
    status
}

/// `PopLocalFrame`.
pub(crate) extern "C" fn pop_frame(env: Env, result: Handle) -> RawHandle {
    env.in_vm(|thread| {
        Leaving { thread, mark: env::pop_frame().unwrap_or(thread.handle_mark()) }.keeping(result.peek())
    })
}

/// `DeleteLocalRef`.
pub(crate) extern "C" fn delete_local(env: Env, handle: Handle) {
    env.in_vm(|thread| {
        if let Some(object) = handle.peek() {
            thread.delete_handle(object, env::frame_start().unwrap_or(thread.handle_mark()));
        }
    });
}

/// `NewLocalRef`. Every result gets a new handle.
pub(crate) fn new_local(_: &Thread, object: Option<Object>) -> Option<Object> {
    object
}

/// `NewGlobalRef`.
pub(crate) fn new_global(_: &Thread, object: Option<Object>) -> RawHandle {
    object.map_or(null_mut(), |object| Global::new(object).into_ptr())
}

/// `NewWeakGlobalRef`.
pub(crate) fn new_weak(_: &Thread, object: Option<Object>) -> RawHandle {
    object.map_or(null_mut(), |object| Weak::new(object).into_ptr())
}

/// `DeleteGlobalRef`.
pub(crate) fn delete_global(_: &Thread, handle: Handle) {
    handle.delete_global();
}

/// `DeleteWeakGlobalRef`.
pub(crate) fn delete_weak(_: &Thread, handle: Handle) {
    handle.delete_weak();
}

/// `IsSameObject`.
pub(crate) fn is_same(_: &Thread, first: Option<Object>, second: Option<Object>) -> bool {
    first == second
}

/// `GetObjectRefType`.
pub(crate) fn kind(_: &Thread, handle: Handle) -> i32 {
    let handle = handle.raw();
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
    monitors::enter(thread, object, Fp::NONE).map(|()| Done)
}

/// `MonitorExit`.
pub(crate) fn exit_monitor(thread: &Thread, object: Object) -> Result<Done> {
    monitors::exit(thread, object, Fp::NONE).map(|()| Done)
}
