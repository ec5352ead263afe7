//! A loaded class, interface, array class or primitive type.

pub(crate) mod access_control;
pub(crate) mod body;
pub(crate) mod build;
pub(crate) mod code;
pub(crate) mod constraints;
pub(crate) mod field;
pub(crate) mod hierarchy;
pub(crate) mod known;
pub(crate) mod links;
pub(crate) mod loader;
pub(crate) mod meta;
pub(crate) mod method;
pub(crate) mod method_code;
pub(crate) mod module;
pub(crate) mod select;
pub(crate) mod tables;
pub(crate) mod universe;

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize};

use classfile::attribute::BootstrapMethod;
use classfile::{AccessFlags, Attribute, ClassFile, ConstantIndex, ConstantPool, ElementType, Tag, package_of};
use hashbrown::HashTable;
use heap::{Layout, Ref};
use parking_lot::Mutex;

use crate::class::meta::Owned;
use crate::class::tables::InterfaceTable;
use crate::{Field, Link, LinkKey, Loader, Map, Method, Module, Root, Selector, hash_of, widen};

/// How far a class has come (JVMS §5.5).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// It and its supertypes are loaded.
    Loaded,
    /// It is verified.
    Linked,
    /// A thread is running its initialiser.
    Initializing,
    /// Its initialiser threw.
    Erroneous,
    /// It is ready for use.
    Initialized,
}

/// A class. It lives in the metaspace, followed by its table of virtual methods, and each instance's header points
/// at it.
#[repr(C)]
pub struct Class {
    pub(crate) layout: Layout,
    itable: InterfaceTable,
    /// Where the tables of other classes keep this one.
    supertype_slot: u32,
    pub(crate) mirror: Root,
    pub(crate) component: Option<&'static Class>,
    /// An array's element type.
    pub(crate) element: Option<ElementType>,
    pub(crate) element_shift: u8,
    state: AtomicU8,
    is_finalizable: bool,
    /// Whether it or a class that extends it is finalizable.
    pub(crate) has_finalizable_subclass: AtomicBool,
    supertypes: hierarchy::SupertypeTable,
    /// The address of the thread that is running the initialiser, or zero.
    pub(crate) initializer: AtomicUsize,

    /// The internal name: `java/lang/String`, `[I`, or `int`. A hidden class's ends in `+0x` and a number.
    pub name: &'static [u8],
    /// The flags in the class file. [`Self::modifiers`] gives those of the source code.
    pub flags: AccessFlags,
    /// The defining loader.
    pub loader: &'static Loader,
    /// The module.
    pub module: &'static Module,
    /// The direct superclass, which is `Object` for an interface or an array.
    pub superclass: Option<&'static Class>,
    /// The direct superinterfaces.
    pub interfaces: Box<[&'static Class]>,
    /// Every superinterface, once.
    pub all_interfaces: Box<[&'static Class]>,
    /// The declared fields in file order, and then the injected ones.
    pub fields: &'static [Field],
    /// The declared methods, in file order.
    pub methods: &'static [Method],
    /// Whether it was made by `Lookup.defineHiddenClass` or its kin.
    pub is_hidden: bool,
    /// Whether it is exempt from verification: it is the boot loader's, or the VM or the library made it.
    pub(crate) is_trusted: bool,
    /// Which primitive type this is: `Some(None)` for `void`.
    primitive: Option<Option<ElementType>>,
    /// The number of superclasses.
    depth: u32,
    /// The length of the longest chain of supertypes.
    pub(crate) height: u32,
    fields_end: u32,
    /// The size of the mirror, and how many static references it has.
    pub(crate) statics: (u32, u32),
    pub(crate) vtable_length: u32,
    members: Members,
    /// The class file; empty for an array class or a primitive type.
    pub file: ClassFile<'static>,
    /// What each constant resolved to: the address of a class, a field or a method, or a reference.
    resolved: OnceLock<&'static [Root]>,
    /// The rarer results of resolution, errors among them.
    pub(crate) links: Mutex<Map<LinkKey, &'static Link>>,
    /// For an interface, the methods that have been called through it.
    selectors: Mutex<Map<&'static Method, &'static Selector>>,
    /// The hot codes of its methods, whose words hold objects.
    hot_codes: Mutex<Vec<&'static crate::Code>>,
    pub(crate) array_class: OnceLock<&'static Class>,
    reassigns_final_statics: OnceLock<bool>,
    pub(crate) nest_host: OnceLock<&'static Class>,
    bootstrap_methods: OnceLock<Box<[BootstrapMethod<'static>]>>,
    /// What `name` and `file` borrow from.
    _owned: [Owned; 2],
}

meta::addressed!(Class);

/// Finds a class in a set by an address that may be stale.
#[derive(Hash)]
pub(crate) struct ClassAddress(pub u32);

impl hashbrown::Equivalent<&'static Class> for ClassAddress {
    fn equivalent(&self, class: &&'static Class) -> bool {
        class.address() == self.0
    }
}

/// The positions of the declared members, by the hash of a field's name and of a method's name and descriptor.
#[derive(Default)]
pub(crate) struct Members {
    fields: HashTable<u32>,
    methods: HashTable<u32>,
}

/// The hash by which methods are looked up.
pub(crate) fn signature_hash(name: &[u8], descriptor: &[u8]) -> u32 {
    hash_of((name, descriptor))
}

impl Class {
    /// The constant pool.
    #[inline]
    pub fn pool(&self) -> &ConstantPool<'static> {
        &self.file.pool
    }

    /// One of the class's own attributes, unless it is absent or malformed.
    pub fn attribute(&self, name: &str) -> Option<Attribute<'static>> {
        self.file.attributes.get(self.pool(), name).ok().flatten()
    }

    /// The entries of the `BootstrapMethods` attribute, which is parsed once.
    pub fn bootstrap_methods(&self) -> &[BootstrapMethod<'static>] {
        self.bootstrap_methods.get_or_init(|| match self.attribute("BootstrapMethods") {
            Some(Attribute::BootstrapMethods(entries)) => entries.into(),
            _ => Box::default(),
        })
    }

    /// Whether the class is the JDK's, and one of its members has the runtime-visible annotation with this descriptor.
    fn has_annotated(&self, member: &classfile::Member, descriptor: &str) -> bool {
        if !self.loader.is_privileged() {
            return false;
        }
        let found = member.attributes.get(self.pool(), "RuntimeVisibleAnnotations");
        let Ok(Some(Attribute::RuntimeVisibleAnnotations(all))) = found else { return false };
        all.iter().any(|annotation| self.pool().utf8(annotation.descriptor).is_ok_and(|it| it == descriptor.as_bytes()))
    }

    /// The name of the source file.
    pub fn source_file(&self) -> Option<&'static [u8]> {
        let Attribute::SourceFile(index) = self.attribute("SourceFile")? else { return None };
        self.pool().utf8(index).ok()
    }

    /// The internal name of the package, which for an array class is its element's.
    pub fn package(&self) -> &'static [u8] {
        package_of(self.innermost().name)
    }

    /// The type as a descriptor spells it.
    pub fn descriptor(&self) -> Vec<u8> {
        match self.primitive {
            Some(element) => vec![element.map_or(b'V', ElementType::letter)],
            None if self.is_array() => self.name.into(),
            None => [b"L", self.name, b";"].concat(),
        }
    }

    /// Whether it is an interface.
    #[inline(always)]
    pub fn is_interface(&self) -> bool {
        self.flags.contains(AccessFlags::INTERFACE)
    }

    /// Whether it is an array class.
    #[inline(always)]
    pub fn is_array(&self) -> bool {
        self.component.is_some()
    }

    /// Whether it is a primitive type or `void`.
    #[inline(always)]
    pub fn is_primitive(&self) -> bool {
        self.primitive.is_some()
    }

    /// How a value of this type is stored; `None` for `void`.
    pub fn stored_as(&self) -> Option<ElementType> {
        self.primitive.unwrap_or(Some(ElementType::Reference))
    }

    /// Whether it is neither abstract nor an interface.
    pub fn is_instantiable(&self) -> bool {
        !self.flags.intersects(AccessFlags::ABSTRACT | AccessFlags::INTERFACE)
    }

    /// Whether instances have a `finalize` that does something.
    #[inline(always)]
    pub fn is_finalizable(&self) -> bool {
        self.is_finalizable
    }

    /// An array class's component type.
    #[inline(always)]
    pub fn component(&self) -> Option<&'static Class> {
        self.component
    }

    /// The type with all array dimensions removed.
    pub fn innermost(&self) -> &Class {
        self.component.map_or(self, Class::innermost)
    }

    /// How an array's elements are stored.
    #[inline(always)]
    pub fn element_type(&self) -> Option<ElementType> {
        self.element
    }

    /// An array's elements are `1 << shift` bytes long.
    #[inline(always)]
    pub fn element_shift(&self) -> u8 {
        self.element_shift
    }

    /// How far the class has come.
    #[inline]
    pub fn state(&self) -> State {
        const STATES: [State; 5] =
            [State::Loaded, State::Linked, State::Initializing, State::Erroneous, State::Initialized];
        STATES[usize::from(self.state.load(Acquire))]
    }

    pub(crate) fn advance_to(&self, state: State) {
        self.state.fetch_max(state as u8, Release);
    }

    /// Whether initialisation has completed.
    #[inline(always)]
    pub fn is_initialized(&self) -> bool {
        self.state.load(Acquire) == State::Initialized as u8
    }

    /// The declared method with this name and descriptor.
    pub fn declared_method(&self, name: impl AsRef<[u8]>, descriptor: impl AsRef<[u8]>) -> Option<&'static Method> {
        let (name, descriptor) = (name.as_ref(), descriptor.as_ref());
        self.method_by_hash(signature_hash(name, descriptor), name, descriptor)
    }

    pub(crate) fn method_by_hash(&self, hash: u32, name: &[u8], descriptor: &[u8]) -> Option<&'static Method> {
        let methods = self.methods;
        let candidates = self.members.methods.iter_hash(widen(hash)).map(|&position| &methods[position as usize]);
        candidates
            .into_iter()
            .find(|method| method.hash == hash && method.name == name && method.descriptor == descriptor)
    }

    /// The declared method with the same name and descriptor as `other`.
    pub(crate) fn method_like(&self, other: &Method) -> Option<&'static Method> {
        self.method_by_hash(other.hash, other.name, other.descriptor)
    }

    fn fields_named(&self, name: &[u8]) -> impl Iterator<Item = &'static Field> {
        let fields = self.fields;
        let candidates =
            self.members.fields.iter_hash(widen(hash_of(name))).map(|&position| &fields[position as usize]);
        candidates.filter(move |field| field.name == name)
    }

    /// The field that the class file declares with this name and descriptor.
    pub fn declared_field(&self, name: impl AsRef<[u8]>, descriptor: impl AsRef<[u8]>) -> Option<&'static Field> {
        self.fields_named(name.as_ref()).find(|field| field.descriptor == descriptor.as_ref() && !field.is_injected())
    }

    /// A declared or injected field with this name.
    pub fn field_named(&self, name: impl AsRef<[u8]>) -> Option<&'static Field> {
        self.fields_named(name.as_ref()).next()
    }

    /// The cell for what a constant resolved to, if any constant of this class has been resolved.
    #[inline]
    pub(crate) fn existing_cell(&self, index: ConstantIndex) -> Option<&'static Root> {
        self.resolved.get()?.get(usize::from(index.0))
    }

    /// What keeps the class loaded: its loader, its own mirror, or nothing for a class that is never unloaded.
    pub(crate) fn holder(&self) -> &Root {
        Root::over(&self.layout.holder)
    }

    /// Whether the class is never unloaded.
    #[inline]
    pub fn is_permanent(&self) -> bool {
        self.holder().raw().is_null()
    }

    /// Whether this class stays loaded at least as long as `other` does, so that `other`'s code may refer to it.
    pub fn outlives(&self, other: &Class) -> bool {
        self.is_permanent()
            || [other.holder(), &other.loader.object].iter().any(|kept| kept.raw() == self.holder().raw())
    }

    pub(crate) fn visit_roots(&self, visit: &mut dyn FnMut(&mut Ref)) {
        self.mirror.visit(visit);
        for (index, cell) in (0..=u16::MAX).zip(self.resolved.get().copied().unwrap_or_default()) {
            let holds_reference = |tag| matches!(tag, Tag::String | Tag::MethodType | Tag::MethodHandle);
            if !cell.raw().is_null() && self.pool().tag(ConstantIndex(index)).is_some_and(holds_reference) {
                cell.visit(visit);
            }
        }
        self.links.lock().values().for_each(|link| link.visit_roots(visit));
        self.hot_codes.lock().iter().for_each(|code| code.visit_roots(visit));
    }
}

/// The name that `Class.getName` gives.
impl std::fmt::Display for Class {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut name = crate::dotted(self.name);
        if let Some(plus) = name.rfind('+').filter(|_| self.innermost().is_hidden) {
            name.replace_range(plus..=plus, "/");
        }
        formatter.pad(&name)
    }
}

impl Class {
    /// Where the mirror is kept: null until it is made, which is before the class is initialised.
    #[inline(always)]
    pub fn mirror_root(&self) -> &Root {
        &self.mirror
    }

    /// `Class.getModifiers`: a nested class's come from its `InnerClasses` entry.
    pub fn modifiers(&self) -> AccessFlags {
        if let Some(component) = self.component {
            let access = AccessFlags::PUBLIC | AccessFlags::PROTECTED | AccessFlags::PRIVATE;
            return component.modifiers() & access | AccessFlags::ABSTRACT | AccessFlags::FINAL;
        }
        self.inner_class_entry().map_or(self.flags, |entry| entry.flags) - AccessFlags::SUPER - AccessFlags::MODULE
    }

    /// The entry of its own `InnerClasses` attribute that describes this class.
    pub fn inner_class_entry(&self) -> Option<classfile::attribute::InnerClass> {
        let Attribute::InnerClasses(entries) = self.attribute("InnerClasses")? else { return None };
        entries.iter().find(|entry| self.pool().class_name(entry.inner_class).is_ok_and(|name| name == self.name))
    }
}
