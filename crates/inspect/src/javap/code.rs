//! A method's instructions, exception table and stack map.

use classfile::stack_map::{StackMapTable, VerificationType, VerificationTypes};
use classfile::{Bci, Code, Instruction, MethodDescriptor, Opcode, Operands};

use super::Listing;
use crate::terms::frame_form;

/// The operands start this many columns after the mnemonic does.
const MNEMONIC_WIDTH: usize = 14;

impl<'a> Listing<'a> {
    pub(super) fn code(&mut self, code: &Code<'a>) {
        self.section("Code:", |this| {
            if this.style.verbose {
                let arguments = this.argument_count(code);
                writeln!(this.out, "stack={}, locals={}, args_size={arguments}", code.max_stack, code.max_locals);
            }
            for decoded in code.instructions() {
                if let Some((bci, opcode, instruction)) = this.constants.check(decoded) {
                    this.instruction(bci, opcode, instruction, &code.bytecode[bci.index()..]);
                }
            }
            if !code.handlers.is_empty() {
                this.section("Exception table:", |this| this.handlers(code));
            }
            if this.style.verbose {
                this.attributes(code.attributes);
            } else if this.style.debug_tables {
                let tables = ["LineNumberTable", "LocalVariableTable"];
                let tables = tables.map(|name| code.attributes.find(&this.class.pool, name));
                tables.into_iter().flatten().for_each(|table| this.attribute(table));
            }
        });
    }

    /// The arguments, not their slots, of the method that holds `code`.
    fn argument_count(&self, code: &Code) -> usize {
        let methods = &self.class.methods;
        let before = &methods[..methods.partition_point(|method| method.offset < code.offset)];
        before.last().map_or(0, |method| {
            let descriptor = self.class.pool.utf8(method.descriptor).ok().and_then(MethodDescriptor::parse);
            descriptor.map_or(0, |descriptor| descriptor.parameters().count()) + usize::from(!method.flags.is_static())
        })
    }

    fn instruction(&mut self, bci: Bci, opcode: Opcode, instruction: Instruction, bytes: &[u8]) {
        let (out, operands) = (&mut self.out, opcode.info().operands);
        write!(out, "{bci:4}: ");
        out.put(opcode.mnemonic());
        if operands == Operands::None {
            return out.end();
        }
        let suffix = if bytes[0] == Opcode::Wide as u8 { "_w" } else { " " };
        write!(out, "{suffix:0$}", MNEMONIC_WIDTH.saturating_sub(opcode.mnemonic().len()));

        if let Some(index) = instruction.constant() {
            match operands {
                Operands::Constant | Operands::NarrowConstant => write!(out, "{index}"),
                Operands::DynamicCall => write!(out, "{index},  0"),
                _ => write!(out, "{index},  {}", bytes[3]),
            }
            return out.comment(self.constants.with_kind(index));
        }
        match instruction {
            Instruction::Int(value) => write!(out, "{value}"),
            Instruction::Load(_, slot) | Instruction::Store(_, slot) => write!(out, "{slot}"),
            Instruction::Increment(slot, amount) => write!(out, "{slot}, {amount}"),
            Instruction::NewArray(element) => write!(out, " {}", element.name()),
            Instruction::Switch(switch) => {
                let count = switch.cases().len();
                match switch.low() {
                    Some(low) => writeln!(out, "{{ // {low} to {}", i64::from(low) + count as i64 - 1),
                    None => writeln!(out, "{{ // {count}"),
                }
                out.indent(3);
                switch.cases().for_each(|(key, target)| writeln!(out, "{key:12}: {target}"));
                write!(out, "     default: {}\n}}", switch.default());
                out.indent(-3);
            }
            // JDK 25's javap leaves out the operands of these two.
            Instruction::Jsr(_) | Instruction::Ret(_) => {}
            _ => {
                if let Some(target) = instruction.target() {
                    write!(out, "{target}");
                }
            }
        }
        out.end();
    }

    fn handlers(&mut self, code: &Code) {
        self.out.line(" from    to  target type");
        for entry in code.handlers.iter() {
            write!(self.out, " {:5} {:5} {:5}   ", entry.start, entry.end, entry.handler);
            match entry.catch_type.non_zero() {
                Some(class) => writeln!(self.out, "Class {}", self.constants.value(class)),
                None => self.out.line("any"),
            }
        }
    }

    pub(super) fn stack_map(&mut self, table: StackMapTable) {
        self.section(&format!("StackMapTable: number_of_entries = {}", table.count), |this| {
            for frame in table.frames() {
                let Some(frame) = this.constants.check(frame) else { break };
                let form = frame_form(frame.form);
                this.section(&format!("frame_type = {} /* {form} */", frame.frame_type), |this| {
                    if frame.form.has_offset_delta() {
                        writeln!(this.out, "offset_delta = {}", frame.offset_delta);
                    }
                    for (name, types) in [("locals", &frame.locals), ("stack", &frame.stack)] {
                        if frame.is_full() || types.len() > 0 {
                            this.verification_types(name, types.clone());
                        }
                    }
                });
            }
        });
    }

    fn verification_types(&mut self, name: &str, types: VerificationTypes) {
        let count = types.len();
        write!(self.out, "{name} = [");
        for (position, item) in types.enumerate() {
            self.out.put(" ");
            match item {
                VerificationType::Top => self.out.put("top"),
                VerificationType::Integer => self.out.put("int"),
                VerificationType::Float => self.out.put("float"),
                VerificationType::Long => self.out.put("long"),
                VerificationType::Double => self.out.put("double"),
                VerificationType::Null => self.out.put("null"),
                VerificationType::UninitializedThis => self.out.put("this"),
                VerificationType::Object(class) => self.out.put(&self.constants.with_kind(class)),
                VerificationType::Uninitialized(new) => write!(self.out, "uninitialized {new}"),
            }
            self.out.put(if position + 1 == count { " " } else { "," });
        }
        self.out.line("]");
    }
}
