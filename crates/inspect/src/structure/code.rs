//! Labels a method's body and its stack map (JVMS §4.7.3, §4.7.4).

use classfile::stack_map::{StackMapFrame, StackMapTable, VerificationType, VerificationTypes};
use classfile::{Attributes, Bci, Code, Instruction, Opcode, Result, Switch, Table, Tag};
use spelling::operands_text;

use super::Node;
use super::labeller::{ANY, CLASS, Labeller};
use crate::terms::frame_form;

impl<'a> Labeller<'a> {
    pub(super) fn code(&mut self, code: &Code<'a>) {
        self.numbers(&["max_stack", "max_locals"]);
        self.number("code_length", 4);
        let outcome = self.instructions(code);
        self.check(outcome);
        self.table(["exception_table_length", "handler"], code.handlers.iter(), |this, _| {
            this.numbers(&["start_pc", "end_pc", "handler_pc"]);
            this.optional("catch_type", CLASS);
        });
        self.attributes(code.attributes);
    }

    /// The instructions of a `Code` attribute that the reader has refused, as far as they are there.
    pub(super) fn broken_code(&mut self) {
        self.numbers(&["max_stack", "max_locals"]);
        let length = self.peek(4).filter(|&length| length <= u16::MAX.into()).unwrap_or(0) as usize;
        self.number("code_length", 4);
        let (offset, handlers, attributes) = (self.position, Table::default(), Attributes::default());
        let bytecode = &self.class.bytes[offset..self.limit.min(offset + length)];
        // A fault here would only be a consequence of the one that the reader gave.
        let _ = self.instructions(&Code { max_stack: 0, max_locals: 0, bytecode, offset, handlers, attributes });
    }

    fn instructions(&mut self, code: &Code) -> Result<()> {
        let mut outcome = Ok(());
        self.group("code", String::new(), |this| {
            let mut instructions = code.instructions();
            while let Some(decoded) = instructions.next() {
                let size = code.offset + instructions.next_bci().index() - this.position;
                match decoded {
                    Ok((bci, opcode, instruction)) => this.instruction(code, size, (bci, opcode), instruction),
                    Err(error) => {
                        outcome = Err(error);
                        this.bytes("unread", size, String::new());
                    }
                }
            }
        });
        outcome
    }

    fn instruction(&mut self, code: &Code, size: usize, (bci, opcode): (Bci, Opcode), instruction: Instruction) {
        let wanted: &[Tag] = match instruction {
            Instruction::Ldc(_) => ANY,
            Instruction::GetField(_) | Instruction::PutField(_) => &[Tag::Fieldref],
            Instruction::GetStatic(_) | Instruction::PutStatic(_) => &[Tag::Fieldref],
            Instruction::Invoke(..) => &[Tag::Methodref, Tag::InterfaceMethodref],
            Instruction::InvokeDynamic(_) => &[Tag::InvokeDynamic],
            _ => CLASS,
        };
        let is_valid = |&index: &_| self.check_reference(self.position + 1, opcode.mnemonic(), index, wanted);
        let refers_to = instruction.constant().filter(is_valid);
        let mut text = operands_text(&self.class.pool, opcode, &instruction);
        if code.bytecode[bci.index()] == Opcode::Wide as u8 {
            text += " (wide)";
        }
        let node = Node { name: "instruction", text, instruction: Some((bci, opcode)), refers_to, ..Node::default() };
        match instruction {
            Instruction::Switch(switch) => self.group_as(node, |this| this.switch(code, bci, opcode, switch)),
            _ => self.leaf(size, Node { jumps_to: instruction.target().map(|to| code.offset + to.index()), ..node }),
        }
    }

    fn switch(&mut self, code: &Code, bci: Bci, opcode: Opcode, switch: Switch) {
        let jump =
            |name, text, to: Bci| Node { name, text, jumps_to: Some(code.offset + to.index()), ..Node::default() };
        self.described("opcode", 1, |_| opcode.to_string());
        self.bytes("padding", 3 - bci.index() % 4, String::new());
        self.leaf(4, jump("default", format!("go to {}", switch.default()), switch.default()));
        let (header, case_size): (&[_], _) =
            if switch.low().is_some() { (&["low", "high"], 4) } else { (&["npairs"], 8) };
        for name in header {
            let value = self.peek(4).unwrap_or(0) as i32;
            self.leaf(4, Node { name, text: value.to_string(), value: value.into(), ..Node::default() });
        }
        for (key, target) in switch.cases() {
            self.leaf(case_size, Node { value: key.into(), ..jump("case", format!("{key}, go to {target}"), target) });
        }
    }

    pub(super) fn stack_map(&mut self, table: StackMapTable) {
        self.number("number_of_entries", 2);
        let mut first_possible = 0;
        for frame in table.frames() {
            let Some(frame) = self.check(frame) else { break };
            let bci = first_possible + usize::from(frame.offset_delta);
            first_possible = bci + 1;
            self.group("frame", format!("at {bci}"), |this| this.frame(frame));
        }
    }

    fn frame(&mut self, frame: StackMapFrame) {
        self.described("frame_type", 1, |byte| format!("{byte} ({})", frame_form(frame.form)));
        if frame.form.has_offset_delta() {
            self.number("offset_delta", 2);
        }
        let lists =
            [("number_of_locals", "local", &frame.locals), ("number_of_stack_items", "stack_item", &frame.stack)];
        for (length, name, types) in lists {
            if frame.is_full() {
                self.number(length, 2);
            }
            self.verification_types(name, types.clone());
        }
    }

    fn verification_types(&mut self, name: &'static str, types: VerificationTypes) {
        for item in types {
            match item {
                VerificationType::Object(class) => {
                    let is_valid = self.check_reference(self.position + 1, name, class, CLASS);
                    let (text, refers_to) = (self.text_of(class), is_valid.then_some(class));
                    self.leaf(3, Node { name, text, refers_to, ..Node::default() });
                }
                VerificationType::Uninitialized(new) => {
                    self.bytes(name, 3, format!("Uninitialized, from new at {new}"))
                }
                _ => self.bytes(name, 1, format!("{item:?}")),
            }
        }
    }
}
