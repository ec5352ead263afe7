//! The parts of the JDK that rjvm does not support. Their native methods throw an error that names the part.

use bridge::{ClassNatives, natives};
use runtime::{Method, Object, Result, Thread};

/// What the natives are for that are not written in Rust, by the start of their classes' names.
const FEATURES: [(&str, &str); 8] = [
    ("jdk/jfr/", "Java Flight Recorder (JFR)"),
    ("sun/instrument/", "JVMTI and agents"),
    ("jdk/internal/foreign/abi/", "the foreign-function linker"),
    ("jdk/internal/invoke/", "the foreign-function linker"),
    ("jdk/vm/ci/", "the JVM compiler interface (JVMCI)"),
    ("sun/management/", "HotSpot's internal counters"),
    ("com/sun/management/internal/HotSpotDiagnostic", "heap dumps"),
    ("com/sun/management/internal/Flag", "changing the VM's options"),
];

pub(crate) const NATIVES: &[ClassNatives] = natives! {
    // `Linker.nativeLinker` then throws what it is specified to, and libraries that probe for it go on without.
    "jdk/internal/vm/ForeignLinkerSupport" { "isSupported0" => |_: &Thread| false }
    // An agent's properties stay empty, as there are no agents.
    "jdk/internal/vm/VMSupport" { "initAgentProperties" => |_: &Thread, properties: Object| properties }
};

/// The unsupported feature that the natives of a class belong to.
pub fn feature_of(class: &[u8]) -> Option<&'static str> {
    FEATURES.into_iter().find(|(start, _)| class.starts_with(start.as_bytes())).map(|(_, feature)| feature)
}

/// Throws if `method`, a native method of the JDK, belongs to an unsupported feature.
pub fn check(thread: &Thread, method: &Method) -> Result<()> {
    feature_of(method.class.name).map_or(Ok(()), |feature| Err(bridge::errors::unsupported(thread, feature)))
}
