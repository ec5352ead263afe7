//! `--html`, used in headless Chromium. Pictures of each state are left in Cargo's `target/tmp`.

use std::fs;
use std::path::{Path, PathBuf};

use classfile::AccessFlags;
use classfile::writer::ClassWriter;
use testkit::{Browser, ColorScheme};

use crate::broken::offset_of;
use crate::{inspect, sample, sample_bytes};

fn scratch(file: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("inspect-{file}"))
}

fn page_of(name: &str, classes: &[&str]) -> PathBuf {
    let page = scratch(&format!("{name}.html"));
    let _ = fs::remove_file(&page);
    inspect(&[&[&*format!("--html={}", page.display())], classes].concat());
    page
}

fn page_of_bytes(name: &str, bytes: &[u8]) -> PathBuf {
    let file = scratch(&format!("{name}.class"));
    fs::write(&file, bytes).unwrap();
    page_of(name, &[file.to_str().unwrap()])
}

fn selected_bytes(browser: &mut Browser) -> serde_json::Value {
    browser.eval("[...document.querySelectorAll('.byte.selected')].map(byte => byte.innerText).join(' ')")
}

/// One browser goes through all the pages, since starting it takes longer than they do.
#[test]
fn the_page_works() {
    let mut browser = Browser::open(&page_of("sum", &[&sample("Sum")]));
    browser.screenshot(&scratch("start.png"));
    links_tree_and_bytes(&mut browser);
    follows_constants(&mut browser);
    searches(&mut browser);
    scrolls_through_large_classes(&mut browser);
    marks_the_failing_byte(&mut browser);
    keeps_names_as_text(&mut browser);
    assert_eq!(browser.errors(), [""; 0]);
}

fn links_tree_and_bytes(browser: &mut Browser) {
    let iadd = offset_of(&sample_bytes("Sum"), "op", "iadd");
    browser.click("#shortcuts a:last-child");
    assert!(browser.text(".row.selected").contains("0: bipush 95"));
    browser.click(&format!(".byte[data-offset='{iadd}']"));
    assert!(browser.text(".row.selected").contains("8: iadd"));
    assert!(browser.eval("document.querySelector('.row.selected a').href").to_string().contains("#jvms-6.5.iadd"));
    browser.press("ArrowDown");
    assert_eq!(selected_bytes(browser), "ac");
    browser.click(&format!("[role=treeitem]:not([aria-expanded]) > .row[data-offset='{}']", iadd - 8));
    assert_eq!(selected_bytes(browser), "10 5f");
    browser.screenshot(&scratch("instruction.png"));
}

fn follows_constants(browser: &mut Browser) {
    let call = offset_of(&sample_bytes("Sum"), "op", "invokespecial");
    browser.click(&format!(".row[data-offset='{call}'] a[href^='#']"));
    assert!(browser.text(".row.selected").contains("#1 Methodref java/lang/Object.<init>:()V"));
    assert!(browser.text("#uses").contains("invokespecial at 1 in <init>:()V"));
    browser.screenshot(&scratch("constant.png"));
    browser.eval("new Promise(done => { addEventListener('hashchange', () => done()); history.back(); })");
    assert_eq!(selected_bytes(browser), "b7 00 01");
}

fn searches(browser: &mut Browser) {
    browser.click("#search");
    browser.type_text("BIPUSH");
    browser.press("Enter");
    assert_eq!((browser.text("#matches"), selected_bytes(browser)), ("2 of 2".into(), "10 1b".into()));
    browser.type_text("ed");
    assert_eq!(browser.text("#matches"), "no match");
}

fn scrolls_through_large_classes(browser: &mut Browser) {
    let page = page_of("large", &["java.lang.Void", "java.lang.String"]);
    browser.load(&page, "#class=1&at=0x8000");
    browser.prefer(ColorScheme::Dark);
    browser.screenshot(&scratch("large.png"));
    browser.prefer(ColorScheme::Light);
    assert_eq!(browser.eval("document.querySelector('#classes').value"), "java.lang.String");
    assert_eq!(browser.eval("!!document.querySelector('.byte.selected[data-offset=\"32768\"]')"), true);
}

fn marks_the_failing_byte(browser: &mut Browser) {
    let mut bytes = sample_bytes("Sum");
    let offset = offset_of(&bytes, "op", "iadd");
    bytes[offset] = 0xf0;
    browser.resize(800, 800);
    browser.load(&page_of_bytes("broken", &bytes), "");
    browser.screenshot(&scratch("broken.png"));
    assert!(browser.text("#errors").contains("0xf0 is not an opcode"));
    assert_eq!(browser.text(".byte.faulty"), "f0");
    browser.load(&page_of_bytes("cut", &bytes[..offset]), "");
    assert!(browser.text(".cut").contains("cut here"));
    browser.load(&page_of_bytes("empty", &[]), "");
    assert!(browser.text("#errors").contains("truncated"));
}

fn keeps_names_as_text(browser: &mut Browser) {
    const NAME: &str = "\"></title></script><!--<script><img src=x onerror=alert(1)>";
    let mut class = ClassWriter::new(52, AccessFlags::PUBLIC, NAME, "java/lang/Object");
    class.field(AccessFlags::PUBLIC, NAME, "I");
    browser.load(&page_of_bytes("names", &class.finish().unwrap()), "");
    assert_eq!(browser.text("h1"), NAME.replace('/', "."));
    assert!(browser.text("#tree").contains(NAME));
    assert_eq!(browser.eval("document.images.length"), 0);
}
