//! The C libraries that are loaded. The JDK's `NativeLibraries` decides which, and runs their `JNI_OnLoad`.

use std::ffi::{CStr, CString};
use std::os::unix::ffi::OsStrExt;

use os::SharedLibrary;
use parking_lot::Mutex;
use runtime::{Object, Result, Thread, Thrown, exceptions, vm};

use crate::boundary::{Env, Handle};

/// The JDK's own libraries, in the order of loading. Natives of the boot loader are found here without running Java
/// code, which cannot run yet when the first ones are needed.
static JDK_LIBRARIES: Mutex<Vec<SharedLibrary>> = Mutex::new(Vec::new());

/// Loads a library, or gives the dynamic linker's message.
pub(crate) fn open(path: &CStr) -> std::result::Result<SharedLibrary, String> {
    // SAFETY: running the library is what the program asked for.
    let library = unsafe { SharedLibrary::open(path) };
    let library = library.map_err(|reason| format!("{}: {reason}", path.to_string_lossy()))?;
    log::debug!("loaded library {}", path.to_string_lossy());
    if path.to_bytes().starts_with(vm().jdk.library_directory().as_os_str().as_bytes()) {
        JDK_LIBRARIES.lock().push(library);
    }
    Ok(library)
}

/// Loads one of the JDK's libraries by its file name.
pub(crate) fn open_in_jdk(name: &str) -> std::result::Result<SharedLibrary, String> {
    let path = vm().jdk.library_directory().join(name);
    open(&CString::new(path.as_os_str().as_bytes()).map_err(|error| error.to_string())?)
}

/// # Safety
/// Whoever opened the library is done with it.
pub(crate) unsafe fn close(library: SharedLibrary) {
    let mut libraries = JDK_LIBRARIES.lock();
    libraries.iter().rposition(|&other| other == library).map(|position| libraries.remove(position));
    drop(libraries);
    // SAFETY: the caller's promise.
    unsafe { library.close() };
}

/// Loads the library with the natives of `java.lang` and `java.io`.
pub fn load_libjava(thread: &Thread) -> Result<()> {
    bridge::platform_text::set_decoder(platform_string);
    open_in_jdk("libjava.so").map(drop).map_err(|reason| thread.throw(exceptions::UNSATISFIED_LINK, reason))
}

/// Looks for a symbol in the JDK's loaded libraries. The newest is the likeliest to have it.
pub(crate) fn find_in_jdk(symbol: &CStr) -> Option<usize> {
    // A copy, since `dlsym` waits for libraries that are being loaded, whose initialisers may load others.
    let libraries = JDK_LIBRARIES.lock().clone();
    // SAFETY: the JDK unloads none of its libraries.
    libraries.into_iter().rev().find_map(|library| unsafe { SharedLibrary::find(Some(library), symbol) })
}

/// Makes a string from text in the platform's encoding, as the JDK's C code does.
fn platform_string(thread: &Thread, text: &[u8]) -> Result<Object> {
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
