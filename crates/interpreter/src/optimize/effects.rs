//! What steps read and write in memory, which decides what may be reused and moved.

use classfile::{AccessFlags, ElementType};
use runtime::{Class, Field};
use steps::Step;
use steps::intrinsics::Memory;

/// What a step may change, as far as this thread has to notice.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writes {
    Nothing,
    Field(&'static Field),
    /// The elements of arrays that this type loads.
    Elements(ElementType),
    AllElements,
    /// Anything. That includes steps that synchronise, after which other threads' writes must be seen.
    Everything,
}

/// Memory that a step reads, and that can change.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reads {
    Field(&'static Field),
    Elements(ElementType),
}

impl Writes {
    pub(super) fn of(step: &Step) -> Self {
        match step {
            Step::GetField(step) if step.field.0.is_some_and(Field::is_volatile) => Self::Everything,
            Step::PutField(step) => {
                step.field.0.filter(|field| !field.is_volatile()).map_or(Self::Everything, Self::Field)
            }
            Step::ArrayStore(step) => Self::Elements(loaded_as(step.element)),
            Step::Intrinsic(step) => match step.function.memory {
                Memory::Pure | Memory::Reads | Memory::Allocates => Self::Nothing,
                Memory::WritesArrays => Self::AllElements,
                Memory::Writes => Self::Everything,
            },
            Step::Call(_) | Step::MonitorEnter(_) | Step::MonitorExit(_) | Step::ExitLastMonitor(_) => Self::Everything,
            _ => Self::Nothing,
        }
    }

    pub(super) fn may_change(self, read: Reads) -> bool {
        match (self, read) {
            (Self::Field(written), Reads::Field(read)) => written == read,
            (Self::Elements(written), Reads::Elements(read)) => written == read,
            (Self::AllElements, Reads::Elements(_)) => true,
            (Self::Everything, Reads::Field(field)) => !is_immutable(field),
            (Self::Everything, Reads::Elements(_)) => true,
            _ => false,
        }
    }
}

/// The element of the load that reads what a store with this one writes.
pub(super) fn loaded_as(stored: ElementType) -> ElementType {
    if stored == ElementType::Boolean { ElementType::Byte } else { stored }
}

/// Whether a step does anything that could be noticed if it were done again.
pub(super) fn has_side_effect(step: &Step) -> bool {
    !matches!(step, Step::GetField(_)) && Writes::of(step) != Writes::Nothing
}

/// Whether each read of a field must really be made. A thread that closes shared memory stops the others at a safepoint,
/// and counts on their reading its state again before they touch it.
pub(super) fn is_read_afresh(field: &Field) -> bool {
    field.is_volatile() || field.name == b"state" && field.class.name.starts_with(b"jdk/internal/foreign/")
}

/// Whether a final field of an instance really keeps its value after the constructor. Reflection can write the others.
pub(super) fn is_immutable(field: &Field) -> bool {
    field.flags & (AccessFlags::FINAL | AccessFlags::STATIC) == AccessFlags::FINAL && has_trusted_finals(field.class)
}

fn has_trusted_finals(class: &Class) -> bool {
    const PACKAGES: [&[u8]; 3] = [b"java/lang/invoke/", b"jdk/internal/foreign/", b"jdk/internal/reflect/"];
    const CLASSES: [&[u8]; 9] = [
        b"java/lang/String",
        b"java/lang/Boolean",
        b"java/lang/Character",
        b"java/lang/Byte",
        b"java/lang/Short",
        b"java/lang/Integer",
        b"java/lang/Long",
        b"java/lang/Float",
        b"java/lang/Double",
    ];
    if class.is_hidden
        || class.superclass.is_some_and(|above| {
            above.name == b"java/lang/Record" && class.file.version.major >= classfile::major::JAVA_16
        })
    {
        return true;
    }
    // The VM writes a call site's target, which is declared final.
    class.loader.is_boot()
        && class.name != CALL_SITE
        && (CLASSES.contains(&class.name) || PACKAGES.iter().any(|package| class.name.starts_with(package)))
}

pub(super) const CALL_SITE: &[u8] = b"java/lang/invoke/CallSite";
