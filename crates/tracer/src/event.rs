//! The event model: what a run is made of. It is plain data that refers to nothing inside the VM.

use crate::value::{Value, simple_name};
use std::sync::Arc;

/// A method's code, described once and shared by every event that happens in it.
#[derive(Debug, Default)]
pub struct Method {
    /// The binary name of its class, such as `com.yang.jvm.Test`.
    pub class: String,
    /// Its bare name.
    pub name: String,
    /// Its descriptor, such as `(I)V`.
    pub descriptor: String,
    /// Whose code it is.
    pub origin: Origin,
    /// The module of a JDK class.
    pub module: Option<String>,
    /// The file name in the class's `SourceFile` attribute.
    pub source_file: Option<String>,
    /// Its instructions in order.
    pub instructions: Vec<Instruction>,
}

impl Method {
    /// Whether it belongs to the JDK.
    pub fn in_jdk(&self) -> bool {
        self.origin == Origin::Jdk
    }

    /// `Class.method` without the package, safe to print.
    pub fn label(&self) -> String {
        method_label(&self.class, &self.name)
    }
}

pub(crate) fn method_label(class: &str, name: &str) -> String {
    crate::printable(&[simple_name(class), name].join(".")).into_owned()
}

/// One bytecode instruction.
#[derive(Debug, Default)]
pub struct Instruction {
    /// Its offset in the method.
    pub pc: u32,
    /// Its mnemonic.
    pub op: &'static str,
    /// Its operands with constants resolved, safe to print.
    pub operands: String,
    /// What it does, in one line.
    pub meaning: &'static str,
    /// The source line that it was compiled from.
    pub line: Option<u16>,
    /// The name of the method that it invokes.
    pub callee: Option<String>,
}

impl Instruction {
    /// The mnemonic and the operands.
    pub fn text(&self) -> String {
        format!("{} {}", self.op, self.operands).trim_end().to_owned()
    }
}

/// Whose code a class is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The user's, or a library's on the class path or the module path.
    #[default]
    Program,
    /// The JDK's.
    Jdk,
}

/// An instruction of a method.
#[derive(Clone, Debug)]
pub struct Place {
    /// The method.
    pub method: Arc<Method>,
    /// An index into its instructions.
    pub index: usize,
}

impl Place {
    /// The instruction.
    pub fn instruction(&self) -> &Instruction {
        &self.method.instructions[self.index]
    }

    /// Whether the instruction before this one belongs to another source line.
    pub fn starts_line(&self) -> bool {
        self.index == 0 || self.method.instructions[self.index - 1].line != self.instruction().line
    }
}

/// A Java thread.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Thread {
    /// Tells apart threads of the same name.
    pub id: u64,
    /// Its name, safe to print.
    pub name: Arc<str>,
}

/// A local, a field or an array element, with its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Safe to print. A local whose name the class does not keep is `local` and its slot.
    pub name: &'static str,
    /// Its value.
    pub value: Value,
}

/// A frame as an instruction finds it.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The instruction that is about to run.
    pub place: Place,
    /// The operand stack, bottom first. A `long` or `double` is one entry.
    pub stack: Vec<Value>,
    /// The locals that hold a value, in the order of their slots.
    pub locals: Vec<Variable>,
}

/// Something that a thread does.
#[derive(Clone, Debug)]
pub struct Event {
    /// The thread.
    pub thread: Thread,
    /// How many traced methods the thread has entered and not left. A call or return does not count its own.
    pub depth: usize,
    /// What it does.
    pub action: Action,
}

/// The kinds of [`Event`].
#[derive(Clone, Debug)]
pub enum Action {
    /// An instruction is about to run.
    Instruction(Frame),
    /// A method is entered with these arguments.
    Call(Arc<Method>, Vec<Variable>),
    /// A method returns, with a value unless it is `void`.
    Return(Arc<Method>, Option<Value>),
    /// An exception is thrown at an instruction, or comes out of the method that it called.
    Throw(Place, Value),
    /// The handler that starts here takes an exception.
    Catch(Place, Value),
    /// A method ends because it has no handler for an exception.
    Unwind(Arc<Method>, Value),
    /// The initialisation of the class with this binary name begins.
    Initialize(String),
    /// The thread has entered an object's monitor.
    Lock(Value),
    /// The thread has left an object's monitor.
    Unlock(Value),
}
