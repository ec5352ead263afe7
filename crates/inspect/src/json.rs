//! `--json`: the structure for scripts, and for the page.

use serde_core::ser::{Serialize, SerializeMap, Serializer};
use serde_json::json;

use crate::structure::{Node, Structure};
use crate::terms::hex_digits;

/// Goes up when a key changes its meaning or is removed.
const FORMAT_VERSION: u32 = 1;

/// One class as one line of JSON.
pub fn document(structure: &Structure, source: &str) -> String {
    serde_json::to_string(&Document { structure, source }).expect("all keys are strings")
}

struct Document<'a> {
    structure: &'a Structure<'a>,
    source: &'a str,
}

impl Serialize for Document<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Structure { bytes, class_name, nodes, faults } = self.structure;
        let errors: Vec<_> = faults.iter().map(|it| json!({"offset": it.offset(), "cause": it.cause()})).collect();
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("format", &FORMAT_VERSION)?;
        map.serialize_entry("source", self.source)?;
        map.serialize_entry("class", class_name)?;
        map.serialize_entry("size", &bytes.len())?;
        map.serialize_entry("errors", &errors)?;
        map.serialize_entry("children", &Nodes(nodes, bytes))?;
        map.end()
    }
}

/// Nodes, with the file whose bytes they span.
struct Nodes<'a>(&'a [Node], &'a [u8]);

impl Serialize for Nodes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|node| Placed(node, self.1)))
    }
}

struct Placed<'a>(&'a Node, &'a [u8]);

impl Serialize for Placed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(node, bytes) = *self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", node.name)?;
        map.serialize_entry("offset", &node.span.start)?;
        map.serialize_entry("length", &node.span.len())?;
        map.serialize_entry("text", &node.text)?;
        if !node.value.is_null() {
            map.serialize_entry("value", &node.value)?;
        }
        if let Some((bci, opcode)) = node.instruction {
            map.serialize_entry("pc", &bci.0)?;
            map.serialize_entry("op", opcode.mnemonic())?;
        }
        if let Some(index) = node.index {
            map.serialize_entry("index", &index.0)?;
        }
        if let Some(index) = node.refers_to {
            map.serialize_entry("refers_to", &index.0)?;
        }
        if let Some(offset) = node.jumps_to {
            map.serialize_entry("jumps_to", &offset)?;
        }
        if node.children.is_empty() {
            map.serialize_entry("bytes", &hex_digits(&bytes[node.span.clone()]))?;
        } else {
            map.serialize_entry("children", &Nodes(&node.children, bytes))?;
        }
        map.end()
    }
}
