//! Constants as `javap` spells them, and its listing of the pool.

use std::borrow::Cow;
use std::cell::OnceCell;

use classfile::{ClassFile, Constant, ConstantIndex, Error, Result, Tag, dotted, mutf8};
use spelling::{
    escape::{escape_where, push_escaped},
    java_decimal, reference_kind_name,
};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use super::Listing;

/// Spells constants. What cannot be read becomes `???`, and the first such fault is kept.
pub struct Constants<'a> {
    pub class: &'a ClassFile<'a>,
    pub fault: OnceCell<Error>,
}

impl<'a> Constants<'a> {
    /// The value, or `None` after noting the fault.
    pub fn check<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.fault.set(error)).ok()
    }

    fn or_unknown(&self, result: Result<Cow<'a, str>>) -> Cow<'a, str> {
        self.check(result).unwrap_or("???".into())
    }

    /// A `Utf8` constant, not escaped.
    pub fn utf8(&self, index: ConstantIndex) -> Cow<'a, str> {
        self.or_unknown(self.class.pool.utf8(index).map(decode))
    }

    /// The text that a `Class`, `String`, `Module` or `Package` constant refers to, not escaped.
    pub fn text_of(&self, index: ConstantIndex, tag: Tag) -> Cow<'a, str> {
        self.or_unknown(self.class.pool.text_of(index, tag).map(decode))
    }

    /// A `Class` constant as source code has it: `java.lang.String`.
    pub fn class_name(&self, index: ConstantIndex) -> String {
        dotted(&*self.text_of(index, Tag::Class))
    }

    /// Any constant, as comments show it.
    pub fn value(&self, index: ConstantIndex) -> Cow<'a, str> {
        self.or_unknown(self.try_value(index))
    }

    fn try_value(&self, index: ConstantIndex) -> Result<Cow<'a, str>> {
        let pool = &self.class.pool;
        Ok(match pool.get(index)? {
            Constant::Utf8(bytes) => escaped(bytes),
            Constant::String(text) => escaped(pool.utf8(text)?),
            Constant::Integer(value) => value.to_string().into(),
            Constant::Long(value) => format!("{value}l").into(),
            Constant::Float(value) => (java_decimal(value) + "f").into(),
            Constant::Double(value) => (java_decimal(value) + "d").into(),
            Constant::Class(name) | Constant::Module(name) | Constant::Package(name) => quoted(pool.utf8(name)?),
            Constant::MethodType(descriptor) => decode(pool.utf8(descriptor)?),
            Constant::NameAndType { name, descriptor } => member("", "", pool.utf8(name)?, pool.utf8(descriptor)?),
            Constant::Fieldref { .. } | Constant::Methodref { .. } | Constant::InterfaceMethodref { .. } => {
                self.member_ref(index, None)?
            }
            Constant::MethodHandle { kind, reference } => {
                format!("{} {}", reference_kind_name(kind), self.member_ref(reference, None)?).into()
            }
            Constant::Dynamic { .. } | Constant::InvokeDynamic { .. } => {
                let (bootstrap_method, site) = pool.dynamic(index)?;
                member(&format!("#{bootstrap_method}"), ":", site.name, site.descriptor)
            }
        })
    }

    fn member_ref(&self, index: ConstantIndex, implied_class: Option<ConstantIndex>) -> Result<Cow<'a, str>> {
        let reference = self.class.pool.member_ref(index)?;
        Ok(if implied_class == Some(reference.class) {
            member("", "", reference.name, reference.descriptor)
        } else {
            member(&quoted(reference.class_name), ".", reference.name, reference.descriptor)
        })
    }

    /// A constant after a word for its kind: `Method java/lang/Object."<init>":()V`.
    pub fn with_kind(&self, index: ConstantIndex) -> String {
        let own_member = || self.or_unknown(self.member_ref(index, Some(self.class.this_class)));
        let (kind, value) = match self.class.pool.tag(index) {
            Some(Tag::Fieldref) => ("Field", own_member()),
            Some(Tag::Methodref) => ("Method", own_member()),
            Some(Tag::InterfaceMethodref) => ("InterfaceMethod", own_member()),
            Some(Tag::Integer) => ("int", self.value(index)),
            Some(Tag::Long) => ("long", self.value(index)),
            Some(Tag::Float) => ("float", self.value(index)),
            Some(Tag::Double) => ("double", self.value(index)),
            Some(Tag::Class) => ("class", self.value(index)),
            Some(tag) => return format!("{tag:?} {}", self.value(index)),
            None => return self.value(index).into_owned(),
        };
        [kind, " ", &value].concat()
    }

    /// A field's constant as a Java literal of the field's type.
    pub fn literal(&self, index: ConstantIndex, descriptor: &str) -> String {
        let pool = &self.class.pool;
        match (pool.get(index), descriptor) {
            (Ok(Constant::Integer(value)), "Z") => (value == 1).to_string(),
            (Ok(Constant::Integer(value)), "C") => ascii_literal([value as u16], '\''),
            (Ok(Constant::String(text)), _) => {
                ascii_literal(mutf8::utf16_units(self.check(pool.utf8(text)).unwrap_or(b"???")), '"')
            }
            _ => self.value(index).into_owned(),
        }
    }
}

/// Java's encoders write `?` for a lone surrogate.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(
        |_| char::decode_utf16(mutf8::utf16_units(bytes)).map(|character| character.unwrap_or('?')).collect(),
        Cow::Borrowed,
    )
}

fn escape_in(text: Cow<'_, str>, chosen: impl Fn(char) -> bool) -> Cow<'_, str> {
    match text {
        Cow::Borrowed(text) => escape_where(text, chosen),
        Cow::Owned(text) => escape_where(&text, chosen).into_owned().into(),
    }
}

fn escaped(bytes: &[u8]) -> Cow<'_, str> {
    escape_in(decode(bytes), |character| character.is_control() || matches!(character, '"' | '\'' | '\\'))
}

fn member(owner: &str, separator: &str, name: &[u8], descriptor: &[u8]) -> Cow<'static, str> {
    [owner, separator, &quoted(name), ":", &decode(descriptor)].concat().into()
}

/// A name, in quotes unless it is made of Java identifiers and slashes.
fn quoted(bytes: &[u8]) -> Cow<'_, str> {
    let name = decode(bytes);
    let mut at_start = true;
    let is_plain = name.chars().all(|character| {
        let fits = starts_identifier(character) || !at_start && (character == '/' || continues_identifier(character));
        at_start = character == '/';
        fits
    });
    if is_plain && !name.is_empty() {
        return name;
    }
    ["\"", &escape_where(&name, |character| matches!(character, '\\' | '"' | '\n' | '\t')), "\""].concat().into()
}

fn starts_identifier(character: char) -> bool {
    use GeneralCategory::{ConnectorPunctuation, CurrencySymbol, LetterNumber};
    if character.is_ascii() {
        return character.is_ascii_alphabetic() || matches!(character, '$' | '_');
    }
    character.general_category_group() == GeneralCategoryGroup::Letter
        || matches!(character.general_category(), LetterNumber | CurrencySymbol | ConnectorPunctuation)
}

fn continues_identifier(character: char) -> bool {
    use GeneralCategory::{DecimalNumber, Format, NonspacingMark, SpacingMark};
    matches!(character, '0'..='9' | '\0'..='\x08' | '\x0e'..='\x1b' | '\x7f'..='\u{9f}')
        || matches!(character.general_category(), DecimalNumber | SpacingMark | NonspacingMark | Format)
}

fn ascii_literal(units: impl IntoIterator<Item = u16>, quote: char) -> String {
    let mut literal = String::from(quote);
    for unit in units {
        match char::from_u32(unit.into()) {
            Some(plain @ ' '..='~') if plain != quote && plain != '\\' => literal.push(plain),
            _ => push_escaped(&mut literal, unit),
        }
    }
    literal.push(quote);
    literal
}

impl Listing<'_> {
    pub(super) fn constant_pool(&mut self) {
        let (pool, out) = (&self.class.pool, &mut self.out);
        let digits = |number: usize| number.checked_ilog10().unwrap_or(0) as usize;
        out.line("Constant pool:");
        out.indent(1);
        for index in pool.indices() {
            let tag = match pool.tag(index) {
                Some(Tag::Module | Tag::Package) | None => "Unknown".to_owned(),
                Some(tag) => format!("{tag:?}"),
            };
            out.put(&"     "[..digits(pool.count()) - digits(index.0.into())]);
            write!(out, "{index} = {tag}{}", &"                   "[tag.len()..]);
            let mut value = self.constants.value(index);
            match pool.get(index) {
                Ok(
                    Constant::Class(text) | Constant::String(text) | Constant::Module(text) | Constant::Package(text),
                ) => {
                    write!(out, "{text}");
                }
                Ok(Constant::MethodType(descriptor)) => {
                    write!(out, "{descriptor}");
                    value.to_mut().insert(0, ' ');
                }
                Ok(
                    Constant::Fieldref { class, name_and_type }
                    | Constant::Methodref { class, name_and_type }
                    | Constant::InterfaceMethodref { class, name_and_type },
                ) => write!(out, "{class}.{name_and_type}"),
                Ok(Constant::NameAndType { name, descriptor }) => write!(out, "{name}:{descriptor}"),
                Ok(Constant::MethodHandle { kind, reference }) => write!(out, "{}:{reference}", kind as u8),
                Ok(
                    Constant::Dynamic { bootstrap_method, name_and_type }
                    | Constant::InvokeDynamic { bootstrap_method, name_and_type },
                ) => write!(out, "#{bootstrap_method}:{name_and_type}"),
                _ => {
                    out.line(&value);
                    continue;
                }
            }
            out.comment(value);
        }
        out.indent(-1);
    }
}
