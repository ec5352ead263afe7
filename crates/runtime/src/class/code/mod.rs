//! A lowered method as the runtime sees it: words that only the interpreter understands, and tables that lead from
//! those words back to bytecode.

pub(crate) mod assumption;
mod site;
mod state;

use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};

pub use assumption::Assumption;
use classfile::Bci;
use heap::Ref;
use heap::metaspace::Pool;
use parking_lot::Mutex;
pub use site::{Mark, MarkKind, Site, SlotLinks, SlotSet};
pub use state::{Catch, FrameState, Location, Resume, Speculation, Start, VirtualObject};

use crate::class::meta;
use crate::reference::roots::GLOBALS;
use crate::{Body, Map, Method, Object, Root};

/// An address in lowered code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Ip(pub u32);

impl Ip {
    /// No code.
    pub const NONE: Self = Self(0);

    /// The code that starts here.
    ///
    /// # Safety
    /// `self` is [`Self::NONE`], or the [`Code::entry`] of code whose class is loaded.
    #[inline]
    pub(crate) unsafe fn code(self) -> Option<&'static Code> {
        // SAFETY: the words of a `Code` follow it directly, and it lives as long as its class.
        (self != Self::NONE).then(|| unsafe { &*((self.0 as usize - size_of::<Code>()) as *const Code) })
    }

    /// The address so many words further on.
    #[inline]
    pub fn plus_words(self, words: u32) -> Self {
        Self(self.0 + words * size_of::<u32>() as u32)
    }

    /// An address inside the step that goes on at `self`.
    #[inline]
    pub fn within_call(self) -> Self {
        Self(self.0 - 1)
    }

    /// The inverse of [`Self::within_call`].
    #[inline]
    pub fn after_call(self) -> Self {
        Self(self.0 + 1)
    }
}

/// How much work went into a method's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    /// One quick pass, for a method's first calls. It counts them and its branches, and notes the classes of receivers.
    Cold,
    /// Optimised for what the cold code has seen. A frame leaves it when anything else happens.
    Hot,
    /// One bytecode at a time, with an event before each.
    Observed,
}

/// The method that a code was made from, or one that was inlined into it.
#[derive(Clone, Copy)]
pub struct Scope {
    /// The method.
    pub method: &'static Method,
    /// The body that it had then, unless it is native.
    pub body: Option<&'static Body>,
    /// The scope that calls it and the bytecode that does, or `None` for the outermost.
    pub caller: Option<(u16, Bci)>,
}

/// What lowering makes, apart from the words.
pub struct CodeParts {
    /// The method itself.
    pub scope: Scope,
    /// How it was lowered.
    pub tier: Tier,
    /// How many slots a frame needs.
    pub frame_slots: u32,
    /// In order of their offsets.
    pub sites: Box<[Site]>,
    /// The slots that hold references before the first site.
    pub reference_parameters: SlotSet,
    /// What all these sets of slots need beyond their own bits.
    pub links: SlotLinks,
    /// In cold and observed code, in order.
    pub marks: Box<[Mark]>,
    /// What only hot code has.
    pub speculation: Option<Box<Speculation>>,
}

/// A lowered method. Its words follow it in the metaspace.
#[repr(C)]
pub struct Code {
    parts: CodeParts,
    word_count: u32,
    /// The code that was made for the method before this one, which frames may still be running.
    pub(crate) older: Ip,
    is_dropped: AtomicBool,
    /// The slots that hold references at each address where a collection has met a frame of cold or observed code.
    pub(crate) stack_maps: Mutex<Map<Ip, Box<[u32]>>>,
}

impl std::ops::Deref for Code {
    type Target = CodeParts;

    fn deref(&self) -> &CodeParts {
        &self.parts
    }
}

impl Code {
    /// Makes room for the code, and lets `words` give that many words for the address of the first.
    pub(crate) fn place<'a>(
        parts: CodeParts,
        older: Ip,
        word_count: usize,
        words: impl FnOnce(Ip) -> &'a [u32],
    ) -> Option<&'static Self> {
        let (is_dropped, stack_maps) = Default::default();
        let code = Self { parts, word_count: word_count as u32, older, is_dropped, stack_maps };
        let code = meta::place_in(Pool::Code, code, word_count * size_of::<u32>())?;
        let words = &words(code.entry())[..word_count];
        // SAFETY: the block has room for the words, and nobody else knows it yet.
        unsafe { words.as_ptr().copy_to_nonoverlapping(code.entry().0 as usize as *mut u32, word_count) };
        Some(code)
    }

    /// # Safety
    /// No frame runs the code, and nothing refers to it.
    pub(crate) unsafe fn free(&self) {
        if self.objects().next().is_some() {
            let words = self.words().as_ptr_range();
            GLOBALS.young_roots.lock().retain(|&root| !words.contains(&&raw const root.0));
        }
        // SAFETY: the caller's promise; the size is the one that `place` gave.
        unsafe { meta::free_in(Pool::Code, self, size_of_val(self.words())) }
    }

    /// The method that it was made from.
    #[inline]
    pub fn method(&self) -> &'static Method {
        self.scope.method
    }

    /// That method for zero, and otherwise one that was inlined.
    #[inline]
    pub fn scope_at(&self, index: u16) -> Scope {
        self.speculation.as_ref().map_or(self.scope, |speculation| speculation.scopes[usize::from(index)])
    }

    /// The first step.
    #[inline]
    pub fn entry(&self) -> Ip {
        Ip((std::ptr::from_ref(self) as usize + size_of::<Self>()) as u32)
    }

    /// The steps. Quickening rewrites them while other threads run them.
    pub fn words(&self) -> &[AtomicU32] {
        // SAFETY: `place` put them there.
        unsafe { std::slice::from_raw_parts(self.entry().0 as usize as *const AtomicU32, self.word_count as usize) }
    }

    /// The address of the word at `offset`.
    #[inline]
    pub fn ip_at(&self, offset: u32) -> Ip {
        self.entry().plus_words(offset)
    }

    /// The offset of the word that has an address.
    #[inline]
    pub fn offset_of(&self, ip: Ip) -> u32 {
        (ip.0 - self.entry().0) / size_of::<u32>() as u32
    }

    /// The position of the site whose step contains `ip`, or `None` before the first.
    #[inline]
    pub fn site_index(&self, ip: Ip) -> Option<usize> {
        self.sites.partition_point(|site| self.ip_at(site.offset) <= ip).checked_sub(1)
    }

    /// The offset that is marked for an instruction.
    pub fn mark(&self, bci: Bci, kind: MarkKind) -> Option<u32> {
        let position = self.marks.binary_search_by_key(&(bci, kind), |mark| (mark.bci, mark.kind)).ok()?;
        Some(self.marks[position].offset)
    }

    /// The counters that are marked for an instruction.
    pub fn counters<const COUNT: usize>(&self, bci: Bci, kind: MarkKind) -> Option<&[AtomicU32; COUNT]> {
        self.words()[self.mark(bci, kind)? as usize..].first_chunk()
    }

    /// Whether no frame may go on in it.
    #[inline]
    pub fn is_dropped(&self) -> bool {
        self.is_dropped.load(Acquire)
    }

    pub(crate) fn set_dropped(&self) {
        self.is_dropped.store(true, Release);
    }

    /// The word at `offset`, which holds an object.
    pub fn object_at(&self, offset: u32) -> &Root {
        Root::over(&self.words()[offset as usize])
    }

    fn objects(&self) -> impl Iterator<Item = &Root> {
        self.speculation.iter().flat_map(|speculation| &speculation.objects).map(|&offset| self.object_at(offset))
    }

    /// Puts objects into the words that are meant for them, in the order of [`Speculation::objects`].
    pub(crate) fn set_objects(&'static self, objects: &[Object]) {
        self.objects().zip(objects).for_each(|(root, &object)| root.set(Some(object)));
    }

    pub(crate) fn visit_roots(&self, visit: &mut dyn FnMut(&mut Ref)) {
        self.objects().for_each(|root| root.visit(visit));
    }
}
