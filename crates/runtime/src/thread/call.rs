//! Calling Java methods from Rust.

use super::Thread;
use crate::{Method, Result, Value, exceptions, vm};

impl Thread {
    /// Calls exactly `method`, whose class is initialised. A receiver comes first in `arguments`, which match the
    /// descriptor.
    pub fn call(&self, method: &'static Method, arguments: &[Value]) -> Result<Value> {
        debug_assert!(!self.has_exception() && !self.is_blocked());
        let result = self.with_boundary(|boundary| {
            assert_eq!(boundary.pass(arguments), method.parameter_slots.into(), "the arguments match {method}");
            vm().hooks.interpreter.call(self, boundary, method)
        });
        result.map(|bits| Value::from_bits(self, method.result.map(|element| element.kind()), bits))
    }

    /// Calls `method` as `invokestatic`, `invokevirtual` or `invokeinterface` would: a static one after its class is
    /// initialised, and otherwise the one that the receiver's class selects.
    pub fn invoke(&self, method: &'static Method, arguments: &[Value]) -> Result<Value> {
        if method.is_static() {
            method.class.initialize(self)?;
            return self.call(method, arguments);
        }
        let receiver = arguments[0].object().ok_or_else(|| self.throw_optional(exceptions::NULL_POINTER, None))?;
        self.call(receiver.class().select(method).map_err(|failure| failure.throw(self))?, arguments)
    }
}
