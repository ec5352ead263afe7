//! Reads `refused.txt`, whose first lines give its syntax.

use super::{Flag, name_and_value};

const TABLE: &str = include_str!("refused.txt");

/// Each word of the table, with the feature that it stands under.
fn rules() -> impl Iterator<Item = (&'static str, &'static str)> {
    TABLE.split("\n[").skip(1).flat_map(|section| {
        let (feature, rules) = section.split_once(']').expect("a heading ends with a bracket");
        rules.split_ascii_whitespace().map(move |rule| (rule, feature))
    })
}

pub(super) fn flags() -> impl Iterator<Item = Flag> {
    rules().map(|(rule, _)| Flag { name: name_and_value(rule).0, takes_value: rule.contains('=') })
}

/// What rjvm lacks for a setting such as `+UseEpsilonGC` or `hashCode=2`, if anything.
pub(super) fn missing_feature(setting: &str) -> Option<&'static str> {
    let (name, value) = name_and_value(setting);
    let (rule, feature) = rules().find(|(rule, _)| name_and_value(rule).0 == name)?;
    let is_refused = match name_and_value(rule).1 {
        Some(harmless) => !harmless.split('|').any(|harmless| value == Some(harmless)),
        None => setting == rule,
    };
    is_refused.then_some(feature)
}
