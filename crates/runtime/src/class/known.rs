//! The JDK's classes and fields that the runtime itself uses, and the fields that it adds to them.

use classfile::ElementType;

use crate::{Class, Field, Offset};

pub(crate) const CONTINUATION: &str = "jdk/internal/vm/Continuation";

/// Fields that the VM adds to the JDK's classes, unless they declare them: class, name and descriptor.
/// Reflection does not show them.
pub(crate) const INJECTED_FIELDS: &[(&str, &str, &str)] = &[
    ("java/lang/Class", "vmClass", "I"),
    ("java/lang/Class", "protectionDomain", "Ljava/security/ProtectionDomain;"),
    ("java/lang/Class", "signers", "[Ljava/lang/Object;"),
    ("java/lang/ClassLoader", "vmLoader", "J"),
    ("java/lang/Module", "vmModule", "J"),
    ("java/lang/invoke/MemberName", "vmindex", "J"),
    ("java/lang/invoke/ResolvedMethodName", "vmtarget", "I"),
    ("java/lang/invoke/ResolvedMethodName", "vmholder", "Ljava/lang/Class;"),
    (CONTINUATION, "vmFrames", "J"),
    ("java/lang/VirtualThread", "vmMonitor", "Ljava/lang/Object;"),
    ("java/lang/VirtualThread", "vmInWait", "Z"),
    ("java/lang/VirtualThread", "vmPlace", "J"),
];

/// What is loaded before any Java code runs. A field that some JDK lacks is an `Option`.
#[expect(missing_docs, reason = "each is named after the class or the field")]
pub struct Known {
    pub object: &'static Class,
    pub object_array: &'static Class,
    pub class: &'static Class,
    pub string: &'static Class,
    pub throwable: &'static Class,
    pub cloneable: &'static Class,
    pub out_of_memory_error: &'static Class,
    pub stack_overflow_error: &'static Class,
    pub void: &'static Class,
    pub(crate) primitives: Vec<(&'static Class, &'static Class)>,
    pub string_value: Offset,
    pub string_coder: Offset,
    pub(crate) class_vm_class: Offset,
    pub class_loader: Offset,
    pub class_module: Offset,
    pub class_component_type: Offset,
    pub class_protection_domain: Offset,
    pub class_data: Offset,
    pub class_modifiers: Option<Offset>,
    pub class_primitive: Option<Offset>,
    pub(crate) loader_vm_loader: Offset,
    pub loader_unnamed_module: Offset,
    pub loader_parallel_lock_map: Offset,
    pub loader_name_and_id: Offset,
    pub(crate) module_vm_module: Offset,
    pub throwable_message: Offset,
    pub throwable_cause: Offset,
    pub throwable_backtrace: Offset,
    pub throwable_depth: Offset,
    pub reference_referent: Offset,
    pub reference_discovered: Offset,
    pub soft_clock: &'static Field,
    pub thread_name: Offset,
    pub thread_eetop: Offset,
    pub thread_interrupted: Offset,
    /// From JDK 21 on, `threadStatus`, `daemon`, `priority` and `group` are in the object in this field.
    pub thread_holder: Option<Offset>,
    pub thread_status: Offset,
}

impl Known {
    /// The class `int`, `long` and so on.
    pub fn primitive(&self, element: ElementType) -> &'static Class {
        self.primitives[element as usize].0
    }

    /// The class `int[]`, `long[]` and so on.
    pub fn primitive_array(&self, element: ElementType) -> &'static Class {
        self.primitives[element as usize].1
    }
}
