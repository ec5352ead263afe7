//! Fusing.

use super::emit::Emitter;

pub(super) fn fuse(_: &mut Emitter) {}
