//! The frames of continuations that are not running.
//!
//! They lie outside the heap, so that parking is a plain copy, but count against its maximum. A continuation holds a
//! *ticket* for its frames, and they are roots for as long as the continuation is alive.

use std::cell::Cell;

use heap::{Phase, Ref, Tracer};
use parking_lot::Mutex;

use super::collector::COLLECTOR;
use super::{collector, exhaustion};
use crate::reference::handle::briefly;
use crate::thread::held::Entry;
use crate::{Boundary, Frames, Ip, Map, Object, Offset, Result, Thread, vm};

/// The heap is asked for room in steps of this size, so that few yields need its lock.
const CHARGE_STEP: usize = 64 << 10;

/// Frames that were taken off a stack, with the monitors that they hold: the body of a parked continuation.
pub struct FrozenFrames {
    /// Starts with the header of the boundary frame that the frames stood on.
    slots: Vec<Cell<u64>>,
    /// The top frame's first slot, counted from the boundary frame's.
    top: u32,
    ip: Ip,
    held: Vec<Entry>,
}

impl FrozenFrames {
    /// The frames, innermost first.
    pub fn frames(&self) -> Frames {
        Frames::in_copy(&self.slots, self.top, self.ip)
    }

    /// Shows the collector every reference in the frames, and what keeps their classes loaded.
    fn visit(&mut self, visit: &mut dyn FnMut(&mut Ref)) {
        self.held.iter_mut().for_each(|entry| visit(&mut entry.object));
        self.frames().for_each(|frame| frame.visit_references(visit));
    }

    /// What they count against the heap's maximum.
    fn bytes(&self) -> usize {
        size_of::<Berth>() + self.slots.capacity() * size_of::<u64>() + self.held.capacity() * size_of::<Entry>()
    }
}

/// All the memory that [`park_frames`] needs, taken while failure can still be reported.
pub(crate) struct ParkingSpace(FrozenFrames);

struct Berth {
    /// The continuation.
    owner: Ref,
    frames: FrozenFrames,
    /// The last [`Berths::pass`] in which the collector visited the frames.
    visited: u64,
}

#[derive(Default)]
struct Berths {
    by_ticket: Map<u64, Berth>,
    /// The tickets of the frames that may refer to the nursery, and some that have been handed back.
    young: Vec<u64>,
    last_ticket: u64,
    /// Where a continuation keeps its ticket, once one has been parked.
    ticket_field: Option<Offset>,
    /// What the frames take, and how much the heap has set aside for them.
    bytes: usize,
    charged: usize,
    /// Counts the phases of collections, so that each visits the frames once.
    pass: u64,
}

impl Berth {
    fn trace_if_live(&mut self, pass: u64, tracer: &mut impl Tracer) {
        if self.visited != pass && tracer.is_live(self.owner) {
            self.visited = pass;
            self.frames.visit(&mut |slot| tracer.visit(slot));
        }
    }
}

impl Berths {
    /// Makes room in the tables for a few more tickets: other threads may come between this and parking.
    fn reserve(&mut self) -> Option<()> {
        const SPARE: usize = 64;
        if self.young.len() > 2 * self.by_ticket.len() + 16 * SPARE {
            self.young.retain(|ticket| self.by_ticket.contains_key(ticket));
        }
        self.by_ticket.try_reserve(SPARE).ok()?;
        self.young.try_reserve(SPARE).ok()
    }
}

/// The frames of every parked continuation.
#[derive(Default)]
pub(crate) struct Parked(Mutex<Berths>);

// The collector's side.
impl Parked {
    pub(crate) fn start_phase(&self) {
        self.0.lock().pass += 1;
    }

    /// Visits the frames of each continuation that is known to be live.
    pub(crate) fn trace(&self, phase: Phase, tracer: &mut impl Tracer) {
        let Berths { by_ticket, young, pass, .. } = &mut *self.0.lock();
        if phase != Phase::Minor {
            return by_ticket.values_mut().for_each(|berth| berth.trace_if_live(*pass, tracer));
        }
        for ticket in young {
            if let Some(berth) = by_ticket.get_mut(ticket) {
                berth.trace_if_live(*pass, tracer);
            }
        }
    }

    /// Visits the frames of the live `continuation`.
    pub(crate) fn trace_owned_by(&self, continuation: Ref, tracer: &mut impl Tracer) {
        let Berths { by_ticket, ticket_field, pass, .. } = &mut *self.0.lock();
        if let Some(berth) =
            ticket_field.and_then(|field| by_ticket.get_mut(&(briefly(continuation, |it| it.get::<i64>(field)) as u64)))
        {
            berth.trace_if_live(*pass, tracer);
        }
    }

    /// Frees the frames of dead continuations, and notes which others have grown old.
    pub(crate) fn sweep(&self, phase: Phase, survivor: &impl Fn(Ref) -> Option<Ref>) {
        let Berths { by_ticket, young, bytes, .. } = &mut *self.0.lock();
        let mut survives = |berth: &mut Berth| {
            let moved = survivor(berth.owner).inspect(|&moved| berth.owner = moved);
            if moved.is_none() {
                *bytes -= berth.frames.bytes();
            }
            moved.is_some()
        };
        if phase != Phase::Minor {
            young.clear();
            return by_ticket.retain(|_, berth| survives(berth));
        }
        young.retain(|ticket| {
            let Some(berth) = by_ticket.get_mut(ticket) else { return false };
            if !survives(berth) {
                by_ticket.remove(ticket);
                return false;
            }
            let mut is_young = berth.owner.is_young();
            berth.frames.visit(&mut |slot| is_young |= slot.is_young());
            is_young
        });
    }

    /// What the heap is to set aside from now on.
    pub(crate) fn settle_charge(&self) -> usize {
        let mut berths = self.0.lock();
        berths.charged = berths.bytes;
        berths.charged
    }

    /// Has the heap set aside `more` bytes beyond what the frames take now.
    fn charge(&self, more: usize) -> Option<()> {
        let mut berths = self.0.lock();
        berths.reserve()?;
        let missing = (berths.bytes + more).saturating_sub(berths.charged).next_multiple_of(CHARGE_STEP);
        (missing == 0 || vm().heap.charge_outside(missing)).then(|| berths.charged += missing)
    }
}

/// Finds room for the frames above the nearest boundary frame, and for `new_monitors` more entries. It may collect.
pub(crate) fn parking_space(thread: &Thread, new_monitors: usize) -> Option<ParkingSpace> {
    let boundary = thread.nearest_boundary();
    let (top, length) = thread.extent_above(boundary);
    let mut frames = FrozenFrames { slots: Vec::new(), top, ip: Ip::NONE, held: Vec::new() };
    frames.slots.try_reserve_exact(length as usize).ok()?;
    frames.held.try_reserve_exact(thread.held.count_above(boundary) + new_monitors).ok()?;
    let charge = || COLLECTOR.parked.charge(frames.bytes());
    charge().or_else(|| collector::collect_until(thread, frames.bytes() + CHARGE_STEP, charge))?;
    Some(ParkingSpace(frames))
}

/// Copies those frames, takes their monitors along, and keeps them while `owner` lives. The caller then abandons
/// them on the stack, and stores the ticket that is returned, which is never zero, in `ticket_field` of `owner`.
pub(crate) fn park_frames(
    thread: &Thread,
    owner: Object,
    ticket_field: Offset,
    ParkingSpace(mut frames): ParkingSpace,
) -> u64 {
    let boundary = thread.nearest_boundary();
    thread.copy_frames(&mut frames.slots);
    frames.ip = thread.ip.get();
    thread.held.freeze(boundary, &mut frames.held);

    let berths = &mut *COLLECTOR.parked.0.lock();
    berths.last_ticket += 1;
    berths.ticket_field = Some(ticket_field);
    berths.bytes += frames.bytes();
    berths.by_ticket.insert(berths.last_ticket, Berth { owner: owner.raw(), frames, visited: 0 });
    berths.young.push(berths.last_ticket);
    berths.last_ticket
}

/// Looks at parked frames. `work` must not allocate.
pub fn with_parked_frames<T>(_: &Thread, ticket: u64, work: impl FnOnce(&FrozenFrames) -> T) -> Option<T> {
    COLLECTOR.parked.0.lock().by_ticket.get(&ticket).map(|berth| work(&berth.frames))
}

/// Throws unless the parked frames fit on the stack above `boundary`.
pub(crate) fn check_room_to_thaw(thread: &Thread, ticket: u64, boundary: &Boundary) -> Result<()> {
    let fits = |frames: &FrozenFrames| {
        !thread.overflows(boundary.fp().above(frames.top)) && thread.held.reserve_for(&frames.held).is_ok()
    };
    if with_parked_frames(thread, ticket, fits) == Some(true) {
        Ok(())
    } else {
        Err(exhaustion::throw_stack_overflow(thread))
    }
}

/// Puts parked frames back, on `boundary`, which is the top frame and [has room](check_room_to_thaw).
pub(crate) fn thaw(thread: &Thread, ticket: u64, boundary: &Boundary) {
    let mut berths = COLLECTOR.parked.0.lock();
    let frames = berths.by_ticket.remove(&ticket).expect("a continuation is resumed by one thread").frames;
    berths.bytes -= frames.bytes();
    drop(berths);
    thread.restore_frames(boundary, &frames.slots, frames.top, frames.ip);
    thread.held.thaw(boundary.fp(), &frames.held);
}
