//! `--replay`, opened in a browser.

use std::path::PathBuf;

use testkit::{Browser, ColorScheme, Outcome, Run, TempDir, tempdir};

use crate::tutorial::picture_page;
use crate::{assert_in_order, rjvm};

fn record(program: &str) -> (Outcome, PathBuf, TempDir) {
    let folder = tempdir().unwrap();
    let page = folder.path().join("run.html");
    (rjvm(&format!("--replay={} {program}", page.display())).run(), page, folder)
}

#[test]
fn the_page_replays_a_run_in_both_directions() {
    let (outcome, page, _folder) = record("Tour");
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("squared\ncaught\n5.49755813888E11\n", ""));
    let mut browser = Browser::open(&page);

    browser.click("#source [data-visit='16']");
    browser.click("#locals [data-object]");
    assert_in_order(&browser.text("#locals .members"), &["x = 0", "next = null"]);
    browser.press("ArrowRight");
    browser.click("#step");
    assert_in_order(&browser.text("#stack"), &["7 int", "Tour$Point#"]);
    assert_in_order(&browser.text("#explanation"), &["putfield Tour$Point.x:I"]);
    browser.press("ArrowRight");
    assert_eq!(browser.text("#locals .members .changed"), "x = 7");
    browser.press("ArrowLeft");
    assert_in_order(&browser.text("#locals .members"), &["x = 0"]);

    browser.click("#source [data-visit='34']");
    assert_in_order(&browser.text("#calls"), &["Tour.square", "Tour.main"]);
    browser.press("ArrowUp");
    assert_eq!((&*browser.text("#notes"), &*browser.text("#output")), ("return 4 from Tour.square", ""));
    browser.click("#source [data-visit='21']");
    assert_in_order(&browser.text("main"), &["locked Tour$Point#", "Output squared"]);
    browser.prefer(ColorScheme::Dark);
    picture_page(&mut browser, "replay-dark.png");

    browser.click("#source [data-visit='29']");
    ["ArrowDown", "ArrowDown"].into_iter().for_each(|key| browser.press(key));
    assert_in_order(&browser.text("#stack"), &[r#""</script><img src=x>\u001b[2J\ud800""#]);
    assert_eq!(browser.eval("document.images.length"), 0);

    let (position, stack) = (browser.text("#position"), browser.text("#stack"));
    browser.click("#link");
    let address = browser.eval("location.hash");
    browser.load(&page, address.as_str().unwrap());
    assert_eq!((browser.text("#position"), browser.text("#stack")), (position, stack));

    browser.eval("document.getElementById('speed').value = '100'");
    browser.press(" ");
    browser.eval("new Promise(done => setInterval(() => /After all/.test(document.body.innerText) && done(1), 20))");
    assert_in_order(&browser.text("main"), &["ended with exit status 0", "squared caught 5.49755813888E11"]);

    let mut background = |scheme, switches| {
        browser.prefer(scheme);
        (0..switches).for_each(|_| browser.click("#theme"));
        browser.eval("getComputedStyle(document.body).backgroundColor")
    };
    let (light, dark) = (background(ColorScheme::Light, 0), background(ColorScheme::Dark, 0));
    assert!(light != dark && background(ColorScheme::Dark, 1) == light);
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn a_long_run_is_cut_and_still_finishes() {
    let (outcome, page, _folder) = record("Count 100000");
    assert_eq!((outcome.status, &*outcome.stdout), (3, "9999900000\n"));
    assert_in_order(&outcome.stderr, &["was cut after 200000 steps"]);
    let mut browser = Browser::open(&page);
    assert_in_order(&browser.text("#warning"), &["cut after 200,000 steps"]);
    browser.click("#timeline");
    assert_in_order(&browser.text("#position"), &["Step 100,", "of 200,000"]);
    browser.press("End");
    assert_in_order(&browser.text("#explanation"), &["was cut here", "exit status 3"]);
    assert_eq!(browser.errors(), [""; 0]);
}
