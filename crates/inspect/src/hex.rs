//! `--hex`: each byte beside its meaning.

use std::io::{self, Write};

use classfile::Error;
use spelling::escape;

use crate::output::Colors;
use crate::structure::{Node, Structure};

const BYTES_PER_ROW: usize = 8;
const OFFSET_WIDTH: usize = 8;
/// The width of the offset and the bytes, with two spaces after each.
const MEANING_COLUMN: usize = OFFSET_WIDTH + 2 + 3 * BYTES_PER_ROW + 1;

/// Writes the whole file. A line has an offset if and only if it has bytes.
pub fn write(structure: &Structure, colors: Colors, out: &mut dyn Write) -> io::Result<()> {
    let mut table = Table { bytes: structure.bytes, faults: &structure.faults, colors, out };
    structure.nodes.iter().try_for_each(|node| table.node(node, 0))?;
    table.faults_at_end()
}

/// Writes the row that holds a fault's byte, with the byte marked.
pub fn write_excerpt(bytes: &[u8], fault: &Error, out: &mut dyn Write) -> io::Result<()> {
    let start = fault.offset().min(bytes.len().saturating_sub(1)) / BYTES_PER_ROW * BYTES_PER_ROW;
    if !bytes.is_empty() {
        let end = bytes.len().min(start + BYTES_PER_ROW);
        writeln!(out, "{start:0OFFSET_WIDTH$x}  {}", row_digits(&bytes[start..end]).trim_end())?;
        writeln!(out, "{}", pointer(fault.offset().min(end) - start))?;
    }
    Ok(())
}

fn row_digits(bytes: &[u8]) -> String {
    let digit = |value: u8| char::from_digit(value.into(), 16).unwrap_or('?');
    bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15), ' ']).collect()
}

fn pointer(column: usize) -> String {
    format!("{:1$}^^", "", OFFSET_WIDTH + 2 + 3 * column)
}

struct Table<'a> {
    bytes: &'a [u8],
    /// Those that are still to be marked.
    faults: &'a [Error],
    colors: Colors,
    out: &'a mut dyn Write,
}

impl Table<'_> {
    fn node(&mut self, node: &Node, depth: usize) -> io::Result<()> {
        let Colors { dim, bold, alarm, reset } = self.colors;
        if !node.children.is_empty() {
            writeln!(self.out, "{:1$}{bold}{node}{reset}", "", MEANING_COLUMN + 2 * depth)?;
            return node.children.iter().try_for_each(|child| self.node(child, depth + 1));
        }
        for (start, row) in
            node.span.clone().step_by(BYTES_PER_ROW).zip(self.bytes[node.span.clone()].chunks(BYTES_PER_ROW))
        {
            write!(self.out, "{dim}{start:0OFFSET_WIDTH$x}{reset}  ")?;
            if start == node.span.start {
                writeln!(self.out, "{:1$}{node}", row_digits(row), 3 * BYTES_PER_ROW + 1 + 2 * depth)?;
            } else {
                writeln!(self.out, "{}", row_digits(row).trim_end())?;
            }
            while let Some((fault, later)) = self.faults.split_first().filter(|(it, _)| it.offset() < start + row.len())
            {
                let cause = escape::terminal(fault.cause());
                writeln!(self.out, "{alarm}{} error: {cause}{reset}", pointer(fault.offset() - start))?;
                self.faults = later;
            }
        }
        Ok(())
    }

    fn faults_at_end(&mut self) -> io::Result<()> {
        let Colors { alarm, reset, .. } = self.colors;
        self.faults.iter().try_for_each(|fault| {
            writeln!(self.out, "{alarm}{} error: {}{reset}", pointer(0), escape::terminal(fault.cause()))
        })
    }
}
