//! Runs the handlers, and does for them whatever is slow: it may allocate, block, throw and run more Java code.

mod leave;
mod quicken;
mod stack;
mod tiers;
mod unwind;

use heap::Ref;
use runtime::{
    Boundary, Ip, KnownField, MarkKind, Method, Object, Result, Resumption, Thread, Thrown, Tier, Value, allocate,
    exceptions, finalization, monitors, scheduling, vm,
};
use steps::{Exit, Slot, Trap};

use crate::lower;
use leave::Arrival;
pub(crate) use leave::close;
use stack::Stack;

static MEMBER_SELECTOR: KnownField = KnownField::new("java/lang/invoke/MemberName", "vmindex");

pub(crate) fn call(thread: &Thread, boundary: &Boundary, method: &'static Method) -> Result<u64> {
    let stack = Stack::of(thread);
    stack.push_first_frame(boundary);
    run(stack, boundary, enter(stack, method))
}

pub(crate) fn resume(thread: &Thread, boundary: &Boundary, resumption: Resumption) -> Result<u64> {
    let stack = Stack::of(thread);
    let next = stack.top().ip().after_call();
    let start = match resumption {
        Resumption::Return => finish(stack, next, Some((stack.result_slot(next), Value::Void))),
        Resumption::Throw => Err(Thrown),
        Resumption::Entered => finish(stack, next, None),
    };
    run(stack, boundary, start)
}

/// Runs until the frame above `boundary` returns or throws.
fn run(stack: Stack, boundary: &Boundary, start: Result<()>) -> Result<u64> {
    let thread = stack.thread;
    let mark = thread.handle_mark();
    let mut outcome = start.map(|()| None);
    loop {
        let first = outcome.or_else(|Thrown| unwind::find_handler(stack, boundary).map(|()| None));
        thread.release_handles(mark);
        outcome = match stack.run(first?) {
            Exit::Halt => return Ok(stack.result_in(boundary)),
            Exit::Native { result, next } => call_native(stack, result, next).map(|()| None),
            Exit::Resolve => quicken::quicken(stack),
            exit => serve(stack, exit).map(|()| None),
        };
    }
}

/// Goes on after a step that the driver has done, with its result if it has one.
#[inline]
fn finish(stack: Stack, next: Ip, result: Option<(Slot, Value)>) -> Result<()> {
    let frame = stack.top();
    if frame.code().is_dropped() && leave::can_leave(frame) {
        return leave::leave(stack, Arrival::Normal(Value::Void));
    }
    if let Some((slot, value)) = result {
        stack.write_result(slot, value.bits());
    }
    stack.jump(next);
    Ok(())
}

#[inline]
fn call_native(stack: Stack, result: Slot, next: Ip) -> Result<()> {
    // A virtual thread that parks here is resumed from the address inside the step.
    stack.jump(next.within_call());
    let frame = stack.top();
    let method = frame.method();
    if vm().options.stress_leaving {
        tiers::disturb(stack);
    }
    let value = method.native(stack.thread)?(stack.thread, method, frame.arguments())?;
    stack.write_result(result, value.bits());
    stack.jump(next);
    Ok(())
}

fn serve(stack: Stack, exit: Exit) -> Result<()> {
    let thread = stack.thread;
    let object = |reference: Ref| stack.object(reference);
    let fail = |failure: runtime::Failure| failure.throw(thread);
    match exit {
        Exit::Enter(method) => enter(stack, method),
        Exit::Poll { next } => {
            thread.poll();
            if stack.top().code().tier == Tier::Hot && thread.has_stop_request() {
                return leave::leave(stack, Arrival::Normal(Value::Void));
            }
            scheduling::check_stop_request(thread)?;
            // The jump is made here: a frame in the stack's reserve would fail the step's check for ever.
            finish(stack, next, None)
        }
        Exit::Select(class, selector) => class.select_through(selector).map(drop).map_err(fail),
        Exit::SelectMember(member, method) => {
            let selector = method.class.selector(method).map_err(fail)?;
            MEMBER_SELECTOR.write(thread, object(member), i64::from(selector.address()))
        }
        Exit::CountedDown { counter, next } => {
            tiers::promote(stack, counter, next);
            Ok(())
        }
        Exit::NewInstance { class, result, next } => {
            allocated(stack, allocate::new_instance(thread, class), result, next)
        }
        Exit::NewArray { class, length, result, next } => {
            let array =
                allocate::array_length(thread, length).and_then(|length| allocate::new_array(thread, class, length));
            allocated(stack, array, result, next)
        }
        Exit::NewMultiArray { class, lengths, result, next } => {
            let lengths: Vec<_> = lengths.iter().map(|slot| stack.top().bits(slot.0) as i32).collect();
            allocated(stack, allocate::new_multi_array(thread, class, &lengths), result, next)
        }
        Exit::RegisterFinalizer { object: constructed, next } => {
            finalization::register(thread, object(constructed))?;
            finish(stack, next, None)
        }
        Exit::MonitorEnter { object: monitor, next } => {
            stack.jump(next.within_call());
            monitors::enter_or_yield(thread, object(monitor), stack.top().fp())?;
            finish(stack, next, None)
        }
        Exit::MonitorExit { object: monitor, next } => {
            let fp = stack.top().fp();
            let monitor = if monitor.is_null() { thread.held.last() } else { monitor };
            monitors::exit(thread, object(monitor), fp)?;
            finish(stack, next, None)
        }
        Exit::Unlock { next } => {
            unwind::release_monitors(thread, stack.top())?;
            finish(stack, next, None)
        }
        Exit::Routine { routine, result, next, declined } => {
            let frame = stack.top();
            match routine(thread, frame.method(), frame.arguments())? {
                Some(value) => finish(stack, next, Some((result, value))),
                // The code may have been dropped meanwhile.
                None if frame.code().is_dropped() => enter(stack, frame.method()),
                None => finish(stack, declined, None),
            }
        }
        Exit::Ret(bci) => {
            thread.poll();
            let code = stack.top().code();
            finish(stack, code.ip_at(code.mark(bci, MarkKind::Target).expect("a return address is marked")), None)
        }
        Exit::Entered { next } | Exit::Observe { next } => {
            thread.poll();
            let observer = vm().hooks.observer.expect("only an observer makes code observed");
            match exit {
                Exit::Entered { .. } => observer.entered(thread, stack.top()),
                _ => {
                    scheduling::check_stop_request(thread)?;
                    observer.instruction(thread, stack.top());
                }
            }
            finish(stack, next, None)
        }
        Exit::Throw(exception) => Err(exceptions::throw_object(thread, object(exception))),
        Exit::Trap(_) if leave::would_start_over(stack.top()) => tiers::leave_after_failed_check(stack),
        Exit::Trap(trap) => Err(throw(thread, trap)),
        Exit::Leave => tiers::leave_after_failed_check(stack),
        Exit::Unexplored => {
            tiers::note_leaving(thread, stack.top().code());
            leave::leave(stack, Arrival::Normal(Value::Void))
        }
        Exit::StressLeave => leave::leave(stack, Arrival::Normal(Value::Void)),
        Exit::Dropped => leave::leave_dropped(stack),
        Exit::FellThrough | Exit::Jumped | Exit::Halt | Exit::Native { .. } | Exit::Resolve => {
            unreachable!("the callers see to these")
        }
    }
}

/// Finishes a step that makes an object. Hot code leaves it to plain code to fail, with an exact stack trace.
fn allocated(stack: Stack, made: Result<Object>, result: Slot, next: Ip) -> Result<()> {
    match made {
        Ok(object) => finish(stack, next, Some((result, object.into()))),
        Err(Thrown) if leave::would_start_over(stack.top()) => {
            stack.thread.take_exception();
            tiers::leave_after_failed_check(stack)
        }
        Err(Thrown) => Err(Thrown),
    }
}

fn throw(thread: &Thread, trap: Trap) -> Thrown {
    match trap {
        Trap::NullPointer => exceptions::throw_optional(thread, exceptions::NULL_POINTER, None),
        Trap::DivisionByZero => exceptions::throw(thread, exceptions::ARITHMETIC, "/ by zero"),
        Trap::IndexOutOfBounds { index, length } => exceptions::throw(
            thread,
            exceptions::ARRAY_INDEX,
            format_args!("Index {index} out of bounds for length {length}"),
        ),
        Trap::ClassCast { actual, wanted } => actual.cast_failure(wanted).throw(thread),
        Trap::ArrayStore { actual } => exceptions::throw(thread, exceptions::ARRAY_STORE, actual),
        Trap::WrongReceiver { actual, interface } => interface.wrong_special_receiver(actual).throw(thread),
    }
}

/// Starts the top frame, which has its arguments and its way back. If it cannot start, its caller throws.
fn enter(stack: Stack, method: &'static Method) -> Result<()> {
    let thread = stack.thread;
    if !thread.admits_top_frame() {
        stack.pop();
        return Err(exceptions::throw_stack_overflow(thread));
    }
    if method.is_abstract() {
        let receiver = stack.first_argument().class();
        stack.pop();
        return Err(receiver.lacks(method).throw(thread));
    }
    loop {
        let code = method.code().map_or_else(|| lower::plain_code(lower::scope_of(method)), Ok).map_err(|refusal| {
            stack.pop();
            refusal.throw(thread, method)
        })?;
        stack.switch_code(code, code.entry().within_call());
        thread.poll();
        scheduling::check_stop_request(thread).inspect_err(|_| stack.pop())?;
        if !code.is_dropped() {
            stack.jump(code.entry());
            return Ok(());
        }
    }
}
