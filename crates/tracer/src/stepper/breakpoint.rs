//! Breakpoints: how they are written, and what they match.

use crate::event::{Origin, Place};
use crate::filter::Filter;
use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

const JDK_PACKAGES: [&str; 5] = ["java.", "javax.", "jdk.", "sun.", "com.sun."];

#[derive(Clone, Debug)]
pub(crate) struct Breakpoint {
    /// The class, source file, method or exception class, as the user named it.
    name: String,
    filter: Filter,
    spot: Spot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spot {
    Entry,
    Line(u16),
    Offset(u32),
    Exception,
}

impl Breakpoint {
    /// Reads a breakpoint. A bare line or offset is one of the code around `here`.
    pub fn parse(text: &str, here: &Place) -> Result<Breakpoint, String> {
        let method = &here.method;
        let not_understood = || format!("'{text}' is no breakpoint; try 12, Sum.java:12, Sum.add, @8 or exception");
        let (name, spot) = match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["exception"] => ("*".to_owned(), Spot::Exception),
            ["exception", class] => (class.to_owned(), Spot::Exception),
            [class] if names_exception(class) => (class.to_owned(), Spot::Exception),
            [word] => match word.rsplit_once(['@', ':']) {
                Some((name, offset)) if word.contains('@') => {
                    let pc = offset.parse().map_err(|_| not_understood())?;
                    if name.is_empty() && method.instructions.iter().all(|instruction| instruction.pc != pc) {
                        return Err(format!("no instruction of {} starts at offset {pc}", method.label()));
                    }
                    let name = if name.is_empty() { format!("{}.{}", method.class, method.name) } else { name.into() };
                    (name, Spot::Offset(pc))
                }
                Some((name, line)) if !name.ends_with(':') => {
                    (name.to_owned(), Spot::Line(line.parse().map_err(|_| not_understood())?))
                }
                _ if word.starts_with(|first: char| first.is_ascii_digit()) => {
                    let file = method.source_file.as_ref().filter(|_| !method.in_jdk()).unwrap_or(&method.class);
                    (file.clone(), Spot::Line(word.parse().map_err(|_| not_understood())?))
                }
                _ => (word.to_owned(), Spot::Entry),
            },
            _ => return Err(not_understood()),
        };
        Ok(Breakpoint { filter: Filter::new(&name), name, spot })
    }

    /// Whether it lies in the JDK, whose code is otherwise not watched.
    pub fn is_in_jdk(&self) -> bool {
        self.spot != Spot::Exception && JDK_PACKAGES.iter().any(|package| self.name.starts_with(package))
    }

    pub fn is_at(&self, place: &Place) -> bool {
        let (method, instruction) = (&place.method, place.instruction());
        let is_at_spot = match self.spot {
            Spot::Entry => place.index == 0,
            Spot::Line(line) => instruction.line == Some(line) && place.starts_line(),
            Spot::Offset(pc) => instruction.pc == pc,
            Spot::Exception => false,
        };
        is_at_spot
            && method.in_jdk() == self.is_in_jdk()
            && (method.source_file.as_ref() == Some(&self.name)
                || self.filter.picks(&method.class, Some(&method.name), method.origin))
    }

    /// The line that it is on, if it is a line of the source file of `place`.
    pub fn line_near(&self, place: &Place) -> Option<u16> {
        let is_near = [Some(&place.method.class), place.method.source_file.as_ref()].contains(&Some(&self.name));
        match self.spot {
            Spot::Line(line) if is_near => Some(line),
            _ => None,
        }
    }

    /// Whether it stops at an exception that has this class and these superclasses.
    pub fn catches(&self, classes: &[Arc<str>]) -> bool {
        self.spot == Spot::Exception && classes.iter().any(|class| self.filter.picks(class, None, Origin::Program))
    }
}

fn names_exception(word: &str) -> bool {
    crate::value::simple_name(word).starts_with(char::is_uppercase)
        && ["Exception", "Error", "Throwable"].iter().any(|ending| word.ends_with(ending))
}

impl PartialEq for Breakpoint {
    fn eq(&self, other: &Breakpoint) -> bool {
        (&self.name, self.spot) == (&other.name, other.spot)
    }
}

impl Display for Breakpoint {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let name = crate::printable(&self.name);
        match self.spot {
            Spot::Entry => write!(out, "on entering {name}"),
            Spot::Line(line) => write!(out, "at line {line} of {name}"),
            Spot::Offset(pc) => write!(out, "at offset {pc} of {name}"),
            Spot::Exception if name == "*" => write!(out, "on any exception"),
            Spot::Exception => write!(out, "on throwing {name}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::step;

    fn parse(text: &str) -> Result<Breakpoint, String> {
        Breakpoint::parse(text, &step(0).frame.place)
    }

    #[test]
    fn each_form_stops_where_it_says() {
        let stops = |text| -> Vec<u32> {
            let places = (0..8).map(|index| step(index).frame.place);
            places.filter(|place| parse(text).unwrap().is_at(place)).map(|place| place.instruction().pc).collect()
        };
        ["5", "Sum.java:5", "Sum:5"].into_iter().for_each(|text| assert_eq!(stops(text), [6]));
        ["@8", "printSth@8", "Sum.printSth@8"].into_iter().for_each(|text| assert_eq!(stops(text), [8]));
        ["printSth", "Sum.printSth", "Sum::printSth"].into_iter().for_each(|text| assert_eq!(stops(text), [0]));
        ["Other.java:5", "main", "exception"].into_iter().for_each(|text| assert!(stops(text).is_empty()));
        ["@1", "@x", "Sum:", "99999", "a b"].into_iter().for_each(|text| assert!(parse(text).is_err(), "{text}"));
    }

    #[test]
    fn an_exception_breakpoint_covers_subclasses() {
        let classes = ["java.lang.ArithmeticException".into(), "java.lang.RuntimeException".into()];
        assert!(parse("exception").unwrap().catches(&classes));
        assert!(parse("RuntimeException").unwrap().catches(&classes));
        assert!(!parse("exception java.io.IOException").unwrap().catches(&classes));
    }
}
