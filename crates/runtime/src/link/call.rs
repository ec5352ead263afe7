//! Calling Java methods from Rust.

use super::throwing;
use crate::failure::exceptions;
use crate::memory::exhaustion;
use crate::{Method, Native, Result, Thread, Value, vm};

impl Thread {
    /// Calls exactly `method`, whose class is initialised. A receiver comes first in `arguments`, which match the
    /// descriptor.
    pub fn call(&self, method: &'static Method, arguments: &[Value]) -> Result<Value> {
        debug_assert!(!self.has_exception() && !self.is_blocked());
        let result = exhaustion::with_boundary(self, |boundary| {
            assert_eq!(boundary.pass(arguments), method.parameter_slots.into(), "the arguments match {method}");
            vm().hooks.interpreter.call(self, boundary, method)
        });
        result.map(|bits| Value::in_slot(self, method.result.map(|element| element.kind()), bits))
    }

    /// Calls `method` as `invokestatic`, `invokevirtual` or `invokeinterface` would: a static one after its class is
    /// initialised, and otherwise the one that the receiver's class selects.
    pub fn invoke(&self, method: &'static Method, arguments: &[Value]) -> Result<Value> {
        if method.is_static() {
            method.class.initialize(self)?;
            return self.call(method, arguments);
        }
        let receiver =
            arguments[0].object().ok_or_else(|| throwing::throw_optional(self, exceptions::NULL_POINTER, None))?;
        self.call(receiver.class().select(method).map_err(|failure| failure.throw(self))?, arguments)
    }
}

impl Method {
    /// The body of a native method, which is bound at its first call.
    #[inline]
    pub fn native(&'static self, thread: &Thread) -> Result<Native> {
        match self.bound_native() {
            Some(native) => Ok(native),
            None => vm().hooks.platform.bind_native(thread, self).inspect(|&native| self.bind(Some(native))),
        }
    }
}
