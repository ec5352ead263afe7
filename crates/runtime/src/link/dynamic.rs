//! Resolution whose result must be remembered for each use: call sites, dynamic constants, and errors (JVMS §5.4.3).

use classfile::{Bci, ConstantIndex, MemberRef};

use super::throwing;
use crate::class::meta;
use crate::failure::exceptions;
use crate::memory::{class_budget, exhaustion};
use crate::{CallSite, Class, Link, LinkKey, Method, Object, Result, Root, Thread, Thrown, vm};

/// Whether a call goes through an adapter that the library makes for its descriptor, and so may take an appendix.
pub fn is_linked_by_library(method: &MemberRef) -> bool {
    let is_access_mode = || {
        let prefixes: [&[u8]; 4] = [b"getAnd", b"set", b"compareAnd", b"weakCompareAnd"];
        matches!(method.name, b"get" | b"getVolatile" | b"getAcquire" | b"getOpaque")
            || prefixes.iter().any(|prefix| method.name.starts_with(prefix))
    };
    match method.class_name {
        b"java/lang/invoke/MethodHandle" => matches!(method.name, b"invoke" | b"invokeExact"),
        b"java/lang/invoke/VarHandle" => is_access_mode(),
        _ => false,
    }
}

impl Class {
    /// Remembers an outcome unless another thread was first, and returns the one that counts.
    pub(super) fn record_link(
        &self,
        thread: &Thread,
        key: LinkKey,
        target: Option<&'static Method>,
        value: Option<Object>,
        failed: bool,
    ) -> Result<&'static Link> {
        class_budget::with_metaspace(thread, || {
            let mut links = self.links.lock();
            if let Some(&earlier) = links.get(&key) {
                return Some(earlier);
            }
            let link =
                &*meta::place(Link { target, value: Root::default(), target_holder: Root::default(), failed }, 0)?;
            link.value.set(value);
            link.target_holder.set(target.and_then(|target| target.class.holder().get(thread)));
            links.insert(key, link);
            Some(link)
        })
    }

    /// Runs `attempt` unless an earlier one failed with a `LinkageError`, which is then thrown again.
    pub(super) fn repeating_errors<T>(
        &self,
        thread: &Thread,
        key: LinkKey,
        attempt: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(error) = self.existing_link(key).filter(|link| link.failed).and_then(|link| link.value.get(thread))
        {
            return Err(throw_again(thread, error));
        }
        attempt().map_err(|Thrown| {
            let Some(error) = throwing::catch(thread, exceptions::LINKAGE) else { return Thrown };
            self.record_link(thread, key, None, Some(error), true)
                .map_or(Thrown, |_| exhaustion::throw_object(thread, error))
        })
    }

    /// The outcome for `key`, which `make` works out at the first attempt.
    pub(super) fn link_once(
        &self,
        thread: &Thread,
        key: LinkKey,
        make: impl FnOnce() -> Result<(Option<&'static Method>, Option<Object>)>,
    ) -> Result<&'static Link> {
        let link = self.repeating_errors(thread, key, || match self.existing_link(key) {
            Some(link) => Ok(link),
            None => make().and_then(|(target, value)| self.record_link(thread, key, target, value, false)),
        })?;
        // A racing thread may have failed first.
        if link.failed { self.repeating_errors(thread, key, || Ok(link)) } else { Ok(link) }
    }

    fn link_site(
        &self,
        thread: &Thread,
        key: LinkKey,
        make: impl FnOnce() -> Result<CallSite>,
    ) -> Result<&'static Link> {
        self.link_once(thread, key, || {
            let CallSite { target, appendix } = make()?;
            // The handle keeps the class loaded until the link does.
            target.class.mirror(thread)?;
            target.class.initialize(thread)?;
            Ok((Some(target), appendix))
        })
    }

    /// Links the `invokedynamic` at `bci` of `method`, one of this class's.
    pub fn link_call_site(
        &'static self,
        thread: &Thread,
        method: &Method,
        bci: Bci,
        index: ConstantIndex,
    ) -> Result<&'static Link> {
        let key = LinkKey::CallSite(method.position, bci);
        self.link_site(thread, key, || vm().hooks.platform.link_call_site(thread, self, index))
    }

    /// Links a call for which [`is_linked_by_library`] holds.
    pub fn link_polymorphic(&'static self, thread: &Thread, index: ConstantIndex) -> Result<&'static Link> {
        let method = self.resolve_method(thread, index)?;
        self.link_site(thread, LinkKey::Constant(index), || {
            vm().hooks.platform.link_polymorphic(thread, self, index, method)
        })
    }
}

/// Throws a new error of the same class, message and cause.
fn throw_again(thread: &Thread, earlier: Object) -> Thrown {
    let known = vm().known();
    throwing::new_exception(thread, earlier.class(), earlier.get_object(thread, known.throwable_message)).map_or(
        Thrown,
        |error| {
            if let Some(cause) = earlier.get_object(thread, known.throwable_cause).filter(|&cause| cause != earlier) {
                error.set_object(known.throwable_cause, cause);
            }
            exhaustion::throw_object(thread, error)
        },
    )
}
