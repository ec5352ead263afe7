//! Finding the handler of an exception (JVMS §2.10).

use classfile::Bci;
use runtime::{
    Activation, Boundary, Frame, MarkKind, Object, Result, Speculation, Thread, Thrown, Tier, exceptions, monitors, vm,
};
use steps::Slot;

use super::leave::{self, Arrival};
use super::stack::Stack;
use super::tiers;

/// Pops frames until one catches the pending exception, and leaves the thread at its handler. Fails at `boundary`.
pub(super) fn find_handler(stack: Stack, boundary: &Boundary) -> Result<()> {
    while !stack.is_at(boundary) {
        // A native that froze the frames leaves no exception, and they are all dropped.
        if !stack.thread.has_exception() {
            return Err(Thrown);
        }
        let frame = stack.top();
        let is_caught = match &frame.code().speculation {
            Some(speculation) => unwind_hot(stack, frame, speculation),
            None => unwind_plain(stack, frame),
        };
        if is_caught {
            return Ok(());
        }
    }
    Err(Thrown)
}

/// Goes to a handler of a cold or observed frame and says so, or pops the frame.
fn unwind_plain(stack: Stack, frame: Frame) -> bool {
    let (thread, code) = (stack.thread, frame.code());
    let observer = vm().hooks.observer.filter(|_| code.tier == Tier::Observed);
    let mut exception = thread.take_exception().expect("one is pending");
    observer.inspect(|observer| observer.thrown(thread, frame, exception));
    // Before its first site a frame has not started on its bytecode.
    let mut started = frame.activations().filter(|_| frame.site().is_some());
    if let Some(handler) = started.next().and_then(|activation| handler_in(thread, activation, &mut exception)) {
        observer.inspect(|observer| observer.caught(thread, frame, exception, handler));
        // A handler that covers itself makes a loop without a jump.
        thread.poll();
        let first_operand = code.scope.body.map_or(0, |body| body.max_locals.into());
        stack.write(Slot(first_operand), exception.raw().bits().into());
        stack.jump(code.ip_at(code.mark(handler, MarkKind::Target).expect("a handler is marked")));
        return true;
    }
    observer.inspect(|observer| observer.unwound(thread, frame, exception));
    if release_monitors(thread, frame).is_ok() {
        exceptions::throw_object(thread, exception);
    }
    stack.pop();
    false
}

/// Goes to a handler that the hot code has and says so, or pops the frame, or turns it into plain ones to search.
fn unwind_hot(stack: Stack, frame: Frame, speculation: &Speculation) -> bool {
    let (thread, code) = (stack.thread, frame.code());
    let site = code.site_index(frame.ip()).filter(|_| speculation.catches_or_locks || code.is_dropped());
    let Some(site) = site.filter(|_| leave::can_leave(frame)) else {
        monitors::exit_from(thread, frame.fp());
        stack.pop();
        return false;
    };
    let mut exception = thread.take_exception().expect("one is pending");
    let found = frame.activations().find_map(|it| Some((it.scope, handler_in(thread, it, &mut exception)?)));
    let catches = &speculation.catches[speculation.catches.partition_point(|catch| (catch.site as usize) < site)..];
    let mut own = catches.iter().take_while(|catch| catch.site as usize == site).filter(|_| !code.is_dropped());
    if let Some(catch) = own.find(|catch| Some((catch.scope, catch.handler)) == found) {
        stack.write(Slot(catch.slot), exception.raw().bits().into());
        stack.jump(code.ip_at(catch.offset));
        return true;
    }
    exceptions::throw_object(thread, exception);
    if found.is_none() && !code.is_dropped() && !holds_other_monitors(thread, frame) {
        monitors::exit_from(thread, frame.fp());
        stack.pop();
        return false;
    }
    if found.is_some() {
        tiers::note_leaving(thread, code);
    }
    _ = leave::leave(stack, Arrival::Throwing);
    false
}

/// Whether a frame holds any monitor that is not that of a synchronized method in it.
fn holds_other_monitors(thread: &Thread, frame: Frame) -> bool {
    thread.held.count_in(frame.fp()) > frame.activations().filter(|it| it.method.is_synchronized()).count()
}

/// The first of a method's handlers that takes the exception. An error in resolving a handler's class replaces it.
fn handler_in(thread: &Thread, activation: Activation, exception: &mut Object) -> Option<Bci> {
    let body = activation.body?;
    for handler in body.handlers.iter().filter(|handler| handler.covers(activation.bci)) {
        match handler.catch_type.non_zero().map(|index| body.constants.resolve_class(thread, index)) {
            Some(Ok(class)) if !exception.is_instance_of(class) => {}
            Some(Err(Thrown)) => *exception = thread.take_exception()?,
            _ => return Some(handler.handler),
        }
    }
    None
}

/// Exits the monitors of a frame that ends. Throws unless that is just the one of a synchronized method (§2.11.10).
pub(super) fn release_monitors(thread: &Thread, frame: Frame) -> Result<()> {
    let has_started = frame.site().is_some() || frame.method().is_native();
    if monitors::exit_from(thread, frame.fp()) == usize::from(frame.method().is_synchronized()) || !has_started {
        return Ok(());
    }
    Err(exceptions::throw_optional(thread, exceptions::ILLEGAL_MONITOR_STATE, None))
}
