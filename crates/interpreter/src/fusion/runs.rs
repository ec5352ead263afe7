//! The runs of steps that have a handler of their own, most used first. `scripts/fuse` writes this file.

#[allow(unused_imports, reason = "which steps are here depends on the counts")]
use crate::{
    intrinsics::{arrays::*, big_integers::*, memory::*, numbers::*, objects::*, strings::*},
    machine::{Acc, Imm, Slot},
    steps::{arithmetic::*, call::*, control::*, memory::*, object::*},
};

#[allow(unused_imports, reason = "likewise")]
use heap::Ref;

use super::fused;

fused! {
    [Goto, Return]
}
