//! The monitors that a thread holds, and the fast path of `monitorenter` and `monitorexit`.
//!
//! Frames enter and exit monitors in order, so theirs are a stack with one entry for each time that a monitor was
//! entered. The first entry for an object stands for the lock itself: undoing it unlocks. C and Rust code keeps no
//! order, so its entries are counted in a table, which then stands for the lock.

use std::cell::UnsafeCell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use heap::{RawObject, Ref};

use crate::{Fp, Map};

/// The bit of an object's status word that says that some thread holds its monitor.
pub(crate) const LOCKED: u32 = 1;
/// The bit that says that other threads are queued for it.
pub(crate) const CONTENDED: u32 = 2;

/// So many of the newest entries are searched one by one. Older ones are found through an index.
const RECENT: usize = 8;

#[inline(always)]
pub(crate) fn try_lock(object: RawObject) -> bool {
    let status = object.status().load(Relaxed);
    status & LOCKED == 0 && object.status().compare_exchange(status, status | LOCKED, Acquire, Relaxed).is_ok()
}

#[inline(always)]
pub(crate) fn try_unlock(object: RawObject) -> bool {
    let status = object.status().load(Relaxed);
    status & CONTENDED == 0 && object.status().compare_exchange(status, status & !LOCKED, Release, Relaxed).is_ok()
}

/// One entry of a frame into a monitor.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) object: Ref,
    /// Whether something else stands for the lock.
    reentered: bool,
    /// Whether [`Held::index`] covers this entry, and so all that are older.
    is_indexed: bool,
    /// The address of the frame that entered.
    frame: usize,
}

/// Which of a thread's entries into a monitor has been undone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Undone {
    OneOfSeveral,
    /// The caller must now unlock.
    Last,
}

/// There is no memory for another entry.
pub(crate) struct NoRoom;

#[derive(Default)]
struct Held {
    stack: Vec<Entry>,
    /// Where an object's first entry is. It is filled in only when the stack is searched, and popping leaves stale
    /// positions in it, so the fast path pays nothing for it.
    index: Map<Ref, usize>,
    /// How often C and Rust code has entered each monitor.
    native: Map<Ref, usize>,
}

impl Held {
    #[inline(always)]
    fn is_recent(&self, object: Ref) -> bool {
        self.stack.iter().rev().take(RECENT).any(|entry| entry.object == object)
    }

    /// The oldest entry for `object`.
    fn first_entry(&mut self, object: Ref) -> Option<&mut Entry> {
        if self.stack.len() <= RECENT || self.update_index().is_err() {
            return self.stack.iter_mut().find(|entry| entry.object == object);
        }
        self.stack.get_mut(*self.index.get(&object)?).filter(|entry| entry.object == object)
    }

    fn update_index(&mut self) -> Result<(), NoRoom> {
        if self.index.len() > 2 * self.stack.len() {
            self.drop_index();
        }
        let start = self.stack.iter().rposition(|entry| entry.is_indexed).map_or(0, |last| last + 1);
        self.index.try_reserve(self.stack.len() - start).map_err(|_| NoRoom)?;
        for position in start..self.stack.len() {
            let object = self.stack[position].object;
            let first = self.index.entry(object).or_insert(position);
            if *first > position || self.stack[*first].object != object {
                *first = position;
            }
            self.stack[position].is_indexed = true;
        }
        Ok(())
    }

    fn drop_index(&mut self) {
        if !self.index.is_empty() {
            self.index = Map::default();
            self.stack.iter_mut().for_each(|entry| entry.is_indexed = false);
        }
    }

    /// What stood for the lock of `object` has gone. The oldest entry that is left takes over.
    fn hand_over(&mut self, object: Ref) -> Undone {
        let Some(heir) = self.first_entry(object) else { return Undone::Last };
        heir.reentered = false;
        Undone::OneOfSeveral
    }

    fn remove_native(&mut self, object: Ref) -> Option<Undone> {
        let count = self.native.get_mut(&object)?;
        *count -= 1;
        if *count > 0 {
            return Some(Undone::OneOfSeveral);
        }
        self.native.remove(&object);
        Some(self.hand_over(object))
    }

    fn remove_from_stack(&mut self, object: Ref, frame: Fp) -> Option<Undone> {
        let mut own = self.stack.iter().rev().take_while(|entry| entry.frame == frame.address());
        let newer = own.position(|entry| entry.object == object)?;
        let entry = self.stack.remove(self.stack.len() - 1 - newer);
        if newer > 0 && entry.is_indexed {
            self.drop_index();
        }
        // It was the newest entry for the object, so if it was also the first, it was the only one.
        Some(if entry.reentered { Undone::OneOfSeveral } else { Undone::Last })
    }
}

/// The monitors that a thread holds.
#[derive(Default)]
pub struct HeldMonitors(UnsafeCell<Held>);

impl HeldMonitors {
    #[inline(always)]
    fn with<T>(&self, work: impl FnOnce(&mut Held) -> T) -> T {
        // SAFETY: one thread uses the list at a time, and no closure passed here reaches it again.
        work(unsafe { &mut *self.0.get() })
    }

    /// Enters a monitor if that takes no waiting, long search or allocation.
    #[inline(always)]
    pub fn try_enter(&self, object: RawObject, frame: Fp) -> bool {
        self.with(|held| {
            let length = held.stack.len();
            if length == held.stack.capacity() {
                return false;
            }
            let (reentered, object) = (!try_lock(object), object.reference());
            if reentered && !held.is_recent(object) {
                return false;
            }
            let entry = Entry { object, reentered, is_indexed: false, frame: frame.address() };
            // SAFETY: there is room, as checked above. `push` would bring a call into the interpreter's handler.
            unsafe {
                held.stack.as_mut_ptr().add(length).write(entry);
                held.stack.set_len(length + 1);
            }
            true
        })
    }

    /// Exits the monitor that was entered last, if `frame` entered it, it is `object`'s where that is given, and
    /// no thread has to be woken.
    #[inline(always)]
    pub fn try_exit(&self, object: Option<Ref>, frame: Fp) -> bool {
        self.with(|Held { stack, .. }| {
            let Some(last) = stack.last() else { return false };
            // SAFETY: the entries are roots.
            let locked = unsafe { RawObject::new(last.object) };
            let exits = last.frame == frame.address()
                && object.is_none_or(|object| object == last.object)
                && (last.reentered || try_unlock(locked));
            if exits {
                stack.pop();
            }
            exits
        })
    }

    /// How many entries `frame`, the top frame, has made and not undone.
    #[inline(always)]
    pub fn count_in(&self, frame: Fp) -> usize {
        self.with(|held| held.stack.iter().rev().take_while(|entry| entry.frame == frame.address()).count())
    }

    /// The object whose monitor a frame entered last, or null.
    pub fn last(&self) -> Ref {
        self.with(|held| held.stack.last().map_or(Ref::NULL, |entry| entry.object))
    }

    /// Shares out the entries of `frame`, the top frame, from the oldest on, among the frames that take its place.
    pub fn reassign(&self, frame: Fp, heirs: impl Iterator<Item = Fp>) {
        let count = self.count_in(frame);
        self.with(|Held { stack, .. }| {
            let first = stack.len() - count;
            stack[first..].iter_mut().zip(heirs).for_each(|(entry, heir)| entry.frame = heir.address());
        });
    }

    pub(crate) fn contains(&self, object: Ref) -> bool {
        self.with(|held| {
            held.is_recent(object) || held.native.contains_key(&object) || held.first_entry(object).is_some()
        })
    }

    /// Makes room for one call of [`Self::add`].
    pub(crate) fn reserve(&self, frame: Fp) -> Result<(), NoRoom> {
        self.with(|held| match frame {
            Fp::NONE => held.native.try_reserve(1).map_err(|_| NoRoom),
            _ => held.stack.try_reserve(1).map_err(|_| NoRoom),
        })
    }

    /// Notes an entry by `frame`, which is [`Fp::NONE`] for C and Rust code.
    pub(crate) fn add(&self, object: Ref, frame: Fp, reentered: bool) {
        self.with(|held| {
            if frame != Fp::NONE {
                return held.stack.push(Entry { object, reentered, is_indexed: false, frame: frame.address() });
            }
            *held.native.entry(object).or_default() += 1;
            if reentered && let Some(first) = held.first_entry(object) {
                first.reentered = true;
            }
        });
    }

    /// Undoes an entry of the top frame or, for [`Fp::NONE`], of C or Rust code. `None` if there is no such entry.
    pub(crate) fn remove(&self, object: Ref, frame: Fp) -> Option<Undone> {
        self.with(
            |held| if frame == Fp::NONE { held.remove_native(object) } else { held.remove_from_stack(object, frame) },
        )
    }

    /// Undoes the newest entry, if `frame` or a frame above it made that.
    pub(crate) fn pop_from(&self, frame: Fp) -> Option<(Ref, Undone)> {
        let entry = self.with(|held| held.stack.pop_if(|entry| entry.frame >= frame.address()))?;
        Some((entry.object, if entry.reentered { Undone::OneOfSeveral } else { Undone::Last }))
    }

    /// Undoes all entries of C code, when no frame has any.
    pub(crate) fn take_native(&self) -> impl Iterator<Item = Ref> + use<> {
        self.with(|held| std::mem::take(&mut held.native)).into_keys()
    }

    /// Whether C or Rust code holds a monitor.
    pub(crate) fn has_native(&self) -> bool {
        self.with(|held| !held.native.is_empty())
    }

    /// How many entries the frames above `boundary` have made.
    pub(crate) fn count_above(&self, boundary: Fp) -> usize {
        self.with(|held| held.stack.len() - held.stack.partition_point(|entry| entry.frame <= boundary.address()))
    }

    /// Moves those entries to `frozen`, where their frames are counted from `boundary`.
    pub(crate) fn freeze(&self, boundary: Fp, frozen: &mut Vec<Entry>) {
        let count = self.count_above(boundary);
        let relative = |entry: Entry| Entry { frame: entry.frame - boundary.address(), is_indexed: false, ..entry };
        self.with(|held| frozen.extend(held.stack.drain(held.stack.len() - count..).map(relative)));
    }

    /// Makes room for [`Self::thaw`].
    pub(crate) fn reserve_for(&self, frozen: &[Entry]) -> Result<(), NoRoom> {
        self.with(|held| held.stack.try_reserve(frozen.len())).map_err(|_| NoRoom)
    }

    /// The inverse of [`Self::freeze`].
    pub(crate) fn thaw(&self, boundary: Fp, frozen: &[Entry]) {
        let absolute = |entry: &Entry| Entry { frame: entry.frame + boundary.address(), ..*entry };
        self.with(|held| held.stack.extend(frozen.iter().map(absolute)));
    }

    /// Each entry with its frame: first those of C and Rust code, then the frames' from the oldest on.
    pub(crate) fn list(&self) -> Vec<(Ref, Fp)> {
        self.with(|held| {
            let native = held.native.keys().map(|&object| (object, Fp::NONE));
            native.chain(held.stack.iter().map(|entry| (entry.object, Fp::at(entry.frame)))).collect()
        })
    }

    /// Shows the collector the objects. Both tables are keyed by addresses, which it may change.
    pub(super) fn visit(&self, visit: &mut dyn FnMut(&mut Ref)) {
        self.with(|held| {
            held.drop_index();
            held.stack.iter_mut().for_each(|entry| visit(&mut entry.object));
            if !held.native.is_empty() {
                // Draining keeps the table's room, also for an entry that has been reserved.
                let mut counts: Vec<_> = held.native.drain().collect();
                counts.iter_mut().for_each(|(object, _)| visit(object));
                held.native.extend(counts);
            }
        });
    }
}
