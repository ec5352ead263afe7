//! Verifying a class a second time without looking at its code.
//!
//! The verdict depends on the class file, and on what the verifier was told of other classes. A *transcript* has each
//! question that it asked, in order, with the answer. If the same bytes get the same answers again, they pass again.
//! Asking in the same order also loads the same classes in the same order, which programs can see.

use hashbrown::HashSet;

use classfile::ClassFile;

use crate::hierarchy::{Classes, Inquiry};
use crate::report::Result;
use crate::verdict::verify_class;
use crate::{Failure, Hierarchy};

/// One thing that the rules ask. Each is written as a letter, its texts, and then its answer as one more text.
#[derive(Clone, Copy)]
enum Question<'a> {
    /// The names of the class's own superclasses. With these known, `has_superclass` needs no question, and
    /// `is_foreign_protected` only one about a superclass.
    Superclasses,
    IsInterface(&'a [u8]),
    IsSubclass(&'a [u8], &'a [u8]),
    CommonSuperclass(&'a [u8], &'a [u8]),
    IsForeignProtected(&'a [u8], &'a [u8], &'a [u8]),
}

impl<'a> Question<'a> {
    fn write(self, out: &mut Vec<u8>) {
        let (letter, texts): (u8, &[&[u8]]) = match self {
            Self::Superclasses => (b'L', &[]),
            Self::IsInterface(class) => (b'I', &[class]),
            Self::IsSubclass(class, ancestor) => (b'S', &[class, ancestor]),
            Self::CommonSuperclass(first, second) => (b'C', &[first, second]),
            Self::IsForeignProtected(class, name, descriptor) => (b'P', &[class, name, descriptor]),
        };
        out.push(letter);
        texts.iter().for_each(|text| write_text(out, text));
    }

    fn read(transcript: &mut &'a [u8]) -> Option<Self> {
        let letter = *transcript.split_off_first()?;
        let mut text = || read_text(transcript);
        Some(match letter {
            b'L' => Self::Superclasses,
            b'I' => Self::IsInterface(text()?),
            b'S' => Self::IsSubclass(text()?, text()?),
            b'C' => Self::CommonSuperclass(text()?, text()?),
            b'P' => Self::IsForeignProtected(text()?, text()?, text()?),
            _ => return None,
        })
    }

    /// Replaces `answer`: by names, or by one byte for yes or no.
    fn ask<H: Hierarchy>(self, inquiry: &mut Inquiry<H>, answer: &mut Vec<u8>) -> Result<()> {
        answer.clear();
        match self {
            Self::Superclasses => inquiry.superclass_names().for_each(|name| write_text(answer, name)),
            Self::IsInterface(class) => answer.push(inquiry.is_interface(class)?.into()),
            Self::IsSubclass(class, ancestor) => answer.push(inquiry.is_subclass(class, ancestor)?.into()),
            Self::CommonSuperclass(first, second) => answer.extend(inquiry.common_superclass(first, second)?),
            Self::IsForeignProtected(class, name, descriptor) => {
                answer.push(inquiry.is_foreign_protected(class, name, descriptor).into());
            }
        }
        Ok(())
    }
}

fn write_text(out: &mut Vec<u8>, text: &[u8]) {
    out.extend((text.len() as u32).to_le_bytes());
    out.extend(text);
}

fn read_text<'a>(transcript: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(transcript.split_off(..size_of::<u32>())?.try_into().ok()?);
    transcript.split_off(..length as usize)
}

/// Passes the verifier's questions on, and writes each down the first time.
struct Scribe<'a, H: Hierarchy> {
    inquiry: Inquiry<'a, H>,
    transcript: Vec<u8>,
    asked: HashSet<Box<[u8]>>,
    answer: Vec<u8>,
}

impl<H: Hierarchy> Scribe<'_, H> {
    fn ask(&mut self, question: Question) -> Result<&[u8]> {
        question.ask(&mut self.inquiry, &mut self.answer)?;
        let start = self.transcript.len();
        question.write(&mut self.transcript);
        if self.asked.contains(&self.transcript[start..]) {
            self.transcript.truncate(start);
        } else {
            self.asked.insert(self.transcript[start..].into());
            write_text(&mut self.transcript, &self.answer);
        }
        Ok(&self.answer)
    }

    fn ask_whether(&mut self, question: Question) -> Result<bool> {
        Ok(self.ask(question)? == [true.into()])
    }
}

impl<H: Hierarchy> Classes for Scribe<'_, H> {
    fn is_interface(&mut self, name: &[u8]) -> Result<bool> {
        self.ask_whether(Question::IsInterface(name))
    }

    fn is_subclass(&mut self, name: &[u8], ancestor: &[u8]) -> Result<bool> {
        self.ask_whether(Question::IsSubclass(name, ancestor))
    }

    fn common_superclass(&mut self, first: &[u8], second: &[u8]) -> Result<Vec<u8>> {
        self.ask(Question::CommonSuperclass(first, second)).map(Vec::from)
    }

    fn has_superclass(&self, name: &[u8]) -> bool {
        self.inquiry.has_superclass(name)
    }

    fn is_foreign_protected(&mut self, class: &[u8], name: &[u8], descriptor: &[u8]) -> bool {
        // This question loads nothing, so it cannot fail.
        self.has_superclass(class)
            && self.ask_whether(Question::IsForeignProtected(class, name, descriptor)).unwrap_or(true)
    }
}

/// [`verify`](crate::verify), which also gives the transcript of a class that passes.
pub fn verify_with_transcript<H: Hierarchy>(
    class: &ClassFile,
    hierarchy: &mut H,
) -> std::result::Result<Vec<u8>, Failure<H::Error>> {
    let inquiry = Inquiry::new(hierarchy, class);
    let mut scribe = Scribe { inquiry, transcript: Vec::new(), asked: HashSet::new(), answer: Vec::new() };
    _ = scribe.ask(Question::Superclasses);
    match verify_class(class, &mut scribe) {
        Ok(()) => Ok(scribe.transcript),
        Err(error) => Err(scribe.inquiry.load_error.map_or(Failure::Rejected(error), Failure::Load)),
    }
}

/// Whether a class passes because the `transcript` of the very same bytes still holds. If not, it must be verified.
///
/// An error is the one that verifying would end with, since that would have come to the same question.
pub fn passes_again<H: Hierarchy>(
    class: &ClassFile,
    hierarchy: &mut H,
    mut transcript: &[u8],
) -> std::result::Result<bool, H::Error> {
    let (mut inquiry, mut answer) = (Inquiry::new(hierarchy, class), Vec::new());
    while !transcript.is_empty() {
        let Some(question) = Question::read(&mut transcript) else { return Ok(false) };
        if question.ask(&mut inquiry, &mut answer).is_err() {
            return inquiry.load_error.map_or(Ok(false), Err);
        }
        if read_text(&mut transcript) != Some(&answer) {
            return Ok(false);
        }
    }
    Ok(true)
}
