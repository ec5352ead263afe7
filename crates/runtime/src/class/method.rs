//! Methods.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicUsize};

use classfile::{AccessFlags, Bci, ElementType, Kind, Member, MethodDescriptor, mutf8};

use super::{meta, signature_hash};
use crate::{Body, Class};

/// The vtable index of a method that is never selected through a vtable.
pub(crate) const NOT_VIRTUAL: u32 = u32::MAX;

/// The JDK's annotations that the VM acts on.
#[derive(Clone, Copy)]
enum Annotation {
    Hidden,
    CallerSensitive,
    ForceInline,
    DontInline,
}

/// Their descriptors, in the same order, which is also that of their bits in `Method::annotations`.
const ANNOTATIONS: [&str; 4] = [
    "Ljdk/internal/vm/annotation/Hidden;",
    "Ljdk/internal/reflect/CallerSensitive;",
    "Ljdk/internal/vm/annotation/ForceInline;",
    "Ljdk/internal/vm/annotation/DontInline;",
];
const ANNOTATIONS_READ: u8 = 0x80;

/// A method of a loaded class.
#[repr(C)]
pub struct Method {
    /// Where the code that a call runs starts, or zero.
    pub(super) entry: AtomicU32,
    pub(super) vtable_index: u32,
    /// The class that declares it.
    pub class: &'static Class,
    /// Its name.
    pub name: &'static [u8],
    /// Its descriptor.
    pub descriptor: &'static [u8],
    /// The [`Native`](crate::Native) that it is bound to, or zero.
    pub(crate) native: AtomicUsize,
    /// For the `jni` crate: the C function that a JNI method is bound to, or zero.
    pub foreign_function: AtomicUsize,
    body: OnceLock<Option<Box<Body>>>,
    /// Where its newest code of any kind starts, or zero.
    pub(super) newest: AtomicU32,
    pub(crate) hash: u32,
    /// Its position in [`Class::methods`].
    pub position: u16,
    /// Its flags.
    pub flags: AccessFlags,
    /// How many slots its arguments take, the receiver included.
    pub parameter_slots: u8,
    /// What it returns.
    pub result: Option<ElementType>,
    pub(crate) is_overridden: AtomicBool,
    annotations: AtomicU8,
}

meta::addressed!(Method);

impl Method {
    /// `None` if the member's name or descriptor is malformed.
    pub(super) fn new(class: &'static Class, position: usize, member: &Member) -> Option<Self> {
        let (name, descriptor) = (class.pool().utf8(member.name).ok()?, class.pool().utf8(member.descriptor).ok()?);
        let parsed = MethodDescriptor::parse(descriptor)?;
        // Before Java 7 an initialiser's flags do not count (JVMS §2.9.2).
        let flags = if name == b"<clinit>" { AccessFlags::STATIC } else { member.flags };
        let receiver = usize::from(!flags.contains(AccessFlags::STATIC));
        Some(Self {
            entry: AtomicU32::new(0),
            vtable_index: NOT_VIRTUAL,
            class,
            name,
            descriptor,
            native: AtomicUsize::new(0),
            foreign_function: AtomicUsize::new(0),
            body: OnceLock::new(),
            newest: AtomicU32::new(0),
            hash: signature_hash(name, descriptor),
            position: position as u16,
            flags,
            parameter_slots: u8::try_from(parsed.parameter_slots() + receiver).ok()?,
            result: parsed.return_type().map(|result| result.element_type()),
            is_overridden: AtomicBool::new(false),
            annotations: AtomicU8::new(0),
        })
    }

    /// Its entry in the class file.
    pub fn member(&self) -> &'static Member<'static> {
        &self.class.file.methods[usize::from(self.position)]
    }

    /// Its bytecode, unless it is abstract or native.
    #[inline]
    pub fn body(&self) -> Option<&Body> {
        self.body.get_or_init(|| Body::of(self.class, self.member())).as_deref().map(Body::latest)
    }

    /// The number of local slots.
    pub fn max_locals(&self) -> u32 {
        self.body().map_or(self.parameter_slots.into(), |body| body.max_locals.into())
    }

    /// The source line of an instruction.
    pub fn line_at(&self, bci: Bci) -> Option<u16> {
        self.body().and_then(|body| body.line_at(body.constants.pool(), bci))
    }

    /// Its parameter and return types.
    pub fn signature(&self) -> MethodDescriptor<'static> {
        MethodDescriptor::parse(self.descriptor).expect("descriptors are checked at loading")
    }

    /// The slot and the kind of each argument, the receiver included.
    pub fn parameter_slots_and_kinds(&self) -> impl Iterator<Item = (u32, Kind)> + use<> {
        let receiver = (!self.is_static()).then_some(Kind::Reference);
        let kinds = receiver.into_iter().chain(self.signature().parameters().map(|parameter| parameter.kind()));
        kinds.scan(0, |slot, kind| Some((std::mem::replace(slot, *slot + kind.slots() as u32), kind)))
    }

    /// Whether it is static.
    #[inline]
    pub fn is_static(&self) -> bool {
        self.flags.contains(AccessFlags::STATIC)
    }

    /// Whether it is private.
    #[inline]
    pub fn is_private(&self) -> bool {
        self.flags.contains(AccessFlags::PRIVATE)
    }

    /// Whether it is abstract.
    #[inline]
    pub fn is_abstract(&self) -> bool {
        self.flags.contains(AccessFlags::ABSTRACT)
    }

    /// Whether it is native.
    #[inline]
    pub fn is_native(&self) -> bool {
        self.flags.contains(AccessFlags::NATIVE)
    }

    /// Whether it is synchronized.
    #[inline]
    pub fn is_synchronized(&self) -> bool {
        self.flags.contains(AccessFlags::SYNCHRONIZED)
    }

    /// Whether it is an instance initialisation method.
    pub fn is_constructor(&self) -> bool {
        self.name == b"<init>"
    }

    /// Whether every virtual call to it selects it.
    pub fn is_statically_bound(&self) -> bool {
        let is_final = (self.flags | self.class.flags).contains(AccessFlags::FINAL);
        is_final || self.is_private() || self.is_static() || self.is_constructor()
    }

    /// Whether a class that overrides it has been linked.
    pub fn is_overridden(&self) -> bool {
        self.is_overridden.load(Acquire)
    }

    /// Whether it takes any descriptor (JVMS §2.9.3).
    pub fn is_signature_polymorphic(&self) -> bool {
        self.flags.contains(AccessFlags::NATIVE | AccessFlags::VARARGS)
            && matches!(self.class.name, b"java/lang/invoke/MethodHandle" | b"java/lang/invoke/VarHandle")
            && self.descriptor.starts_with(b"([Ljava/lang/Object;)")
    }

    /// Whether it is the JDK's and has the runtime-visible annotation with this descriptor.
    pub fn has_annotation(&self, descriptor: &str) -> bool {
        self.class.has_annotated(self.member(), descriptor)
    }

    fn is_annotated(&self, annotation: Annotation) -> bool {
        if self.annotations.load(Relaxed) == 0 {
            let bits = (0..).zip(ANNOTATIONS).map(|(bit, name)| u8::from(self.has_annotation(name)) << bit);
            self.annotations.store(bits.sum::<u8>() | ANNOTATIONS_READ, Relaxed);
        }
        self.annotations.load(Relaxed) >> annotation as u8 & 1 != 0
    }

    /// Whether the JDK counts on it being inlined.
    pub fn wants_inlining(&self) -> bool {
        self.is_annotated(Annotation::ForceInline)
    }

    /// Whether the JDK counts on it not being inlined.
    pub fn forbids_inlining(&self) -> bool {
        self.is_annotated(Annotation::DontInline)
    }

    /// Whether stack traces leave it out.
    pub fn is_hidden(&self) -> bool {
        self.class.is_hidden || self.is_annotated(Annotation::Hidden)
    }

    /// Whether it asks who called it.
    pub fn is_caller_sensitive(&self) -> bool {
        self.is_annotated(Annotation::CallerSensitive)
    }

    /// Whether it is a native method that has a body.
    pub fn is_bound(&self) -> bool {
        self.native.load(Acquire) != 0
    }

    /// The method in few words: `String.indexOf`.
    pub fn short_name(&self) -> String {
        let class = self.class.to_string();
        format!("{}.{}", class.rsplit('.').next().unwrap_or_default(), mutf8::to_string_lossy(self.name))
    }

    /// The method as HotSpot's messages spell it: `int java.lang.String.indexOf(int, int)`.
    pub fn spell(class: impl std::fmt::Display, name: &[u8], descriptor: &[u8]) -> String {
        let Some(signature) = MethodDescriptor::parse(descriptor) else { return format!("{class}") };
        let result = signature.return_type().map_or("void".into(), |result| result.to_string());
        let parameters: Vec<_> = signature.parameters().map(|parameter| parameter.to_string()).collect();
        let (class, name) = (class.to_string(), mutf8::to_string_lossy(name));
        format!("{result} {class}{}{name}({})", if class.is_empty() { "" } else { "." }, parameters.join(", "))
    }
}

impl std::fmt::Display for Method {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(&Self::spell(self.class, self.name, self.descriptor))
    }
}
