//! The invocation interface: the `JavaVM*`, through which C code finds a thread's `JNIEnv*` or attaches the thread.

use std::ffi::c_void;
use std::io::Write;

use bridge::exit::is_exiting;
use bridge::lifecycle::{self, ThreadKind};
use classfile::mutf8;
use jni_sys::{JNI_EDETACHED, JNI_EEXIST, JNI_ENOMEM, JNI_ERR, JNI_EVERSION, JNI_OK};
use runtime::{Global, Thread, Vm, vm};

use crate::boundary::Done;
use crate::c_data::{AttachArguments, Out};
use crate::env::{self, Env};
use crate::foreign::exported;

/// Each version of JNI, with the JDK that brought it.
const VERSIONS: [(i32, u16); 11] = [
    (jni_sys::JNI_VERSION_1_1, 1),
    (jni_sys::JNI_VERSION_1_2, 2),
    (jni_sys::JNI_VERSION_1_4, 4),
    (jni_sys::JNI_VERSION_1_6, 6),
    (jni_sys::JNI_VERSION_1_8, 8),
    (jni_sys::JNI_VERSION_9, 9),
    (jni_sys::JNI_VERSION_10, 10),
    (jni_sys::JNI_VERSION_19, 19),
    (jni_sys::JNI_VERSION_20, 20),
    (jni_sys::JNI_VERSION_21, 21),
    (jni_sys::JNI_VERSION_24, 24),
];

/// The top bits of the version numbers by which `GetEnv` is asked for JVMTI.
const JVMTI_INTERFACE: i32 = 0x3;

/// `JNIInvokeInterface`. Each function takes the `JavaVM*` first.
#[repr(C)]
pub(crate) struct Functions {
    reserved: [usize; 3],
    destroy: extern "C" fn(JavaVm) -> i32,
    attach: extern "C" fn(JavaVm, Out<Env>, Option<&AttachArguments>) -> i32,
    detach: extern "C" fn(JavaVm) -> i32,
    get_env: extern "C" fn(JavaVm, Out<Env>, i32) -> i32,
    attach_as_daemon: extern "C" fn(JavaVm, Out<Env>, Option<&AttachArguments>) -> i32,
}

type JavaVm = &'static &'static Functions;

static JAVA_VM: &Functions =
    &Functions { reserved: [0; 3], destroy, attach: attach_as_user, detach, get_env, attach_as_daemon };

/// The versions that the JDK's own VM has, oldest first.
pub(crate) fn supported_versions() -> impl Iterator<Item = i32> {
    let jdk = vm().jdk.feature_version();
    VERSIONS.into_iter().filter(move |&(_, since)| jdk >= since.into()).map(|(version, _)| version)
}

/// `GetVersion`.
pub(crate) fn version(_: &Thread) -> i32 {
    supported_versions().max().unwrap_or_default()
}

/// `GetJavaVM`.
pub(crate) fn java_vm(_: &Thread, result: Out<JavaVm>) -> Done {
    result.set(&JAVA_VM);
    Done
}

extern "C" fn get_env(_: JavaVm, result: Out<Env>, version: i32) -> i32 {
    if version >> 28 == JVMTI_INTERFACE {
        _ = writeln!(std::io::stderr(), "rjvm: a native library asked for JVMTI, which rjvm does not support");
    }
    let is_supported = supported_versions().any(|supported| supported == version);
    result.set(Thread::current().filter(|_| is_supported).map_or(Env::NULL, |_| Env::current()));
    match Thread::current() {
        None => JNI_EDETACHED,
        Some(_) if is_supported => JNI_OK,
        Some(_) => JNI_EVERSION,
    }
}

extern "C" fn attach_as_user(_: JavaVm, result: Out<Env>, arguments: Option<&AttachArguments>) -> i32 {
    attach(result, arguments, ThreadKind::User)
}

extern "C" fn attach_as_daemon(_: JavaVm, result: Out<Env>, arguments: Option<&AttachArguments>) -> i32 {
    attach(result, arguments, ThreadKind::Daemon)
}

fn attach(result: Out<Env>, arguments: Option<&AttachArguments>, kind: ThreadKind) -> i32 {
    if Thread::current().is_none() {
        if is_exiting() {
            return JNI_ERR;
        }
        let arguments = arguments.filter(|arguments| supported_versions().any(|version| version == arguments.version));
        let name =
            arguments.and_then(|arguments| arguments.name.get()).map(|name| mutf8::to_string_lossy(name.to_bytes()));
        let join =
            |group: Option<&Global>| os::with_standard_arithmetic(|| lifecycle::attach(name.as_deref(), group, kind));
        let attached = arguments.map_or_else(|| join(None), |arguments| arguments.group.with_global(join));
        let Some(thread) = attached else { return JNI_ENOMEM };
        env::reset(Some(thread.handle_mark()));
        thread.enter_blocked();
    }
    result.set(Env::current());
    JNI_OK
}

extern "C" fn detach(_: JavaVm) -> i32 {
    let Some(thread) = Thread::current() else { return JNI_OK };
    if thread.frames().next().is_some() {
        return JNI_ERR;
    }
    thread.leave_blocked();
    env::reset(None);
    os::with_standard_arithmetic(|| lifecycle::detach(thread));
    JNI_OK
}

/// The VM belongs to the `rjvm` command, which ends it.
extern "C" fn destroy(_: JavaVm) -> i32 {
    JNI_ERR
}

exported! {
    extern "C" fn JNI_GetCreatedJavaVMs(buffer: Out<JavaVm>, capacity: i32, count: Out<i32>) -> i32 {
        count.set(Vm::get().is_some().into());
        if capacity > 0 {
            buffer.set(&JAVA_VM);
        }
        JNI_OK
    }

    /// Whatever calls this has been loaded by the one VM that a process can have.
    extern "C" fn JNI_CreateJavaVM(_vm: *mut c_void, _env: *mut c_void, _arguments: *mut c_void) -> i32 {
        JNI_EEXIST
    }

    /// `arguments` starts with the version that is asked for.
    extern "C" fn JNI_GetDefaultJavaVMInitArgs(arguments: &i32) -> i32 {
        if supported_versions().skip(1).any(|version| version == *arguments) { JNI_OK } else { JNI_ERR }
    }
}
