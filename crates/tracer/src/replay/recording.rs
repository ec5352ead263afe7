//! Packs steps into tables of numbers that a browser reads quickly. `recording.js` unpacks them.

use crate::event::{Method, Variable};
use crate::output::Output;
use crate::sources::Sources;
use crate::step::{Contents, Step};
use crate::value::{ObjectId, Value};
use hashbrown::HashMap;
use serde::{Serialize, Serializer};
use serde_json::json;
use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

/// Distinct items, numbered in the order in which they came.
struct Table<T>(HashMap<T, usize>);

impl<T> Default for Table<T> {
    fn default() -> Table<T> {
        Table(HashMap::new())
    }
}

impl<T: Hash + Eq> Table<T> {
    /// The item's number, and whether it is new.
    fn number<Q: Hash + Eq + ToOwned<Owned = T> + ?Sized>(&mut self, item: &Q) -> (usize, bool)
    where
        T: Borrow<Q>,
    {
        if let Some(&number) = self.0.get(item) {
            return (number, false);
        }
        let number = self.0.len();
        self.0.insert(item.to_owned(), number);
        (number, true)
    }

    fn items(&self) -> Vec<&T> {
        let mut items: Vec<_> = self.0.iter().collect();
        items.sort_unstable_by_key(|(_, number)| **number);
        items.into_iter().map(|(item, _)| item).collect()
    }
}

impl<T: Hash + Eq + Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.items().serialize(serializer)
    }
}

/// What an object held throughout the run.
#[derive(Default, Serialize)]
struct Life {
    /// The list of its members' names.
    names: usize,
    omitted: usize,
    /// For each member, pairs of a step and the value that it has from then on.
    changes: Vec<Vec<usize>>,
    /// The first and last step of each stretch in which the object was near enough to be copied.
    seen: Vec<(usize, usize)>,
    #[serde(skip)]
    latest: Arc<Contents>,
}

#[derive(Default)]
pub(super) struct Recording {
    /// A row for each step, in the order of `Recording.step` in `recording.js`.
    steps: Vec<[usize; 11]>,
    texts: Table<String>,
    values: Table<Value>,
    lists: Table<Vec<usize>>,
    /// By their addresses, which `methods` keeps valid.
    method_numbers: Table<usize>,
    methods: Vec<Arc<Method>>,
    objects: BTreeMap<ObjectId, Life>,
    /// Roughly the bytes that all but the rows will take in the page.
    bytes: usize,
}

/// Roughly what a number and its comma take.
const NUMBER_BYTES: usize = 5;

impl Recording {
    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn add(&mut self, step: &Step) {
        let place = &step.frame.place;
        let (method, is_new) = self.method_numbers.number(&Arc::as_ptr(&place.method).addr());
        if is_new {
            self.methods.push(place.method.clone());
        }
        step.objects.iter().for_each(|(id, contents)| self.add_object(*id, contents));
        let row = [
            method,
            place.index,
            self.list(&[step.thread.id as usize], |recording, &id| [id, recording.text(&step.thread.name)]),
            step.depth,
            self.list(&step.frame.stack, |recording, value| [recording.value(value)]),
            self.list(&step.frame.locals, Recording::variable),
            self.list(&step.statics, Recording::variable),
            self.list(&step.calls, |recording, call| [recording.text(call)]),
            self.list(&step.monitors, |recording, value| [recording.value(value)]),
            self.list(&step.notes, |recording, note| [recording.text(note)]),
            step.output_length,
        ];
        self.steps.push(row);
    }

    fn add_object(&mut self, id: ObjectId, contents: &Arc<Contents>) {
        let now = self.steps.len();
        let mut life = self.objects.remove(&id).unwrap_or_else(|| Life {
            names: self.list(&contents.members, |recording, member| [recording.text(member.name)]),
            omitted: contents.omitted,
            changes: vec![Vec::new(); contents.members.len()],
            ..Life::default()
        });
        for (index, (member, changes)) in contents.members.iter().zip(&mut life.changes).enumerate() {
            if life.latest.members.get(index).is_none_or(|earlier| earlier.value != member.value) {
                changes.extend([now, self.value(&member.value)]);
                self.bytes += 2 * NUMBER_BYTES;
            }
        }
        match life.seen.last_mut() {
            Some((_, last)) if *last + 1 == now => *last = now,
            _ => {
                life.seen.push((now, now));
                self.bytes += 3 * NUMBER_BYTES;
            }
        }
        life.latest = contents.clone();
        self.objects.insert(id, life);
    }

    fn variable(&mut self, variable: &Variable) -> [usize; 2] {
        [self.text(variable.name), self.value(&variable.value)]
    }

    fn text(&mut self, text: &str) -> usize {
        let (number, is_new) = self.texts.number(text);
        self.bytes += if is_new { text.len() } else { 0 };
        number
    }

    fn value(&mut self, value: &Value) -> usize {
        let (number, is_new) = self.values.number(value);
        self.bytes += if is_new { value.to_string().len() + 3 * NUMBER_BYTES } else { 0 };
        number
    }

    fn list<T, const N: usize>(&mut self, items: &[T], numbers: impl Fn(&mut Recording, &T) -> [usize; N]) -> usize {
        let list: Vec<_> = items.iter().flat_map(|item| numbers(self, item)).collect();
        let (number, is_new) = self.lists.number(&list[..]);
        self.bytes += if is_new { list.len() * NUMBER_BYTES } else { 0 };
        number
    }

    /// The page's data, as `Data` in `recording.js` describes it.
    pub fn to_json(&self, ending: &impl Serialize, output: &Output, sources: &Sources) -> serde_json::Result<String> {
        let mut files = Table::default();
        let describe_method = |method: &Arc<Method>| {
            let code = method.instructions.iter().map(|each| (each.pc, each.op, &each.operands, each.line));
            json!({
                "label": method.label(),
                "class": method.class,
                "file": method.source_file.as_deref().map(crate::printable),
                "source": sources.of(method).map(|source| files.number(&source).0),
                "code": code.collect::<Vec<_>>(),
            })
        };
        let methods: Vec<_> = self.methods.iter().map(describe_method).collect();
        let instructions = self.methods.iter().flat_map(|method| &method.instructions);
        let opcodes: BTreeMap<_, _> = instructions.map(|each| (each.op, each.meaning)).collect();
        let describe_value =
            |value: &Value| (value.to_string(), value.type_name(), value.reference().map_or(0, |it| it.id));
        serde_json::to_string(&Data {
            version: crate::FORMAT_VERSION,
            ending,
            output: (output.dropped(), output.up_to(output.length())),
            methods,
            opcodes: opcodes.into_iter().map(|(op, meaning)| (op, (meaning, specification_link(op)))).collect(),
            sources: &files,
            values: self.values.items().into_iter().map(describe_value).collect(),
            texts: &self.texts,
            lists: &self.lists,
            objects: &self.objects,
            steps: self.steps.as_flattened(),
        })
    }
}

fn specification_link(op: &str) -> Option<String> {
    classfile::Opcode::from_mnemonic(op).map(spelling::specification_link)
}

#[derive(Serialize)]
struct Data<'a, E> {
    version: u32,
    ending: E,
    output: (usize, &'a str),
    methods: Vec<serde_json::Value>,
    opcodes: BTreeMap<&'a str, (&'a str, Option<String>)>,
    sources: &'a Table<Arc<[String]>>,
    values: Vec<(String, &'a str, ObjectId)>,
    texts: &'a Table<String>,
    lists: &'a Table<Vec<usize>>,
    objects: &'a BTreeMap<ObjectId, Life>,
    steps: &'a [usize],
}
