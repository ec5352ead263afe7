//! How much room classes take, when that calls for a collection, and `-XX:MaxMetaspaceSize`.

use classfile::ClassFile;
use heap::{CollectionKind, metaspace};
use parking_lot::Mutex;

use super::collector::{COLLECTOR, Cause};
use super::{collector, exhaustion};
use crate::{Class, Field, Loader, Method, Result, Thread, vm};

/// Classes take no room in the heap, so their growth calls for a full collection of its own: after this many bytes,
/// or as many as survived the last one.
const UNLOADABLE_GROWTH: usize = 24 << 20;

/// What must be free beyond a new class, for its code and for what it resolves, which cannot wait for a collection.
const MARGIN: usize = 256 << 10;

/// The sizes of the classes that are loaded.
#[derive(Default)]
pub(crate) struct ClassBudget(Mutex<Sizes>);

#[derive(Default)]
struct Sizes {
    /// The [`footprint`] of the classes that can be unloaded, and what that was after the last full collection.
    unloadable: usize,
    survived: usize,
    /// The [`charge`] of all classes.
    charged: usize,
}

/// Roughly what a class takes of the machine's memory.
fn footprint(file: &ClassFile) -> usize {
    let members = file.methods.len() * size_of::<Method>() + file.fields.len() * size_of::<Field>();
    2048 + 2 * file.bytes.len() + 3 * members / 2
}

/// What a class counts against `-XX:MaxMetaspaceSize`. Users choose that limit for HotSpot, so this is a little less
/// than the class takes there, where the JDK's own classes come from a shared archive and take nothing.
fn charge(loader: &Loader, file: &ClassFile) -> usize {
    if vm().options.max_metaspace.is_none() || loader.is_privileged() || file.bytes.is_empty() {
        return 0;
    }
    let bytecode =
        |method: &classfile::Member| method.code(&file.pool).ok().flatten().map_or(0, |code| code.bytecode.len());
    512 + 8 * file.pool.count() + file.methods.iter().map(|method| 128 + bytecode(method)).sum::<usize>()
}

impl ClassBudget {
    /// Counts a class that has been registered, and whose holder is settled.
    pub(crate) fn add(&self, class: &Class) {
        let mut sizes = self.0.lock();
        sizes.charged += charge(class.loader, &class.file);
        if !class.is_permanent() {
            sizes.unloadable += footprint(&class.file);
        }
    }

    /// Undoes [`Self::add`] for a class that is being unloaded.
    pub(crate) fn refund(&self, class: &Class) {
        let mut sizes = self.0.lock();
        // Classes from the start-up cache were never counted.
        sizes.charged = sizes.charged.saturating_sub(charge(class.loader, &class.file));
        sizes.unloadable = sizes.unloadable.saturating_sub(footprint(&class.file));
    }

    /// Notes that a full collection has ended.
    pub(crate) fn collected(&self) {
        let mut sizes = self.0.lock();
        sizes.survived = sizes.unloadable;
    }

    fn is_collection_due(&self) -> bool {
        let sizes = self.0.lock();
        sizes.unloadable.saturating_sub(sizes.survived) > UNLOADABLE_GROWTH.max(sizes.survived)
    }
}

/// Makes sure that `loader` has room for the class in `file`, and unloads classes if that is needed or due.
pub(crate) fn make_room_for_class(thread: &Thread, loader: &Loader, file: &ClassFile) -> Result<()> {
    let budget = &COLLECTOR.budget;
    if budget.is_collection_due() {
        collector::collect_for(thread, Cause::Classes, CollectionKind::Full);
    }
    let (charge, limit) = (charge(loader, file), vm().options.max_metaspace.unwrap_or(usize::MAX));
    let is_within_limit = || charge == 0 || budget.0.lock().charged + charge <= limit;
    with_metaspace(thread, || (is_within_limit() && metaspace::has_room(footprint(file) + MARGIN)).then_some(()))
}

/// Runs `attempt`, which gives `None` if the metaspace is full. It is then run again after classes have been
/// unloaded, before `OutOfMemoryError` is thrown.
pub fn with_metaspace<T>(thread: &Thread, mut attempt: impl FnMut() -> Option<T>) -> Result<T> {
    let made = attempt().or_else(|| {
        [CollectionKind::Full, CollectionKind::FullClearingSoft].into_iter().find_map(|kind| {
            collector::collect_for(thread, Cause::Classes, kind);
            attempt()
        })
    });
    made.ok_or_else(|| exhaustion::out_of_metaspace(thread))
}
