//! What the VM reports for `-Xlog` and `-verbose`. The launcher decides where that goes, and in what form.

use std::fmt;

use crate::Options;

/// A kind of event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LogTopic {
    /// A collection has ended.
    Gc,
    /// A class has been defined.
    ClassLoad,
    /// A class's initialiser is about to run.
    ClassInit,
    /// A class is freed.
    ClassUnload,
}

impl LogTopic {
    /// Every topic.
    pub const ALL: [Self; 4] = [Self::Gc, Self::ClassLoad, Self::ClassInit, Self::ClassUnload];

    /// The tags by which HotSpot knows it.
    pub fn tags(self) -> &'static [&'static str] {
        match self {
            Self::Gc => &["gc"],
            Self::ClassLoad => &["class", "load"],
            Self::ClassInit => &["class", "init"],
            Self::ClassUnload => &["class", "unload"],
        }
    }
}

/// Takes the reports. It may be called during a collection, so it must not touch the heap.
pub trait Log: Sync + fmt::Debug {
    /// Whether `topic` is written anywhere.
    fn is_enabled(&self, topic: LogTopic) -> bool;

    /// Writes one line, wherever `topic` is wanted.
    fn write(&self, topic: LogTopic, message: fmt::Arguments);

    /// Whether `topic` is written on standard output, as by `-verbose`.
    fn is_verbose(&self, topic: LogTopic) -> bool;

    /// Changes that, for the management beans.
    fn set_verbose(&self, topic: LogTopic, is_on: bool);
}

impl Options {
    /// The log, if it takes `topic`.
    pub fn log_for(&self, topic: LogTopic) -> Option<&'static dyn Log> {
        self.log.filter(|log| log.is_enabled(topic))
    }
}
