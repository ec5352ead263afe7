//! Finding the handler of an exception (JVMS §2.10).

use classfile::Bci;
use runtime::{Fp, Frame, Object, Result, Thread, Thrown, Tier, exceptions, vm};

use super::top_frame;

/// Pops frames until one catches the pending exception, and leaves the thread at its handler. Fails at `boundary`.
pub(super) fn find_handler(thread: &Thread, boundary: Fp) -> Result<()> {
    // A native that froze the frames leaves no exception, and they are all dropped.
    while thread.fp.get() != boundary {
        let frame = top_frame(thread);
        let mut exception = thread.take_exception().ok_or(Thrown)?;
        let observer = vm().hooks.observer.filter(|_| frame.code.tier == Tier::Observed);
        observer.inspect(|observer| observer.thrown(thread, frame, exception));
        if let Some(handler) = handler_in(thread, frame, &mut exception) {
            observer.inspect(|observer| observer.caught(thread, frame, exception, handler));
            // A handler that covers itself makes a loop without a jump.
            thread.poll();
            frame.fp.set(frame.code.method.max_locals(), exception.raw().bits().into());
            thread.ip.set(frame.code.label(handler).expect("a handler has a label"));
            return Ok(());
        }
        observer.inspect(|observer| observer.unwound(thread, frame, exception));
        if release_monitors(thread, frame).is_ok() {
            thread.throw_object(exception);
        }
        pop_frame(thread);
    }
    Err(Thrown)
}

/// The first handler of the frame's own method that takes the exception; an inlined method has none. An error in
/// resolving a handler's class replaces the exception.
fn handler_in(thread: &Thread, frame: Frame, exception: &mut Object) -> Option<Bci> {
    if frame.code.labels.is_empty() {
        return None;
    }
    let (method, bci) = (frame.code.method, frame.bci());
    for handler in method.body()?.handlers.iter().filter(|handler| handler.covers(bci)) {
        match handler.catch_type.non_zero().map(|index| method.class.resolve_class(thread, index)) {
            Some(Ok(class)) if !exception.is_instance_of(class) => {}
            Some(Err(Thrown)) => *exception = thread.take_exception()?,
            _ => return Some(handler.handler),
        }
    }
    None
}

/// Exits the monitors of a frame that ends. Throws unless that is just the one of a synchronized method (§2.11.10).
pub(super) fn release_monitors(thread: &Thread, frame: Frame) -> Result<()> {
    if thread.exit_monitors_from(frame.fp) == usize::from(frame.code.method.is_synchronized()) {
        return Ok(());
    }
    Err(thread.throw_optional(exceptions::ILLEGAL_MONITOR_STATE, None))
}

/// Makes the caller of the top frame the top frame, still in its call.
pub(super) fn pop_frame(thread: &Thread) {
    let header = thread.fp.get().header();
    thread.fp.set(thread.fp.get().below(header.distance));
    thread.ip.set(header.return_to.within_call());
}
