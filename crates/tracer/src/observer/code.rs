//! Describes a method of the VM once, for all the events in it.

use super::names::intern;
use crate::event::{Instruction, Method, Origin, Place};
use crate::filter::Filter;
use classfile::{Attribute, Bci, mutf8};
use hashbrown::{HashMap, HashSet};
use runtime::Class;
use spelling::escape;
use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use verifier::SlotKind;

/// Whether a class is the JDK's, or one that the JDK generates for proxies and reflection.
pub(super) fn in_jdk(class: &Class) -> bool {
    match class.module.name() {
        Some(module) => module.starts_with("java.") || module.starts_with("jdk."),
        None => class.name.starts_with(b"jdk/internal/reflect/"),
    }
}

/// Whether a filter picks a method.
pub(super) fn origin(class: &Class) -> Origin {
    if in_jdk(class) { Origin::Jdk } else { Origin::Program }
}

impl Filter {
    /// Whether it picks a method of the running VM.
    pub fn picks_method(&self, method: &runtime::Method) -> bool {
        self.picks(&method.class.to_string(), Some(&mutf8::to_string_lossy(method.name)), origin(method.class))
    }
}

/// A method's description, and what it takes to read its frames.
pub(super) struct Listing {
    pub method: Arc<Method>,
    pub is_picked: bool,
    /// For each slot, the locals that live in it. The last one covers the whole method.
    slots: Vec<Vec<Local>>,
    /// For each instruction that has run. There are none if the method has subroutines, where layouts vary.
    layouts: Vec<OnceLock<Layout>>,
}

/// The slots of a frame that hold a value.
#[derive(Clone)]
pub(super) struct Layout {
    /// Each with its name and the first letter of its descriptor.
    pub locals: Vec<(u32, SlotKind, &'static str, u8)>,
    pub stack: Vec<(u32, SlotKind)>,
}

/// A local as the class file declares it.
pub(super) struct Local {
    pub name: &'static str,
    /// The first letter of its descriptor, or zero.
    pub tag: u8,
    scope: Range<u32>,
}

const EVERYWHERE: Range<u32> = 0..u32::MAX;

impl Listing {
    /// `None` for a method that has no bytecode.
    pub fn describe(method: &runtime::Method, filter: &Filter) -> Option<Listing> {
        let (body, class, pool) = (method.body()?, method.class, method.class.pool());
        let slots = locals_by_slot(method, body);
        let mut line_starts = HashMap::new();
        for entry in body.line_numbers(pool) {
            line_starts.entry(entry.start).or_insert(entry.line);
        }
        let (mut instructions, mut line, mut decoder) = (Vec::new(), None, body.instructions());
        while let Some(Ok((bci, opcode, instruction))) = decoder.next() {
            use classfile::Instruction::{Increment, Invoke, Load, Store};
            line = line_starts.get(&bci).copied().or(line);
            // A local's scope starts after the store that gives it its first value.
            let local = match instruction {
                Load(_, slot) | Increment(slot, _) | Store(_, slot) => [bci, decoder.next_bci()]
                    .into_iter()
                    .find_map(|bci| slots.get(usize::from(slot))?.split_last()?.1.iter().find(|it| it.covers(bci))),
                _ => None,
            };
            let operands = spelling::operands_text(pool, opcode, &instruction);
            let callee = if let Invoke(_, index) = instruction { pool.member_ref(index).ok() } else { None };
            instructions.push(Instruction {
                pc: bci.0.into(),
                op: opcode.mnemonic(),
                operands: match local {
                    Some(local) => format!("{operands} ({})", local.name).trim_start().to_owned(),
                    None => operands,
                },
                meaning: opcode.info().meaning,
                line,
                callee: callee.map(|callee| text(callee.name)),
            });
        }
        let has_subroutines = instructions.iter().any(|instruction| instruction.op.starts_with("jsr"));
        let layouts = vec![OnceLock::new(); if has_subroutines { 0 } else { instructions.len() }];
        let description = Method {
            class: class.to_string(),
            name: text(method.name),
            descriptor: text(method.descriptor),
            origin: origin(class),
            module: class.module.name().map(str::to_owned),
            source_file: class.source_file().map(text),
            instructions,
        };
        Some(Listing { method: Arc::new(description), is_picked: filter.picks_method(method), slots, layouts })
    }

    pub fn place(&self, bci: Bci) -> Place {
        let after = self.method.instructions.partition_point(|instruction| instruction.pc <= bci.0.into());
        Place { method: self.method.clone(), index: after.saturating_sub(1) }
    }

    /// The layout of a frame that stands at the instruction with this index.
    pub fn layout(&self, frame: runtime::Frame, index: usize) -> Cow<'_, Layout> {
        let work_out = || {
            let (locals, stack) = frame.slot_kinds().unwrap_or_default();
            let holds_value = |(_, kind): &(u32, SlotKind)| !matches!(kind, SlotKind::Unusable | SlotKind::SecondHalf);
            let named = |(slot, kind)| self.local(slot, frame.bci()).map(|local| (slot, kind, local.name, local.tag));
            Layout {
                stack: (locals.len() as u32..).zip(stack).filter(holds_value).collect(),
                locals: (0..).zip(locals).filter(holds_value).filter_map(named).collect(),
            }
        };
        self.layouts
            .get(index)
            .map_or_else(|| Cow::Owned(work_out()), |known| Cow::Borrowed(known.get_or_init(work_out)))
    }

    /// The local that is in a slot at an instruction.
    pub fn local(&self, slot: u32, bci: Bci) -> Option<&Local> {
        self.slots.get(slot as usize)?.iter().find(|local| local.covers(bci))
    }
}

impl Local {
    fn covers(&self, bci: Bci) -> bool {
        self.scope.contains(&bci.0.into())
    }
}

fn text(name: &[u8]) -> String {
    mutf8::to_string_lossy(name).into_owned()
}

fn locals_by_slot(method: &runtime::Method, body: &classfile::Code) -> Vec<Vec<Local>> {
    let pool = method.class.pool();
    let mut slots: Vec<Vec<Local>> = (0..body.max_locals).map(|_| Vec::new()).collect();
    let mut add = |slot: u32, name: &[u8], tag, scope| {
        slots.get_mut(slot as usize).map(|locals| locals.push(Local { name: intern(&escape::name(name)), tag, scope }))
    };
    for local in body.local_variables(pool) {
        if let (Ok(name), Ok([tag, ..])) = (pool.utf8(local.name), pool.utf8(local.descriptor)) {
            let start = u32::from(local.start.0);
            add(local.slot.into(), name, *tag, start..start + u32::from(local.length));
        }
    }
    let mut parameter_slots = method.parameter_slots_and_kinds().map(|(slot, _)| slot);
    if !method.is_static() {
        parameter_slots.next().and_then(|slot| add(slot, b"this", b'L', EVERYWHERE));
    }
    let mut names = match method.member().attributes.get(pool, "MethodParameters") {
        Ok(Some(Attribute::MethodParameters(all))) => all.iter().map(|each| pool.utf8(each.name).ok()).collect(),
        _ => Vec::new(),
    }
    .into_iter();
    let mut tags = HashMap::new();
    for (slot, parameter) in parameter_slots.zip(method.signature().parameters()) {
        let tag = *tags.entry(slot).or_insert(parameter.element_type().letter());
        names.next().flatten().and_then(|name| add(slot, name, tag, EVERYWHERE));
    }
    for slot in 0..body.max_locals.into() {
        add(slot, format!("local{slot}").as_bytes(), tags.get(&slot).copied().unwrap_or(0), EVERYWHERE);
    }
    if !method.class.source_file().is_some_and(|file| file.ends_with(b".java")) {
        tell_namesakes_apart(&mut slots);
    }
    slots
}

/// Other languages than Java let two locals of one name be live at once.
fn tell_namesakes_apart(slots: &mut [Vec<Local>]) {
    let mut in_lower_slots = HashSet::new();
    for (slot, locals) in slots.iter_mut().enumerate() {
        for local in locals.iter_mut().filter(|local| in_lower_slots.contains(&local.name)) {
            local.name = intern(&format!("{}@{slot}", local.name));
        }
        in_lower_slots.extend(locals.iter().map(|local| local.name));
    }
}
