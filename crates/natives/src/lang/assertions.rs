//! Which classes run their `assert` statements, by `-ea` and `-da`.

use bridge::{ClassNatives, natives};
use runtime::{Class, KnownClass, Object, Result, Thread, Value, allocate, strings, vm};

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/Class" { "desiredAssertionStatus0" => is_enabled }
    "java/lang/ClassLoader" { "retrieveDirectives" => directives }
};

/// What an option names.
#[derive(Clone, Copy, PartialEq)]
enum Named {
    Class,
    Package,
}

/// The options of one kind, in command-line order.
fn scopes(named: Named) -> impl Iterator<Item = (&'static str, bool)> {
    vm().options.scoped_assertions.iter().filter_map(move |(scope, enabled)| {
        let package = scope.strip_suffix("...");
        (package.is_some() == (named == Named::Package)).then_some((package.unwrap_or(scope), *enabled))
    })
}

/// The class's own option counts, or else that of its innermost package that has one.
fn is_enabled(_: &Thread, class: &Class) -> bool {
    let options = &vm().options;
    let default = if class.loader.is_boot() { options.system_assertions } else { options.user_assertions };
    if options.scoped_assertions.is_empty() {
        return default;
    }
    let last_for = |name: &str, named| scopes(named).filter(|scope| scope.0 == name).last();
    let package = runtime::dotted(class.package());
    let mut packages = std::iter::successors(Some(&*package), |name| Some(name.rsplit_once('.')?.0));
    let scope =
        last_for(&class.to_string(), Named::Class).or_else(|| packages.find_map(|name| last_for(name, Named::Package)));
    scope.map_or(default, |(_, enabled)| enabled)
}

/// The same options, for a loader whose assertion status the program changes.
fn directives(thread: &Thread) -> Result<Object> {
    static DIRECTIVES: KnownClass = KnownClass::new("java/lang/AssertionStatusDirectives");
    let directives = allocate::construct(thread, DIRECTIVES.get(thread)?, "()V", &[])?;
    let set = |name, value: Value| directives.class().field_named(name).map(|field| directives.set_field(field, value));
    for (named, names_field, enabled_field) in
        [(Named::Class, "classes", "classEnabled"), (Named::Package, "packages", "packageEnabled")]
    {
        let (names, enabled): (Vec<_>, Vec<_>) = scopes(named).unzip();
        let names =
            names.into_iter().map(|name| strings::new_string(thread, name).map(Some)).collect::<Result<Vec<_>>>()?;
        set(names_field, allocate::new_object_array(thread, vm().known().string, &names)?.into());
        set(enabled_field, allocate::new_primitive_array(thread, &enabled)?.into());
    }
    set("deflt", vm().options.user_assertions.into());
    Ok(directives)
}
