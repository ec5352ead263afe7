//! Indented lines of text, laid out and encoded as `javap` does it.

use std::fmt;
use std::io::{self, Write};

use spelling::escape::{escape_where, is_active};

use crate::output::Device;

const INDENT_WIDTH: usize = 2;
/// Comments start this many columns after the indentation.
const COMMENT_COLUMN: usize = 40;
const FLUSH_SIZE: usize = 32 << 10;

/// Collects lines, indents them, drops their trailing spaces, and passes them on in batches.
pub struct Lines<'o> {
    output: &'o mut dyn Write,
    device: Device,
    text: String,
    line_start: usize,
    depth: usize,
    /// Whether an empty line is due before any further text.
    pub gap_pending: bool,
    outcome: io::Result<()>,
}

impl<'o> Lines<'o> {
    pub fn new(output: &'o mut dyn Write, device: Device) -> Self {
        Self { output, device, text: String::new(), line_start: 0, depth: 0, gap_pending: false, outcome: Ok(()) }
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn indent(&mut self, levels: isize) {
        self.depth = self.depth.saturating_add_signed(levels);
    }

    pub fn put(&mut self, text: &str) {
        if std::mem::take(&mut self.gap_pending) {
            self.end();
        }
        if let Some(first_break) = text.bytes().position(|byte| byte == b'\n') {
            self.put(&text[..first_break]);
            return text[first_break + 1..].split('\n').for_each(|line| {
                self.end();
                self.put(line);
            });
        }
        if self.text.len() == self.line_start && !text.is_empty() {
            self.pad(self.depth * INDENT_WIDTH);
        }
        self.text.push_str(text);
    }

    /// What `write!` calls.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        let _ = fmt::write(self, arguments);
    }

    pub fn line(&mut self, text: &str) {
        self.put(text);
        self.end();
    }

    /// Ends the line with a comment in the comment column.
    pub fn comment(&mut self, text: impl fmt::Display) {
        let width = self.text.len() - self.line_start;
        self.pad((self.depth * INDENT_WIDTH + COMMENT_COLUMN).saturating_sub(width).max(1));
        writeln!(self, "// {text}");
    }

    /// Puts a line, not indented, ahead of the one being written.
    pub fn interject(&mut self, line: &str) {
        self.text.insert_str(self.line_start, line);
        self.line_start += line.len();
    }

    pub fn end(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        if self.text.len() >= FLUSH_SIZE {
            self.flush();
        }
        self.line_start = self.text.len();
    }

    /// Like `javap`, this drops a line that was never ended.
    pub fn finish(mut self) -> io::Result<()> {
        self.text.truncate(self.line_start);
        self.flush();
        self.outcome
    }

    fn pad(&mut self, mut width: usize) {
        const SPACES: &str = "                                ";
        while width > 0 {
            let step = width.min(SPACES.len());
            self.text.push_str(&SPACES[..step]);
            width -= step;
        }
    }

    fn flush(&mut self) {
        let is_plain = |byte: u8| matches!(byte, b' '..=b'~' | b'\n');
        if !self.text.bytes().fold(true, |plain, byte| plain & is_plain(byte)) {
            self.encode();
        }
        if self.outcome.is_ok() {
            self.outcome = self.output.write_all(self.text.as_bytes());
        }
        self.text.clear();
    }

    /// `javap` prints names as they are. Here an escape sequence never gets out, since a pipe may end at a terminal.
    fn encode(&mut self) {
        if self.device.is_ascii {
            self.text = self.text.replace(|character: char| !character.is_ascii(), "?");
        }
        let is_terminal = self.device.is_terminal;
        let is_harmful = |character| match character {
            '\n' | '\t' => false,
            '\x1b' | '\u{80}'..='\u{9f}' => true,
            _ => is_terminal && is_active(character),
        };
        self.text = escape_where(&self.text, is_harmful).into_owned();
    }
}

impl fmt::Write for Lines<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.put(text);
        Ok(())
    }
}
