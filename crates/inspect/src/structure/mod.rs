//! A class file as a tree of named byte ranges, which the hex view, the JSON and the page all show.
//!
//! The `classfile` crate does the reading. The [`Labeller`] follows what it found and gives each run of bytes its
//! name from JVMS chapter 4. It has a single cursor that only moves forwards, so the leaves cover each byte of the
//! file exactly once, however broken the file is.

mod annotations;
mod attributes;
mod class;
mod code;
mod labeller;

use std::fmt;
use std::ops::Range;

use classfile::{Bci, ClassFile, ConstantIndex, Error, ErrorKind, FormatOptions, Opcode};
use serde_json::Value;
use spelling::short_name;

use self::labeller::Labeller;

/// A whole class file.
pub struct Structure<'a> {
    pub bytes: &'a [u8],
    /// The class's internal name, if it can be read.
    pub class_name: Option<String>,
    pub nodes: Vec<Node>,
    /// What is wrong with the file, in the order of offsets. One may lie just past the last byte.
    pub faults: Vec<Error>,
}

/// A structure with its parts, or an item without any.
#[derive(Default)]
pub struct Node {
    /// The specification's name for it, or `unread` for bytes that a fault hides.
    pub name: &'static str,
    pub span: Range<usize>,
    /// What it means, safe on a terminal.
    pub text: String,
    /// Its number or string, for scripts. A constant's is its kind.
    pub value: Value,
    /// The constant that it is.
    pub index: Option<ConstantIndex>,
    /// The constant that it refers to.
    pub refers_to: Option<ConstantIndex>,
    pub instruction: Option<(Bci, Opcode)>,
    /// The file offset of the instruction that it jumps to.
    pub jumps_to: Option<usize>,
    pub children: Vec<Node>,
}

impl<'a> Structure<'a> {
    pub fn of(bytes: &'a [u8]) -> Self {
        let (class, fault) = ClassFile::parse_partial(bytes);
        let mut labeller = Labeller::new(&class);
        labeller.class();
        let (nodes, mut faults) = labeller.finish();
        faults.extend(fault.map(|fault| at_the_cut(fault, bytes.len())));
        if faults.is_empty() {
            faults.extend(check_format(&class).err());
        }
        faults.sort_by_key(Error::offset);
        Self { bytes, class_name: class.name().ok().map(|name| short_name(name).into()), nodes, faults }
    }
}

/// The reader points at the item that does not fit in a truncated file. What is left of it is shown here, so the
/// failing byte is the first missing one.
fn at_the_cut(fault: Error, size: usize) -> Error {
    let (cause, start) = (fault.cause(), fault.offset());
    if !cause.contains("truncated") {
        return fault;
    }
    Error::new(fault.kind(), size, format_args!("{cause} from {start:#x} to the end of the file"))
}

/// The checks of a JVM that runs the class's own version. A module is no class, and has none.
pub fn check_format(class: &ClassFile) -> classfile::Result<()> {
    let options = FormatOptions { max_major: class.version.major.max(45), preview_enabled: true };
    class
        .check_format(&options)
        .or_else(|error| if error.kind() == ErrorKind::NoClassDefFound { Ok(()) } else { Err(error) })
}

/// `#7 Methodref: …`, `4: getfield #7 …` or `max_stack: 2`.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.instruction, self.index) {
            (Some((bci, opcode)), _) => write!(f, "{bci}: {opcode}")?,
            (_, Some(index)) => write!(f, "{index} {}:", self.value.as_str().unwrap_or(self.name))?,
            _ if self.text.is_empty() && self.refers_to.is_none() => f.write_str(self.name)?,
            _ => write!(f, "{}:", self.name)?,
        }
        if let Some(index) = self.refers_to {
            write!(f, " {index}")?;
        }
        if self.text.is_empty() { Ok(()) } else { write!(f, " {}", self.text) }
    }
}
