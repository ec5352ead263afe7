//! Where class bytes come from.
//!
//! - [`Jdk`] finds the user's JDK and reads its version.
//! - [`Image`] is that JDK's `lib/modules`, a hash table of every class and resource of its modules.
//! - [`ClassPath`] searches directories and [`Jar`]s in the order that `java` does, following each
//!   [`Manifest`]'s `Class-Path`.
//!
//! All of this is on the way to `main`, so nothing is opened or read before it is asked for. This crate does
//! not look inside a class, and it knows nothing of class loaders as Java objects: the runtime decides whom to ask.

#![forbid(unsafe_code)]

mod cache;
mod changes;
mod class_path;
mod error;
mod file_url;
mod image;
mod image_compression;
mod inflate;
mod jar;
mod jdk;
mod manifest;
mod overwrite;
mod zip_directory;

pub use cache::{ClassFileCache, Origin};
pub use changes::Change;
pub use class_path::{ClassPath, Entry, Found, JarState, expand_wildcards};
pub use error::{MAX_ENTRY_SIZE, ReadError};
pub use image::{Image, Resource};
pub use jar::Jar;
pub use jdk::{Jdk, JdkError, SUPPORTED_VERSIONS};
pub use manifest::{Attributes, Manifest, ManifestError};
pub use overwrite::would_lose_data;
