//! A class's tables of 32-bit addresses: its vtable, its interface table, and what its constants have resolved to.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use classfile::{ConstantIndex, Tag};
use parking_lot::Mutex;

use super::meta;
use crate::{Class, Field, Method, Selector};

/// An open-addressing table from selectors to methods. Readers take no lock.
pub(crate) struct InterfaceTable {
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
    pub(super) fn get(&self, selector: u32) -> Option<&'static Method> {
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

    pub(super) fn insert(&self, selector: &Selector, method: &Method) -> Option<()> {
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
    pub(crate) fn vtable_entry(&self, index: u32) -> Option<&'static Method> {
        let address = self.vtable().get(index as usize)?.load(Relaxed);
        // SAFETY: a slot that is in use has a method of this class or a superclass.
        (address != 0).then(|| unsafe { Method::at(address) })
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
}

impl Class {
    #[inline]
    fn resolved_address(&self, index: ConstantIndex, tags: &[Tag]) -> Option<u32> {
        let address = self.existing_cell(index)?.0.load(Acquire);
        (address != 0 && tags.contains(&self.pool().tag(index)?)).then_some(address)
    }

    /// What a `Class` constant has been resolved to.
    #[inline]
    pub fn resolved_class(&self, index: ConstantIndex) -> Option<&'static Class> {
        // SAFETY: a cell holds the address of what its constant's tag calls for, which the class keeps loaded.
        self.resolved_address(index, &[Tag::Class]).map(|address| unsafe { Class::at(address) })
    }

    /// What a `Fieldref` has been resolved to.
    #[inline]
    pub fn resolved_field(&self, index: ConstantIndex) -> Option<&'static Field> {
        // SAFETY: a cell holds the address of what its constant's tag calls for, which the class keeps loaded.
        self.resolved_address(index, &[Tag::Fieldref]).map(|address| unsafe { Field::at(address) })
    }

    /// What a `Methodref` or `InterfaceMethodref` has been resolved to.
    #[inline]
    pub fn resolved_method(&self, index: ConstantIndex) -> Option<&'static Method> {
        let address = self.resolved_address(index, &[Tag::Methodref, Tag::InterfaceMethodref])?;
        // SAFETY: a cell holds the address of what its constant's tag calls for, which the class keeps loaded.
        Some(unsafe { Method::at(address) })
    }
}
