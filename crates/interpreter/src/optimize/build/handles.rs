//! Calls through method handles. Where the handle is a constant, the method behind it is one too, and the chain of
//! lambda forms that the library has made for it is inlined like any other calls.

use classfile::InvokeKind;
use runtime::{Dispatch, Object, vm};

use super::calls::Pending;
use super::path::Path;
use super::{Builder, Paths};

impl Builder<'_> {
    pub(super) fn call_through_handle(&mut self, path: Path, dispatch: Dispatch, call: &Pending) -> Paths {
        match self.see_through(dispatch, call) {
            Some((dispatch, call)) => self.dispatch(path, dispatch, &call),
            None => self.emit_call(path, dispatch, call),
        }
    }

    /// The call that `invokeBasic`, or `linkToStatic` or one of its kin, comes to.
    fn see_through(&mut self, dispatch: Dispatch, call: &Pending) -> Option<(Dispatch, Pending)> {
        let mut call = call.clone();
        let (kind, member) = match dispatch {
            Dispatch::LinkTo(kind) => (kind, self.graph.object_of(call.arguments.pop()??)?),
            _ => (
                InvokeKind::Static,
                self.field_of(self.field_of(self.graph.object_of(call.argument(0))?, "form")?, "vmentry")?,
            ),
        };
        let method = vm().hooks.platform.method_of_member(self.thread, member).filter(|method| call.fits(method))?;
        self.keep_loaded(method.class);
        let dispatch = match (kind, method.vtable_index()) {
            _ if method.is_static() => Dispatch::Static(method),
            (InvokeKind::Special, _) => Dispatch::Direct(method),
            _ if method.class.is_interface() => Dispatch::Interface(method.class.selector(method).ok()?),
            (_, Some(index)) if !method.is_statically_bound() => Dispatch::Virtual(method, index),
            _ => Dispatch::Direct(method),
        };
        Some((dispatch, call))
    }

    /// The object in a field of one of `java.lang.invoke`'s objects.
    fn field_of(&self, object: Object, name: &str) -> Option<Object> {
        let declared = object.class().superclasses().filter_map(|class| class.field_named(name)).last()?;
        object.get_field(self.thread, declared).object()
    }
}
