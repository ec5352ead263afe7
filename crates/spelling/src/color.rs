//! Whether a terminal gets colour.

use std::env;

/// False under `NO_COLOR` and on a dumb terminal.
pub fn wants_color() -> bool {
    env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}
