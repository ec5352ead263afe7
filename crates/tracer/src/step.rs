//! A moment of a run with all that the stepper and the replay show of it.

use crate::event::{Frame, Thread, Variable};
use crate::value::{ObjectId, Value};
use std::collections::BTreeMap;
use std::sync::Arc;

/// An instruction's frame and its surroundings, copied out of the VM.
#[derive(Clone, Debug)]
pub struct Step {
    /// The thread that is about to run the instruction.
    pub thread: Thread,
    /// The innermost frame.
    pub frame: Frame,
    /// Grows with each call and shrinks with each return.
    pub depth: usize,
    /// The innermost frames of the call stack, this one first, as lines of a stack trace.
    pub calls: Vec<Arc<str>>,
    /// The objects whose monitors the thread holds.
    pub monitors: Vec<Value>,
    /// The static fields of the method's class.
    pub statics: Vec<Variable>,
    /// The objects near the frame.
    pub objects: BTreeMap<ObjectId, Arc<Contents>>,
    /// What the thread has done since its last step besides running instructions.
    pub notes: Vec<String>,
    /// How many bytes of output the program has written.
    pub output_length: usize,
}

/// The fields of an object or the elements of an array.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// Those that were copied.
    pub members: Vec<Variable>,
    /// How many more elements there are.
    pub omitted: usize,
}

impl Step {
    /// What is inside the object that `value` refers to.
    pub fn contents(&self, value: &Value) -> Option<&Contents> {
        self.objects.get(&value.reference()?.id).map(Arc::as_ref)
    }

    /// Whether two steps show one activation of a method, as far as can be told.
    pub fn shares_frame(&self, other: &Step) -> bool {
        self.thread.id == other.thread.id
            && self.depth == other.depth
            && Arc::ptr_eq(&self.frame.place.method, &other.frame.place.method)
    }

    /// A value followed by its first members: `Point#2 {x=1, y=2}`.
    pub fn preview(&self, value: &Value) -> String {
        const MEMBERS: usize = 10;
        let Some(contents) = self.contents(value).filter(|contents| !contents.members.is_empty()) else {
            return value.to_string();
        };
        let show = |member: &Variable| match member.name.starts_with('[') {
            true => member.value.to_string(),
            false => format!("{}={}", member.name, member.value),
        };
        let mut members: Vec<_> = contents.members.iter().take(MEMBERS).map(show).collect();
        if contents.members.len() + contents.omitted > members.len() {
            members.push("...".to_owned());
        }
        format!("{value} {{{}}}", members.join(", "))
    }

    /// The value of a name followed by fields and indexes, such as `this.items[2].x` or `#3.count`.
    pub fn evaluate(&self, path: &str) -> Result<Value, String> {
        let path = path.replace('[', ".[");
        let mut names = path.split('.').map(str::trim);
        let first = names.next().unwrap_or_default();
        let mut value = self.named(first).ok_or_else(|| {
            let known: Vec<_> = self.frame.locals.iter().chain(&self.statics).map(|local| local.name).collect();
            format!("nothing here is called {first}; there are: {}", known.join(", "))
        })?;
        for name in names {
            let member = self.contents(value).and_then(|contents| find(&contents.members, name));
            value = member.ok_or_else(|| format!("{value} has no {name} in view"))?;
        }
        Ok(value.clone())
    }

    fn named(&self, name: &str) -> Option<&Value> {
        if let Some(id) = name.rsplit_once('#').and_then(|(_, id)| id.parse::<ObjectId>().ok()) {
            let members = self.objects.values().flat_map(|contents| &contents.members);
            let variables = self.frame.locals.iter().chain(&self.statics).chain(members);
            let mut values = self.frame.stack.iter().chain(&self.monitors).chain(variables.map(|each| &each.value));
            return values.find(|value| value.reference().is_some_and(|reference| reference.id == id));
        }
        let field_of_this = || find(&self.contents(find(&self.frame.locals, "this")?)?.members, name);
        find(&self.frame.locals, name).or_else(field_of_this).or_else(|| find(&self.statics, name))
    }
}

fn find<'a>(variables: &'a [Variable], name: &str) -> Option<&'a Value> {
    variables.iter().find(|variable| variable.name == name).map(|variable| &variable.value)
}

/// Collects the notes of each thread's next step.
#[derive(Default)]
pub(crate) struct Notes(BTreeMap<u64, Vec<String>>);

impl Notes {
    const KEPT: usize = 4;

    pub fn add(&mut self, thread: u64, note: String) {
        let notes = self.0.entry(thread).or_default();
        if notes.len() == Self::KEPT {
            notes.remove(0);
        }
        notes.push(note);
    }

    pub fn take(&mut self, thread: u64) -> Vec<String> {
        self.0.remove(&thread).unwrap_or_default()
    }
}
