//! The start-up cache: a VM that has already booted, saved in a file and mapped back.
//!
//! The executable, the metaspace and the old space all have fixed addresses, so a copy of the last two is a whole VM
//! and needs no relocation. A run that finds no such [`snapshot`] for its [`key`] in the [`store`] boots as usual,
//! and starts the [`recorder`] as it exits. That is a process of its own, which never sees the user's data. It saves:
//!
//! - the booted library, without its [`process_state`], which each run makes anew;
//! - what the [`warm_up`] program leaves behind, as far as that depends on nothing outside the JDK;
//! - the classes and the code of a [`rehearsal`] of everything else, none of it initialised.
//!
//! A run with options that change how the library boots gets a snapshot with only the last of these.
//!
//! What is learnt about the program's own classes is kept apart from that, in a [`mod@memo`].

mod key;
mod memo;
mod process_state;
mod recorder;
mod rehearsal;
mod snapshot;
mod store;
mod warm_up;

use std::sync::OnceLock;

use classloader::Jdk;
use key::{Key, Stage};
use runtime::{Options, Universe};

pub(crate) use process_state::Suspended;
pub use recorder::record_if_asked;
use store::{Lookup, Store};

/// The snapshot that this run looked for in vain.
static WANTED: OnceLock<(Store, Key)> = OnceLock::new();

/// The way into a snapshot's memory.
pub(crate) struct Saved {
    pub universe: &'static Universe,
    /// `None` if the library has yet to boot.
    pub library: Option<Suspended>,
}

/// The memo for this run's program, unless the run is to use no cache.
pub(crate) fn memo(options: &Options) -> Option<&'static dyn runtime::ClassMemo> {
    Stage::furthest_for(options)?;
    Some(memo::Memo::start(Store::of_user()?))
}

/// Maps the snapshot that suits this run, if there is one. Returns it with its heap.
pub(crate) fn restore(options: &Options, jdk: &Jdk) -> Option<(&'static Saved, std::io::Result<heap::Heap>)> {
    let furthest = Stage::furthest_for(options)?;
    let store = Store::of_user()?;
    for stage in [Stage::Booted, Stage::Loaded].into_iter().filter(|&stage| stage <= furthest) {
        let key = Key::new(stage, options, jdk)?;
        match store.look_up(&key) {
            Lookup::Found(snapshot) => return snapshot.map(options.heap()),
            Lookup::Refused => {}
            // Until that one is there, the next best may do.
            Lookup::Missing => {
                if WANTED.set((store.clone(), key)).is_ok() {
                    bridge::exit::on_exit(|_| fill());
                }
            }
        }
    }
    None
}

/// Has the missing snapshot recorded in the background. The run's own work is done.
fn fill() {
    if let Some((store, key)) = WANTED.get() {
        _ = recorder::spawn(store, key);
    }
}
