//! Shows a run one bytecode at a time: as a trace, in a stepper, or as a page that replays it.
//!
//! The VM reports to a [`Session`], on the Java thread concerned. The `observer` module is the only one that looks
//! into the VM. It reads frames and objects without running any Java, and copies them into plain data:
//!
//! - an [`Event`] is an instruction with its [`Frame`], a call, a return, a throw and so on;
//! - a [`Step`] is an instruction's frame with its surroundings: callers, monitors and nearby objects.
//!
//! `trace` writes events as `text` or `json`, and keeps none. `stepper` holds Java threads at a step until the user
//! lets them go; stepping back shows an earlier copy, and undoes nothing in the VM. `replay` packs every step into
//! tables, and writes them into a page with the scripts that play them.

#![forbid(unsafe_code)]

mod event;
mod filter;
mod json;
mod observer;
mod output;
mod replay;
#[cfg(test)]
mod samples;
mod sources;
mod step;
mod stepper;
mod text;
mod trace;
mod value;

pub use event::{Action, Event, Frame, Instruction, Method, Origin, Place, Thread, Variable};
pub use filter::Filter;
pub use json::FORMAT_VERSION;
pub use observer::{Error, Options, Session};
pub use step::{Contents, Step};
pub use stepper::restore_terminal;
pub use trace::Format;
pub use value::{ObjectId, Reference, Summary, Text, Value};

use spelling::escape::terminal as printable;
use std::io::Write;

/// Tells the user something on stderr. Unlike `eprintln!`, it does not panic when that is closed.
fn warn(message: std::fmt::Arguments) {
    _ = writeln!(std::io::stderr(), "rjvm: {message}");
}
