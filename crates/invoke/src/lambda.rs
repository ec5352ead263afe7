//! Lambdas and method references: the class that `LambdaMetafactory` would write, with the checks that it makes.
//!
//! The class has one method more, which is the call site's target. Its name is `<new>`, which reflection leaves out.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use bridge::primitives::widens;
use classfile::{AccessFlags, Constant, ElementType, Opcode, ReferenceKind, Tag};
use classloader::Change;
use runtime::{CallSite, Class, Method, Thread, Thrown, allocate, exceptions, loading, vm};

use crate::bootstrap::{Signature, Specifier};
use crate::spin::{self, Body, OBJECT, STRING, Spinner};
use crate::{Attempt, Declined, require};

/// The flags of `altMetafactory`.
const SERIALIZABLE: i32 = 1;
const HAS_MARKERS: i32 = 2;
const HAS_BRIDGES: i32 = 4;
const SERIALIZED_LAMBDA: &str = "java/lang/invoke/SerializedLambda";
/// A constructor's parameters and its receiver must fit in a method handle.
const MAX_CAPTURED: usize = 120;

/// JDK 17 numbers the classes.
static COUNT: AtomicU32 = AtomicU32::new(0);

/// A descriptor and the classes that it names.
struct MethodType {
    descriptor: &'static [u8],
    types: Signature,
}

/// The method that does the work.
struct Implementation {
    kind: ReferenceKind,
    referenced: &'static Class,
    method: &'static Method,
    /// What a handle for it takes and gives: a receiver comes first, and a constructor gives its object.
    types: Signature,
}

struct Lambda<'a> {
    site: &'a Specifier,
    /// The captured values, and the functional interface.
    factory: Signature,
    /// The interface's method, and then the bridges.
    methods: Vec<MethodType>,
    implementation: Implementation,
    /// The interface's method with the types that it has at this site.
    instantiated: MethodType,
    interfaces: Vec<&'static Class>,
    is_serializable: bool,
}

/// Stands in for `metafactory`.
pub(crate) fn link(thread: &Thread, site: &Specifier) -> Attempt<CallSite> {
    require(site.arguments.len() == 3)?;
    Lambda::read(thread, site)?.link(thread)
}

/// Stands in for `altMetafactory`.
pub(crate) fn link_with_options(thread: &Thread, site: &Specifier) -> Attempt<CallSite> {
    let mut lambda = Lambda::read(thread, site)?;
    let number = |position| match site.caller.pool().get(site.argument(position)?)? {
        Constant::Integer(number) => Ok(number),
        _ => Err(Declined::Unusual),
    };
    let (flags, mut next) = (number(3)?, 4);
    let mut list = |flag| {
        if flags & flag == 0 {
            return Ok(0..0);
        }
        let first = next + 1;
        next = first + usize::try_from(number(next)?).map_err(|_| Declined::Unusual)?;
        Attempt::Ok(first..next)
    };
    for position in list(HAS_MARKERS)? {
        lambda.add_interface(site.class_argument(thread, position)?);
    }
    for position in list(HAS_BRIDGES)? {
        let bridge = MethodType::read(thread, site, position)?;
        require(lambda.methods.iter().all(|method| method.descriptor != bridge.descriptor))?;
        lambda.methods.push(bridge);
    }
    require(next == site.arguments.len())?;
    lambda.is_serializable = flags & SERIALIZABLE != 0;
    if lambda.is_serializable && !lambda.extends_serializable() {
        lambda.add_interface(loading::boot_class(thread, "java/io/Serializable")?);
    }
    lambda.link(thread)
}

impl MethodType {
    fn read(thread: &Thread, site: &Specifier, position: usize) -> Attempt<Self> {
        let descriptor = site.caller.pool().text_of(site.argument(position)?, Tag::MethodType)?;
        Ok(Self { descriptor, types: Signature::resolve(thread, site.caller, descriptor)? })
    }
}

impl Implementation {
    fn read(thread: &Thread, site: &Specifier) -> Attempt<Self> {
        let (caller, (kind, index, reference)) = (site.caller, site.handle(site.argument(1)?)?);
        require(reference.tag != Tag::Fieldref)?;
        let (referenced, method) =
            (caller.resolve_class(thread, reference.class)?, caller.resolve_method(thread, index)?);
        // A protected method of another package narrows the receiver's type.
        let is_open = method.flags.contains(AccessFlags::PUBLIC) || caller.is_in_same_package(method.class);
        require(is_open && !method.is_signature_polymorphic() && !referenced.is_array())?;
        let mut types = Signature::resolve(thread, caller, method.descriptor)?;
        let has_receiver = !method.is_static() && !method.is_constructor();
        require(match kind {
            ReferenceKind::InvokeStatic => method.is_static() && !method.name.starts_with(b"<"),
            ReferenceKind::NewInvokeSpecial => method.is_constructor() && referenced.is_instantiable(),
            ReferenceKind::InvokeVirtual => has_receiver && !referenced.is_interface(),
            ReferenceKind::InvokeInterface => has_receiver && referenced.is_interface(),
            ReferenceKind::InvokeSpecial => has_receiver && method.is_private() && method.class == caller,
            _ => false,
        })?;
        if has_receiver {
            types.parameters.insert(0, referenced);
        } else if method.is_constructor() {
            types.result = referenced;
        }
        Ok(Self { kind, referenced, method, types })
    }

    fn has_receiver(&self) -> bool {
        !self.method.is_static() && !self.method.is_constructor()
    }
}

impl<'a> Lambda<'a> {
    fn read(thread: &Thread, site: &'a Specifier) -> Attempt<Self> {
        let factory = Signature::resolve(thread, site.caller, site.descriptor)?;
        Ok(Self {
            site,
            interfaces: vec![factory.result],
            factory,
            methods: vec![MethodType::read(thread, site, 0)?],
            implementation: Implementation::read(thread, site)?,
            instantiated: MethodType::read(thread, site, 2)?,
            is_serializable: false,
        })
    }

    fn add_interface(&mut self, interface: &'static Class) {
        if !self.interfaces.contains(&interface) {
            self.interfaces.push(interface);
        }
    }

    fn extends_serializable(&self) -> bool {
        let all = self.interfaces.iter().flat_map(|interface| interface.all_interfaces.iter().chain([interface]));
        all.into_iter().any(|interface| interface.name == b"java/io/Serializable")
    }

    /// The linkage invariants of `LambdaMetafactory`. The class is not verified, so its soundness rests on these.
    fn check(&self) -> Attempt<()> {
        let (captured, instantiated) = (&self.factory.parameters, &self.instantiated.types);
        let (target, has_receiver) = (&self.implementation.types, self.implementation.has_receiver());
        let is_open =
            |interface: &&Class| interface.is_interface() && interface.attribute("PermittedSubclasses").is_none();
        require(self.interfaces.iter().all(is_open))?;
        require(self.is_serializable == self.extends_serializable() && !self.site.name.starts_with(b"<"))?;
        require(!self.is_serializable || self.implementation.referenced == self.implementation.method.class)?;
        require(captured.len() <= MAX_CAPTURED)?;
        require(captured.len() + instantiated.parameters.len() == target.parameters.len())?;
        let arguments = captured.iter().chain(&instantiated.parameters).zip(&target.parameters);
        require(arguments.enumerate().all(|(position, (&given, &taken))| match position {
            0 if has_receiver => given.is_subtype_of(taken),
            _ if position < captured.len() => given == taken,
            _ => converts(given, taken, Casts::Forbidden),
        }))?;
        let void = vm().known().void;
        require(instantiated.result == void || converts(target.result, instantiated.result, Casts::Allowed))?;
        require(self.methods.iter().all(|MethodType { types, .. }| {
            let mut parameters = instantiated.parameters.iter().zip(&types.parameters);
            instantiated.parameters.len() == types.parameters.len()
                && parameters.all(|(exact, declared)| exact.is_subtype_of(declared))
                && instantiated.result.is_subtype_of(types.result)
                && (types.result == void || converts(target.result, types.result, Casts::Allowed))
        }))
    }

    fn link(self, thread: &Thread) -> Attempt<CallSite> {
        self.check()?;
        let caller = self.site.caller;
        let number = || format!("${}", COUNT.fetch_add(1, Relaxed) + 1);
        let number = if vm().jdk.has(Change::UnnumberedLambdas) { String::new() } else { number() };
        let mut spinner = Spinner::beside(caller, &format!("$$Lambda{number}"));
        self.interfaces.iter().for_each(|interface| spinner.writer.interface(interface.name));
        for (position, captured) in self.factory.parameters.iter().enumerate() {
            spinner.writer.field(
                AccessFlags::PRIVATE | AccessFlags::FINAL,
                field_name(position),
                captured.descriptor(),
            );
        }
        self.write_makers(&mut spinner);
        for (position, method) in self.methods.iter().enumerate() {
            let flags = if position == 0 { AccessFlags::PUBLIC } else { AccessFlags::PUBLIC | AccessFlags::BRIDGE };
            self.write_forwarder(spinner.body(flags, self.site.name, method.descriptor), &method.types);
        }
        if self.is_serializable {
            let flags = AccessFlags::PRIVATE | AccessFlags::FINAL;
            self.write_replacement(spinner.body(flags, "writeReplace", &format!("(){OBJECT}")));
        }
        let class = spinner.define_beside(thread, caller)?;
        // An initialiser runs only once, so its failure cannot be left for the library to find again.
        class.initialize(thread).map_err(|Thrown| wrap_as_the_library_does(thread))?;
        let instance = self.factory.parameters.is_empty().then(|| allocate::new_instance(thread, class)).transpose()?;
        Ok(CallSite { target: &class.methods[0], appendix: instance })
    }

    fn with_captured<'b, 'c>(&self, body: &'b mut Body<'c>, opcode: Opcode, position: usize) -> &'b mut Body<'c> {
        let Spinner { writer, name, .. } = &mut *body.spinner;
        let field = writer.pool.field_ref(name, field_name(position), self.factory.parameters[position].descriptor());
        body.code.with_constant(opcode, field);
        body
    }

    /// Stores the parameters in the object on top of the stack, and leaves that there.
    fn write_captures(&self, body: &mut Body) {
        for (position, (slot, parameter)) in body.parameters().enumerate() {
            body.op(Opcode::Dup).code.load(parameter.kind(), slot);
            self.with_captured(body, Opcode::Putfield, position);
        }
    }

    /// The site's target, which sets the fields itself or returns the only instance, and a constructor for reflection.
    fn write_makers(&self, spinner: &mut Spinner) {
        let (flags, this) = (AccessFlags::PRIVATE | AccessFlags::STATIC, spinner.writer.this_class);
        if self.factory.parameters.is_empty() {
            spinner.body(flags, "<new>", &format!("({OBJECT}){OBJECT}")).load_object(0).return_result();
        } else {
            let mut body = spinner.body(flags, "<new>", self.site.descriptor);
            body.code.with_constant(Opcode::New, this);
            self.write_captures(&mut body);
            body.return_result();
        }
        let parameters = &self.site.descriptor[..self.site.descriptor.len() - self.factory.result.descriptor().len()];
        let descriptor = [parameters, b"V"].concat();
        let mut body = spinner.body(AccessFlags::PRIVATE, "<init>", &descriptor);
        self.write_captures(body.load_object(0));
        body.op(Opcode::Pop).return_result();
    }

    fn write_forwarder(&self, mut body: Body, declared: &Signature) {
        let Implementation { referenced, method, types: target, .. } = &self.implementation;
        body.code.max_stack += u16::from(method.parameter_slots);
        if method.is_constructor() {
            body.with_class(Opcode::New, referenced).op(Opcode::Dup);
        }
        let captured = self.factory.parameters.len();
        (0..captured).for_each(|position| _ = self.with_captured(body.load_object(0), Opcode::Getfield, position));
        for (position, (slot, parameter)) in body.parameters().enumerate() {
            let exact = self.instantiated.types.parameters[position];
            body.code.load(parameter.kind(), slot);
            convert(&mut body, declared.parameters[position], exact);
            convert(&mut body, exact, target.parameters[captured + position]);
        }
        convert(body.invoke(referenced, method), target.result, declared.result);
        body.return_result();
    }

    /// `writeReplace`, which describes the lambda by a `SerializedLambda`.
    fn write_replacement(&self, mut body: Body) {
        let Implementation { kind, method, .. } = self.implementation;
        body.code.max_stack += 12;
        body.with_class_named(Opcode::New, SERIALIZED_LAMBDA)
            .op(Opcode::Dup)
            .with_class(Opcode::LdcW, self.site.caller);
        body.text(self.factory.result.name).text(self.site.name).text(self.methods[0].descriptor).code.int(kind as i16);
        body.text(method.class.name).text(method.name).text(method.descriptor).text(self.instantiated.descriptor);
        body.code.int(self.factory.parameters.len() as i16);
        body.with_class_named(Opcode::Anewarray, "java/lang/Object");
        for (position, captured) in self.factory.parameters.iter().enumerate() {
            body.op(Opcode::Dup).code.int(position as i16);
            self.with_captured(body.load_object(0), Opcode::Getfield, position);
            body.boxed(captured.stored_as().unwrap_or(ElementType::Reference)).op(Opcode::Aastore);
        }
        let descriptor = format!("(Ljava/lang/Class;{}I{}[{OBJECT})V", STRING.repeat(3), STRING.repeat(4));
        body.call(Opcode::Invokespecial, SERIALIZED_LAMBDA, "<init>", descriptor).return_result();
    }
}

fn wrap_as_the_library_does(thread: &Thread) -> Thrown {
    let cause = thread.take_exception();
    let wrap = |class| allocate::construct(thread, class, "(Ljava/lang/Throwable;)V", &[cause.into()]);
    loading::boot_class(thread, exceptions::INTERNAL)
        .and_then(wrap)
        .map_or(Thrown, |error| exceptions::throw_object(thread, error))
}

fn field_name(position: usize) -> String {
    format!("arg${}", position + 1)
}

/// The primitive type that a wrapper class wraps.
fn wrapped(class: &Class) -> Option<ElementType> {
    ElementType::PRIMITIVES.into_iter().find(|&it| spin::wrapper_name(it).map(str::as_bytes) == Some(class.name))
}

#[derive(PartialEq)]
enum Casts {
    Allowed,
    Forbidden,
}

/// Whether [`convert`] leads from one type to the other.
fn converts(from: &Class, to: &Class, casts: Casts) -> bool {
    let may_cast = casts == Casts::Allowed;
    let (Some(source), Some(target)) = (from.stored_as(), to.stored_as()) else { return false };
    match (from.is_primitive(), to.is_primitive()) {
        (true, true) => widens(source, target),
        (true, false) => {
            let wrapper =
                spin::wrapper_name(source).and_then(|it| vm().universe.boot_loader.find_loaded(it.as_bytes()));
            wrapper.is_some_and(|wrapper| wrapper.is_subtype_of(to)) || to == vm().known().object
        }
        (false, true) => wrapped(from).map_or(may_cast, |source| widens(source, target)),
        (false, false) => may_cast || from.is_subtype_of(to),
    }
}

/// Converts the value on top of the stack. For `void` it is dropped.
fn convert(body: &mut Body, from: &'static Class, to: &'static Class) {
    let Some(source) = from.stored_as() else { return };
    let Some(target) = to.stored_as() else {
        body.op(if source.kind().slots() == 2 { Opcode::Pop2 } else { Opcode::Pop });
        return;
    };
    match (from.is_primitive(), to.is_primitive()) {
        (true, true) => body.widened(source, target),
        (true, false) => body.boxed(source),
        (false, true) => match wrapped(from) {
            Some(source) => {
                body.unboxed(spin::wrapper_name(source).unwrap_or_default(), source).widened(source, target)
            }
            None => {
                let is_number = !matches!(target, ElementType::Boolean | ElementType::Char);
                let class = spin::wrapper_name(target).filter(|_| !is_number).unwrap_or("java/lang/Number");
                body.with_class_named(Opcode::Checkcast, class).unboxed(class, target)
            }
        },
        (false, false) if from.is_subtype_of(to) => body,
        (false, false) => body.with_class(Opcode::Checkcast, to),
    };
}
