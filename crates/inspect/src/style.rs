//! How much the text view shows: `javap`'s options.

/// The least visible members that are shown.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Visibility {
    Private,
    #[default]
    Package,
    Protected,
    Public,
}

/// `javap`'s options.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Style {
    pub visibility: Visibility,
    /// `-c`
    pub code: bool,
    /// `-l`
    pub debug_tables: bool,
    /// `-s`, which `-v` implies.
    pub descriptors: bool,
    /// `-constants`
    pub constants: bool,
    /// `-sysinfo`, which `-v` implies.
    pub origin: bool,
    /// `-v`
    pub verbose: bool,
}
