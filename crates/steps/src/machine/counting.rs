//! Counts how often each sequence of steps runs in hot code without a jump, and appends the counts to the file that
//! `RJVM_RUNS` names: a count and then the steps' types, separated by tabs. Lines that start with `#` give the
//! methods that most steps are spent in, which are the candidates for intrinsics.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::sync::{LazyLock, Mutex};

use runtime::{Map, Thread, Tier};

use crate::Exit;

const LONGEST: usize = 32;
/// Steps are counted in bursts of this length, with so many times as long between them. Both are primes, so that they do
/// not fall into step with a loop.
const BURST: u32 = 1009;
const PERIOD: u32 = BURST * 61;
/// Steps that always exit, and slow paths.
const NEVER_FUSED: [&str; 5] = ["::Stop<", "::Unexplored", "::Leave", "::Throw<", "::NewMultiArray<"];

#[derive(Default)]
struct Counts {
    names: Map<u32, Option<&'static str>>,
    runs: Map<Vec<u32>, u64>,
    methods: Map<(u32, u16), (String, usize)>,
}

static COUNTS: LazyLock<Mutex<Counts>> = LazyLock::new(Mutex::default);

thread_local! {
    static CLOCK: Cell<u32> = const { Cell::new(0) };
    static CURRENT: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn name<S>(handler: u32) {
    let name = std::any::type_name::<S>();
    let is_fusable = !NEVER_FUSED.iter().any(|never| name.contains(never));
    COUNTS.lock().unwrap().names.insert(handler, is_fusable.then_some(name));
}

/// Notes that the step at which `thread` stands is about to run, and how it got there.
#[inline(always)]
pub(crate) fn step(thread: &Thread, handler: u32, arrival: Exit) {
    let time = CLOCK.replace((CLOCK.get() + 1) % PERIOD);
    if time <= BURST {
        _ = CURRENT.try_with(|current| {
            let current = &mut *current.borrow_mut();
            if !matches!(arrival, Exit::FellThrough) || current.len() == LONGEST || time == BURST {
                count(thread, current);
                current.clear();
            }
            if time < BURST && thread.frames().next().is_some_and(|frame| frame.code().tier == Tier::Hot) {
                current.push(handler);
            }
        });
    }
}

fn count(thread: &Thread, run: &[u32]) {
    let Some(activation) = thread.activations().next().filter(|_| !run.is_empty()) else { return };
    let counts = &mut *COUNTS.lock().unwrap();
    *counts.runs.entry_ref(run).or_default() += 1;
    let method = activation.method;
    counts.methods.entry((method.class.address(), method.position)).or_insert_with(|| (method.to_string(), 0)).1 +=
        run.len();
}

/// Writes the counts, at the end of the process.
pub fn write_counts(_status: i32) {
    let Some(path) = std::env::var_os("RJVM_RUNS") else { return };
    let mut file = std::io::BufWriter::new(std::fs::File::options().create(true).append(true).open(path).unwrap());
    let Counts { names, runs, methods } = &*COUNTS.lock().unwrap();
    let name = |handler: &u32| names.get(handler).copied().flatten();
    let total: usize = methods.values().map(|(_, steps)| steps).sum();
    for (method, steps) in methods.values().filter(|(_, steps)| steps * 1000 > total) {
        writeln!(file, "# {:.1}% {method}", 100.0 * *steps as f64 / total as f64).unwrap();
    }
    for (run, count) in runs {
        for part in run.split(|handler| name(handler).is_none()).filter(|part| !part.is_empty()) {
            writeln!(file, "{count}\t{}", part.iter().filter_map(name).collect::<Vec<_>>().join("\t")).unwrap();
        }
    }
}
