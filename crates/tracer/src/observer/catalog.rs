//! What the observer remembers about the VM's objects, classes, methods and threads. It keeps none of them alive.

use super::code::{Listing, in_jdk};
use super::names::intern;
use crate::event::{self, Action, method_label};
use crate::filter::Filter;
use crate::value::{ObjectId, Text, Value};
use classfile::{AccessFlags, mutf8};
use hashbrown::HashMap;
use runtime::{Activation, Class, Field, KnownField, Method, Object, Thread, Weak, vm};
use spelling::escape;
use std::sync::Arc;

static THREAD_ID: KnownField = KnownField::new("java/lang/Thread", "tid");

#[derive(Default)]
pub(crate) struct Catalog {
    /// The VM's counts of collections and of unloaded classes when the addresses below were taken.
    epoch: (u64, u32),
    /// Objects by address. An identity hash would be simpler, but making one changes those that the program gets.
    objects: HashMap<u32, (Weak, ObjectId)>,
    last_object: ObjectId,
    /// Strings by their address and by how much of them was wanted.
    pub(super) strings: HashMap<(u32, usize), Arc<Text>>,
    classes: HashMap<usize, Arc<Shape>>,
    methods: HashMap<usize, Option<Arc<Listing>>>,
    /// Lines of the call stack, by method and offset.
    calls: HashMap<(usize, u16), Arc<str>>,
    /// The name of the last thread that was seen, after the address of its string.
    thread_name: Option<(u32, Arc<str>)>,
    /// By thread id, for the threads that are in a traced method.
    pub(super) progress: HashMap<u64, Progress>,
}

/// Where a thread is in the trace.
#[derive(Default)]
pub(super) struct Progress {
    /// The traced methods that it is in, each with its monitor if it is synchronized.
    pub methods: Vec<(usize, Option<Value>)>,
    /// A monitor operation that has succeeded if the thread gets to another instruction.
    pub pending: Option<Action>,
}

/// A class's name and fields.
pub(super) struct Shape {
    pub name: &'static str,
    /// Inherited ones first.
    pub fields: Vec<(&'static str, &'static Field)>,
    pub statics: Vec<(&'static str, &'static Field)>,
}

pub(super) fn address<T>(item: &T) -> usize {
    std::ptr::from_ref(item).addr()
}

impl Catalog {
    /// Catches up with the collections since the last use.
    pub(super) fn refresh(&mut self) {
        let epoch = (vm().collections(), vm().universe.unloaded_classes());
        let (collections, unloaded_classes) = std::mem::replace(&mut self.epoch, epoch);
        if collections != epoch.0 {
            let survivors = std::mem::take(&mut self.objects).into_values().filter(|(weak, _)| !weak.raw().is_null());
            self.objects = survivors.map(|entry| (entry.0.raw().bits(), entry)).collect();
            self.thread_name = None;
            self.strings.clear();
        }
        if unloaded_classes != epoch.1 {
            self.classes.clear();
            self.methods.clear();
            self.calls.clear();
        }
    }

    pub(super) fn id(&mut self, object: Object) -> ObjectId {
        let entry = self.objects.entry(object.raw().bits()).or_insert_with(|| {
            self.last_object += 1;
            (Weak::new(object), self.last_object)
        });
        entry.1
    }

    pub(super) fn code(&mut self, method: &Method, filter: &Filter) -> Option<Arc<Listing>> {
        self.methods.entry(address(method)).or_insert_with(|| Listing::describe(method, filter).map(Arc::new)).clone()
    }

    pub(super) fn shape(&mut self, class: &'static Class) -> &Arc<Shape> {
        self.classes.entry(address(class)).or_insert_with(|| {
            let named = |field: &'static Field| (intern(&escape::name(field.name)), field);
            let mut lineage: Vec<_> = class.superclasses().collect();
            lineage.reverse();
            let fields = lineage.into_iter().flat_map(|class| class.fields);
            // Where an exception was made is kept in a form that means nothing to a reader.
            let is_backtrace = |field: &Field| field.name == b"backtrace" && field.class == vm().known().throwable;
            let fields = fields.filter(|field| !field.is_static() && !field.is_injected() && !is_backtrace(field));
            let statics = class.fields.iter().filter(|it| it.is_static() && !it.flags.contains(AccessFlags::SYNTHETIC));
            // The JDK's classes have dozens of constants.
            let statics = statics.filter(|field| !(field.is_final() && in_jdk(class)));
            Arc::new(Shape {
                name: intern(&type_name(class)),
                fields: fields.map(named).collect(),
                statics: statics.map(named).collect(),
            })
        })
    }

    /// A running method as a line of the call stack.
    pub(super) fn call(&mut self, Activation { method, bci, .. }: Activation) -> Arc<str> {
        let describe = || {
            let label = method_label(&method.class.to_string(), &mutf8::to_string_lossy(method.name));
            match (method.class.source_file(), method.line_at(bci)) {
                _ if method.is_native() => format!("{label} (native)"),
                (Some(file), Some(line)) => format!("{label} ({}:{line})", escape::name(file)),
                _ => format!("{label} (offset {bci})"),
            }
        };
        self.calls.entry((address(method), bci.0)).or_insert_with(|| describe().into()).clone()
    }

    /// The running thread; `None` while a new one is still making its `java.lang.Thread`.
    pub(super) fn thread(&mut self, thread: &Thread) -> Option<event::Thread> {
        let object = thread.current_object()?;
        let string = object.get_object(thread, vm().known().thread_name)?;
        let address = string.raw().bits();
        self.thread_name.take_if(|(known, _)| *known != address);
        let (_, name) = self.thread_name.get_or_insert_with(|| (address, escape::name(&string.to_mutf8()).into()));
        let id = THREAD_ID.read(thread, object).ok()?.bits();
        // Virtual threads have no names.
        Some(event::Thread { id, name: if name.is_empty() { format!("#{id}").into() } else { name.clone() } })
    }
}

/// A type as Java source writes it.
pub(super) fn type_name(class: &Class) -> String {
    match class.component() {
        Some(component) => type_name(component) + "[]",
        // The rest of a hidden class's name only makes it unique.
        None if class.is_hidden => crate::printable(class.to_string().split('/').next().unwrap_or_default()).into(),
        None => classfile::dotted(&*escape::name(class.name)),
    }
}
