//! The process that makes a snapshot.
//!
//! It is this executable under another name. It gets the key's settings and nothing else of the run that started it:
//! no variable, no working directory, and no open file but the locked store, as its standard input.

use std::os::unix::process::CommandExt;
use std::process::{self, Command, Stdio};
use std::{env, io};

use bridge::stack_text;
use classloader::Jdk;
use heap::CollectionKind;
use os::process::EXECUTABLE;
use os::signal::{self, Action, Signal};
use os::terminal::StandardStream;
use runtime::{Interpreter, KnownMethod, Method, Options, Thread, Thrown, collector, vm};

use super::key::{Key, Stage};
use super::process_state::{self, BootedLibrary};
use super::rehearsal::{Rehearsal, forget_code};
use super::snapshot::Snapshot;
use super::store::{Lookup, Store};
use super::{Saved, warm_up};
use crate::initialization;

const NAME: &str = "rjvm-cache-recorder";

/// A recording takes a fraction of a second. One that hangs must not keep the lock.
pub(super) const TIME_LIMIT_SECONDS: u32 = 120;

static PROCESS_REFERENCES: KnownMethod = KnownMethod::new("java/lang/ref/Reference", "processPendingReferences", "()V");

/// Why no snapshot can be made.
pub(super) enum Refusal {
    Thrown,
    Because(String),
}

impl From<Thrown> for Refusal {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

/// Starts a recorder unless another is at work, and does not wait for it.
pub(super) fn spawn(store: &Store, key: &Key) -> io::Result<()> {
    let lock = store.lock()?;
    // Another run may have had it made meanwhile.
    if !matches!(store.look_up(key), Lookup::Missing) {
        return Ok(());
    }
    let mut command = Command::new(EXECUTABLE);
    command.arg0(NAME).args(&key.arguments).env_clear().envs(key.environment.iter().cloned()).current_dir("/");
    command.stdin(lock).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn().map(drop)
}

/// If this process was started as a recorder, does that job and exits.
pub fn record_if_asked(interpreter: &'static dyn Interpreter) {
    let mut arguments = env::args_os();
    if arguments.next().is_none_or(|name| name != NAME) {
        return;
    }
    os::process::close_inherited_files();
    Signal::XFSZ.set_action(Action::Ignore);
    signal::limit_lifetime(TIME_LIMIT_SECONDS);
    let recorded = Key::parse(arguments).and_then(|(stage, options, jdk)| record(stage, options, jdk, interpreter));
    process::exit(recorded.is_none().into())
}

fn record(stage: Stage, mut options: Options, jdk: Jdk, interpreter: &'static dyn Interpreter) -> Option<()> {
    let key = Key::new(stage, &options, &jdk)?;
    process_state::use_placeholders(&mut options);
    bridge::lifecycle::defer_starts();
    options.optimizes_in_background = false;
    heap::capture(true);
    let hooks = runtime::Hooks { interpreter, platform: &crate::platform::JdkPlatform, memo: None, observer: None };
    let thread = initialization::create_vm(options, jdk, hooks, None).ok()?;
    let saved = prepare(thread, stage);
    heap::capture(false);
    os::files::enter_standard_input().ok()?;
    let store = Store::here();
    let stored = match saved {
        Ok(saved) => store.insert(&key, |file| Snapshot::write(file, key.digest, saved)),
        Err(Refusal::Thrown) => store.refuse(&key, &stack_text::take_exception_text(thread)),
        Err(Refusal::Because(reason)) => store.refuse(&key, &reason),
    };
    stored.ok()
}

/// Boots the library. What the module system has to say about its options, a run from the snapshot would not repeat.
fn boot_quietly(thread: &Thread) -> Result<(), Refusal> {
    let failed = |error: io::Error| Refusal::Because(error.to_string());
    let printed = os::files::in_memory().map_err(failed)?;
    let streams = [StandardStream::Output, StandardStream::Error];
    streams.into_iter().try_for_each(|stream| stream.redirect(&printed)).map_err(failed)?;
    if !initialization::initialize_library(thread)? || printed.metadata().map_err(failed)?.len() > 0 {
        return Err(Refusal::Because("the library complains of its options".into()));
    }
    Ok(())
}

/// Brings the VM to the state that is saved.
fn prepare(thread: &'static Thread, stage: Stage) -> Result<&'static Saved, Refusal> {
    runtime::Known::load(thread)?;
    let boot = || thread.scope(|| boot_quietly(thread).and_then(|()| Ok(BootedLibrary::new(thread)?)));
    let library = (stage == Stage::Booted).then(boot).transpose()?;
    let rehearse = |method| {
        Rehearsal::start(thread, || {
            match &library {
                Some(library) => library.rehearse_resuming(thread)?,
                None => _ = initialization::initialize_library(thread)?,
            }
            warm_up::run(thread, method)
        })
    };
    // The kernel maps a file's pages in groups, so what most runs touch comes first and lies together.
    let (common, all) = (rehearse("rehearseCommon")?, rehearse("rehearse")?);
    let common = common.load_classes(thread)?;
    library.iter().try_for_each(|library| thread.scope(|| library.warm_up_and_suspend(thread)))?;
    let all = all.load_classes(thread)?;

    collector::collect(thread, CollectionKind::Full);
    while collector::has_pending_references(thread) {
        PROCESS_REFERENCES.call(thread, &[])?;
        collector::collect(thread, CollectionKind::Full);
    }
    // New code has no counts or receivers of the warm-up's, which would mislead the lowering of the user's hot code.
    let called_here = forget_code(thread);
    let is_called_again = |method: &&Method| method.name != b"<clinit>" || !method.class.is_initialized();
    let methods = common.methods().chain(all.methods()).chain(called_here);
    methods.filter(is_called_again).for_each(|method| vm().hooks.interpreter.prepare(method));

    let library = library.map(BootedLibrary::into_saved).transpose()?;
    Ok(Box::leak(Box::new(Saved { universe: vm().universe, library })))
}
