//! What is known at one place in a graph, because of the steps on every path to it.

use classfile::{ElementType, Kind};
use runtime::{Class, Field};
use steps::intrinsics::Memory;
use steps::{ClassRef, Conversion, Operation, Outcomes, Step, Test, Value, When};

use super::effects::{Reads, Writes, is_immutable, is_read_afresh, loaded_as};
use super::graph::{Definition, Graph, value_of};

/// Only so many of the latest results and facts are kept, so that searching them is quick.
const CAPACITY: usize = 48;

/// What a step computes. Two with the same key give the same value, unless memory has changed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key {
    Binary(Operation, Value, Value),
    Unary(Conversion, Value),
    Length(Value),
    Field(Value, &'static Field),
    /// The same, where the field cannot change.
    FinalField(Value, &'static Field),
    Element(ElementType, Value, Value),
    Function(u32, Value, Value),
}

impl Key {
    pub(super) fn of(step: &Step) -> Option<Self> {
        Some(match step {
            Step::Binary(step) => Self::Binary(step.operation, value_of(step.left), value_of(step.right)),
            Step::Unary(step) => Self::Unary(step.conversion, value_of(step.value)),
            Step::ArrayLength(step) => Self::Length(value_of(step.array)),
            Step::GetField(step) => Self::of_field(value_of(step.object), step.field.0?)?,
            Step::ArrayLoad(step) => Self::Element(step.element, value_of(step.array), value_of(step.index)),
            Step::Intrinsic(step) if step.function.memory == Memory::Pure => match step.arguments.0[..] {
                [only] => Self::Function(step.function.id(), value_of(only), value_of(only)),
                [first, second] => Self::Function(step.function.id(), value_of(first), value_of(second)),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn of_field(object: Value, field: &'static Field) -> Option<Self> {
        let key = if is_immutable(field) { Self::FinalField(object, field) } else { Self::Field(object, field) };
        (!is_read_afresh(field)).then_some(key)
    }

    pub(super) fn reads(self) -> Option<Reads> {
        match self {
            Self::Field(_, field) | Self::FinalField(_, field) => Some(Reads::Field(field)),
            Self::Element(element, ..) => Some(Reads::Elements(element)),
            _ => None,
        }
    }

    fn survives(self, writes: Writes) -> bool {
        match (self, writes) {
            (Self::FinalField(..), Writes::Everything) => true,
            (Self::Field(..), Writes::Everything) => false,
            _ => self.reads().is_none_or(|read| !writes.may_change(read)),
        }
    }

    /// Whether the two are known to be in different places.
    fn is_apart_from(self, other: Self, graph: &Graph) -> bool {
        match (self, other) {
            (Self::Field(one, _), Self::Field(other, _)) | (Self::FinalField(one, _), Self::FinalField(other, _)) => {
                are_different_objects(graph, one, other)
            }
            (Self::Element(_, array, index), Self::Element(_, other_array, other_index)) => {
                are_different_objects(graph, array, other_array)
                    || index != other_index && graph.is_constant(index) && graph.is_constant(other_index)
            }
            _ => false,
        }
    }
}

/// The class of the object that a value makes, if it makes one.
pub(super) fn made_class(graph: &Graph, value: Value) -> Option<&'static Class> {
    match graph.step(value)? {
        Step::New(step) => step.class.class(),
        Step::NewArray(step) => step.class.class(),
        Step::NewMultiArray(step) => step.class.class(),
        _ => None,
    }
}

/// A new object is none of the values that were there before it, which have lower numbers, nor any constant.
pub(super) fn are_different_objects(graph: &Graph, one: Value, other: Value) -> bool {
    let is_newer = |new: Value, old: Value| made_class(graph, new).is_some() && (old < new || graph.is_constant(old));
    one != other && (graph.is_constant(one) && graph.is_constant(other) || is_newer(one, other) || is_newer(other, one))
}

#[derive(Clone, Copy, PartialEq)]
enum Fact {
    NotNull(Value),
    /// The value passes this test, or is null.
    Passes(Value, Test, ClassRef),
    Fails(Value, Test, ClassRef),
    /// Comparing the two can have only these outcomes.
    Compared(Kind, Value, Value, Outcomes),
    /// The array has an element at the index.
    InBounds(Value, Value),
    Initialized(ClassRef),
}

#[derive(Clone, Default)]
pub(super) struct Knowledge {
    results: Vec<(Key, Value)>,
    facts: Vec<Fact>,
}

fn remember<T>(list: &mut Vec<T>, item: T) {
    if list.len() == CAPACITY {
        list.drain(..CAPACITY / 4);
    }
    list.push(item);
}

fn keep_common<T: PartialEq>(list: &mut Vec<T>, other: &[T]) {
    let shared = list.iter().zip(other).take_while(|(one, other)| one == other).count();
    let mut position = 0;
    list.retain(|item| {
        position += 1;
        position <= shared || other[shared..].contains(item)
    });
}

impl Knowledge {
    /// Keeps only what another path to the same place knows too.
    pub(super) fn intersect(&mut self, other: &Self) {
        keep_common(&mut self.results, &other.results);
        keep_common(&mut self.facts, &other.facts);
    }

    pub(super) fn forget(&mut self, writes: Writes) {
        if writes != Writes::Nothing {
            self.results.retain(|(key, _)| key.survives(writes));
        }
    }

    pub(super) fn result_of(&self, key: Key) -> Option<Value> {
        self.results.iter().rfind(|(known, _)| *known == key).map(|&(_, value)| value)
    }

    pub(super) fn is_not_null(&self, graph: &Graph, value: Value) -> bool {
        matches!(graph[value].definition, Definition::Object(_) | Definition::Exception)
            || graph.receiver == Some(value)
            || made_class(graph, value).is_some()
            || self.facts.contains(&Fact::NotNull(value))
    }

    pub(super) fn is_in_bounds(&self, array: Value, index: Value) -> bool {
        self.facts.contains(&Fact::InBounds(array, index))
    }

    pub(super) fn is_initialized(&self, class: ClassRef) -> bool {
        self.facts.contains(&Fact::Initialized(class))
    }

    /// The class of a value, unless that is null.
    pub(super) fn exact_class(&self, graph: &Graph, value: Value) -> Option<&'static Class> {
        let tested = |fact: &Fact| match *fact {
            Fact::Passes(object, Test::Exact, class) if object == value => class.class(),
            _ => None,
        };
        graph
            .object_of(value)
            .map(|object| object.class())
            .or(made_class(graph, value))
            .or_else(|| self.facts.iter().find_map(tested))
    }

    /// Whether a value passes a test, unless it is null.
    pub(super) fn passes(&self, graph: &Graph, value: Value, test: Test, wanted: ClassRef) -> Option<bool> {
        let class = wanted.class()?;
        if let Some(exact) = self.exact_class(graph, value) {
            return Some(if test == Test::Exact { exact == class } else { exact.is_subtype_of(class) });
        }
        if test == Test::Subtype && class.superclass.is_none() {
            return Some(true);
        }
        self.facts.iter().find_map(|fact| match *fact {
            Fact::Passes(object, _, known) if object == value && test == Test::Subtype => {
                known.class()?.is_subtype_of(class).then_some(true)
            }
            Fact::Fails(..) => (*fact == Fact::Fails(value, test, wanted)).then_some(false),
            _ => None,
        })
    }

    /// The outcomes that comparing two values can have.
    pub(super) fn possible_outcomes(&self, kind: Kind, left: Value, right: Value) -> Outcomes {
        self.facts.iter().fold(Outcomes::all(kind), |possible, fact| match *fact {
            Fact::Compared(known, one, other, outcomes) if (known, one, other) == (kind, left, right) => {
                possible & outcomes
            }
            Fact::Compared(known, one, other, outcomes) if (known, other, one) == (kind, left, right) => {
                possible & outcomes.mirrored()
            }
            _ => possible,
        })
    }

    pub(super) fn note_not_null(&mut self, graph: &Graph, value: Value) {
        if !self.is_not_null(graph, value) {
            remember(&mut self.facts, Fact::NotNull(value));
        }
    }

    /// Notes what follows from the step of `value` having been done.
    pub(super) fn learn(&mut self, graph: &Graph, value: Value) {
        let Some(step) = graph.step(value) else { return };
        match step {
            Step::PutField(put) => {
                self.note_not_null(graph, value_of(put.object));
                let field = put.field.0.expect("hot code has no placeholder");
                self.note_store(
                    graph,
                    step,
                    Key::of_field(value_of(put.object), field),
                    field.element,
                    value_of(put.value),
                );
            }
            Step::ArrayStore(put) => {
                let (array, index) = (value_of(put.array), value_of(put.index));
                self.note_in_bounds(graph, array, index);
                self.note_store(
                    graph,
                    step,
                    Some(Key::Element(loaded_as(put.element), array, index)),
                    put.element,
                    value_of(put.value),
                );
            }
            _ => self.forget(Writes::of(step)),
        }
        match step {
            Step::GetField(get) => self.note_not_null(graph, value_of(get.object)),
            Step::ArrayLength(get) => self.note_not_null(graph, value_of(get.array)),
            Step::ArrayLoad(get) => self.note_in_bounds(graph, value_of(get.array), value_of(get.index)),
            Step::NullCheck(check) => self.note_not_null(graph, value_of(check.object)),
            Step::CheckCast(check) => {
                remember(&mut self.facts, Fact::Passes(value_of(check.object), check.test, check.class))
            }
            Step::CheckInitialized(check) => remember(&mut self.facts, Fact::Initialized(check.class)),
            Step::NewArray(new) => remember(&mut self.results, (Key::Length(value), value_of(new.length))),
            Step::If(_) | Step::IfInstance(_) => self.assume(graph, step, false),
            _ => {}
        }
        if let Some(key) = Key::of(step) {
            remember(&mut self.results, (key, value));
        }
    }

    fn note_in_bounds(&mut self, graph: &Graph, array: Value, index: Value) {
        if !self.is_in_bounds(array, index) {
            self.note_not_null(graph, array);
            remember(&mut self.facts, Fact::InBounds(array, index));
        }
    }

    fn note_store(&mut self, graph: &Graph, step: &Step, place: Option<Key>, element: ElementType, stored: Value) {
        let writes = Writes::of(step);
        self.results
            .retain(|&(key, _)| key.survives(writes) || place.is_some_and(|place| key.is_apart_from(place, graph)));
        if let Some(place) = place.filter(|_| fits(graph, stored, element)) {
            remember(&mut self.results, (place, stored));
        }
    }

    /// Notes what follows from a branch having gone one way.
    pub(super) fn assume(&mut self, graph: &Graph, branch: &Step, is_taken: bool) {
        match branch {
            Step::If(step) => {
                let (left, right) = (value_of(step.left), value_of(step.right));
                let outcomes = if is_taken { step.condition } else { step.condition.negated(step.kind) };
                if step.kind == Kind::Reference && outcomes == Outcomes::UNEQUAL && graph.bits_of(right).is_some() {
                    return self.note_not_null(graph, left);
                }
                remember(&mut self.facts, Fact::Compared(step.kind, left, right, outcomes));
            }
            Step::IfInstance(step) if is_taken == (step.when == When::Match) => {
                self.note_not_null(graph, value_of(step.object));
                remember(&mut self.facts, Fact::Passes(value_of(step.object), step.test, step.class));
            }
            Step::IfInstance(step) => {
                remember(&mut self.facts, Fact::Fails(value_of(step.object), step.test, step.class))
            }
            _ => {}
        }
    }
}

/// Whether storing a value as `element` loses nothing of it.
pub(super) fn fits(graph: &Graph, value: Value, element: ElementType) -> bool {
    let Some(narrowing) = Conversion::narrowing_to(element) else { return true };
    match (graph.bits_of(value), graph[value].result) {
        (Some(bits), _) => narrowing.fold(bits) == bits,
        (_, Some(ElementType::Boolean)) => true,
        (_, Some(ElementType::Byte)) => matches!(element, ElementType::Byte | ElementType::Short),
        (_, known) => known == Some(element),
    }
}
