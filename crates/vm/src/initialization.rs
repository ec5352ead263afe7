//! Creating the VM, and having the library initialise itself.
//!
//! The library initialises itself in three phases: system properties and the standard streams, then the module
//! system, then the application's class loader. Before those, the VM makes by hand what every Java method takes for
//! granted: the thread that it runs in, and that thread's group.

use std::fmt;

use bridge::lifecycle;
use classloader::Jdk;
use heap::Heap;
use runtime::{Hooks, KnownMethod, Options, Result, Thread, Universe, Value, Vm, exceptions, loading, vm};

pub(crate) static INIT_PHASE_1: KnownMethod = KnownMethod::new("java/lang/System", "initPhase1", "()V");
static INIT_PHASE_2: KnownMethod = KnownMethod::new("java/lang/System", "initPhase2", "(ZZ)I");
pub(crate) static INIT_PHASE_3: KnownMethod = KnownMethod::new("java/lang/System", "initPhase3", "()V");

/// Why the VM did not start. `java` prints this on standard output, and exits with status 1.
#[derive(Debug)]
pub enum BootError {
    /// The VM's own part failed, for this reason.
    Vm(String),
    /// The module system refused its configuration, and the library has printed why.
    Reported,
}

impl fmt::Display for BootError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Vm(cause) => writeln!(formatter, "Error occurred during initialization of VM\n{cause}"),
            Self::Reported => Ok(()),
        }
    }
}

impl std::error::Error for BootError {}

/// Creates the VM, empty or from a snapshot, and attaches the calling thread.
pub(crate) fn create_vm(
    options: Options,
    jdk: Jdk,
    hooks: Hooks,
    restored: Option<(&'static Universe, std::io::Result<Heap>)>,
) -> std::result::Result<&'static Thread, BootError> {
    let image = jdk.image().map_err(|error| BootError::Vm(error.to_string()))?;
    let (universe, heap) = restored.unwrap_or_else(|| (Universe::empty(), Heap::new(options.heap())));
    let heap =
        heap.map_err(|error| BootError::Vm(format!("Could not reserve enough space for object heap: {error}")))?;
    Vm::create(options, jdk, image, heap, universe, hooks);
    let attachment = vm().threads.register(vm().options.stack_size, None);
    Ok(attachment.ok_or_else(|| BootError::Vm("Could not reserve the main thread's stack".into()))?.enter())
}

/// Returns whether the module system accepted its options.
pub(crate) fn initialize_library(thread: &Thread) -> Result<bool> {
    let initialize =
        |names: &[&str]| names.iter().try_for_each(|name| loading::boot_class(thread, name)?.initialize(thread));
    jni::load_libjava(thread)?;
    initialize(&["java/lang/String", "java/lang/System", "java/lang/Class"])?;
    set_unsafe_constants(thread)?;
    lifecycle::create_main_thread(thread)?;
    // These tell other packages how to reach their internals, or start the threads that process references.
    initialize(&["java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer"])?;
    INIT_PHASE_1.call(thread, &[])?;
    // There may be no room to initialise these when they are needed.
    initialize(&[exceptions::OUT_OF_MEMORY, exceptions::STACK_OVERFLOW])?;
    initialize(&[
        "java/lang/invoke/MethodHandle",
        "java/lang/invoke/MemberName",
        "java/lang/invoke/MethodHandleNatives",
    ])?;
    let (to_stderr, with_stack_trace) = (false, log::log_enabled!(log::Level::Debug));
    if INIT_PHASE_2.call(thread, &[to_stderr.into(), with_stack_trace.into()])?.int() != 0 {
        return Ok(false);
    }
    INIT_PHASE_3.call(thread, &[]).map(|_| true)
}

/// Overwrites the placeholders that the class's initialiser stores.
fn set_unsafe_constants(thread: &Thread) -> Result<()> {
    let class = loading::boot_class(thread, "jdk/internal/misc/UnsafeConstants")?;
    class.initialize(thread)?;
    let constants: [(&str, Value); 4] = [
        ("ADDRESS_SIZE0", (size_of::<usize>() as i32).into()),
        ("PAGE_SIZE", (os::memory::page_size() as i32).into()),
        ("BIG_ENDIAN", cfg!(target_endian = "big").into()),
        ("UNALIGNED_ACCESS", true.into()),
    ];
    for (name, value) in constants {
        let field =
            class.field_named(name).ok_or_else(|| exceptions::throw(thread, exceptions::NO_SUCH_FIELD, name))?;
        class.mirror(thread)?.set_field(field, value);
    }
    Ok(())
}
