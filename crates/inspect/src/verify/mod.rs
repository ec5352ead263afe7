//! `--verify`: the types of the stack and the locals before each instruction, and where verification fails.

mod hierarchy;

use std::io::{self, Write};

use classfile::{Bci, ClassFile, Code, Error, Member, dotted};
use verifier::{Failure, FrameTypes, Hierarchy, MethodTypes, Unloadable, method_types};

pub use self::hierarchy::Surroundings;
use crate::input::Input;
use crate::output::Colors;
use crate::structure::check_format;
use spelling::{escape, operands_text, short_name};

/// A column grows to fit its entries up to this width. A longer entry pushes the rest of its row along.
const WIDEST_COLUMN: usize = 48;
/// How many slots of a stack, or locals, are listed.
const MOST_SLOTS: usize = 64;

/// What came of one class.
pub enum Verdict {
    Passes,
    /// Its format is wrong, so its code was not looked at.
    Broken(Error),
    /// Its code is wrong or cannot be judged, for this reason.
    Fails(String),
}

pub fn write(
    input: &Input,
    surroundings: &mut Surroundings,
    colors: Colors,
    out: &mut dyn Write,
) -> io::Result<Verdict> {
    let class = match ClassFile::parse(&input.bytes).and_then(|class| check_format(&class).map(|()| class)) {
        Ok(class) => class,
        Err(fault) => return Ok(Verdict::Broken(fault)),
    };
    let mut classes = match surroundings.around(&class, input) {
        Ok(hierarchy) => hierarchy,
        Err(cause) => return Ok(Verdict::Fails(format!("cannot be verified: {}", hierarchy::explain(&cause)))),
    };
    let name = dotted(&*short_name(class.name().unwrap_or_default()));
    let Colors { bold, reset, .. } = colors;
    let mut verdict = Verdict::Passes;
    for method in &class.methods {
        let Ok(Some(code)) = method.code(&class.pool) else { continue };
        let text = |index| short_name(class.pool.utf8(index).unwrap_or_default());
        writeln!(out, "{bold}{name}.{}{}{reset}", text(method.name), text(method.descriptor))?;
        let failure = write_method(&class, method, &code, &mut classes, colors, out)?;
        if let (Verdict::Passes, Some(message)) = (&verdict, failure) {
            verdict = Verdict::Fails(message);
        }
    }
    writeln!(out, "{name}: {}", if matches!(verdict, Verdict::Passes) { "verified" } else { "NOT verified" })?;
    Ok(verdict)
}

/// Returns the whole explanation if the method does not pass.
fn write_method(
    class: &ClassFile,
    method: &Member,
    code: &Code,
    classes: &mut impl Hierarchy<Error = Unloadable>,
    Colors { dim, alarm, reset, .. }: Colors,
    out: &mut dyn Write,
) -> io::Result<Option<String>> {
    let types = method_types(class, method, classes);
    let (failed_at, mut cause, explanation) = match &types.verdict {
        Ok(()) => (None, None, None),
        Err(Failure::Rejected(error)) => {
            (error.bci, Some(error.cause.clone()), Some(format!("fails verification: {error}")))
        }
        Err(Failure::Load(unloadable)) => {
            let cause = hierarchy::explain(unloadable);
            (None, Some(cause.clone()), Some(format!("cannot be verified: {cause}")))
        }
    };
    let rows = rows(class, code, &types);
    let heading = ["instruction", "stack before (top last)", "locals before"].map(str::to_owned);
    let [first, second] = [0, 1].map(|column| {
        let widths = rows.iter().map(|(_, cells)| cells).chain([&heading]).map(|cells| cells[column].chars().count());
        widths.max().unwrap_or(0).min(WIDEST_COLUMN)
    });
    let line = |[instruction, stack, locals]: &[String; 3]| format!("{instruction:first$}  {stack:second$}  {locals}");
    let mut mark = |out: &mut dyn Write| {
        cause.take().map_or(Ok(()), |cause| writeln!(out, "{alarm}      ^^ error: {}{reset}", escape::terminal(&cause)))
    };
    writeln!(out, "      {dim}{}{reset}", line(&heading))?;
    for (bci, cells) in &rows {
        writeln!(out, "{bci:4}: {}", line(cells).trim_end())?;
        if failed_at == Some(*bci) {
            mark(out)?;
        }
    }
    mark(out)?;
    writeln!(out)?;
    Ok(explanation)
}

/// Each instruction with its stack and locals, which are blank where the verifier did not get to.
fn rows(class: &ClassFile, code: &Code, types: &MethodTypes<Unloadable>) -> Vec<(Bci, [String; 3])> {
    let list = |slots: &[String]| {
        let shown: Vec<_> = slots.iter().take(MOST_SLOTS).map(|slot| short_name(slot.as_bytes())).collect();
        format!("[{}{}]", shown.join(", "), if slots.len() > MOST_SLOTS { ", ..." } else { "" })
    };
    let rows = code.instructions().map_while(Result::ok).map(|(bci, opcode, instruction)| {
        let frame = types.at(bci).map(|FrameTypes { stack, locals }| (list(&stack), list(&locals)));
        let (stack, locals) = frame.unwrap_or_default();
        (bci, [format!("{opcode} {}", operands_text(&class.pool, opcode, &instruction)), stack, locals])
    });
    rows.collect()
}
