//! From bytes to a class that is ready to use (JVMS §5.3 to §5.5), one step to a file.

mod constraints;
mod define;
mod dynamic;
mod initialize;
mod invoke;
mod resolve;
mod verify;

pub(crate) use constraints::Constraints;
pub use define::{Definition, Hidden};
pub use dynamic::{Link, LinkKey, is_linked_by_library};
pub use invoke::Dispatch;
pub use resolve::Resolved;
