//! Leaving code: turning a frame into plain ones that go on where it was. This is known as deoptimisation.
//!
//! Say that `a` has `b` inlined, and a check fails in the steps that came from `b`. The site has a state for `b`, which
//! names the last entry before that check and where each live local and operand is, and a state for `a`, inside its
//! call. The one hot frame becomes two:
//!
//! ```text
//! hot    | header | slots, in any order |
//! plain  | header | a's locals, operands | header | b's locals, operands |
//!                   ^ returns to a's code after the call   ^ runs from b's entry
//! ```
//!
//! The plain frames run cold code, or observed code if that is what their methods have by now. The check fails again
//! there, and throws as the specification says.

use classfile::{Bci, ElementType};
use runtime::{
    Code, Frame, FrameState, Location, MarkKind, Object, Result, Resume, Speculation, Thread, Thrown, Tier, Value,
    allocate, exceptions, monitors,
};
use smallvec::SmallVec;
use steps::Slot;

use super::stack::Stack;
use crate::constants::Constants;
use crate::lower;

/// How a frame has come to where it leaves.
#[derive(Clone, Copy)]
pub(super) enum Arrival {
    /// Without an exception, and with this result if it was inside a call.
    Normal(Value),
    /// With a pending exception.
    Throwing,
}

/// Rewrites the steps at which frames in dropped code can go on without the driver's knowing.
pub(crate) fn close(code: &Code) {
    match &code.speculation {
        Some(speculation) => speculation.return_offsets.iter().for_each(|&offset| steps::make_exit(code, offset)),
        None => entries(code).for_each(|(_, offset)| steps::make_exit(code, offset)),
    }
}

fn entries(code: &Code) -> impl Iterator<Item = (Bci, u32)> {
    code.marks.iter().filter(|mark| mark.kind == MarkKind::Entry).map(|mark| (mark.bci, mark.offset))
}

fn innermost_state(frame: Frame) -> Option<&'static FrameState> {
    let code = frame.code();
    code.speculation.as_ref()?.states_at(code.site_index(frame.ip())?).next()
}

/// Whether the frame is hot, and has a state where it stands.
pub(super) fn can_leave(frame: Frame) -> bool {
    innermost_state(frame).is_some()
}

/// Whether the frame is hot, and would leave to before the step at which it stands.
pub(super) fn would_start_over(frame: Frame) -> bool {
    innermost_state(frame).is_some_and(|state| matches!(state.resume, Resume::At(_)))
}

/// Takes the top frame out of its dropped code, where it has come to a step that [`close`] rewrote.
pub(super) fn leave_dropped(stack: Stack) -> Result<()> {
    let frame = stack.top();
    if frame.code().tier != Tier::Hot {
        return change_plain_code(stack, frame);
    }
    let bits = frame.bits(stack.result_slot(frame.ip()).0);
    stack.jump(frame.ip().within_call());
    let call = stack.top().activations().next().expect("a frame has a method");
    let result = call.body.and_then(|body| {
        Constants::of(call.method, body).invocation(call.bci, body.instruction_at(call.bci).0)?.result
    });
    leave(stack, Arrival::Normal(stack.value(result.map(ElementType::kind), bits)))
}

/// Moves a frame from one cold or observed code to another, at an entry.
fn change_plain_code(stack: Stack, frame: Frame) -> Result<()> {
    let old = frame.code();
    let bci = entries(old).find(|&(_, offset)| old.ip_at(offset) == frame.ip()).expect("only entries are rewritten").0;
    let new =
        lower::plain_code(old.scope).map_err(|refusal| abandon(stack, |thread| refusal.throw(thread, old.method())))?;
    let Some(offset) = new.mark(bci, MarkKind::Entry) else {
        // Observed code has an entry at each instruction, which is the one word of its event.
        stack.jump(frame.ip().plus_words(1));
        return Ok(());
    };
    if let Some(body) = old.scope.body.filter(|_| old.tier == Tier::Cold && new.tier == Tier::Observed) {
        // The collector has not kept the dead locals up to date, and from now on it would look at them.
        let live = body.liveness().before(bci);
        let is_dead = |slot: &u16| live.binary_search_by_key(slot, |local| local.slot).is_err();
        (0..body.max_locals).filter(is_dead).for_each(|slot| stack.write(Slot(slot.into()), 0));
    }
    stack.switch_code(new, new.ip_at(offset));
    Ok(())
}

/// Ends a frame for whose successors there is no memory. Its caller gets the exception.
fn abandon(stack: Stack, throw: impl FnOnce(&Thread) -> Thrown) -> Thrown {
    monitors::exit_from(stack.thread, stack.top().fp());
    stack.pop();
    throw(stack.thread)
}

/// One of the frames that take the place of a hot one.
struct Heir<'a> {
    state: &'a FrameState,
    code: &'static Code,
}

/// Replaces the top frame, which [can leave](can_leave), by a plain one for each of its methods.
pub(super) fn leave(stack: Stack, arrival: Arrival) -> Result<()> {
    let (thread, frame) = (stack.thread, stack.top());
    let hot = frame.code();
    let speculation = hot.speculation.as_ref().expect("the code is hot");
    let site = hot.site_index(frame.ip()).expect("the frame is at a site");
    let exception = thread.take_exception();
    let mut heirs: SmallVec<[Heir; 8]> = SmallVec::new();
    for state in speculation.states_at(site) {
        let scope = hot.scope_at(state.scope);
        let code =
            lower::plain_code(scope).map_err(|refusal| abandon(stack, |thread| refusal.throw(thread, scope.method)))?;
        heirs.push(Heir { state, code });
    }
    let values = Values::with_objects_made(thread, frame, speculation, heirs[0].state)
        .map_err(|_| abandon(stack, |_| Thrown))?;
    if let Some(exception) = exception {
        exceptions::throw_object(thread, exception);
        // Only entering its monitor throws before a method has started, and that is its caller's to catch.
        if matches!(heirs[0].state.resume, Resume::At(_)) {
            heirs.remove(0);
        }
    }
    if heirs.is_empty() {
        return Err(abandon(stack, |_| Thrown));
    }
    heirs.reverse();

    // From here on nothing collects. All values are read first, as the new frames lie over the old one.
    let all = heirs.iter().flat_map(|heir| speculation.values_of(heir.state));
    let mut bits = all.map(|&(_, location)| values.bits(location)).collect::<SmallVec<[u64; 32]>>().into_iter();
    let mut owners = SmallVec::<[_; 4]>::new();
    for (position, Heir { state, code }) in heirs.iter().enumerate() {
        stack.switch_code(code, code.entry());
        (0..code.frame_slots).for_each(|slot| stack.write(Slot(slot), 0));
        speculation
            .values_of(state)
            .iter()
            .zip(&mut bits)
            .for_each(|(&(slot, _), bits)| stack.write(Slot(slot.into()), bits));
        let marked = |bci, kind| code.ip_at(code.mark(bci, kind).expect("the optimiser has asked the cold code"));
        let is_innermost = position + 1 == heirs.len();
        let monitors = if is_innermost { thread.held.count_in(frame.fp()) } else { state.monitors.into() };
        owners.extend(std::iter::repeat_n(stack.top().fp(), monitors));
        match (state.resume, arrival) {
            (Resume::At(bci), _) => stack.jump(marked(bci, MarkKind::Entry)),
            (Resume::In(bci), _) if !is_innermost => stack.push(marked(bci, MarkKind::After)),
            (Resume::In(bci), Arrival::Normal(result)) => {
                let next = marked(bci, MarkKind::After);
                if !matches!(result, Value::Void) {
                    stack.write(stack.result_slot(next), result.bits());
                }
                stack.jump(next);
            }
            (Resume::In(bci), Arrival::Throwing) => {
                let site = code.sites.iter().rfind(|site| site.bci == bci).expect("what can throw has a site");
                stack.jump(code.ip_at(site.offset));
            }
        }
    }
    thread.held.reassign(frame.fp(), owners.into_iter());
    Ok(())
}

/// The values of a hot frame.
struct Values<'a> {
    frame: Frame,
    speculation: &'a Speculation,
    /// The objects that the code had done without, each with the position of its location.
    made: Vec<(u16, Object)>,
}

impl<'a> Values<'a> {
    fn with_objects_made(
        thread: &Thread,
        frame: Frame,
        speculation: &'a Speculation,
        state: &FrameState,
    ) -> Result<Self> {
        let objects = speculation.objects_of(state);
        let made = objects.iter().map(|object| Ok((object.location, allocate::new_instance(thread, object.class)?)));
        let values = Self { frame, speculation, made: made.collect::<Result<_>>()? };
        for (object, &(_, made)) in objects.iter().zip(&values.made) {
            for &(field, location) in &object.fields {
                made.set_field(field, Stack::of(thread).value(Some(field.element.kind()), values.bits(location)));
            }
        }
        Ok(values)
    }

    fn bits(&self, location: u16) -> u64 {
        match self.speculation.locations[usize::from(location)] {
            Location::Slot(slot) | Location::Reference(slot) => self.frame.bits(slot),
            Location::Constant(bits) => bits as u64,
            Location::Object(offset) => self.frame.code().object_at(offset).raw().bits().into(),
            Location::Virtual => {
                let (_, object) = self.made.iter().find(|made| made.0 == location).expect("the state describes it");
                object.raw().bits().into()
            }
        }
    }
}
