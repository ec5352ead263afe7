//! The beans of the memory pools and the collectors.
//!
//! The pools are the heap's two spaces and the metaspace. A minor collection manages the first, and a full one all.

use std::sync::{Once, OnceLock, mpsc};

use bridge::objects::array_of;
use bridge::{ClassNatives, lifecycle, natives, os_thread};
use heap::{SpaceUsage, Totals, Usage};
use runtime::{
    Global, KnownClass, KnownMethod, Object, Pause, Result, Thread, Value, allocate, exceptions, strings, vm,
};

const EXTENDED_COLLECTOR: &str = "com/sun/management/internal/GarbageCollectorExtImpl";

static USAGE: KnownClass = KnownClass::new("java/lang/management/MemoryUsage");
static POOL: KnownClass = KnownClass::new("sun/management/MemoryPoolImpl");
static MANAGER: KnownClass = KnownClass::new("sun/management/GarbageCollectorImpl");
static GC_INFO: KnownClass = KnownClass::new("com/sun/management/GcInfo");
static LAST_GC_INFO: KnownMethod =
    KnownMethod::new(EXTENDED_COLLECTOR, "getLastGcInfo", "()Lcom/sun/management/GcInfo;");
static NOTIFY: KnownMethod = KnownMethod::new(
    EXTENDED_COLLECTOR,
    "createGCNotification",
    "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
);

/// Tools tell pools apart by words such as these in their names.
const POOLS: [&str; 3] = ["Young Eden Space", "Old Gen", "Metaspace"];
const METASPACE: usize = 2;
/// Each collector's name, and what its notifications call a collection.
const COLLECTORS: [(&str, &str); 2] = [("Copy", "end of minor GC"), ("MarkSweepCompact", "end of major GC")];
const FULL: usize = 1;

/// What stands for a size or a threshold that there is none of.
const UNDEFINED: i64 = -1;

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "sun/management/MemoryImpl" {
        "getMemoryUsage0" => total_usage,
        "getMemoryPools0" => |thread: &Thread| pools(thread, FULL),
        "getMemoryManagers0" => |thread: &Thread| collectors(thread, 0),
    }
    "sun/management/MemoryManagerImpl" {
        "getMemoryPools0" => |thread: &Thread, it: Object| pools(thread, position(it)),
    }
    "sun/management/GarbageCollectorImpl" {
        "getCollectionCount" => |_: &Thread, it: Object| totals(vm().heap.usage(), position(it)).count as i64,
        "getCollectionTime" => |_: &Thread, it: Object| totals(vm().heap.usage(), position(it)).time.as_millis() as i64,
    }
    "sun/management/MemoryPoolImpl" {
        "getMemoryManagers0" => |thread: &Thread, it: Object| collectors(thread, position(it)),
        "getUsage0" => |thread: &Thread, it: Object| pool_usage(thread, vm().heap.usage(), position(it)),
        "getPeakUsage0" => peak_usage,
        "resetPeakUsage0" => reset_peak,
        "getCollectionUsage0" => usage_after_collection,
    }
    "com/sun/management/internal/GcInfoBuilder" {
        "getNumGcExtAttributes" => |_: &Thread| 0,
        "fillGcAttributeInfo" => |_: &Thread| (),
        "getLastGcInfo0" => last_collection,
    }
    "com/sun/management/internal/GarbageCollectorExtImpl" { "setNotificationEnabled" => start_notifying }
};

/// The one bean of each pool, and of each collector.
static BEANS: OnceLock<[Vec<Global>; 2]> = OnceLock::new();

fn beans(thread: &Thread) -> Result<&'static [Vec<Global>; 2]> {
    if let Some(beans) = BEANS.get() {
        return Ok(beans);
    }
    let pool = |(index, name): (usize, &str)| {
        let arguments = [
            strings::new_string(thread, name)?.into(),
            (index != METASPACE).into(),
            UNDEFINED.into(),
            UNDEFINED.into(),
        ];
        allocate::construct(thread, POOL.get(thread)?, "(Ljava/lang/String;ZJJ)V", &arguments).map(Global::new)
    };
    // An image may lack the module `jdk.management`.
    let class = vm().universe.boot_loader.load(thread, EXTENDED_COLLECTOR.as_bytes())?.unwrap_or(MANAGER.get(thread)?);
    let collector = |(name, _)| {
        allocate::construct(thread, class, "(Ljava/lang/String;)V", &[strings::new_string(thread, name)?.into()])
            .map(Global::new)
    };
    let pools = POOLS.into_iter().enumerate().map(pool).collect::<Result<_>>()?;
    let collectors = COLLECTORS.into_iter().map(collector).collect::<Result<_>>()?;
    Ok(BEANS.get_or_init(|| [pools, collectors]))
}

/// Which pool or collector a bean stands for.
fn position(bean: Object) -> usize {
    BEANS.get().into_iter().flatten().find_map(|beans| beans.iter().position(|it| it.object() == bean)).unwrap_or(0)
}

fn pools(thread: &Thread, collector: usize) -> Result<Object> {
    let managed = beans(thread)?[0].iter().take(if collector == FULL { POOLS.len() } else { 1 });
    array_of(thread, POOL.get(thread)?, managed, |bean| Ok(bean.object()))
}

fn collectors(thread: &Thread, pool: usize) -> Result<Object> {
    array_of(thread, MANAGER.get(thread)?, &beans(thread)?[1][pool.min(FULL)..], |bean| Ok(bean.object()))
}

fn totals(usage: Usage, collector: usize) -> Totals {
    if collector == FULL { usage.full } else { usage.minor }
}

fn space(usage: Usage, pool: usize) -> SpaceUsage {
    let metaspace = heap::metaspace::used().len();
    [usage.young, usage.old, SpaceUsage { used: metaspace, committed: metaspace }][pool]
}

fn new_usage(thread: &Thread, SpaceUsage { used, committed }: SpaceUsage, max: Option<usize>) -> Result<Object> {
    let committed = committed.min(max.unwrap_or(usize::MAX)).max(used);
    let max = max.map_or(UNDEFINED, |max| max.max(committed) as i64);
    allocate::construct(
        thread,
        USAGE.get(thread)?,
        "(JJJJ)V",
        &[UNDEFINED, used as i64, committed as i64, max].map(Value::from),
    )
}

/// The old space may grow to fill the heap, and the others have no limit of their own.
fn limit(pool: usize) -> Option<usize> {
    (pool == FULL).then(|| vm().heap.usage().max)
}

fn pool_usage(thread: &Thread, usage: Usage, pool: usize) -> Result<Object> {
    new_usage(thread, space(usage, pool), limit(pool))
}

fn total_usage(thread: &Thread, _: Object, of_heap: bool) -> Result<Object> {
    let usage @ Usage { used, committed, max, .. } = vm().heap.usage();
    if of_heap {
        new_usage(thread, SpaceUsage { used, committed }, Some(max))
    } else {
        pool_usage(thread, usage, METASPACE)
    }
}

fn peak_usage(thread: &Thread, bean: Object) -> Result<Object> {
    let (pool, peaks) = (position(bean), *vm().pauses.peaks.lock());
    let now = space(vm().heap.usage(), pool);
    new_usage(
        thread,
        peaks.get(pool).copied().flatten().filter(|peak| peak.used > now.used).unwrap_or(now),
        limit(pool),
    )
}

fn reset_peak(_: &Thread, bean: Object) {
    vm().pauses.peaks.lock().get_mut(position(bean)).map(Option::take);
}

fn usage_after_collection(thread: &Thread, bean: Object) -> Result<Option<Object>> {
    let (pool, pauses) = (position(bean), *vm().pauses.last.lock());
    let last = pauses.into_iter().skip(pool).flatten().max_by_key(|pause| pause.end);
    let usage = last.map_or(SpaceUsage { used: 0, committed: 0 }, |pause| space(pause.after, pool));
    (pool != METASPACE).then(|| new_usage(thread, usage, limit(pool))).transpose()
}

/// `GcInfoBuilder.getLastGcInfo0`, which passes the arrays to fill.
#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
fn last_collection(
    thread: &Thread,
    builder: Object,
    bean: Object,
    _: i32,
    extras: Object,
    _: Object,
    before: Object,
    after: Object,
) -> Result<Option<Object>> {
    const DESCRIPTOR: &str = "(Lcom/sun/management/internal/GcInfoBuilder;JJJ\
        [Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V";
    let collector = position(bean);
    let Some(pause): Option<Pause> = vm().pauses.last.lock()[collector] else { return Ok(None) };
    for pool in 0..POOLS.len() {
        before.set_element(pool, pool_usage(thread, pause.before, pool)?);
        after.set_element(pool, pool_usage(thread, pause.after, pool)?);
    }
    let (number, end) = (totals(pause.after, collector).count as i64, pause.end - vm().started);
    let [start, end] = [end.saturating_sub(pause.length), end].map(|time| Value::Long(time.as_millis() as i64));
    let arguments = [builder.into(), number.into(), start, end, before.into(), after.into(), extras.into()];
    allocate::construct(thread, GC_INFO.get(thread)?, DESCRIPTOR, &arguments).map(Some)
}

/// Starts the thread that tells listeners of collections. The beans pass notifications on only while they have any.
fn start_notifying(thread: &Thread) -> Result<()> {
    static STARTED: Once = Once::new();
    let mut started = Ok(());
    let run = |(usage, attached): (Usage, mpsc::Sender<()>)| {
        let thread = lifecycle::attach_system_daemon("Notification Thread");
        drop(attached);
        thread.inspect(|thread| notify(thread, usage));
    };
    let (usage, (attached, waiting)) = (vm().heap.usage(), mpsc::channel());
    thread.blocking(|| {
        STARTED.call_once(|| {
            started = os_thread::spawn(vm().options.stack_size, (usage, attached), run).map_err(drop);
            // The thread is listed and counted from the moment that this returns.
            _ = { waiting }.recv();
        });
    });
    started.map_err(|()| {
        exceptions::throw(thread, exceptions::OUT_OF_MEMORY, "unable to create native thread for notifications")
    })
}

/// Of collections that come faster than the listeners work, only the latest is reported.
fn notify(thread: &Thread, mut reported: Usage) {
    loop {
        thread.blocking(|| vm().pauses.ended.wait(None));
        let earlier = std::mem::replace(&mut reported, vm().heap.usage());
        for collector in (0..COLLECTORS.len()).filter(|&it| totals(reported, it).count > totals(earlier, it).count) {
            // A listener's exception concerns nobody else.
            thread.scope(|| _ = report(thread, collector).map_err(|_| thread.take_exception()));
        }
    }
}

fn report(thread: &Thread, collector: usize) -> Result<Value> {
    let (bean, (name, action)) = (beans(thread)?[1][collector].object().into(), COLLECTORS[collector]);
    let text = |text| strings::new_string(thread, text).map(Value::from);
    let (time, info) = (crate::lang::system::current_time_millis(thread).into(), LAST_GC_INFO.call(thread, &[bean])?);
    NOTIFY.call(thread, &[bean, time, text(name)?, text(action)?, text("unknown GCCause")?, info])
}
