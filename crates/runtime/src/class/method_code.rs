//! The codes of a method, and which of them its calls run.

use std::sync::atomic::Ordering::{Acquire, Release};

use parking_lot::Mutex;

use crate::{Body, Class, Code, CodeParts, Ip, Method, Object, Start, Tier};

/// Serialises changes to the lists of codes.
static INSTALLING: Mutex<()> = Mutex::new(());

fn is_same(one: Option<&Body>, other: Option<&Body>) -> bool {
    one.map(std::ptr::from_ref) == other.map(std::ptr::from_ref)
}

impl Method {
    /// Where a call starts, or [`Ip::NONE`] if there is no code for that yet.
    #[inline(always)]
    pub fn entry(&self) -> Ip {
        Ip(self.entry.load(Acquire))
    }

    /// The code that a call runs.
    #[inline]
    pub fn code(&self) -> Option<&'static Code> {
        // SAFETY: only the entries of this method's codes are stored there.
        unsafe { self.entry().code() }
    }

    /// All its codes, newest first.
    pub fn codes(&self) -> impl Iterator<Item = &'static Code> + use<> {
        // SAFETY: only the entries of this method's codes are stored in the list.
        let code_at = |entry: Ip| unsafe { entry.code() };
        std::iter::successors(code_at(Ip(self.newest.load(Acquire))), move |code| code_at(code.older))
    }

    /// The cold or observed code of one of its bodies.
    pub fn plain_code(&self, body: Option<&Body>) -> Option<&'static Code> {
        self.codes().find(|code| code.tier != Tier::Hot && !code.is_dropped() && is_same(code.scope.body, body))
    }

    /// The newest hot code of one of its bodies that frames can get into at `start`.
    pub fn hot_code(&self, body: Option<&Body>, start: Start) -> Option<&'static Code> {
        let starts_there =
            |code: &Code| code.speculation.as_ref().is_some_and(|speculation| speculation.start == start);
        self.codes().find(|code| starts_there(code) && !code.is_dropped() && is_same(code.scope.body, body))
    }

    pub(crate) fn choose_entry(&self) {
        let body = self.body();
        let best = self.hot_code(body, Start::Call).or_else(|| self.plain_code(body));
        self.entry.store(best.map_or(Ip::NONE, Code::entry).0, Release);
    }

    /// Adds a code, whose words `words` gives for the address of the first, and whose constants are `objects`. `None` if
    /// memory has run out.
    pub fn install<'a>(
        &self,
        parts: CodeParts,
        word_count: usize,
        words: impl FnOnce(Ip) -> &'a [u32],
        objects: &[Object],
    ) -> Option<&'static Code> {
        let _installing = INSTALLING.lock();
        // Another thread may have done the same work meanwhile.
        if let Some(same) = self.plain_code(parts.scope.body).filter(|_| parts.tier != Tier::Hot) {
            return Some(same);
        }
        let code = Code::place(parts, Ip(self.newest.load(Acquire)), word_count, words)?;
        if code.tier == Tier::Hot {
            code.set_objects(objects);
            self.class.hot_codes.lock().push(code);
        }
        self.newest.store(code.entry().0, Release);
        self.choose_entry();
        Some(code)
    }

    /// Makes the method as it was before its first call.
    ///
    /// # Safety
    /// No frame exists, and every other method's code is forgotten too before one does.
    pub unsafe fn forget_code(&self) {
        // SAFETY: only frames and other code refer to code.
        unsafe { self.free_code() };
        std::mem::take(&mut *self.class.hot_codes.lock());
        self.newest.store(0, Release);
        self.entry.store(0, Release);
    }

    /// # Safety
    /// The method's code is never used again.
    pub(super) unsafe fn free_code(&self) {
        // SAFETY: the caller's promise. The iterator reads each link before it yields the code that holds it.
        self.codes().for_each(|code| unsafe { code.free() });
    }
}

impl Class {
    /// The hot codes of its methods.
    pub(crate) fn hot_codes(&self) -> Vec<&'static Code> {
        self.hot_codes.lock().clone()
    }
}
