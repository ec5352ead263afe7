//! Lowering the instructions that use objects, arrays and the constant pool.

use classfile::{ConstantIndex, ElementType, Kind};
use runtime::{Class, Field, MarkKind, Thread, Tier};
use steps::{
    ArrayLength, ArrayLoad, ArrayStore, CheckCast, ClassRef, GetField, Input, InstanceOf, Move, New, NewArray,
    NewMultiArray, Output, PutField, Rooted, Runnable, Slot, Test,
};

use super::emit::Conduct::{Acts, MayStop};
use super::stack::Place;
use super::{Lowering, stored_element};
use crate::constants::{Access, Loadable};

const REFERENCE: Kind = Kind::Reference;

fn class_operand(class: Option<&'static Class>) -> ClassRef {
    class.map_or(ClassRef::UNRESOLVED, ClassRef::of)
}

/// The object that has a static field.
pub(crate) fn statics_of(field: Option<&Field>) -> Input {
    Input::Rooted(field.map_or(Rooted::UNRESOLVED, |field| Rooted::of(field.class.mirror_root())))
}

impl Lowering<'_> {
    pub(super) fn load_constant(&mut self, index: ConstantIndex) {
        let (is_resolved, kind, value) = match self.constants.loadable(index) {
            Loadable::Primitive(value) => return self.push_value(value),
            Loadable::Object(root) => (true, REFERENCE, Input::Rooted(Rooted::of(root))),
            Loadable::Unresolved(REFERENCE) => (false, REFERENCE, Input::Rooted(Rooted::UNRESOLVED)),
            Loadable::Unresolved(kind) => (false, kind, Input::wide(0)),
        };
        let step = Move { value, to: Slot(self.stack.top()) };
        if is_resolved {
            self.out.emit(&step);
        } else {
            self.site();
            self.out.emit_placeholder(&step);
        }
        self.push(kind, Place::Written);
    }

    pub(super) fn field(&mut self, index: ConstantIndex, access: Access) {
        let resolved = self.constants.field(index, access);
        let kind = resolved.map_or_else(|kind| kind, |field| field.element.kind());
        let field = resolved.ok().filter(|field| !access.is_static() || field.class.is_initialized());
        let is_resolved = field.is_some();
        match access {
            Access::GetField => self.step_if(is_resolved, [REFERENCE], Some(kind), MayStop, |[object], result| {
                GetField::new(field, object, result)
            }),
            Access::PutField => self.step_if(is_resolved, [REFERENCE, kind], None, Acts, |[object, value], _| {
                PutField::new(field, object, value)
            }),
            Access::GetStatic if field.is_some_and(|field| self.push_static_constant(field)) => {}
            Access::GetStatic => self.step_if(is_resolved, [], Some(kind), MayStop, |[], result| {
                GetField::new(field, statics_of(field), result)
            }),
            Access::PutStatic => self
                .step_if(is_resolved, [kind], None, Acts, |[value], _| PutField::new(field, statics_of(field), value)),
        }
    }

    /// Pushes the value of one of the JDK's primitive constants, if `field` is one. Test tools change users' constants
    /// through `Unsafe`, and as on HotSpot only hot code may miss that.
    fn push_static_constant(&mut self, field: &Field) -> bool {
        let is_foldable =
            self.tier == Tier::Cold && field.class.loader.is_boot() && field.element != ElementType::Reference;
        let read = |thread: &Thread| {
            thread.scope(|| Some(field.class.existing_mirror(thread)?.get_field(thread, field).bits()))
        };
        let value = (is_foldable && field.is_constant()).then(Thread::current).flatten().and_then(read);
        value.map(|bits| self.push_value(runtime::Value::primitive(field.element.kind(), bits))).is_some()
    }

    pub(super) fn array_length(&mut self) {
        self.step([REFERENCE], Some(Kind::Int), MayStop, |[array], result| ArrayLength { array, result });
    }

    pub(super) fn array_load(&mut self, element: ElementType) {
        self.step([REFERENCE, Kind::Int], Some(element.kind()), MayStop, |[array, index], result| ArrayLoad {
            element,
            array,
            index,
            result,
        });
    }

    pub(super) fn array_store(&mut self, element: ElementType) {
        self.step([REFERENCE, Kind::Int, element.kind()], None, Acts, |[array, index, value], _| ArrayStore {
            element: stored_element(element),
            array,
            index,
            value,
        });
    }

    pub(super) fn new_instance(&mut self, index: ConstantIndex) {
        let class = self.constants.instantiated(index).filter(|class| class.is_initialized());
        self.step_if(class.is_some(), [], Some(REFERENCE), MayStop, |[], result| New {
            class: class_operand(class),
            result,
        });
    }

    pub(super) fn new_array(&mut self, class: Option<&'static Class>) {
        self.step_if(class.is_some(), [Kind::Int], Some(REFERENCE), MayStop, |[length], result| NewArray {
            class: class_operand(class),
            length,
            result,
        });
    }

    pub(super) fn new_multi_array(&mut self, index: ConstantIndex, dimensions: u8) {
        let class = self.constants.class.resolved_class(index);
        let lengths = self.arguments(dimensions.into());
        self.site();
        self.stack.pop(dimensions.into());
        let step = NewMultiArray { class: class_operand(class), lengths, result: Output::Keep(Slot(self.stack.top())) };
        if class.is_some() {
            self.out.emit(&step)
        } else {
            self.out.emit_placeholder(&step)
        }
        self.push(REFERENCE, Place::Written);
    }

    fn type_test(&self, index: ConstantIndex) -> (Test, ClassRef) {
        let class = self.constants.class.resolved_class(index);
        (class.map_or(Test::Unresolved, Test::for_instances_of), class_operand(class))
    }

    pub(super) fn check_cast(&mut self, index: ConstantIndex) {
        let (test, class) = self.type_test(index);
        let object = self.arguments(1).0[0];
        self.site();
        self.out.emit(&CheckCast { test, class, object });
    }

    pub(super) fn instance_of(&mut self, index: ConstantIndex) {
        let (test, class) = self.type_test(index);
        self.step([REFERENCE], Some(Kind::Int), MayStop, |[object], result| InstanceOf { test, class, object, result });
    }

    pub(super) fn monitor<S: Runnable>(&mut self, make: impl Fn(Input) -> S) {
        self.step([REFERENCE], None, Acts, |[object], _| make(object));
        self.mark(MarkKind::After);
    }
}
