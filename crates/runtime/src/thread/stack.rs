//! The memory of a thread's frames.
//!
//! The stack is an array of 64-bit slots that grows upwards. A frame is a [`FrameHeader`], the method's locals and
//! its operand stack. As in the specification a `long` or `double` counts as two slots, but the first holds all of it.

use std::cell::Cell;
use std::mem::MaybeUninit;

use heap::Ref;

use super::{Frames, Thread};
use crate::{Ip, Result};

/// The slots that a [`FrameHeader`] takes.
pub const HEADER_SLOTS: u32 = 2;

/// `-Xss` is sized for HotSpot's compiled frames, which are smaller than ours.
const BYTES_PER_XSS_BYTE: usize = 3;

/// Only the start of a frame is checked against the limit, so the largest frame must fit beyond it: 65,535 locals,
/// as many operands, and what inlining adds. These pages are not touched otherwise.
const MARGIN: usize = (2 * 65_535 + 8_192) * size_of::<u64>() + RESERVE;

/// How far past the limit the JDK's locks may call, so that an overflow never leaves one half taken (JEP 270).
const RESERVE: usize = 16 * 1024;
/// How many calls deep such a critical section goes at most.
const RESERVE_DEPTH: usize = 24;

/// What Rust and C code may use of the OS thread's stack between two checks.
const NATIVE_MARGIN: usize = 96 * 1024;

/// The address of a frame's first local.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
#[repr(transparent)]
pub struct Fp(*mut u64);

/// How a frame returns. It lies just below the first local, and holds no address of the stack, so frames can move.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FrameHeader {
    /// Where the caller goes on.
    pub return_to: Ip,
    /// The start of the code that the frame runs. [`Ip::NONE`] marks the boundary frame below a call from Rust.
    pub entry: Ip,
    /// How many slots below this frame the caller's is, or zero if there is none.
    pub distance: u32,
}

// Lowering keeps each operand within its frame, a frame starts only below the limit, and `MARGIN` covers the rest.
impl Fp {
    /// No frame.
    pub const NONE: Self = Self(std::ptr::null_mut());

    pub(super) fn at(address: usize) -> Self {
        Self(address as *mut u64)
    }

    /// The frame's address.
    #[inline(always)]
    pub fn address(self) -> usize {
        self.0 as usize
    }

    /// The frame that starts `slots` above this one.
    #[inline(always)]
    pub fn above(self, slots: u32) -> Self {
        Self(self.0.wrapping_add(slots as usize))
    }

    /// The frame that starts `slots` below this one.
    #[inline(always)]
    pub fn below(self, slots: u32) -> Self {
        Self(self.0.wrapping_sub(slots as usize))
    }

    /// Reads a slot. A 32-bit value is in its lower half.
    #[inline(always)]
    pub fn get(self, slot: u32) -> u64 {
        // SAFETY: the slot is inside the mapped stack.
        unsafe { self.above(slot).0.read() }
    }

    /// Writes a slot.
    #[inline(always)]
    pub fn set(self, slot: u32, bits: u64) {
        // SAFETY: the slot is inside the mapped stack.
        unsafe { self.above(slot).0.write(bits) }
    }

    /// A handle that is the slot itself, which the frame's stack map must call a reference.
    #[inline]
    pub fn object(self, slot: u32) -> Option<crate::Object> {
        let cell = std::ptr::NonNull::new(self.above(slot).0.cast::<Cell<Ref>>())?;
        (self.get(slot) as u32 != 0).then(|| crate::Object::in_slot(cell))
    }

    /// The frame's header.
    #[inline(always)]
    pub fn header(self) -> FrameHeader {
        // SAFETY: each frame has a header below it.
        unsafe { self.below(HEADER_SLOTS).0.cast::<FrameHeader>().read() }
    }

    /// Writes the frame's header.
    #[inline(always)]
    pub fn set_header(self, header: FrameHeader) {
        // SAFETY: each frame has room for a header below it.
        unsafe { self.below(HEADER_SLOTS).0.cast::<FrameHeader>().write(header) }
    }
}

#[derive(Default)]
pub(super) struct Stack {
    base: Cell<usize>,
    size: Cell<usize>,
    /// The address below which the OS thread's own stack counts as full.
    native_limit: Cell<usize>,
}

impl Stack {
    pub(super) fn map(&self, stack_size: usize) -> bool {
        let size = stack_size.saturating_mul(BYTES_PER_XSS_BYTE).saturating_add(MARGIN);
        if size == self.size.get() {
            return true;
        }
        self.unmap();
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_STACK;
        // SAFETY: a new anonymous mapping overlaps nothing.
        let base = unsafe { libc::mmap(std::ptr::null_mut(), size, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
        self.base.set(base as usize);
        self.size.set(if base == libc::MAP_FAILED { 0 } else { size });
        base != libc::MAP_FAILED
    }

    pub(super) fn unmap(&self) {
        if self.size.get() != 0 {
            // SAFETY: the thread has ended, so no frame is in the mapping.
            unsafe { libc::munmap(self.base.get() as *mut _, self.size.take()) };
        }
    }

    pub(super) fn limit(&self) -> usize {
        self.base.get() + self.size.get() - MARGIN
    }

    pub(super) fn measure_native_stack(&self) {
        let mut attributes = MaybeUninit::uninit();
        let (mut lowest, mut size) = (std::ptr::null_mut(), 0);
        // SAFETY: the attributes are read and destroyed only after they were filled in.
        unsafe {
            if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
                libc::pthread_attr_getstack(attributes.as_ptr(), &mut lowest, &mut size);
                libc::pthread_attr_destroy(attributes.as_mut_ptr());
            }
        }
        self.native_limit.set(lowest as usize + NATIVE_MARGIN.min(size / 2));
    }
}

impl Thread {
    /// Whether a frame at `fp` is past the end of the stack.
    pub fn overflows(&self, fp: Fp) -> bool {
        fp.address() >= self.stack.limit()
    }

    /// Whether Rust code may recurse further.
    #[inline]
    pub fn has_native_stack(&self) -> bool {
        let marker = 0_u8;
        &raw const marker as usize >= self.stack.native_limit.get()
    }

    /// Whether the frame that a call has just pushed at `fp` may run.
    pub fn admits(&self, fp: Fp) -> bool {
        let in_critical_section = || {
            let header = fp.header();
            let callers = Frames::starting_at(fp.below(header.distance), header.return_to.within_call()).activations();
            callers
                .take(RESERVE_DEPTH)
                .any(|it| it.method.has_annotation("Ljdk/internal/vm/annotation/ReservedStackAccess;"))
        };
        !self.overflows(fp) || fp.address() < self.stack.limit() + RESERVE && in_critical_section()
    }

    /// Throws `StackOverflowError` if Rust code must not recurse any further.
    #[inline]
    pub fn check_native_stack(&self) -> Result<()> {
        if self.has_native_stack() { Ok(()) } else { Err(self.throw_stack_overflow()) }
    }

    /// Puts a boundary frame on the stack, which remembers where the frame below it stands. Its first slot
    /// receives the result of the call that is made from it.
    pub fn push_boundary(&self) -> Result<Fp> {
        self.check_native_stack()?;
        let below = self.fp.get();
        let (boundary, distance) = if below == Fp::NONE {
            (Fp::at(self.stack.base.get()).above(HEADER_SLOTS), 0)
        } else {
            let distance = below.header().entry.code().map_or(1, |code| code.frame_slots) + HEADER_SLOTS;
            (below.above(distance), distance)
        };
        if self.overflows(boundary.above(1 + HEADER_SLOTS)) {
            return Err(self.throw_stack_overflow());
        }
        boundary.set_header(FrameHeader { return_to: self.ip.get(), entry: Ip::NONE, distance });
        self.fp.set(boundary);
        Ok(boundary)
    }

    /// Makes the frame below `boundary` the top frame again.
    pub fn pop_boundary(&self, boundary: Fp) {
        let header = boundary.header();
        self.ip.set(header.return_to);
        self.fp.set(if header.distance == 0 { Fp::NONE } else { boundary.below(header.distance) });
    }

    pub(super) fn nearest_boundary(&self) -> Fp {
        let mut frame = self.fp.get();
        while frame.header().entry != Ip::NONE {
            frame = frame.below(frame.header().distance);
        }
        frame
    }

    /// The frame whose Rust or C code made the innermost call into Java, unless that call is the thread's first.
    pub(super) fn frame_below_boundary(&self) -> Option<Fp> {
        let boundary = self.nearest_boundary();
        let distance = boundary.header().distance;
        (distance != 0).then(|| boundary.below(distance))
    }
}
