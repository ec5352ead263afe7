//! String concatenation, in place of `StringConcatFactory`.
//!
//! One native measures the parts, allocates the result and fills it in. It takes strings and integers, followed by
//! a recipe: a `byte[]` that says what they are and has the constant text between them. Where there are other
//! objects or floating-point numbers, a method in front of it has Java code turn those into strings, from left to
//! right. Both methods depend only on the kinds of the arguments, so call sites share them.

use classfile::{AccessFlags, ElementType, FieldType, Kind, MethodDescriptor, Opcode, Tag, mutf8};
use runtime::{
    CallSite, Method, Native, NativeArguments, Object, Result, Thread, Value, allocate, exceptions, strings, vm,
};

use crate::bootstrap::{Signature, Specifier};
use crate::spin::{self, OBJECT, STRING, Spinner};
use crate::{Attempt, Declined, require};

/// The name of each class of these methods starts with this.
const CLASS_PREFIX: &str = "java/lang/StringConcat$";
/// The most argument slots that the library allows.
const MAX_SLOTS: usize = 200;
/// In the library's recipe these stand for the next argument and the next constant.
const ARGUMENT_MARK: u16 = 1;
const CONSTANT_MARK: u16 = 2;

// A step of a recipe is an argument's descriptor letter, or one of these, a length in four bytes, and that much text.
const LATIN1_TEXT: u8 = 0;
const UTF16_TEXT: u8 = 1;

/// Stands in for `makeConcatWithConstants`.
pub(crate) fn link(thread: &Thread, site: &Specifier) -> Attempt<CallSite> {
    require(Signature::resolve(thread, site.caller, site.descriptor)?.result == vm().known().string)?;
    let mut parameters = MethodDescriptor::parse(site.descriptor).ok_or(Declined::Unusual)?.parameters();
    let mut texts = site.arguments.iter().map(|index| site.caller.pool().text_of(index, Tag::String));
    let mut next_text = || Attempt::Ok(texts.next().ok_or(Declined::Unusual)??);
    let mut recipe = Recipe::default();
    for unit in mutf8::utf16_units(next_text()?) {
        match unit {
            ARGUMENT_MARK => recipe.argument(parameters.next().ok_or(Declined::Unusual)?),
            CONSTANT_MARK => recipe.text(next_text()?),
            _ => recipe.pending_text.push(unit),
        }
    }
    require(parameters.next().is_none() && texts.next().is_none())?;
    // For a value alone the library gives the very string of `valueOf`, which for these types can be a literal.
    if let ([_], [], [b'(', b'Z' | b'F' | b'D', ..]) = (&recipe.steps[..], &recipe.pending_text[..], site.descriptor) {
        let target = vm().known().string.declared_method("valueOf", site.descriptor).ok_or(Declined::Unusual)?;
        return Ok(CallSite { target, appendix: None });
    }
    recipe.link(thread)
}

/// A concatenation under construction.
#[derive(Default)]
pub(crate) struct Recipe {
    steps: Vec<u8>,
    pending_text: Vec<u16>,
    /// The descriptors of the target's parameters, and of the native's.
    given: String,
    joined: String,
    slots: usize,
}

impl Recipe {
    /// Appends modified UTF-8.
    pub(crate) fn text(&mut self, text: &[u8]) {
        self.pending_text.extend(mutf8::utf16_units(text));
    }

    /// Appends the next argument.
    pub(crate) fn argument(&mut self, argument: FieldType) {
        let (step, given, joined) = match argument.element_type() {
            ElementType::Reference if argument.descriptor() == STRING.as_bytes() => (b'L', STRING, STRING),
            ElementType::Reference => (b'L', OBJECT, STRING),
            ElementType::Float => (b'L', "F", STRING),
            ElementType::Double => (b'L', "D", STRING),
            ElementType::Long => (b'J', "J", "J"),
            other => (other.letter(), "I", "I"),
        };
        self.end_text();
        self.steps.push(step);
        self.given += given;
        self.joined += joined;
        self.slots += argument.slots();
    }

    fn end_text(&mut self) {
        let units = std::mem::take(&mut self.pending_text);
        let (step, bytes): (_, Vec<u8>) = match units.iter().map(|&unit| u8::try_from(unit)).collect() {
            _ if units.is_empty() => return,
            Ok(bytes) => (LATIN1_TEXT, bytes),
            Err(_) => (UTF16_TEXT, units.into_iter().flat_map(u16::to_ne_bytes).collect()),
        };
        self.steps.push(step);
        self.steps.extend((bytes.len() as u32).to_ne_bytes().into_iter().chain(bytes));
    }

    /// The method that takes the arguments and the recipe.
    pub(crate) fn link(mut self, thread: &Thread) -> Attempt<CallSite> {
        require(self.slots <= MAX_SLOTS)?;
        self.end_text();
        let [given, joined] = [&self.given, &self.joined].map(|parameters| format!("({parameters}[B){STRING}"));
        let name = format!("{CLASS_PREFIX}{}", spin::shape_name(&given));
        let class = Spinner::shared(thread, &name, AccessFlags::FINAL, |spinner| {
            spinner.declare(AccessFlags::STATIC | AccessFlags::NATIVE, b"join", joined.as_bytes(), None);
            if given == joined {
                return;
            }
            let mut body = spinner.body(AccessFlags::STATIC, "concat", &given);
            for (slot, parameter) in body.parameters() {
                body.code.load(parameter.kind(), slot);
                let converter = match parameter.descriptor() {
                    b"F" | b"D" => ("java/lang/String", "valueOf"),
                    other if other == OBJECT.as_bytes() => ("java/lang/StringConcatHelper", "stringOf"),
                    _ => continue,
                };
                let descriptor = format!("({}){STRING}", spin::erased_type(parameter.element_type()));
                body.call(Opcode::Invokestatic, converter.0, converter.1, descriptor);
            }
            body.call(Opcode::Invokestatic, &name, "join", &joined).return_result();
        })?;
        let appendix = Some(allocate::new_byte_array(thread, &self.steps)?);
        Ok(CallSite { target: &class.methods[class.methods.len() - 1], appendix })
    }
}

/// What takes the parts of a concatenation in order.
trait Sink: Send {
    fn text(&mut self, bytes: &[u8], is_latin1: bool);
    fn integer(&mut self, value: i64);
}

/// Follows the recipe, which is in the last of the argument slots.
#[inline]
fn follow(frame: NativeArguments, slots: u8, sink: &mut impl Sink) {
    let Some(recipe) = frame.object(u32::from(slots) - 1) else { return };
    // SAFETY: the recipe is a `byte[]`, and it stays in place because a sink cannot reach the thread.
    let mut steps = unsafe { std::slice::from_raw_parts(recipe.element_address(0), recipe.length()) };
    let mut slot = 0;
    while let Some(&step) = steps.split_off_first() {
        if let (LATIN1_TEXT | UTF16_TEXT, Some((&length, rest))) = (step, steps.split_first_chunk()) {
            let (text, rest) = rest.split_at(u32::from_ne_bytes(length) as usize);
            sink.text(text, step == LATIN1_TEXT);
            steps = rest;
            continue;
        }
        let bits = frame.get(slot);
        match step {
            b'L' => match frame.object(slot) {
                Some(string) => string.with_string_bytes(|bytes, is_latin1| sink.text(bytes, is_latin1)),
                None => sink.text(b"null", true),
            },
            b'Z' => sink.text(if bits & 1 == 1 { b"true" } else { b"false" }, true),
            b'C' if bits as u16 <= 0xff => sink.text(&[bits as u8], true),
            b'C' => sink.text(&(bits as u16).to_ne_bytes(), false),
            b'J' => sink.integer(bits as i64),
            _ => sink.integer((bits as i32).into()),
        }
        slot += if step == b'J' { 2 } else { 1 };
    }
}

/// How many characters a number takes in decimal.
fn decimal_length(value: i64) -> usize {
    value.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1 + usize::from(value < 0)
}

/// The size of the result.
struct Measure {
    characters: usize,
    is_latin1: bool,
    has_empty_part: bool,
}

impl Sink for Measure {
    fn text(&mut self, bytes: &[u8], is_latin1: bool) {
        self.characters += bytes.len() >> usize::from(!is_latin1);
        self.is_latin1 &= is_latin1;
        self.has_empty_part |= bytes.is_empty();
    }

    fn integer(&mut self, value: i64) {
        self.characters += decimal_length(value);
    }
}

/// The part of the result that is still to be written, with `WIDTH` bytes to a character.
struct Output<'a, const WIDTH: usize>(&'a mut [[u8; WIDTH]]);

impl<'a, const WIDTH: usize> Output<'a, WIDTH> {
    fn take(&mut self, characters: usize) -> &'a mut [[u8; WIDTH]] {
        self.0.split_off_mut(..characters).expect("the result was measured")
    }

    fn encode(character: u8) -> [u8; WIDTH] {
        std::array::from_fn(|at| if WIDTH == 1 { character } else { u16::from(character).to_ne_bytes()[at] })
    }
}

impl<const WIDTH: usize> Sink for Output<'_, WIDTH> {
    fn text(&mut self, bytes: &[u8], is_latin1: bool) {
        if is_latin1 && WIDTH == 2 {
            self.take(bytes.len()).iter_mut().zip(bytes).for_each(|(place, &byte)| *place = Self::encode(byte));
        } else {
            self.take(bytes.len() / WIDTH).as_flattened_mut().copy_from_slice(bytes);
        }
    }

    fn integer(&mut self, value: i64) {
        let (places, mut rest) = (self.take(decimal_length(value)), value.unsigned_abs());
        for place in places.iter_mut().rev() {
            *place = Self::encode(b'0' + (rest % 10) as u8);
            rest /= 10;
        }
        if value < 0 {
            places[0] = Self::encode(b'-');
        }
    }
}

/// The native of a class that was written for concatenation.
pub(crate) fn native_of(class: &[u8]) -> Option<Native> {
    class.starts_with(CLASS_PREFIX.as_bytes()).then_some(join)
}

fn join(thread: &Thread, method: &'static Method, frame: NativeArguments) -> Result<Value> {
    let known = vm().known();
    let mut measure = Measure { characters: 0, is_latin1: true, has_empty_part: false };
    follow(frame, method.parameter_slots, &mut measure);
    // The library asks each string for its length, which fails for one whose constructor never ran.
    let is_blank =
        |string: Object| string.class() == known.string && string.get_object(thread, known.string_value).is_none();
    let references = || method.parameter_slots_and_kinds().filter(|&(_, kind)| kind == Kind::Reference);
    if measure.has_empty_part && references().filter_map(|(slot, _)| frame.object(slot)).any(is_blank) {
        return Err(exceptions::throw_optional(thread, exceptions::NULL_POINTER, None));
    }
    let length = measure.characters << usize::from(!measure.is_latin1);
    if i32::try_from(length).is_err() {
        return Err(exceptions::throw(thread, exceptions::OUT_OF_MEMORY, "Overflow: String length out of range"));
    }
    let value = allocate::new_array(thread, known.primitive_array(ElementType::Byte), length)?;
    // SAFETY: the array is new, has that many bytes, and stays in place while `follow` runs.
    let bytes = unsafe { std::slice::from_raw_parts_mut(value.element_address(0), length) };
    match measure.is_latin1 {
        true => follow(frame, method.parameter_slots, &mut Output::<1>(bytes.as_chunks_mut().0)),
        false => follow(frame, method.parameter_slots, &mut Output::<2>(bytes.as_chunks_mut().0)),
    }
    strings::wrap_string(thread, value, measure.is_latin1).map(Value::from)
}
