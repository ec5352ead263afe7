//! Stacks as text, made without running Java code: the thread dump of SIGQUIT, and the reports of a VM that fails.

use std::fmt::Write;

use classfile::{Bci, mutf8};
use runtime::{Class, Method, MonitorWait, Object, Thread, ThreadStatus, vm};

use super::thread::{id, is_daemon, locate, name, number, status};

const MAX_CAUSES: usize = 8;

/// Writes to a standard stream, which may block or be closed.
pub(super) fn print(thread: &Thread, mut stream: impl std::io::Write, text: &str) {
    _ = thread.blocking(|| stream.write_all(text.as_bytes()).and_then(|()| stream.flush()));
}

/// A line of a stack trace: `java.lang.Thread.run(java.base/Thread.java:840)`.
pub(crate) fn location(method: &Method, bci: Bci) -> String {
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
pub(crate) fn take_exception_text(thread: &Thread) -> String {
    let known = vm().known();
    let cause = |&exception: &Object| exception.get_object(thread, known.throwable_cause).filter(|&it| it != exception);
    let describe = |exception: Object| {
        let backtrace = exception.get_object(thread, known.throwable_backtrace);
        let frames = backtrace.into_iter().flat_map(|backtrace| thread.backtrace_frames(backtrace));
        let lines = frames.into_iter().map(|(method, bci)| format!("\n\tat {}", location(method, bci)));
        thread.describe_exception(exception) + &lines.collect::<String>()
    };
    let chain = std::iter::successors(thread.take_exception(), cause).take(MAX_CAUSES);
    chain.map(describe).collect::<Vec<_>>().join("\nCaused by: ")
}

/// Prints every platform thread's stack and locks on standard output, in the shape of HotSpot's dump.
pub(super) fn print_threads(thread: &Thread) {
    let mut text = format!("Full thread dump rjvm ({} interpreted mode):\n\n", env!("CARGO_PKG_VERSION"));
    thread.stop_the_world(|threads| {
        for other in threads {
            thread.scope(|| _ = describe_thread(thread, other, &mut text));
        }
        thread.scope(|| _ = describe_deadlocks(thread, threads, &mut text));
    });
    print(thread, std::io::stdout(), &text);
}

fn describe_thread(thread: &Thread, other: &Thread, text: &mut String) -> std::fmt::Result {
    let Some(object) = thread.handle(other.carrier_ref()) else { return Ok(()) };
    let daemon = if is_daemon(thread, object) { " daemon" } else { "" };
    let (name, id, priority) = (name(thread, object), id(thread, object), number(thread, object, "priority"));
    let (activity, state) = describe_status(status(thread, object));
    writeln!(text, "\"{name}\" #{id}{daemon} prio={priority} tid={:#018x} {activity}", other.address())?;
    writeln!(text, "   java.lang.Thread.State: {state}")?;
    let blocker = locate(thread, object, "parkBlocker").and_then(|(_, field)| object.get_field(thread, field).object());
    let mut awaited = match other.awaited_monitor(thread) {
        Some((monitor, MonitorWait::Entering)) => Some(("waiting to lock", monitor)),
        Some((monitor, MonitorWait::Waiting)) => Some(("waiting on", monitor)),
        None => blocker.map(|blocker| ("parking to wait for ", blocker)),
    };
    let held = other.held_monitors(thread);
    for frame in other.frames() {
        for activation in frame.activations() {
            writeln!(text, "\tat {}", location(activation.method, activation.bci))?;
            if let Some((how, lock)) = awaited.take() {
                writeln!(text, "\t- {how} {}", describe_lock(lock))?;
            }
        }
        for &(monitor, _) in held.iter().rev().filter(|(_, owner)| *owner == frame.fp) {
            writeln!(text, "\t- locked {}", describe_lock(monitor))?;
        }
    }
    writeln!(text)
}

fn describe_status(status: i32) -> (&'static str, &'static str) {
    const TEXTS: [(ThreadStatus, &str, &str); 8] = [
        (ThreadStatus::Runnable, "runnable", "RUNNABLE"),
        (ThreadStatus::Sleeping, "waiting on condition", "TIMED_WAITING (sleeping)"),
        (ThreadStatus::Waiting, "in Object.wait()", "WAITING (on object monitor)"),
        (ThreadStatus::TimedWaiting, "in Object.wait()", "TIMED_WAITING (on object monitor)"),
        (ThreadStatus::Parked, "waiting on condition", "WAITING (parking)"),
        (ThreadStatus::TimedParked, "waiting on condition", "TIMED_WAITING (parking)"),
        (ThreadStatus::Blocked, "waiting for monitor entry", "BLOCKED (on object monitor)"),
        (ThreadStatus::Terminated, "terminated", "TERMINATED"),
    ];
    let found = TEXTS.into_iter().find(|&(known, ..)| known as i32 == status);
    found.map_or(("starting", "NEW"), |(_, activity, state)| (activity, state))
}

fn describe_lock(object: Object) -> String {
    let (address, class) = (object.raw().address(), object.class());
    let subject =
        if class == vm().known().class { format!(" for {}", Class::of_mirror(object)) } else { String::new() };
    format!("<{address:#018x}> (a {class}{subject})")
}

/// Lists each cycle of threads that wait for one another's locks.
fn describe_deadlocks(thread: &Thread, threads: &[&Thread], text: &mut String) -> std::fmt::Result {
    let name_of = |at: usize| thread.handle(threads[at].carrier_ref()).map_or(String::new(), |it| name(thread, it));
    for cycle in crate::management::locks::deadlocks(thread, threads, true) {
        writeln!(text, "Found one Java-level deadlock:\n=============================")?;
        for (&(waiting, lock), &(owner, _)) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
            let (waiting, lock, owner) = (name_of(waiting), describe_lock(lock), name_of(owner));
            writeln!(text, "\"{waiting}\":\n  waiting to lock {lock},\n  which is held by \"{owner}\"\n")?;
        }
    }
    Ok(())
}
