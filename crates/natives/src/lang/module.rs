//! `java.lang.Module`: the library tells the VM of each module, and of what it reads and exports.

use bridge::{ClassNatives, c_heap, natives};
use runtime::{Audience, Failure, KnownField, Loader, Module, Object, Result, Thread, dotted, exceptions, vm};

use super::class_name;

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/Module" {
        "defineModule0" => define,
        "addReads0" => add_reads,
        "addExports0" => |thread: &Thread, from, package, to| export(thread, from, package, module_of(thread, to)?.audience()),
        "addExportsToAll0" => |thread: &Thread, from, package| export(thread, from, package, Audience::Everyone),
        "addExportsToAllUnnamed0" => |thread: &Thread, from, package| export(thread, from, package, Audience::AllUnnamed),
    }
    "jdk/internal/loader/BootLoader" {
        "setBootLoaderUnnamedModule0" => |thread: &Thread, module| vm().universe.boot_loader.unnamed_module().bind(thread, module),
    }
};

static NAME: KnownField = KnownField::new("java/lang/Module", "name");
static LOADER: KnownField = KnownField::new("java/lang/Module", "loader");

fn loader_of(thread: &Thread, module: Object) -> Result<&'static Loader> {
    Ok(Loader::of(thread, LOADER.read(thread, module)?.object()))
}

/// An unnamed module comes into being with its loader.
fn module_of(thread: &Thread, module: Object) -> Result<&'static Module> {
    Module::of(module).map_or_else(|| loader_of(thread, module).map(Loader::unnamed_module), Ok)
}

fn define(
    thread: &Thread,
    object: Object,
    is_open: bool,
    version: Option<String>,
    location: Option<String>,
    packages: Option<Object>,
) -> Result<()> {
    let unnamed = || exceptions::throw(thread, exceptions::ILLEGAL_ARGUMENT, "Module name cannot be null");
    let name = c_heap::text(thread, NAME.read(thread, object)?.object().ok_or_else(unnamed)?)?;
    let loader = loader_of(thread, object)?;
    let packages = packages.into_iter().flat_map(|array| array.elements(thread)).flatten();
    // No class can be in a package whose name is too long.
    let packages = c_heap::collect(thread, packages.filter_map(class_name).map(Vec::into_boxed_slice))?;
    // `java.base` has had classes since before the library could define it.
    if !(loader.is_boot() && name == "java.base") {
        check_definition(loader, &name, &packages).map_err(|failure| failure.throw(thread))?;
    }
    let module = Module::define(thread, object, loader, &name, is_open, packages.into_iter());
    *module.details.lock() = (version, location);
    Ok(())
}

fn check_definition(loader: &Loader, name: &str, packages: &[Box<[u8]>]) -> std::result::Result<(), Failure> {
    if loader.has_module(name) {
        return Err(Failure::new(exceptions::ILLEGAL_STATE, format_args!("Module {name} is already defined")));
    }
    let classes = if loader.is_boot() { Vec::new() } else { loader.loaded_classes() };
    let in_use: runtime::Set<_> = classes.into_iter().filter(|it| it.loader == loader).map(|it| it.package()).collect();
    for package in packages {
        if !loader.is_privileged() && (**package == *b"java" || package.starts_with(b"java/")) {
            let (loader, package) = (&loader.name, dotted(package));
            let message = format_args!("Class loader {loader} tried to define prohibited package name: {package}");
            return Err(Failure::new(exceptions::ILLEGAL_ARGUMENT, message));
        }
        let place = match loader.named_module_of(package).and_then(Module::name) {
            Some(other) => format!("another module, {other},"),
            None if in_use.contains(&**package) => "the unnamed module".into(),
            None => continue,
        };
        let message = format_args!(
            "Package {} for module {name} is already in {place} defined to the class loader",
            dotted(package)
        );
        return Err(Failure::new(exceptions::ILLEGAL_STATE, message));
    }
    Ok(())
}

fn add_reads(thread: &Thread, from: Object, to: Option<Object>) -> Result<()> {
    let audience = to.map_or(Ok(Audience::AllUnnamed), |to| module_of(thread, to).map(Module::audience))?;
    module_of(thread, from).map(|from| from.add_reads(audience))
}

fn export(thread: &Thread, from: Object, package: Object, audience: Audience) -> Result<()> {
    module_of(thread, from).map(|from| class_name(package).map_or((), |name| from.add_exports(&name, audience)))
}
