//! Assembling a method's body, with labels for branch targets.

use super::{List, put_words};
use crate::{Bci, ConstantIndex, Kind, Opcode, Operands};

/// A place in the code, which may be jumped to before it is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(usize);

/// A branch distance still to be filled in.
#[derive(Clone)]
struct Jump {
    instruction: usize,
    operand: std::ops::Range<usize>,
    target: Label,
}

/// A method's body under construction.
#[derive(Clone, Default)]
pub struct Assembler {
    /// The greatest depth of the operand stack, in slots.
    pub max_stack: u16,
    /// The number of local slots, parameters included.
    pub max_locals: u16,
    bytes: Vec<u8>,
    labels: Vec<Option<Bci>>,
    jumps: Vec<Jump>,
    handlers: Vec<([Label; 3], ConstantIndex)>,
    attributes: List,
}

impl Assembler {
    /// Starts an empty body.
    pub fn new(max_stack: u16, max_locals: u16) -> Self {
        Self { max_stack, max_locals, ..Self::default() }
    }

    /// Where the next instruction goes.
    pub fn position(&self) -> Bci {
        Bci(self.bytes.len() as u16)
    }

    /// Appends bytes as they are.
    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend(bytes);
        self
    }

    /// Appends an opcode alone.
    pub fn op(&mut self, opcode: Opcode) -> &mut Self {
        self.raw(&[opcode as u8])
    }

    /// Appends an opcode and a two-byte constant index: `getfield`, `invokestatic`, `new`, `ldc_w`...
    pub fn with_constant(&mut self, opcode: Opcode, index: ConstantIndex) -> &mut Self {
        self.op(opcode).raw(&index.0.to_be_bytes())
    }

    /// Appends `invokeinterface`. The slots include the receiver's.
    pub fn invoke_interface(&mut self, method: ConstantIndex, argument_slots: u8) -> &mut Self {
        self.with_constant(Opcode::Invokeinterface, method).raw(&[argument_slots, 0])
    }

    /// Pushes a small int.
    pub fn int(&mut self, value: i16) -> &mut Self {
        self.op(Opcode::Sipush).raw(&value.to_be_bytes())
    }

    /// Pushes a local.
    pub fn load(&mut self, kind: Kind, slot: u16) -> &mut Self {
        self.with_slot(Opcode::Iload as u8 + kind as u8, slot)
    }

    /// Pops into a local.
    pub fn store(&mut self, kind: Kind, slot: u16) -> &mut Self {
        self.with_slot(Opcode::Istore as u8 + kind as u8, slot)
    }

    /// Appends `ret`.
    pub fn ret(&mut self, slot: u16) -> &mut Self {
        self.with_slot(Opcode::Ret as u8, slot)
    }

    fn with_slot(&mut self, opcode: u8, slot: u16) -> &mut Self {
        match u8::try_from(slot) {
            Ok(slot) => self.raw(&[opcode, slot]),
            Err(_) => self.op(Opcode::Wide).raw(&[opcode]).raw(&slot.to_be_bytes()),
        }
    }

    /// Appends `iinc`.
    pub fn increment(&mut self, slot: u16, amount: i16) -> &mut Self {
        match (u8::try_from(slot), i8::try_from(amount)) {
            (Ok(slot), Ok(amount)) => self.op(Opcode::Iinc).raw(&[slot, amount as u8]),
            _ => self.op(Opcode::Wide).op(Opcode::Iinc).raw(&slot.to_be_bytes()).raw(&amount.to_be_bytes()),
        }
    }

    /// Returns a value of the given kind, or nothing.
    pub fn return_value(&mut self, kind: Option<Kind>) -> &mut Self {
        self.raw(&[kind.map_or(Opcode::Return as u8, |kind| Opcode::Ireturn as u8 + kind as u8)])
    }

    /// Makes a label, to be bound later.
    pub fn label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() - 1)
    }

    /// Puts a label at the next instruction.
    pub fn bind(&mut self, label: Label) -> &mut Self {
        self.labels[label.0] = Some(self.position());
        self
    }

    /// Makes a label at the next instruction.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    /// Appends a conditional branch, `goto`, `jsr`, `goto_w` or `jsr_w`.
    pub fn branch(&mut self, opcode: Opcode, target: Label) -> &mut Self {
        let instruction = self.bytes.len();
        self.op(opcode).distance(instruction, if opcode.info().operands == Operands::FarBranch { 4 } else { 2 }, target)
    }

    /// Appends a `tableswitch` whose keys count up from `low`.
    pub fn table_switch(&mut self, low: i32, targets: &[Label], default: Label) -> &mut Self {
        let instruction = self.start_switch(Opcode::Tableswitch, default);
        self.raw(&low.to_be_bytes()).raw(&low.wrapping_add(targets.len() as i32 - 1).to_be_bytes());
        targets.iter().fold(self, |code, &target| code.distance(instruction, 4, target))
    }

    /// Appends a `lookupswitch` with the cases in the order given.
    pub fn lookup_switch(&mut self, cases: &[(i32, Label)], default: Label) -> &mut Self {
        let instruction = self.start_switch(Opcode::Lookupswitch, default);
        self.raw(&(cases.len() as u32).to_be_bytes());
        cases.iter().fold(self, |code, &(key, target)| code.raw(&key.to_be_bytes()).distance(instruction, 4, target))
    }

    fn start_switch(&mut self, opcode: Opcode, default: Label) -> usize {
        let instruction = self.bytes.len();
        self.op(opcode).bytes.resize((instruction + 1).next_multiple_of(4), 0);
        self.distance(instruction, 4, default);
        instruction
    }

    fn distance(&mut self, instruction: usize, size: usize, target: Label) -> &mut Self {
        self.jumps.push(Jump { instruction, operand: self.bytes.len()..self.bytes.len() + size, target });
        self.raw(&[0; 4][..size])
    }

    /// Adds an entry to the exception table. Constant zero catches everything.
    pub fn handler(&mut self, start: Label, end: Label, handler: Label, catch_type: ConstantIndex) -> &mut Self {
        self.handlers.push(([start, end, handler], catch_type));
        self
    }

    /// Adds an attribute to the body. `name` is a `Utf8` constant.
    pub fn attribute(&mut self, name: ConstantIndex, data: &[u8]) -> &mut Self {
        self.attributes.push_attribute(name, data);
        self
    }

    /// The data of the `Code` attribute, or why there can be none.
    pub fn finish(mut self) -> Result<Vec<u8>, &'static str> {
        if self.bytes.len() > u16::MAX.into() || self.handlers.len() > u16::MAX.into() {
            return Err("a method is too large");
        }
        let place = |label: Label| self.labels[label.0].map(|bci| bci.0).ok_or("a label is never bound");
        for Jump { instruction, operand, target } in self.jumps {
            let distance = i32::from(place(target)?) - instruction as i32;
            let size = operand.len();
            if size == 2 && i16::try_from(distance).is_err() {
                return Err("a branch is too far from its target");
            }
            self.bytes[operand].copy_from_slice(&distance.to_be_bytes()[4 - size..]);
        }
        let mut out = Vec::new();
        put_words(&mut out, &[self.max_stack, self.max_locals]);
        out.extend((self.bytes.len() as u32).to_be_bytes());
        out.extend(&self.bytes);
        put_words(&mut out, &[self.handlers.len() as u16]);
        for ([start, end, handler], catch_type) in self.handlers {
            put_words(&mut out, &[place(start)?, place(end)?, place(handler)?, catch_type.0]);
        }
        self.attributes.write(&mut out);
        Ok(out)
    }
}
