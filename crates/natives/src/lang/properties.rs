//! The system properties that come from the VM and its command line. `libjava` finds those of the platform.

use std::env;
use std::ffi::{OsStr, OsString};

use bridge::platform_text::os_strings;
use classloader::Change;
use runtime::{Object, Result, Thread, vm};

const BOOT_LIBRARY_PATH: &str = "sun.boot.library.path";

/// `SystemProps.Raw.vmProperties`: names and values in turn, of which the library keeps the last for each name.
pub(crate) fn vm_properties(thread: &Thread) -> Result<Object> {
    let jdk = &vm().jdk;
    let options = &vm().options;
    let mut boot_libraries = OsString::from(jdk.library_directory());
    for (_, directory) in options.properties.iter().filter(|(name, _)| name == BOOT_LIBRARY_PATH) {
        boot_libraries.extend([OsStr::new(":"), directory]);
    }
    let defaults: [(&str, Option<OsString>); _] = [
        ("java.home", Some(jdk.home().into())),
        ("java.class.path", Some(OsString::new())),
        ("java.library.path", Some(library_path())),
        ("sun.font.layout.ffm", jdk.has(Change::ForeignTextShaping).then(|| "false".into())),
    ];
    // `-D` neither changes these nor sets the ones that have no value.
    let read_only: [(&str, Option<OsString>); _] = [
        (BOOT_LIBRARY_PATH, Some(boot_libraries)),
        ("java.vm.specification.name", Some("Java Virtual Machine Specification".into())),
        ("java.vm.specification.vendor", Some("Oracle Corporation".into())),
        ("java.vm.specification.version", Some(jdk.feature_version().to_string().into())),
        ("java.vm.name", Some("rjvm".into())),
        ("java.vm.vendor", Some("The rjvm project".into())),
        ("java.vm.version", Some(env!("CARGO_PKG_VERSION").into())),
        ("java.vm.info", Some("interpreted mode".into())),
        ("java.vm.compressedOopsMode", None),
        ("sun.management.compiler", None),
        ("jdk.debug", Some("release".into())),
        ("jdk.boot.class.path.append", Some(options.boot_class_path.clone()).filter(|path| !path.is_empty())),
    ];
    let own = defaults.iter().chain(&read_only).filter_map(|(name, value)| Some([OsStr::new(name), value.as_ref()?]));
    let given = options.properties.iter().filter(|(name, _)| read_only.iter().all(|(fixed, _)| name != fixed));
    os_strings(thread, own.chain(given.map(|(name, value)| [name.as_os_str(), value])).flatten())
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
