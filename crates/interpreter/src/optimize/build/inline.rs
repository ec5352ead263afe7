//! What hot code has in place of a call whose method is known: an intrinsic, or the method's own steps.

use classfile::{ElementType, Kind};
use runtime::{Assumption, Class, Code, Dispatch, Method, Resume, State, Tier, finalization};
use steps::intrinsics::{self, Function, Intrinsic, Memory, Substitute};
use steps::{ExitLastMonitor, Input, Step, Value};

use super::calls::Pending;
use super::path::Path;
use super::{Builder, MOST_PLAIN_SLOTS, Paths};
use crate::lower;
use crate::optimize::fold::{Folded, fold};
use crate::optimize::graph::{Definition, LEAVE, NO_RESULT, RESULT};

/// A method this short takes no more room than the call to it.
const TRIVIAL_BYTES: usize = 12;
/// The longest that is inlined on a path that is taken at least so often for each entry into the code.
const BYTES_BY_FREQUENCY: [(f32, usize); 3] = [(2.0, 325), (0.25, 140), (0.02, 35)];
/// Once the graph has this many nodes only trivial methods are inlined, and after the second not even those.
const NODE_BUDGET: usize = 1_200;
const NODE_LIMIT: usize = 6_000;
/// How deep inlining goes. The JDK's own adapters, which it asks to have inlined, do not count.
const DEPTH: usize = 9;
const DEPTH_WITH_ADAPTERS: usize = 40;
/// How many copies of itself a recursive method may have inside each other.
const RECURSION: usize = 1;
/// A method whose own hot code has this many words is better called.
const LARGE_WORDS: usize = 700;
/// How often a fallback is taken to be needed.
const DECLINE_PROBABILITY: f32 = 0.02;

/// Which methods to inline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::optimize) enum Inlining {
    Eager,
    Trivial,
}

impl Builder<'_> {
    /// Makes a call of exactly `method`, whose receiver is not null.
    pub(super) fn call_method(&mut self, mut path: Path, method: &'static Method, call: &Pending) -> Paths {
        if !call.fits(method) || lower::is_observed(method) {
            return self.emit_call(path, Dispatch::Static(method), call);
        }
        if method.class.loader.is_boot() && self.answer(&mut path, method, call) {
            self.note_inlined(method);
            return vec![path];
        }
        if let Some(substitute) = intrinsics::find(method) {
            self.note_inlined(method);
            return self.substitute(path, method, substitute, call);
        }
        match self.inlinable(&path, method) {
            Some(cold) => self.inline(path, cold, call),
            None => self.emit_call(path, Dispatch::Static(method), call),
        }
    }

    /// Whether [`Self::call_method`] would have something better than a call.
    pub(super) fn would_replace(&self, path: &Path, method: &'static Method) -> bool {
        lower::is_object_constructor(method)
            || intrinsics::find(method).is_some()
            || self.inlinable(path, method).is_some()
    }

    /// Gives a method a scope although no step is in it, so that the code is dropped when the method's own is.
    fn note_inlined(&mut self, method: &'static Method) {
        if !self.graph.scopes.iter().any(|scope| scope.method == method) {
            self.graph.scopes.push(lower::scope_of(method));
        }
    }

    /// Does the work of one of the JDK's methods whose result is known here, if this is one.
    fn answer(&mut self, path: &mut Path, method: &Method, call: &Pending) -> bool {
        let mirrored = |builder: &Self| {
            let mirror = builder.graph.object_of(call.argument(0)).filter(|it| it.is_instance_of(method.class));
            mirror.map(Class::of_mirror).filter(|it| !it.is_primitive())
        };
        match (method.class.name, method.name) {
            (b"java/lang/Object", b"<init>") => return self.is_not_finalizable(path, call.argument(0)),
            (b"java/lang/Object", b"getClass") => {
                let class = path.knowledge.exact_class(&self.graph, call.argument(0));
                let Some(mirror) = class.and_then(|class| class.existing_mirror(self.thread)) else { return false };
                path.push(Kind::Reference, self.graph.object(Some(mirror)));
            }
            (b"java/lang/Class", b"cast") if !self.has_surprised() => {
                let Some(class) = mirrored(self) else { return false };
                self.keep_loaded(class);
                self.cast(path, call.argument(1), class);
            }
            (b"java/lang/Class", b"isInstance") => {
                let Some(class) = mirrored(self) else { return false };
                self.keep_loaded(class);
                self.test_instance(path, call.argument(1), class);
            }
            (b"java/lang/ref/Reference", b"reachabilityFence") => {
                let fence = self.graph.add_node(Definition::KeepAlive(call.argument(0)), None, path.block);
                self.graph[path.block].steps.push(fence);
            }
            (b"java/lang/invoke/MethodHandleImpl", b"isCompileConstant") => {
                let is_constant = self.graph.is_constant(call.argument(0));
                path.push(Kind::Int, self.graph.constant(is_constant.into()));
            }
            (b"java/lang/invoke/MethodHandleImpl", b"profileBoolean") => path.push(Kind::Int, call.argument(0)),
            _ => return false,
        }
        true
    }

    fn is_not_finalizable(&mut self, path: &Path, object: Value) -> bool {
        let constructing = self.context().constants.method.class;
        match path.knowledge.exact_class(&self.graph, object) {
            Some(class) => !class.is_finalizable(),
            None => self.assume(Assumption::no_finalizable_subclass(constructing), || {
                !finalization::may_construct_finalizable(constructing)
            }),
        }
    }

    /// Lets the code refer to a class that it has found through a constant.
    pub(super) fn keep_loaded(&mut self, class: &'static Class) {
        if !class.outlives(self.graph.scopes[0].method.class) {
            let mirror = self.graph.object(class.existing_mirror(self.thread));
            if let Definition::Object(index) = self.graph[mirror].definition {
                self.graph.holders.push(index);
            }
        }
    }

    fn substitute(&mut self, mut path: Path, method: &'static Method, substitute: Substitute, call: &Pending) -> Paths {
        match substitute {
            Substitute::Function(function) => return self.call_function(path, method, function, call),
            Substitute::Unary(conversion) => {
                path.slots.extend_from_slice(&call.arguments);
                self.unary(&mut path, conversion);
            }
            Substitute::Binary(operation) => {
                path.slots.extend_from_slice(&call.arguments);
                self.binary(&mut path, operation);
            }
        }
        vec![path]
    }

    /// If an intrinsic declines the frame leaves, unless it has declined before. Then the real call is there for that.
    fn call_function(&mut self, mut path: Path, method: &'static Method, function: Function, call: &Pending) -> Paths {
        let arguments = function.arguments(call.arguments.iter().flatten().copied().map(Input::Value));
        let result = if call.result.is_some() { RESULT } else { NO_RESULT };
        let mut intrinsic = Intrinsic { function, arguments, declined: LEAVE, result };
        let is_known =
            matches!(fold(&mut self.graph, &path.knowledge, &mut intrinsic.clone().into()), Folded::Value(_));
        let needs_fallback =
            function.can_decline() && !is_known && (self.has_surprised() || function.memory == Memory::Allocates);
        let mut paths = Paths::new();
        let value = if needs_fallback {
            let declined = self.side_path(&path, DECLINE_PROBABILITY);
            intrinsic.declined = declined.block;
            let value = self.append(&mut path, Step::Intrinsic(intrinsic), method.result, None);
            self.go_on_in_new_block(&mut path, 1.0 - DECLINE_PROBABILITY);
            paths = self.emit_call(declined, Dispatch::Static(method), call);
            Some(value)
        } else {
            self.add(&mut path, intrinsic, method.result)
        };
        if let Some((kind, value)) = call.result.map(ElementType::kind).zip(value) {
            path.push(kind, value);
        }
        paths.insert(0, path);
        paths
    }

    /// The cold code of a method, if the method is to be inlined on this path.
    fn inlinable(&self, path: &Path, method: &'static Method) -> Option<&'static Code> {
        let body = method.body().filter(|_| method.class.state() >= State::Linked)?;
        let (size, nodes) = (body.bytecode.len(), self.graph.node_count());
        let is_adapter = |method: &Method| method.wants_inlining() || method.class.is_hidden;
        let is_cheap = size <= TRIVIAL_BYTES || is_adapter(method) && self.inlining == Inlining::Eager;
        let pays = || {
            let mut limits = BYTES_BY_FREQUENCY.iter().filter(|(frequency, _)| path.frequency >= *frequency);
            self.inlining == Inlining::Eager
                && nodes < NODE_BUDGET
                && limits.any(|&(_, bytes)| size <= bytes)
                && self.contexts.iter().filter(|context| !is_adapter(context.constants.method)).count() <= DEPTH
                && method.code().is_none_or(|code| code.tier != Tier::Hot || code.words().len() < LARGE_WORDS)
        };
        if nodes >= NODE_LIMIT || self.contexts.len() > DEPTH_WITH_ADAPTERS || !(is_cheap || pays()) {
            return None;
        }
        let cold = method.plain_code(Some(body)).filter(|code| code.tier == Tier::Cold)?;
        let copies = self.contexts.iter().filter(|context| context.constants.method == method).count();
        let plain_slots: u32 =
            self.contexts.iter().map(|context| context.cold.frame_slots + runtime::HEADER_SLOTS).sum();
        let is_possible = (copies <= RECURSION || method.wants_inlining())
            && plain_slots + cold.frame_slots <= MOST_PLAIN_SLOTS
            && !method.forbids_inlining()
            && !lower::is_object_constructor(method)
            && !body.liveness().blocks.has_subroutines()
            && lower::routine_of(method).is_none();
        is_possible.then_some(cold)
    }

    fn inline(&mut self, mut path: Path, cold: &'static Code, call: &Pending) -> Paths {
        let body = cold.scope.body.expect("only bytecode is inlined");
        self.keep_loaded(cold.method().class);
        let caller_state = self.state(&path, Resume::In(self.context().bci));
        let mut locals = call.arguments.clone();
        locals.resize(body.max_locals.into(), None);
        self.context_mut().suspended = (std::mem::replace(&mut path.slots, locals), std::mem::take(&mut path.monitors));
        if !cold.method().is_static() {
            path.knowledge.note_not_null(&self.graph, call.argument(0));
        }

        self.push_context(cold, body, Some(caller_state));
        self.run_method(path);
        let callee = self.contexts.pop().expect("it was just pushed");

        let (slots, monitors) = std::mem::take(&mut self.context_mut().suspended);
        let go_on = |(mut path, result): (Path, Option<Value>)| {
            (path.slots, path.monitors) = (slots.clone(), monitors);
            if let Some((kind, value)) = call.result.map(ElementType::kind).zip(result) {
                path.push(kind, value);
            }
            path.is_checkpoint_stale |= path.checkpoint.is_some_and(|state| self.graph[state].scope >= callee.scope);
            if cold.method().is_synchronized() {
                let after = self.state(&path, Resume::At(self.context().next));
                self.append(&mut path, ExitLastMonitor {}.into(), None, Some(after));
            }
            path
        };
        callee.returns.into_iter().map(go_on).collect()
    }
}
