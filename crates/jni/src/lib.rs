//! The Java Native Interface.
//!
//! At its first call, a native method is looked up by its mangled name (`names`) in the loaded C libraries
//! (`libraries`), and from then on called directly (`binding`). C code calls back through the function table
//! (`table`), whose entries are typed Rust functions behind one converting wrapper (`boundary`).
//!
//! - A `JNIEnv*` is the address of a field of the [`Thread`](runtime::Thread).
//! - A `jobject` is an [`Object`](runtime::Object) handle, and a `jmethodID` or `jfieldID` the member's address.
//! - A thread counts as blocked while it runs C code, so collections do not wait for it. In a critical section it
//!   does not, which holds them off while C code has a pointer into the heap.

#[macro_use]
mod system_v;

mod arrays;
mod binding;
mod boundary;
mod calls;
mod classes;
mod exports;
mod fields;
mod invocation;
mod libraries;
mod names;
mod references;
mod strings;
mod table;
mod throwing;

pub use binding::{bind, is_foreign, unbind};
pub use libraries::load_libjava;
