//! Runs `--inspect` and `--explain`: from the arguments to the exit status.

use std::ffi::OsString;
use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use classfile::Error;
use spelling::escape;

use crate::input::{Finder, Input, Lookup};
use crate::options::{self, Options, View};
use crate::output::{Device, Streams};
use crate::page::Page;
use crate::structure::Structure;
use crate::style::Style;
use crate::verify::{self, Surroundings, Verdict};
use crate::{explain, hex, javap, json};

/// A class is missing, broken or fails verification.
const FAILURE: i32 = 1;
/// The arguments make no sense.
const MISUSE: i32 = 2;
/// How many faults of one class go to standard error. The views mark them all.
const MOST_FAULTS: usize = 10;

/// Which of the two commands to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// `--inspect`
    Inspect,
    /// `--explain`
    Explain,
}

/// Runs a command on the arguments that follow its option, and returns the exit status.
/// The JDK is only looked for when a class may come from it.
pub fn run(mode: Mode, arguments: &[OsString], java_home: Option<&Path>) -> i32 {
    let out = &mut BufWriter::with_capacity(64 << 10, io::stdout().lock());
    run_on(Streams { out, errors: &mut io::stderr(), device: Device::of_standard_output() }, mode, arguments, java_home)
}

/// Like [`run`], on other streams than the process's own.
pub fn run_on(streams: Streams, mode: Mode, arguments: &[OsString], java_home: Option<&Path>) -> i32 {
    let Streams { out, errors, device } = streams;
    let mut command = Command { out, errors, device, status: 0 };
    let outcome = match mode {
        Mode::Inspect => command.inspect(arguments, java_home),
        Mode::Explain => command.explain(arguments),
    };
    match outcome.and_then(|()| command.out.flush()) {
        // A broken pipe means that the reader, such as `head`, has seen enough.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => command.fail(FAILURE, format!("cannot write: {error}")),
        _ => {}
    }
    command.status
}

/// How a fault is reported.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Message,
    /// For a view that does not mark the byte itself.
    WithBytes,
}

struct Command<'a> {
    out: &'a mut dyn Write,
    errors: &'a mut dyn Write,
    device: Device,
    status: i32,
}

impl Command<'_> {
    fn fail(&mut self, status: i32, message: impl Display) {
        self.status = status;
        self.remark("error", message);
    }

    fn remark(&mut self, kind: &str, message: impl Display) {
        // Keeps the two streams in order. A failure shows again at the next write.
        let _ = self.out.flush();
        let message = message.to_string();
        let lines: Vec<_> = message.lines().map(escape::terminal).collect();
        let _ = writeln!(self.errors, "{kind}: {}", lines.join("\n  "));
    }

    fn explain(&mut self, topics: &[OsString]) -> io::Result<()> {
        if topics.is_empty() {
            self.fail(MISUSE, "name an instruction or a descriptor, as in: rjvm --explain iadd");
        }
        for (position, topic) in topics.iter().map(|topic| topic.to_string_lossy()).enumerate() {
            match explain::explain(&topic) {
                Ok(text) => write!(self.out, "{}{text}", if position == 0 { "" } else { "\n" })?,
                Err(_) if topic == "--help" || topic == "-h" => self.out.write_all(explain::HELP.as_bytes())?,
                Err(message) => self.fail(FAILURE, message),
            }
        }
        Ok(())
    }

    fn inspect(&mut self, arguments: &[OsString], java_home: Option<&Path>) -> io::Result<()> {
        let options = match Options::parse(arguments, java_home) {
            Ok(options) => options,
            Err(message) => {
                self.fail(MISUSE, message + "\n`rjvm --inspect --help` lists the options.");
                return Ok(());
            }
        };
        let finder = Finder::new(&options);
        let inputs = options.classes.iter().flat_map(|argument| finder.find(argument));
        match &options.view {
            View::Help => self.out.write_all(options::HELP.as_bytes()),
            View::Javap => self.javap(inputs, options.style),
            View::Hex => self.hex(inputs),
            View::Json => self.each_structure(inputs, |this, structure, input| {
                writeln!(this.out, "{}", escape::json_on_terminal(&json::document(structure, &input.location)))
            }),
            View::Html(file) => self.html(inputs, file),
            View::Verify => self.verify(inputs, &mut Surroundings::new(&finder)),
        }
    }

    /// Shows each class that was found, and reports the others.
    fn each(
        &mut self,
        mut inputs: impl Iterator<Item = Lookup>,
        mut show: impl FnMut(&mut Self, &Input) -> io::Result<()>,
    ) -> io::Result<()> {
        inputs.try_for_each(|found| match found {
            Ok(input) => show(self, &input),
            Err(message) => {
                self.fail(FAILURE, message);
                Ok(())
            }
        })
    }

    fn each_structure(
        &mut self,
        inputs: impl Iterator<Item = Lookup>,
        mut show: impl FnMut(&mut Self, &Structure, &Input) -> io::Result<()>,
    ) -> io::Result<()> {
        self.each(inputs, |this, input| {
            let structure = Structure::of(&input.bytes);
            show(this, &structure, input).map(|()| this.report(input, &structure.faults, Detail::Message))
        })
    }

    fn javap(&mut self, inputs: impl Iterator<Item = Lookup>, style: Style) -> io::Result<()> {
        if style.debug_tables && !style.code && !style.verbose {
            self.remark("warning", "-l shows line numbers and local variables only together with -c");
        }
        self.each(inputs, |this, input| {
            if let Some(fault) = javap::write(input, style, this.device, this.out)? {
                this.report_broken(input, fault);
            }
            Ok(())
        })
    }

    fn hex(&mut self, mut inputs: impl Iterator<Item = Lookup>) -> io::Result<()> {
        let first_two: Vec<_> = inputs.by_ref().take(2).collect();
        let are_several = first_two.len() > 1;
        self.each_structure(first_two.into_iter().chain(inputs), |this, structure, input| {
            if are_several {
                writeln!(this.out, "Classfile {}", escape::terminal(&input.location))?;
            }
            hex::write(structure, this.device.colors(), this.out)
        })
    }

    fn html(&mut self, inputs: impl Iterator<Item = Lookup>, file: &Path) -> io::Result<()> {
        let mut page = Page::default();
        self.each_structure(inputs, |_, structure, input| page.add(structure, &input.location))
            .and_then(|()| page.finish().map_or(Ok(()), |html| fs::write(file, html)))
            .map_err(|error| io::Error::other(format!("{}: {error}", file.display())))
    }

    fn verify(&mut self, inputs: impl Iterator<Item = Lookup>, classes: &mut Surroundings) -> io::Result<()> {
        self.each(inputs, |this, input| {
            match verify::write(input, classes, this.device.colors(), this.out)? {
                Verdict::Passes => {}
                Verdict::Broken(fault) => this.report_broken(input, fault),
                Verdict::Fails(message) => this.fail(FAILURE, format_args!("{}: {message}", input.location)),
            }
            Ok(())
        })
    }

    /// The structure knows the byte of a bad reference, where a reader only knows what it led to.
    fn report_broken(&mut self, input: &Input, fault: Error) {
        let faults = Structure::of(&input.bytes).faults;
        self.report(input, &if faults.is_empty() { vec![fault] } else { faults }, Detail::WithBytes);
    }

    fn report(&mut self, input: &Input, faults: &[Error], detail: Detail) {
        for fault in faults.iter().take(MOST_FAULTS) {
            self.fail(FAILURE, format_args!("{}: {fault}", input.location));
            if detail == Detail::WithBytes {
                let _ = hex::write_excerpt(&input.bytes, fault, self.errors);
            }
        }
        if faults.len() > MOST_FAULTS {
            self.remark("error", format_args!("{} more faults; --hex marks them all", faults.len() - MOST_FAULTS));
        }
    }
}
