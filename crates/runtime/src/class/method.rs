//! Methods.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicUsize};

use classfile::{AccessFlags, Attribute, Bci, ElementType, Instruction, Kind, Member, MethodDescriptor, mutf8};
use parking_lot::Mutex;
use verifier::{SlotKind, SlotKinds};

use super::signature_hash;
use crate::{Class, Code, CodeParts, Fp, Ip, Native, Result, Thread, meta, vm};

/// The vtable index of a method that is never selected through a vtable.
pub(super) const NOT_VIRTUAL: u32 = u32::MAX;

/// The JDK's annotations that the VM acts on, in the order of their bits in `Method::annotations`.
const ANNOTATIONS: [&str; 2] = ["Ljdk/internal/vm/annotation/Hidden;", "Ljdk/internal/reflect/CallerSensitive;"];
const ANNOTATIONS_READ: u8 = 0x80;

/// A method of a loaded class.
#[repr(C)]
pub struct Method {
    /// The newest code, or zero before the first call.
    entry: AtomicU32,
    pub(super) vtable_index: u32,
    /// The class that declares it.
    pub class: &'static Class,
    /// Its name.
    pub name: &'static [u8],
    /// Its descriptor.
    pub descriptor: &'static [u8],
    /// The [`Native`] that it is bound to, or zero.
    native: AtomicUsize,
    /// For the natives crate: the C function that a JNI method is bound to, or zero.
    pub foreign_function: AtomicUsize,
    body: OnceLock<Option<Box<classfile::Code<'static>>>>,
    flow: OnceLock<Box<Flow>>,
    pub(crate) hash: u32,
    /// Its position in [`Class::methods`].
    pub position: u16,
    /// Its flags.
    pub flags: AccessFlags,
    /// How many slots its arguments take, the receiver included.
    pub parameter_slots: u8,
    /// What it returns.
    pub result: Option<ElementType>,
    pub(super) is_overridden: AtomicBool,
    annotations: AtomicU8,
}

meta::addressed!(Method);

/// What the collector and the tracer need to know about a method's bytecode.
struct Flow {
    kinds: SlotKinds,
    has_subroutines: bool,
}

/// Serialises changes of [`Method::entry`], so that no code drops out of a method's chain.
static INSTALLING: Mutex<()> = Mutex::new(());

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
            flow: OnceLock::new(),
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
    pub fn body(&self) -> Option<classfile::Code<'static>> {
        self.body.get_or_init(|| self.member().code(self.class.pool()).ok().flatten().map(Box::new)).as_deref().copied()
    }

    /// The instruction at `bci`, which is the start of one.
    pub fn instruction_at(&self, bci: Bci) -> Instruction<'static> {
        let decoded = self.body().and_then(|body| body.instructions_from(bci).next()?.ok());
        decoded.expect("running code is well formed").2
    }

    /// The number of local slots.
    pub fn max_locals(&self) -> u32 {
        self.body().map_or(self.parameter_slots.into(), |body| body.max_locals.into())
    }

    /// The source line of an instruction.
    pub fn line_at(&self, bci: Bci) -> Option<u16> {
        self.body()?.line_at(self.class.pool(), bci)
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

    /// Whether a class that overrides it has been loaded.
    pub fn is_overridden(&self) -> bool {
        self.is_overridden.load(Relaxed)
    }

    /// Whether it takes any descriptor (JVMS §2.9.3).
    pub fn is_signature_polymorphic(&self) -> bool {
        self.flags.contains(AccessFlags::NATIVE | AccessFlags::VARARGS)
            && matches!(self.class.name, b"java/lang/invoke/MethodHandle" | b"java/lang/invoke/VarHandle")
            && self.descriptor.starts_with(b"([Ljava/lang/Object;)")
    }

    /// Whether it is the JDK's and has the runtime-visible annotation with this descriptor.
    pub fn has_annotation(&self, descriptor: &str) -> bool {
        let pool = self.class.pool();
        let annotations = || self.member().attributes.get(pool, "RuntimeVisibleAnnotations");
        self.class.loader.is_privileged()
            && matches!(annotations(), Ok(Some(Attribute::RuntimeVisibleAnnotations(all)))
                if all.iter().any(|annotation| pool.utf8(annotation.descriptor).is_ok_and(|it| it == descriptor.as_bytes())))
    }

    fn annotation_bits(&self) -> u8 {
        if self.annotations.load(Relaxed) == 0 {
            let bits = (0..).zip(ANNOTATIONS).map(|(bit, name)| u8::from(self.has_annotation(name)) << bit);
            self.annotations.store(bits.sum::<u8>() | ANNOTATIONS_READ, Relaxed);
        }
        self.annotations.load(Relaxed)
    }

    /// Whether stack traces leave it out.
    pub fn is_hidden(&self) -> bool {
        self.class.is_hidden || self.annotation_bits() & 1 != 0
    }

    /// Whether it asks who called it.
    pub fn is_caller_sensitive(&self) -> bool {
        self.annotation_bits() & 2 != 0
    }

    /// Where its newest code starts, or [`Ip::NONE`] before its first call.
    #[inline(always)]
    pub fn entry(&self) -> Ip {
        Ip(self.entry.load(Acquire))
    }

    /// Its codes, newest first.
    pub fn codes(&self) -> impl Iterator<Item = &'static Code> + use<> {
        std::iter::successors(self.entry().code(), |code| code.replaced.code())
    }

    /// Makes later calls run `words`. `None` if memory has run out.
    pub fn install(&self, parts: CodeParts, words: &[u32]) -> Option<&'static Code> {
        let _installing = INSTALLING.lock();
        // Another thread may have done the same work meanwhile.
        if let Some(same) = self.codes().find(|code| code.tier == parts.tier && parts.tier != crate::Tier::Hot) {
            return Some(same);
        }
        let code = Code::place(parts, words, self.entry())?;
        self.entry.store(code.entry().0, Release);
        Some(code)
    }

    /// Makes the method as it was before its first call.
    ///
    /// # Safety
    /// No frame exists, and every other method's code is forgotten too before one does.
    pub unsafe fn forget_code(&self) {
        // SAFETY: only frames and other code refer to code.
        unsafe { self.free_code() };
        self.entry.store(0, Release);
    }

    /// # Safety
    /// The method's code is never used again.
    pub(super) unsafe fn free_code(&self) {
        // SAFETY: the caller's promise. The iterator reads each link before it yields the code that holds it.
        self.codes().for_each(|code| unsafe { code.free() });
    }

    /// The body of a native method, which is bound at its first call.
    #[inline]
    pub fn native(&'static self, thread: &Thread) -> Result<Native> {
        // SAFETY: only `bind` writes the field, with a `Native` or zero.
        match unsafe { std::mem::transmute::<usize, Option<Native>>(self.native.load(Acquire)) } {
            Some(native) => Ok(native),
            None => vm().hooks.platform.bind_native(thread, self).inspect(|&native| self.bind(Some(native))),
        }
    }

    /// Whether it is a native method that has a body.
    pub fn is_bound(&self) -> bool {
        self.native.load(Acquire) != 0
    }

    /// Sets the body of a native method, or has it looked for again.
    pub fn bind(&self, native: Option<Native>) {
        self.native.store(native.map_or(0, |native| native as usize), Release);
    }

    fn flow(&self) -> Option<&Flow> {
        if self.flow.get().is_none() {
            let is_jsr = |instruction| matches!(instruction, Ok((_, _, Instruction::Jsr(_))));
            let has_subroutines = self.body()?.instructions().any(is_jsr);
            let kinds = verifier::slot_kinds(&self.class.file, self.member()).ok()?;
            _ = self.flow.set(Box::new(Flow { kinds, has_subroutines }));
        }
        self.flow.get().map(|flow| &**flow)
    }

    pub(crate) fn has_subroutines(&self) -> bool {
        self.class.file.version.major < 51 && self.flow().is_some_and(|flow| flow.has_subroutines)
    }

    /// How many operand slots are in use before the instruction at `bci`; `None` if control never gets there.
    pub fn stack_depth_at(&self, bci: Bci) -> Option<usize> {
        self.flow()?.kinds.stack_depth(bci)
    }

    /// What the locals and the operands are before the instruction at `bci`, in a frame at `fp`.
    pub(crate) fn slot_kinds_at(&self, bci: Bci, fp: Fp) -> Option<(Vec<SlotKind>, Vec<SlotKind>)> {
        let frame = self.flow()?.kinds.in_frame(bci, |slot| Some(Bci(fp.get(slot as u32) as u16)))?;
        Some((frame.locals, frame.stack))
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
