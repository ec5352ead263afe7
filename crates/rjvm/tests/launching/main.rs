//! Starts programs in every way that `java` offers, and compares what happens.

mod class_sources;
mod command_line;
mod crashes;
mod installations;
mod logging;
mod main_method;
mod project;
mod slips;
mod surefire;
mod vm_flags;
