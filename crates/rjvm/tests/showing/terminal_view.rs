//! `--step` on a terminal.

use crate::pseudo_terminal::PseudoTerminal;
use crate::rjvm;
use crate::tutorial::picture_terminal;

const LEFT: &str = "\x1b[D";
const PAGE_UP: &str = "\x1b[5~";
const DOWN: &str = "\x1b[B";

fn open(program: &str) -> PseudoTerminal {
    let mut terminal = PseudoTerminal::start(&mut rjvm(&format!("--step {program}")));
    terminal.press("", &["step 1", "s step", "q quit", "? help"]);
    terminal
}

#[test]
fn shows_source_objects_monitors_and_output_and_takes_them_back() {
    let mut terminal = open("Tour");
    terminal.press(":break 16\rc", &["▶16", "point.x = 7;", "Point#2 {x=0"]);
    terminal.press("\t\t\t", &[]);
    terminal.press(&format!("{PAGE_UP}{DOWN}\rl"), &["»  x = 7"]);
    terminal.press(LEFT, &["   x = 0", "1 back"]);
    terminal.press(":break 21\rc", &["▶21", "locked Tour$Point#", "\n squared"]);
    picture_terminal(&terminal, "stepper-objects.png");
    terminal.press(LEFT, &["▶17"]);
    assert!(!terminal.screen().contents().contains("\n squared"));
    terminal.press("cc", &["has ended with exit status 0", " caught"]);
    terminal.press("q", &[]);
    assert_eq!(terminal.wait_for_exit(), 0);
    assert_eq!(terminal.screen().contents().trim_end(), "squared\ncaught\n5.49755813888E11");
}

#[test]
fn sets_a_breakpoint_at_the_cursor_and_fits_any_window() {
    let mut terminal = open("Count 5");
    terminal.press(&format!("{DOWN}{DOWN}b"), &["●  6"]);
    terminal.press("c", &["●▶ 6", "rounds = 5"]);
    terminal.press("?", &["any key closes this", "into the JDK"]);
    for (columns, rows) in [(3, 2), (200, 60)] {
        terminal.resize(columns, rows);
        terminal.press("x", &[]);
    }
    terminal.press("", &["static int twice(int n) {", "q quit"]);
    terminal.press("q", &[]);
    assert_eq!(terminal.wait_for_exit(), 0);
}

#[test]
fn asks_for_the_programs_input() {
    let mut terminal = open("Greet");
    terminal.press("c", &["The program reads a line"]);
    terminal.press("quinn\r", &["hello quinn", "The program reads a line"]);
    terminal.press("\x04", &["\n bye", "has ended"]);
}

#[test]
fn switches_between_threads() {
    let mut terminal = open("Pair");
    terminal.press(":break 8\rc", &["▶ 8", "thread main (+1)"]);
    terminal.press("t", &["thread worker (+1)", "Pair.work"]);
    terminal.press("t", &["thread main (+1)"]);
    terminal.press("c", &["joined", "has ended"]);
}

#[test]
fn pauses_a_long_run_and_restores_the_terminal_on_any_exit() {
    let mut terminal = open("Count 2000000000");
    terminal.press("c", &["Running"]);
    terminal.press("\x03", &["step 2"]);
    terminal.terminate();
    assert_eq!(terminal.wait_for_exit(), 143);

    let mut terminal = open("Count 1");
    terminal.press("c", &["exit status 3"]);
    terminal.press("\x03", &[]);
    assert_eq!(terminal.wait_for_exit(), 3);
}
