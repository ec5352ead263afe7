//! `java.lang.invoke`, and the instructions and constants that rest on it (JVMS §5.4.3.5, §5.4.3.6).
//!
//! The library does the general work: it runs bootstrap methods and writes the bytecode behind method handles. It
//! names fields and methods to the VM by `MemberName`s, which [`member_name`] resolves.
//!
//! Starting that machinery takes tens of milliseconds, and each call through it passes several adapters. So for the
//! bootstrap methods that `javac` uses, the VM writes a class with the same effect itself: see `lambda`,
//! `concat`, `record` and `switch`. Whatever is unusual or wrong about a call site leaves it to the library,
//! which then raises the errors. [`accessor`] does the same for the method handles behind reflection.

pub mod accessor;
mod bootstrap;
mod concat;
mod lambda;
pub mod member_name;
mod polymorphic;
mod record;
mod spin;
mod switch;

use bootstrap::Specifier;
use classfile::{ConstantIndex, MemberRef, ReferenceKind};
use runtime::{CallSite, Class, Method, Native, Result, Thread, Thrown, exceptions};

pub use bootstrap::make_constant;
pub use member_name::resolved_method_in;
pub use polymorphic::link_polymorphic;

/// The body of a native method that no table can list by name.
pub fn unlisted_native(method: &Method) -> Option<Native> {
    concat::native_of(method.class.name).or_else(|| polymorphic::access_mode_body(method))
}

/// The natives of this crate.
pub const TABLES: &[&[bridge::ClassNatives]] = &[member_name::NATIVES, polymorphic::NATIVES, accessor::NATIVES];

type Linker = fn(&Thread, &Specifier) -> Attempt<CallSite>;

/// The bootstrap methods that the VM stands in for: class, name, and the descriptor from the third parameter on.
const LINKERS: &[(&str, &str, &str, Linker)] = &[
    (
        "java/lang/invoke/LambdaMetafactory",
        "metafactory",
        "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;\
         Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;",
        lambda::link,
    ),
    ("java/lang/invoke/LambdaMetafactory", "altMetafactory", ANY_ARGUMENTS, lambda::link_with_options),
    (
        "java/lang/invoke/StringConcatFactory",
        "makeConcatWithConstants",
        "Ljava/lang/invoke/MethodType;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;",
        concat::link,
    ),
    (
        "java/lang/runtime/ObjectMethods",
        "bootstrap",
        "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/invoke/MethodHandle;)\
         Ljava/lang/Object;",
        record::link,
    ),
    ("java/lang/runtime/SwitchBootstraps", "typeSwitch", ANY_ARGUMENTS, switch::link_on_types),
    ("java/lang/runtime/SwitchBootstraps", "enumSwitch", ANY_ARGUMENTS, switch::link_on_enum),
];
const FIRST_PARAMETERS: &str = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
const ANY_ARGUMENTS: &str = "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;";

/// Why the VM did not link a call site itself.
enum Declined {
    /// It is not what `javac` writes.
    Unusual,
    /// An exception is pending.
    Thrown,
}

type Attempt<T> = std::result::Result<T, Declined>;

impl From<Thrown> for Declined {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

impl From<classfile::Error> for Declined {
    fn from(_: classfile::Error) -> Self {
        Self::Unusual
    }
}

/// Declines unless `condition` holds.
fn require(condition: bool) -> Attempt<()> {
    if condition { Ok(()) } else { Err(Declined::Unusual) }
}

fn link_directly(thread: &Thread, site: &Specifier) -> Attempt<CallSite> {
    let (kind, _, MemberRef { class_name, name, descriptor, .. }) = site.handle(site.bootstrap_method)?;
    let rest = descriptor.strip_prefix(FIRST_PARAMETERS.as_bytes()).filter(|_| kind == ReferenceKind::InvokeStatic);
    let wanted = [class_name, name, rest.ok_or(Declined::Unusual)?];
    let linker = LINKERS.iter().find(|linker| [linker.0, linker.1, linker.2].map(str::as_bytes) == wanted);
    linker.ok_or(Declined::Unusual)?.3(thread, site)
}

/// Links an `invokedynamic` instruction of `class`.
pub fn link_call_site(thread: &Thread, class: &'static Class, index: ConstantIndex) -> Result<CallSite> {
    let site = Specifier::read(thread, class, index)?;
    match link_directly(thread, &site) {
        Ok(linked) => Ok(linked),
        Err(Declined::Thrown) if exceptions::catch(thread, exceptions::LINKAGE).is_none() => Err(Thrown),
        Err(_) => {
            log::debug!("leaving call site {index} of {class} to the library");
            site.link_by_library(thread)
        }
    }
}
