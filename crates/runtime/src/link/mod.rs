//! From bytes to a class that is ready to use (JVMS §5.3 to §5.5), one step to a file, and
//! all that needs those steps: calling Java code, and throwing exceptions by name.

pub(crate) mod boxing;
pub(crate) mod by_name;
pub(crate) mod call;
pub(crate) mod define;
pub(crate) mod dynamic;
pub mod finalization;
pub(crate) mod initialize;
pub(crate) mod instances;
pub(crate) mod invalidation;
pub(crate) mod invoke;
pub(crate) mod load;
pub(crate) mod nests;
pub(crate) mod resolve;
pub(crate) mod throwing;
pub(crate) mod verify;
