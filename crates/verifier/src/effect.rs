//! What each instruction does to the types in a frame (JVMS §4.10.1.9).

use classfile::{ConstantIndex, ElementType, Instruction, Kind, Operator, Shuffle, Tag};

use crate::flow::{Driver, Flow};
use crate::report::{Fault, Result, fault};
use crate::types::Type;

impl Flow<'_> {
    /// Pops an instruction's operands, checking them, and pushes its result.
    #[inline(always)]
    pub(crate) fn execute(&mut self, instruction: Instruction) -> Result<()> {
        use Instruction::*;
        let result = match instruction {
            Null => Type::NULL,
            Int(_) => Type::INT,
            Long(_) => Type::LONG,
            Float(_) => Type::FLOAT,
            Double(_) => Type::DOUBLE,
            Ldc(index) => self.constant_type(index)?,
            Load(kind, slot) => return self.load(kind, slot.into()),
            Store(kind, slot) => return self.store(kind, slot.into()),
            Increment(slot, _) => return self.read_local(Kind::Int, slot.into()).map(drop),
            ArrayLoad(element) => {
                self.pop(Type::INT)?;
                let array = self.pop_array(element)?;
                match element {
                    ElementType::Reference => array.component().unwrap_or(Type::NULL),
                    _ => Type::of(element.kind()),
                }
            }
            ArrayStore(element) => {
                self.pop(Type::of(element.kind()))?;
                self.pop(Type::INT)?;
                return self.pop_array(element).map(drop);
            }
            Shuffle(shuffle) => return self.shuffle(shuffle),
            Arithmetic(kind, operator) => {
                let is_shift = matches!(operator, Operator::Shl | Operator::Shr | Operator::Ushr);
                self.pop(if is_shift { Type::INT } else { Type::of(kind) })?;
                self.pop(Type::of(kind)).and(Ok(Type::of(kind)))?
            }
            Negate(kind) => self.pop(Type::of(kind)).and(Ok(Type::of(kind)))?,
            Convert(from, to) => self.pop(Type::of(from)).and(Ok(Type::of(to.kind())))?,
            Compare(kind, _) => {
                self.pop(Type::of(kind))?;
                self.pop(Type::of(kind)).and(Ok(Type::INT))?
            }
            Nop | Goto(_) | Ret(_) => return Ok(()),
            If(..) | Switch(_) => return self.pop(Type::INT).map(drop),
            IfCompare(..) => return self.pop(Type::INT).and_then(|_| self.pop(Type::INT)).map(drop),
            IfSame(..) => return self.pop_identity().and_then(|()| self.pop_identity()),
            IfNull(..) => return self.pop_matching(Type::is_reference, "a reference").map(drop),
            MonitorEnter | MonitorExit => return self.pop_identity(),
            Jsr(entry) => Type::return_address(entry),
            Return(kind) => return self.leave(kind),
            Throw => return self.pop(Type::THROWABLE).map(drop),
            GetStatic(index) => self.field(index)?.1,
            PutStatic(index) => return self.field(index).and_then(|(_, value)| self.pop(value)).map(drop),
            GetField(index) => return self.get_field(index),
            PutField(index) => return self.put_field(index),
            Invoke(kind, index) => return self.invoke(Some(kind), index),
            InvokeDynamic(index) => return self.invoke(None, index),
            New(_) => Type::uninitialized(self.bci),
            NewArray(element) => self.pop(Type::INT).and(Ok(Type::array_of(element)))?,
            NewReferenceArray(index) => {
                self.pop(Type::INT)?;
                self.class_type(index)?.with_dimensions(1)?
            }
            NewMultiArray(index, dimensions) => {
                (0..dimensions).try_for_each(|_| self.pop(Type::INT).map(drop))?;
                self.class_type(index)?
            }
            ArrayLength => self.pop_matching(|it| it.is_array() || it == Type::NULL, "an array").and(Ok(Type::INT))?,
            CheckCast(index) => self.pop(Type::OBJECT).and_then(|_| self.class_type(index))?,
            InstanceOf(_) => self.pop(Type::OBJECT).and(Ok(Type::INT))?,
        };
        self.push(result)
    }

    /// The type that `ldc` pushes for a constant.
    pub(crate) fn constant_type(&mut self, index: ConstantIndex) -> Result<Type> {
        Ok(match self.class.pool.tag(index) {
            Some(Tag::Integer) => Type::INT,
            Some(Tag::Float) => Type::FLOAT,
            Some(Tag::Long) => Type::LONG,
            Some(Tag::Double) => Type::DOUBLE,
            Some(Tag::String) => Type::STRING,
            Some(Tag::Class) => Type::CLASS,
            Some(Tag::MethodHandle) => Type::METHOD_HANDLE,
            Some(Tag::MethodType) => Type::METHOD_TYPE,
            _ => self.field(index)?.1,
        })
    }

    #[inline]
    pub(crate) fn push(&mut self, value: Type) -> Result<()> {
        self.frame.push_slot(value)?;
        if value.is_wide() { self.frame.push_slot(Type::SECOND_HALF) } else { Ok(()) }
    }

    /// Pops a value that must be assignable to `expected`, and gives its own type.
    #[inline]
    pub(crate) fn pop(&mut self, expected: Type) -> Result<Type> {
        let mut found = self.frame.pop_slot()?;
        if expected.is_wide() && (found == Type::SECOND_HALF || !self.is_verifying()) {
            found = self.frame.pop_slot()?;
        }
        if self.types.is_assignable(found, expected)? { Ok(found) } else { Err(self.wrong_type(expected, found)) }
    }

    /// Pops one slot, whose type must pass a test.
    #[inline]
    pub(crate) fn pop_matching(&mut self, test: impl Fn(Type) -> bool, expected: &str) -> Result<Type> {
        let found = self.frame.pop_slot()?;
        if test(found) || !self.is_verifying() { Ok(found) } else { Err(self.wrong_operand(expected, found)) }
    }

    /// Pops a reference to compare or lock. Only type checking lets it be uninitialised.
    fn pop_identity(&mut self) -> Result<()> {
        match self.driver {
            Driver::Checking => self.pop_matching(Type::is_reference, "a reference").map(drop),
            Driver::Inference => self.pop(Type::OBJECT).map(drop),
        }
    }

    fn pop_array(&mut self, element: ElementType) -> Result<Type> {
        match element {
            ElementType::Byte => {
                let allowed = [Type::array_of(element), Type::array_of(ElementType::Boolean), Type::NULL];
                self.pop_matching(|it| allowed.contains(&it), "byte[] or boolean[]")
            }
            _ => self.pop(Type::array_of(element)),
        }
    }

    #[cold]
    pub(crate) fn wrong_type(&self, expected: Type, found: Type) -> Fault {
        self.wrong_operand(&self.describe(expected), found)
    }

    #[cold]
    fn wrong_operand(&self, expected: &str, found: Type) -> Fault {
        let below = self.frame.stack().last().copied();
        let found = below.filter(|it| found == Type::SECOND_HALF && it.is_wide()).unwrap_or(found);
        fault!("expected {expected} on the stack, found {}", self.describe(found))
    }

    #[cold]
    pub(crate) fn wrong_local(&self, slot: usize, expected: &str) -> Fault {
        match self.frame.local(slot) {
            Type::TOP => fault!("expected {expected} in local {slot}, which has no usable value here"),
            found => fault!("expected {expected} in local {slot}, found {}", self.describe(found)),
        }
    }

    #[inline]
    fn read_local(&mut self, kind: Kind, slot: usize) -> Result<Type> {
        let found = self.frame.local(slot);
        let fits = match kind {
            Kind::Reference => found.is_reference(),
            _ => found == Type::of(kind) && (!found.is_wide() || self.frame.local(slot + 1) == Type::SECOND_HALF),
        };
        (slot..slot + kind.slots()).for_each(|slot| self.frame.touch(slot));
        match kind {
            _ if fits => Ok(found),
            // In unverified code a slot of unknown content must not come to be called a reference.
            Kind::Reference if !self.is_verifying() => Ok(Type::TOP),
            Kind::Reference => Err(self.wrong_local(slot, "a reference")),
            _ if !self.is_verifying() => Ok(Type::of(kind)),
            _ => Err(self.wrong_local(slot, &self.describe(Type::of(kind)))),
        }
    }

    #[inline]
    fn load(&mut self, kind: Kind, slot: usize) -> Result<()> {
        let value = self.read_local(kind, slot)?;
        self.push(value)
    }

    #[inline]
    fn store(&mut self, kind: Kind, slot: usize) -> Result<()> {
        let value = match kind {
            Kind::Reference => self.pop_matching(|it| it.is_reference() || it.subroutine().is_some(), "a reference")?,
            _ => self.pop(Type::of(kind)).and(Ok(Type::of(kind)))?,
        };
        // Writing over half of a long or a double ruins its other half.
        let (frame, end) = (&mut self.frame, slot + kind.slots());
        if frame.local(slot) == Type::SECOND_HALF && slot > 0 && frame.local(slot - 1).is_wide() {
            frame.set_local(slot - 1, Type::TOP);
        }
        if end < frame.store.max_locals && frame.local(end) == Type::SECOND_HALF {
            frame.set_local(end, Type::TOP);
        }
        frame.set_local(slot, value);
        if kind.slots() == 2 {
            frame.set_local(slot + 1, Type::SECOND_HALF);
        }
        Ok(())
    }

    fn shuffle(&mut self, shuffle: Shuffle) -> Result<()> {
        let (count, pushes) = shuffle.effect();
        let mut slots = [Type::TOP; 4];
        for slot in slots[..count].iter_mut().rev() {
            *slot = self.frame.pop_slot()?;
        }
        if self.is_verifying() {
            // The slots fall into at most two groups, each of which must start at the start of a value.
            let splits = |&start: &usize| slots[start] == Type::SECOND_HALF;
            if splits(&0) || pushes.first().is_some_and(splits) {
                return Err(fault!("the instruction would split a long or a double on the stack"));
            }
            if self.driver == Driver::Checking && slots[..count].contains(&Type::TOP) {
                return Err(fault!("the instruction moves an unusable value on the stack"));
            }
        }
        pushes.iter().try_for_each(|&position| self.frame.push_slot(slots[position]))
    }

    fn leave(&mut self, kind: Option<Kind>) -> Result<()> {
        if !self.is_verifying() {
            return Ok(());
        }
        let returned = kind.map(Type::of);
        if returned != self.return_type.map(|it| if it.is_reference() { Type::OBJECT } else { it }) {
            let declared = self.return_type.map_or("void".into(), |it| self.describe(it));
            return Err(fault!("this is the wrong return instruction for a method that returns {declared}"));
        }
        if self.is_constructor && self.frame.this_uninitialized {
            return Err(fault!("the constructor returns without calling super(...) or this(...)"));
        }
        self.return_type.map_or(Ok(()), |expected| self.pop(expected).map(drop))
    }
}
