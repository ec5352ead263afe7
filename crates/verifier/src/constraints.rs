//! The static constraints on code (JVMS §4.9.1): what must hold of every instruction, whether or not it can run.

use classfile::major::{JAVA_5, JAVA_7, JAVA_8};
use classfile::{Bci, ConstantIndex, Instruction, Instructions, InvokeKind, Opcode, Switch, Tag, mutf8};

use crate::flow::{Driver, Flow, Mark};
use crate::hierarchy::Classes;
use crate::report::{Result, fault};
use crate::types::Type;

impl Flow<'_> {
    /// Finds where the instructions start, and checks the tables that point at them.
    pub(crate) fn check_layout(&mut self) -> Result<()> {
        self.marks.clear();
        self.marks.resize(self.code.bytecode.len(), Mark::Operand);
        let mut instructions = self.code.instructions();
        while let Some(stepped) = instructions.step_over() {
            self.marks[stepped?.index()] = Mark::Instruction;
            self.bci = instructions.next_bci();
        }
        self.check_handlers()?;
        if self.driver == Driver::Checking { self.check_local_variables() } else { Ok(()) }
    }

    /// Decodes the next instruction and checks its operands. Each driver takes all the code through this once.
    #[inline(always)]
    pub(crate) fn next_checked<'c>(
        &mut self,
        instructions: &mut Instructions<'c>,
    ) -> Result<Option<(Bci, Instruction<'c>)>> {
        let start = instructions.next_bci();
        let Some(decoded) = instructions.next() else { return Ok(None) };
        self.bci = start;
        let (bci, opcode, instruction) = decoded?;
        self.check_operands(opcode, instruction)?;
        Ok(Some((bci, instruction)))
    }

    pub(crate) fn is_instruction(&self, offset: usize) -> bool {
        self.marks.get(offset).is_some_and(|&mark| mark != Mark::Operand)
    }

    fn is_range(&self, start: usize, end: usize) -> bool {
        self.is_instruction(start) && (end == self.marks.len() || self.is_instruction(end))
    }

    fn check_handlers(&mut self) -> Result<()> {
        self.handlers.clear();
        for entry in self.code.handlers.iter() {
            let (start, end, target) = (entry.start, entry.end, entry.handler);
            if !self.is_range(start.index(), end.index()) || !self.is_instruction(target.index()) {
                let cause = "does not line up with the instructions";
                return Err(fault!("the handler at {target} for the code from {start} to {end} {cause}").in_format());
            }
            self.bci = target;
            let caught = entry.catch_type.non_zero().map_or(Ok(Type::THROWABLE), |index| self.class_type(index))?;
            if !self.types.is_assignable(caught, Type::THROWABLE)? {
                return Err(fault!("the handler catches {}, which is not a Throwable", self.describe(caught)));
            }
            self.handlers.push((target, self.frame.store.lone_operand(caught)));
        }
        Ok(())
    }

    fn check_local_variables(&self) -> Result<()> {
        self.code.local_variables(&self.class.pool).try_for_each(|variable| {
            let (start, end) = (variable.start.index(), variable.start.index() + usize::from(variable.length));
            if self.is_range(start, end) {
                return Ok(());
            }
            let cause = "does not line up with the instructions";
            Err(fault!("the LocalVariableTable's scope from {start} to {end} {cause}").in_format())
        })
    }

    #[inline(always)]
    fn check_operands(&mut self, opcode: Opcode, instruction: Instruction) -> Result<()> {
        use Instruction::*;
        match instruction {
            Jsr(_) | Ret(_) if self.driver == Driver::Checking => {
                Err(fault!("{opcode} is not allowed in a class file of version 51 or later"))
            }
            Load(kind, slot) | Store(kind, slot) => self.check_slots(slot, kind.slots()),
            Increment(slot, _) | Ret(slot) => self.check_slots(slot, 1),
            _ if !self.is_verifying() => Ok(()),
            Ldc(index) => self.check_loadable(opcode, index),
            Switch(switch) => self.check_switch(switch),
            GetStatic(index) | PutStatic(index) | GetField(index) | PutField(index) => {
                self.check_tag(opcode, index, &[Tag::Fieldref])
            }
            Invoke(kind, index) => self.check_call(opcode, Some(kind), index),
            InvokeDynamic(index) => self.check_call(opcode, None, index),
            CheckCast(index) | InstanceOf(index) => self.check_tag(opcode, index, &[Tag::Class]),
            New(index) | NewReferenceArray(index) | NewMultiArray(index, _) => {
                self.check_tag(opcode, index, &[Tag::Class])?;
                let class = self.class_type(index)?;
                match instruction {
                    New(_) if class.is_array() => Err(fault!("new cannot make the array {}", self.describe(class))),
                    NewMultiArray(_, count) if !(1..=class.dimensions()).contains(&count.into()) => {
                        Err(fault!("multianewarray cannot make {count} dimensions of {}", self.describe(class)))
                    }
                    NewReferenceArray(_) => class.with_dimensions(1).map(drop),
                    _ => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn check_slots(&self, slot: u16, count: usize) -> Result<()> {
        let last = usize::from(slot) + count - 1;
        if last >= self.code.max_locals.into() {
            return Err(fault!("there is no local {last}: max_locals is {}", self.code.max_locals));
        }
        Ok(())
    }

    #[inline]
    fn check_tag(&self, opcode: Opcode, index: ConstantIndex, allowed: &[Tag]) -> Result<()> {
        match self.class.pool.tag(index) {
            Some(tag) if allowed.contains(&tag) => Ok(()),
            Some(tag) => Err(fault!("{opcode} takes a constant of kind {allowed:?}, but {index} is of kind {tag:?}")),
            None => Err(fault!("{opcode} refers to {index}, which is not an index of the constant pool")),
        }
    }

    fn check_loadable(&mut self, opcode: Opcode, index: ConstantIndex) -> Result<()> {
        use Tag::*;
        let allowed: &[Tag] = match opcode {
            Opcode::Ldc2W => &[Long, Double, Dynamic],
            _ if self.class.version.major < JAVA_5 => &[String, Integer, Float],
            _ => &[String, Integer, Float, Class, MethodHandle, MethodType, Dynamic],
        };
        self.check_tag(opcode, index, allowed)?;
        let loaded = self.constant_type(index)?;
        if loaded.is_wide() != (opcode == Opcode::Ldc2W) {
            return Err(fault!("{opcode} cannot load a constant of type {}", self.describe(loaded)));
        }
        Ok(())
    }

    fn check_switch(&self, switch: Switch) -> Result<()> {
        let after_opcode = self.bci.index() + 1;
        let padding = &self.code.bytecode[after_opcode..after_opcode.next_multiple_of(4)];
        if self.class.version.major < JAVA_7 && padding.iter().any(|&byte| byte != 0) {
            return Err(fault!("before version 51 the padding of a switch must be zero"));
        }
        if !switch.cases().is_sorted_by(|(earlier, _), (later, _)| earlier < later) {
            return Err(fault!("the keys of a lookupswitch must increase"));
        }
        Ok(())
    }

    /// Checks a call; a dynamic one if it has no `kind`.
    fn check_call(&mut self, opcode: Opcode, kind: Option<InvokeKind>, index: ConstantIndex) -> Result<()> {
        let allowed: &[Tag] = match kind {
            None => &[Tag::InvokeDynamic],
            Some(InvokeKind::Interface) => &[Tag::InterfaceMethodref],
            Some(InvokeKind::Special | InvokeKind::Static) if self.class.version.major >= JAVA_8 => {
                &[Tag::Methodref, Tag::InterfaceMethodref]
            }
            Some(_) => &[Tag::Methodref],
        };
        self.check_tag(opcode, index, allowed)?;
        let method = self.reference(index)?;
        if matches!(kind, None | Some(InvokeKind::Interface)) {
            let count = if kind.is_some() { method.signature.parameter_slots + 1 } else { 0 };
            let found = &self.code.bytecode[self.bci.index() + 3..][..2];
            if u32::from(found[0]) != count || found[1] != 0 {
                return Err(fault!("the last two bytes of this {opcode} must be [{count}, 0], but are {found:?}"));
            }
        }
        match (method.name, kind) {
            (b"<init>", Some(InvokeKind::Special)) => Ok(()),
            ([b'<', ..], _) => Err(fault!("{opcode} cannot call {}", mutf8::to_string_lossy(method.name))),
            (_, Some(InvokeKind::Special)) => self.check_special_class(method.class, index),
            _ => Ok(()),
        }
    }

    /// `invokespecial` names this class, a superclass or a direct superinterface.
    fn check_special_class(&mut self, class: Type, index: ConstantIndex) -> Result<()> {
        if class == self.this_type || Some(class) == self.super_type {
            return Ok(());
        }
        let allowed = if self.driver == Driver::Inference {
            let is_superclass = |classes: &&mut dyn Classes| classes.has_superclass(self.types.names.name(class));
            !class.is_array() && self.types.classes.as_ref().is_some_and(is_superclass)
        } else {
            self.class.interfaces.iter().any(|interface| self.class_type(interface).is_ok_and(|it| it == class))
                || self.types.is_assignable(self.this_type, class)?
                    && self.class.pool.tag(index) == Some(Tag::Methodref)
        };
        if !allowed {
            let cause = "is not this class, a superclass or a direct superinterface";
            return Err(fault!("invokespecial names {}, which {cause}", self.describe(class)));
        }
        Ok(())
    }

    /// The class that the `new` at `bci` makes, if there is one there.
    pub(crate) fn class_made_at(&self, bci: Bci) -> Option<ConstantIndex> {
        match self.is_instruction(bci.index()).then(|| self.code.instructions_from(bci).next())? {
            Some(Ok((_, _, Instruction::New(class)))) => Some(class),
            _ => None,
        }
    }
}
