//! The Java Native Interface.
//!
//! At its first call, a native method is looked up by its mangled name (`names`) in the loaded C libraries
//! (`libraries`, `binding`), and from then on called directly (`foreign`). C code calls back through the function
//! table (`table`), whose entries are typed Rust functions behind one converting wrapper (`boundary`). The JDK's own
//! libraries also call the `JVM_*` functions (`exports`). Only `c_data` and `foreign` follow C's pointers.
//!
//! - A `JNIEnv*` is the address of a variable that each thread has (`env`).
//! - A `jobject` is an [`Object`](runtime::Object) handle, and a `jmethodID` or `jfieldID` the member's address.
//! - A thread counts as blocked while it runs C code, so collections do not wait for it. In a critical section it
//!   does not, which holds them off while C code has a pointer into the heap.

mod arrays;
mod binding;
mod boundary;
mod c_data;
mod calls;
mod classes;
mod env;
mod exports;
mod fields;
mod foreign;
mod invocation;
mod libraries;
mod names;
mod references;
mod strings;
mod table;
mod throwing;

pub use binding::{bind, is_foreign, unbind};
pub use libraries::load_libjava;
