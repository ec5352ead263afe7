//! Where a command writes, and what can be shown there.

use std::env;
use std::io::{self, IsTerminal, Write};

/// A command's two streams.
pub struct Streams<'a> {
    /// For what was asked for.
    pub out: &'a mut dyn Write,
    /// For errors and warnings.
    pub errors: &'a mut dyn Write,
    /// What `out` leads to.
    pub device: Device,
}

/// What an output can show. The default is a UTF-8 file or pipe.
#[derive(Clone, Copy, Default)]
pub struct Device {
    /// Whether control characters would act.
    pub is_terminal: bool,
    /// Whether colour is wanted.
    pub has_color: bool,
    /// Whether the locale is the default one, in which Java prints `?` for all but ASCII.
    pub is_ascii: bool,
}

impl Device {
    pub(crate) fn of_standard_output() -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let is_terminal = io::stdout().is_terminal();
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
        Self {
            is_terminal,
            has_color: is_terminal && spelling::wants_color(),
            is_ascii: locale.is_none_or(|name| name == "C" || name == "POSIX"),
        }
    }

    pub(crate) fn colors(self) -> Colors {
        let colors = Colors { dim: "\x1b[2m", bold: "\x1b[1m", alarm: "\x1b[1;31m", reset: "\x1b[0m" };
        if self.has_color { colors } else { Colors::default() }
    }
}

/// Escape sequences for emphasis, which are empty where colour is not wanted.
#[derive(Clone, Copy, Default)]
pub(crate) struct Colors {
    pub dim: &'static str,
    pub bold: &'static str,
    pub alarm: &'static str,
    pub reset: &'static str,
}
