//! `--hex` and `--json` account for every byte exactly once.

use std::fs;

use classloader::Image;
use serde_json::{Value, json};

use crate::{inspect, inspect_bytes, java_base, jdk, nodes, sample, sample_bytes, samples};

/// Reads the file back from the rows of `--hex`, checking each row's offset.
pub fn bytes_in_hex(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for row in text.lines().filter(|line| !line.starts_with(' ')) {
        assert_eq!(usize::from_str_radix(&row[..8], 16), Ok(bytes.len()), "{row}");
        bytes.extend(row[8..row.len().min(34)].split_whitespace().map(|byte| u8::from_str_radix(byte, 16).unwrap()));
    }
    bytes
}

/// Reads the file back from the leaves of `--json`, checking that each node spans exactly its parts.
pub fn bytes_in_json(node: &Value, bytes: &mut Vec<u8>) {
    for child in node["children"].as_array().unwrap() {
        let start = bytes.len();
        match child["bytes"].as_str() {
            Some(hex) => {
                bytes.extend((0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()))
            }
            None => bytes_in_json(child, bytes),
        }
        assert_eq!((&child["offset"], &child["length"]), (&json!(start), &json!(bytes.len() - start)));
    }
}

#[track_caller]
fn assert_accounted_for(arguments: &[&str], expected: &[u8]) {
    let [hex, json] = ["--hex", "--json"].map(|view| inspect(&[&[view], arguments].concat()));
    assert_eq!((hex.status, json.status), (0, 0), "{}", hex.errors);
    assert!(bytes_in_hex(&hex.out) == expected, "{arguments:?}");
    let (document, mut bytes) = (serde_json::from_str(&json.out).unwrap(), Vec::new());
    bytes_in_json(&document, &mut bytes);
    assert!(bytes == expected, "{arguments:?}");
    assert!(nodes(&document).iter().all(|node| node["name"] != "unread"), "{arguments:?}");
}

#[test]
fn every_byte_of_the_jdks_classes_has_a_meaning() {
    let image = Image::open(&jdk().home.join("lib/modules")).unwrap();
    for name in java_base(100) {
        assert_accounted_for(&[&name], &image.find_class(&name).unwrap().1);
    }
    let module = image.bytes(&image.resource("java.base", "module-info.class").unwrap()).unwrap();
    assert_accounted_for(&["-m", "java.base", "module-info"], &module);
}

#[test]
fn every_byte_of_rare_attributes_has_a_meaning() {
    let files = fs::read_dir(samples().join("sample")).unwrap().map(|file| file.unwrap().path().display().to_string());
    for file in files.chain(["module-info", "Sum"].map(sample)) {
        assert_accounted_for(&[&file], &fs::read(&file).unwrap());
    }
}

#[test]
fn an_instruction_stands_beside_its_bytes() {
    let hex = inspect(&["--hex", &sample("Sum")]).out;
    let rows: Vec<_> = hex.lines().map(|row| row[8..].split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for row in
        ["ca fe ba be magic: 0xcafebabe", "10 5f 0: bipush 95", "60 8: iadd", "00 45 major_version: 69 (Java 25)"]
    {
        assert!(rows.iter().any(|it| it == row), "{row} in {hex}");
    }
}

#[test]
fn json_gives_values_and_references() {
    let document: Value = serde_json::from_str(&inspect_bytes("--json", &sample_bytes("Sum")).out).unwrap();
    assert_eq!((&document["format"], &document["class"], &document["errors"]), (&json!(1), &json!("Sum"), &json!([])));
    let nodes = nodes(&document);
    let find = |key: &str, value: &Value| *nodes.iter().find(|node| node[key] == *value).unwrap();
    assert_eq!(find("op", &json!("iadd"))["pc"], 8);
    assert_eq!(find("name", &json!("major_version"))["value"], 69);
    let called = find("index", &find("op", &json!("invokespecial"))["refers_to"]);
    assert_eq!((&called["value"], &called["text"]), (&json!("Methodref"), &json!("java/lang/Object.<init>:()V")));
}

#[test]
fn a_folder_gives_a_line_of_json_for_each_class() {
    let json = inspect(&["--json".as_ref(), samples().as_os_str()]).out;
    let names: Vec<_> = json.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["class"].take()).collect();
    assert_eq!(names[..3], ["Sum", "module-info", "sample/Everything$1"]);
}
