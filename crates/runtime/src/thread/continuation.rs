//! Continuations, on which the library builds virtual threads.
//!
//! A continuation's frames stand on the carrier's stack, above the native frame of `enterSpecial` and the boundary
//! that it calls Java from. Yielding copies them off the stack and returns from that call; continuing copies them
//! back. A second boundary in between means Rust or C frames, which cannot move, so the continuation is pinned.

use classloader::Change;

use super::Thread;
use super::parked::ParkingSpace;
use crate::known::CONTINUATION;
use crate::{KnownClass, KnownField, KnownMethod, Object, Result, Resumption, Thrown, exceptions, vm};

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
pub(super) fn monitors_unmount() -> bool {
    vm().jdk.has(Change::MonitorsUnmount)
}

impl Thread {
    /// `Continuation.enterSpecial`: runs the continuation until it ends or yields.
    pub fn run_continuation(&self, continuation: Object, is_started: bool) -> Result<()> {
        let outer_pins = self.pins.replace(Some(0));
        let outcome = if is_started { self.resume(continuation) } else { self.start(continuation) };
        self.pins.set(outer_pins);
        // Yielding unwinds without an exception.
        if self.has_exception() { outcome } else { Ok(()) }
    }

    fn start(&self, continuation: Object) -> Result<()> {
        TAIL.write(self, continuation, self.new_instance(CHUNK.initialized(self)?)?)?;
        ENTER.call(self, &[continuation.into(), false.into()]).map(drop)
    }

    fn resume(&self, continuation: Object) -> Result<()> {
        let ticket = continuation.get::<i64>(FRAMES.offset(self)?) as u64;
        self.with_boundary(|boundary| {
            self.check_room_to_thaw(ticket, boundary)?;
            let Some(resumption) = self.regain_monitor(continuation) else { return Ok(()) };
            self.set_frames(continuation, 0)?;
            self.thaw(ticket, boundary);
            // The exception is made now, so that its stack trace shows the frames.
            let resumption = match resumption {
                Resumption::Throw if self.check_interrupt(None).is_ok() => Resumption::Return,
                other => other,
            };
            vm().hooks.interpreter.resume(self, boundary, resumption).map(drop)
        })
    }

    fn set_frames(&self, continuation: Object, ticket: u64) -> Result<()> {
        FRAMES.write(self, continuation, ticket as i64)?;
        let chunk = TAIL.read(self, continuation)?.object();
        chunk.map_or(Ok(()), |chunk| CHUNK_SP.write(self, chunk, i32::from(ticket != 0)))
    }

    /// Whether a continuation is running on this thread.
    pub fn is_in_continuation(&self) -> bool {
        self.pins.get().is_some()
    }

    /// The innermost continuation, if it can yield.
    pub fn yieldable_continuation(&self) -> std::result::Result<Object, Pinned> {
        if self.pins.get() != Some(0) {
            return Err(Pinned::CriticalSection);
        }
        let entry = self.frame_below_boundary().ok_or(Pinned::Native)?;
        let is_entry = entry.activations().any(|activation| activation.enters_continuation());
        let continuation = is_entry.then(|| entry.arguments().object(0)).flatten();
        let is_tied_by_monitor =
            || self.held.has_native() || !monitors_unmount() && self.held.count_above(entry.fp()) > 0;
        match continuation {
            Some(_) if is_tied_by_monitor() => Err(Pinned::Monitor),
            found => found.ok_or(Pinned::Native),
        }
    }

    /// Takes the frames of the [yieldable](Self::yieldable_continuation) continuation off the stack. The caller passes
    /// the result on, with no exception pending, and so unwinds to `enterSpecial`. If the heap has no room for the
    /// frames, they stay, and an `OutOfMemoryError` is pending.
    pub fn yield_continuation(&self, continuation: Object) -> Thrown {
        match self.parking_space(0) {
            Some(space) => self.yield_into(continuation, space),
            None => self.throw_out_of_memory("Java heap space"),
        }
    }

    pub(super) fn yield_into(&self, continuation: Object, space: ParkingSpace) -> Thrown {
        let park = |ticket_field| self.set_frames(continuation, self.park_frames(continuation, ticket_field, space));
        _ = FRAMES.offset(self).and_then(park);
        Thrown
    }

    /// `Continuation.pin` for a `change` of 1, and `unpin` for -1. Outside a continuation neither does anything.
    pub fn change_pins(&self, change: i32) -> Result<()> {
        let not_pinned = || self.throw(exceptions::ILLEGAL_STATE, "Not pinned");
        let changed = self.pins.get().map(|count| count.checked_add_signed(change).ok_or_else(not_pinned));
        changed.transpose().map(|count| self.pins.set(count))
    }
}
