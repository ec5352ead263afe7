//! Continuations, on which the library builds virtual threads.
//!
//! A continuation's frames stand on the carrier's stack, above the native frame of `enterSpecial` and the boundary
//! that it calls Java from. Yielding copies them off the stack and returns from that call; continuing copies them
//! back. A second boundary in between means Rust or C frames, which cannot move, so the continuation is pinned.

use std::cell::Cell;

use runtime::{Fp, KnownClass, KnownField, KnownMethod, Object, Result, Thread, Thrown, exceptions, vm};

use super::nothing;
use crate::declare::ClassNatives;

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/vm/ContinuationSupport" { "isSupported0" => |_: &Thread| true }
    "jdk/internal/vm/Continuation" {
        "registerNatives" => nothing,
        "enterSpecial" => enter,
        "doYield" => yield_now,
        "isPinned0" => |thread: &Thread| if PINS.get().is_some() { mounted(thread).err().map_or(0, Pinned::code) } else { 0 },
        "pin" => |_: &Thread| PINS.set(PINS.get().map(|count| count + 1)),
        "unpin" => unpin,
    }
    // These tell JVMTI and JFR.
    "java/lang/VirtualThread" {
        "registerNatives" | "notifyJvmtiStart" | "notifyJvmtiEnd" | "notifyJvmtiMount" | "notifyJvmtiUnmount"
            | "notifyJvmtiHideFrames" | "notifyJvmtiDisableSuspend" | "postPinnedEvent" => nothing,
        "takeVirtualThreadListToUnblock" => |thread: &Thread| -> Option<Object> { thread.blocking(|| loop { std::thread::park() }) },
    }
};

const CONTINUATION: &str = "jdk/internal/vm/Continuation";
static ENTER: KnownMethod = KnownMethod::new(CONTINUATION, "enter", "(Ljdk/internal/vm/Continuation;Z)V");
static FRAMES: KnownField = KnownField::new(CONTINUATION, "vmFrames");

// The library takes a continuation with a chunk for started, and a chunk whose `sp` is zero for empty.
static CHUNK: KnownClass = KnownClass::new("jdk/internal/vm/StackChunk");
static TAIL: KnownField = KnownField::new(CONTINUATION, "tail");
static CHUNK_SP: KnownField = KnownField::new("jdk/internal/vm/StackChunk", "sp");

thread_local! {
    /// How many critical sections the mounted continuation is in, if one is mounted.
    static PINS: Cell<Option<u32>> = const { Cell::new(None) };
}

/// Why a continuation cannot yield.
#[derive(Clone, Copy)]
enum Pinned {
    CriticalSection = 2,
    Native = 3,
    Monitor = 4,
}

impl Pinned {
    fn code(self) -> i32 {
        self as i32
    }
}

/// `Continuation.enterSpecial`: runs the continuation until it ends or yields.
fn enter(thread: &Thread, continuation: Object, is_started: bool) -> Result<()> {
    let outer_pins = PINS.replace(Some(0));
    let outcome = if is_started { resume(thread, continuation) } else { start(thread, continuation) };
    PINS.set(outer_pins);
    // Yielding unwinds without an exception.
    if thread.has_exception() { outcome } else { Ok(()) }
}

fn start(thread: &Thread, continuation: Object) -> Result<()> {
    TAIL.write(thread, continuation, thread.new_instance(CHUNK.initialized(thread)?)?)?;
    ENTER.call(thread, &[continuation.into(), false.into()]).map(drop)
}

fn resume(thread: &Thread, continuation: Object) -> Result<()> {
    let ticket = continuation.get::<i64>(FRAMES.offset(thread)?) as u64;
    let boundary = thread.push_boundary()?;
    let fits = thread.with_parked_frames(ticket, |frames| thread.has_room_for(boundary, frames)) == Some(true);
    let outcome = fits.then(|| {
        set_frames(thread, continuation, 0)?;
        thread.thaw(boundary, thread.take_parked_frames(ticket).expect("the frames were just seen"));
        vm().hooks.interpreter.resume(thread, boundary, 0.into()).map(drop)
    });
    thread.pop_boundary(boundary);
    outcome.unwrap_or_else(|| Err(thread.throw_stack_overflow()))
}

fn set_frames(thread: &Thread, continuation: Object, ticket: u64) -> Result<()> {
    FRAMES.write(thread, continuation, ticket as i64)?;
    let chunk = TAIL.read(thread, continuation)?.object();
    chunk.map_or(Ok(()), |chunk| CHUNK_SP.write(thread, chunk, i32::from(ticket != 0)))
}

/// The innermost continuation, if it can yield.
fn mounted(thread: &Thread) -> std::result::Result<Object, Pinned> {
    if PINS.get() != Some(0) {
        return Err(Pinned::CriticalSection);
    }
    let entry: Fp = thread.frame_below_boundary().ok_or(Pinned::Native)?;
    let is_entry = |code: &runtime::Code| code.method.name == b"enterSpecial" && code.method.class.loader.is_boot();
    let continuation = entry.header().entry.code().filter(|code| is_entry(code)).and_then(|_| entry.object(0));
    let continuation = continuation.ok_or(Pinned::Native)?;
    if thread.held_monitors(thread).iter().any(|&(_, frame)| frame > entry) {
        return Err(Pinned::Monitor);
    }
    Ok(continuation)
}

/// `Continuation.doYield`, which returns zero once the continuation runs again.
fn yield_now(thread: &Thread) -> Result<i32> {
    match mounted(thread) {
        Ok(continuation) => set_frames(thread, continuation, thread.park_frames(continuation, thread.freeze()))?,
        Err(reason) => return Ok(reason.code()),
    }
    Err(Thrown)
}

fn unpin(thread: &Thread) -> Result<()> {
    if PINS.get() == Some(0) {
        return Err(thread.throw(exceptions::ILLEGAL_STATE, "Not pinned"));
    }
    PINS.set(PINS.get().map(|count| count - 1));
    Ok(())
}
