//! `--html`: one page that needs no other file. It holds each class's JSON, which `page.js` draws.

use std::io;

use classfile::Opcode;
use classfile::dotted;
use serde_json::{Map, Value, json};
use spelling::{SPECIFICATION, escape, specification_link};

use crate::json;
use crate::structure::Structure;

/// How many bytes of class files a page holds. It is about 30 times their size.
const CAPACITY: usize = 4 << 20;

/// A page under construction.
#[derive(Default)]
pub struct Page {
    title: String,
    classes: String,
    size: usize,
}

impl Page {
    pub fn add(&mut self, structure: &Structure, location: &str) -> io::Result<()> {
        self.size += structure.bytes.len();
        if self.size > CAPACITY {
            return Err(io::Error::other(format!("a page holds {} MiB of classes: name fewer", CAPACITY >> 20)));
        }
        // A page is made to be passed on, so it does not tell where the file was.
        let file = location.rsplit('/').next().unwrap_or(location);
        let name = escape::html(&structure.class_name.as_ref().map_or(file.to_owned(), dotted));
        let document = json::document(structure, file);
        let document = escape::json_in_script(&document);
        self.classes += &format!("<script type=\"application/json\" data-class=\"{name}\">{document}</script>\n");
        if self.title.is_empty() {
            self.title = name;
        }
        Ok(())
    }

    /// The page, unless it has no class.
    pub fn finish(self) -> Option<String> {
        let opcodes = Opcode::ALL.iter().map(|&opcode| {
            let info = opcode.info();
            let row = json!({"meaning": info.meaning, "stack": info.stack_effect, "link": specification_link(opcode)});
            (info.mnemonic.to_owned(), row)
        });
        let reference = json!({"specification": SPECIFICATION, "opcodes": Value::Object(Map::from_iter(opcodes))});
        (!self.classes.is_empty()).then(|| {
            format!(
                include_str!("page.html"),
                title = self.title,
                style = include_str!("page.css"),
                classes = self.classes,
                reference = escape::json_in_script(&reference.to_string()),
                glossary = escape::json_in_script(include_str!("glossary.json")),
                script = include_str!("page.js"),
            )
        })
    }
}
