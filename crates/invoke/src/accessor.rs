//! Quick `Method.invoke`, `Constructor.newInstance` and `Field.get`, with the library's own checks and stack frames.
//!
//! From JDK 21 on the library's accessor for a member checks the arguments and calls `invokeExact` on a method handle.
//! The VM makes those accessors itself, around a stand-in for the handle: an instance of a small class whose method
//! `call` casts, unboxes and uses the member. The accessors' `invokeExact` instructions are linked to call that.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use bridge::members::{field_of, method_of};
use bridge::{ClassNatives, natives};
use classfile::{AccessFlags, ElementType, MethodDescriptor, Opcode};
use classloader::Change;
use runtime::{
    CallSite, Class, KnownClass, Method, Object, Resolved, Result, Thread, Value, allocate, exceptions, loading, vm,
};

use crate::bootstrap::call_named;
use crate::spin::{self, Body, OBJECT, Spinner};

const HANDLE: &str = "java/lang/invoke/MethodHandle";
const LIBRARY_FACTORY: &str = "jdk/internal/reflect/MethodHandleAccessorFactory";
/// A handle takes up to this many arguments one by one, and more in an array.
const MAX_SEPARATE: usize = 3;

static FACTORY: KnownClass = KnownClass::new(LIBRARY_FACTORY);
static HANDLE_NATIVES: KnownClass = KnownClass::new("java/lang/invoke/MethodHandleNatives");
static CONVERSIONS: KnownClass = KnownClass::new("sun/invoke/util/ValueConversions");
static METHOD_ACCESSOR: KnownClass = KnownClass::new("jdk/internal/reflect/DirectMethodHandleAccessor");
static CONSTRUCTOR_ACCESSOR: KnownClass = KnownClass::new("jdk/internal/reflect/DirectConstructorHandleAccessor");
static IS_INSTALLED: AtomicBool = AtomicBool::new(false);

pub(crate) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/reflect/AccessorFactory" {
        "newMethodAccessor" => method_accessor,
        "newConstructorAccessor" => |thread: &Thread, reflected| constructor_accessor(thread, None, reflected),
        "newSerializableConstructorAccessor" => constructor_accessor,
        "newFieldAccessor" => field_accessor,
    }
};

/// Whether [`install`] changes what this reference stands for.
pub fn is_redirected(reference: &classfile::MemberRef) -> bool {
    reference.class_name == LIBRARY_FACTORY.as_bytes()
}

/// Has `ReflectionFactory` call the natives above in place of the library's factory. It must be done before the first
/// `Field`, `Method` or `Constructor` exists, and does no harm a second time.
pub fn install(thread: &Thread) -> Result<()> {
    if !vm().jdk.has(Change::ReflectionByHandles) || IS_INSTALLED.load(Acquire) {
        return Ok(());
    }
    let caller = loading::boot_class(thread, "jdk/internal/reflect/ReflectionFactory")?;
    let references = caller.pool().indices().filter_map(|index| Some((index, caller.pool().member_ref(index).ok()?)));
    let calls: Vec<_> = references
        .filter(|(_, call)| is_redirected(call))
        .filter(|(_, call)| NATIVES[0].find(NATIVES[0].class.as_bytes(), call.name, call.descriptor).is_some())
        .collect();
    let factory = Spinner::shared(thread, NATIVES[0].class, AccessFlags::FINAL, |spinner| {
        let flags = AccessFlags::STATIC | AccessFlags::NATIVE;
        calls.iter().for_each(|(_, call)| spinner.declare(flags, call.name, call.descriptor, None));
    })?;
    for ((index, _), native) in calls.into_iter().zip(factory.methods) {
        caller.resolve_as(thread, index, Resolved::Method(native))?;
    }
    IS_INSTALLED.store(true, Release);
    Ok(())
}

/// The interface of the stand-ins whose `call` has this descriptor. Its static method `link` takes a handle and the
/// arguments, and calls a stand-in or a real handle.
fn interface_for(thread: &Thread, descriptor: &str) -> Result<&'static Class> {
    let name = format!("jdk/internal/reflect/Access${}", spin::shape_name(descriptor));
    Spinner::shared(thread, &name, AccessFlags::INTERFACE | AccessFlags::ABSTRACT, |spinner| {
        let own = spin::with_first(OBJECT, descriptor);
        let mut body = spinner.body(AccessFlags::PUBLIC | AccessFlags::STATIC, "link", &own);
        let (real, slots) = (body.code.label(), body.code.max_locals as u8);
        body.load_object(0).with_class_named(Opcode::Instanceof, &name).code.branch(Opcode::Ifeq, real);
        body.load_parameters();
        body.code.invoke_interface(body.spinner.writer.pool.interface_method_ref(&name, "call", descriptor), slots);
        body.return_result();
        body.code.bind(real);
        body.load_parameters();
        body.call(Opcode::Invokevirtual, HANDLE, "invokeExact", descriptor).return_result();
        drop(body);
        spinner.declare(AccessFlags::PUBLIC | AccessFlags::ABSTRACT, b"call", descriptor.as_bytes(), None);
    })
}

/// Links an `invokeExact` of `class`, if that is an accessor and the handle may be a stand-in.
pub(crate) fn link(thread: &Thread, class: &Class, descriptor: &[u8]) -> Result<Option<CallSite>> {
    let name = class.name.strip_prefix(b"jdk/internal/reflect/").filter(|_| class.loader.is_boot());
    let is_accessor =
        name.is_some_and(|name| name.ends_with(b"HandleAccessor") || name.ends_with(b"FieldAccessorImpl"));
    let descriptor = str::from_utf8(descriptor).ok().filter(|it| is_accessor && !it.replace(OBJECT, "").contains('L'));
    let interface = descriptor.map(|descriptor| interface_for(thread, descriptor)).transpose()?;
    Ok(interface.map(|interface| CallSite { target: &interface.methods[0], appendix: None }))
}

/// Makes a stand-in whose `call` is written by `write`. It keeps `class`, and so the types that this names, loaded.
fn new_handle(
    thread: &Thread,
    class: &'static Class,
    descriptor: &str,
    write: impl FnOnce(&mut Body) -> Result<()>,
) -> Result<Object> {
    let mut spinner = Spinner::new("jdk/internal/reflect/MemberHandle", HANDLE);
    spinner.writer.interface(interface_for(thread, descriptor)?.name);
    let mut body = spinner.body(AccessFlags::PUBLIC, "call", descriptor);
    write(&mut body)?;
    body.return_result();
    drop(body);
    let handle = spinner.define_keeping(thread, class.mirror(thread)?)?;
    handle.initialize(thread)?;
    allocate::new_instance(thread, handle)
}

/// The descriptor of the handle for a method or a constructor, after `receiver`.
fn handle_descriptor(receiver: &str, signature: MethodDescriptor) -> String {
    let count = signature.parameters().count();
    let parameters = if count > MAX_SEPARATE { format!("[{OBJECT}") } else { OBJECT.repeat(count) };
    format!("({receiver}{parameters}){OBJECT}")
}

/// How the library's classes and methods name a type: `Integer`, `Character`, `Object`.
fn type_word(element: ElementType) -> &'static str {
    spin::wrapper_name(element).and_then(|name| name.strip_prefix("java/lang/")).unwrap_or("Object")
}

/// Checks the value on top of the stack. As in a method handle, it is `Class.cast` that throws.
fn write_cast(body: &mut Body, class: &'static Class) {
    if class == vm().known().object || class.is_primitive() {
        return;
    }
    let done = body.code.label();
    body.op(Opcode::Dup).with_class(Opcode::Instanceof, class).code.branch(Opcode::Ifne, done);
    body.with_class(Opcode::LdcW, class).op(Opcode::Swap);
    body.call(Opcode::Invokevirtual, "java/lang/Class", "cast", format!("({OBJECT}){OBJECT}")).code.bind(done);
}

/// Pushes the arguments for `method`, which start at the slot `first`, as its parameters' types.
fn write_arguments(thread: &Thread, body: &mut Body, method: &Method, first: u16) -> Result<()> {
    let in_array = method.signature().parameters().count() > MAX_SEPARATE;
    body.code.max_stack += u16::from(method.parameter_slots);
    for (position, parameter) in (0..).zip(method.signature().parameters()) {
        if in_array {
            body.load_object(first).code.int(position as i16).op(Opcode::Aaload);
        } else {
            body.load_object(first + position);
        }
        let element = parameter.element_type();
        let Some(wrapper) = spin::wrapper_name(element) else {
            write_cast(body, method.class.loader.require_type(thread, Some(parameter))?);
            continue;
        };
        // The library widens other wrappers, or throws what the accessor expects.
        let (name, descriptor) =
            (format!("unbox{}", type_word(element)), format!("({OBJECT}Z){}", spin::erased_type(element)));
        let unbox = CONVERSIONS.get(thread)?.declared_method(&name, descriptor);
        let unbox = unbox.ok_or_else(|| exceptions::throw(thread, exceptions::NO_SUCH_METHOD, name))?;
        let (other, done) = (body.code.label(), body.code.label());
        body.op(Opcode::Dup).with_class_named(Opcode::Instanceof, wrapper).code.branch(Opcode::Ifeq, other);
        body.unboxed(wrapper, element).code.branch(Opcode::Goto, done).bind(other).int(0);
        body.invoke(unbox.class, unbox).code.bind(done);
    }
    Ok(())
}

/// The library's factory. It uses method handles only once it has been told that the VM has prepared them.
fn factory(thread: &Thread) -> Result<&'static Class> {
    HANDLE_NATIVES.initialized(thread).and_then(|_| FACTORY.get(thread))
}

fn needs_native_accessor(thread: &Thread, executable: Object) -> Result<bool> {
    Ok(call_named(thread, factory(thread)?, "useNativeAccessor", &[executable.into()])?.int() != 0)
}

fn method_accessor(thread: &Thread, reflected: Object, is_caller_sensitive: bool) -> Result<Value> {
    if is_caller_sensitive || needs_native_accessor(thread, reflected)? {
        return call_named(
            thread,
            factory(thread)?,
            "newMethodAccessor",
            &[reflected.into(), is_caller_sensitive.into()],
        );
    }
    let method = method_of(thread, reflected)?;
    method.class.initialize(thread)?;
    let handle = new_handle(thread, method.class, &handle_descriptor(OBJECT, method.signature()), |body| {
        // The accessor has checked the receiver.
        if !method.is_static() {
            body.load_object(1);
        }
        write_arguments(thread, body, method, 2)?;
        match (body.invoke(method.class, method), method.result) {
            (body, Some(result)) => body.boxed(result),
            (body, None) => body.op(Opcode::AconstNull),
        };
        Ok(())
    })?;
    call_named(thread, METHOD_ACCESSOR.get(thread)?, "methodAccessor", &[reflected.into(), handle.into()])
}

/// For serialization, `subclass` is what is made, and the constructor is one of a superclass.
fn constructor_accessor(thread: &Thread, subclass: Option<&'static Class>, reflected: Object) -> Result<Value> {
    let constructor = method_of(thread, reflected)?;
    let made = subclass.unwrap_or(constructor.class);
    let is_usual = made.is_instantiable() && made.is_subtype_of(constructor.class) && made != vm().known().class;
    if !is_usual || needs_native_accessor(thread, reflected)? {
        let (factory, made) = (factory(thread)?, made.mirror(thread)?);
        return match subclass {
            Some(_) => {
                call_named(thread, factory, "newSerializableConstructorAccessor", &[made.into(), reflected.into()])
            }
            None => call_named(thread, factory, "newConstructorAccessor", &[reflected.into()]),
        };
    }
    made.initialize(thread)?;
    let handle = new_handle(thread, made, &handle_descriptor("", constructor.signature()), |body| {
        write_arguments(thread, body.with_class(Opcode::New, made).op(Opcode::Dup), constructor, 1)?;
        body.invoke(constructor.class, constructor);
        Ok(())
    })?;
    call_named(thread, CONSTRUCTOR_ACCESSOR.get(thread)?, "constructorAccessor", &[reflected.into(), handle.into()])
}

fn field_accessor(thread: &Thread, reflected: Object, is_read_only: bool) -> Result<Object> {
    let field = field_of(thread, reflected)?;
    field.class.initialize(thread)?;
    let (receiver, value) = (if field.is_static() { "" } else { OBJECT }, spin::erased_type(field.element));
    let field_type = field.class.loader.require_type(thread, Some(field.field_type()))?;
    let write = |body: &mut Body, opcodes: [Opcode; 2]| {
        let types = [field.class, field_type].into_iter().skip(field.is_static().into());
        for ((slot, parameter), class) in body.parameters().zip(types) {
            body.code.load(parameter.kind(), slot);
            write_cast(body, class);
        }
        body.with_field(opcodes[usize::from(field.is_static())], field);
        Ok(())
    };
    let handle =
        |descriptor: String, opcodes| new_handle(thread, field.class, &descriptor, |body| write(body, opcodes));
    let getter = handle(format!("({receiver}){value}"), [Opcode::Getfield, Opcode::Getstatic])?;
    let setter = || handle(format!("({receiver}{value})V"), [Opcode::Putfield, Opcode::Putstatic]);
    let setter = (!is_read_only).then(setter).transpose()?;
    let class = format!("jdk/internal/reflect/MethodHandle{}FieldAccessorImpl", type_word(field.element));
    let descriptor = format!("(Ljava/lang/reflect/Field;L{HANDLE};L{HANDLE};ZZ)V");
    let arguments = [reflected.into(), getter.into(), setter.into(), is_read_only.into(), field.is_static().into()];
    allocate::construct(thread, loading::boot_class(thread, &class)?, &descriptor, &arguments)
}
