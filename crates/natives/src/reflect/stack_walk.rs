//! `StackWalker`. The VM calls back into the library with a first batch of frames, and that asks for more as it needs
//! them. The walked frames lie below the call, so they stay as they are throughout.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use bridge::errors::unsupported;
use bridge::{ClassNatives, c_heap, natives};
use classfile::Bci;
use classloader::Change;
use invoke::member_name;
use runtime::{
    Activation, Class, Fp, KnownField, KnownMethod, Method, Object, Result, Thread, Value, continuations, exceptions,
    loading, strings, vm,
};

use super::stack_trace::describe;

const WALKER: &str = "java/lang/StackStreamFactory$AbstractStackWalker";
const FRAME_INFO: &str = "java/lang/StackFrameInfo";

static DO_STACK_WALK: KnownMethod = KnownMethod::new(WALKER, "doStackWalk", "(JIIII)Ljava/lang/Object;");
static BCI: KnownField = KnownField::new(FRAME_INFO, "bci");
static SCOPE: KnownField = KnownField::new("jdk/internal/vm/Continuation", "scope");
static PARKED_FRAMES: KnownField = KnownField::new("jdk/internal/vm/Continuation", "vmFrames");
/// Up to JDK 21 a frame has a `MemberName`.
static MEMBER_NAME: KnownField = KnownField::new(FRAME_INFO, "memberName");
/// Later it has flags, and a `Class` or a `ResolvedMethodName`.
static CLASS_OR_METHOD: KnownField = KnownField::new("java/lang/ClassFrameInfo", "classOrMemberName");
static FLAGS: KnownField = KnownField::new("java/lang/ClassFrameInfo", "flags");
static NAME: KnownField = KnownField::new(FRAME_INFO, "name");
static TYPE: KnownField = KnownField::new(FRAME_INFO, "type");
/// The bits of those flags that are the library's own.
const LIBRARY_FLAGS: i32 = !0x00ff_ffff;

// The bits of a walk's mode.
const CLASSES_ONLY: i64 = 0x2;
const FINDS_CALLER: i64 = 0x4;
const SHOWS_HIDDEN: i64 = 0x20;
const LIVE_FRAMES: i64 = 0x100;

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/StackStreamFactory" { "checkStackWalkModes" => check_modes }
    "java/lang/StackStreamFactory$AbstractStackWalker" {
        "callStackWalk(JIII[Ljava/lang/Object;)Ljava/lang/Object;" =>
            |thread: &Thread, walker, mode: i64, skip, size, start, array| {
                walk(thread, walker, skip, (None, None), Batch { mode, size, start, array })
            },
        "callStackWalk(JILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)\
         Ljava/lang/Object;" =>
            |thread: &Thread, walker, mode: i64, skip, scope, continuation, size, start, array| {
                walk(thread, walker, skip, (scope, continuation), Batch { mode, size, start, array })
            },
        "callStackWalk" => |thread: &Thread, walker, mode: i32, skip, scope, continuation, size, start, array| {
            walk(thread, walker, skip, (scope, continuation), Batch { mode: mode.into(), size, start, array })
        },
        "fetchStackFrames(JJII[Ljava/lang/Object;)I" =>
            |thread: &Thread, _: Object, mode: i64, anchor, size, start, array| {
                Batch { mode, size, start, array }.fill(thread, &*walk_at(thread, anchor)?)
            },
        "fetchStackFrames" => |thread: &Thread, _: Object, mode: i32, anchor, _: i32, size, start, array| {
            Ok(Batch { mode: mode.into(), size, start, array }.fill(thread, &*walk_at(thread, anchor)?)? - start)
        },
        "setContinuation" => |thread: &Thread, _: Object, anchor, _: Object, continuation| {
            *walk_at(thread, anchor)?.borrow_mut() = parked_frames(thread, continuation)?;
            Ok(())
        },
    }
    "java/lang/StackFrameInfo" { "expandStackFrameInfo" => expand_frame }
    "java/lang/StackTraceElement" { "initStackTraceElement" => init_element }
};

/// The frames that a walk has not yet handed out.
type Remaining = Box<dyn Iterator<Item = (&'static Method, Bci)>>;

type Walk = Rc<RefCell<Remaining>>;

thread_local! {
    /// The thread's walks, innermost last. The library knows each by its *anchor*: its position, counted from 1.
    ///
    /// The list has memory only during a walk, and no destructor, since C code may call Java while its thread ends.
    static WALKS: ManuallyDrop<RefCell<Vec<Walk>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// Runs `work` with the anchor of `walk`.
fn with_anchor<T>(walk: Walk, work: impl FnOnce(i64) -> T) -> T {
    WALKS.with(|walks| {
        walks.borrow_mut().push(walk);
        let anchor = walks.borrow().len() as i64;
        let result = work(anchor);
        walks.borrow_mut().pop();
        walks.borrow_mut().shrink_to_fit();
        result
    })
}

fn walk_at(thread: &Thread, anchor: i64) -> Result<Walk> {
    let walk = WALKS.with(|walks| walks.borrow().get((anchor as usize).wrapping_sub(1)).cloned());
    walk.ok_or_else(|| exceptions::throw(thread, exceptions::INTERNAL, "the stack walk has ended"))
}

fn has_class_frames() -> bool {
    vm().jdk.has(Change::ClassFrames)
}

/// Whether the library's constants for the modes are the ones here. It asks while it is being initialised.
fn check_modes(thread: &Thread) -> Result<bool> {
    let factory = loading::boot_class(thread, "java/lang/StackStreamFactory")?;
    let mirror = factory.mirror(thread)?;
    let agrees =
        |(name, mode)| factory.field_named(name).is_some_and(|it| i64::from(mirror.get::<i32>(it.offset)) == mode);
    Ok([("SHOW_HIDDEN_FRAMES", SHOWS_HIDDEN), ("FILL_LIVE_STACK_FRAMES", LIVE_FRAMES)].into_iter().all(agrees))
}

/// The caller's frames, down to the start of its virtual thread or of the innermost continuation in `scope`.
fn running_frames(thread: &Thread, scope: Option<Object>) -> Result<Remaining> {
    let mut end = Fp::NONE;
    if scope.is_some() {
        for entry in thread.own_activations().filter(Activation::enters_continuation) {
            let Some(continuation) = entry.reference(thread, 0) else { continue };
            if SCOPE.read(thread, continuation)?.object() == scope {
                end = entry.frame.fp();
                break;
            }
        }
    }
    let is_walker = |class: &Class| class.name == b"java/lang/StackWalker" || class.extends_boot_class(WALKER);
    let frames = thread.own_activations().take_while(move |activation| activation.frame.fp() != end);
    Ok(Box::new(frames.skip_while(move |it| is_walker(it.method.class)).map(|it| (it.method, it.bci))))
}

/// The frames of a continuation, which the library keeps parked while it walks them.
fn parked_frames(thread: &Thread, continuation: Object) -> Result<Remaining> {
    let frames =
        continuations::with_parked_frames(thread, PARKED_FRAMES.read(thread, continuation)?.bits(), |parked| {
            let with_bytecode = parked.frames().activations().skip_while(|activation| activation.method.is_native());
            c_heap::try_collect(with_bytecode.map(|activation| (activation.method, activation.bci)))
        });
    Ok(Box::new(frames.unwrap_or(Some(Vec::new())).ok_or_else(|| c_heap::exhausted(thread))?.into_iter()))
}

fn walk(
    thread: &Thread,
    walker: Object,
    skip: i32,
    (scope, continuation): (Option<Object>, Option<Object>),
    batch: Batch,
) -> Result<Value> {
    if batch.mode & LIVE_FRAMES != 0 {
        return Err(unsupported(thread, "LiveStackFrame"));
    }
    let frames = continuation.map_or_else(|| running_frames(thread, scope), |parked| parked_frames(thread, parked))?;
    let remaining: Walk = Rc::new(RefCell::new(Box::new(frames.skip(skip as usize))));
    let end = batch.fill(thread, &remaining)?;
    let size = if has_class_frames() { end - batch.start } else { batch.size };
    with_anchor(remaining, |anchor| {
        DO_STACK_WALK
            .call(thread, &[walker.into(), anchor.into(), skip.into(), size.into(), batch.start.into(), end.into()])
    })
}

/// The library's request for some frames.
struct Batch {
    mode: i64,
    /// How many frames are wanted or, from JDK 22 on, the index to stop at.
    size: i32,
    start: i32,
    array: Object,
}

impl Batch {
    /// Fills in the next frames, and gives the index after the last.
    fn fill(&self, thread: &Thread, remaining: &RefCell<Remaining>) -> Result<i32> {
        let limit = if has_class_frames() { self.size } else { self.start + self.size };
        let shows_hidden = self.mode & (SHOWS_HIDDEN | FINDS_CALLER) == SHOWS_HIDDEN;
        let mut end = self.start;
        while end < limit.min(self.array.length() as i32) {
            let next = remaining.borrow_mut().find(|(method, _)| shows_hidden || !method.is_hidden());
            let Some((method, bci)) = next else { break };
            if self.mode & FINDS_CALLER != 0 && end == self.start && method.is_caller_sensitive() {
                let message =
                    format_args!("StackWalker::getCallerClass called from @CallerSensitive '{method}' method");
                return Err(exceptions::throw(thread, exceptions::UNSUPPORTED_OPERATION, message));
            }
            thread.scope(|| self.store(thread, end as usize, method, bci))?;
            end += 1;
        }
        Ok(end)
    }

    fn store(&self, thread: &Thread, index: usize, method: &'static Method, bci: Bci) -> Result<()> {
        let classes_only = self.mode & CLASSES_ONLY != 0;
        if classes_only && !has_class_frames() {
            return method.class.mirror(thread).map(|mirror| self.array.set_element(index, mirror));
        }
        let frame = present(thread, self.array.element(thread, index).into())?;
        if has_class_frames() {
            let own_flags = FLAGS.read(thread, frame)?.int() & LIBRARY_FLAGS;
            FLAGS.write(thread, frame, own_flags | member_name::method_flags(method))?;
            let holder =
                if classes_only { method.class.mirror(thread) } else { member_name::new_target(thread, method) };
            CLASS_OR_METHOD.write(thread, frame, holder?)?;
        } else {
            member_name::describe_method(thread, present(thread, MEMBER_NAME.read(thread, frame)?)?, method)?;
        }
        if classes_only { Ok(()) } else { BCI.write(thread, frame, bci.0) }
    }
}

fn present(thread: &Thread, value: Value) -> Result<Object> {
    value.object().ok_or_else(|| exceptions::throw_optional(thread, exceptions::NULL_POINTER, None))
}

/// The method of a `StackFrameInfo`.
fn method_in(thread: &Thread, frame: Object) -> Result<&'static Method> {
    if has_class_frames() {
        member_name::method_in_target(thread, present(thread, CLASS_OR_METHOD.read(thread, frame)?)?)
    } else {
        member_name::method_in(thread, present(thread, MEMBER_NAME.read(thread, frame)?)?)
    }
}

/// Gives a `StackFrameInfo` the name and the descriptor of its method.
pub(crate) fn expand_frame(thread: &Thread, frame: Object) -> Result<()> {
    let method = method_in(thread, frame)?;
    NAME.write(thread, frame, strings::intern_mutf8(thread, method.name)?)?;
    match TYPE.read(thread, frame)?.object() {
        None => TYPE.write(thread, frame, strings::new_string_mutf8(thread, method.descriptor)?),
        Some(_) => Ok(()),
    }
}

/// Makes `element` stand for a `StackFrameInfo`.
pub(crate) fn init_element(thread: &Thread, element: Object, frame: Object) -> Result<()> {
    describe(thread, element, method_in(thread, frame)?, Bci(BCI.read(thread, frame)?.int() as u16))
}
