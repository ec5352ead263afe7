//! The code can be read from the bottom up: neither the crates nor the folders of one crate form a cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use testkit::workspace_root;

fn entries(directory: &Path) -> Vec<PathBuf> {
    fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap().to_str().unwrap().to_owned()
}

fn crates() -> Vec<PathBuf> {
    entries(&workspace_root().join("crates"))
}

/// The names under `[dependencies]`.
fn dependencies(directory: &Path) -> Vec<String> {
    let manifest = fs::read_to_string(directory.join("Cargo.toml")).unwrap();
    let lines = manifest.lines().skip_while(|&line| line != "[dependencies]").skip(1);
    lines.take_while(|line| !line.starts_with('[')).map(|line| line.split(['.', ' ']).next().unwrap().into()).collect()
}

#[test]
fn a_crate_depends_only_on_those_above_it_in_the_architectures_table() {
    let page = fs::read_to_string(workspace_root().join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Crate |")).take_while(|line| !line.is_empty());
    let order: Vec<_> = rows.filter_map(|row| row.split('`').nth(1)).collect();
    let position = |name: &str| order.iter().position(|&listed| listed == name);
    for directory in crates() {
        let name = name_of(&directory);
        let own = position(&name).unwrap_or_else(|| panic!("the table lacks {name}"));
        for dependency in dependencies(&directory) {
            assert!(position(&dependency).is_none_or(|other| other < own), "{name} depends on {dependency}");
        }
    }
}

#[test]
fn only_os_calls_the_operating_system_itself() {
    for directory in crates().into_iter().filter(|it| !["os"].contains(&&*name_of(it))) {
        let direct = dependencies(&directory).into_iter().find(|name| name == "libc" || name == "rustix");
        assert_eq!(direct, None, "{}", directory.display());
    }
}

/// The code in a file or a folder, without comments and unit tests.
fn code_in(path: &Path) -> String {
    if path.is_dir() {
        return entries(path).iter().filter(|it| name_of(it) != "tests").map(|it| code_in(it)).collect();
    }
    let is_rust = path.extension().is_some_and(|extension| extension == "rs");
    let text = if is_rust { fs::read_to_string(path).unwrap() } else { String::new() };
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    lines.map(|line| format!("{}\n", line.split("//").next().unwrap())).collect()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

/// The name after each `crate::`, or the first of each path in the braces there.
fn names_from_root(code: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        names.extend(words(rest).next());
        let mut depth = 0;
        for (at, character) in rest.char_indices().take_while(|_| rest.starts_with('{')) {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, ',') => names.extend(words(rest[at..].split('}').next().unwrap()).next()),
                _ => {}
            }
        }
    }
    names
}

/// For each file and folder in `source`, those that it names, directly or through what the root re-exports.
fn uses(source: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let (roots, modules): (Vec<_>, Vec<_>) =
        entries(source).into_iter().partition(|it| ["lib", "main"].contains(&&*name_of(it)));
    let mut homes: BTreeMap<_, _> = modules.iter().map(|path| (name_of(path), name_of(path))).collect();
    for root in roots.iter().map(|root| code_in(root)) {
        for statement in root.split(';').filter_map(|statement| statement.split_once("use ")) {
            let mut names = words(statement.1).filter(|&word| word != "crate");
            let Some(home) = names.next().filter(|&home| homes.contains_key(home)) else { continue };
            names.for_each(|name| _ = homes.entry(name.to_owned()).or_insert(home.to_owned()));
        }
    }
    let named = |path| names_from_root(&code_in(path)).into_iter().filter_map(|it| homes.get(it).cloned()).collect();
    modules.iter().map(|path| (name_of(path), named(path))).collect()
}

#[test]
fn the_folders_of_a_crate_form_no_cycle() {
    let mut cycles = Vec::new();
    for source in crates().iter().map(|it| it.join("src")) {
        let uses = uses(&source);
        let reachable = |start: &str| {
            let (mut seen, mut pending) = (BTreeSet::new(), vec![start.to_owned()]);
            while let Some(module) = pending.pop() {
                pending.extend(uses[&module].iter().filter(|&used| seen.insert(used.clone())).cloned());
            }
            seen
        };
        let folders = || uses.keys().filter(|name| source.join(name).is_dir());
        for (one, other) in folders().flat_map(|one| folders().map(move |other| (one, other))) {
            if one < other && reachable(one).contains(other) && reachable(other).contains(one) {
                cycles.push(format!("{}: {one} and {other}", source.display()));
            }
        }
    }
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn paths_from_the_root_are_found() {
    let code = "use crate::{a, b::{c, d}, E,}; crate::f::g(h, i);";
    assert_eq!(names_from_root(code), ["a", "b", "E", "f"]);
}
