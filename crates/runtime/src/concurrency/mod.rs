//! What the JDK's threads ask of the VM: to attach, sleep, wait and yield.

pub(crate) mod continuation;
pub(crate) mod life_cycle;
pub(crate) mod stopping;
pub(crate) mod unmounting;
pub(crate) mod waiting;
