//! Making objects.

use classfile::ElementType;
use heap::{HEADER_SIZE, Ref};

use crate::{Class, Object, Primitive, Result, Thread, Value, exceptions, vm};

/// HotSpot's longest array.
const MAX_ARRAY_LENGTH: usize = i32::MAX as usize - 2;

impl Thread {
    #[inline(always)]
    fn with_tlab<T>(&self, work: impl FnOnce(&mut heap::Tlab) -> T) -> T {
        // SAFETY: one thread uses the buffer at a time, and no closure passed here reaches it again.
        work(unsafe { &mut *self.tlab.get() })
    }

    pub(crate) fn room_in_tlab(&self) -> usize {
        self.with_tlab(|tlab| tlab.end - tlab.top)
    }

    pub(crate) fn retire_tlab(&self) {
        self.count(|counted| counted.allocated -= self.room_in_tlab());
        self.with_tlab(heap::Tlab::retire);
    }

    /// Makes an instance if the allocation buffer has room. `class` is initialised and concrete.
    #[inline(always)]
    pub fn try_new_instance(&self, class: &Class) -> Option<Ref> {
        let object = self.with_tlab(|tlab| tlab.allocate(class.layout.instance_size()))?;
        // SAFETY: the memory was just allocated with this class's size.
        unsafe { object.initialize(&class.layout) };
        Some(object)
    }

    /// Makes an array of `class` if the allocation buffer has room, which it never has for a negative length.
    #[inline(always)]
    pub fn try_new_array(&self, class: &Class, length: u32) -> Option<Ref> {
        let array = self.with_tlab(|tlab| tlab.allocate(heap::array_size(class.element_shift(), length)))?;
        // SAFETY: the memory was just allocated for that many elements.
        unsafe { array.initialize_array(&class.layout, length) };
        Some(array)
    }

    /// Takes `bytes` of zeroed memory, collecting if need be, and lets `initialize` write the header.
    pub(crate) fn allocate(&self, bytes: usize, initialize: impl Fn(Ref)) -> Result<Object> {
        let attempt = || {
            let room = self.room_in_tlab();
            let memory = self.with_tlab(|tlab| vm().heap.allocate(tlab, bytes))?;
            self.count(|counted| counted.allocated = counted.allocated + bytes + self.room_in_tlab() - room);
            initialize(memory);
            self.handle(memory)
        };
        self.stress_collector();
        let object = attempt().or_else(|| self.collect_until(bytes, attempt));
        object.ok_or_else(|| self.throw_out_of_memory("Java heap space"))
    }

    /// Makes an instance with all fields zero. The class is concrete, and the caller has initialised it.
    pub fn new_instance(&self, class: &'static Class) -> Result<Object> {
        // SAFETY: the memory has this class's size.
        self.allocate(class.layout.instance_size(), |memory| unsafe { memory.initialize(&class.layout) })
    }

    /// `new`: initialises `class`, makes an instance and runs the constructor that has `descriptor`.
    pub fn construct(&self, class: &'static Class, descriptor: &str, arguments: &[Value]) -> Result<Object> {
        class.initialize(self)?;
        let constructor = class.declared_method("<init>", descriptor);
        let constructor = constructor
            .ok_or_else(|| self.throw(exceptions::NO_SUCH_METHOD, format_args!("{class}.<init>{descriptor}")))?;
        let object = self.new_instance(class)?;
        self.call(constructor, &[&[object.into()], arguments].concat())?;
        Ok(object)
    }

    /// Makes an array whose own class is `class`.
    pub fn new_array(&self, class: &'static Class, length: usize) -> Result<Object> {
        if length > MAX_ARRAY_LENGTH {
            return Err(self.throw_out_of_memory("Requested array size exceeds VM limit"));
        }
        let bytes = heap::array_size(class.element_shift(), length as u32);
        // SAFETY: the memory has room for that many elements.
        self.allocate(bytes, |memory| unsafe { memory.initialize_array(&class.layout, length as u32) })
    }

    /// Checks a length that Java code gave.
    pub fn array_length(&self, length: i32) -> Result<usize> {
        usize::try_from(length).map_err(|_| self.throw(exceptions::NEGATIVE_ARRAY_SIZE, length))
    }

    /// `multianewarray`: makes an array of `class` with its first `lengths.len()` dimensions filled in.
    pub fn new_multi_array(&self, class: &'static Class, lengths: &[i32]) -> Result<Object> {
        lengths.iter().try_for_each(|&length| self.array_length(length).map(drop))?;
        let array = self.new_array(class, lengths[0] as usize)?;
        if let Some(component) = class.component().filter(|_| lengths.len() > 1) {
            for index in 0..array.length() {
                self.scope(|| self.new_multi_array(component, &lengths[1..]).map(|row| array.set_element(index, row)))?;
            }
        }
        Ok(array)
    }

    /// Makes an array of `component` references from `elements`.
    pub fn new_object_array(&self, component: &'static Class, elements: &[Option<Object>]) -> Result<Object> {
        let array = self.new_array(component.array_class(self)?, elements.len())?;
        elements.iter().enumerate().for_each(|(index, &element)| array.set_element(index, element));
        Ok(array)
    }

    /// Makes a primitive array from `elements`.
    pub fn new_primitive_array<T: Primitive + Sync>(&self, elements: &[T]) -> Result<Object> {
        let array = self.new_array(vm().known().primitive_array(T::TYPE), elements.len())?;
        array.with_elements(|copy| copy.copy_from_slice(elements));
        Ok(array)
    }

    /// Makes a `byte[]`.
    pub fn new_byte_array(&self, bytes: &[u8]) -> Result<Object> {
        let array = self.new_array(vm().known().primitive_array(ElementType::Byte), bytes.len())?;
        array.with_bytes(|copy| copy.copy_from_slice(bytes));
        Ok(array)
    }

    /// Makes a shallow copy. The caller has checked that the object is `Cloneable`.
    pub fn clone_object(&self, object: Object) -> Result<Object> {
        let class = object.class();
        let copy = if class.is_array() { self.new_array(class, object.length())? } else { self.new_instance(class)? };
        let bytes = object.raw().size() - HEADER_SIZE;
        // SAFETY: both objects have the same size and layout, and the cards cover the references that are copied.
        unsafe {
            object.raw().pointer::<u8>(HEADER_SIZE).copy_to_nonoverlapping(copy.raw().pointer(HEADER_SIZE), bytes);
            if !copy.raw().is_young() && bytes > 0 {
                heap::mark_cards(copy.raw().address() + HEADER_SIZE, bytes);
            }
        }
        // No constructor runs on a copy.
        crate::finalization::register(self, copy)?;
        Ok(copy)
    }
}
