//! `AccessController` on JDK 17 and 21: the protection domains of the code on the stack.

use bridge::{ClassNatives, natives, nothing};
use runtime::{Class, KnownClass, KnownField, Object, Result, Thread, allocate, vm};

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/security/AccessController" {
        "getProtectionDomain" => domain_of,
        "getStackAccessControlContext" => stack_context,
        "getInheritedAccessControlContext" => inherited_context,
        "ensureMaterializedForStackWalk" => nothing,
    }
};

const CONTEXT_CLASS: &str = "java/security/AccessControlContext";
static DOMAIN: KnownClass = KnownClass::new("java/security/ProtectionDomain");
static CONTEXT: KnownClass = KnownClass::new(CONTEXT_CLASS);
static DOMAINS: KnownField = KnownField::new(CONTEXT_CLASS, "context");
static PRIVILEGED_CONTEXT: KnownField = KnownField::new(CONTEXT_CLASS, "privilegedContext");
static IS_PRIVILEGED: KnownField = KnownField::new(CONTEXT_CLASS, "isPrivileged");
static IS_AUTHORIZED: KnownField = KnownField::new(CONTEXT_CLASS, "isAuthorized");
static INHERITED: KnownField = KnownField::new("java/lang/Thread", "inheritedAccessControlContext");

fn domain_of(thread: &Thread, class: &Class) -> Option<Object> {
    class.existing_mirror(thread)?.get_object(thread, vm().known().class_protection_domain)
}

/// The domains up to the caller of the innermost `doPrivileged`. Null stands for a stack of the JDK's own code.
fn stack_context(thread: &Thread) -> Result<Option<Object>> {
    let mut domains = Vec::new();
    let mut privileged = None;
    for activation in thread.activations() {
        let mut class = activation.method.class;
        if activation.method.name == b"executePrivileged" && class.name == b"java/security/AccessController" {
            // Its parameters are the action, a context and the caller.
            privileged = Some(activation.reference(thread, 1));
            class = activation.reference(thread, 2).map_or(class, Class::of_mirror);
        }
        let domain = domain_of(thread, class);
        if domain.is_some() && !domains.contains(&domain) {
            domains.push(domain);
        }
        if privileged.is_some() {
            break;
        }
    }
    if domains.is_empty() && privileged == Some(None) {
        return Ok(None);
    }
    let context = allocate::new_instance(thread, CONTEXT.initialized(thread)?)?;
    if !domains.is_empty() {
        DOMAINS.write(thread, context, allocate::new_object_array(thread, DOMAIN.get(thread)?, &domains)?)?;
    }
    PRIVILEGED_CONTEXT.write(thread, context, privileged.flatten())?;
    IS_PRIVILEGED.write(thread, context, privileged.is_some())?;
    IS_AUTHORIZED.write(thread, context, true)?;
    Ok(Some(context))
}

fn inherited_context(thread: &Thread) -> Result<Option<Object>> {
    thread.current_object().map_or(Ok(None), |object| Ok(INHERITED.read(thread, object)?.object()))
}
