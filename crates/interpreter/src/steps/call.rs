//! Calls and returns.
//!
//! A call copies its arguments from wherever they are into a new frame, so no step is spent on pushing them.

use heap::Ref;
use runtime::{Class, FrameHeader, Ip, Method};

use crate::machine::{Exit, Machine, Scalar, Source};

/// The count of a [`Call`] whose arguments are counted in an operand word.
pub(crate) const MANY: usize = 7;

/// How a call finds its method.
pub(crate) trait Target {
    /// Finds it from the call's first operand word and its first and last arguments, or exits.
    fn select<const COUNT: usize>(
        machine: Machine,
        word: u32,
        receiver: Ref,
        last: Ref,
    ) -> Result<&'static Method, Exit>;
}

/// `invokestatic`, and a linked `invokedynamic`. The word is the method.
pub(crate) struct Static;

/// `invokespecial`, and `invokevirtual` of a method that cannot be overridden. The word is the method.
pub(crate) struct Direct;

/// `invokevirtual`. The word is the index in the vtable.
pub(crate) struct Virtual;

/// `invokeinterface`. The word is the selector.
pub(crate) struct Interface;

/// What that becomes when the method is not in the first place that it looks.
struct SearchedInterface;

/// `MethodHandle.invokeBasic`. The word has the offsets that lead to `form.vmentry.method.vmtarget`.
pub(crate) struct Basic;

/// `MethodHandle.linkToStatic` and `linkToSpecial`. The word has the offsets of `method`, `vmtarget` and `vmindex`.
pub(crate) struct LinkExact;

/// `MethodHandle.linkToVirtual` and `linkToInterface`, with the same word.
pub(crate) struct LinkSelected;

#[inline(always)]
fn class_of(machine: Machine, receiver: Ref) -> Result<&'static Class, Exit> {
    if receiver.is_null() { Err(machine.exit(Exit::NullPointer)) } else { Ok(Class::of(receiver)) }
}

/// Follows fields of `java.lang.invoke`'s objects, none of which is null.
#[inline(always)]
fn follow(object: Ref, offsets: &[u8]) -> u32 {
    // SAFETY: the offsets are those of the fields along that path.
    offsets.iter().fold(object.bits(), |object, &offset| unsafe { Ref::from_bits(object).read(offset.into()) })
}

impl Target for Static {
    #[inline(always)]
    fn select<const COUNT: usize>(_: Machine, method: u32, _: Ref, _: Ref) -> Result<&'static Method, Exit> {
        Ok(Machine::method(method))
    }
}

impl Target for Direct {
    #[inline(always)]
    fn select<const COUNT: usize>(
        machine: Machine,
        method: u32,
        receiver: Ref,
        _: Ref,
    ) -> Result<&'static Method, Exit> {
        class_of(machine, receiver).map(|_| Machine::method(method))
    }
}

impl Target for Virtual {
    #[inline(always)]
    fn select<const COUNT: usize>(
        machine: Machine,
        index: u32,
        receiver: Ref,
        _: Ref,
    ) -> Result<&'static Method, Exit> {
        // SAFETY: the verifier has checked that the receiver's class has the method whose index this is.
        class_of(machine, receiver).map(|class| unsafe { class.virtual_method(index) })
    }
}

impl Target for Interface {
    #[inline(always)]
    fn select<const COUNT: usize>(
        machine: Machine,
        selector: u32,
        receiver: Ref,
        _: Ref,
    ) -> Result<&'static Method, Exit> {
        match class_of(machine, receiver)?.near_interface_method(selector) {
            Some(method) => Ok(method),
            None => Err(machine.restart_as::<Call<COUNT, SearchedInterface>>()),
        }
    }
}

impl Target for SearchedInterface {
    #[inline(always)]
    fn select<const COUNT: usize>(
        machine: Machine,
        selector: u32,
        receiver: Ref,
        _: Ref,
    ) -> Result<&'static Method, Exit> {
        let class = class_of(machine, receiver)?;
        class
            .cached_interface_method(selector)
            .ok_or_else(|| machine.exit_with(Exit::Select, class.address(), selector))
    }
}

impl Target for Basic {
    #[inline(always)]
    fn select<const COUNT: usize>(
        machine: Machine,
        offsets: u32,
        handle: Ref,
        _: Ref,
    ) -> Result<&'static Method, Exit> {
        class_of(machine, handle).map(|_| Machine::method(follow(handle, &offsets.to_le_bytes())))
    }
}

impl Target for LinkExact {
    #[inline(always)]
    fn select<const COUNT: usize>(
        machine: Machine,
        offsets: u32,
        receiver: Ref,
        member: Ref,
    ) -> Result<&'static Method, Exit> {
        let method = Machine::method(follow(member, &offsets.to_le_bytes()[..2]));
        if method.is_static() {
            Ok(method)
        } else {
            Direct::select::<COUNT>(machine, method.address(), receiver, member)
        }
    }
}

impl Target for LinkSelected {
    #[inline(always)]
    fn select<const COUNT: usize>(
        machine: Machine,
        offsets: u32,
        receiver: Ref,
        member: Ref,
    ) -> Result<&'static Method, Exit> {
        let method = LinkExact::select::<COUNT>(machine, offsets, receiver, member)?;
        match (method.class.is_interface(), method.vtable_index()) {
            (true, _) => match follow(member, &offsets.to_le_bytes()[2..3]) {
                0 => Err(machine.exit_with(Exit::SelectMember, method.address(), member.bits())),
                selector => SearchedInterface::select::<COUNT>(machine, selector, receiver, member),
            },
            (false, Some(index)) => Virtual::select::<COUNT>(machine, index, receiver, member),
            (false, None) => Ok(method),
        }
    }
}

step! {
    /// Every invoke: the target's word, the distance to the new frame, the count if it is [`MANY`], the slot of each
    /// argument, and the destination, which the callee's return reads.
    Call<[COUNT: usize] T: Target> |machine, _N| {
        let (word, distance) = (machine.word(), machine.word());
        let count = if COUNT == MANY { machine.word() as usize } else { COUNT };
        let (caller, callee, slots) = (machine.fp, machine.fp.above(distance), machine.words(count));
        let argument = |slot: Option<&u32>| slot.map_or(Ref::NULL, |&slot| Scalar::from_bits(caller.get(slot)));
        let method = match T::select::<COUNT>(machine, word, argument(slots.first()), argument(slots.last())) {
            Ok(method) => method,
            Err(exit) => return exit,
        };
        let entry = method.entry();
        (0..).zip(slots).for_each(|(local, &slot)| callee.set(local, caller.get(slot)));
        machine.skip(1);
        callee.set_header(FrameHeader { return_to: machine.position(), entry, distance });
        machine.fp = callee;
        if entry == Ip::NONE || machine.thread.must_poll(callee) {
            return machine.exit_with(Exit::Enter, 0, method.address());
        }
        machine.at(entry).jump()
    }
}

/// The machine in the caller's frame, with the cursor after the call.
#[inline(always)]
fn leave_frame(mut machine: Machine) -> Machine {
    let header = machine.fp.header();
    machine.fp = machine.fp.below(header.distance);
    machine.at(header.return_to)
}

step! {
    /// `ireturn` and its kin: value.
    ReturnValue<T: Scalar, A: Source> |machine, _N| {
        let value = machine.read::<T, A>();
        let mut machine = leave_frame(machine);
        machine.fp.set(machine.peek(-1), value.to_bits());
        value.accumulate(&mut machine);
        machine.jump()
    }
}

step! {
    /// `return`.
    Return |machine, _N| { leave_frame(machine).jump() }
}
