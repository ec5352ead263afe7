//! Stack traces as text, made without running Java code: for the reports of a VM that fails.

use classfile::{Bci, mutf8};
use runtime::{Method, Object, Thread, exceptions, vm};

const MAX_CAUSES: usize = 8;

/// Writes to a standard stream, which may block or be closed.
pub fn print(thread: &Thread, mut stream: impl std::io::Write + Send, text: &str) {
    _ = thread.blocking(|| stream.write_all(text.as_bytes()).and_then(|()| stream.flush()));
}

/// A line of a stack trace: `java.lang.Thread.run(java.base/Thread.java:840)`.
pub fn location(method: &Method, bci: Bci) -> String {
    let module = method.class.module.name().map_or(String::new(), |name| format!("{name}/"));
    let source = match (method.class.source_file().map(mutf8::to_string_lossy), method.line_at(bci)) {
        _ if method.is_native() => "Native Method".into(),
        (None, _) => "Unknown Source".into(),
        (Some(file), None) => file.to_string(),
        (Some(file), Some(line)) => format!("{file}:{line}"),
    };
    format!("{}.{}({module}{source})", method.class, mutf8::to_string_lossy(method.name))
}

/// The pending exception with its stack trace and its causes.
pub fn take_exception_text(thread: &Thread) -> String {
    let known = vm().known();
    let cause = |&exception: &Object| exception.get_object(thread, known.throwable_cause).filter(|&it| it != exception);
    let describe = |exception: Object| {
        let backtrace = exception.get_object(thread, known.throwable_backtrace);
        let frames = backtrace.into_iter().flat_map(|backtrace| exceptions::backtrace_frames(thread, backtrace));
        let lines = frames.into_iter().map(|(method, bci)| format!("\n\tat {}", location(method, bci)));
        exceptions::describe_exception(thread, exception) + &lines.collect::<String>()
    };
    let chain = std::iter::successors(thread.take_exception(), cause).take(MAX_CAUSES);
    chain.map(describe).collect::<Vec<_>>().join("\nCaused by: ")
}
