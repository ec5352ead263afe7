//! The memory of a thread's frames.
//!
//! The stack is an array of 64-bit slots that grows upwards. A frame is a [`FrameHeader`], the method's locals and
//! its operand stack. As in the specification a `long` or `double` counts as two slots, but the first holds all of it.

use std::cell::Cell;
use std::sync::atomic::Ordering::{Acquire, Release};

use heap::Ref;
use os::memory::Region;

use crate::{Code, Frame, Ip, Method, Object, Result, Thread, Value};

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

/// The address of a frame's first local. It is only a number: a [`Frame`] is the safe way to what is there.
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
    ///
    /// # Safety
    /// The slot is inside a stack that no other thread is changing. A frame starts only below its stack's limit, and a
    /// margin beyond that has room for all its slots.
    #[inline(always)]
    pub unsafe fn get(self, slot: u32) -> u64 {
        // SAFETY: the caller's promise.
        unsafe { self.above(slot).0.read() }
    }

    /// Writes a slot.
    ///
    /// # Safety
    /// As for [`Self::get`], and the frame's code expects such a value there.
    #[inline(always)]
    pub unsafe fn set(self, slot: u32, bits: u64) {
        // SAFETY: the caller's promise.
        unsafe { self.above(slot).0.write(bits) }
    }

    /// The frame's header.
    ///
    /// # Safety
    /// As for [`Self::get`], and a frame starts here.
    #[inline(always)]
    pub unsafe fn header(self) -> FrameHeader {
        // SAFETY: the caller's promise.
        unsafe { self.below(HEADER_SLOTS).0.cast::<FrameHeader>().read() }
    }

    /// Writes the frame's header.
    ///
    /// # Safety
    /// As for [`Self::get`], and the header leads to a frame and to code.
    #[inline(always)]
    pub unsafe fn set_header(self, header: FrameHeader) {
        // SAFETY: the caller's promise.
        unsafe { self.below(HEADER_SLOTS).0.cast::<FrameHeader>().write(header) }
    }

    /// The header of a frame that was reached from a thread's top frame, and the code that it runs.
    #[inline(always)]
    fn links(self) -> (FrameHeader, Option<&'static Code>) {
        // SAFETY: only such frames come here, and a frame keeps its code's class loaded.
        unsafe { (self.header(), self.header().entry.code()) }
    }

    /// The frame below one with this header.
    #[inline(always)]
    fn caller(self, header: FrameHeader) -> Self {
        if header.distance == 0 { Self::NONE } else { self.below(header.distance) }
    }
}

/// The frames of a stack, innermost first.
#[derive(Clone)]
pub struct Frames {
    fp: Fp,
    ip: Ip,
}

impl Frames {
    /// The frames in what [`Thread::copy_frames`] gave, whose top frame stands at `ip`.
    pub(crate) fn in_copy(slots: &[Cell<u64>], top: u32, ip: Ip) -> Self {
        Self { fp: Fp::at(slots.as_ptr() as usize).above(HEADER_SLOTS + top), ip }
    }
}

impl Iterator for Frames {
    type Item = Frame;

    #[inline]
    fn next(&mut self) -> Option<Frame> {
        while self.fp != Fp::NONE {
            let (fp, ip, (header, code)) = (self.fp, self.ip, self.fp.links());
            self.fp = fp.caller(header);
            let Some(code) = code else {
                self.ip = header.return_to;
                continue;
            };
            self.ip = header.return_to.within_call();
            return Some(Frame { fp, ip, code });
        }
        None
    }
}

impl Frame {
    #[inline]
    fn slots(&self) -> &[Cell<u64>] {
        // SAFETY: only `Frames` makes a frame, and it has as many slots as its code needs.
        unsafe { std::slice::from_raw_parts(self.fp.0.cast(), self.code.frame_slots as usize) }
    }

    /// Reads a slot. A 32-bit value is in its lower half.
    #[inline]
    pub fn bits(self, slot: u32) -> u64 {
        self.slots()[slot as usize].get()
    }

    /// The arguments of a frame that has not started on its bytecode.
    #[inline]
    pub fn arguments(&self) -> NativeArguments<'_> {
        assert!(
            self.code.sites.first().is_none_or(|site| self.ip < self.code.ip_at(site.offset)),
            "it has not started"
        );
        NativeArguments { slots: self.slots(), code: self.code }
    }

    /// Shows the collector the frame's references, and what keeps its class loaded.
    pub(crate) fn visit_references(self, visit: &mut dyn FnMut(&mut Ref)) {
        let class = self.method().class;
        if !class.is_permanent() {
            visit(&mut class.holder().raw());
        }
        self.for_each_reference_slot(|slot| {
            let mut reference = Ref::from_bits(self.bits(slot) as u32);
            visit(&mut reference);
            self.slots()[slot as usize].set(reference.bits().into());
        });
    }
}

/// The arguments of a native method or a routine, in the first slots of its frame: the receiver, if there is one, and
/// then the parameters, where a `long` or a `double` counts twice.
#[derive(Clone, Copy)]
pub struct NativeArguments<'a> {
    slots: &'a [Cell<u64>],
    code: &'static Code,
}

impl NativeArguments<'_> {
    /// The bits of an argument. A 32-bit value is in the lower half.
    #[inline]
    pub fn get(self, slot: u32) -> u64 {
        self.slots[slot as usize].get()
    }

    /// An argument that is a reference. The handle is the slot itself.
    #[inline]
    pub fn object(self, slot: u32) -> Option<Object> {
        assert!(self.code.links.contains(self.code.reference_parameters, slot), "the argument is a reference");
        let cell = std::ptr::NonNull::from(&self.slots[slot as usize]).cast::<Cell<Ref>>();
        (self.get(slot) as u32 != 0).then(|| Object::in_slot(cell))
    }
}

/// The frame below a call from Rust into Java. It runs no code, and its first slot receives the result.
pub struct Boundary(Fp);

impl Boundary {
    /// How many slots above it the frame of the called method starts.
    pub const DISTANCE: u32 = 1 + HEADER_SLOTS;

    /// Where it is.
    #[inline]
    pub fn fp(&self) -> Fp {
        self.0
    }

    /// Writes the arguments of the method that is about to be called, and says how many slots they take.
    pub(crate) fn pass(&self, arguments: &[Value]) -> u32 {
        assert!(arguments.len() <= usize::from(u8::MAX), "no method takes more arguments");
        arguments.iter().fold(0, |slot, argument| {
            // SAFETY: the stack has room for any frame above a boundary.
            unsafe { self.0.above(Self::DISTANCE).set(slot, argument.bits()) };
            slot + argument.slots()
        })
    }
}

#[derive(Default)]
pub(crate) struct Stack {
    memory: Cell<Region>,
    /// The memory's first address and size, which are read at each call from Rust.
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
        let Ok(memory) = Region::for_stack(size) else { return false };
        self.base.set(memory.base());
        self.size.set(size);
        self.memory.set(memory);
        true
    }

    /// The thread has ended, so no frame is in the memory.
    pub(super) fn unmap(&self) {
        self.size.set(0);
        drop(self.memory.take());
    }

    pub(super) fn limit(&self) -> usize {
        self.base.get() + self.size.get() - MARGIN
    }

    pub(super) fn measure_native_stack(&self) {
        let stack = os::thread::stack_addresses();
        self.native_limit.set(stack.start + NATIVE_MARGIN.min(stack.len() / 2));
    }
}

impl Thread {
    /// The frames of this thread, which is the caller or is stopped.
    #[inline]
    pub fn frames(&self) -> Frames {
        Frames { fp: self.fp.get(), ip: self.ip.get() }
    }

    /// The top frame and where that stands, whenever the thread is outside the interpreter's handlers.
    #[inline(always)]
    pub fn position(&self) -> (Fp, Ip) {
        (self.fp.get(), self.ip.get())
    }

    /// Changes [`Self::position`].
    ///
    /// # Safety
    /// Before anything walks the stack, a frame of this thread starts at `fp`, and its slots are as its code expects
    /// them at `ip`.
    #[inline(always)]
    pub unsafe fn set_position(&self, fp: Fp, ip: Ip) {
        self.fp.set(fp);
        self.ip.set(ip);
    }

    /// Whether a frame at `fp` is past the end of the stack.
    pub(crate) fn overflows(&self, fp: Fp) -> bool {
        fp.address() >= self.stack.limit()
    }

    /// Whether Rust code may recurse further.
    #[inline]
    pub fn has_native_stack(&self) -> bool {
        let marker = 0_u8;
        &raw const marker as usize >= self.stack.native_limit.get()
    }

    /// Whether the top frame, which a call has just pushed, may run.
    pub fn admits_top_frame(&self) -> bool {
        let fp = self.fp.get();
        let in_critical_section = || {
            let header = fp.links().0;
            let callers = Frames { fp: fp.caller(header), ip: header.return_to.within_call() }.activations();
            callers
                .take(RESERVE_DEPTH)
                .any(|it| it.method.has_annotation("Ljdk/internal/vm/annotation/ReservedStackAccess;"))
        };
        !self.overflows(fp) || fp.address() < self.stack.limit() + RESERVE && in_critical_section()
    }

    /// Runs `work` with a boundary frame on the stack, which remembers where the frame below it stands. `None`
    /// if either stack is full.
    #[inline]
    pub(crate) fn try_with_boundary<T>(&self, work: impl FnOnce(&Boundary) -> T) -> Option<T> {
        let (below, ip) = self.position();
        let (boundary, distance) = if below == Fp::NONE {
            (Fp::at(self.stack.base.get()).above(HEADER_SLOTS), 0)
        } else {
            let distance = below.links().1.map_or(1, |code| code.frame_slots) + HEADER_SLOTS;
            (below.above(distance), distance)
        };
        if !self.has_native_stack() || self.overflows(boundary.above(Boundary::DISTANCE)) {
            return None;
        }
        // SAFETY: the frame is inside the stack, and its header leads to the frame below.
        unsafe { boundary.set_header(FrameHeader { return_to: ip, entry: Ip::NONE, distance }) };
        self.fp.set(boundary);
        let result = work(&Boundary(boundary));
        self.fp.set(below);
        self.ip.set(ip);
        Some(result)
    }

    pub(crate) fn nearest_boundary(&self) -> Fp {
        let mut frame = self.fp.get();
        while let (header, Some(_)) = frame.links() {
            frame = frame.caller(header);
        }
        frame
    }

    /// The frame whose Rust or C code made the innermost call into Java, if there is one.
    pub(crate) fn frame_below_boundary(&self) -> Option<Frame> {
        let boundary = self.nearest_boundary();
        let header = boundary.links().0;
        let fp = Some(boundary.caller(header)).filter(|&fp| fp != Fp::NONE)?;
        Some(Frame { fp, ip: header.return_to, code: fp.links().1? })
    }

    /// The top frame's first slot counted from `boundary`, and how many slots there are with the boundary's header.
    pub(crate) fn extent_above(&self, boundary: Fp) -> (u32, u32) {
        let top = self.fp.get();
        let offset = ((top.address() - boundary.address()) / size_of::<u64>()) as u32;
        (offset, HEADER_SLOTS + offset + top.links().1.map_or(0, |code| code.frame_slots))
    }

    /// Adds the nearest boundary frame and those above it to the empty `copy`, as a stack of their own.
    pub(crate) fn copy_frames(&self, copy: &mut Vec<Cell<u64>>) {
        let boundary = self.nearest_boundary();
        let bottom = FrameHeader { return_to: Ip::NONE, entry: Ip::NONE, distance: 0 };
        // SAFETY: the slots are those of this thread's frames, and the copy starts with a header.
        unsafe {
            copy.extend(
                (0..self.extent_above(boundary).1).map(|slot| Cell::new(boundary.below(HEADER_SLOTS).get(slot))),
            );
            Fp::at(copy.as_ptr() as usize).above(HEADER_SLOTS).set_header(bottom);
        }
    }

    /// Puts back what [`Self::copy_frames`] gave, on `boundary`, which is the top frame.
    pub(crate) fn restore_frames(&self, boundary: &Boundary, copy: &[Cell<u64>], top: u32, ip: Ip) {
        assert!(!self.overflows(boundary.0.above(top)), "the frames fit");
        // SAFETY: there is room, and frames hold no addresses of the stack.
        unsafe {
            (0..).zip(&copy[HEADER_SLOTS as usize..]).for_each(|(slot, bits)| boundary.0.set(slot, bits.get()));
            self.set_position(boundary.0.above(top), ip);
        }
    }
}

/// The body of a native method. Handles that it makes are freed when it returns.
///
/// It returns `Err` without an exception pending only after a continuation has yielded: the frames down to the nearest
/// boundary are then dropped, and the call that made that boundary ends in the same way.
pub type Native = fn(thread: &Thread, method: &'static Method, arguments: NativeArguments) -> Result<Value>;

impl Method {
    /// The body that a native method has been bound to.
    #[inline]
    pub(crate) fn bound_native(&self) -> Option<Native> {
        // SAFETY: only `bind` writes the field, with a `Native` or zero.
        unsafe { std::mem::transmute::<usize, Option<Native>>(self.native.load(Acquire)) }
    }

    /// Sets the body of a native method, or has it looked for again.
    pub fn bind(&self, native: Option<Native>) {
        self.native.store(native.map_or(0, |native| native as usize), Release);
    }
}
