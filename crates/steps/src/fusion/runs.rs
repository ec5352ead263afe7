//! The runs of steps that have a handler of their own, most used first. `scripts/fuse` writes this file.

#[allow(unused_imports, reason = "which steps are here depends on the counts")]
use crate::{
    Rooted, Slot,
    instructions::{
        arithmetic::*, arrays::*, calls::*, conditions::*, control::*, fields::*, monitors::*, objects::*, services::*,
        type_tests::*,
    },
    intrinsics::{Intrinsic, arrays::*, memory::*, numbers::*, objects::*, strings::*},
    machine::{memory::*, places::*},
};
#[allow(unused_imports, reason = "likewise")]
use runtime::Ip;

use super::fused;

#[rustfmt::skip]
fused! {
    [Binary<Iadd, Slot, Imm, Keep>, Loop<Ip>]
}
