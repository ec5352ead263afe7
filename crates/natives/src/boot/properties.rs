//! The system properties that come from the VM and its command line. `libjava` finds those of the platform.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use classloader::Change;
use runtime::{Object, Result, Thread, vm};

use crate::jni;

/// Makes a string from the bytes of a path, an argument or a variable, which are in the locale's encoding.
pub(crate) fn os_string(thread: &Thread, text: &OsStr) -> Result<Object> {
    if text.is_ascii() {
        thread.new_string_mutf8(text.as_bytes())
    } else {
        jni::platform_string(thread, text.as_bytes())
    }
}

/// Makes a `String[]` with [`os_string`].
pub(crate) fn os_strings(thread: &Thread, texts: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Object> {
    let strings = texts.into_iter().map(|text| os_string(thread, text.as_ref()).map(Some));
    thread.new_object_array(vm().known().string, &strings.collect::<Result<Vec<_>>>()?)
}

/// `SystemProps.Raw.vmProperties`: names and values in turn, of which the library keeps the last for each name.
pub(crate) fn vm_properties(thread: &Thread) -> Result<Object> {
    let jdk = &vm().jdk;
    let defaults: [(&str, OsString); _] = [
        ("java.home", jdk.home().into()),
        ("java.class.path", OsString::new()),
        ("java.library.path", library_path()),
        ("sun.boot.library.path", jdk.library_directory().into()),
        ("java.vm.specification.name", "Java Virtual Machine Specification".into()),
        ("java.vm.specification.vendor", "Oracle Corporation".into()),
        ("java.vm.specification.version", jdk.feature_version().to_string().into()),
        ("java.vm.name", "rjvm".into()),
        ("java.vm.vendor", "The rjvm project".into()),
        ("java.vm.version", env!("CARGO_PKG_VERSION").into()),
        ("java.vm.info", "interpreted mode".into()),
        ("jdk.debug", "release".into()),
    ];
    let text_through_jni = jdk.has(Change::ForeignTextShaping).then(|| ("sun.font.layout.ffm", "false".into()));
    let defaults = defaults.iter().chain(&text_through_jni).flat_map(|(name, value)| [OsStr::new(name), value]);
    let given = vm().options.properties.iter().flat_map(|(name, value)| [name.as_os_str(), value]);
    os_strings(thread, defaults.chain(given))
}

/// `LD_LIBRARY_PATH`, and then the directories in which distributions install JNI libraries.
fn library_path() -> OsString {
    let mut path = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    if !path.is_empty() {
        path.push(":");
    }
    let triplet = format!("{}-linux-gnu", env::consts::ARCH);
    path.push(format!(
        "/usr/java/packages/lib:/usr/lib/{triplet}/jni:/lib/{triplet}:/usr/lib/{triplet}:/usr/lib/jni:\
         /usr/lib64:/lib64:/lib:/usr/lib"
    ));
    path
}
