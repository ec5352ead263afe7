//! Giving each value a slot.
//!
//! A frame can have any number of slots, so nothing is ever spilled. What matters is that a phi shares its slot with its
//! inputs where their lifetimes allow, as each that does not costs a move, and that frames stay small.

use classfile::ElementType;
use runtime::{SlotLinks, SlotSet};
use steps::{Slot, Value};

use super::lifetimes::{Lifetimes, Ranges, join, phi_inputs};
use crate::optimize::graph::{Definition, Graph};

pub(super) struct Slots {
    /// For each value that has a lifetime.
    of_values: Vec<Slot>,
    pub count: u32,
}

/// Values that share a slot.
#[derive(Default)]
struct Group {
    ranges: Ranges,
    /// The slot of the parameter among them.
    fixed: Option<Slot>,
}

fn overlap(one: &Ranges, other: &Ranges) -> bool {
    let (mut one, mut other) = (one.iter().peekable(), other.iter().peekable());
    while let (Some(first), Some(second)) = (one.peek(), other.peek()) {
        if first.end <= second.start {
            one.next();
        } else if second.end <= first.start {
            other.next();
        } else {
            return true;
        }
    }
    false
}

impl Slots {
    pub(super) fn assign(graph: &Graph, lifetimes: &Lifetimes) -> Self {
        let fixed =
            |value: Value| if let Definition::Parameter(slot) = graph[value].definition { Some(slot) } else { None };
        let mut groups: Vec<_> = graph
            .values()
            .map(|value| Group { ranges: lifetimes.ranges(value).clone(), fixed: fixed(value) })
            .collect();
        // Each value leads to another of its group, and in the end to the one whose entry in `groups` counts.
        let mut leaders: Vec<usize> = (0..groups.len()).collect();
        let leader = |leaders: &[usize], value: Value| {
            std::iter::successors(Some(value.0 as usize), |&it| Some(leaders[it]).filter(|&next| next != it))
                .last()
                .unwrap_or_default()
        };

        let mut edges: Vec<_> = graph.labels().filter(|&block| phi_inputs(graph, block).next().is_some()).collect();
        edges.sort_by(|&one, &other| graph[other].frequency.total_cmp(&graph[one].frequency));
        for (phi, input) in
            edges.into_iter().flat_map(|block| phi_inputs(graph, block)).filter(|&(_, input)| !graph.is_constant(input))
        {
            let (one, other) = (leader(&leaders, phi), leader(&leaders, input));
            if one != other && !overlap(&groups[one].ranges, &groups[other].ranges) {
                let absorbed = std::mem::take(&mut groups[other]);
                groups[one].ranges.extend(absorbed.ranges);
                join(&mut groups[one].ranges);
                groups[one].fixed = groups[one].fixed.or(absorbed.fixed);
                leaders[other] = one;
            }
        }

        // Each group takes the lowest slot that is free from its first position to its last.
        let mut order: Vec<usize> = (0..groups.len()).filter(|&group| !groups[group].ranges.is_empty()).collect();
        order.sort_unstable_by_key(|&group| (groups[group].fixed.is_none(), groups[group].ranges[0].start));
        let (mut free_from, mut of_groups) = (Vec::new(), vec![Slot(0); groups.len()]);
        for group in order {
            let Group { ranges, fixed } = &groups[group];
            let lowest_free = || free_from.iter().position(|&free| free <= ranges[0].start).unwrap_or(free_from.len());
            let slot = fixed.map_or_else(lowest_free, |slot| slot.0 as usize);
            free_from.resize(free_from.len().max(slot + 1), 0);
            free_from[slot] = ranges[ranges.len() - 1].end;
            of_groups[group] = Slot(slot as u32);
        }
        Self {
            of_values: graph.values().map(|value| of_groups[leader(&leaders, value)]).collect(),
            count: free_from.len() as u32,
        }
    }

    pub(super) fn of(&self, value: Value) -> Slot {
        self.of_values[value.0 as usize]
    }
}

/// What is live at one position where a frame can stop.
#[derive(Clone, Copy, Default)]
pub(super) struct Occupancy {
    /// The slots that hold references there.
    pub before: SlotSet,
    /// Those whose references are needed after it.
    pub during: SlotSet,
    /// The first slot above all that are in use.
    pub top: u32,
}

/// What is live at each of some positions, which are in rising order.
pub(super) fn occupancies(
    graph: &Graph,
    lifetimes: &Lifetimes,
    slots: &Slots,
    positions: &[u32],
    links: &mut SlotLinks,
) -> Vec<Occupancy> {
    let mut all = vec![Occupancy::default(); positions.len()];
    // In rising order of their slots, most references fit in the sets' own bits.
    let mut values: Vec<Value> = graph.values().filter(|&value| !lifetimes.ranges(value).is_empty()).collect();
    values.sort_unstable_by_key(|&value| slots.of(value));
    for value in values {
        let (slot, is_reference) = (slots.of(value).0, graph[value].result == Some(ElementType::Reference));
        for range in lifetimes.ranges(value) {
            let first = positions.partition_point(|&position| position < range.start);
            for (&position, occupancy) in
                positions[first..].iter().zip(&mut all[first..]).take_while(|(position, _)| **position < range.end)
            {
                occupancy.top = slot + 1;
                if is_reference {
                    let is_shared = occupancy.before == occupancy.during;
                    occupancy.before = links.with(occupancy.before, slot);
                    if position + 1 < range.end {
                        occupancy.during =
                            if is_shared { occupancy.before } else { links.with(occupancy.during, slot) };
                    }
                }
            }
        }
    }
    all
}
