//! The stack trace inside a `Throwable`.
//!
//! `Throwable.backtrace` holds an `int[]` with the address of a method and a bytecode index for each frame. If any
//! of those classes can be unloaded, it holds an `Object[]` of that array and of what keeps them loaded.

use classfile::Bci;

use super::allocation;
use crate::object::access;
use crate::{Method, Object, Result, Thread, vm};

/// Set above the first bytecode index if the exception arose in a hidden method, which the trace leaves out.
const HIDDEN_ORIGIN: i32 = 1 << 16;

/// Records this thread's stack in `throwable`, without the frames that are making it and without hidden ones.
pub fn fill_in_stack_trace(thread: &Thread, throwable: Object) -> Result<()> {
    let class = throwable.class();
    let makes = |method: &Method, name: &str| method.name == name.as_bytes() && class.is_subtype_of(method.class);
    let mut frames = thread
        .own_activations()
        .skip_while(|frame| makes(frame.method, "fillInStackTrace"))
        .skip_while(|frame| makes(frame.method, "<init>"))
        .peekable();
    let mut origin = if frames.peek().is_some_and(|frame| frame.method.is_hidden()) { HIDDEN_ORIGIN } else { 0 };
    let mut entries = Vec::with_capacity(128);
    let mut kept = Vec::with_capacity(16);
    // The first place is for the entries.
    kept.push(None);
    let limit = vm().options.max_stack_trace_depth;
    for frame in frames.filter(|frame| !frame.method.is_hidden()).take(limit) {
        // As on HotSpot, a trace that there is no memory for is cut short.
        if entries.try_reserve(2).and(kept.try_reserve(1)).is_err() {
            break;
        }
        entries.extend([frame.method.address() as i32, i32::from(frame.bci.0) | std::mem::take(&mut origin)]);
        let holder = frame.method.class.holder();
        if !holder.raw().is_null() && holder.raw() != Object::raw_or_null(kept[kept.len() - 1]) {
            kept.push(holder.get(thread));
        }
    }
    let known = vm().known();
    let mut backtrace = allocation::new_primitive_array(thread, &entries)?;
    if kept.len() > 1 {
        kept[0] = Some(backtrace);
        backtrace = allocation::new_array(thread, known.object_array, kept.len())?;
        kept.iter().enumerate().for_each(|(index, &holder)| backtrace.set_element(index, holder));
    }
    throwable.set_object(known.throwable_backtrace, backtrace);
    throwable.set(known.throwable_depth, (entries.len() / 2) as i32);
    Ok(())
}

fn backtrace_entries(thread: &Thread, backtrace: Object) -> impl ExactSizeIterator<Item = [i32; 2]> + use<> {
    let keeps_classes = backtrace.class().component() == Some(vm().known().object);
    let array = if keeps_classes { backtrace.element(thread, 0).unwrap_or(backtrace) } else { backtrace };
    (0..array.length() / 2).map(move |index| array.read_elements(|entries: &[i32]| entries.as_chunks().0[index]))
}

/// The frames in the value of a `Throwable.backtrace`, innermost first. They are good while it is alive.
pub fn backtrace_frames(
    thread: &Thread,
    backtrace: Object,
) -> impl ExactSizeIterator<Item = (&'static Method, Bci)> + use<> {
    backtrace_entries(thread, backtrace).map(access::backtrace_entry)
}

/// The first of [`backtrace_frames`], if that is where the exception arose.
pub fn backtrace_origin(thread: &Thread, backtrace: Object) -> Option<(&'static Method, Bci)> {
    backtrace_entries(thread, backtrace).next().filter(|[_, bci]| bci & HIDDEN_ORIGIN == 0).map(access::backtrace_entry)
}
