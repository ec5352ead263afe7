//! The stepper: Java threads wait here until the user lets them go on.
//!
//! A front end ([`lines`] or [`view`]) runs on a thread of its own and sets a [`Goal`]. Each Java thread asks
//! before each instruction whether it [must wait](Stepper::must_wait), and if so copies its frame into a [`Step`]
//! and is [held](Stepper::hold). While one thread is stepped the others stay where they are, so a race can be
//! played out by hand; they are let go when it takes long, as it may be waiting for them.

mod breakpoint;
mod command;
mod goal;
mod history;
mod input;
mod lines;
mod state;
mod view;

pub(crate) use goal::Position;
pub use view::restore_terminal;

use crate::event::{Action, Event, Origin};
use crate::sources::Sources;
use crate::step::Step;
use command::Motion;
use goal::{Goal, Move};
use input::ProgramInput;
use parking_lot::{Condvar, Mutex, MutexGuard};
use state::{State, Status, describe_breakpoint};
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// How long the other threads are kept waiting for the one that is stepped.
const HOLD_TIMEOUT: Duration = Duration::from_millis(300);

pub(crate) struct Stepper {
    state: Mutex<State>,
    changed: Condvar,
    // Copies of what the state implies, so that code that cannot stop runs without the lock.
    watches_program: AtomicBool,
    watches_jdk: AtomicBool,
    front_end: Mutex<Option<JoinHandle<()>>>,
}

/// What a held thread does next.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Release {
    Run,
    /// It is to be shown, but other threads may have changed what it copied.
    CopyAgain,
}

/// How the user left a front end.
#[derive(PartialEq, Eq)]
enum Leaving {
    Quit,
    LetRun,
}

impl Stepper {
    /// A stepper that stops at the program's first instruction, or at the first of the method with this name.
    pub fn new(entry_method: Option<String>) -> io::Result<Arc<Stepper>> {
        Ok(Arc::new(Stepper {
            state: Mutex::new(State::new(entry_method, ProgramInput::new()?)),
            changed: Condvar::new(),
            watches_program: AtomicBool::new(true),
            watches_jdk: AtomicBool::new(false),
            front_end: Mutex::new(None),
        }))
    }

    /// Takes over standard input and starts the front end that suits it. If the user quits before the program has
    /// ended, it calls `quit`.
    pub fn open(self: &Arc<Self>, sources: Arc<Sources>, quit: impl FnOnce() + Send + 'static) -> io::Result<()> {
        let commands = self.state.lock().input.replace_stdin()?;
        let this = self.clone();
        let front_end = std::thread::Builder::new().name("stepper".to_owned()).spawn(move || {
            if this.wait_while(|state| state.history.shown().is_none()).history.shown().is_none() {
                return;
            }
            let leaving = match commands.is_terminal() {
                true => view::run(&this, &sources, commands),
                false => lines::run(&this, &sources, io::BufReader::new(commands), io::stderr()),
            };
            if leaving.is_ok_and(|leaving| leaving == Leaving::LetRun) {
                this.let_run();
            } else if this.state.lock().exit_status.is_none() {
                quit();
            }
        })?;
        *self.front_end.lock() = Some(front_end);
        Ok(())
    }

    /// Tells the user that the program has ended, and waits until they have seen enough.
    pub fn close(&self, exit_status: i32) {
        let mut front_end = self.front_end.lock();
        let was_running = self.update(|state| {
            let was_running = state.status() == Status::Running;
            (state.exit_status, state.goal) = (Some(exit_status), Goal::Never);
            was_running
        });
        // If a signal ends the program at a stop, the line mode is reading a command that may never come.
        if let Some(front_end) = front_end.take().filter(|_| was_running || view::is_open()) {
            _ = front_end.join();
        }
    }

    /// Whether an instruction of such a method could be a reason to wait.
    pub fn watches(&self, origin: Origin) -> bool {
        match origin {
            Origin::Program => self.watches_program.load(Relaxed),
            Origin::Jdk => self.watches_jdk.load(Relaxed),
        }
    }

    /// Whether a thread that is at `position` must be [held](Stepper::hold). `thrown` names the class and the
    /// superclasses of an exception that is being thrown there, and is empty before an instruction.
    pub fn must_wait(&self, position: Position, thrown: &[Arc<str>]) -> bool {
        let state = self.state.lock();
        stop_at(&state, position, thrown).is_some() || (thrown.is_empty() && waits_for_others(&state, position))
    }

    /// Keeps the calling thread until it may go on.
    pub fn hold(&self, step: Step, thrown: &[Arc<str>]) -> Release {
        let (step, mut state) = (Arc::new(step), self.state.lock());
        let position = Position::from(&*step);
        // An exception is stopped at once, and not again in each caller that it passes through.
        let is_old =
            |(exception, depth): &(_, usize)| step.frame.stack.last() == Some(exception) && step.depth < *depth;
        if !thrown.is_empty() && state.last_throw.as_ref().is_some_and(is_old) {
            return Release::Run;
        }
        let (mut has_waited, mut was_shown) = (false, false);
        state.held.insert(position.thread, step.clone());
        let release = loop {
            let is_chosen = matches!(state.goal, Goal::Program(_) | Goal::Thread(_)) && state.goal.is_at(position);
            let stop = if was_shown && !is_chosen { None } else { stop_at(&state, position, thrown) };
            if waits_for_others(&state, position) {
                match state.goal {
                    Goal::Move(Move { started, .. }) => {
                        self.changed.wait_until(&mut state, started + HOLD_TIMEOUT);
                    }
                    _ => self.changed.wait(&mut state),
                }
                has_waited = true;
            } else if let Some(stop) = stop {
                if has_waited {
                    break Release::CopyAgain;
                }
                arrive(&mut state, Step::clone(&step), stop, thrown);
                self.publish(&state);
                was_shown = true;
            } else {
                break Release::Run;
            }
        };
        state.held.remove(&position.thread);
        release
    }

    /// Keeps an event to be mentioned at its thread's next step.
    pub fn note(&self, event: &Event) {
        self.state.lock().notes.add(event.thread.id, event.action.to_string());
    }

    /// The depth at which this thread began a short move, if it is on one.
    pub fn depth_of_move(&self, thread: u64) -> Option<usize> {
        depth_of_move(&self.state.lock().goal, thread)
    }

    /// Tells that a thread has returned from the last of the program's methods, so that a move has no end in it.
    pub fn left_program(&self, thread: u64) {
        self.update(|state| {
            if depth_of_move(&state.goal, thread).is_some() {
                state.interrupt();
            }
        });
    }

    pub fn program_wrote(&self, bytes: &[u8]) {
        self.state.lock().output.push(bytes);
    }

    pub fn program_reads(&self) {
        self.update(|state| {
            state.input.refill();
            state.awaits_input = state.input.is_dry();
        });
    }

    fn let_run(&self) {
        self.update(|state| {
            state.goal = Goal::Never;
            state.input.end();
        });
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let result = change(&mut state);
        self.publish(&state);
        result
    }

    fn publish(&self, state: &State) {
        let (program, jdk) = match &state.goal {
            Goal::Never => (false, false),
            Goal::Move(Move { motion, from, .. }) => (
                *motion != Motion::Continue || !state.breakpoints.is_empty(),
                motion.shows_jdk(from) || state.breakpoints.values().any(|breakpoint| breakpoint.is_in_jdk()),
            ),
            Goal::Reached | Goal::Program(_) | Goal::Thread(_) => (true, false),
        };
        self.watches_program.store(program, Relaxed);
        self.watches_jdk.store(jdk, Relaxed);
        self.changed.notify_all();
    }

    /// Waits while the condition holds and the program has not ended.
    fn wait_while(&self, condition: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let mut state = self.state.lock();
        self.changed.wait_while(&mut state, |state| state.exit_status.is_none() && condition(state));
        state
    }

    /// Waits for a running program to stop, but no longer than `limit`.
    fn settle(&self, limit: Duration) -> MutexGuard<'_, State> {
        let mut state = self.state.lock();
        self.changed.wait_while_for(&mut state, |state| state.status() == Status::Running, limit);
        state
    }
}

enum Stop {
    Goal,
    Breakpoint(usize),
}

fn depth_of_move(goal: &Goal, thread: u64) -> Option<usize> {
    let Goal::Move(Move { motion, from, .. }) = goal else { return None };
    (*motion != Motion::Continue && from.thread.id == thread).then_some(from.depth)
}

fn stop_at(state: &State, position: Position, thrown: &[Arc<str>]) -> Option<Stop> {
    let mut breakpoints = state.breakpoints.iter().filter(|_| !matches!(state.goal, Goal::Never));
    let hit =
        breakpoints.find(|(_, each)| if thrown.is_empty() { each.is_at(position.place) } else { each.catches(thrown) });
    let is_goal = state.goal.is_at(position) && (thrown.is_empty() || matches!(state.goal, Goal::Thread(_)));
    hit.map(|(number, _)| Stop::Breakpoint(*number)).or(is_goal.then_some(Stop::Goal))
}

/// Whether a thread must stand still because the user or another thread has the floor.
fn waits_for_others(state: &State, position: Position) -> bool {
    // A thread that is stopped inside the JDK could hold a lock that the stepped one needs.
    let may_be_stopped = !position.place.method.in_jdk() || state.held.contains_key(&position.thread);
    may_be_stopped
        && match &state.goal {
            Goal::Reached => true,
            Goal::Thread(thread) => *thread != position.thread,
            Goal::Move(Move { motion, from, started, .. }) => {
                *motion != Motion::Continue && from.thread.id != position.thread && started.elapsed() < HOLD_TIMEOUT
            }
            Goal::Program(_) | Goal::Never => false,
        }
}

/// Shows a step, and stops there unless the move is to be repeated.
fn arrive(state: &mut State, mut step: Step, stop: Stop, thrown: &[Arc<str>]) {
    step.notes = state.notes.take(step.thread.id);
    if !thrown.is_empty()
        && let Some(exception) = step.frame.stack.last()
    {
        step.notes = vec![Action::Throw(step.frame.place.clone(), exception.clone()).to_string()];
        state.last_throw = Some((exception.clone(), step.depth));
    }
    step.output_length = state.output.length();
    if let Stop::Breakpoint(number) = stop {
        step.notes.extend(state.breakpoints.get_key_value(&number).map(describe_breakpoint));
    }
    state.history.push(step);
    state.goal = match (&state.goal, state.history.latest()) {
        (&Goal::Move(Move { motion, repeats: repeats @ 1.., .. }), Some(from))
            if matches!(stop, Stop::Goal) || motion == Motion::Continue =>
        {
            Goal::Move(Move { motion, from: from.clone(), repeats: repeats - 1, started: Instant::now() })
        }
        _ => Goal::Reached,
    };
}
