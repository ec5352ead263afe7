//! Lowering the instructions that use objects, arrays and the constant pool.

use classfile::{Constant, ConstantIndex, ElementType, FieldType, Instruction, Kind};
use runtime::{Class, Field, Thread, Tier};

use super::Lowering;
use super::condition::outcomes;
use super::stack::Accepts::{Anywhere, NoConstant, SlotOnly};
use crate::forms::{self, Operand};
use crate::machine::Form;
use crate::steps::control::{holds, slow};
use crate::steps::memory::LoadRoot;
use crate::steps::object::{MonitorEnter, MonitorExit, New, NewArray, UnresolvedTypeTest};

const REFERENCE: Kind = Kind::Reference;

impl Lowering {
    pub(super) fn class(&self) -> &'static Class {
        self.at.method.class
    }

    /// Emits the placeholder for a step with `unknown` words that resolution fills in, and with operands of `kinds`.
    fn unresolved<const N: usize>(&mut self, unknown: usize, kinds: [Kind; N], result: Option<Kind>) {
        self.placeholder(slow!(Resolve), unknown, kinds, result);
    }

    fn placeholder<const N: usize>(&mut self, form: Form, unknown: usize, kinds: [Kind; N], result: Option<Kind>) {
        self.unexplored();
        let operands = self.take_at_site(kinds.map(|kind| (kind, SlotOnly)));
        self.out.step(form, &[0; 2][..unknown], &operands);
        self.out.forget_accumulators();
        result.into_iter().for_each(|kind| self.push_result(kind));
    }

    pub(super) fn load_constant(&mut self, index: ConstantIndex) {
        let pool = self.class().pool();
        let mut kind = REFERENCE;
        match pool.get(index).expect("verified code names constants") {
            Constant::Integer(value) => return self.push_value(value.into()),
            Constant::Float(value) => return self.push_value(value.into()),
            Constant::Long(value) => return self.push_value(value.into()),
            Constant::Double(value) => return self.push_value(value.into()),
            Constant::Dynamic { .. } => {
                kind = pool
                    .dynamic(index)
                    .ok()
                    .and_then(|(_, it)| FieldType::parse(it.descriptor))
                    .map_or(kind, FieldType::kind);
            }
            _ => {}
        }
        let resolved = self.class().resolved_object(index);
        let unboxed = |thread: &Thread| thread.scope(|| thread.unboxed(resolved?.get(thread)?));
        if let Some((_, value)) = Thread::current().filter(|_| kind != REFERENCE).and_then(unboxed) {
            return self.push_value(value);
        }
        match resolved.filter(|_| kind == REFERENCE) {
            Some(root) => {
                self.out.step(Form::of::<LoadRoot>(), &[root.address()], &[]);
                self.push_result(kind);
            }
            None => self.unresolved(kind.slots(), [], Some(kind)),
        }
    }

    /// The field of an instruction if nothing remains to be resolved, checked or initialised; otherwise its kind.
    fn field(&self, index: ConstantIndex, is_static: bool, writes: bool) -> Result<&'static Field, Kind> {
        let is_ready = |field: &&Field| {
            field.check_use(self.at.method, is_static, writes).is_ok() && (!is_static || field.class.is_initialized())
        };
        self.class().resolved_field(index).filter(is_ready).ok_or_else(|| {
            let descriptor = self.class().pool().member_ref(index).expect("verified code names fields").descriptor;
            ElementType::from_letter(descriptor[0]).map_or(REFERENCE, ElementType::kind)
        })
    }

    fn push_field(&mut self, field: &Field) {
        self.pushed = Some(field.element);
        self.push_result(field.element.kind());
    }

    pub(super) fn get_static(&mut self, index: ConstantIndex) {
        let field = match self.field(index, true, false) {
            Ok(field) => field,
            Err(kind) => return self.unresolved(2, [], Some(kind)),
        };
        let is_constant = field.is_constant() && field.element != ElementType::Reference;
        // Test tools change users' constants through `Unsafe`. As on HotSpot, only hot code may miss that.
        let folds = self.tier == Tier::Hot || self.tier == Tier::Cold && field.class.loader.is_boot();
        if let Some(thread) = Thread::current().filter(|_| is_constant && folds) {
            let value =
                thread.scope(|| field.class.existing_mirror(thread).map(|mirror| mirror.get_field(thread, field)));
            return self.push_value(value.expect("an initialised class has a mirror"));
        }
        self.out.step(forms::get_static(field), &[field.offset.bytes() as u32, field.class.address()], &[]);
        self.push_field(field);
    }

    pub(super) fn put_static(&mut self, index: ConstantIndex) {
        match self.field(index, true, true) {
            Ok(field) => {
                let [value] = self.take([(field.element.kind(), Anywhere)]);
                self.out.step(
                    forms::put_static(field, value),
                    &[field.offset.bytes() as u32, field.class.address()],
                    &[value],
                );
            }
            Err(kind) => self.unresolved(2, [kind], None),
        }
    }

    pub(super) fn get_field(&mut self, index: ConstantIndex) {
        let field = match self.field(index, false, false) {
            Ok(field) => field,
            Err(kind) => return self.unresolved(1, [REFERENCE], Some(kind)),
        };
        let [object] = self.peek([(REFERENCE, Anywhere)]);
        // The check of an inlined method's receiver can be this step's own, which then throws from the call's site.
        let is_checked = match object {
            Operand::Slot(slot) => self.out.words.last() == Some(&slot),
            _ => object == Operand::Acc,
        };
        if !(is_checked && self.out.take_back(forms::null_check(object))) {
            self.site();
        }
        self.pop(1);
        self.out.step(forms::get_field(field, object), &[field.offset.bytes() as u32], &[object]);
        self.push_field(field);
    }

    pub(super) fn put_field(&mut self, index: ConstantIndex) {
        match self.field(index, false, true) {
            Ok(field) => {
                let [object, value] = self.take_at_site([(REFERENCE, NoConstant), (field.element.kind(), Anywhere)]);
                self.out.step(forms::put_field(field, object, value), &[field.offset.bytes() as u32], &[object, value]);
            }
            Err(kind) => self.unresolved(1, [REFERENCE, kind], None),
        }
    }

    pub(super) fn array_length(&mut self) {
        let [array] = self.take_at_site([(REFERENCE, Anywhere)]);
        self.out.step(forms::array_length(array), &[], &[array]);
        self.push_result(Kind::Int);
    }

    pub(super) fn array_load(&mut self, element: ElementType) {
        let [array, index] = self.take_at_site([(REFERENCE, NoConstant), (Kind::Int, Anywhere)]);
        self.out.step(forms::array_load(element, array, index), &[], &[array, index]);
        self.pushed = Some(element);
        self.push_result(element.kind());
    }

    pub(super) fn array_store(&mut self, element: ElementType) {
        let operands = self.take_at_site([(REFERENCE, NoConstant), (Kind::Int, Anywhere), (element.kind(), Anywhere)]);
        self.out.step(forms::array_store(element, operands[0], operands[1], operands[2]), &[], &operands);
    }

    pub(super) fn new_instance(&mut self, index: ConstantIndex) {
        match self.class().resolved_class(index).filter(|class| class.is_initialized() && class.check_new().is_ok()) {
            Some(class) => {
                self.site();
                self.allocation(Form::of::<New>(), class, &[]);
            }
            None => self.unresolved(1, [], Some(REFERENCE)),
        }
    }

    fn allocation(&mut self, form: Form, class: &Class, operands: &[Operand]) {
        self.out.step(form, &[class.address()], operands);
        self.out.forget_accumulators();
        self.push_result(REFERENCE);
    }

    pub(super) fn new_reference_array(&mut self, index: ConstantIndex) {
        self.new_array(self.class().resolved_class(index).and_then(Class::existing_array_class));
    }

    pub(super) fn new_array(&mut self, class: Option<&'static Class>) {
        let Some(class) = class else { return self.unresolved(1, [Kind::Int], Some(REFERENCE)) };
        let length = self.take_at_site([(Kind::Int, SlotOnly)]);
        self.allocation(Form::of::<NewArray>(), class, &length);
    }

    /// The driver does it all: the slot of the first length, destination.
    pub(super) fn new_multi_array(&mut self, dimensions: u8) {
        self.flush();
        self.site();
        self.pop(dimensions.into());
        self.out.step(slow!(NewMultiArray), &[self.top()], &[]);
        self.out.forget_accumulators();
        self.push_result(REFERENCE);
    }

    pub(super) fn check_cast(&mut self, index: ConstantIndex) {
        let class = self.class().resolved_class(index);
        if self.constant_at(1).is_some() || class.is_some_and(|class| class.superclass.is_none()) {
            return;
        }
        if class.is_none() {
            self.unexplored();
        }
        let [object] = self.peek([(REFERENCE, if class.is_some() { Anywhere } else { SlotOnly })]);
        self.site();
        match class {
            Some(class) => self.out.step(forms::check_cast(object), &[class.address()], &[object]),
            None => {
                self.out.step(Form::of::<UnresolvedTypeTest<false>>(), &[0], &[object]);
                self.out.forget_accumulators();
            }
        }
    }

    pub(super) fn instance_of(&mut self, index: ConstantIndex) {
        self.pushed = Some(ElementType::Boolean);
        let Some(class) = self.class().resolved_class(index) else {
            return self.placeholder(Form::of::<UnresolvedTypeTest<true>>(), 1, [REFERENCE], Some(Kind::Int));
        };
        if let Some((Instruction::If(condition, target), after)) = self.following() {
            let [if_false, if_true] = [0, 1].map(|result| holds(outcomes(condition), result, 0));
            if if_false != if_true {
                (self.at.next, self.pushed) = (after, None);
                self.flush_below(1);
                return self.branch_to(target, |this, is_wanted| {
                    let [object] = this.take([(REFERENCE, Anywhere)]);
                    this.out.step(forms::if_instance(if_true == is_wanted, object), &[class.address()], &[object]);
                });
            }
        }
        let [object] = self.take([(REFERENCE, Anywhere)]);
        self.out.step(forms::instance_of(object), &[class.address()], &[object]);
        self.push_result(Kind::Int);
    }

    pub(super) fn monitor(&mut self, enters: bool) {
        let object = self.take_at_site([(REFERENCE, SlotOnly)]);
        self.out.step(if enters { Form::of::<MonitorEnter>() } else { Form::of::<MonitorExit>() }, &[], &object);
        self.out.forget_accumulators();
    }
}
