//! Making objects, testing their types, and their monitors.

use heap::Ref;
use runtime::Class;

use crate::machine::{Exit, Slot, Source};

step! {
    /// `new`: class, destination.
    New |machine, N| {
        match machine.thread.try_new_instance(machine.class()) {
            Some(object) => machine.finish::<N>(object),
            None => machine.exit(Exit::NewInstance),
        }
    }
}

step! {
    /// Before the `return` of `Object.<init>` (JLS §12.6.1): the slot of the receiver.
    Constructed |machine, N| {
        let is_finalizable = Class::of(machine.read::<Ref, Slot>()).is_finalizable();
        if is_finalizable { machine.exit(Exit::RegisterFinalizer) } else { N::go(machine) }
    }
}

step! {
    /// `newarray` and `anewarray`: the array's class, the slot of the length, destination.
    NewArray |machine, N| {
        match machine.thread.try_new_array(machine.class(), machine.read::<i32, Slot>() as u32) {
            Some(array) => machine.finish::<N>(array),
            None => machine.exit(Exit::NewArray),
        }
    }
}

/// Whether an object that is not null is an instance of `class`; `None` if that takes a search and `SEARCH` is off.
#[inline(always)]
pub(super) fn is_instance<const SEARCH: bool>(object: Ref, class: &Class) -> Option<bool> {
    if SEARCH { Some(Class::of(object).is_subtype_of(class)) } else { Class::of(object).quick_subtype_test(class) }
}

/// `instanceof`, which is false for null.
#[inline(always)]
fn instance_of<const SEARCH: bool>(class: &Class, object: Ref) -> Option<bool> {
    if object.is_null() { Some(false) } else { is_instance::<SEARCH>(object, class) }
}

step! {
    /// `checkcast`: class, object.
    CheckCast<[SEARCH: bool] A: Source> |machine, N| {
        let (class, object) = (machine.class(), machine.read::<Ref, A>());
        match if object.is_null() { Some(true) } else { is_instance::<SEARCH>(object, class) } {
            Some(true) => N::go(machine),
            Some(false) => machine.exit_with(Exit::ClassCast, object.layout_address(), class.address()),
            None => machine.restart_as::<CheckCast<true, A>>(),
        }
    }
}

step! {
    /// `instanceof`: class, object, destination.
    InstanceOf<[SEARCH: bool] A: Source> |machine, N| {
        match instance_of::<SEARCH>(machine.class(), machine.read::<_, A>()) {
            Some(result) => machine.finish::<N>(result),
            None => machine.restart_as::<InstanceOf<true, A>>(),
        }
    }
}

step! {
    /// `instanceof` with the branch after it, which is taken if the result is `WANTED`: class, object, target.
    IfInstance<[SEARCH: bool] [WANTED: bool] A: Source> |machine, N| {
        match instance_of::<SEARCH>(machine.class(), machine.read::<_, A>()) {
            Some(result) => machine.branch::<N>(result == WANTED),
            None => machine.restart_as::<IfInstance<true, WANTED, A>>(),
        }
    }
}

step! {
    /// The placeholder for `checkcast` or `instanceof`, neither of which resolves its class for null, so that the class
    /// may be missing: a word for the class, the slot of the object, and for `instanceof` the destination.
    UnresolvedTypeTest<[HAS_RESULT: bool]> |machine, N| {
        machine.skip(1);
        match machine.read::<Ref, Slot>().is_null() {
            false => machine.exit(Exit::Resolve),
            true if HAS_RESULT => machine.finish::<N>(false),
            true => N::go(machine),
        }
    }
}

step! {
    /// What is left of a call whose method was inlined: receiver.
    NullCheck<A: Source> |machine, N| {
        non_null!(machine, machine.read::<_, A>());
        N::go(machine)
    }
}

step! {
    /// Goes to the real call unless the receiver has exactly the class that was inlined for: class, receiver, target.
    GuardClass<A: Source> |machine, N| {
        let (class, receiver) = (machine.word(), machine.read::<Ref, A>());
        machine.branch::<N>(receiver.is_null() || receiver.layout_address() != class)
    }
}

step! {
    /// Goes to the real call unless the receiver selects the inlined method: vtable index, method, receiver, target.
    GuardMethod<A: Source> |machine, N| {
        let (index, method, receiver) = (machine.word(), machine.word(), machine.read::<Ref, A>());
        // SAFETY: the verifier has checked that the receiver's class has the method whose index this is.
        machine.branch::<N>(receiver.is_null() || unsafe { Class::of(receiver).virtual_method(index) }.address() != method)
    }
}

step! {
    /// `monitorenter`, and the start of a synchronized method: the slot of the object.
    MonitorEnter |machine, N| {
        let object = non_null!(machine, machine.read::<_, Slot>());
        if machine.thread.held.try_enter(object, machine.fp) { N::go(machine) } else { machine.exit(Exit::MonitorEnter) }
    }
}

step! {
    /// `monitorexit`: the slot of the object.
    MonitorExit |machine, N| {
        let object = non_null!(machine, machine.read::<_, Slot>());
        if machine.thread.held.try_exit(Some(object), machine.fp) { N::go(machine) } else { machine.exit(Exit::MonitorExit) }
    }
}

step! {
    /// Before a return: exits a synchronized method's monitor, and checks that the method holds no other.
    Unlock<[SYNCHRONIZED: bool]> |machine, N| {
        let held = &machine.thread.held;
        let is_done = held.count_in(machine.fp) == SYNCHRONIZED.into() && (!SYNCHRONIZED || held.try_exit(None, machine.fp));
        if is_done { N::go(machine) } else { machine.exit(Exit::Unlock) }
    }
}
