//! The thread dump of `SIGQUIT`, which is made without running Java code.

use std::fmt::Write;

use bridge::stack_text::{location, print};
use bridge::thread_fields::{id, is_daemon, locate, name, number, status};
use runtime::{Class, MonitorWait, Object, Thread, ThreadStatus, monitors, vm};

/// Prints every platform thread's stack and locks on standard output, in the shape of HotSpot's dump.
pub(crate) fn print_threads(thread: &Thread) {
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
    let Some(object) = other.carrier_object_for(thread) else { return Ok(()) };
    let daemon = if is_daemon(thread, object) { " daemon" } else { "" };
    let (name, id, priority) = (name(thread, object), id(thread, object), number(thread, object, "priority"));
    let (activity, state) = describe_status(status(thread, object));
    writeln!(text, "\"{name}\" #{id}{daemon} prio={priority} tid={:#018x} {activity}", other.address())?;
    writeln!(text, "   java.lang.Thread.State: {state}")?;
    let blocker = locate(thread, object, "parkBlocker").and_then(|(_, field)| object.get_field(thread, field).object());
    let mut awaited = match monitors::awaited_by(other, thread) {
        Some((monitor, MonitorWait::Entering)) => Some(("waiting to lock", monitor)),
        Some((monitor, MonitorWait::Waiting)) => Some(("waiting on", monitor)),
        None => blocker.map(|blocker| ("parking to wait for ", blocker)),
    };
    let held = monitors::held_by(other, thread);
    for activation in other.activations() {
        writeln!(text, "\tat {}", location(activation.method, activation.bci))?;
        if let Some((how, lock)) = awaited.take() {
            writeln!(text, "\t- {how} {}", describe_lock(lock))?;
        }
        for &(monitor, _) in held.iter().rev().filter(|(_, owner)| *owner == Some(activation.id())) {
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
    let name_of = |at: usize| threads[at].carrier_object_for(thread).map_or(String::new(), |it| name(thread, it));
    for cycle in super::locks::deadlocks(thread, threads, super::locks::Locks::All) {
        writeln!(text, "Found one Java-level deadlock:\n=============================")?;
        for (&(waiting, lock), &(owner, _)) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
            let (waiting, lock, owner) = (name_of(waiting), describe_lock(lock), name_of(owner));
            writeln!(text, "\"{waiting}\":\n  waiting to lock {lock},\n  which is held by \"{owner}\"\n")?;
        }
    }
    Ok(())
}
