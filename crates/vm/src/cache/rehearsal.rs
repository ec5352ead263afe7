//! Learning what programs load and run, without keeping what that does.
//!
//! A forked copy of the recorder runs Java code with all its effects: threads, files, the clock. It reports only
//! which classes it loaded, which of their constants it resolved, and which methods it called. The recorder then does
//! the same loading, resolving and lowering, none of which runs Java code.

use std::io::{self, PipeReader, Read, Write};

use bridge::stack_text;
use byteorder::{NativeEndian, ReadBytesExt};
use classfile::{ConstantIndex, Tag};
use invoke::accessor;
use runtime::{Class, Method, Result, State, Thread, vm};

use super::recorder::{Refusal, TIME_LIMIT_SECONDS};

/// A rehearsal that may still be running.
pub(super) struct Rehearsal(PipeReader);

/// What a rehearsal did.
pub(super) struct Report(Vec<Use>);

/// What the rehearsal did with one class of the boot loader.
struct Use {
    name: Vec<u8>,
    is_linked: bool,
    constants: Vec<u16>,
    /// By position.
    methods: Vec<u16>,
}

/// The first byte of a report. Otherwise the rest is the text of an exception.
const SUCCEEDED: u8 = 0;

impl Rehearsal {
    /// Runs `work` in a copy of this process, which has no other thread.
    pub fn start(thread: &Thread, work: impl FnOnce() -> Result<()>) -> std::result::Result<Self, Refusal> {
        let failed = |error| Refusal::Because(format!("no rehearsal: {error}"));
        let (reader, mut writer) = io::pipe().map_err(failed)?;
        let rehearse = || {
            // The copy gives up the store's lock.
            _ = os::terminal::StandardStream::Input.redirect(io::stdout());
            os::signal::limit_lifetime(TIME_LIMIT_SECONDS);
            heap::capture(false);
            bridge::lifecycle::allow_starts();
            forget_code(thread);
            let report = work().map_or_else(|_| stack_text::take_exception_text(thread).into_bytes(), |()| report());
            _ = writer.write_all(&report);
        };
        os::process::run_in_copy(rehearse).map(|()| Self(reader)).map_err(failed)
    }

    /// Waits for the report, and loads, links and resolves as it says.
    pub fn load_classes(mut self, thread: &Thread) -> std::result::Result<Report, Refusal> {
        // The report is not to become a hole in the snapshot.
        heap::capture(false);
        let mut report = Vec::new();
        _ = self.0.read_to_end(&mut report);
        let Some((&SUCCEEDED, mut rest)) = report.split_first() else {
            return Err(Refusal::Because(format!("the rehearsal failed: {}", String::from_utf8_lossy(&report))));
        };
        let report = Report(std::iter::from_fn(|| Use::read(&mut rest)).collect());
        heap::capture(true);
        report.load_and_resolve(thread)?;
        Ok(report)
    }
}

fn report() -> Vec<u8> {
    let mut classes = vm().universe.boot_loader.loaded_classes();
    classes.sort_by_key(|class| class.address());
    let mut report = vec![SUCCEEDED];
    classes.into_iter().filter(|class| class.loader.is_boot()).for_each(|class| Use::of(class).write(&mut report));
    report
}

impl Use {
    fn of(class: &'static Class) -> Self {
        let is_resolved = |&index: &ConstantIndex| match class.pool().tag(index) {
            Some(Tag::Class) => class.resolved_class(index).is_some(),
            Some(Tag::Fieldref) => class.resolved_field(index).is_some(),
            Some(Tag::Methodref | Tag::InterfaceMethodref) => class.resolved_method(index).is_some(),
            Some(Tag::String) => class.resolved_object(index).is_some(),
            _ => false,
        };
        let called = class.methods.iter().filter(|method| method.codes().next().is_some());
        Self {
            name: class.name.into(),
            is_linked: class.state() >= State::Linked,
            constants: class.pool().indices().filter(is_resolved).map(|index| index.0).collect(),
            methods: called.map(|method| method.position).collect(),
        }
    }

    fn write(&self, report: &mut Vec<u8>) {
        let name: Vec<u16> = self.name.iter().map(|&byte| byte.into()).collect();
        report.push(self.is_linked.into());
        for list in [&name, &self.constants, &self.methods] {
            report.extend([list.len() as u16].iter().chain(list).flat_map(|number| number.to_ne_bytes()));
        }
    }

    fn read(report: &mut &[u8]) -> Option<Self> {
        let is_linked = report.read_u8().ok()? != 0;
        let mut list = || {
            let mut list = vec![0; report.read_u16::<NativeEndian>().ok()?.into()];
            report.read_u16_into::<NativeEndian>(&mut list).ok().map(|()| list)
        };
        let name = list()?.into_iter().map(|byte| byte as u8).collect();
        Some(Self { name, is_linked, constants: list()?, methods: list()? })
    }
}

impl Report {
    /// Classes that were generated during the rehearsal are missing, and so are other modules' before booting.
    fn loaded(&self) -> impl Iterator<Item = (&'static Class, &Use)> {
        self.0.iter().filter_map(|used| Some((vm().universe.boot_loader.find_loaded(&used.name)?, used)))
    }

    fn load_and_resolve(&self, thread: &Thread) -> Result<()> {
        for used in &self.0 {
            thread.scope(|| vm().universe.boot_loader.load(thread, &used.name))?;
        }
        for (class, used) in self.loaded().filter(|(_, used)| used.is_linked) {
            class.link(thread)?;
            thread.scope(|| class.mirror(thread).map(drop))?;
            for &index in &used.constants {
                thread.scope(|| resolve(thread, class, ConstantIndex(index)))?;
            }
        }
        Ok(())
    }

    /// The methods that were called.
    pub fn methods(&self) -> impl Iterator<Item = &'static Method> {
        self.loaded()
            .flat_map(|(class, used)| used.methods.iter().map(|&position| &class.methods[usize::from(position)]))
    }
}

/// Makes every method as it was before its first call. Returns those that had been called, but for the largest
/// ones, which describe the JDK's modules and run only while it boots.
pub(super) fn forget_code(thread: &Thread) -> Vec<&'static Method> {
    let methods = vm().universe.classes(thread).into_iter().flat_map(|class| class.methods);
    let mut called: Vec<_> = methods.filter(|method| method.codes().next().is_some()).collect();
    called.sort_by_key(|method| method.codes().last().map(runtime::Code::entry));
    super::snapshot::drop_code(thread, &called);
    heap::metaspace::Pool::Code.abandon_free_blocks();
    called.retain(|method| !method.class.name.starts_with(b"jdk/internal/module/SystemModules$"));
    called
}

/// Resolves a constant, unless its class is not loaded: a failure would be remembered.
fn resolve(thread: &Thread, class: &'static Class, index: ConstantIndex) -> Result<()> {
    let pool = class.pool();
    let is_at_hand =
        |name: &[u8]| name.starts_with(b"[") && name.len() <= 3 || class.loader.find_loaded(name).is_some();
    let is_plain = |member: classfile::MemberRef| {
        is_at_hand(member.class_name) && !runtime::is_linked_by_library(&member) && !accessor::is_redirected(&member)
    };
    match pool.tag(index) {
        Some(Tag::String) => class.resolve_constant(thread, index).map(drop),
        Some(Tag::Class) if pool.class_name(index).is_ok_and(is_at_hand) => {
            class.resolve_class(thread, index).map(drop)
        }
        _ if !pool.member_ref(index).is_ok_and(is_plain) => Ok(()),
        Some(Tag::Fieldref) => class.resolve_field(thread, index).map(drop),
        _ => class.resolve_method(thread, index).map(drop),
    }
}
