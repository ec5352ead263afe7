//! A lowered method as the runtime sees it: words that only the interpreter understands, and tables that lead from
//! those words back to bytecode.

use std::sync::atomic::AtomicU32;

use classfile::Bci;
use heap::metaspace::Pool;
use parking_lot::Mutex;

use crate::{Map, Method, meta};

/// An address in lowered code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Ip(pub u32);

impl Ip {
    /// No code.
    pub const NONE: Self = Self(0);

    /// The code that starts here. `self` is [`Self::NONE`] or a [`Code::entry`].
    #[inline]
    pub fn code(self) -> Option<&'static Code> {
        // SAFETY: the words of a `Code` follow it directly, and it lives as long as its class.
        (self != Self::NONE).then(|| unsafe { &*((self.0 as usize - size_of::<Code>()) as *const Code) })
    }

    /// An address inside the call instruction that returns to `self`.
    #[inline]
    pub fn within_call(self) -> Self {
        Self(self.0 - 1)
    }
}

/// How much work went into a method's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    /// One quick pass, for a method's first calls. It counts them, and notes the classes of receivers.
    Cold,
    /// With inlining, intrinsics and fused instructions.
    Hot,
    /// One bytecode at a time, with an event before each.
    Observed,
}

/// An instruction at which a frame can stop: it throws, calls, allocates or resolves something.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// A bit for each of the first 64 slots after the method's own locals, set if the value that the bytecode has
    /// there was never written, because instructions read it from where it came from.
    pub unwritten: u64,
    /// Where the instruction starts, in words from the entry.
    pub offset: u32,
    /// The bytecode that it comes from.
    pub bci: Bci,
    /// The position in [`CodeParts::scopes`] of the method that has that bytecode.
    pub scope: u8,
    /// For a call, how many operand slots it passes on. They are the callee's from then on.
    pub arguments: u8,
}

/// The method that a code was made from, or one that was inlined into it.
#[derive(Clone, Copy)]
pub struct Scope {
    /// The method.
    pub method: &'static Method,
    /// The slot of its first local. Its operand stack follows its locals.
    pub base: u32,
    /// The scope that calls it and the bytecode that does, or `None` for the outermost.
    pub caller: Option<(u8, Bci)>,
}

/// What lowering makes, apart from the words.
pub struct CodeParts {
    /// The method.
    pub method: &'static Method,
    /// How it was lowered.
    pub tier: Tier,
    /// How many slots a frame needs.
    pub frame_slots: u32,
    /// In order of their offsets.
    pub sites: Box<[Site]>,
    /// The method itself, and then those that were inlined.
    pub scopes: Box<[Scope]>,
    /// The offsets at which exception handlers, loops and the returns from subroutines start, in bytecode order.
    pub labels: Box<[(Bci, u32)]>,
}

/// A lowered method. Its words follow it in the metaspace.
#[repr(C)]
pub struct Code {
    parts: CodeParts,
    word_count: u32,
    /// The code that the method had before, which frames may still be running.
    pub(crate) replaced: Ip,
    /// The slots that hold references at each address where a collection has met a frame.
    pub(crate) stack_maps: Mutex<Map<Ip, Box<[u32]>>>,
}

impl std::ops::Deref for Code {
    type Target = CodeParts;

    fn deref(&self) -> &CodeParts {
        &self.parts
    }
}

impl Code {
    pub(crate) fn place(parts: CodeParts, words: &[u32], replaced: Ip) -> Option<&'static Self> {
        let code = Self { parts, word_count: words.len() as u32, replaced, stack_maps: Mutex::default() };
        let code = meta::place_in(Pool::Code, code, size_of_val(words))?;
        // SAFETY: the block has room for the words, and nobody else knows it yet.
        unsafe { words.as_ptr().copy_to_nonoverlapping(code.entry().0 as usize as *mut u32, words.len()) };
        Some(code)
    }

    /// # Safety
    /// No frame runs the code, and nothing refers to it.
    pub(crate) unsafe fn free(&self) {
        // SAFETY: the caller's promise; the size is the one that `place` gave.
        unsafe { meta::free_in(Pool::Code, self, size_of_val(self.words())) }
    }

    /// The first instruction.
    #[inline]
    pub fn entry(&self) -> Ip {
        Ip((std::ptr::from_ref(self) as usize + size_of::<Self>()) as u32)
    }

    /// The instructions. Quickening rewrites them while other threads run them.
    pub fn words(&self) -> &[AtomicU32] {
        // SAFETY: `place` put them there.
        unsafe { std::slice::from_raw_parts(self.entry().0 as usize as *const AtomicU32, self.word_count as usize) }
    }

    /// The address of the word at `offset`.
    pub fn ip_at(&self, offset: u32) -> Ip {
        Ip(self.entry().0 + offset * size_of::<u32>() as u32)
    }

    /// The site whose instruction contains `ip`, or `None` before the first.
    #[inline]
    pub fn site_at(&self, ip: Ip) -> Option<&Site> {
        self.sites[..self.sites.partition_point(|site| self.ip_at(site.offset) <= ip)].last()
    }

    /// Where the code for `bci` starts, if that is one of [`CodeParts::labels`].
    pub fn label(&self, bci: Bci) -> Option<Ip> {
        let position = self.labels.binary_search_by_key(&bci, |label| label.0).ok()?;
        Some(self.ip_at(self.labels[position].1))
    }
}
