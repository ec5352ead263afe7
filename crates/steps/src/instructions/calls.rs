//! Calls and returns. They do not use the Rust stack.
//!
//! `Class::resolve_method` finds the method that an instruction names, and `Class::dispatch` has the rules by which
//! `invokestatic`, `invokespecial`, `invokevirtual` and `invokeinterface` get from there to the one that runs.

use classfile::{InvokeKind, Kind};
use heap::Ref;
use runtime::{Dispatch, Ip, Method};

use super::control::As;
use crate::machine::memory::{self, Live, Storage, field_offsets};
use crate::machine::operands::Word;
use crate::machine::places::{Acc, Imm, Keep, Many, Slots, Source};
use crate::machine::scalar::Scalar;
use crate::machine::{Effect, Machine, Next, method_at, selector_at};
use crate::{Exit, Form, Input, Inputs, Operands, Output, Runnable, Slot, Trap};

/// How a call finds its method, which takes one word. A placeholder does not know yet.
#[derive(Clone, Copy, PartialEq)]
pub struct Callee(pub Option<Dispatch>);

const FORM: (&str, &str) = ("java/lang/invoke/MethodHandle", "form");
const ENTRY: (&str, &str) = ("java/lang/invoke/LambdaForm", "vmentry");
const METHOD: (&str, &str) = ("java/lang/invoke/MemberName", "method");
const SELECTOR: (&str, &str) = ("java/lang/invoke/MemberName", "vmindex");
const TARGET: (&str, &str) = ("java/lang/invoke/ResolvedMethodName", "vmtarget");

impl Operands for Callee {
    #[inline(always)]
    fn encode(&self, out: &mut impl FnMut(Word)) {
        let offsets = |fields| {
            u32::from_le_bytes(field_offsets(fields).expect("a method handle's classes are loaded before it is called"))
        };
        out(Word::Constant(match self.0 {
            None => 0,
            Some(Dispatch::Static(method) | Dispatch::Direct(method)) => method.address(),
            Some(Dispatch::Virtual(_, index)) => index,
            Some(Dispatch::Interface(selector)) => selector.address(),
            Some(Dispatch::InvokeBasic) => offsets(&[FORM, ENTRY, METHOD, TARGET]),
            Some(Dispatch::LinkTo(_)) => offsets(&[METHOD, TARGET, SELECTOR]),
        }));
    }

    fn print(&self, out: &mut String) {
        out.push_str(&match self.0 {
            None => "?".into(),
            Some(Dispatch::Static(method) | Dispatch::Direct(method)) => method.short_name(),
            Some(Dispatch::Virtual(method, _)) => format!("virtual:{}", method.short_name()),
            Some(Dispatch::Interface(selector)) => format!("interface:{}", selector.method.short_name()),
            Some(Dispatch::InvokeBasic) => "invokeBasic".into(),
            Some(Dispatch::LinkTo(kind)) => format!("linkTo{kind:?}"),
        });
    }
}

/// Why a handler has found no method.
pub(crate) enum Miss {
    Exit(Exit),
    /// It is not in the first place that [`Interface`] looks.
    NotNear,
}

/// A [`Callee`] that a handler is compiled for.
pub(crate) trait Selects: 'static {
    /// Finds the method from the call's first and last arguments.
    fn select(&self, first: Ref, last: Ref) -> Result<&'static Method, Miss>;
}

/// `invokestatic`, and a linked `invokedynamic`: the method.
#[repr(transparent)]
pub(crate) struct Static(u32);

/// `invokespecial`, and `invokevirtual` of a method that cannot be overridden: the method.
#[repr(transparent)]
pub(crate) struct Direct(u32);

/// `invokevirtual`: the index in the vtable.
#[repr(transparent)]
pub(crate) struct Virtual(u32);

/// `invokeinterface`: the selector.
#[repr(transparent)]
pub(crate) struct Interface(u32);

/// The slow path of that.
#[repr(transparent)]
struct SearchedInterface(u32);

/// `MethodHandle.invokeBasic`: the offsets that lead to `form.vmentry.method.vmtarget`.
#[repr(transparent)]
pub(crate) struct Basic([u8; 4]);

/// `MethodHandle.linkToStatic` and `linkToSpecial`: the offsets of `method`, `vmtarget` and `vmindex`.
#[repr(transparent)]
pub(crate) struct LinkExact([u8; 4]);

/// `MethodHandle.linkToVirtual` and `linkToInterface`: the same.
#[repr(transparent)]
pub(crate) struct LinkSelected(LinkExact);

stands_for!(Callee {
    Static: Callee(Some(Dispatch::Static(_))),
    Direct: Callee(Some(Dispatch::Direct(_))),
    Virtual: Callee(Some(Dispatch::Virtual(..))),
    Interface: Callee(Some(Dispatch::Interface(_))),
    Basic: Callee(Some(Dispatch::InvokeBasic)),
    LinkExact: Callee(Some(Dispatch::LinkTo(InvokeKind::Static | InvokeKind::Special))),
    LinkSelected: Callee(Some(Dispatch::LinkTo(_))),
});

#[inline(always)]
fn receiver(object: Ref) -> Result<Live, Miss> {
    Live::new(object).ok_or(Miss::Exit(Exit::Trap(Trap::NullPointer)))
}

/// Follows fields of `java.lang.invoke`'s objects, and gives the bits of the last.
#[inline(always)]
fn follow(object: Ref, offsets: &[u8]) -> Result<u32, Miss> {
    let field = |object, &offset| Ok(memory::Word::load(receiver(Ref::from_bits(object))?.near_field(offset)) as u32);
    offsets.iter().try_fold(object.bits(), field)
}

impl Selects for Static {
    #[inline(always)]
    fn select(&self, _: Ref, _: Ref) -> Result<&'static Method, Miss> {
        Ok(method_at(self.0))
    }
}

impl Selects for Direct {
    #[inline(always)]
    fn select(&self, first: Ref, _: Ref) -> Result<&'static Method, Miss> {
        receiver(first).map(|_| method_at(self.0))
    }
}

impl Selects for Virtual {
    #[inline(always)]
    fn select(&self, first: Ref, _: Ref) -> Result<&'static Method, Miss> {
        Ok(receiver(first)?.virtual_method(self.0))
    }
}

impl Selects for Interface {
    #[inline(always)]
    fn select(&self, first: Ref, _: Ref) -> Result<&'static Method, Miss> {
        receiver(first)?.class().near_interface_method(self.0).ok_or(Miss::NotNear)
    }
}

impl Selects for SearchedInterface {
    #[inline(always)]
    fn select(&self, first: Ref, _: Ref) -> Result<&'static Method, Miss> {
        let class = receiver(first)?.class();
        class.cached_interface_method(self.0).ok_or(Miss::Exit(Exit::Select(class, selector_at(self.0))))
    }
}

impl Selects for Basic {
    #[inline(always)]
    fn select(&self, handle: Ref, _: Ref) -> Result<&'static Method, Miss> {
        follow(handle, &self.0).map(method_at)
    }
}

impl Selects for LinkExact {
    #[inline(always)]
    fn select(&self, first: Ref, member: Ref) -> Result<&'static Method, Miss> {
        let [method, target, ..] = self.0;
        let method = method_at(follow(member, &[method, target])?);
        if method.is_static() { Ok(method) } else { receiver(first).map(|_| method) }
    }
}

impl Selects for LinkSelected {
    #[inline(always)]
    fn select(&self, first: Ref, member: Ref) -> Result<&'static Method, Miss> {
        let (method, [_, _, selector, _]) = (self.0.select(first, member)?, self.0.0);
        if !method.class.is_interface() {
            return method.vtable_index().map_or(Ok(method), |index| Virtual(index).select(first, member));
        }
        match follow(member, &[selector])? {
            0 => Err(Miss::Exit(Exit::SelectMember(member, method))),
            selector => SearchedInterface(selector).select(first, member),
        }
    }
}

step! {
    /// Every invoke instruction (JVMS §6.5.invokevirtual): `…, arguments → …, result`.
    ///
    /// It copies the arguments from wherever they are into a new frame at the slot `frame`, so no step is spent on
    /// pushing them. The callee's return finds `result` just before the address that it returns to.
    Call<T = Callee, A = Inputs, D = Output> { callee: T, frame: Slot, arguments: A, result: D }
}

impl<T: Selects, A: Slots> Effect for Call<T, A, Keep> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let slots = self.arguments.slots();
        let argument = |slot: Option<&Slot>| slot.map_or(Ref::NULL, |slot| slot.read(machine));
        let method = match self.callee.select(argument(slots.first()), argument(slots.last())) {
            Ok(method) => method,
            Err(Miss::Exit(exit)) => return machine.exit(exit),
            Err(Miss::NotNear) => return machine.slow_path::<Call<SearchedInterface, A, Keep>>(),
        };
        let entry = method.entry();
        let machine = machine.push_frame(self.frame, entry, slots);
        if entry == Ip::NONE || machine.thread.must_poll(machine.fp) {
            return machine.exit(Exit::Enter(method));
        }
        machine.jump(entry)
    }
}

impl Runnable for Call {
    fn form(&self) -> Option<Form> {
        form!(Call:
            (self.callee) => [(Static) (Direct) (Virtual) (Interface) (Basic) (LinkExact) (LinkSelected)],
            (self.arguments) => [
                ([Slot; 0]) ([Slot; 1]) ([Slot; 2]) ([Slot; 3]) ([Slot; 4]) ([Slot; 5]) ([Slot; 6]) ([Slot; 7]) ([Slot; 8]) (Many)
            ],
            (self.result) => [(Keep)])
    }
}

step! {
    /// `ireturn` and its kin (JVMS §6.5.ireturn): `…, value → [empty]`.
    ReturnValue<T = Kind, A = Input> { kind: T, value: A }
}

impl<T: Scalar, A: Source> Effect for ReturnValue<As<T>, A> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let value = self.value.read::<T>(machine);
        let mut caller = machine.pop_frame();
        caller.set(caller.result_slot(), value.to_bits());
        value.accumulate(&mut caller.accumulators);
        caller.jump(caller.next())
    }
}

impl Runnable for ReturnValue {
    fn form(&self) -> Option<Form> {
        form!(ReturnValue: (self.kind) => [(As<i32>) (As<i64>) (As<f32>) (As<f64>)], (self.value) => [(Slot) (Imm) (Acc)])
    }
}

step! {
    /// `return` (JVMS §6.5.return): `… → [empty]`.
    Return {}
}

impl Effect for Return {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let caller = machine.pop_frame();
        caller.jump(caller.next())
    }
}

one_form!(Return);
