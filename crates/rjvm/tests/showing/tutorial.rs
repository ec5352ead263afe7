//! Runs the commands of `docs/tutorial.md`. With `RJVM_PICTURES=docs/images` it also renews the pictures.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use testkit::{Browser, Jdk, Run, tempdir, workspace_root};

use crate::pseudo_terminal::PseudoTerminal;
use crate::{EXAMPLES, assert_in_order, binary};

fn shell(folder: &Path, script: &str) -> Command {
    let jdk = Jdk::newest();
    let path = [folder.to_owned(), jdk.home.join("bin")].into_iter();
    let path = env::join_paths(path.chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    let mut command = jdk.command("sh");
    command.args(["-c", script]).current_dir(folder).env("PATH", path).env("TERM", "xterm").env_remove("NO_COLOR");
    command
}

/// The contents of the fenced blocks in a language.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// Whether `actual` is `shown`, in which a line of three dots stands for any lines.
fn agrees(shown: &str, actual: &str) -> bool {
    let Some((start, rest)) = shown.split_once("...\n") else { return shown == actual };
    let Some(actual) = actual.strip_prefix(start) else { return false };
    (0..=actual.len()).any(|at| actual.get(at..).is_some_and(|actual| agrees(rest, actual)))
}

#[test]
fn every_command_prints_what_the_tutorial_shows() {
    let page = fs::read_to_string(workspace_root().join("docs/tutorial.md")).unwrap();
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::copy(workspace_root().join(EXAMPLES).join("Sum.java"), folder.join("Sum.java")).unwrap();
    std::os::unix::fs::symlink(binary(), folder.join("rjvm")).unwrap();

    for example in blocks(&page, "console").flat_map(|block| block.split("$ ").skip(1)) {
        let (command, shown) = example.split_once('\n').unwrap();
        let actual = shell(folder, &format!("exec 2>&1; {command}")).run_ok().stdout;
        assert!(agrees(shown, &actual), "$ {command}\n{actual}\nbut the tutorial shows:\n{shown}");
    }

    let mut terminal = PseudoTerminal::start(&mut shell(folder, blocks(&page, "sh").next().unwrap()));
    terminal.press("", &["step 1", "? help"]);
    terminal.press("ssssss", &["step 7", "▶  8 iadd", "Adds two ints", "»27", "a = 95"]);
    picture_terminal(&terminal, "stepper.png");
    terminal.press("s", &["»122"]);
    terminal.press("\x1b[D", &["»27"]);
    terminal.press("q", &[]);
    assert_eq!(terminal.wait_for_exit(), 0);

    let mut browser = Browser::open(&folder.join("run.html"));
    browser.load(&folder.join("run.html"), "#step=10");
    assert_in_order(&browser.text("main"), &["return a + b;", "About to run iadd", "27 int 95 int", "a = 95"]);
    picture_page(&mut browser, "replay.png");
}

fn picture_file(name: &str) -> Option<PathBuf> {
    env::var_os("RJVM_PICTURES").map(|folder| workspace_root().join(folder).join(name))
}

pub fn picture_page(browser: &mut Browser, name: &str) {
    if let Some(file) = picture_file(name) {
        browser.resize(1000, 720);
        browser.screenshot(&file);
    }
}

/// Draws the screen's cells in a browser.
pub fn picture_terminal(terminal: &PseudoTerminal, name: &str) {
    const COLOURS: [&str; 8] = ["#14171c", "#ff7b72", "#7ddb9a", "#f0cf6b", "#7db1ff", "#d2a8ff", "#6fd3e0", "#e3e7ee"];
    let Some(file) = picture_file(name) else { return };
    let colour =
        |colour, usual| COLOURS[if let vt100::Color::Idx(index) = colour { usize::from(index % 8) } else { usual }];
    let mut html = "<meta charset=utf-8><body style='margin:10px;background:#14171c;font:16px/20px monospace;\
                    display:grid;grid-template-columns:repeat(80,10px);grid-auto-rows:20px;white-space:pre'>"
        .to_owned();
    for cell in (0..24 * 80).filter_map(|at| terminal.screen().cell(at / 80, at % 80)) {
        let (ink, paper) = (colour(cell.fgcolor(), 7), colour(cell.bgcolor(), 0));
        let (ink, paper) = if cell.inverse() { (paper, ink) } else { (ink, paper) };
        let (alpha, weight) = (if cell.dim() { "99" } else { "" }, if cell.bold() { 700 } else { 400 });
        let line = if cell.underline() { "underline" } else { "none" };
        let style = format!("color:{ink}{alpha};background:{paper};font-weight:{weight};text-decoration:{line}");
        let character = u32::from(cell.contents().chars().next().unwrap_or(' '));
        write!(html, "<span style='{style}'>&#{character};</span>").unwrap();
    }
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("screen.html"), html).unwrap();
    let mut browser = Browser::open(&folder.path().join("screen.html"));
    browser.resize(820, 500);
    browser.screenshot(&file);
}
