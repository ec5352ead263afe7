//! Natives.

pub(crate) const TABLES: &[&[crate::declare::ClassNatives]] = &[];
