//! Continuations, on which the library builds virtual threads.
//!
//! A continuation's frames stand on the carrier's stack, above the native frame of `enterSpecial` and the boundary
//! that it calls Java from. Yielding copies them off the stack and returns from that call; continuing copies them
//! back. A second boundary in between means Rust or C frames, which cannot move, so the continuation is pinned.

use classloader::Change;

use super::{life_cycle, unmounting};
use crate::class::known::CONTINUATION;
use crate::failure::exceptions;
use crate::link::throwing;
use crate::memory::parked::ParkingSpace;
use crate::memory::{allocation, exhaustion, parked};
use crate::{KnownClass, KnownField, KnownMethod, Object, Result, Resumption, Thread, Thrown, vm};

static ENTER: KnownMethod = KnownMethod::new(CONTINUATION, "enter", "(Ljdk/internal/vm/Continuation;Z)V");
static FRAMES: KnownField = KnownField::new(CONTINUATION, "vmFrames");

// The library takes a continuation with a chunk for started, and a chunk whose `sp` is zero for empty.
static CHUNK: KnownClass = KnownClass::new("jdk/internal/vm/StackChunk");
static TAIL: KnownField = KnownField::new(CONTINUATION, "tail");
static CHUNK_SP: KnownField = KnownField::new("jdk/internal/vm/StackChunk", "sp");

/// Why a continuation cannot yield, as the library numbers the reasons.
#[derive(Clone, Copy)]
pub enum Pinned {
    /// It is between `Continuation.pin` and `unpin`.
    CriticalSection = 2,
    /// Rust or C code is among its frames.
    Native = 3,
    /// It holds a monitor that C code entered, or the JDK is too old to let it take any along.
    Monitor = 4,
}

/// Whether a virtual thread gives up its carrier while it holds or waits for a monitor (JEP 491).
pub(crate) fn monitors_unmount() -> bool {
    vm().jdk.has(Change::MonitorsUnmount)
}

/// `Continuation.enterSpecial`: runs the continuation until it ends or yields.
pub fn run(thread: &Thread, continuation: Object, is_started: bool) -> Result<()> {
    let outer_pins = thread.pins.replace(Some(0));
    let outcome = if is_started { resume(thread, continuation) } else { start(thread, continuation) };
    thread.pins.set(outer_pins);
    // Yielding unwinds without an exception.
    if thread.has_exception() { outcome } else { Ok(()) }
}

fn start(thread: &Thread, continuation: Object) -> Result<()> {
    TAIL.write(thread, continuation, allocation::new_instance(thread, CHUNK.initialized(thread)?)?)?;
    ENTER.call(thread, &[continuation.into(), false.into()]).map(drop)
}

fn resume(thread: &Thread, continuation: Object) -> Result<()> {
    let ticket = continuation.get::<i64>(FRAMES.offset(thread)?) as u64;
    exhaustion::with_boundary(thread, |boundary| {
        parked::check_room_to_thaw(thread, ticket, boundary)?;
        let Some(resumption) = unmounting::regain_monitor(thread, continuation) else { return Ok(()) };
        set_frames(thread, continuation, 0)?;
        parked::thaw(thread, ticket, boundary);
        // The exception is made now, so that its stack trace shows the frames.
        let resumption = match resumption {
            Resumption::Throw if life_cycle::check_interrupt(thread, None).is_ok() => Resumption::Return,
            other => other,
        };
        vm().hooks.interpreter.resume(thread, boundary, resumption).map(drop)
    })
}

fn set_frames(thread: &Thread, continuation: Object, ticket: u64) -> Result<()> {
    FRAMES.write(thread, continuation, ticket as i64)?;
    let chunk = TAIL.read(thread, continuation)?.object();
    chunk.map_or(Ok(()), |chunk| CHUNK_SP.write(thread, chunk, i32::from(ticket != 0)))
}

/// Whether a continuation is running on this thread.
pub fn is_running(thread: &Thread) -> bool {
    thread.pins.get().is_some()
}

/// The innermost continuation, if it can yield.
pub fn yieldable(thread: &Thread) -> std::result::Result<Object, Pinned> {
    if thread.pins.get() != Some(0) {
        return Err(Pinned::CriticalSection);
    }
    let entry = thread.frame_below_boundary().ok_or(Pinned::Native)?;
    let is_entry = entry.activations().any(|activation| activation.enters_continuation());
    let continuation = is_entry.then(|| entry.arguments().object(0)).flatten();
    let is_tied_by_monitor =
        || thread.held.has_native() || !monitors_unmount() && thread.held.count_above(entry.fp()) > 0;
    match continuation {
        Some(_) if is_tied_by_monitor() => Err(Pinned::Monitor),
        found => found.ok_or(Pinned::Native),
    }
}

/// Takes the frames of the [`yieldable`] continuation off the stack. The caller passes
/// the result on, with no exception pending, and so unwinds to `enterSpecial`. If the heap has no room for the
/// frames, they stay, and an `OutOfMemoryError` is pending.
pub fn yield_continuation(thread: &Thread, continuation: Object) -> Thrown {
    match parked::parking_space(thread, 0) {
        Some(space) => yield_into(thread, continuation, space),
        None => exhaustion::throw_out_of_memory(thread, "Java heap space"),
    }
}

pub(crate) fn yield_into(thread: &Thread, continuation: Object, space: ParkingSpace) -> Thrown {
    let park =
        |ticket_field| set_frames(thread, continuation, parked::park_frames(thread, continuation, ticket_field, space));
    _ = FRAMES.offset(thread).and_then(park);
    Thrown
}

/// `Continuation.pin` for a `change` of 1, and `unpin` for -1. Outside a continuation neither does anything.
pub fn change_pins(thread: &Thread, change: i32) -> Result<()> {
    let not_pinned = || throwing::throw(thread, exceptions::ILLEGAL_STATE, "Not pinned");
    let changed = thread.pins.get().map(|count| count.checked_add_signed(change).ok_or_else(not_pinned));
    changed.transpose().map(|count| thread.pins.set(count))
}
