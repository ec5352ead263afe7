//! Deriving a class from a class file (JVMS §5.3.5).

use std::borrow::Cow;

use classfile::{AccessFlags, Attribute, ClassFile, FormatOptions, mutf8, package_of};

use super::throwing;
use crate::class::build::Outline;
use crate::class::meta::Owned;
use crate::failure::exceptions;
use crate::memory::collector::COLLECTOR;
use crate::memory::{class_budget, exhaustion};
use crate::{Class, Failure, LinkKey, Loader, LogTopic, Object, Result, Thread, Thrown, dotted, vm};

/// The longest chain of supertypes. Linking and initialisation recurse along it.
const MAX_HEIGHT: usize = 1000;

/// How a class is to be defined.
#[derive(Default, Clone, Copy)]
pub struct Definition<'a> {
    /// The internal name that the class must have or, for a hidden class, that its name starts with.
    pub name: Option<&'a [u8]>,
    /// Where the bytes came from, for `-verbose:class`.
    pub source: Option<&'a str>,
    /// Its `ProtectionDomain`.
    pub protection_domain: Option<Object>,
    /// Makes it a hidden class.
    pub hidden: Option<Hidden>,
    /// Skips format checks and verification, for bytes that the VM wrote itself.
    pub is_trusted: bool,
    /// Whether another thread may be defining the same class, whose result is then as good.
    pub may_race: bool,
}

/// What `Lookup.defineHiddenClass` adds to a definition.
#[derive(Default, Clone, Copy)]
pub struct Hidden {
    /// The host of the nest that the class joins.
    pub nest_host: Option<&'static Class>,
    /// Whether the class stays loaded as long as its loader, even when nothing refers to it.
    pub is_strong: bool,
    /// `MethodHandles.classData`.
    pub class_data: Option<Object>,
}

/// Why a class that has been built does not become the loader's.
enum Rejection {
    Failed(Failure),
    /// The loader has this other class with the same name.
    Duplicate(Failure, &'static Class),
    /// An exception is pending.
    Thrown,
}

type Verdict<T> = std::result::Result<T, Rejection>;

impl Rejection {
    fn settle(self, thread: &Thread, definition: Definition) -> Result<&'static Class> {
        match self {
            Self::Duplicate(_, earlier) if definition.may_race => Ok(earlier),
            Self::Failed(failure) | Self::Duplicate(failure, _) => Err(failure.throw(thread)),
            Self::Thrown => Err(Thrown),
        }
    }
}

impl Loader {
    /// Defines a class with this loader as its defining loader.
    pub fn define(
        &'static self,
        thread: &Thread,
        bytes: Cow<'static, [u8]>,
        definition: Definition,
    ) -> Result<&'static Class> {
        thread.scope(|| {
            let outline = self.outline(thread, bytes, definition)?;
            class_budget::make_room_for_class(thread, self, &outline.file)?;
            let draft = outline.build().map_err(|failure| failure.throw(thread))?;
            let (mirror, class) = match self.admit(thread, draft.class(), definition) {
                Ok(mirror) => (mirror, draft.keep()),
                Err(rejection) => return rejection.settle(thread, definition),
            };
            let published = self.publish(thread, class, mirror, definition);
            COLLECTOR.budget.add(class);
            published.map(|()| class).or_else(|rejection| rejection.settle(thread, definition))
        })
    }

    /// Does all that can fail, as far as possible, while the class can simply be freed. Returns its mirror, unless
    /// that can wait.
    fn admit(&self, thread: &Thread, class: &'static Class, definition: Definition) -> Verdict<Option<Object>> {
        class.resolve_own_name().ok_or_else(|| Rejection::Failed(Failure::out_of_metaspace()))?;
        check_supertypes(class).map_err(Rejection::Failed)?;
        if let Some(earlier) = self.find_loaded(class.name) {
            return Err(Rejection::Duplicate(self.duplicate(earlier), earlier));
        }
        // Most of the boot loader's classes never need a mirror, and the first ones cannot have one yet.
        if self.is_boot() && definition.protection_domain.is_none() && definition.hidden.is_none() {
            return Ok(None);
        }
        let mirror = class.mirror(thread).map_err(|Thrown| Rejection::Thrown)?;
        mirror.set_object(vm().known().class_protection_domain, definition.protection_domain);
        mirror.set_object(vm().known().class_data, definition.hidden.and_then(|hidden| hidden.class_data));
        Ok(Some(mirror))
    }

    /// Shows the class to the collector and to other threads. If that fails, it is unloaded when its mirror dies.
    fn publish(
        &'static self,
        thread: &Thread,
        class: &'static Class,
        mirror: Option<Object>,
        definition: Definition,
    ) -> Verdict<()> {
        let loader = self.object(thread).filter(|_| !self.is_permanent);
        if let Some(hidden) = definition.hidden {
            class.register(mirror);
            class.join_nest(hidden.nest_host.unwrap_or(class));
            if let Some(host) = hidden.nest_host.filter(|host| host.is_hidden) {
                let keep = |host| class.record_link(thread, LinkKey::NestHost, None, Some(host), false);
                host.mirror(thread).and_then(keep).map_err(|Thrown| Rejection::Thrown)?;
            }
            if hidden.is_strong {
                class.holder().set(loader);
            }
        } else {
            class.register(loader);
            let recorded = self.record(class).map_err(Rejection::Failed);
            let is_first = |recorded| {
                if recorded == class { Ok(()) } else { Err(Rejection::Duplicate(self.duplicate(recorded), recorded)) }
            };
            recorded.and_then(is_first).inspect_err(|_| class.holder().set(mirror))?;
        }
        report(class, definition.source);
        Ok(())
    }

    fn duplicate(&self, class: &Class) -> Failure {
        let (loader, kind) = (&self.name, class.kind_name());
        Failure::new(
            exceptions::LINKAGE,
            format_args!("loader {loader} attempted duplicate {kind} definition for {class}."),
        )
    }

    /// Checks the file, and loads the supertypes that it names.
    fn outline(&'static self, thread: &Thread, bytes: Cow<'static, [u8]>, definition: Definition) -> Result<Outline> {
        let bytes = Owned::new(bytes);
        let borrowed = bytes.borrow();
        let malformed =
            |error| throwing::throw_malformed(thread, definition.name.map_or("<unnamed class>".into(), dotted), &error);
        // The JDK's image is trusted; `-Xbootclasspath/a` and `defineClass` bring a source.
        let is_trusted = definition.is_trusted || self.is_boot();
        let file = if !is_trusted || self.is_boot() && definition.source.is_some() && definition.hidden.is_none() {
            parse_checked(borrowed)
        } else {
            ClassFile::parse(borrowed)
        };
        let file = file.map_err(malformed)?;
        let own_name = file.name().map_err(malformed)?;
        let name: Box<[u8]> = match (definition.name, definition.hidden) {
            (name, Some(_)) => {
                let suffix = format!("+{:#018x}", vm().universe.next_serial());
                [name.unwrap_or(own_name), suffix.as_bytes()].concat().into()
            }
            (Some(name), None) if name != own_name => return Err(wrong_name(thread, name, own_name)),
            _ => own_name.into(),
        };
        // The verifier must not take a hidden class for the ordinary one that has its name.
        let (file, bytes) = if definition.hidden.is_some() && !is_trusted {
            let no_room =
                || throwing::throw(thread, exceptions::CLASS_FORMAT, "the constant pool has no room for a hidden name");
            let renamed = Owned::new(file.renamed(&name).ok_or_else(no_room)?);
            (ClassFile::parse(renamed.borrow()).map_err(malformed)?, renamed)
        } else {
            (file, bytes)
        };
        if name.starts_with(b"java/") && !self.is_privileged() {
            let package = dotted(package_of(&name));
            return Err(throwing::throw(
                thread,
                exceptions::SECURITY,
                format_args!("Prohibited package name: {package}"),
            ));
        }
        let defining = thread.defining.borrow();
        let (is_circular, depth) = (defining.iter().any(|other| other.0 == self && other.1 == name), defining.len());
        drop(defining);
        if is_circular {
            return Err(throwing::throw(thread, exceptions::CLASS_CIRCULARITY, mutf8::to_string_lossy(&name)));
        }
        let too_high = || {
            let message = format_args!("{}: supertypes nest deeper than the limit of {MAX_HEIGHT}", dotted(&name));
            throwing::throw(thread, exceptions::LINKAGE, message)
        };
        if depth > MAX_HEIGHT {
            return Err(too_high());
        }
        exhaustion::check_native_stack(thread)?;
        thread.defining.borrow_mut().push((self, name.clone()));
        let load = |index| self.require(thread, file.pool.class_name(index).map_err(malformed)?);
        let supertypes = file
            .interfaces
            .iter()
            .map(load)
            .collect::<Result<Box<[_]>>>()
            .and_then(|interfaces| Ok((interfaces, file.super_class.non_zero().map(load).transpose()?)));
        thread.defining.borrow_mut().pop();
        let (interfaces, superclass) = supertypes?;
        if interfaces.iter().chain(&superclass).any(|above| above.height as usize >= MAX_HEIGHT) {
            return Err(too_high());
        }
        let mut flags = file.flags;
        // Compilers before Java 6 left this flag off interfaces.
        flags.set(AccessFlags::ABSTRACT, flags.intersects(AccessFlags::ABSTRACT | AccessFlags::INTERFACE));
        let is_trusted = is_trusted || self.may_define_accessors && superclass.is_some_and(Class::is_magic_accessor);
        let is_hidden = definition.hidden.is_some();
        Ok(Outline { name, flags, loader: self, superclass, interfaces, file, bytes, is_hidden, is_trusted })
    }
}

fn parse_checked(bytes: &[u8]) -> classfile::Result<ClassFile<'_>> {
    let memo = vm().hooks.memo;
    if memo.is_some_and(|memo| memo.is_well_formed(bytes)) {
        return ClassFile::parse(bytes);
    }
    let options = FormatOptions::for_release(vm().jdk.feature_version() as u16);
    let file =
        ClassFile::parse_checked(bytes, &FormatOptions { preview_enabled: vm().options.enable_preview, ..options })?;
    memo.inspect(|memo| memo.note_well_formed(bytes));
    Ok(file)
}

fn wrong_name(thread: &Thread, expected: &[u8], found: &[u8]) -> Thrown {
    let [expected, found] = [expected, found].map(mutf8::to_string_lossy);
    throwing::throw(thread, exceptions::NO_CLASS_DEF_FOUND, format_args!("{expected} (wrong name: {found})"))
}

fn check_supertypes(class: &Class) -> std::result::Result<(), Failure> {
    let incompatible = |message: String| Err(Failure::new(exceptions::INCOMPATIBLE_CLASS_CHANGE, message));
    match class.superclass {
        Some(above) if above.is_interface() => {
            return incompatible(format!("class {class} has interface {above} as super class"));
        }
        Some(above) if above.flags.contains(AccessFlags::FINAL) => {
            return incompatible(format!("class {class} cannot inherit from final class {above}"));
        }
        _ => {}
    }
    if let Some(above) = class.interfaces.iter().find(|above| !above.is_interface()) {
        let place = format!("{above} is in {}", above.location());
        return incompatible(format!(
            "class {class} can not implement {above}, because it is not an interface ({place})"
        ));
    }
    for above in class.superclass.iter().chain(&class.interfaces) {
        // The VM's stand-ins for method handles extend a sealed class.
        if !(class.is_hidden && class.is_trusted || permits(above, class)) {
            let verb = match (above.is_interface(), class.is_interface()) {
                (false, _) => "inherit from sealed class",
                (true, true) => "extend sealed interface",
                (true, false) => "implement sealed interface",
            };
            return incompatible(format!("class {class} cannot {verb} {above}"));
        }
        class.check_access_to(above)?;
    }
    Ok(())
}

/// Whether `above` is not sealed, or lets `class` extend it.
fn permits(above: &Class, class: &Class) -> bool {
    match above.attribute("PermittedSubclasses") {
        Some(Attribute::PermittedSubclasses(permitted)) if above.file.version.major >= classfile::major::JAVA_17 => {
            above.module == class.module
                && (class.flags.contains(AccessFlags::PUBLIC) || above.is_in_same_package(class))
                && permitted.iter().any(|index| above.pool().class_name(index).is_ok_and(|name| name == class.name))
        }
        _ => true,
    }
}

fn report(class: &Class, source: Option<&str>) {
    let source = || source.map_or_else(|| format!("jrt:/{}", class.module.name().unwrap_or_default()), String::from);
    log::debug!("loaded {class} from {}", source());
    if let Some(log) = vm().options.log_for(LogTopic::ClassLoad) {
        log.write(LogTopic::ClassLoad, format_args!("{class} source: {}", source()));
    }
}
