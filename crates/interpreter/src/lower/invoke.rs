//! Lowering calls, and choosing which of them to replace by the callee's body.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use classfile::{ConstantIndex, ElementType, InvokeKind, Kind, MethodDescriptor};
use runtime::{Class, Dispatch, HEADER_SLOTS, Link, LinkKey, Method, Tier, is_linked_by_library, vm};

use super::Lowering;
use super::inline::Guard;
use super::stack::Entry;
use crate::forms;
use crate::machine::Form;
use crate::steps::call::MANY;
use crate::steps::control::{Profile, slow};
use crate::steps::memory::LoadRoot;

/// What a call takes from the operand stack, and what it leaves there.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The slots of its arguments in the bytecode, with the receiver.
    pub arguments: u8,
    /// Whether an appendix has been pushed after those.
    pub has_appendix: bool,
    pub result: Option<ElementType>,
}

impl Shape {
    fn of(descriptor: &[u8], has_receiver: bool) -> Self {
        let descriptor = MethodDescriptor::parse(descriptor).expect("verified code has sound descriptors");
        let arguments = (descriptor.parameter_slots() + usize::from(has_receiver)) as u8;
        Self { arguments, has_appendix: false, result: descriptor.return_type().map(|result| result.element_type()) }
    }

    pub(super) fn of_method(method: &Method) -> Self {
        Self { arguments: method.parameter_slots, has_appendix: false, result: method.result }
    }

    pub(super) fn slots(self) -> usize {
        usize::from(self.arguments) + usize::from(self.has_appendix)
    }
}

impl Lowering {
    pub(super) fn invoke(&mut self, kind: InvokeKind, index: ConstantIndex) {
        let class = self.class();
        let reference = class.pool().member_ref(index).expect("verified code names methods");
        let resolved = class.resolved_method(index);
        let shape = match resolved {
            Some(method) if !method.is_native() && method.is_static() == (kind == InvokeKind::Static) => {
                Shape::of_method(method)
            }
            _ => Shape::of(reference.descriptor, kind != InvokeKind::Static),
        };
        if kind == InvokeKind::Virtual && is_linked_by_library(&reference) {
            return self.invoke_link(class.existing_link(LinkKey::Constant(index)), shape);
        }
        if kind == InvokeKind::Special && class.is_interface() && reference.name != b"<init>" {
            self.check_special_receiver(shape);
        }
        let dispatch = resolved.zip(class.resolved_class(reference.class)).and_then(|(method, referenced)| {
            let dispatch = class.dispatch(kind, referenced, method).ok()?;
            (kind != InvokeKind::Static || method.class.is_initialized()).then_some(dispatch)
        });
        let selects = match dispatch {
            Some(dispatch) => matches!(dispatch, Dispatch::Virtual(..) | Dispatch::Interface(_)),
            None => matches!(kind, InvokeKind::Virtual | InvokeKind::Interface),
        };
        match (self.tier, dispatch) {
            (Tier::Cold, _) if selects => self.profile_receiver(shape, None),
            (Tier::Hot, Some(dispatch)) if self.expand(dispatch, shape) => return,
            (Tier::Hot, _) => {
                let profile = self.receiver_profile().filter(|profile| selects && profile.load(Relaxed) == 0);
                if dispatch.is_none() || profile.is_some() {
                    self.unexplored();
                }
                if profile.is_some() && self.patience.is_some() {
                    self.profile_receiver(shape, profile);
                }
            }
            _ => {}
        }
        self.call(dispatch, shape);
    }

    /// The verifier lets any object pass for an interface, so only `this` is known to implement the current one.
    fn check_special_receiver(&mut self, shape: Shape) {
        let receiver = self.source_of(self.top() - u32::from(shape.arguments));
        if self.at.receiver != Some(receiver) {
            self.site();
            self.out.step(slow!(CheckReceiver), &[self.class().address(), receiver], &[]);
            self.out.forget_accumulators();
        }
    }

    pub(super) fn invoke_dynamic(&mut self, index: ConstantIndex) {
        let (_, site) = self.class().pool().dynamic(index).expect("verified code names call sites");
        let link = self.class().existing_link(LinkKey::CallSite(self.at.method.position, self.at.bci));
        self.invoke_link(link, Shape::of(site.descriptor, false));
    }

    /// A call to whatever a site is linked to. Until then it is two placeholders: for the appendix, and the call.
    fn invoke_link(&mut self, link: Option<&'static Link>, shape: Shape) {
        let linked = link.and_then(|link| Some((link, link.target.filter(|target| target.class.is_initialized())?)));
        let has_appendix = linked.is_none_or(|(link, _)| !link.value.raw().is_null());
        let dispatch = linked.map(|(_, target)| Dispatch::Static(target));
        if linked.is_none() {
            self.unexplored();
        }
        if has_appendix {
            // No stack map has the appendix, so nothing may come between this step and the call.
            (self.top() - u32::from(shape.arguments)..self.top()).for_each(|slot| _ = self.source_of(slot));
            self.site();
            let form = if linked.is_some() { Form::of::<LoadRoot>() } else { slow!(Resolve) };
            self.out.step(form, &[linked.map_or(0, |(link, _)| link.value.address())], &[]);
            self.push_result(Kind::Reference);
        } else if self.tier == Tier::Hot && dispatch.is_some_and(|dispatch| self.expand(dispatch, shape)) {
            return;
        }
        self.call(dispatch, Shape { has_appendix, ..shape });
    }

    /// Emits a call, or its placeholder.
    pub(super) fn call(&mut self, dispatch: Option<Dispatch>, shape: Shape) {
        let arguments = self.top() - shape.slots() as u32..self.top();
        arguments.clone().for_each(|slot| _ = self.source_of(slot));
        self.site();
        self.out.sites.last_mut().expect("it was just added").arguments = shape.arguments;
        let (form, word) = dispatch.map_or((slow!(Resolve), 0), |dispatch| forms::call(dispatch, shape.slots()));
        self.out.step(form, &[word, self.top() + HEADER_SLOTS], &[]);
        if shape.slots() >= MANY {
            self.out.words.push(shape.slots() as u32);
        }
        for slot in arguments {
            self.out.words.push(if let Entry::CopyOf(source) = self.entry(slot) { source } else { slot });
        }
        self.pop(shape.slots());
        self.out.forget_accumulators();
        self.pushed = shape.result.filter(|_| !shape.has_appendix);
        match shape.result {
            Some(result) => self.push_result(result.kind()),
            None => self.out.words.push(0),
        }
    }

    fn profile_receiver(&mut self, shape: Shape, elsewhere: Option<&AtomicU32>) {
        let receiver = self.source_of(self.top() - u32::from(shape.arguments));
        match elsewhere {
            Some(profile) => {
                self.out.step(Form::of::<Profile<true>>(), &[receiver, profile.as_ptr() as usize as u32], &[])
            }
            None => {
                // The site is how hot lowering finds the profile.
                self.site();
                self.out.step(Form::of::<Profile<false>>(), &[receiver, 0], &[]);
            }
        }
    }

    /// Where the cold code notes the receivers of the call at hand.
    fn receiver_profile(&self) -> Option<&'static AtomicU32> {
        let cold = self.at.method.codes().last()?;
        // Blocks are lowered out of order so rarely that a missed profile does not matter.
        let sites = &cold.sites[cold.sites.partition_point(|site| site.bci < self.at.bci)..];
        let words = |site: &runtime::Site| &cold.words()[site.offset as usize..];
        let mut here = sites.iter().take_while(|site| site.bci == self.at.bci).map(words);
        here.find(|words| words[0].load(Relaxed) == Form::of::<Profile<false>>().0).map(|words| &words[2])
    }

    /// The one class that the receiver has had so far, if this code may refer to it.
    fn only_receiver(&self) -> Option<&'static Class> {
        let class = vm().universe.class_at(self.receiver_profile()?.load(Relaxed))?;
        class.outlives(self.scopes[0].method.class).then_some(class)
    }

    /// Tries to replace a call by an intrinsic or by the body of the method that it is expected to run.
    fn expand(&mut self, dispatch: Dispatch, shape: Shape) -> bool {
        let guarded = |class: &'static Class, method| Some((method, Some(Guard::Class(class))));
        let expected = match dispatch {
            Dispatch::Static(method) | Dispatch::Direct(method) => Some((method, None)),
            Dispatch::Virtual(method, index) => match self
                .only_receiver()
                .filter(|class| class.is_subtype_of(method.class))
            {
                Some(class) => class.select(method).ok().and_then(|selected| guarded(class, selected)),
                None if method.is_overridden() || self.receiver_profile().is_some_and(|it| it.load(Relaxed) == 0) => {
                    None
                }
                None => Some((method, Some(Guard::Method(index)))),
            },
            Dispatch::Interface(selector) => {
                self.only_receiver().and_then(|class| guarded(class, class.select_through(selector).ok()?))
            }
            Dispatch::InvokeBasic | Dispatch::LinkTo(_) => None,
        };
        let fits = |(method, _): &(&Method, _)| {
            method.parameter_slots == shape.arguments
                && method.result.map(ElementType::kind) == shape.result.map(ElementType::kind)
        };
        expected.filter(fits).is_some_and(|(method, guard)| self.substitute(method, guard, dispatch))
    }
}
