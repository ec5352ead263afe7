//! What the JDK's C code needs of a VM for its own work.

use std::ffi::c_char;

use bridge::primitives::primitive_named;
use parking_lot::{Condvar, Mutex};
use runtime::{Definition, exceptions, strings, vm};

use crate::boundary::{FromC, Text};
use crate::c_data::{CArray, CText, Handle, RawHandle};
use crate::env::Env;
use crate::foreign::{CFunction, LoadedLibrary, exported};
use crate::{classes, invocation, libraries};

/// A reentrant lock for C code, which enters and exits it in separate calls.
#[derive(Default)]
struct RawMonitor {
    /// The thread that holds it, and how often.
    owner: Mutex<(Env, usize)>,
    released: Condvar,
}

exported! {
    extern "C" fn JVM_LoadLibrary(path: CText, throws: u8) -> Option<LoadedLibrary> {
        let library = libraries::open(path.get()?);
        if let Err(reason) = &library
            && throws != 0
        {
            Env::current().serve(|thread| _ = exceptions::throw(thread, exceptions::UNSATISFIED_LINK, reason));
        }
        library.ok()
    }

    extern "C" fn JVM_LoadZipLibrary() -> Option<LoadedLibrary> {
        libraries::open_in_jdk("libzip.so").ok()
    }

    extern "C" fn JVM_UnloadLibrary(library: LoadedLibrary) {
        libraries::close(library);
    }

    extern "C" fn JVM_FindLibraryEntry(library: Option<LoadedLibrary>, symbol: CText) -> Option<CFunction> {
        LoadedLibrary::find(library, symbol.get()?)
    }

    extern "C" fn JVM_IsSupportedJNIVersion(version: i32) -> bool {
        invocation::supported_versions().any(|supported| supported == version)
    }

    /// The JDK's libraries are always files of their own.
    extern "C" fn JVM_IsStaticallyLinked() -> bool {
        false
    }

    /// A path needs no conversion on Linux.
    extern "C" fn JVM_NativePath(path: *mut c_char) -> *mut c_char {
        path
    }

    extern "C" fn JVM_RawMonitorCreate() -> Box<RawMonitor> {
        Box::default()
    }

    extern "C" fn JVM_RawMonitorDestroy(_: Option<Box<RawMonitor>>) {}

    extern "C" fn JVM_RawMonitorEnter(monitor: &RawMonitor) -> i32 {
        let mut owner = monitor.owner.lock();
        monitor.released.wait_while(&mut owner, |&mut (thread, depth)| depth > 0 && thread != Env::current());
        *owner = (Env::current(), owner.1 + 1);
        jni_sys::JNI_OK
    }

    extern "C" fn JVM_RawMonitorExit(monitor: &RawMonitor) {
        monitor.owner.lock().1 -= 1;
        monitor.released.notify_one();
    }

    extern "C" fn JVM_FindClassFromBootLoader(env: Env, name: CText) -> RawHandle {
        env.serve(|thread| {
            let name = Text::from_c(thread, name)?;
            vm().universe.boot_loader.load(thread, name)?.map(|class| class.mirror(thread)).transpose()
        })
    }

    extern "C" fn JVM_FindClassFromCaller(env: Env, name: CText, initializes: u8, loader: Handle) -> RawHandle {
        env.serve(|thread| {
            let (text, loader) = (Text::from_c(thread, name)?, loader.object(thread));
            let class = os::with_standard_arithmetic(|| runtime::Loader::of(thread, loader).load(thread, text))?;
            let class =
                class.ok_or_else(|| exceptions::throw(thread, exceptions::CLASS_NOT_FOUND, classfile::mutf8::to_string_lossy(text)))?;
            if initializes != 0 {
                os::with_standard_arithmetic(|| class.initialize(thread))?;
            }
            class.mirror(thread)
        })
    }

    extern "C" fn JVM_FindPrimitiveClass(env: Env, name: CText) -> RawHandle {
        env.serve(|thread| {
            let name = Text::from_c(thread, name)?;
            primitive_named(name).map(|class| class.mirror(thread)).transpose()
        })
    }

    extern "C" fn JVM_DefineClassWithSource(
        env: Env,
        name: CText,
        loader: Handle,
        bytes: CArray<u8>,
        length: i32,
        domain: Handle,
        source: CText,
    ) -> RawHandle {
        env.serve(|thread| {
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
    extern "C" fn JVM_GetManagement() -> &'static [Option<extern "C" fn() -> i32>; 3] {
        extern "C" fn version() -> i32 {
            0x2000_0000 | natives::management_version() << 16
        }
        &[None, None, Some(version)]
    }

    /// The time since the heap was last collected whole, in milliseconds. RMI collects when that grows too long.
    extern "C" fn JVM_MaxObjectInspectionAge() -> i64 {
        let [_, full] = *vm().pauses.last.lock();
        full.map_or(vm().started, |pause| pause.end).elapsed().as_millis() as i64
    }

    /// Whether a cgroup limits the process's memory.
    extern "C" fn JVM_IsContainerized() -> bool {
        use os::resources::{Scope, memory};
        memory(vm().options.resource_scope) < memory(Scope::Machine)
    }

    /// Whether the library may read the container's limits.
    extern "C" fn JVM_IsUseContainerSupport() -> bool {
        vm().options.resource_scope == os::resources::Scope::Container
    }

    extern "C" fn JVM_GetTemporaryDirectory(env: Env) -> RawHandle {
        env.serve(|thread| strings::new_string(thread, "/tmp"))
    }
}
