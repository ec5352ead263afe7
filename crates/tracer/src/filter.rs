//! Which classes and methods a pattern picks.

use crate::event::Origin;
use crate::value::simple_name;

/// Comma-separated patterns with `*` for any text. One that starts with `-` leaves out what it matches.
/// With nothing else to go by, a filter picks the program's own classes.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    included: Vec<String>,
    excluded: Vec<String>,
}

impl Filter {
    /// Reads patterns such as `Sum`, `printSth`, `com.yang.*`, `java/lang/String::length` or `-*.toString`.
    pub fn new(patterns: &str) -> Filter {
        let patterns = patterns.replace("::", ".").replace(['/', '#'], ".");
        let mut filter = Filter::default();
        for pattern in patterns.split(',').map(str::trim).filter(|pattern| !pattern.is_empty()) {
            match pattern.strip_prefix('-') {
                Some(pattern) => filter.excluded.push(pattern.to_owned()),
                None => filter.included.push(pattern.to_owned()),
            }
        }
        filter
    }

    /// Whether it picks a method of the class with this binary name, or with `None` the class as a whole.
    pub fn picks(&self, class: &str, method: Option<&str>, origin: Origin) -> bool {
        let matches = |pattern: &String| matches(pattern, class, method, origin);
        let included =
            if self.included.is_empty() { origin == Origin::Program } else { self.included.iter().any(matches) };
        included && !self.excluded.iter().any(matches)
    }
}

fn matches(pattern: &str, class: &str, method: Option<&str>, origin: Origin) -> bool {
    let names_class = |pattern: &str| glob(pattern, class) || glob(pattern, simple_name(class));
    let names_package = class.strip_prefix(pattern).is_some_and(|rest| rest.starts_with('.'));
    let names_method = method.is_some_and(|method| match pattern.rsplit_once('.') {
        Some((class_pattern, method_pattern)) => names_class(class_pattern) && glob(method_pattern, method),
        // Whoever asks for `add` or `run` means their own, not the JDK's hundreds.
        None => origin == Origin::Program && glob(pattern, method),
    });
    names_class(pattern) || names_package || names_method
}

/// For `a*b*c*d`, the text must start with `a` and end with `d`, and what is between must have `b` and later `c`.
fn glob(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::property_config;
    use proptest::prelude::*;

    #[test]
    fn patterns_pick_packages_classes_and_methods() {
        let own = |patterns| Filter::new(patterns).picks("com.yang.Sum", Some("add"), Origin::Program);
        for patterns in ["", "*", "Sum", "add", "Sum.add", "com.yang", "com.*", "com/yang/Sum::a*", "x, *.add", "-x"] {
            assert!(own(patterns), "{patterns}");
        }
        for patterns in ["Su", "com.ya", "Sum.other", "Other.add", "-add", "com.*,-Sum"] {
            assert!(!own(patterns), "{patterns}");
        }
        let jdk = |patterns| Filter::new(patterns).picks("java.util.ArrayList", Some("add"), Origin::Jdk);
        assert!(jdk("java.util.*") && jdk("ArrayList.add"));
        assert!(!jdk("") && !jdk("add") && !jdk("-Sum"));
    }

    fn glob_by_definition(pattern: &str, text: &str) -> bool {
        match pattern.split_at_checked(1) {
            None => text.is_empty(),
            Some(("*", rest)) => (0..=text.len()).any(|skipped| glob_by_definition(rest, &text[skipped..])),
            Some((first, rest)) => text.strip_prefix(first).is_some_and(|text| glob_by_definition(rest, text)),
        }
    }

    proptest! {
        #![proptest_config(property_config())]
        #[test]
        fn a_star_stands_for_any_text(pattern in "[ab*]{0,6}", text in "[ab]{0,6}") {
            prop_assert_eq!(glob(&pattern, &text), glob_by_definition(&pattern, &text));
        }
    }
}
