//! Turning a broken rule into a message that says where, why, and what the frame held.

use std::fmt::{self, Write};

use classfile::{Bci, ConstantPool, ErrorKind, Instruction, Member, Opcode, Operands, Tag, dotted, mutf8};

use crate::flow::Flow;
use crate::frame::{Saved, Store};
use crate::types::{Names, Type};

/// How many instructions are shown before and after the faulty one.
const CONTEXT: (usize, usize) = (4, 2);

/// The most slots that are listed for a frame's locals or stack.
const MAX_LISTED: usize = 64;

pub(crate) type Result<T> = std::result::Result<T, Fault>;

/// A broken rule. The analysis knows where it was at the time.
pub(crate) struct Fault(Box<Details>);

struct Details {
    cause: String,
    kind: ErrorKind,
    is_at_instruction: bool,
    is_final: bool,
    /// Two frames that disagree, each with its caption.
    frames: Option<[(&'static str, Saved); 2]>,
}

/// Makes a [`Fault`] from a format string.
macro_rules! fault {
    ($($cause:tt)+) => { $crate::report::Fault::new(format_args!($($cause)+)) };
}
pub(crate) use fault;

impl Fault {
    #[cold]
    pub fn new(cause: fmt::Arguments) -> Self {
        let (cause, kind) = (cause.to_string(), ErrorKind::Verify);
        Self(Box::new(Details { cause, kind, is_at_instruction: true, is_final: false, frames: None }))
    }

    pub fn falls_off_the_end() -> Self {
        fault!("execution can run past the end of the code")
    }

    pub fn within(mut self, part: &str) -> Self {
        self.0.cause = format!("{part}: {}", self.0.cause);
        self
    }

    /// The fault is in one of the method's tables.
    pub fn in_no_instruction(mut self) -> Self {
        self.0.is_at_instruction = false;
        self
    }

    /// The fault is in a table, and is a `ClassFormatError` although only verification finds it.
    pub fn in_format(mut self) -> Self {
        self.0.kind = ErrorKind::ClassFormat;
        self.in_no_instruction()
    }

    /// Inference is not to be tried instead: the fault is not just a stack map that some tool left out of date.
    pub fn stop_at_once(mut self) -> Self {
        self.0.is_final = true;
        self
    }

    pub fn showing(mut self, frames: [(&'static str, Saved); 2]) -> Self {
        self.0.frames = Some(frames);
        self
    }
}

impl From<classfile::Error> for Fault {
    #[cold]
    fn from(error: classfile::Error) -> Self {
        if error.kind() == ErrorKind::Verify { fault!("{}", error.cause()) } else { fault!("{error}").in_format() }
    }
}

/// Why a method's code is refused. `Display` gives the whole explanation, over several lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyError {
    /// [`ErrorKind::Verify`], or [`ErrorKind::ClassFormat`] for a malformed table.
    pub kind: ErrorKind,
    /// The instruction at fault, if it is one.
    pub bci: Option<Bci>,
    /// The broken rule, in one line.
    pub cause: String,
    /// The method, the source line, the instructions around the fault, and the frames.
    context: String,
    pub(crate) is_final: bool,
}

impl From<Fault> for VerifyError {
    fn from(fault: Fault) -> Self {
        let Details { cause, kind, is_final, .. } = *fault.0;
        Self { kind, bci: None, cause: printable(&cause), context: String::new(), is_final }
    }
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.cause, self.context)
    }
}

impl std::error::Error for VerifyError {}

/// The types in a frame in words, one for each slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameTypes {
    /// The locals, up to the last usable one.
    pub locals: Vec<String>,
    /// The operand stack, from the bottom.
    pub stack: Vec<String>,
}

impl FrameTypes {
    pub(crate) fn new(names: &Names, store: &Store, frame: Saved) -> Self {
        let describe = |types: Vec<Type>| types.into_iter().map(|it| names.describe(it)).collect();
        Self { locals: describe(usable_locals(store, frame)), stack: describe(store.stack(frame)) }
    }
}

fn usable_locals(store: &Store, frame: Saved) -> Vec<Type> {
    let mut locals = store.locals(frame);
    locals.truncate(locals.iter().rposition(|&it| it != Type::TOP).map_or(0, |last| last + 1));
    locals
}

/// Names in a class file can hold any character, and the message goes to a terminal.
fn printable(text: &str) -> String {
    text.chars().map(|it| if it.is_control() { it.escape_default().to_string() } else { it.into() }).collect()
}

impl Flow<'_> {
    #[cold]
    pub(crate) fn report(&mut self, method: &Member, fault: Fault) -> VerifyError {
        let pool = &self.class.pool;
        let text = |index| mutf8::to_string_lossy(pool.utf8(index).unwrap_or_default());
        let bci = (fault.0.is_at_instruction && self.bci.index() < self.code.bytecode.len()).then_some(self.bci);
        let mut place =
            format!("in {}.{}{}", self.describe(self.this_type), text(method.name), text(method.descriptor));
        if let Some(bci) = bci {
            _ = write!(place, ", at offset {bci}");
            self.code.line_at(pool, bci).inspect(|line| _ = write!(place, ", line {line}"));
        }
        let mut lines = vec![place];
        lines.extend(bci.map(|bci| self.listing(bci)).unwrap_or_default());
        if let Some(frames) = fault.0.frames {
            lines.extend(frames.map(|(caption, frame)| self.frame_line(caption, frame)));
        } else if let Some(depth) = bci.and(self.depth_before) {
            self.frame.clear_stack();
            self.frame.depth = depth;
            let frame = self.frame.save();
            lines.push(self.frame_line("before it", frame));
        }
        let context = lines.iter().flat_map(|line| ["\n  ".into(), printable(line)]).collect();
        VerifyError { bci, context, ..fault.into() }
    }

    fn listing(&self, at: Bci) -> Vec<String> {
        let instructions: Vec<_> = self.code.instructions().map_while(|decoded| decoded.ok()).collect();
        let position = instructions.partition_point(|&(bci, ..)| bci < at);
        let shown = instructions.iter().take(position + 1 + CONTEXT.1).skip(position.saturating_sub(CONTEXT.0));
        let line = |&(bci, opcode, instruction): &(Bci, Opcode, Instruction)| {
            let marker = if bci == at { "->" } else { "  " };
            format!("{marker} {bci:>5}: {opcode} {}", operand(&self.class.pool, opcode, instruction)).trim_end().into()
        };
        shown.map(line).collect()
    }

    fn frame_line(&self, caption: &str, frame: Saved) -> String {
        let list = |types: Vec<Type>| {
            let listed = types.iter().take(MAX_LISTED).map(|&it| self.describe(it));
            listed.chain((types.len() > MAX_LISTED).then(|| "...".into())).collect::<Vec<_>>().join(", ")
        };
        let store = &self.frame.store;
        format!("{caption}: locals [{}], stack [{}]", list(usable_locals(store, frame)), list(store.stack(frame)))
    }
}

/// The operand of an instruction that matters for its types.
fn operand(pool: &ConstantPool, opcode: Opcode, instruction: Instruction) -> String {
    use Instruction::*;
    let text = mutf8::to_string_lossy;
    match instruction {
        _ if opcode.info().operands == Operands::None => String::new(),
        Int(value) => value.to_string(),
        Load(_, slot) | Store(_, slot) | Increment(slot, _) | Ret(slot) => slot.to_string(),
        NewArray(element) => element.name().into(),
        Ldc(index)
        | GetStatic(index)
        | PutStatic(index)
        | GetField(index)
        | PutField(index)
        | Invoke(_, index)
        | InvokeDynamic(index)
        | New(index)
        | NewReferenceArray(index)
        | NewMultiArray(index, _)
        | CheckCast(index)
        | InstanceOf(index) => match (pool.member_ref(index), pool.tag(index)) {
            (Ok(it), _) => format!("{}.{}:{}", dotted(it.class_name), text(it.name), text(it.descriptor)),
            (_, Some(Tag::Class)) => dotted(pool.class_name(index).unwrap_or_default()),
            (_, Some(tag)) => format!("{index} ({tag:?})"),
            (_, None) => index.to_string(),
        },
        _ => instruction.target().map(|target| target.to_string()).unwrap_or_default(),
    }
}
