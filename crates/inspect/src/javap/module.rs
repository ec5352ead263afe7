//! `module-info.class`: as a declaration, and with `-v` as attributes.

use classfile::module::{Exports, Module};
use classfile::{AccessFlags, Attribute, ConstantIndex, FlagOwner, Table, Tag, dotted};

use super::Listing;
use crate::terms::hex_digits;

fn has(flags: AccessFlags, owner: FlagOwner, name: &str) -> bool {
    flags.names(owner).any(|set| set == name)
}

/// ` ACC_OPEN ACC_MANDATED`. Only `requires` has them in the order of their bits.
fn flag_names(flags: AccessFlags, owner: FlagOwner) -> String {
    let mut names: Vec<_> = flags.names(owner).collect();
    names.sort_by_key(|&name| name == "SYNTHETIC" && owner != FlagOwner::Requires);
    names.iter().flat_map(|name| [" ACC_", name]).collect()
}

impl Listing<'_> {
    pub(super) fn module_name(&mut self, module: &Module) {
        let open = if has(module.flags, FlagOwner::Module, "OPEN") { "open " } else { "" };
        write!(self.out, "{open}module {}", self.constants.text_of(module.name, Tag::Module));
        if let Some(version) = module.version.non_zero() {
            write!(self.out, "@{}", self.constants.utf8(version));
        }
    }

    pub(super) fn module_directives(&mut self, module: &Module) {
        for requires in module.requires.iter() {
            let word = |flag, word| if has(requires.flags, FlagOwner::Requires, flag) { word } else { "" };
            let (is_static, is_transitive) = (word("STATIC_PHASE", "static "), word("TRANSITIVE", "transitive "));
            let name = self.constants.text_of(requires.module, Tag::Module);
            writeln!(self.out, "requires {is_static}{is_transitive}{name};");
        }
        for (keyword, directives) in [("exports", &module.exports), ("opens", &module.opens)] {
            for Exports { package, to, .. } in directives {
                write!(self.out, "{keyword} {}", dotted(&*self.constants.text_of(*package, Tag::Package)));
                self.end_directive(" to", *to, Tag::Module);
            }
        }
        module.uses.iter().for_each(|service| writeln!(self.out, "uses {};", self.constants.class_name(service)));
        for provides in &module.provides {
            write!(self.out, "provides  {}", self.constants.class_name(provides.service));
            self.end_directive(" with", provides.with, Tag::Class);
        }
    }

    fn end_directive(&mut self, keyword: &str, items: Table<ConstantIndex>, tag: Tag) {
        self.indented(|this| {
            for (position, item) in items.iter().enumerate() {
                this.out.line(if position == 0 { keyword } else { "," });
                this.out.put(&dotted(&*this.constants.text_of(item, tag)));
            }
            this.out.line(";");
        });
    }

    pub(super) fn module_attribute_body(&mut self, attribute: Attribute) {
        match attribute {
            Attribute::Module(module) => self.module(&module),
            Attribute::ModulePackages(packages) => packages.iter().for_each(|package| {
                write!(self.out, "{package}");
                self.out.comment(dotted(&*self.constants.text_of(package, Tag::Package)));
            }),
            Attribute::ModuleTarget(platform) => {
                write!(self.out, "target_platform: {platform}");
                self.out.comment(self.constants.utf8(platform));
            }
            Attribute::ModuleResolution(flags) => {
                let names = "DO_NOT_RESOLVE_BY_DEFAULT WARN_DEPRECATED WARN_DEPRECATED_FOR_REMOVAL WARN_INCUBATING";
                let set = names.split(' ').enumerate().filter(|(bit, _)| flags >> bit & 1 == 1);
                write!(self.out, "{flags:x}");
                self.out.comment(set.flat_map(|(_, name)| [" ", name]).collect::<String>());
            }
            Attribute::ModuleHashes { algorithm, hashes } => {
                write!(self.out, "algorithm: {algorithm}");
                self.out.comment(self.constants.utf8(algorithm));
                write!(self.out, "{}", hashes.len());
                self.out.comment("hashes");
                for entry in hashes {
                    write!(self.out, "{}", entry.module);
                    self.out.comment(self.constants.text_of(entry.module, Tag::Module));
                    writeln!(self.out, "hash_length: {}\nhash: [{}]", entry.hash.len(), hex_digits(entry.hash));
                }
            }
            _ => {}
        }
    }

    fn module(&mut self, module: &Module) {
        self.flagged(module.name, module.flags, FlagOwner::Module, "");
        self.version(module.version);
        self.counted("requires", module.requires.iter(), |this, requires| {
            this.flagged(requires.module, requires.flags, FlagOwner::Requires, "");
            this.version(requires.version);
        });
        for (keyword, directives) in [("exports", &module.exports), ("opens", &module.opens)] {
            self.counted(keyword, directives.iter(), |this, &Exports { package, flags, to, .. }| {
                let count = if to.is_empty() { String::new() } else { format!(" to ... {}", to.len()) };
                this.flagged(package, flags, FlagOwner::Exports, &count);
                this.indented(|this| to.iter().for_each(|module| this.reference("... to ", module, "")));
            });
        }
        self.counted("uses", module.uses.iter(), |this, service| this.reference("", service, ""));
        self.counted("provides", module.provides.iter(), |this, provides| {
            this.reference("", provides.service, &format!(" with ... {}", provides.with.len()));
            this.indented(|this| provides.with.iter().for_each(|class| this.reference("... with ", class, "")));
        });
    }

    fn counted<T>(&mut self, name: &str, items: impl ExactSizeIterator<Item = T>, each: impl Fn(&mut Self, T)) {
        write!(self.out, "{}", items.len());
        self.out.comment(name);
        self.indented(|this| items.for_each(|item| each(this, item)));
    }

    fn reference(&mut self, before: &str, index: ConstantIndex, after: &str) {
        write!(self.out, "{index}");
        self.out.comment(format_args!("{before}{}{after}", self.constants.value(index)));
    }

    fn flagged(&mut self, index: ConstantIndex, flags: AccessFlags, owner: FlagOwner, after: &str) {
        write!(self.out, "{index},{:x}", flags.bits());
        self.out.comment(format_args!("{}{}{after}", self.constants.value(index), flag_names(flags, owner)));
    }

    fn version(&mut self, version: ConstantIndex) {
        if version.0 == 0 { self.out.line("#0") } else { self.reference("", version, "") }
    }
}
