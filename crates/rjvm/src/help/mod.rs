//! The texts of `--help` and `--version`. Neither boots the JDK.

use classloader::Jdk;

use crate::console::Stream;

/// `--help`.
pub const USAGE: &str = include_str!("usage.txt");
/// `--help-extra`.
pub const EXTRA: &str = include_str!("extra.txt");

/// The options that the two texts describe, for suggestions.
pub fn option_names() -> impl Iterator<Item = &'static str> {
    let lines = USAGE.lines().chain(EXTRA.lines()).filter(|line| line.starts_with("  -"));
    let words = lines.flat_map(|line| line.split_whitespace().take_while(|word| word.starts_with('-')));
    words.filter_map(|word| word.split([',', '=', '[']).next())
}

/// The three lines of `-version` (to stderr) or `--version` (to stdout), shaped as build tools expect them.
pub fn version(jdk: &Jdk, stream: Stream) -> String {
    let build = runtime_version(jdk);
    // Of `NUMBER-PRERELEASE+BUILD-OPTIONAL`, the first two parts.
    let version = build.split('+').take(1).flat_map(|rest| rest.split('-').take(2)).collect::<Vec<_>>().join("-");
    let first = match stream {
        Stream::Stdout => format!("openjdk {version}"),
        Stream::Stderr => format!("openjdk version \"{version}\""),
    };
    let spaced = |key| jdk.release_value(key).map(|value| format!(" {value}")).unwrap_or_default();
    let long_term = if build.contains("-LTS") { " LTS" } else { "" };
    format!(
        "{first}{}{long_term}\nOpenJDK Runtime Environment{} (build {build})\n{}",
        spaced("JAVA_VERSION_DATE"),
        spaced("IMPLEMENTOR_VERSION"),
        own_version(),
    )
}

/// The last line of [`version`].
pub fn own_version() -> String {
    let dispatch = if steps::USES_TAIL_CALLS { "tail calls" } else { "dispatch loop" };
    format!("rjvm 64-Bit VM (build {}, interpreted mode, {dispatch})\n", env!("CARGO_PKG_VERSION"))
}

/// The line of `-fullversion` or `--full-version`.
pub fn full_version(jdk: &Jdk, stream: Stream) -> String {
    match stream {
        Stream::Stdout => format!("openjdk {}\n", runtime_version(jdk)),
        Stream::Stderr => format!("openjdk full version \"{}\"\n", runtime_version(jdk)),
    }
}

/// The `release` file of a `jlink` image has only the short version.
fn runtime_version(jdk: &Jdk) -> &str {
    jdk.release_value("JAVA_RUNTIME_VERSION").unwrap_or(jdk.version())
}
