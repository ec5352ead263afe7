//! Finding out which method a call runs.
//!
//! A virtual call becomes a call of one method if the receiver's class is known, or if nothing overrides the method yet.
//! Failing that, the receiver is tested for the classes that the cold code has seen, and the real call is kept only if it
//! has seen others.

use classfile::{ElementType, Instruction};
use runtime::{Assumption, Class, Dispatch, MarkKind, Method, vm};
use steps::{
    Call, Callee, CheckReceiver, ClassRef, IfInstance, Input, Inputs, NullCheck, Receivers, Slot, Test, Value, When,
};

use super::instruction::element_of;
use super::path::Path;
use super::{Builder, Paths, Profile, Slots};
use crate::constants::Appendix;
use crate::optimize::graph::{LEAVE, NO_RESULT, RESULT};

/// Among many classes of receivers, one gets a test of its own if it has at least this share of those that remain.
const LEAST_SHARE: f32 = 0.4;

/// A call whose arguments have been popped.
#[derive(Clone)]
pub(super) struct Pending {
    /// The first slots of the callee.
    pub arguments: Slots,
    pub result: Option<ElementType>,
}

impl Pending {
    pub(super) fn argument(&self, slot: usize) -> Value {
        self.arguments[slot].expect("an argument starts there")
    }

    /// Whether a method takes and gives what this call does. One behind a method handle need not.
    pub(super) fn fits(&self, method: &Method) -> bool {
        usize::from(method.parameter_slots) == self.arguments.len()
            && method.result.map(ElementType::kind) == self.result.map(ElementType::kind)
    }
}

impl Builder<'_> {
    pub(super) fn invoke(&mut self, mut path: Path, instruction: Instruction<'static>) -> Option<Path> {
        let (constants, bci) = (self.context().constants, self.context().bci);
        let invocation = constants.invocation(bci, instruction).expect("it is an invoke instruction");
        let dispatch = invocation.dispatch.filter(|dispatch| match dispatch {
            Dispatch::Static(method) => self.require_initialized(&mut path, method.class),
            _ => true,
        });
        let Some(dispatch) = dispatch else {
            self.end_unexplored(path);
            return None;
        };
        let arguments = path.slots.drain(path.slots.len() - invocation.argument_slots..).collect();
        let mut call = Pending { arguments, result: invocation.result };
        if let Appendix::Object(root) = invocation.appendix {
            call.arguments.push(Some(self.graph.object(root.get(self.thread))));
        }
        if constants.checks_receiver(instruction) {
            let receiver = Input::Value(call.argument(0));
            self.add(&mut path, CheckReceiver { interface: ClassRef::of(constants.method.class), receiver }, None);
        }
        let paths = self.dispatch(path, dispatch, &call);
        self.go_on_after_call(paths)
    }

    /// Where the result is only tested or returned, each path does that with its own, which is often a constant.
    fn go_on_after_call(&mut self, paths: Paths) -> Option<Path> {
        let context = self.context();
        let (bci, next, blocks) = (context.bci, context.next, &context.liveness.blocks);
        let starts_block = blocks.start(blocks.containing(next)) == next;
        let ends_block = matches!(
            context.body.instruction_at(next).0,
            Instruction::If(..) | Instruction::IfNull(..) | Instruction::Return(_)
        );
        if paths.len() < 2 || !(starts_block || ends_block) {
            return self.merge(paths);
        }
        for path in paths {
            self.context_mut().bci = bci;
            if starts_block { self.jump(path, next) } else { self.run_from(path, next) }
        }
        None
    }

    /// Makes a call, and gives the paths on which its result has been pushed.
    pub(super) fn dispatch(&mut self, mut path: Path, dispatch: Dispatch, call: &Pending) -> Paths {
        let exact_class = || path.knowledge.exact_class(&self.graph, call.argument(0));
        let only_method = match dispatch {
            Dispatch::Static(method) => return self.call_method(path, method, call),
            Dispatch::InvokeBasic | Dispatch::LinkTo(_) => return self.call_through_handle(path, dispatch, call),
            Dispatch::Direct(method) => Some(method),
            Dispatch::Interface(_) => exact_class().and_then(|class| selected(class, dispatch)),
            Dispatch::Virtual(method, _) => exact_class().and_then(|class| selected(class, dispatch)).or_else(|| {
                let is_only = !method.is_abstract()
                    && self.assume(Assumption::not_overridden(method), || !method.is_overridden());
                is_only.then_some(method)
            }),
        };
        let Some(method) = only_method else { return self.dispatch_by_profile(path, dispatch, call) };
        let receiver = call.argument(0);
        if !path.knowledge.is_not_null(&self.graph, receiver) && !self.would_replace(&path, method) {
            return self.emit_call(path, Dispatch::Direct(method), call);
        }
        self.add(&mut path, NullCheck { object: Input::Value(receiver) }, None);
        self.call_method(path, method, call)
    }

    fn dispatch_by_profile(&mut self, path: Path, dispatch: Dispatch, call: &Pending) -> Paths {
        let Some(receivers) = self.context().cold.counters(self.context().bci, MarkKind::Receivers).map(Receivers)
        else {
            return self.emit_call(path, dispatch, call);
        };
        let mut remaining = receivers.total();
        if remaining == 0 && self.profile == Profile::Trusted {
            self.end_unexplored(path);
            return Paths::new();
        }
        let owner = self.graph.scopes[0].method.class;
        let with_method = |(address, share)| {
            let class = vm().universe.class_for(owner, address)?;
            Some((class, share, selected(class, dispatch)?))
        };
        let mut cases: Vec<_> = receivers.noted().filter_map(with_method).collect();
        cases.retain(|&(_, _, method)| self.would_replace(&path, method));
        cases.sort_by_key(|&(_, share, _)| std::cmp::Reverse(share));
        let has_all = cases.iter().map(|&(_, share, _)| share).sum::<u32>() >= remaining;

        // Classes that select the same method share one copy of it.
        let mut matched: Vec<(&'static Method, Paths)> = Vec::new();
        let mut rest = Some(path);
        for (class, share, method) in cases {
            let is_worth_it = has_all || share as f32 >= LEAST_SHARE * remaining as f32;
            let Some(path) = rest.take_if(|_| is_worth_it) else { break };
            remaining = remaining.saturating_sub(share);
            let object = Input::Value(call.argument(0));
            let test = IfInstance {
                test: Test::Exact,
                when: When::Mismatch,
                class: ClassRef::of(class),
                object,
                target: LEAVE,
            };
            let odds = self.odds(remaining, share);
            let fork = self.branch(path, test, Some(odds));
            rest = fork.taken;
            match matched.iter_mut().find(|(known, _)| *known == method) {
                Some((_, paths)) => paths.extend(fork.not_taken),
                None => matched.push((method, fork.not_taken.into_iter().collect())),
            }
        }
        let mut done = rest.map_or(Paths::new(), |path| self.emit_call(path, dispatch, call));
        for (method, paths) in matched {
            if let Some(path) = self.merge(paths) {
                done.extend(self.call_method(path, method, call));
            }
        }
        done
    }

    /// Adds a real call.
    pub(super) fn emit_call(&mut self, mut path: Path, dispatch: Dispatch, call: &Pending) -> Paths {
        // The second slot of a wide argument is given the first again.
        let each_slot = call.arguments.iter().scan(None, |last, &value| {
            *last = value.or(*last);
            last.map(Input::Value)
        });
        let output = if call.result.is_some() { RESULT } else { NO_RESULT };
        let step = Call {
            callee: Callee(Some(dispatch)),
            frame: Slot(0),
            arguments: Inputs(each_slot.collect()),
            result: output,
        };
        let value = self.add_throwing(&mut path, step.into(), call.result.map(|result| element_of(result.kind())));
        if let Some(kind) = call.result.map(ElementType::kind) {
            path.push(kind, value);
        }
        if matches!(dispatch, Dispatch::Direct(_) | Dispatch::Virtual(..) | Dispatch::Interface(_)) {
            path.knowledge.note_not_null(&self.graph, call.argument(0));
        }
        vec![path]
    }
}

/// The method that a call runs on an instance of `class`, unless that fails.
fn selected(class: &'static Class, dispatch: Dispatch) -> Option<&'static Method> {
    let method = match dispatch {
        Dispatch::Virtual(method, _) if class.is_subtype_of(method.class) => class.select(method).ok()?,
        Dispatch::Interface(selector) => class.select_through(selector).ok()?,
        _ => return None,
    };
    (!method.is_abstract()).then_some(method)
}
