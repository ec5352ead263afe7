//! Turns what the VM reports into events and steps, and hands them to the trace, the recorder and the stepper.

mod catalog;
mod code;
mod names;
mod reader;
mod session;
mod streams;

pub use session::{Error, Options, Session};

use crate::event::{self, Action, Event};
use crate::replay::Recorder;
use crate::step::Step;
use crate::stepper::{Position, Release, Stepper};
use crate::value::Value;
use catalog::{Progress, address};
use classfile::Bci;
use code::{Listing, in_jdk, origin};
use reader::{Reach, Reader};
use runtime::{Class, Frame, Method, Object, Observer, Thread};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use streams::StreamUse;

impl Observer for Session {
    fn observes(&self, method: &'static Method) -> bool {
        // The stepper cannot know which of the library's methods the user will want to enter.
        let is_library = method.class.module.name().is_some_and(|module| module.starts_with("java."));
        let may_be_stepped = self.stepper.is_some() && (is_library || !in_jdk(method.class));
        let is_picked = || (self.trace.is_some() || self.recorder.is_some()) && self.filter.picks_method(method);
        (may_be_stepped || (self.recorder.is_some() && streams::transfers(method)) || is_picked())
            && !method.is_hidden()
    }

    fn entered(&self, thread: &Thread, frame: Frame) {
        if streams::transfers(frame.method()) {
            self.notice(thread.scope(|| streams::transfer(thread, frame)));
        }
        self.visit(thread, frame, |visit| visit.enter());
    }

    fn instruction(&self, thread: &Thread, frame: Frame) {
        self.visit(thread, frame, |visit| visit.instruction());
    }

    fn thrown(&self, thread: &Thread, frame: Frame, exception: Object) {
        self.visit(thread, frame, |visit| {
            visit.progress(|progress| progress.pending = None);
            visit.report(|reader| Action::Throw(visit.code.place(frame.bci()), reader.object(exception)));
            visit.offer_to_stepper(Some(exception));
        });
    }

    fn caught(&self, thread: &Thread, frame: Frame, exception: Object, handler: Bci) {
        self.visit(thread, frame, |visit| {
            visit.report(|reader| Action::Catch(visit.code.place(handler), reader.object(exception)));
        });
    }

    fn unwound(&self, thread: &Thread, frame: Frame, exception: Object) {
        self.visit(thread, frame, |visit| {
            visit.leave(|reader| Action::Unwind(visit.code.method.clone(), reader.object(exception)));
        });
    }

    fn initializing(&self, thread: &Thread, class: &'static Class) {
        let name = class.to_string();
        // What the JDK does to start itself, and to compile a source file, is no part of the program.
        if !in_jdk(class) || self.options.title.ends_with(&name) {
            self.has_begun.store(true, Relaxed);
        }
        if self.is_collecting()
            && !class.is_hidden
            && self.filter.picks(&name, None, origin(class))
            && let Some(thread) = self.read(thread, &Reach::TRACE, |reader| reader.catalog.thread(thread))
        {
            self.has_picked.store(true, Relaxed);
            let depth = self.catalog.lock().progress.get(&thread.id).map_or(0, |progress| progress.methods.len());
            self.collect(&Event { thread, depth, action: Action::Initialize(name) });
        }
    }
}

impl Session {
    fn active_recorder(&self) -> Option<&Recorder> {
        self.recorder.as_ref().filter(|recorder| recorder.is_recording())
    }

    /// Whether the trace or the recorder wants events.
    fn is_collecting(&self) -> bool {
        let is_tracing = self.trace.as_ref().is_some_and(|trace| trace.is_open());
        (is_tracing || self.active_recorder().is_some()) && self.has_begun.load(Relaxed)
    }

    fn collect(&self, event: &Event) {
        if let Some(trace) = &self.trace {
            trace.write(event);
        }
        if let Some(recorder) = self.active_recorder().filter(|_| !matches!(event.action, Action::Instruction(_))) {
            recorder.note(event);
        }
    }

    fn notice(&self, transfer: Option<StreamUse>) {
        match transfer {
            Some(StreamUse::Read) => {
                if let Some(stepper) = &self.stepper {
                    stepper.program_reads();
                }
            }
            Some(StreamUse::Write(bytes)) => {
                if let Some(stepper) = &self.stepper {
                    stepper.program_wrote(&bytes);
                }
                if let Some(recorder) = self.active_recorder() {
                    recorder.program_wrote(&bytes);
                }
            }
            None => {}
        }
    }

    /// No collection can happen during `work`, so addresses stay good.
    fn read<T: Send>(&self, thread: &Thread, reach: &Reach, work: impl FnOnce(&mut Reader) -> T) -> T {
        let catalog = &mut *self.catalog.lock();
        catalog.refresh();
        thread.scope(|| work(&mut Reader { thread, catalog, reach, unopened: VecDeque::new() }))
    }

    /// Does `work` if anyone wants to know about this frame. Under the stepper, mostly nobody does.
    #[inline]
    fn visit(&self, thread: &Thread, frame: Frame, work: impl FnOnce(&Visit)) {
        let stepper = self.stepper.as_deref().filter(|stepper| stepper.watches(origin(frame.method().class)));
        let is_collecting = self.is_collecting();
        if stepper.is_none() && !is_collecting {
            return;
        }
        let look_up =
            |reader: &mut Reader| reader.catalog.code(frame.method(), &self.filter).zip(reader.catalog.thread(thread));
        let Some((code, java_thread)) = self.read(thread, &Reach::TRACE, look_up) else { return };
        let is_traced = is_collecting && code.is_picked;
        work(&Visit { session: self, thread, java_thread, frame, code, is_traced, stepper });
    }
}

/// One report from the VM about one frame.
struct Visit<'a> {
    session: &'a Session,
    thread: &'a Thread,
    java_thread: event::Thread,
    frame: Frame,
    code: Arc<Listing>,
    /// Whether the trace or the recorder wants it.
    is_traced: bool,
    /// The stepper, if it could stop here.
    stepper: Option<&'a Stepper>,
}

impl Visit<'_> {
    fn progress<T: Default>(&self, work: impl FnOnce(&mut Progress) -> T) -> T {
        if !self.is_traced {
            return T::default();
        }
        let threads = &mut self.session.catalog.lock().progress;
        let progress = threads.entry(self.java_thread.id).or_default();
        let result = work(progress);
        if progress.methods.is_empty() {
            threads.remove(&self.java_thread.id);
        }
        result
    }

    /// The number of running methods, traced or not.
    fn stack_depth(&self) -> usize {
        self.thread.activations().count()
    }

    /// Whether the stepper mentions what happens here at its next stop.
    fn is_noted(&self) -> bool {
        let stepper = self.stepper.filter(|_| !self.code.method.in_jdk());
        stepper.and_then(|it| it.depth_of_move(self.java_thread.id)).is_some_and(|from| self.stack_depth() <= from + 1)
    }

    fn depth(&self) -> usize {
        self.progress(|progress| progress.methods.len())
    }

    fn report(&self, read: impl FnOnce(&mut Reader) -> Action) {
        if self.is_traced || self.is_noted() {
            self.announce(self.session.read(self.thread, &Reach::TRACE, read));
        }
    }

    fn announce(&self, action: Action) {
        let event = Event { thread: self.java_thread.clone(), depth: self.depth(), action };
        if self.is_traced {
            self.session.collect(&event);
        }
        if let Some(stepper) = self.stepper
            && self.is_noted()
        {
            stepper.note(&event);
        }
    }

    fn enter(&self) {
        let method = self.frame.method();
        self.report(|reader| Action::Call(self.code.method.clone(), reader.arguments(self.frame, &self.code)));
        if self.is_traced {
            self.session.has_picked.store(true, Relaxed);
            let read_monitor = |reader: &mut Reader| {
                let object = if method.is_static() {
                    method.class.existing_mirror(self.thread)
                } else {
                    self.frame.reference(self.thread, 0)
                };
                object.map(|object| reader.object(object))
            };
            let monitor = if method.is_synchronized() {
                self.session.read(self.thread, &Reach::TRACE, read_monitor)
            } else {
                None
            };
            self.progress(|progress| {
                progress.pending = monitor.clone().map(Action::Lock);
                progress.methods.push((address(method), monitor));
            });
        }
    }

    fn leave(&self, read: impl FnOnce(&mut Reader) -> Action) {
        // The method may have been entered before the trace began.
        let is_this = |method: &(usize, _)| method.0 == address(self.frame.method());
        let monitor = self.progress(|progress| progress.methods.last().filter(|method| is_this(method))?.1.clone());
        if let Some(monitor) = monitor {
            self.announce(Action::Unlock(monitor));
        }
        self.progress(|progress| progress.methods.pop_if(|method| is_this(method)));
        self.report(read);
        let is_foreign = |method: &Method| in_jdk(method.class) || method.is_hidden();
        if let Some(stepper) = self.stepper.filter(|_| self.is_noted())
            && self.thread.activations().skip(1).all(|caller| is_foreign(caller.method))
        {
            stepper.left_program(self.java_thread.id);
        }
    }

    fn instruction(&self) {
        let op = self.code.place(self.frame.bci()).instruction().op;
        if self.is_traced {
            let (pending, depth) = self.progress(|progress| (progress.pending.take(), progress.methods.len()));
            if let Some(action) = pending {
                self.announce(action);
            }
            if let Some(trace) = &self.session.trace {
                let frame = self.session.read(self.thread, &Reach::TRACE, |it| it.frame(self.frame, &self.code, None));
                trace.write(&Event { thread: self.java_thread.clone(), depth, action: Action::Instruction(frame) });
            }
            if let Some(recorder) = self.session.active_recorder() {
                recorder.record(self.step(&Reach::REPLAY, depth, None));
            }
        }
        self.offer_to_stepper(None);

        let top = |reader: &mut Reader| reader.frame(self.frame, &self.code, None).stack.pop();
        if op.ends_with("return") {
            let declared = |result: classfile::ElementType, value| match value {
                Value::Int(value) => Value::declared_int(value, result.letter()),
                other => other,
            };
            let result = |reader: &mut Reader| Some(declared(self.frame.method().result?, top(reader)?));
            self.leave(|reader| Action::Return(self.code.method.clone(), result(reader)));
        } else if op.starts_with("monitor") && self.is_traced {
            let action = if op == "monitorenter" { Action::Lock } else { Action::Unlock };
            let pending = self.session.read(self.thread, &Reach::TRACE, top).map(action);
            self.progress(|progress| progress.pending = pending);
        }
    }

    /// Waits here for as long as the stepper wants.
    fn offer_to_stepper(&self, exception: Option<Object>) {
        let Some(stepper) = self.stepper.filter(|_| exception.is_none() || !self.code.method.in_jdk()) else { return };
        let place = self.code.place(self.frame.bci());
        // Counting takes a walk, and only the thread that is being stepped is stopped by its depth.
        let depth = stepper.depth_of_move(self.java_thread.id).map_or(0, |_| self.stack_depth());
        let position = Position { thread: self.java_thread.id, depth, place: &place };
        let classes = exception.into_iter().flat_map(|exception| exception.class().superclasses());
        let thrown: Vec<_> = classes.map(|class| class.to_string().into()).collect();
        while stepper.must_wait(position, &thrown) {
            if let Some(trace) = &self.session.trace {
                trace.flush();
            }
            let step = self.step(&Reach::STEPPER, self.stack_depth(), exception);
            if self.thread.blocking(|| stepper.hold(step, &thrown)) == Release::Run {
                break;
            }
        }
    }

    fn step(&self, reach: &Reach, depth: usize, exception: Option<Object>) -> Step {
        self.session.read(self.thread, reach, |reader| {
            let frame = reader.frame(self.frame, &self.code, exception);
            reader.step(self.java_thread.clone(), depth, self.frame.method().class, frame)
        })
    }
}
