//! What each pane of the view holds.

use super::View;
use crate::event::{Place, Variable};
use crate::step::Step;
use crate::stepper::state::{State, Status};
use crate::value::{ObjectId, Value};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

const OUTPUT_LINES: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pane {
    Source,
    Bytecode,
    Stack,
    Variables,
    Calls,
    Output,
}

impl Pane {
    pub const ALL: [Pane; 6] = [Pane::Source, Pane::Bytecode, Pane::Stack, Pane::Variables, Pane::Calls, Pane::Output];

    pub fn after(self, count: usize) -> Pane {
        Pane::ALL[(self as usize + count) % Pane::ALL.len()]
    }
}

pub(super) struct Row {
    pub line: Line<'static>,
    /// Whether the program is here.
    pub is_current: bool,
    /// Whether the last move changed it.
    pub is_changed: bool,
    pub target: Option<Target>,
}

/// What a key acts on when the cursor is on a row.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Line(usize),
    Offset(u32),
    Object(ObjectId),
}

impl<T: Into<Line<'static>>> From<T> for Row {
    fn from(line: T) -> Row {
        Row { line: line.into(), is_current: false, is_changed: false, target: None }
    }
}

impl View<'_> {
    pub(super) fn rows(&self, pane: Pane, state: &State) -> Vec<Row> {
        let Some(step) = state.history.shown() else { return Vec::new() };
        let in_frame = state.history.previous_in_frame().map(|earlier| &earlier.frame);
        let previous = state.history.previous().map(AsRef::as_ref);
        let mut tree = Tree { view: self, step, previous, rows: Vec::new(), unfolded: Vec::new() };
        match pane {
            Pane::Source => return self.source(&step.frame.place, state),
            Pane::Bytecode => return bytecode(&step.frame.place, state),
            Pane::Calls => return calls(step),
            Pane::Output => return output(step, state),
            Pane::Stack if step.frame.stack.is_empty() => return vec![" empty".dim().into()],
            Pane::Stack => {
                for (index, value) in step.frame.stack.iter().enumerate().rev() {
                    tree.add(0, "", value, in_frame.is_some_and(|earlier| earlier.stack.get(index) != Some(value)));
                }
            }
            Pane::Variables => {
                tree.add_all(0, "", &step.frame.locals, in_frame.map(|earlier| &*earlier.locals));
                let class = &step.frame.place.method.class;
                let in_class = previous.filter(|earlier| earlier.frame.place.method.class == *class);
                tree.add_all(0, "static ", &step.statics, in_class.map(|earlier| &*earlier.statics));
            }
        }
        tree.rows
    }

    fn source(&self, place: &Place, state: &State) -> Vec<Row> {
        let Some(source) = self.sources.of(&place.method) else {
            let advice = [" The source file was not found.", " Name its folder with --source-path."];
            return advice.map(|line| line.dim().into()).into();
        };
        let marked: Vec<_> = state.breakpoints.values().filter_map(|breakpoint| breakpoint.line_near(place)).collect();
        let digits = source.len().to_string().len();
        let row = |(number, text): (usize, &String)| {
            let is_current = place.instruction().line.map(usize::from) == Some(number);
            let margin = margin(marked.iter().any(|line| usize::from(*line) == number), is_current);
            let line =
                Line::from_iter(margin.into_iter().chain([format!("{number:>digits$} ").dim(), narrow(text).into()]));
            Row { is_current, target: Some(Target::Line(number)), ..line.into() }
        };
        (1..).zip(source.iter()).map(row).collect()
    }
}

/// Halves the indentation, for a pane that is half a terminal wide.
fn narrow(line: &str) -> String {
    line[(line.len() - line.trim_start_matches(' ').len()) / 2..].to_owned()
}

/// Leaves out the package that operands start with. The explanation has it.
fn without_package(operands: &str) -> &str {
    let class = operands.split(['.', ':', '"', '[', ' ']).next().unwrap_or_default();
    &operands[class.rfind('/').map_or(0, |slash| slash + 1)..]
}

fn margin(has_breakpoint: bool, is_current: bool) -> [Span<'static>; 2] {
    [if has_breakpoint { "●".red() } else { " ".into() }, if is_current { "▶" } else { " " }.into()]
}

fn bytecode(here: &Place, state: &State) -> Vec<Row> {
    let row = |index| {
        let place = Place { method: here.method.clone(), index };
        let instruction = place.instruction();
        let has_breakpoint = state.breakpoints.values().any(|breakpoint| breakpoint.is_at(&place));
        let op =
            if instruction.line == here.instruction().line { instruction.op.bold() } else { instruction.op.into() };
        let text = [
            format!("{:>3} ", instruction.pc).dim(),
            op,
            format!(" {}", without_package(&instruction.operands)).into(),
        ];
        let line = Line::from_iter(margin(has_breakpoint, index == here.index).into_iter().chain(text));
        Row { is_current: index == here.index, target: Some(Target::Offset(instruction.pc)), ..line.into() }
    };
    (0..here.method.instructions.len()).map(row).collect()
}

fn calls(step: &Step) -> Vec<Row> {
    let monitors = step.monitors.iter().map(|monitor| format!(" locked {monitor}").magenta().into());
    monitors.chain(step.calls.iter().map(|call| format!(" {call}").into())).collect()
}

fn output(step: &Step, state: &State) -> Vec<Row> {
    let is_present = state.history.behind() == 0 && state.status() != Status::Stopped;
    let text = state.output.up_to(if is_present { state.output.length() } else { step.output_length });
    let mut rows: Vec<Row> = text.lines().rev().take(OUTPUT_LINES).map(|line| format!(" {line}").into()).collect();
    rows.reverse();
    rows
}

/// Values as rows, with the members of opened objects beneath them.
struct Tree<'a> {
    view: &'a View<'a>,
    step: &'a Step,
    previous: Option<&'a Step>,
    rows: Vec<Row>,
    /// An object is unfolded only where it first appears, which also ends cycles.
    unfolded: Vec<ObjectId>,
}

impl Tree<'_> {
    fn add_all(&mut self, level: usize, prefix: &str, variables: &[Variable], earlier: Option<&[Variable]>) {
        for variable in variables {
            let changed = earlier.is_some_and(|earlier| !earlier.contains(variable));
            self.add(level, &format!("{prefix}{} = ", variable.name), &variable.value, changed);
        }
    }

    fn add(&mut self, level: usize, label: &str, value: &Value, is_new: bool) {
        let contents = self.step.contents(value).filter(|contents| !contents.members.is_empty());
        let earlier = self.previous.and_then(|previous| previous.contents(value));
        let id = contents.and(value.reference()).map(|reference| reference.id);
        let is_open = id.is_some_and(|id| self.view.opened.contains(&id) && !self.unfolded.contains(&id));
        let changed = is_new || (!is_open && contents.zip(earlier).is_some_and(|(now, before)| now != before));
        let handle = id.map_or("", |_| if is_open { "▾ " } else { "▸ " });
        let text = if is_open { value.to_string() } else { self.step.preview(value) };
        let line = Line::from_iter([
            if changed { "»".yellow().bold() } else { " ".into() },
            format!("{}{label}", "  ".repeat(level)).into(),
            handle.dim(),
            if changed { text.yellow().bold() } else { text.cyan() },
        ]);
        self.rows.push(Row { is_changed: changed, target: id.map(Target::Object), ..line.into() });
        if let Some(contents) = contents.filter(|_| is_open) {
            self.unfolded.extend(id);
            self.add_all(level + 1, "", &contents.members, earlier.map(|earlier| &*earlier.members));
            if contents.omitted > 0 {
                self.rows.push(format!("{}   and {} more", "  ".repeat(level), contents.omitted).dim().into());
            }
        }
    }
}
