//! Making a [`Class`]: its fields' offsets, its vtable and its table of supertypes.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicUsize};

use classfile::{AccessFlags, ClassFile, ElementType, FieldType, package_of};
use heap::{HEADER_SIZE, Kind, Layout, MIRROR_STATICS_OFFSET, ReferenceFields, Strength};
use parking_lot::Mutex;

use super::field::{lay_out, shift_of};
use super::hierarchy::{SupertypeTable, slot_for};
use super::known::INJECTED_FIELDS;
use super::meta::{Draft, Owned};
use super::tables::InterfaceTable;
use super::universe::universe;
use super::{Members, meta};
use crate::failure::exceptions;
use crate::{Class, Failure, Field, Loader, Method, Offset, Root, Set, State, hash_of, widen};

/// What a class is made from.
pub(crate) struct Outline {
    pub name: Box<[u8]>,
    pub flags: AccessFlags,
    pub loader: &'static Loader,
    pub superclass: Option<&'static Class>,
    pub interfaces: Box<[&'static Class]>,
    /// Borrows from `bytes`.
    pub file: ClassFile<'static>,
    pub bytes: Owned,
    pub is_hidden: bool,
    pub is_trusted: bool,
}

impl Outline {
    pub(crate) fn without_file(name: Box<[u8]>, flags: AccessFlags, loader: &'static Loader) -> Self {
        Self {
            name,
            flags: flags | AccessFlags::ABSTRACT | AccessFlags::FINAL,
            loader,
            superclass: None,
            interfaces: Box::default(),
            file: ClassFile::default(),
            bytes: Owned::default(),
            is_hidden: false,
            is_trusted: true,
        }
    }

    /// The vtable's length is needed before the methods exist, so this counts each method that could need a slot.
    fn vtable_bound(&self) -> usize {
        let not_virtual = AccessFlags::STATIC | AccessFlags::PRIVATE;
        let extensible = !self.flags.intersects(AccessFlags::INTERFACE | AccessFlags::FINAL);
        let own = self.file.methods.iter().filter(|method| extensible && !method.flags.intersects(not_virtual));
        self.superclass.map_or(0, |superclass| superclass.used_vtable().len()) + own.count()
    }

    /// Puts the class in the metaspace, as yet without members.
    pub(crate) fn place(self, adjust: impl FnOnce(&mut Class)) -> Option<Draft> {
        let vtable_length = self.vtable_bound();
        let Self { name, flags, loader, superclass, interfaces, file, bytes, is_hidden, is_trusted } = self;
        let mut all_interfaces = superclass.map_or(Vec::new(), |superclass| superclass.all_interfaces.to_vec());
        if !interfaces.is_empty() {
            let mut seen: Set<_> = all_interfaces.iter().copied().collect();
            let implemented = interfaces.iter().flat_map(|&direct| direct.with_superinterfaces());
            all_interfaces.extend(implemented.filter(|&interface| seen.insert(interface)));
        }
        let name = Owned::new(name.into_vec());
        let class = Class {
            layout: Layout::new(Kind::Instance, 0, &[]),
            itable: InterfaceTable::new(),
            supertype_slot: 0,
            mirror: Root::default(),
            component: None,
            element: None,
            element_shift: 0,
            state: AtomicU8::new(State::Loaded as u8),
            is_finalizable: false,
            has_finalizable_subclass: AtomicBool::new(false),
            supertypes: SupertypeTable::EMPTY,
            initializer: AtomicUsize::new(0),
            name: name.borrow(),
            flags,
            loader,
            module: loader.module_of(package_of(name.borrow())),
            depth: superclass.map_or(0, |superclass| superclass.depth + 1),
            height: interfaces.iter().copied().chain(superclass).map(|above| above.height + 1).max().unwrap_or(0),
            superclass,
            interfaces,
            all_interfaces: all_interfaces.into(),
            fields: &[],
            methods: &[],
            is_hidden,
            is_trusted,
            primitive: None,
            fields_end: HEADER_SIZE as u32,
            statics: (0, 0),
            vtable_length: vtable_length as u32,
            members: Members::default(),
            file,
            resolved: OnceLock::new(),
            links: Mutex::default(),
            selectors: Mutex::default(),
            hot_codes: Mutex::default(),
            array_class: OnceLock::new(),
            reassigns_final_statics: OnceLock::new(),
            nest_host: OnceLock::new(),
            bootstrap_methods: OnceLock::new(),
            _owned: [name, bytes],
        };
        let mut draft = Draft::place(class)?;
        let class = draft.edit();
        adjust(class);
        class.supertype_slot = slot_for(class);
        class.supertypes = SupertypeTable::of(class);
        let inherited = superclass.map_or(&[][..], Class::used_vtable);
        class.vtable().iter().zip(inherited).for_each(|(own, inherited)| own.store(inherited.load(Relaxed), Relaxed));
        Some(draft)
    }

    /// Makes the class, which nothing refers to yet.
    pub(crate) fn build(self) -> std::result::Result<Draft, Failure> {
        let mut draft = self.place(|_| ()).ok_or_else(Failure::out_of_metaspace)?;
        let shared = draft.class();
        draft.edit().add_fields(shared)?;
        draft.edit().add_methods(shared)?;
        Ok(draft)
    }
}

impl Class {
    fn malformed(&self) -> Failure {
        Failure::new(exceptions::CLASS_FORMAT, format_args!("{self} has a member with a malformed name or descriptor"))
    }

    fn used_vtable(&self) -> &[AtomicU32] {
        let vtable = self.vtable();
        &vtable[..vtable.partition_point(|slot| slot.load(Relaxed) != 0)]
    }

    fn add_fields(&mut self, shared: &'static Class) -> std::result::Result<(), Failure> {
        let mut fields = Vec::with_capacity(self.file.fields.len());
        let add = |fields: &mut Vec<Field>, name, descriptor, flags: AccessFlags| {
            let (element, position) = (FieldType::parse(descriptor)?.element_type(), fields.len() as u32);
            let offset =
                Offset { owner: shared.address(), bytes: 0, element, is_static: flags.contains(AccessFlags::STATIC) };
            fields.push(Field { class: shared, name, descriptor, offset, position, flags, element });
            Some(())
        };
        for member in &self.file.fields {
            let texts = self.pool().utf8(member.name).ok().zip(self.pool().utf8(member.descriptor).ok());
            texts
                .and_then(|(name, descriptor)| add(&mut fields, name, descriptor, member.flags))
                .ok_or_else(|| self.malformed())?;
        }
        for (class, name, descriptor) in INJECTED_FIELDS {
            let is_missing = || !fields.iter().any(|field| field.name == name.as_bytes());
            if class.as_bytes() == self.name && self.loader.is_boot() && is_missing() {
                add(&mut fields, name.as_bytes(), descriptor.as_bytes(), AccessFlags::PRIVATE);
            }
        }
        let is_reference = |field: &Field| field.element == ElementType::Reference;
        let start = self.superclass.map_or(self.fields_end, |superclass| superclass.fields_end);
        self.fields_end = lay_out(&mut fields, start, |field| !field.is_static());
        let mirror_size = &universe().mirror_size;
        if self.name == b"java/lang/Class" && self.loader.is_boot() {
            mirror_size.store(self.fields_end.next_multiple_of(8), Relaxed);
        }
        if fields.iter().any(Field::is_static) {
            assert_ne!(mirror_size.load(Relaxed), 0, "no class with statics is loaded before java.lang.Class");
            let start = mirror_size.load(Relaxed) + MIRROR_STATICS_OFFSET as u32;
            let references_end = lay_out(&mut fields, start, |field| field.is_static() && is_reference(field));
            let end = lay_out(&mut fields, references_end, |field| field.is_static() && !is_reference(field));
            self.statics = (end.next_multiple_of(8), (references_end - start) >> shift_of(ElementType::Reference));
        }
        let mut references = self.superclass.map_or(Vec::new(), |superclass| superclass.layout.references().to_vec());
        let own = fields.iter().filter(|field| !field.is_static() && is_reference(field));
        references.extend(own.map(|field| field.offset.bytes));
        let fields = &*meta::place_all(fields.into_iter()).ok_or_else(Failure::out_of_metaspace)?;
        self.fields = fields;
        let hash = |&position: &u32| widen(hash_of(fields[position as usize].name));
        self.members.fields.reserve(fields.len(), hash);
        (0..fields.len() as u32)
            .for_each(|position| _ = self.members.fields.insert_unique(hash(&position), position, hash));
        let references = meta::place_all(references.into_iter()).ok_or_else(Failure::out_of_metaspace)?;
        self.layout = Layout::new(self.instance_kind(), self.fields_end, references);
        Ok(())
    }

    /// How the collector treats instances.
    fn instance_kind(&self) -> Kind {
        let strength = match self.name {
            _ if !self.loader.is_boot() => None,
            b"java/lang/Class" => return Kind::Mirror,
            b"java/lang/ClassLoader" | b"jdk/internal/vm/Continuation" => return Kind::Owner,
            b"java/lang/ref/SoftReference" => Some(Strength::Soft),
            b"java/lang/ref/WeakReference" => Some(Strength::Weak),
            b"java/lang/ref/FinalReference" => Some(Strength::Final),
            b"java/lang/ref/PhantomReference" => Some(Strength::Phantom),
            _ => None,
        };
        let offset = |name| {
            self.superclasses().find_map(|class| class.field_named(name)).map_or(0, |field| field.offset.bytes as u16)
        };
        let fields =
            || ReferenceFields { referent: offset("referent"), next: offset("next"), timestamp: offset("timestamp") };
        match strength {
            Some(strength) => Kind::Reference(strength, fields()),
            None => self.superclass.map_or(Kind::Instance, |superclass| superclass.layout.kind()),
        }
    }

    fn add_methods(&mut self, shared: &'static Class) -> std::result::Result<(), Failure> {
        let made = self.file.methods.iter().enumerate().map(|(position, member)| Method::new(shared, position, member));
        let mut methods = Vec::with_capacity(made.len());
        for method in made {
            methods.push(method.ok_or_else(|| self.malformed())?);
        }
        let methods = meta::place_all(methods.into_iter()).ok_or_else(Failure::out_of_metaspace)?;
        let mut next_slot = self.used_vtable().len() as u32;
        let mut virtuals = methods.iter_mut().filter(|method| method.is_virtual() && !shared.is_interface());
        let outcome = virtuals.try_for_each(|method| shared.add_to_vtable(method, &mut next_slot));
        let methods = &*methods;
        self.methods = methods;
        let hash = |&position: &u32| widen(methods[position as usize].hash);
        self.members.methods.reserve(methods.len(), hash);
        (0..methods.len() as u32)
            .for_each(|position| _ = self.members.methods.insert_unique(hash(&position), position, hash));
        self.is_finalizable = match self.declared_method("finalize", "()V").filter(|method| method.is_virtual()) {
            Some(finalize) => finalize.body().is_none_or(|body| body.bytecode.len() > 1),
            None => self.superclass.is_some_and(Class::is_finalizable),
        };
        outcome
    }

    /// Puts `method` in the slot of each method that it overrides (JVMS §5.4.5), and gives it a slot to be called through.
    fn add_to_vtable(&self, method: &mut Method, next_slot: &mut u32) -> std::result::Result<(), Failure> {
        let mut own_slot = None;
        for above in self.superclasses().skip(1).filter_map(|class| class.method_like(method)) {
            if above.can_be_overridden_in(self) && above.flags.contains(AccessFlags::FINAL) {
                let signature =
                    classfile::mutf8::to_string_lossy(&[above.name, above.descriptor].concat()).into_owned();
                let message = format_args!("class {self} overrides final method {}.{signature}", above.class);
                return Err(Failure::new(exceptions::INCOMPATIBLE_CLASS_CHANGE, message));
            }
            let Some(slot) = above.vtable_index() else { continue };
            // What has been in the slot, nearest first. Each overrides the next, so overriding one overrides the rest.
            let occupants = || self.superclasses().skip(1).map_while(|class| class.vtable_entry(slot));
            // As on HotSpot, a class from before Java 7 overrides only the nearest.
            let reach = if self.file.version.major >= classfile::major::JAVA_7 { usize::MAX } else { 1 };
            let Some(overridden) = occupants().take(reach).find(|it| it.can_be_overridden_in(self)) else { continue };
            if overridden.class.loader != self.loader {
                universe().constraints.impose(method.descriptor, self.loader, overridden.class.loader)?;
            }
            self.vtable()[slot as usize].store(method.address(), Relaxed);
            // Fewer methods override a package-private one than override what it overrides, so it shares no slot.
            if method.is_inherited_anywhere() {
                own_slot.get_or_insert(slot);
            }
        }
        if own_slot.is_none() && !method.is_statically_bound() {
            self.vtable()[*next_slot as usize].store(method.address(), Relaxed);
            own_slot = Some(std::mem::replace(next_slot, *next_slot + 1));
        }
        method.vtable_index = own_slot.unwrap_or(method.vtable_index);
        Ok(())
    }

    /// Shows the class to the collector. From here on `holder`, if there is one, keeps it loaded.
    pub(crate) fn register(&'static self, holder: Option<crate::Object>) {
        self.holder().set(holder);
        universe().classes.lock().insert(self);
    }

    /// Makes the class of a primitive type, or of `void`.
    pub(crate) fn primitive(name: &str, element: Option<ElementType>) -> Option<&'static Class> {
        let outline = Outline::without_file(name.as_bytes().into(), AccessFlags::PUBLIC, universe().boot_loader);
        let class =
            outline.place(|class| (class.primitive, class.module) = (Some(element), universe().java_base))?.keep();
        class.advance_to(State::Initialized);
        class.register(None);
        Some(class)
    }

    /// The class of arrays of this type, if that has been made.
    #[inline]
    pub fn existing_array_class(&self) -> Option<&'static Class> {
        self.array_class.get().copied()
    }
}
