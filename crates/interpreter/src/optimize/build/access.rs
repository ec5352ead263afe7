//! The instructions that use objects, arrays and the constant pool. Those that give a `bool` say whether their constants
//! have been resolved; if not, they have never run.

use classfile::{ConstantIndex, ElementType, Kind};
use runtime::{Assumption, Class, Field, Object, State};
use steps::{
    ArrayLength, ArrayLoad, ArrayStore, CheckCast, CheckInitialized, ClassRef, GetField, If, Input, Inputs, InstanceOf,
    Jump, New, NewArray, NewMultiArray, Outcomes, PutField, Test, Value,
};

use super::Builder;
use super::path::{Odds, Path};
use crate::constants::{Access, Loadable, constant_bits};
use crate::lower::stored_element;
use crate::optimize::effects::{CALL_SITE, is_immutable};
use crate::optimize::graph::{LEAVE, RESULT, value_of};

const REFERENCE: Kind = Kind::Reference;

impl Builder<'_> {
    fn constant(&mut self, value: runtime::Value) -> Value {
        match value {
            runtime::Value::Object(object) => self.graph.object(object),
            primitive => self.graph.constant(constant_bits(primitive)),
        }
    }

    pub(super) fn load_constant(&mut self, path: &mut Path, index: ConstantIndex) -> bool {
        match self.context().constants.loadable(index) {
            Loadable::Primitive(value) => self.push_primitive(path, value),
            Loadable::Object(root) => path.push(REFERENCE, self.graph.object(root.get(self.thread))),
            Loadable::Unresolved(_) => return false,
        }
        true
    }

    /// Sees to it that a class has been initialised, and says whether it can have been.
    pub(super) fn require_initialized(&mut self, path: &mut Path, class: &'static Class) -> bool {
        if class.state() == State::Initializing {
            self.add(path, CheckInitialized { class: ClassRef::of(class) }, None);
            return true;
        }
        class.is_initialized()
    }

    pub(super) fn field(&mut self, path: &mut Path, index: ConstantIndex, access: Access) -> bool {
        let Ok(field) = self.context().constants.field(index, access) else { return false };
        if access.is_static() && !self.require_initialized(path, field.class) {
            return false;
        }
        let stored =
            matches!(access, Access::PutField | Access::PutStatic).then(|| path.pop_input(field.element.kind()));
        let object = match access.is_static() {
            true => self.graph.object(field.class.existing_mirror(self.thread)),
            false => path.pop(REFERENCE),
        };
        if let Some(value) = stored {
            self.add(path, PutField::new(Some(field), Input::Value(object), value), None);
        } else if let Some(constant) =
            self.graph.object_of(object).and_then(|object| self.constant_field(object, field))
        {
            path.push(field.element.kind(), constant);
        } else {
            self.compute(path, GetField::new(Some(field), Input::Value(object), RESULT), field.element);
        }
        true
    }

    /// The value of a field of a known object, if it will keep that.
    fn constant_field(&mut self, object: Object, field: &'static Field) -> Option<Value> {
        if !field.is_static() && !object.is_instance_of(field.class) {
            return None;
        }
        let is_target = field.class.name == CALL_SITE && field.name == b"target" && field.class.loader.is_boot();
        let is_stable = field.is_stable();
        let is_final =
            if field.is_static() { field.class.is_initialized() && field.is_constant() } else { is_immutable(field) };
        if !(is_final || is_stable || is_target && self.may_assume_target(object)) {
            return None;
        }
        let value = object.get_field(self.thread, field);
        // A stable field has not been set yet, and an object that was published early may still be under construction.
        if value.bits() == 0 && !(is_final && (field.is_static() || !is_stable && field.class.loader.is_boot())) {
            return None;
        }
        let constant = self.constant(value);
        let dimensions = field.descriptor.iter().take_while(|&&letter| letter == b'[').count();
        if is_stable && dimensions > 0 {
            self.stable_arrays.push((constant, dimensions));
        }
        Some(constant)
    }

    fn may_assume_target(&mut self, call_site: Object) -> bool {
        self.profile == super::Profile::Trusted && self.assume(Assumption::same_target(self.thread, call_site), || true)
    }

    /// An element of a stable array, if it has been set.
    fn constant_element(&mut self, array: Value, index: Value) -> Option<Value> {
        let &(_, dimensions) = self.stable_arrays.iter().find(|stable| stable.0 == array)?;
        let array = self.graph.object_of(array)?;
        let index = usize::try_from(self.graph.bits_of(index)?).ok().filter(|&index| index < array.length())?;
        let value = array.element_value(self.thread, index);
        let constant = (value.bits() != 0).then(|| self.constant(value))?;
        if dimensions > 1 {
            self.stable_arrays.push((constant, dimensions - 1));
        }
        Some(constant)
    }

    pub(super) fn array_length(&mut self, path: &mut Path) {
        let array = path.pop_input(REFERENCE);
        self.compute(path, ArrayLength { array, result: RESULT }, ElementType::Int);
    }

    pub(super) fn array_load(&mut self, path: &mut Path, element: ElementType) {
        let (index, array) = (path.pop_input(Kind::Int), path.pop_input(REFERENCE));
        match self.constant_element(value_of(array), value_of(index)) {
            Some(constant) => path.push(element.kind(), constant),
            None => self.compute(path, ArrayLoad { element, array, index, result: RESULT }, element),
        }
    }

    pub(super) fn array_store(&mut self, path: &mut Path, element: ElementType) {
        let (value, index, array) =
            (path.pop_input(element.kind()), path.pop_input(Kind::Int), path.pop_input(REFERENCE));
        self.add(path, ArrayStore { element: stored_element(element), array, index, value }, None);
    }

    pub(super) fn new_instance(&mut self, path: &mut Path, index: ConstantIndex) -> bool {
        let class = self.context().constants.instantiated(index);
        let Some(class) = class.filter(|class| self.require_initialized(path, class)) else { return false };
        self.compute(path, New { class: ClassRef::of(class), result: RESULT }, ElementType::Reference);
        true
    }

    pub(super) fn new_array(&mut self, path: &mut Path, class: Option<&'static Class>) -> bool {
        let Some(class) = class else { return false };
        let length = path.pop_input(Kind::Int);
        self.compute(path, NewArray { class: ClassRef::of(class), length, result: RESULT }, ElementType::Reference);
        true
    }

    pub(super) fn new_multi_array(&mut self, path: &mut Path, index: ConstantIndex, dimensions: u8) -> bool {
        let Some(class) = self.context().constants.class.resolved_class(index) else { return false };
        let mut lengths = Inputs((0..dimensions).map(|_| path.pop_input(Kind::Int)).collect());
        lengths.0.reverse();
        self.compute(
            path,
            NewMultiArray { class: ClassRef::of(class), lengths, result: RESULT },
            ElementType::Reference,
        );
        true
    }

    /// A type test whose class has not been resolved has only ever seen null.
    fn expect_null(&mut self, path: Path, object: Value) -> Option<Path> {
        let (left, right) = (Input::Value(object), Input::Value(self.graph.constant(0)));
        let guard = If { kind: REFERENCE, condition: Outcomes::UNEQUAL, left, right, target: Jump::To(LEAVE) };
        let fork = self.branch(path, guard, Some(Odds::Never));
        if let Some(path) = fork.taken {
            self.end_unexplored(path);
        }
        fork.not_taken
    }

    pub(super) fn check_cast(&mut self, mut path: Path, index: ConstantIndex) -> Option<Path> {
        let object = path.pop(REFERENCE);
        let Some(class) = self.context().constants.class.resolved_class(index) else {
            let mut path = self.expect_null(path, object)?;
            path.push(REFERENCE, self.graph.constant(0));
            return Some(path);
        };
        self.cast(&mut path, object, class);
        Some(path)
    }

    /// Pushes an object that must be null or an instance of `class`.
    pub(super) fn cast(&mut self, path: &mut Path, object: Value, class: &'static Class) {
        let check =
            CheckCast { test: Test::for_instances_of(class), class: ClassRef::of(class), object: Input::Value(object) };
        self.add(path, check, None);
        // What follows a cast that a constant fails never runs, and must not fold that constant as if it had passed.
        let fails = self.graph.object_of(object).is_some_and(|constant| !constant.is_instance_of(class));
        path.push(REFERENCE, if fails { self.graph.object(None) } else { object });
    }

    pub(super) fn instance_of(&mut self, mut path: Path, index: ConstantIndex) -> Option<Path> {
        let object = path.pop(REFERENCE);
        let Some(class) = self.context().constants.class.resolved_class(index) else {
            let mut path = self.expect_null(path, object)?;
            path.push(Kind::Int, self.graph.constant(0));
            return Some(path);
        };
        self.test_instance(&mut path, object, class);
        Some(path)
    }

    /// Pushes whether an object is an instance of `class`.
    pub(super) fn test_instance(&mut self, path: &mut Path, object: Value, class: &'static Class) {
        let (test, class) = (Test::for_instances_of(class), ClassRef::of(class));
        self.compute(
            path,
            InstanceOf { test, class, object: Input::Value(object), result: RESULT },
            ElementType::Boolean,
        );
    }
}
