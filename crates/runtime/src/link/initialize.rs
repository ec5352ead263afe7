//! Linking and initialisation (JVMS §5.4, §5.5).

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use classfile::{Attribute, Tag, mutf8};

use super::{finalization, instances, throwing};
use crate::failure::exceptions;
use crate::memory::{exhaustion, new_strings};
use crate::{Class, KnownClass, LinkKey, LogTopic, Method, Object, Result, State, Thread, Thrown, vm};

static INITIALIZER_ERROR: KnownClass = KnownClass::new(exceptions::EXCEPTION_IN_INITIALIZER);

impl Class {
    /// Verifies the class and its supertypes, unless that has been done.
    pub fn link(&'static self, thread: &Thread) -> Result<()> {
        if self.state() >= State::Linked {
            return Ok(());
        }
        exhaustion::check_native_stack(thread)?;
        self.superclass.iter().chain(&self.interfaces).try_for_each(|above| above.link(thread))?;
        if !self.is_trusted {
            thread.scope(|| self.verify(thread))?;
        }
        self.constrain_interface_methods().map_err(|failure| failure.throw(thread))?;
        log::debug!("linked {self}");
        self.note_overriding(thread);
        finalization::note_class(thread, self);
        self.advance_to(State::Linked);
        Ok(())
    }

    /// The loader of each method that implements an interface's must agree with that interface's on its types.
    fn constrain_interface_methods(&self) -> std::result::Result<(), crate::Failure> {
        if self.loader.is_boot() || self.is_interface() {
            return Ok(());
        }
        for interface in self.all_interfaces.iter().filter(|interface| !interface.name.starts_with(b"java/")) {
            for method in interface.methods.iter().filter(|method| !method.is_statically_bound()) {
                let declared = self.superclasses().find_map(|class| class.method_like(method));
                if let Some(selected) = declared.or_else(|| self.default_method(method).ok()?) {
                    vm().universe.constraints.impose(method.descriptor, selected.class.loader, interface.loader)?;
                }
            }
        }
        Ok(())
    }

    /// Initialises the class, or waits for the thread that does. It returns at once to that thread itself.
    #[inline]
    pub fn initialize(&'static self, thread: &Thread) -> Result<()> {
        if self.is_initialized() { Ok(()) } else { thread.scope(|| self.run_initialization(thread)) }
    }

    fn run_initialization(&'static self, thread: &Thread) -> Result<()> {
        if self.is_being_initialized_by(thread) {
            return Ok(());
        }
        self.link(thread)?;
        exhaustion::check_native_stack(thread)?;
        let mirror = self.mirror(thread)?;
        let (lock, changed) = &vm().initialization;
        let address = thread.address();
        let state = thread.blocking(|| {
            let mut guard = lock.lock();
            changed.wait_while(&mut guard, |()| self.state() == State::Initializing);
            let state = self.state();
            if state == State::Linked {
                self.initializer.store(address, Relaxed);
                self.advance_to(State::Initializing);
            }
            state
        });
        match state {
            State::Initialized => return Ok(()),
            State::Erroneous => {
                let cause = self.existing_link(LinkKey::Initialization).and_then(|link| link.value.get(thread));
                let message = format!("Could not initialize class {self}");
                return Err(throwing::throw_with_cause(thread, exceptions::NO_CLASS_DEF_FOUND, Some(&message), cause));
            }
            _ => {}
        }
        let outcome = self.run_initializers(thread, mirror).map_err(|Thrown| self.fail_initialization(thread));
        let guard = lock.lock();
        self.initializer.store(0, Relaxed);
        self.advance_to(if outcome.is_ok() { State::Initialized } else { State::Erroneous });
        drop(guard);
        changed.notify_all();
        outcome
    }

    fn run_initializers(&'static self, thread: &Thread, mirror: Object) -> Result<()> {
        for field in self.fields.iter().filter(|field| field.is_static()) {
            let value = field.member().and_then(|member| member.attributes.get(self.pool(), "ConstantValue").ok()?);
            let Some(Attribute::ConstantValue(index)) = value else { continue };
            thread.scope(|| {
                let value = match self.pool().text_of(index, Tag::String) {
                    Ok(text) => new_strings::intern_mutf8(thread, text)?.into(),
                    Err(_) => self.resolve_constant(thread, index)?,
                };
                mirror.set_field(field, value);
                Ok(())
            })?;
        }
        if !self.is_interface() {
            self.superclass.map_or(Ok(()), |superclass| superclass.initialize(thread))?;
            self.initialize_interfaces_with_defaults(thread, &mut crate::Set::default())?;
        }
        let initializer = self.declared_method("<clinit>", "()V").filter(|method| method.is_static());
        self.report_initialization(initializer);
        if let Some(observer) = vm().hooks.observer {
            observer.initializing(thread, self);
        }
        initializer.map_or(Ok(()), |initializer| thread.call(initializer, &[]).map(drop))
    }

    fn report_initialization(&self, initializer: Option<&Method>) {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        log::debug!("initializing {self}");
        if let Some(log) = vm().options.log_for(LogTopic::ClassInit) {
            let (number, name) = (COUNT.fetch_add(1, Relaxed), mutf8::to_string_lossy(self.name));
            let (note, address) = (if initializer.is_some() { "" } else { "(no method)" }, self.address());
            log.write(LogTopic::ClassInit, format_args!("{number} Initializing '{name}'{note} ({address:#018x})"));
        }
    }

    fn initialize_interfaces_with_defaults(
        &self,
        thread: &Thread,
        seen: &mut crate::Set<&'static Class>,
    ) -> Result<()> {
        exhaustion::check_native_stack(thread)?;
        for &interface in &self.interfaces {
            if interface.interfaces.is_empty() || seen.insert(interface) {
                interface.initialize_interfaces_with_defaults(thread, seen)?;
                let has_default =
                    || interface.methods.iter().any(|method| !method.is_static() && !method.is_abstract());
                if !interface.is_initialized() && has_default() {
                    interface.initialize(thread)?;
                }
            }
        }
        Ok(())
    }

    /// Remembers the pending exception for later attempts, and wraps it unless it is an `Error`.
    fn fail_initialization(&'static self, thread: &Thread) -> Thrown {
        let Some(exception) = thread.take_exception() else { return Thrown };
        if self.remember_failure(thread, exception).is_err() {
            thread.take_exception();
        }
        if exception.class().extends_boot_class(exceptions::ERROR) {
            return exhaustion::throw_object(thread, exception);
        }
        let wrap = |class| instances::construct(thread, class, "(Ljava/lang/Throwable;)V", &[exception.into()]);
        INITIALIZER_ERROR.get(thread).and_then(wrap).map_or(Thrown, |error| exhaustion::throw_object(thread, error))
    }

    /// Keeps a summary of the exception, which unlike the exception itself holds on to nothing of the program.
    fn remember_failure(&'static self, thread: &Thread, exception: Object) -> Result<()> {
        let known = vm().known();
        let name = thread.current_object().and_then(|object| object.get_object(thread, known.thread_name));
        let name = name.map_or(String::new(), Object::to_message);
        let message = format!("Exception {} [in thread \"{name}\"]", throwing::describe_exception(thread, exception));
        let summary = throwing::new_exception(
            thread,
            INITIALIZER_ERROR.get(thread)?,
            Some(new_strings::new_string(thread, &message)?),
        )?;
        summary.set_object(known.throwable_backtrace, exception.get_object(thread, known.throwable_backtrace));
        summary.set(known.throwable_depth, exception.get::<i32>(known.throwable_depth));
        self.record_link(thread, LinkKey::Initialization, None, Some(summary), true).map(drop)
    }
}

impl Class {
    /// Whether `thread` is running the initialiser.
    #[inline(always)]
    pub fn is_being_initialized_by(&self, thread: &crate::Thread) -> bool {
        self.initializer.load(Relaxed) == thread.address()
    }
}
