//! Explains how rjvm's output differs from HotSpot's.

use std::fmt::Write;

const LINES_SHOWN: usize = 8;

/// The first few lines at which two texts differ, or `None` if they are equal.
pub fn difference(expected: &str, actual: &str) -> Option<String> {
    let [expected, actual] = [expected, actual].map(|text| text.split('\n').collect::<Vec<_>>());
    let differing: Vec<_> =
        (0..expected.len().max(actual.len())).filter(|&i| expected.get(i) != actual.get(i)).collect();
    // When the lengths differ, the lines after the first difference are merely out of step.
    let shown = if expected.len() == actual.len() { LINES_SHOWN } else { 2 };
    let mut report = format!("{} of {} lines differ\n", differing.len(), expected.len());
    for &index in differing.iter().take(shown) {
        let [java, rjvm] = [&expected, &actual].map(|lines| lines.get(index).copied().unwrap_or("<end of output>"));
        writeln!(report, "line {}\n  java: {java}\n  rjvm: {rjvm}", index + 1).expect("strings accept text");
    }
    (!differing.is_empty()).then_some(report)
}

#[cfg(test)]
mod tests {
    use super::difference;

    #[test]
    fn finds_a_changed_line_and_a_missing_newline() {
        assert_eq!(difference("a\nb\n", "a\nb\n"), None);
        assert!(difference("a\nb\n", "a\nc\n").is_some_and(|text| text.contains("line 2\n  java: b\n  rjvm: c")));
        assert!(difference("a\n", "a").is_some());
    }
}
