//! Lays the view out and draws it.

use super::View;
use super::panes::Pane;
use crate::step::Step;
use crate::stepper::state::{State, Status};
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Clear, Padding, Paragraph, Widget, Wrap};

const MOVING_KEYS: &[(&str, &str)] = &[
    ("s", "step"),
    ("←", "back"),
    ("n", "next"),
    ("l", "line"),
    ("o", "out"),
    ("i", "into JDK"),
    ("c", "continue"),
    ("q", "quit"),
];
const LOOKING_KEYS: &[(&str, &str)] =
    &[("Tab ↑↓", "choose"), ("Enter", "open"), ("b", "breakpoint"), ("t", "thread"), (":", "command"), ("?", "help")];

impl View<'_> {
    pub(super) fn draw(&self, state: &State, screen: &mut Buffer) {
        let Some(step) = state.history.shown() else { return };
        let rows = [Length(1), Fill(9), Length(3), Fill(6), Fill(3), Length(2)];
        let [title, code, explanation, values, output, keys] = Layout::vertical(rows).areas(screen.area);
        let [source, bytecode] = Layout::horizontal([Fill(1), Fill(1)]).spacing(1).areas(code);
        let [stack, variables, calls] = Layout::horizontal([Fill(4), Fill(7), Fill(6)]).spacing(1).areas(values);
        draw_title(step, state, title, screen);
        for (pane, area) in Pane::ALL.into_iter().zip([source, bytecode, stack, variables, calls, output]) {
            self.draw_pane(pane, step, state, area, screen);
        }
        if state.status() != Status::Stopped && state.history.behind() == 0 {
            // The program has left this step behind.
            [code, values].into_iter().for_each(|area| screen.set_style(area, Style::reset().dim()));
        }
        self.explanation(step, state).render(explanation, screen);
        self.footer().render(keys, screen);
        if let Ok(lines @ [_, _, ..]) = self.answer.as_deref() {
            draw_popup(lines, screen);
        }
        if !spelling::wants_color() {
            screen.set_style(screen.area, Style::new().fg(Color::Reset).bg(Color::Reset));
        }
    }

    fn draw_pane(&self, pane: Pane, step: &Step, state: &State, area: Rect, screen: &mut Buffer) {
        let file = crate::printable(step.frame.place.method.source_file.as_deref().unwrap_or("Source"));
        let title = match pane {
            Pane::Source => &*file,
            Pane::Bytecode => "Bytecode (▶ runs next)",
            Pane::Stack => "Stack, top first",
            Pane::Variables => "Locals and statics",
            Pane::Calls => "Calls and monitors",
            Pane::Output => "Output",
        };
        let title = Span::from(title);
        let title =
            if pane == self.focus { title.cyan().bold().underlined().not_dim() } else { title.bold().not_dim() };
        let block = titled(title);
        let inner = block.inner(area);
        block.render(area, screen);
        let rows = self.rows(pane, state);
        let (chosen, height) = (self.chosen(pane, &rows), usize::from(inner.height));
        let first = chosen.saturating_sub(height / 2).min(rows.len().saturating_sub(height));
        let hidden = rows.len().saturating_sub(first + height);
        if hidden > 0 && !matches!(pane, Pane::Source | Pane::Bytecode) {
            Line::from(format!(" +{hidden} ")).right_aligned().render(area, screen);
        }
        for ((index, row), place) in rows.into_iter().enumerate().skip(first).zip(inner.rows()) {
            let is_cut = row.line.width() > usize::from(place.width);
            row.line.render(place, screen);
            if is_cut {
                Line::from("…").right_aligned().render(place, screen);
            }
            if row.is_current {
                screen.set_style(place, Style::new().black().on_yellow().not_dim());
            } else if pane == self.focus && index == chosen && (self.cursor.is_some() || pane != Pane::Source) {
                screen.set_style(place, Style::new().underlined());
            }
        }
    }

    fn explanation(&self, step: &Step, state: &State) -> Paragraph<'static> {
        let instruction = step.frame.place.instruction();
        let (mut title, mut meaning) = (instruction.text(), instruction.meaning);
        let news = match (&self.answer, state.status()) {
            (Err(error), _) => crate::printable(error).into_owned().red(),
            (Ok(lines), _) if lines.len() == 1 => crate::printable(&lines[0]).into_owned().green(),
            (_, Status::Running) => "Running. Ctrl-C pauses.".green(),
            (_, Status::Ended(status)) if state.history.behind() == 0 => {
                (title, meaning) = ("The end".to_owned(), "← looks back over the steps; q quits.");
                format!("The program has ended with exit status {status}.").green().bold()
            }
            _ => step.notes.join("; ").green(),
        };
        let lines = if news.content.is_empty() { vec![meaning.into()] } else { vec![news.into(), Line::from(meaning)] };
        Paragraph::new(lines)
            .wrap(Wrap { trim: true })
            .block(titled(title.yellow().bold().not_dim()).padding(Padding::left(1)))
    }

    fn footer(&self) -> Paragraph<'static> {
        let keys = |keys: &[(&'static str, &'static str)]| {
            Line::from_iter(
                keys.iter().flat_map(|&(key, action)| [" ".into(), key.cyan().bold(), format!(" {action} ").into()]),
            )
        };
        let Some(typed) = &self.typed else { return Paragraph::new(vec![keys(MOVING_KEYS), keys(LOOKING_KEYS)]) };
        let (prompt, hint): (_, &[_]) = match self.types_input {
            true => {
                (" The program reads a line: ", &[("Enter", "send"), ("Ctrl-D", "end its input"), ("Ctrl-C", "quit")])
            }
            false => (" :", &[("Enter", "run"), ("Esc", "cancel"), ("help", "lists the commands")]),
        };
        let prompt = Line::from_iter([prompt.bold(), crate::printable(typed).into_owned().into(), " ".reversed()]);
        Paragraph::new(vec![prompt, keys(hint)])
    }
}

/// A rule across the top of an area, with a title on it.
fn titled(title: Span) -> Block {
    let title = Line::from_iter([" ".into(), title, " ".into()]);
    Block::new().borders(Borders::TOP).border_style(Style::new().dim()).title(title)
}

fn draw_title(step: &Step, state: &State, area: Rect, screen: &mut Buffer) {
    let others = state.held.keys().filter(|id| **id != step.thread.id).count();
    let others = if others == 0 { String::new() } else { format!(" (+{others})") };
    let past = match state.history.behind() {
        0 => String::new(),
        behind => format!(", {behind} back"),
    };
    let position = format!("  thread {}{others}   step {}{past} ", step.thread.name, state.history.number());
    Line::from(Span::from(format!(" {}", step.frame.place.method.label())).bold()).reversed().render(area, screen);
    Line::from(position).right_aligned().render(area, screen);
}

fn draw_popup(lines: &[String], screen: &mut Buffer) {
    let lines: Vec<Line> = lines.iter().map(|line| crate::printable(line).into()).collect();
    let size = |length: usize| Length(u16::try_from(length).unwrap_or(u16::MAX));
    let width = lines.iter().map(Line::width).max().unwrap_or(0).max(24);
    let area = screen.area.centered(size(width + 4), size(lines.len() + 2));
    let block = Block::bordered().padding(Padding::horizontal(1)).title_bottom(" any key closes this ");
    Clear.render(area, screen);
    Paragraph::new(lines).block(block).render(area, screen);
}
