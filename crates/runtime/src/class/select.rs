//! Which method a virtual or interface call runs (JVMS §5.4.5, §5.4.6).
//!
//! A class's methods are selected through its vtable, which is filled at loading. An interface's methods are
//! selected at their first call on each class, and the result is kept in that class's hash table.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use classfile::AccessFlags;
use parking_lot::Mutex;

use super::method::NOT_VIRTUAL;
use crate::{Assumption, Class, Failure, Method, Thread, exceptions, meta};

/// A method as it is called through one interface, or through a class that inherits it from one.
pub struct Selector {
    /// The type that the call names, which the receiver must have.
    pub interface: &'static Class,
    /// The resolved method.
    pub method: &'static Method,
}

meta::addressed!(Selector);

/// An open-addressing table from selectors to methods. Readers take no lock.
pub(super) struct InterfaceTable {
    /// The first entry to want each of these places. Finding one here saves a dependent load.
    near: [AtomicU64; NEAR_ENTRIES],
    /// The address of the entries, and above it the mask for a byte offset into them. An entry is the address of a
    /// selector, and above it that of a method.
    current: AtomicU64,
    /// Every table so far, since a reader may still be in an older one, and the number of entries in use.
    tables: Mutex<(Vec<&'static [AtomicU64]>, usize)>,
}

/// The executable is not position-independent, so this address too fits in 32 bits.
static NO_ENTRIES: AtomicU64 = AtomicU64::new(0);

const NEAR_ENTRIES: usize = 16;

#[inline(always)]
fn near_place_of(selector: u32) -> usize {
    selector as usize / size_of::<Selector>() % NEAR_ENTRIES
}

const ENTRY_SIZE: u32 = size_of::<AtomicU64>() as u32;

/// Where the search for a selector starts, in bytes. Selectors are 16 bytes apart at least.
#[inline(always)]
fn home_of(selector: u32) -> u32 {
    selector.wrapping_mul(0x9e37_79b1) >> 14
}

impl InterfaceTable {
    pub(super) fn new() -> Self {
        Self {
            near: Default::default(),
            current: AtomicU64::new(&raw const NO_ENTRIES as u64),
            tables: Mutex::default(),
        }
    }

    #[inline(always)]
    fn get(&self, selector: u32) -> Option<&'static Method> {
        let current = self.current.load(Acquire);
        let (entries, mask) = (current as u32 as usize, (current >> 32) as u32);
        let mut position = home_of(selector);
        loop {
            // SAFETY: the mask keeps the offset within the table, and tables last as long as the class.
            let entry = unsafe { &*((entries + (position & mask) as usize) as *const AtomicU64) }.load(Acquire);
            if entry as u32 == selector {
                // SAFETY: the method belongs to a supertype of the class.
                return Some(unsafe { Method::at((entry >> 32) as u32) });
            }
            if entry == 0 {
                return None;
            }
            position += ENTRY_SIZE;
        }
    }

    fn insert(&self, selector: &Selector, method: &Method) -> Option<()> {
        let mask = |table: &[AtomicU64]| (table.len() as u32 - 1) * ENTRY_SIZE;
        let put = |table: &[AtomicU64], entry: u64| {
            let home = (home_of(entry as u32) & mask(table)) / ENTRY_SIZE;
            let free = table.iter().cycle().skip(home as usize).find(|slot| slot.load(Relaxed) == 0);
            free.expect("tables are at most a third full").store(entry, Release);
        };
        let (tables, count) = &mut *self.tables.lock();
        let mut table = tables.last().copied().unwrap_or_default();
        if (*count + 1) * 3 > table.len() {
            let larger = &*meta::place_all((0..(table.len() * 2).max(8)).map(|_| AtomicU64::new(0)))?;
            table
                .iter()
                .map(|slot| slot.load(Relaxed))
                .filter(|&entry| entry != 0)
                .for_each(|entry| put(larger, entry));
            self.current.store(u64::from(mask(larger)) << 32 | larger.as_ptr() as u64, Release);
            tables.push(larger);
            table = larger;
        }
        let entry = u64::from(method.address()) << 32 | u64::from(selector.address());
        put(table, entry);
        _ = self.near[near_place_of(selector.address())].compare_exchange(0, entry, Release, Relaxed);
        *count += 1;
        Some(())
    }

    /// # Safety
    /// The table is never used again.
    pub(super) unsafe fn free(&self) {
        // SAFETY: the caller's promise.
        self.tables.lock().0.iter().for_each(|&table| unsafe { meta::free_all(table) });
    }
}

impl Method {
    /// Its position in vtables, if a subclass could override it or it overrides a method.
    pub fn vtable_index(&self) -> Option<u32> {
        (self.vtable_index != NOT_VIRTUAL).then_some(self.vtable_index)
    }

    pub(super) fn is_virtual(&self) -> bool {
        !self.is_static() && !self.is_private() && !self.name.starts_with(b"<")
    }

    pub(super) fn is_inherited_anywhere(&self) -> bool {
        self.flags.intersects(AccessFlags::PUBLIC | AccessFlags::PROTECTED)
    }

    /// Whether a method of `class` with the same name and descriptor overrides this one directly.
    pub(super) fn can_be_overridden_in(&self, class: &Class) -> bool {
        self.is_virtual() && (self.is_inherited_anywhere() || self.class.is_in_same_package(class))
    }
}

impl Class {
    #[inline(always)]
    pub(super) fn vtable(&self) -> &[AtomicU32] {
        // SAFETY: the class was placed with that many words after it.
        unsafe {
            std::slice::from_raw_parts((self.address() as usize + size_of::<Self>()) as _, self.vtable_length as usize)
        }
    }

    /// The method at a position in the vtable.
    ///
    /// # Safety
    /// `index` is the [`Method::vtable_index`] of a method of this class or a superclass.
    #[inline(always)]
    pub unsafe fn virtual_method(&self, index: u32) -> &'static Method {
        // SAFETY: the caller's promise; a subclass's vtable extends its superclass's.
        unsafe { Method::at(self.vtable().get_unchecked(index as usize).load(Relaxed)) }
    }

    /// The method at a position in the vtable, if that is long enough.
    pub(super) fn vtable_entry(&self, index: u32) -> Option<&'static Method> {
        let address = self.vtable().get(index as usize)?.load(Relaxed);
        // SAFETY: a slot that is in use has a method of this class or a superclass.
        (address != 0).then(|| unsafe { Method::at(address) })
    }

    /// Notes which methods this class overrides, before it has any instance, and drops code that took them for the
    /// only ones.
    pub(crate) fn note_overriding(&self, thread: &Thread) {
        let Some(superclass) = self.superclass else { return };
        for slot in 0..superclass.vtable_length {
            let overridden = superclass.vtable_entry(slot).filter(|&above| Some(above) != self.vtable_entry(slot));
            if let Some(overridden) = overridden {
                // An unchanged flag is not written, so that a page of the start-up cache stays shared.
                if !overridden.is_overridden() {
                    overridden.is_overridden.store(true, Release);
                }
                Assumption::not_overridden(overridden).revoke(thread);
            }
        }
    }

    /// The method that an earlier call through the selector at this address selected.
    #[inline(always)]
    pub fn cached_interface_method(&self, selector: u32) -> Option<&'static Method> {
        self.itable.get(selector)
    }

    /// [`Self::cached_interface_method`], if that takes no search.
    #[inline(always)]
    pub fn near_interface_method(&self, selector: u32) -> Option<&'static Method> {
        let entry = self.itable.near[near_place_of(selector)].load(Acquire);
        // SAFETY: the method belongs to a supertype of the class.
        (entry as u32 == selector).then(|| unsafe { Method::at((entry >> 32) as u32) })
    }

    /// The selector for calling `method` through this interface.
    pub fn selector(&'static self, method: &'static Method) -> Result<&'static Selector, Failure> {
        let mut selectors = self.selectors.lock();
        if let Some(selector) = selectors.get(&method) {
            return Ok(selector);
        }
        let selector = meta::place(Selector { interface: self, method }, 0).ok_or_else(Failure::out_of_metaspace)?;
        selectors.insert(method, selector);
        Ok(selector)
    }

    /// The method that a call through `selector` runs on an instance of this class.
    pub fn select_through(&self, selector: &'static Selector) -> Result<&'static Method, Failure> {
        if let Some(cached) = self.itable.get(selector.address()) {
            return Ok(cached);
        }
        let &Selector { interface, method } = selector;
        if !self.is_subtype_of(interface) {
            let message = format_args!("Class {self} does not implement the requested interface {interface}");
            return Err(Failure::new(exceptions::INCOMPATIBLE_CLASS_CHANGE, message));
        }
        let declared = || self.superclasses().find_map(|class| class.method_like(method).filter(|it| it.is_virtual()));
        let selected = match method.is_statically_bound().then_some(method).or_else(declared) {
            Some(selected) => selected,
            None => self.default_method(method)?.ok_or_else(|| self.lacks(method))?,
        };
        // Only `invokeinterface` minds what the selected method's access is.
        if interface.is_interface() && !selected.flags.intersects(AccessFlags::PUBLIC | AccessFlags::PRIVATE) {
            return Err(Failure::new(exceptions::ILLEGAL_ACCESS, format_args!("'{selected}'")));
        }
        if selected.is_abstract() {
            return Err(self.lacks(method));
        }
        self.itable.insert(selector, selected).ok_or_else(Failure::out_of_metaspace)?;
        Ok(selected)
    }

    /// The method that a virtual or interface call to `method` runs on an instance of this class.
    pub fn select(&self, method: &'static Method) -> Result<&'static Method, Failure> {
        if method.class.is_interface() && !method.is_statically_bound() {
            return self.select_through(method.class.selector(method)?);
        }
        assert!(self.is_subtype_of(method.class), "{self} has {method}");
        // SAFETY: the method is one of a superclass.
        Ok(method.vtable_index().map_or(method, |index| unsafe { self.virtual_method(index) }))
    }

    /// The superinterface methods with this signature that no other among them overrides (JVMS §5.4.3.3).
    pub(crate) fn maximally_specific(&self, hash: u32, name: &[u8], descriptor: &[u8]) -> Vec<&'static Method> {
        let declared =
            self.all_interfaces.iter().filter_map(|interface| interface.method_by_hash(hash, name, descriptor));
        let candidates: Vec<_> = declared.filter(|method| method.is_virtual()).collect();
        let is_overridden = |method: &Method| {
            candidates.iter().any(|&other| other != method && other.class.is_subtype_of(method.class))
        };
        candidates.iter().copied().filter(|method| !is_overridden(method)).collect()
    }

    /// The one maximally specific method like `method` that has a body.
    pub(crate) fn default_method(&self, method: &Method) -> Result<Option<&'static Method>, Failure> {
        let mut defaults = self.maximally_specific(method.hash, method.name, method.descriptor);
        defaults.retain(|method| !method.is_abstract());
        if defaults.len() < 2 {
            return Ok(defaults.pop());
        }
        let name = |method: &&Method| {
            classfile::mutf8::to_string_lossy(&[method.class.name, b".", method.name].concat()).into_owned()
        };
        let names = defaults.iter().map(name).collect::<Vec<_>>().join(" ");
        Err(Failure::new(exceptions::INCOMPATIBLE_CLASS_CHANGE, format_args!("Conflicting default methods: {names}")))
    }

    /// The `AbstractMethodError` for a call to `method` on an instance of this class.
    pub fn lacks(&self, method: &Method) -> Failure {
        let message = format!(
            "Receiver class {self} does not define or inherit an implementation of the resolved method '{}{}' of {} {}.",
            if method.is_abstract() { "abstract " } else { "" },
            Method::spell("", method.name, method.descriptor),
            method.class.kind_name(),
            method.class,
        );
        Failure::new(exceptions::ABSTRACT_METHOD, message)
    }

    /// `class`, `abstract class` or `interface`, for messages.
    pub fn kind_name(&self) -> &'static str {
        match (self.is_interface(), self.is_instantiable()) {
            (true, _) => "interface",
            (false, false) => "abstract class",
            (false, true) => "class",
        }
    }
}
