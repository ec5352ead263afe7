//! The C libraries that are loaded. The JDK's `NativeLibraries` decides which, and runs their `JNI_OnLoad`.

use std::ffi::{CStr, CString};
use std::os::unix::ffi::OsStrExt;

use parking_lot::Mutex;
use runtime::{Object, Result, Thread, exceptions, vm};

use crate::foreign::{CFunction, LoadedLibrary};

/// The JDK's own libraries, in the order of loading. Natives of the boot loader are found here without running Java
/// code, which cannot run yet when the first ones are needed.
static JDK_LIBRARIES: Mutex<Vec<LoadedLibrary>> = Mutex::new(Vec::new());

/// Loads a library, or gives the dynamic linker's message.
pub(crate) fn open(path: &CStr) -> std::result::Result<LoadedLibrary, String> {
    let library = LoadedLibrary::open(path).map_err(|reason| format!("{}: {reason}", path.to_string_lossy()))?;
    log::debug!("loaded library {}", path.to_string_lossy());
    if path.to_bytes().starts_with(vm().jdk.library_directory().as_os_str().as_bytes()) {
        JDK_LIBRARIES.lock().push(library);
    }
    Ok(library)
}

/// Loads one of the JDK's libraries by its file name.
pub(crate) fn open_in_jdk(name: &str) -> std::result::Result<LoadedLibrary, String> {
    let path = vm().jdk.library_directory().join(name);
    open(&CString::new(path.as_os_str().as_bytes()).map_err(|error| error.to_string())?)
}

/// Undoes one [`open`].
pub(crate) fn close(library: LoadedLibrary) {
    let mut libraries = JDK_LIBRARIES.lock();
    libraries.iter().rposition(|&other| other == library).map(|position| libraries.remove(position));
    drop(libraries);
    library.close();
}

/// Loads the library with the natives of `java.lang` and `java.io`.
pub fn load_libjava(thread: &Thread) -> Result<()> {
    bridge::platform_text::set_decoder(platform_string);
    open_in_jdk("libjava.so")
        .map(drop)
        .map_err(|reason| exceptions::throw(thread, exceptions::UNSATISFIED_LINK, reason))
}

/// Looks for a symbol in the JDK's loaded libraries. The newest is the likeliest to have it.
pub(crate) fn find_in_jdk(symbol: &CStr) -> Option<CFunction> {
    // A copy, since `dlsym` waits for libraries that are being loaded, whose initialisers may load others.
    let libraries = JDK_LIBRARIES.lock().clone();
    libraries.into_iter().rev().find_map(|library| LoadedLibrary::find(Some(library), symbol))
}

/// Makes a string from text in the platform's encoding, as the JDK's C code does.
fn platform_string(thread: &Thread, text: &[u8]) -> Result<Object> {
    let missing = || exceptions::throw(thread, exceptions::UNSATISFIED_LINK, "JNU_NewStringPlatform");
    let function = find_in_jdk(c"JNU_NewStringPlatform").ok_or_else(missing)?;
    function.new_platform_string(thread, CStr::from_bytes_until_nul(&[text, b"\0"].concat()).unwrap_or_default())
}
