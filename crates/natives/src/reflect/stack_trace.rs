//! `StackTraceElement`s, for exceptions and for other threads.

use bridge::errors::illegal_argument;
use bridge::objects::{array_of, fill};
use bridge::{ClassNatives, c_heap, natives};
use classfile::Bci;
use runtime::{
    Activation, KnownClass, KnownField, Method, Object, Result, Thread, ThreadRef, Value, allocate, exceptions,
    strings, vm,
};

use super::class::init_name;

static ELEMENT: KnownClass = KnownClass::new("java/lang/StackTraceElement");
static CLASS_NAME: KnownField = KnownField::new("java/lang/Class", "name");
static LOADER_NAME: KnownField = KnownField::new("java/lang/ClassLoader", "name");

/// The line numbers that stand for none.
const UNKNOWN_LINE: i32 = -1;
const NATIVE_LINE: i32 = -2;

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/Throwable" { "fillInStackTrace" => fill_in }
    "java/lang/StackTraceElement" { "initStackTraceElements" => init_elements }
    "java/lang/Thread" { "getStackTrace0" => thread_trace, "dumpThreads" => dump_threads }
};

fn fill_in(thread: &Thread, throwable: Object) -> Result<Object> {
    exceptions::fill_in_stack_trace(thread, throwable).map(|()| throwable)
}

/// Fills in the elements for a backtrace. JDK 17 passes the `Throwable` that holds it.
pub(crate) fn init_elements(thread: &Thread, elements: Object, source: Option<Object>) -> Result<()> {
    let known = vm().known();
    let backtrace = match source {
        Some(throwable) if throwable.is_instance_of(known.throwable) => {
            throwable.get_object(thread, known.throwable_backtrace)
        }
        backtrace => backtrace,
    };
    let frames = backtrace.into_iter().flat_map(|backtrace| exceptions::backtrace_frames(thread, backtrace));
    frames.take(elements.length()).enumerate().try_for_each(|(index, (method, bci))| {
        thread.scope(|| match elements.element(thread, index) {
            Some(element) => describe(thread, element, method, bci),
            None => Err(exceptions::throw_optional(thread, exceptions::NULL_POINTER, None)),
        })
    })
}

/// Makes `element` stand for an instruction of `method`.
pub(crate) fn describe(thread: &Thread, element: Object, method: &'static Method, bci: Bci) -> Result<()> {
    let (class, mirror) = (method.class, method.class.mirror(thread)?);
    let interned =
        |text: Option<&[u8]>| text.map(|text| strings::intern_mutf8(thread, text)).transpose().map(Value::from);
    let class_name = CLASS_NAME.read(thread, mirror)?.object().map_or_else(|| init_name(thread, class), Ok)?;
    let loader_name = class.loader.object(thread).map_or(Ok(Value::NULL), |loader| LOADER_NAME.read(thread, loader))?;
    let version = class.module.details.lock().0.clone();
    let line = if method.is_native() { NATIVE_LINE } else { method.line_at(bci).map_or(UNKNOWN_LINE, i32::from) };
    let fields = [
        ("declaringClassObject", mirror.into()),
        ("classLoaderName", loader_name),
        ("moduleName", interned(class.module.name().map(str::as_bytes))?),
        ("moduleVersion", interned(version.as_deref().map(str::as_bytes))?),
        ("declaringClass", class_name.into()),
        ("methodName", interned(Some(method.name))?),
        ("fileName", interned(class.source_file())?),
        ("lineNumber", line.into()),
    ];
    fill(thread, element, &fields)
}

/// The visible frames of a thread at one moment. Their classes stay loaded while the handles' scope lasts.
///
/// It has `None` if there was no memory for them.
pub(crate) struct Snapshot(Option<Vec<(&'static Method, Bci)>>);

impl Snapshot {
    /// Copies frames of a thread that is stopped, or is `asking` itself.
    pub(crate) fn new(asking: &Thread, frames: impl Iterator<Item = Activation>) -> Self {
        let visible = frames.filter(|frame| !frame.method.is_hidden());
        // A class that runs is being initialised or has been, so it has a mirror.
        let mut classes = runtime::Set::default();
        let kept = visible.inspect(|frame| {
            if classes.insert(frame.method.class) {
                frame.method.class.existing_mirror(asking);
            }
        });
        Self(c_heap::try_collect(kept.map(|frame| (frame.method, frame.bci))))
    }

    /// The frames of the platform thread or mounted virtual thread `object`, if it is one of `threads`.
    fn of(asking: &Thread, threads: &[&Thread], object: Object) -> Option<Self> {
        let Some(platform) = ThreadRef::of(object) else {
            let carrier = threads.iter().find(|thread| thread.current_ref() == object.raw())?;
            return Some(Self::new(asking, carrier.own_activations()));
        };
        let thread = threads.iter().find(|thread| thread.address() == platform.address())?;
        let virtual_frames = thread.activations().position(|frame| frame.enters_virtual_thread());
        Some(Self::new(asking, thread.activations().skip(virtual_frames.unwrap_or(0))))
    }

    /// Makes the `StackTraceElement[]`.
    pub(crate) fn elements(&self, thread: &Thread) -> Result<Object> {
        let class = ELEMENT.initialized(thread)?;
        array_of(thread, class, self.0.as_ref().ok_or_else(|| c_heap::exhausted(thread))?, |&(method, bci)| {
            let element = allocate::new_instance(thread, class)?;
            describe(thread, element, method, bci).map(|()| element)
        })
    }
}

/// The stack trace of a thread; `None` if it is neither alive nor mounted.
pub(crate) fn thread_trace(thread: &Thread, object: Object) -> Result<Option<Object>> {
    let snapshot = thread.stop_the_world(|threads| Snapshot::of(thread, threads, object));
    snapshot.map(|snapshot| snapshot.elements(thread)).transpose()
}

/// The stack traces of the threads in an array, all taken at one moment. One that has ended has null.
pub(crate) fn dump_threads(thread: &Thread, objects: Object) -> Result<Object> {
    if objects.length() == 0 {
        return Err(illegal_argument(thread, "no threads to dump"));
    }
    let snapshots: Vec<_> = thread.stop_the_world(|threads| {
        objects.elements(thread).map(|object| Snapshot::of(thread, threads, object?)).collect()
    });
    let traces = snapshots.iter().map(|snapshot| snapshot.as_ref().map(|it| it.elements(thread)).transpose());
    allocate::new_object_array(thread, ELEMENT.get(thread)?.array_class(thread)?, &traces.collect::<Result<Vec<_>>>()?)
}
