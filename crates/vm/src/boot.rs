//! Starting the VM, from the start-up cache where that can be done.

use std::sync::atomic::Ordering::Release;

use bridge::{crash, stack_text};
use classloader::Jdk;
use natives::signal;
use runtime::{Hooks, Interpreter, Known, Observer, Options, Thread, Thrown, vm};

use crate::cache::{self, Saved};
use crate::initialization::{BootError, create_vm, initialize_library};
use crate::platform::JdkPlatform;

/// Creates the VM and initialises the JDK's library. The calling OS thread becomes the Java thread "main".
pub fn boot(
    options: Options,
    jdk: Jdk,
    interpreter: &'static dyn Interpreter,
    observer: Option<&'static dyn Observer>,
) -> Result<&'static Thread, BootError> {
    crash::install_handlers();
    // At the end of a first run the memo is written before the recorder starts.
    let memo = observer.is_none().then(|| cache::memo(&options)).flatten();
    let hooks = Hooks { interpreter, platform: &JdkPlatform, memo, observer };
    // An observer must see each method from its first call.
    let restored = observer.is_none().then(|| cache::restore(&options, &jdk)).flatten();
    let saved = restored.as_ref().map(|&(saved, _)| saved);
    let thread = create_vm(options, jdk, hooks, restored.map(|(saved, heap)| (saved.universe, heap)))?;
    let start = || {
        signal::install(thread)?;
        match saved {
            Some(Saved { library: Some(library), .. }) => library.resume(thread).map(|()| true),
            Some(_) => initialize_library(thread),
            None => Known::load(thread).and_then(|()| initialize_library(thread)),
        }
    };
    match thread.scope(|| start().and_then(|has_booted| natives::note_booted(thread).map(|()| has_booted))) {
        Ok(true) => vm().booted.store(true, Release),
        Ok(false) => return Err(BootError::Reported),
        Err(Thrown) => return Err(BootError::Vm(stack_text::take_exception_text(thread))),
    }
    Ok(thread)
}
