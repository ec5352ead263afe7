//! What the JDK's C code needs of a VM for its own work.

use std::ffi::{CStr, c_char, c_int};

use bridge::primitives::primitive_named;
use os::SharedLibrary;
use parking_lot::lock_api::RawReentrantMutex;
use parking_lot::{RawMutex, RawThreadId};
use runtime::{Definition, Object, Thread, exceptions, vm};

use crate::boundary::{Env, FromC, Handle, Text};
use crate::system_v::VaList;
use crate::{classes, invocation, libraries};

unsafe extern "C" {
    fn vsnprintf(buffer: *mut c_char, size: usize, format: *const c_char, arguments: *mut VaList) -> c_int;
    fn vfprintf(file: *mut libc::FILE, format: *const c_char, arguments: *mut VaList) -> c_int;
}

/// `vsnprintf`, except that a text that does not fit is an error.
#[unsafe(no_mangle)]
unsafe extern "C" fn jio_vsnprintf(
    buffer: *mut c_char,
    size: usize,
    format: *const c_char,
    list: *mut VaList,
) -> c_int {
    // SAFETY: the caller's promise is the one that `vsnprintf` needs.
    let length = unsafe { vsnprintf(buffer, size, format, list) };
    if (length as usize) < size { length } else { -1 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn jio_vfprintf(file: *mut libc::FILE, format: *const c_char, list: *mut VaList) -> c_int {
    // SAFETY: the caller's promise is the one that `vfprintf` needs.
    unsafe { vfprintf(file, format, list) }
}

#[unsafe(no_mangle)]
#[unsafe(naked)]
unsafe extern "C" fn jio_snprintf() {
    variadic_form_of!(jio_vsnprintf, after 3)
}

#[unsafe(no_mangle)]
#[unsafe(naked)]
unsafe extern "C" fn jio_fprintf() {
    variadic_form_of!(jio_vfprintf, after 2)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_LoadLibrary(path: *const c_char, throws: u8) -> Option<SharedLibrary> {
    // SAFETY: C passes a string.
    let library = libraries::open(unsafe { CStr::from_ptr(path) });
    if let (Err(reason), Some(thread)) = (&library, Thread::current().filter(|_| throws != 0)) {
        Env::of(thread).serve(|thread| _ = thread.throw(exceptions::UNSATISFIED_LINK, reason));
    }
    library.ok()
}

#[unsafe(no_mangle)]
extern "C" fn JVM_LoadZipLibrary() -> Option<SharedLibrary> {
    libraries::open_in_jdk("libzip.so").ok()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_UnloadLibrary(library: SharedLibrary) {
    // SAFETY: C is done with the library.
    unsafe { libraries::close(library) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_FindLibraryEntry(library: Option<SharedLibrary>, symbol: *const c_char) -> usize {
    // SAFETY: C passes an open library and a string.
    unsafe { SharedLibrary::find(library, CStr::from_ptr(symbol)) }.unwrap_or(0)
}

#[unsafe(no_mangle)]
extern "C" fn JVM_IsSupportedJNIVersion(version: i32) -> bool {
    invocation::supported_versions().any(|supported| supported == version)
}

/// The JDK's libraries are always files of their own.
#[unsafe(no_mangle)]
extern "C" fn JVM_IsStaticallyLinked() -> bool {
    false
}

/// A path needs no conversion on Linux.
#[unsafe(no_mangle)]
extern "C" fn JVM_NativePath(path: *mut c_char) -> *mut c_char {
    path
}

type RawMonitor = RawReentrantMutex<RawMutex, RawThreadId>;

#[unsafe(no_mangle)]
extern "C" fn JVM_RawMonitorCreate() -> Box<RawMonitor> {
    Box::new(RawMonitor::INIT)
}

#[unsafe(no_mangle)]
extern "C" fn JVM_RawMonitorDestroy(_: Option<Box<RawMonitor>>) {}

#[unsafe(no_mangle)]
extern "C" fn JVM_RawMonitorEnter(monitor: &RawMonitor) -> i32 {
    monitor.lock();
    jni_sys::JNI_OK
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_RawMonitorExit(monitor: &RawMonitor) {
    // SAFETY: C exits only a monitor that it entered.
    unsafe { monitor.unlock() }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_FindClassFromBootLoader(env: Env, name: *const c_char) -> Handle {
    env.serve(|thread| {
        // SAFETY: C passes a string.
        let name = unsafe { Text::from_c(thread, name) }?;
        vm().universe.boot_loader.load(thread, name)?.map(|class| class.mirror(thread)).transpose()
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_FindClassFromCaller(env: Env, name: *const c_char, initializes: u8, loader: Handle) -> Handle {
    env.serve(|thread| {
        // SAFETY: C passes a string and a handle.
        let (text, loader) = unsafe { (Text::from_c(thread, name)?, Option::<Object>::from_c(thread, loader)?) };
        let class = runtime::Loader::of(thread, loader).load(thread, text)?;
        let class =
            class.ok_or_else(|| thread.throw(exceptions::CLASS_NOT_FOUND, classfile::mutf8::to_string_lossy(text)))?;
        if initializes != 0 {
            class.initialize(thread)?;
        }
        class.mirror(thread)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_FindPrimitiveClass(env: Env, name: *const c_char) -> Handle {
    env.serve(|thread| {
        // SAFETY: C passes a string.
        let name = unsafe { Text::from_c(thread, name) }?;
        primitive_named(name).map(|class| class.mirror(thread)).transpose()
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_DefineClassWithSource(
    env: Env,
    name: *const c_char,
    loader: Handle,
    bytes: *const u8,
    length: i32,
    domain: Handle,
    source: *const c_char,
) -> Handle {
    // SAFETY: C passes strings and handles, or nulls.
    env.serve(|thread| unsafe {
        let source = Option::<Text>::from_c(thread, source)?.map(classfile::mutf8::to_string_lossy);
        let definition = Definition {
            name: FromC::from_c(thread, name)?,
            source: source.as_deref().or(Some("JVM_DefineClass")),
            protection_domain: FromC::from_c(thread, domain)?,
            ..Definition::default()
        };
        classes::define_as(thread, FromC::from_c(thread, loader)?, bytes, length, definition)
    })
}

/// The management libraries ask their interface for its version as they are loaded, and for nothing else, because
/// their natives are written in Rust here.
#[unsafe(no_mangle)]
extern "C" fn JVM_GetManagement() -> &'static [Option<extern "C" fn() -> i32>; 3] {
    extern "C" fn version() -> i32 {
        0x2000_0000 | natives::management_version() << 16
    }
    &[None, None, Some(version)]
}

/// The time since the heap was last collected whole, in milliseconds. RMI collects when that grows too long.
#[unsafe(no_mangle)]
extern "C" fn JVM_MaxObjectInspectionAge() -> i64 {
    let [_, full] = *vm().pauses.last.lock();
    full.map_or(vm().started, |pause| pause.end).elapsed().as_millis() as i64
}

/// Whether a cgroup limits the process's memory.
#[unsafe(no_mangle)]
extern "C" fn JVM_IsContainerized() -> bool {
    use os::resources::{Scope, memory};
    memory(vm().options.resource_scope) < memory(Scope::Machine)
}

/// Whether the library may read the container's limits.
#[unsafe(no_mangle)]
extern "C" fn JVM_IsUseContainerSupport() -> bool {
    vm().options.resource_scope == os::resources::Scope::Container
}

#[unsafe(no_mangle)]
extern "C" fn JVM_GetTemporaryDirectory(env: Env) -> Handle {
    env.serve(|thread| thread.new_string("/tmp"))
}
