//! The names of variables and classes. Each is kept once and for good, so that a frame is copied without counting
//! references.

use hashbrown::HashSet;
use parking_lot::Mutex;
use std::sync::LazyLock;

static NAMES: LazyLock<Mutex<HashSet<&'static str>>> = LazyLock::new(Mutex::default);

pub(super) fn intern(name: &str) -> &'static str {
    NAMES.lock().get_or_insert_with(name, |name| Box::leak(name.into()))
}
