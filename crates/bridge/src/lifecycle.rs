//! How platform threads begin and end: started by Java code, or attached from outside as the main thread is.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::{Condvar, Mutex};
use runtime::{
    Attachment, Fp, Global, KnownClass, KnownField, KnownMethod, Object, Result, Thread, ThreadStatus, Value, allocate,
    exceptions, monitors, scheduling, strings, vm,
};

use crate::thread_fields::{NEXT_ID, THREAD, id, is_daemon, locate, name, number};
use crate::{os_thread, stack_text};

static GROUP: KnownClass = KnownClass::new("java/lang/ThreadGroup");
static PARENT: KnownField = KnownField::new("java/lang/ThreadGroup", "parent");
static RUN: KnownMethod = KnownMethod::new("java/lang/Thread", "run", "()V");
static EXIT: KnownMethod = KnownMethod::new("java/lang/Thread", "exit", "()V");
static DISPATCH_UNCAUGHT: KnownMethod =
    KnownMethod::new("java/lang/Thread", "dispatchUncaughtException", "(Ljava/lang/Throwable;)V");

/// `Thread.NORM_PRIORITY`.
const NORMAL_PRIORITY: i32 = 5;

/// A thread that asks for a smaller stack gets this one, as on HotSpot.
const MIN_STACK_SIZE: usize = 128 * 1024;

/// The two groups that the VM makes.
struct Groups {
    system: Global,
    main: Global,
}

static GROUPS: OnceLock<Groups> = OnceLock::new();

/// Whether a thread keeps the VM from ending.
#[derive(Clone, Copy, PartialEq)]
pub enum ThreadKind {
    /// It does.
    User,
    /// It does not.
    Daemon,
}

/// Numbers of platform threads.
#[derive(Clone, Copy)]
pub struct Counts {
    /// Those that have started and not ended.
    pub live: u32,
    /// The daemons among the live ones.
    pub daemon: u32,
    /// The most that were live at once.
    pub peak: u32,
    /// All so far.
    pub started: u64,
}

static COUNTS: Mutex<Counts> = Mutex::new(Counts { live: 0, daemon: 0, peak: 0, started: 0 });
static DEFERRED: Mutex<Option<Vec<Global>>> = Mutex::new(None);
static THREAD_ENDED: Condvar = Condvar::new();

thread_local! {
    /// What the calling thread was counted as.
    static KIND: Cell<ThreadKind> = const { Cell::new(ThreadKind::User) };
}

/// The numbers now.
pub fn counts() -> Counts {
    *COUNTS.lock()
}

/// Starts the peak afresh.
pub fn reset_peak() {
    let mut counts = COUNTS.lock();
    counts.peak = counts.live;
}

fn count_start(kind: ThreadKind) {
    let mut counts = COUNTS.lock();
    counts.live += 1;
    counts.daemon += u32::from(kind == ThreadKind::Daemon);
    counts.peak = counts.peak.max(counts.live);
    counts.started += 1;
}

impl Counts {
    fn end(&mut self, kind: ThreadKind) {
        self.live -= 1;
        self.daemon -= u32::from(kind == ThreadKind::Daemon);
        THREAD_ENDED.notify_all();
    }
}

/// Returns when only daemons are left. The caller is not attached.
pub(crate) fn wait_for_user_threads() {
    THREAD_ENDED.wait_while(&mut COUNTS.lock(), |counts| counts.live > counts.daemon);
}

fn set(thread: &Thread, object: Object, field: &str, value: impl Into<Value>) {
    if let Some((owner, field)) = locate(thread, object, field) {
        owner.set_field(field, value.into());
    }
}

/// Has [`start`] only note each thread from now on, because a snapshot holds no running thread.
pub fn defer_starts() {
    *DEFERRED.lock() = Some(Vec::new());
}

/// Ends [`defer_starts`].
pub fn allow_starts() {
    *DEFERRED.lock() = None;
}

/// The threads that have been noted since the last call.
pub fn take_deferred() -> Vec<Global> {
    DEFERRED.lock().as_mut().map(std::mem::take).unwrap_or_default()
}

/// `Thread.start0`.
pub fn start(thread: &Thread, object: Object) -> Result<()> {
    if let Some(deferred) = DEFERRED.lock().as_mut() {
        deferred.push(Global::new(object));
        return Ok(());
    }
    let refused = || {
        let message = "unable to create native thread: possibly out of memory or process/resource limits reached";
        exceptions::throw(thread, runtime::exceptions::OUT_OF_MEMORY, message)
    };
    let stack_size = match number(thread, object, "stackSize") {
        ..=0 => vm().options.stack_size,
        asked => MIN_STACK_SIZE.max(asked as usize),
    };
    let kind = if is_daemon(thread, object) { ThreadKind::Daemon } else { ThreadKind::User };
    let attachment = vm().threads.register(stack_size, Some((thread, object))).ok_or_else(refused)?;
    set(thread, object, "threadStatus", ThreadStatus::Runnable as i32);
    count_start(kind);
    thread.blocking(|| os_thread::spawn(stack_size, (attachment, kind), run)).map_err(|(attachment, _)| {
        COUNTS.lock().end(kind);
        set(thread, object, "threadStatus", 0);
        scheduling::cancel(thread, attachment);
        refused()
    })
}

/// The whole life of a started thread.
fn run((attachment, kind): (Attachment, ThreadKind)) {
    let thread = attachment.enter();
    KIND.set(kind);
    if let Some(object) = thread.carrier_object() {
        os::thread::set_name(&name(thread, object));
        _ = RUN.call(thread, &[object.into()]);
    }
    detach(thread);
}

/// Makes the first thread groups, and the `java.lang.Thread` of the thread that boots.
pub fn create_main_thread(thread: &Thread) -> Result<()> {
    let class = GROUP.get(thread)?;
    let (system, name) = (allocate::construct(thread, class, "()V", &[])?, strings::new_string(thread, "main")?);
    let main = allocate::construct(
        thread,
        class,
        "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
        &[system.into(), name.into()],
    )?;
    note_main_thread(thread, adopt(thread, Some(name), main, ThreadKind::User)?)
}

fn note_main_thread(thread: &Thread, object: Object) -> Result<()> {
    let main = group_of(thread, object);
    let system = PARENT.read(thread, main)?.object().expect("the main group has a parent");
    GROUPS.get_or_init(|| Groups { system: Global::new(system), main: Global::new(main) });
    NEXT_ID.store(id(thread, object) + 1, Relaxed);
    count_start(ThreadKind::User);
    Ok(())
}

fn group_of(thread: &Thread, object: Object) -> Object {
    let group = locate(thread, object, "group").and_then(|(owner, field)| owner.get_field(thread, field).object());
    group.expect("a live thread has a group")
}

/// Takes the main thread out of its group's list, which only JDK 17 has and `System.initPhase1` adds it to.
pub fn release_main_thread(thread: &Thread, object: Object) -> Result<()> {
    let (class, group) = (GROUP.get(thread)?, group_of(thread, object));
    if let Some(remove) = class.declared_method("remove", "(Ljava/lang/Thread;)V") {
        thread.call(remove, &[group.into(), object.into()])?;
        class.declared_method("addUnstarted", "()V").map(|add| thread.call(add, &[group.into()])).transpose()?;
    }
    Ok(())
}

/// Makes a saved `java.lang.Thread` that of the thread that boots.
pub fn resume_main_thread(thread: &Thread, object: Object) -> Result<()> {
    scheduling::bind_object(thread, object);
    note_main_thread(thread, object)
}

/// Makes the `java.lang.Thread` for a thread that already runs. Its constructor takes it for its own parent.
fn adopt(thread: &Thread, name: Option<Object>, group: Object, kind: ThreadKind) -> Result<Object> {
    static NAMED: KnownMethod =
        KnownMethod::new("java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
    static NUMBERED: KnownMethod =
        KnownMethod::new("java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V");
    let object = allocate::new_instance(thread, THREAD.initialized(thread)?)?;
    scheduling::bind_object(thread, object);
    set(thread, object, "priority", NORMAL_PRIORITY);
    let constructor = if name.is_some() { &NAMED } else { &NUMBERED };
    thread.call(constructor.get(thread)?, &[object.into(), group.into(), name.into()])?;
    set(thread, object, "daemon", kind == ThreadKind::Daemon);
    scheduling::set_status(thread, ThreadStatus::Runnable);
    Ok(object)
}

/// Makes the calling OS thread a Java thread, in the main group unless another is given. `None` if memory has run out.
pub fn attach(name: Option<&str>, group: Option<&Global>, kind: ThreadKind) -> Option<&'static Thread> {
    let group = group.or(GROUPS.get().map(|groups| &groups.main))?.object();
    let thread = vm().threads.register(vm().options.stack_size, None)?.enter();
    let adopted = thread.scope(|| {
        let object = adopt(thread, name.map(|name| strings::new_string(thread, name)).transpose()?, group, kind)?;
        // Only JDK 17's groups list their threads.
        let add = GROUP.get(thread)?.declared_method("add", "(Ljava/lang/Thread;)V");
        add.map_or(Ok(()), |add| thread.call(add, &[group.into(), object.into()]).map(drop))
    });
    if adopted.is_err() {
        scheduling::detach(thread);
        return None;
    }
    KIND.set(kind);
    count_start(kind);
    Some(thread)
}

/// [`attach`] for one of the VM's own threads.
pub fn attach_system_daemon(name: &str) -> Option<&'static Thread> {
    attach(Some(name), GROUPS.get().map(|groups| &groups.system), ThreadKind::Daemon)
}

/// Ends the calling thread, which has no frames. A pending exception counts as uncaught.
pub fn detach(thread: &Thread) {
    if let Some(object) = thread.carrier_object() {
        if let Some(exception) = thread.take_exception() {
            dispatch_uncaught(thread, object, exception);
        }
        _ = EXIT.call(thread, &[object.into()]);
        thread.take_exception();
        // `Thread.join` waits on the thread's own monitor, which detaching releases.
        _ = monitors::enter(thread, object, Fp::NONE);
        // Whoever sees that the thread has ended must not find it counted.
        let mut counts = COUNTS.lock();
        scheduling::set_status(thread, ThreadStatus::Terminated);
        object.set(vm().known().thread_eetop, 0_i64);
        counts.end(KIND.get());
        drop(counts);
        _ = monitors::notify(thread, object, true);
    }
    scheduling::detach(thread);
}

fn dispatch_uncaught(thread: &Thread, object: Object, exception: Object) {
    _ = DISPATCH_UNCAUGHT.call(thread, &[object.into(), exception.into()]);
    if let Some(second) = thread.take_exception() {
        let (class, name) = (second.class(), name(thread, object));
        let line = format!("\nException: {class} thrown from the UncaughtExceptionHandler in thread \"{name}\"\n");
        stack_text::print(thread, std::io::stderr(), &line);
    }
}
