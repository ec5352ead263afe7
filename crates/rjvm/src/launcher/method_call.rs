//! `--method`: running any method with words of the command line for its arguments.

use std::ffi::{OsStr, OsString};

use classfile::{AccessFlags, FieldType, mutf8};
use runtime::{Class, KnownField, KnownMethod, Method, Result, Thread, Value, allocate, strings, vm};

use super::Failed;
use super::main_method::{default_constructor, receiver, string_array, supertypes};
use super::standard_launcher::argument_string;
use crate::{hints, suggestion};

static OUT: KnownField = KnownField::new("java/lang/System", "out");
static PRINT_LINE: KnownMethod = KnownMethod::new("java/io/PrintStream", "println", "(Ljava/lang/String;)V");
static DEEP_TO_STRING: KnownMethod =
    KnownMethod::new("java/util/Arrays", "deepToString", "([Ljava/lang/Object;)Ljava/lang/String;");

const STRING: &[u8] = b"Ljava/lang/String;";
const STRINGS: &[u8] = b"[Ljava/lang/String;";
/// The types that words are converted to. Of two overloads that fit, the one with the earlier types is run.
const PREFERENCE: [&[u8]; 10] = [b"Z", b"I", b"J", b"S", b"B", b"D", b"F", b"C", STRING, STRINGS];

/// What the words for one parameter stand for.
enum Argument<'a> {
    Primitive(Value),
    String(&'a OsStr),
    Strings(&'a [OsString]),
}

/// Runs the method of `class` that `selector` names and that `words` fit, and prints its result.
pub fn run(
    thread: &Thread,
    class: &'static Class,
    selector: &str,
    words: &[OsString],
) -> std::result::Result<(), Failed> {
    let (method, converted) = choose(class, selector, words).map_err(Failed::Refused)?;
    if !method.is_static() && default_constructor(class).is_none() {
        let why = "it is not static, and the class has no constructor without parameters to make an instance with";
        return Err(Failed::Refused(format!("Error: cannot run {selector} of {class}: {why}")));
    }
    let mut arguments = Vec::from_iter(receiver(thread, class, method)?);
    for argument in converted {
        arguments.push(match argument {
            Argument::Primitive(value) => value,
            Argument::String(word) => argument_string(thread, word)?.into(),
            Argument::Strings(words) => string_array(thread, words.iter())?.into(),
        });
    }
    let result = thread.invoke(method, &arguments)?;
    Ok(print_result(thread, method, result)?)
}

/// Whether `selector` is the method's name, alone or with the start of its descriptor: `add` or `add(JJ)`.
pub fn is_named(method: &Method, selector: &str) -> bool {
    let selector = mutf8::encode(selector);
    selector.strip_prefix(method.name).is_some_and(|rest| method.descriptor.starts_with(rest))
}

fn choose<'a>(
    class: &'static Class,
    selector: &str,
    words: &'a [OsString],
) -> std::result::Result<(&'static Method, Vec<Argument<'a>>), String> {
    let is_written =
        |method: &&Method| !method.name.starts_with(b"<") && !method.flags.contains(AccessFlags::SYNTHETIC);
    let declaration = |method: &Method| hints::declaration(method.flags, method.name, &method.signature());
    let mut named: Vec<_> = supertypes(class)
        .flat_map(|owner| owner.methods)
        .filter(is_written)
        .filter(|m| is_named(m, selector))
        .collect();
    let rank = |parameter: FieldType| PREFERENCE.iter().position(|&preferred| preferred == parameter.descriptor());
    named.sort_by_cached_key(|method| method.signature().parameters().map(rank).collect::<Vec<_>>());

    let mut reasons = String::new();
    for method in named {
        match convert_all(method, words) {
            Ok(arguments) => return Ok((method, arguments)),
            Err(reason) => reasons += &format!("\n    {}: {reason}", declaration(method)),
        }
    }
    if !reasons.is_empty() {
        return Err(format!("Error: the arguments do not fit {selector} of {class}{reasons}"));
    }
    let own = || class.methods.iter().filter(is_written);
    let hint = match suggestion::closest(selector, own().filter_map(|method| str::from_utf8(method.name).ok())) {
        Some(name) => format!("did you mean {}?", name.escape_debug()),
        None => own().fold("its methods are:".to_owned(), |list, method| list + "\n    " + &declaration(method)),
    };
    Err(format!("Error: {class} has no method {selector}\nhint: {hint}"))
}

fn convert_all<'a>(method: &Method, words: &'a [OsString]) -> std::result::Result<Vec<Argument<'a>>, String> {
    let mut parameters: Vec<_> = method.signature().parameters().collect();
    if let Some(other) = parameters.iter().find(|parameter| !PREFERENCE.contains(&parameter.descriptor())) {
        return Err(format!("only primitives and strings can be given, not {other}"));
    }
    let takes_rest = parameters.pop_if(|last| last.descriptor() == STRINGS).is_some();
    let wrong_count = || format!("it takes {} and got {}", parameters.len(), words.len());
    let split = words.split_at_checked(parameters.len()).filter(|(_, rest)| takes_rest || rest.is_empty());
    let (single, rest) = split.ok_or_else(wrong_count)?;
    let converted = parameters.iter().zip(single).map(|(&parameter, word)| {
        convert(parameter, word).ok_or_else(|| format!("{word:?} is not a value of type {parameter}"))
    });
    converted.chain(takes_rest.then_some(Ok(Argument::Strings(rest)))).collect()
}

fn convert<'a>(parameter: FieldType, word: &'a OsStr) -> Option<Argument<'a>> {
    let text = word.to_string_lossy();
    Some(Argument::Primitive(match parameter.descriptor() {
        STRING => return Some(Argument::String(word)),
        b"Z" => text.parse::<bool>().ok()?.into(),
        b"B" => text.parse::<i8>().ok()?.into(),
        b"S" => text.parse::<i16>().ok()?.into(),
        b"I" => text.parse::<i32>().ok()?.into(),
        b"J" => text.parse::<i64>().ok()?.into(),
        b"F" => text.parse::<f32>().ok()?.into(),
        b"D" => text.parse::<f64>().ok()?.into(),
        b"C" => u16::try_from(text.parse::<char>().ok()?).ok()?.into(),
        _ => return None,
    }))
}

/// `Arrays.deepToString` spells any value, arrays too, once it is wrapped in an array.
fn print_result(thread: &Thread, method: &Method, result: Value) -> Result<()> {
    let Some(element) = method.result else { return Ok(()) };
    let wrapped =
        allocate::new_object_array(thread, vm().known().object, &[allocate::boxed(thread, element, result)?])?;
    let in_brackets = DEEP_TO_STRING.call(thread, &[wrapped.into()])?.object().expect("a string").to_utf16();
    let text = strings::new_string_utf16(thread, in_brackets[1..in_brackets.len() - 1].iter().copied())?;
    PRINT_LINE.call(thread, &[OUT.read(thread, OUT.statics(thread)?)?, text.into()]).map(drop)
}
