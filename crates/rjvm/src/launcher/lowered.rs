//! `--print-lowered`: each code of the chosen methods, beside their bytecode.

use std::fmt::Write;

use classfile::{Bci, mutf8};
use interpreter::{Line, Listener};
use runtime::{Code, Method, Start, Tier};
use spelling::escape::terminal;
use tracer::Filter;

use crate::console::{Stream, print};

/// The steps start in this column, unless the bytecode is wider.
const BYTECODE_WIDTH: usize = 56;

pub struct Printer(pub Filter);

impl Listener for Printer {
    fn wants(&self, method: &'static Method) -> bool {
        self.0.picks_method(method)
    }

    fn lowered(&self, code: &'static Code, lines: &[Line]) {
        let mut text = format!("{}\n", terminal(&title(code)));
        let mut shown = None;
        for line in lines {
            if line.text.ends_with(':') {
                _ = writeln!(text, "{:BYTECODE_WIDTH$} {}", "", line.text);
                continue;
            }
            let mut instructions = line.origin.map_or(Vec::new(), |origin| new_instructions(code, shown, origin));
            shown = line.origin.or(shown);
            let last = instructions.pop().unwrap_or_default();
            instructions.iter().for_each(|instruction| _ = writeln!(text, "{}", terminal(instruction)));
            _ = writeln!(text, "{:BYTECODE_WIDTH$} {:>5}  {}", terminal(&last), line.offset, terminal(&line.text));
        }
        print(Stream::Stderr, text + "\n");
    }
}

fn title(code: &Code) -> String {
    let method = code.method();
    let mut title = format!("{}.{}", method.class, mutf8::to_string_lossy(&[method.name, method.descriptor].concat()));
    title += &match (code.tier, code.speculation.as_ref().map(|speculation| speculation.start)) {
        (Tier::Observed, _) => ": observed".to_owned(),
        (_, None) => ": cold".to_owned(),
        (_, Some(Start::Call)) => ": hot".to_owned(),
        (_, Some(Start::Loop { bci, .. })) => format!(": hot, from the loop at {bci}"),
    };
    let scopes = code.speculation.iter().flat_map(|speculation| &speculation.scopes[1..]);
    let mut inlined: Vec<_> = scopes.map(|scope| scope.method.short_name()).collect();
    inlined.sort();
    inlined.dedup();
    if inlined.is_empty() { title } else { format!("{title}; inlines {}", inlined.join(", ")) }
}

/// The instructions to show for a step, after those up to `shown` have been. Plain code also gets those before it that
/// needed no step of their own.
fn new_instructions(code: &Code, shown: Option<(u16, Bci)>, (scope, bci): (u16, Bci)) -> Vec<String> {
    let Some(body) = code.scope_at(scope).body.filter(|_| shown != Some((scope, bci))) else { return Vec::new() };
    let after_shown = || shown.map_or(Bci(0), |(_, last)| body.instruction_at(last).1);
    let first = if code.tier == Tier::Hot { bci } else { after_shown().min(bci) };
    let depth = std::iter::successors(code.scope_at(scope).caller, |&(caller, _)| code.scope_at(caller).caller).count();
    let owner = if scope == 0 { String::new() } else { format!("{} ", code.scope_at(scope).method.short_name()) };
    let spell = |(at, opcode, instruction)| {
        let operands = spelling::operands_text(body.constants.pool(), opcode, &instruction);
        let text = format!("  {}{owner}{at}: {opcode} {operands}", " ".repeat(depth));
        text.trim_end().chars().take(BYTECODE_WIDTH).collect()
    };
    body.instructions_from(first).map_while(Result::ok).take_while(|&(at, ..)| at <= bci).map(spell).collect()
}
