//! The C libraries that are loaded. The JDK's `NativeLibraries` decides which, and runs their `JNI_OnLoad`.

use std::ffi::{CStr, CString};
use std::os::unix::ffi::OsStrExt;

use parking_lot::Mutex;
use runtime::{Object, Result, Thread, Thrown, exceptions, vm};

use super::boundary::{Env, Handle};

/// A handle from `dlopen`.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub(crate) struct Library(usize);

/// The JDK's own libraries, in the order of loading. Natives of the boot loader are found here without running Java
/// code, which cannot run yet when the first ones are needed.
static JDK_LIBRARIES: Mutex<Vec<Library>> = Mutex::new(Vec::new());

impl Library {
    pub(crate) const NONE: Self = Self(0);

    /// Loads a library, or gives the dynamic linker's message.
    pub(crate) fn open(path: &CStr) -> std::result::Result<Self, String> {
        // SAFETY: running the library's initialisers is what the program asked for.
        let library = Self(unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY) } as usize);
        if library == Self::NONE {
            // SAFETY: after a failure, `dlerror` returns this thread's message.
            let reason = unsafe { CStr::from_ptr(libc::dlerror()) };
            return Err(format!("{}: {}", path.to_string_lossy(), reason.to_string_lossy()));
        }
        log::debug!("loaded library {}", path.to_string_lossy());
        if path.to_bytes().starts_with(vm().jdk.library_directory().as_os_str().as_bytes()) {
            JDK_LIBRARIES.lock().push(library);
        }
        Ok(library)
    }

    /// Loads one of the JDK's libraries by its file name.
    pub(crate) fn open_in_jdk(name: &str) -> std::result::Result<Self, String> {
        let path = vm().jdk.library_directory().join(name);
        Self::open(&CString::new(path.as_os_str().as_bytes()).map_err(|error| error.to_string())?)
    }

    /// The address of a symbol.
    pub(crate) fn find(self, symbol: &CStr) -> Option<usize> {
        // SAFETY: the handle is from `dlopen`, or null for every library.
        Some(unsafe { libc::dlsym(self.0 as _, symbol.as_ptr()) } as usize).filter(|&address| address != 0)
    }

    pub(crate) fn close(self) {
        let mut libraries = JDK_LIBRARIES.lock();
        libraries.iter().rposition(|&library| library == self).map(|position| libraries.remove(position));
        drop(libraries);
        // SAFETY: the handle is from `dlopen`, and its user is done with it.
        unsafe { libc::dlclose(self.0 as _) };
    }
}

/// Loads the library with the natives of `java.lang` and `java.io`.
pub(crate) fn load_libjava(thread: &Thread) -> Result<()> {
    Library::open_in_jdk("libjava.so").map(drop).map_err(|reason| thread.throw(exceptions::UNSATISFIED_LINK, reason))
}

/// Looks for a symbol in the JDK's loaded libraries. The newest is the likeliest to have it.
pub(super) fn find_in_jdk(symbol: &CStr) -> Option<usize> {
    // A copy, since `dlsym` waits for libraries that are being loaded, whose initialisers may load others.
    let libraries = JDK_LIBRARIES.lock().clone();
    libraries.iter().rev().find_map(|library| library.find(symbol))
}

/// Makes a string from text in the platform's encoding, as the JDK's C code does.
pub(crate) fn platform_string(thread: &Thread, text: &[u8]) -> Result<Object> {
    let missing = || thread.throw(exceptions::UNSATISFIED_LINK, "JNU_NewStringPlatform");
    let function = find_in_jdk(c"JNU_NewStringPlatform").ok_or_else(missing)?;
    let text = [text, b"\0"].concat();
    // SAFETY: that is the function's type, and it returns a local reference or throws.
    let string = unsafe {
        let function = std::mem::transmute::<usize, unsafe extern "C" fn(Env, *const u8) -> Handle>(function);
        Object::from_ptr(thread.blocking(|| function(Env::of(thread), text.as_ptr())))
    };
    string.ok_or(Thrown)
}
