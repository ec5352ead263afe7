//! Calling Java methods from Rust.

use super::{Fp, HEADER_SLOTS, Thread};
use crate::{Method, Result, Value, exceptions, vm};

impl Thread {
    /// Where the frame that is called from `boundary` starts: after the slot for its result.
    pub fn first_frame(boundary: Fp) -> Fp {
        boundary.above(1 + HEADER_SLOTS)
    }

    /// Calls exactly `method`, whose class is initialised. A receiver comes first in `arguments`, which match the
    /// descriptor.
    pub fn call(&self, method: &'static Method, arguments: &[Value]) -> Result<Value> {
        debug_assert!(!self.has_exception() && !self.is_blocked());
        let boundary = self.push_boundary()?;
        let mut slot = 0;
        for argument in arguments {
            Self::first_frame(boundary).set(slot, argument.bits());
            slot += argument.slots();
        }
        assert_eq!(slot, method.parameter_slots.into(), "the arguments match {method}");
        let result = vm().hooks.interpreter.call(self, boundary, method);
        self.pop_boundary(boundary);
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
