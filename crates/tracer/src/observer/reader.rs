//! Copies frames and objects out of the VM. It runs no Java code and allocates no Java object.

use super::catalog::{Catalog, type_name};
use super::code::{Listing, in_jdk};
use super::names::intern;
use crate::event::{self, Frame, Variable};
use crate::step::{Contents, Step};
use crate::value::{Reference, Summary, Text, Value, simple_name};
use classfile::{AccessFlags, Bci, Kind};
use hashbrown::HashSet;
use runtime::{Class, Field, Object, Thread, allocate, monitors, vm};
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, LazyLock};
use verifier::SlotKind;

/// How much is copied at one step.
pub(super) struct Reach {
    objects: usize,
    elements: usize,
    string_units: usize,
    calls: usize,
}

const MOST_ELEMENTS: usize = 1000;

impl Reach {
    pub const TRACE: Reach = Reach { objects: 0, elements: 0, string_units: 100, calls: 0 };
    pub const REPLAY: Reach = Reach { objects: 50, elements: 100, string_units: 200, calls: 30 };
    pub const STEPPER: Reach = Reach { objects: 300, elements: MOST_ELEMENTS, string_units: 1000, calls: 200 };
}

static ELEMENT_NAMES: LazyLock<Vec<&str>> =
    LazyLock::new(|| (0..MOST_ELEMENTS).map(|index| intern(&format!("[{index}]"))).collect());

/// JDK classes whose fields lead into the JDK's own workings, which would crowd out the program's objects.
const MACHINERY: [&str; 8] = [
    "java/io/",
    "java/lang/Class",
    "java/lang/Thread",
    "java/lang/Module",
    "java/lang/invoke/",
    "java/lang/reflect/",
    "jdk/",
    "sun/",
];

pub(super) struct Reader<'a> {
    pub thread: &'a Thread,
    pub catalog: &'a mut Catalog,
    pub reach: &'a Reach,
    /// The objects that have been named and not yet opened, nearest first.
    pub unopened: VecDeque<Object>,
}

impl Reader<'_> {
    /// `tag` is the first letter of the declared type's descriptor, where that is known.
    pub fn value(&mut self, value: runtime::Value, tag: u8) -> Value {
        match value {
            runtime::Value::Int(value) => Value::declared_int(value, tag),
            runtime::Value::Long(value) => Value::Long(value),
            runtime::Value::Float(value) => Value::Float(value.to_bits()),
            runtime::Value::Double(value) => Value::Double(value.to_bits()),
            runtime::Value::Object(Some(object)) => self.object(object),
            runtime::Value::Object(None) | runtime::Value::Void => Value::Null,
        }
    }

    pub fn object(&mut self, object: Object) -> Value {
        if self.reach.objects > 0 {
            self.unopened.push_back(object);
        }
        let (id, class) = (self.catalog.id(object), self.catalog.shape(object.class()).name);
        Value::Object(Reference { id, class, summary: self.summary(object).unwrap_or(Summary::Plain) })
    }

    fn summary(&mut self, object: Object) -> Option<Summary> {
        let (class, known, thread) = (object.class(), vm().known(), self.thread);
        let label = if class.is_array() {
            return Some(Summary::Array(object.length()));
        } else if class == known.string {
            return self.string(object).map(Summary::String);
        } else if class == known.class {
            simple_name(&type_name(Class::of_mirror(object))).to_owned()
        } else if object.is_instance_of(known.throwable) {
            self.string(object.get_object(thread, known.throwable_message)?)?.literal.clone()
        } else if class.flags.contains(AccessFlags::ENUM) {
            let base = class.superclasses().find(|class| class.name == b"java/lang/Enum")?;
            let name = object.get_field(thread, base.field_named("name")?).object()?;
            crate::printable(&String::from_utf16_lossy(&self.string(name)?.start)).into_owned()
        } else if class.loader.is_boot() {
            let (element, value) = allocate::unboxed(thread, object)?;
            self.value(value, element.letter()).to_string()
        } else {
            return None;
        };
        Some(Summary::Labelled(label.into()))
    }

    /// `None` before the string's constructor has filled it.
    fn string(&mut self, string: Object) -> Option<Arc<Text>> {
        string.get_object(self.thread, vm().known().string_value)?;
        let most = self.reach.string_units;
        let read = |bytes: &[u8], is_latin1| match (is_latin1, bytes.as_chunks().0) {
            (true, _) => Text::new(bytes.iter().take(most).map(|&byte| byte.into()).collect(), bytes.len()),
            (false, pairs) => {
                Text::new(pairs.iter().take(most).map(|&pair| u16::from_ne_bytes(pair)).collect(), pairs.len())
            }
        };
        let known = self.catalog.strings.entry((string.raw().bits(), most));
        Some(known.or_insert_with(|| string.with_string_bytes(read).into()).clone())
    }

    fn slot(&mut self, frame: runtime::Frame, slot: u32, kind: Kind, tag: u8) -> Value {
        self.value(frame.value(self.thread, slot, kind), tag)
    }

    fn typed_slot(&mut self, frame: runtime::Frame, slot: u32, kind: SlotKind, tag: u8) -> Value {
        let kind = match kind {
            SlotKind::Unusable | SlotKind::SecondHalf => unreachable!("a layout has only slots with values"),
            SlotKind::ReturnAddress => return Value::ReturnAddress,
            SlotKind::Int => Kind::Int,
            SlotKind::Float => Kind::Float,
            SlotKind::Long => Kind::Long,
            SlotKind::Double => Kind::Double,
            SlotKind::Reference => Kind::Reference,
        };
        self.slot(frame, slot, kind, tag)
    }

    /// The arguments of a frame that has just been entered.
    pub fn arguments(&mut self, frame: runtime::Frame, code: &Listing) -> Vec<Variable> {
        let argument = |(slot, kind)| {
            let local = code.local(slot, Bci(0))?;
            Some(Variable { name: local.name, value: self.slot(frame, slot, kind, local.tag) })
        };
        frame.method().parameter_slots_and_kinds().filter_map(argument).collect()
    }

    /// A frame before an instruction, or with the exception that is being thrown there in place of its operands.
    pub fn frame(&mut self, frame: runtime::Frame, code: &Listing, exception: Option<Object>) -> Frame {
        let place = code.place(frame.bci());
        let layout = code.layout(frame, place.index);
        let local = |&(slot, kind, name, tag)| Variable { name, value: self.typed_slot(frame, slot, kind, tag) };
        let locals = layout.locals.iter().map(local).collect();
        let stack = match exception {
            Some(exception) => vec![self.object(exception)],
            None => layout.stack.iter().map(|&(slot, kind)| self.typed_slot(frame, slot, kind, 0)).collect(),
        };
        Frame { place, stack, locals }
    }

    /// Adds its surroundings to a frame of `class` that this reader has read.
    pub fn step(&mut self, thread: event::Thread, depth: usize, class: &'static Class, frame: Frame) -> Step {
        let shape = self.catalog.shape(class).clone();
        let statics = class.existing_mirror(self.thread).map(|mirror| self.fields(mirror, &shape.statics));
        let held = monitors::held_by(self.thread, self.thread);
        let monitors = held.into_iter().rev().take(self.reach.calls).map(|(object, _)| self.object(object)).collect();
        let mut running = self.thread.activations().filter(|activation| !activation.method.is_hidden());
        let mut calls: Vec<_> = running.by_ref().take(self.reach.calls).map(|each| self.catalog.call(each)).collect();
        calls.extend(running.next().map(|_| "...".into()));
        let (statics, objects) = (statics.unwrap_or_default(), self.open_objects(class));
        Step { thread, frame, depth, calls, monitors, statics, objects, notes: Vec::new(), output_length: 0 }
    }

    /// The contents of the objects near a frame of `running`. Only a frame of the JDK has its machinery opened.
    fn open_objects(&mut self, running: &Class) -> BTreeMap<u64, Arc<Contents>> {
        let opens_machinery = in_jdk(running);
        let (mut objects, mut seen) = (BTreeMap::new(), HashSet::new());
        while objects.len() < self.reach.objects
            && let Some(object) = self.unopened.pop_front()
        {
            let class = object.class();
            let is_machinery = || MACHINERY.iter().any(|prefix| class.name.starts_with(prefix.as_bytes()));
            let is_said = class == vm().known().string || allocate::unboxed(self.thread, object).is_some();
            if seen.insert(object.raw().bits()) && !is_said && (opens_machinery || !is_machinery()) {
                objects.insert(self.catalog.id(object), Arc::new(self.contents(object)));
            }
        }
        objects
    }

    fn contents(&mut self, object: Object) -> Contents {
        let Some(element) = object.class().element_type() else {
            let shape = self.catalog.shape(object.class()).clone();
            return Contents { members: self.fields(object, &shape.fields), omitted: 0 };
        };
        let copied = object.length().min(self.reach.elements);
        let member = |(index, &name): (usize, &&'static str)| {
            let value = object.element_value(self.thread, index);
            Variable { name, value: self.value(value, element.letter()) }
        };
        Contents {
            members: ELEMENT_NAMES[..copied].iter().enumerate().map(member).collect(),
            omitted: object.length() - copied,
        }
    }

    fn fields(&mut self, holder: Object, fields: &[(&'static str, &'static Field)]) -> Vec<Variable> {
        let read = |&(name, field): &(&'static str, &Field)| Variable {
            name,
            value: self.value(holder.get_field(self.thread, field), field.element.letter()),
        };
        fields.iter().map(read).collect()
    }
}
