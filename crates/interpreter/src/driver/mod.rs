//! Runs the handlers, and does for them whatever is slow: it may allocate, block, throw and run more Java code.

mod quicken;
mod unwind;

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use classfile::{Bci, Instruction};
use heap::Ref;
use runtime::{
    Activation, Class, Fp, Frame, FrameHeader, HEADER_SLOTS, Ip, KnownField, Method, Object, Result, Resumption,
    Selector, Thread, Thrown, Tier, Value, exceptions, vm,
};

use crate::lower;
use crate::machine::{Exit, Form, Machine, Slot};
use crate::steps::control::slow;

/// What a frame that Rust code called returns to: the destination of its result, and the step that halts.
static HALT: [AtomicU32; 2] = [const { AtomicU32::new(0) }; 2];

static MEMBER_SELECTOR: KnownField = KnownField::new("java/lang/invoke/MemberName", "vmindex");

fn halt() -> Ip {
    if HALT[1].load(Relaxed) == 0 {
        HALT[1].store(slow!(Halt).0, Relaxed);
    }
    Ip(u32::try_from(HALT[1].as_ptr() as usize).expect("the executable is linked with -no-pie"))
}

pub(crate) fn call(thread: &Thread, boundary: Fp, method: &'static Method) -> Result<u64> {
    let frame = Thread::first_frame(boundary);
    frame.set_header(FrameHeader { return_to: halt(), entry: Ip::NONE, distance: 1 + HEADER_SLOTS });
    thread.fp.set(frame);
    let entered = enter(thread, method);
    run(thread, boundary, entered)
}

pub(crate) fn resume(thread: &Thread, boundary: Fp, resumption: Resumption) -> Result<u64> {
    match resumption {
        Resumption::Return => finish(operands(thread), 0.into()),
        Resumption::Throw => return run(thread, boundary, Err(Thrown)),
        Resumption::Entered => {
            let mut machine = operands(thread);
            machine.skip(1);
            proceed(machine);
        }
    }
    run(thread, boundary, Ok(()))
}

/// Runs until the frame above `boundary` returns or throws.
fn run(thread: &Thread, boundary: Fp, start: Result<()>) -> Result<u64> {
    let mark = thread.handle_mark();
    let mut outcome = start.map(|()| None);
    loop {
        let first = outcome.or_else(|Thrown| unwind::find_handler(thread, boundary).map(|()| None));
        thread.release_handles(mark);
        outcome = match Machine::run(thread, first?) {
            Exit::Halt => return Ok(boundary.get(0)),
            Exit::Native => call_native(thread).map(|()| None),
            Exit::Resolve => quicken::quicken(thread),
            exit => serve(thread, exit).map(|()| None),
        };
    }
}

/// The machine with its cursor on the first operand of the step that it stopped at.
fn operands(thread: &Thread) -> Machine<'_> {
    let mut machine = Machine::restore(thread);
    machine.skip(1);
    machine
}

/// Goes on after a step whose operands have all been read.
fn proceed(machine: Machine) {
    machine.thread.ip.set(machine.position());
}

/// Goes on after a step whose destination is still to be read.
fn finish(mut machine: Machine, result: Value) {
    machine.write(result.bits() as i64);
    machine.thread.accumulators.set((machine.accumulator, machine.double));
    proceed(machine);
}

fn top_frame(thread: &Thread) -> Frame {
    thread.frames().next().expect("a step has stopped")
}

/// The method that the stopped step comes from, and its instruction.
fn current_instruction(thread: &Thread) -> (Activation, Instruction<'static>) {
    let activation = thread.activations().next().expect("a step has stopped");
    (activation, activation.method.instruction_at(activation.bci))
}

fn object_operand(machine: &mut Machine) -> Object {
    machine.thread.handle(machine.read::<Ref, Slot>()).expect("the step has checked for null")
}

#[inline]
fn call_native(thread: &Thread) -> Result<()> {
    let machine = operands(thread);
    let method = machine.fp.header().entry.code().expect("a frame has code").method;
    let result = method.native(thread)?(thread, method, machine.fp)?;
    finish(machine, result);
    Ok(())
}

fn serve(thread: &Thread, exit: Exit) -> Result<()> {
    let mut machine = operands(thread);
    let (upper, lower) = ((machine.accumulator >> 32) as u32, machine.accumulator as u32);
    // SAFETY: it is used for the exits whose details are the addresses of classes that the frame keeps loaded.
    let class = |address| unsafe { Class::at(address) };
    let fail = |failure: runtime::Failure| failure.throw(thread);
    match exit {
        Exit::Enter => enter(thread, Machine::method(lower))?,
        Exit::Poll => {
            thread.poll();
            thread.check_stop_request()?;
            // The jump is made here: a frame in the stack's reserve would fail the step's check for ever.
            proceed(machine.toward(machine.peek(0)));
        }
        // SAFETY: the call's word is a selector.
        Exit::Select => _ = class(upper).select_through(unsafe { Selector::at(lower) }).map_err(fail)?,
        Exit::SelectMember => {
            let (method, member) = (Machine::method(upper), thread.handle(Ref::from_bits(lower)));
            let selector = method.class.selector(method).map_err(fail)?;
            member.map_or(Ok(()), |member| MEMBER_SELECTOR.write(thread, member, i64::from(selector.address())))?;
        }
        Exit::Hot => promote(machine),
        Exit::NewInstance => {
            let object = thread.new_instance(machine.class())?;
            finish(machine, object.into());
        }
        Exit::RegisterFinalizer => {
            runtime::finalization::register(thread, object_operand(&mut machine))?;
            proceed(machine);
        }
        Exit::CheckReceiver => {
            let interface = machine.class();
            if let Some(receiver) = thread.handle(machine.read::<Ref, Slot>()) {
                interface.check_special_receiver(receiver.class()).map_err(fail)?;
            }
            proceed(machine);
        }
        Exit::NewArray => {
            let array = thread.new_array(machine.class(), thread.array_length(machine.read::<i32, Slot>())?)?;
            finish(machine, array.into());
        }
        Exit::NewMultiArray => new_multi_array(machine)?,
        Exit::MonitorEnter => {
            thread.enter_monitor_or_yield(object_operand(&mut machine), machine.fp)?;
            proceed(machine);
        }
        Exit::MonitorExit => {
            thread.exit_monitor(object_operand(&mut machine), machine.fp)?;
            proceed(machine);
        }
        Exit::Unlock => {
            unwind::release_monitors(thread, top_frame(thread))?;
            proceed(machine);
        }
        Exit::Ret => {
            thread.poll();
            thread.ip.set(top_frame(thread).code.label(Bci(lower as u16)).expect("a return address has a label"));
        }
        Exit::Entered | Exit::Observe => {
            let observer = vm().hooks.observer.expect("only an observer makes code observed");
            let tell = if exit == Exit::Entered { runtime::Observer::entered } else { runtime::Observer::instruction };
            tell(observer, thread, top_frame(thread));
            proceed(machine);
        }
        Exit::Throw => return Err(thread.handle(Ref::from_bits(lower)).map_or(Thrown, |it| thread.throw_object(it))),
        Exit::NullPointer => return Err(thread.throw_optional(exceptions::NULL_POINTER, None)),
        Exit::DivisionByZero => return Err(thread.throw(exceptions::ARITHMETIC, "/ by zero")),
        Exit::IndexOutOfBounds => {
            let message = format_args!("Index {} out of bounds for length {upper}", lower as i32);
            return Err(thread.throw(exceptions::ARRAY_INDEX, message));
        }
        Exit::ClassCast => return Err(fail(class(upper).cast_failure(class(lower)))),
        Exit::ArrayStore => return Err(thread.throw(exceptions::ARRAY_STORE, class(lower))),
        _ => unreachable!("{exit:?} is handled by the caller"),
    }
    Ok(())
}

/// Starts the top frame, which has its arguments and its way back. If it cannot start, its caller throws.
fn enter(thread: &Thread, method: &'static Method) -> Result<()> {
    let fp = thread.fp.get();
    let has_room = thread.admits(fp);
    let can_run = has_room && !method.is_abstract();
    let Some(code) = can_run.then(|| method.entry().code().or_else(|| lower::lower_first(method))).flatten() else {
        unwind::pop_frame(thread);
        return Err(match (!has_room, method.is_abstract()) {
            (true, _) => thread.throw_stack_overflow(),
            (_, true) => Class::of(Ref::from_bits(fp.get(0) as u32)).lacks(method).throw(thread),
            _ => thread.out_of_metaspace(),
        });
    };
    fp.set_header(FrameHeader { entry: code.entry(), ..fp.header() });
    thread.ip.set(code.entry().within_call());
    thread.poll();
    thread.check_stop_request().inspect_err(|_| unwind::pop_frame(thread))?;
    thread.ip.set(code.entry());
    Ok(())
}

/// A counter has run out: lowers the method as hot, and moves the frame to that code if it can go on there.
fn promote(mut machine: Machine) {
    let thread = machine.thread;
    let frame = top_frame(thread);
    let (method, site) = (frame.code.method, frame.site().expect("a counter has a site"));
    let newest = method.entry().code().filter(|newest| newest.entry() != frame.code.entry());
    let code = newest.or_else(|| lower::lower_hot(method, if site.scope == 0 { site.bci } else { Bci(0) }));
    match code.and_then(|code| Some((code, code.label(site.bci).filter(|_| site.scope == 0)?))) {
        Some((code, ip)) => {
            frame.fp.set_header(FrameHeader { entry: code.entry(), ..frame.fp.header() });
            thread.ip.set(ip);
        }
        None => {
            debug_assert_ne!(frame.code.tier, Tier::Observed);
            machine.cell(0).store(u32::MAX, Relaxed);
            machine.skip(1);
            proceed(machine);
        }
    }
}

fn new_multi_array(mut machine: Machine) -> Result<()> {
    let thread = machine.thread;
    let (activation, Instruction::NewMultiArray(index, dimensions)) = current_instruction(thread) else {
        unreachable!("the step comes from multianewarray");
    };
    let class = activation.method.class.resolve_class(thread, index)?;
    let first = machine.word();
    let lengths: Vec<_> = (first..first + u32::from(dimensions)).map(|slot| machine.fp.get(slot) as i32).collect();
    finish(machine, thread.new_multi_array(class, &lengths)?.into());
    Ok(())
}

/// Rewrites the step at the cursor. Other threads may be running it, so its handler changes last.
fn rewrite(step: Machine, form: Option<Form>, words: &[u32]) {
    (1..).zip(words).for_each(|(distance, &word)| step.cell(distance).store(word, Relaxed));
    form.into_iter().for_each(|form| step.cell(0).store(form.0, std::sync::atomic::Ordering::Release));
}
