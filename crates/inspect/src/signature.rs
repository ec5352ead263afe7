//! Turns generic signatures (JVMS §4.7.9.1) into Java source text. Every descriptor is a signature too.

use classfile::ElementType;
use classfile::dotted;

/// How deep type arguments may nest.
const MAX_NESTING: usize = 256;

/// The parts of a class's signature.
pub struct ClassSignature {
    /// `<T extends Number>`, or empty.
    pub type_parameters: String,
    /// The superclass, then the interfaces.
    pub supertypes: Vec<String>,
}

/// The parts of a method's signature.
pub struct MethodSignature {
    /// `<T extends Number>`, or empty.
    pub type_parameters: String,
    pub parameters: Vec<String>,
    pub result: String,
    pub throws: Vec<String>,
}

/// The name that bounds and superclasses leave implied.
pub const OBJECT: &str = "java.lang.Object";

/// Whether the bound in `<T extends java.lang.Object>` is written out.
#[derive(Clone, Copy, PartialEq)]
pub enum ObjectBound {
    Shown,
    Implied,
}

/// The type of a field, or `void`.
pub fn parse_type(signature: &str) -> Option<String> {
    let mut parser = Parser(signature);
    parser.any_type(0).filter(|_| parser.0.is_empty())
}

/// A `ClassSignature`.
pub fn parse_class(signature: &str, object_bound: ObjectBound) -> Option<ClassSignature> {
    let mut parser = Parser(signature);
    let type_parameters = parser.type_parameters(object_bound)?;
    let mut supertypes = vec![parser.any_type(0)?];
    while !parser.0.is_empty() {
        supertypes.push(parser.any_type(0)?);
    }
    Some(ClassSignature { type_parameters, supertypes })
}

/// A `MethodSignature`, or a method descriptor.
pub fn parse_method(signature: &str, object_bound: ObjectBound) -> Option<MethodSignature> {
    let mut parser = Parser(signature);
    let type_parameters = parser.type_parameters(object_bound)?;
    if !parser.eat('(') {
        return None;
    }
    let (mut parameters, mut throws) = (Vec::new(), Vec::new());
    while !parser.eat(')') {
        parameters.push(parser.any_type(0).filter(|parameter| parameter != "void")?);
    }
    let result = parser.any_type(0)?;
    while parser.eat('^') {
        throws.push(parser.any_type(0)?);
    }
    parser.0.is_empty().then_some(MethodSignature { type_parameters, parameters, result, throws })
}

/// The text that is still to be read.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn eat(&mut self, expected: char) -> bool {
        let Some(rest) = self.0.strip_prefix(expected) else { return false };
        self.0 = rest;
        true
    }

    /// A name that is not empty, up to one of `ends`.
    fn name(&mut self, ends: &[char]) -> Option<&'a str> {
        let name;
        (name, self.0) = self.0.split_at(self.0.find(ends).filter(|&length| length > 0)?);
        Some(name)
    }

    fn type_parameters(&mut self, object_bound: ObjectBound) -> Option<String> {
        if !self.eat('<') {
            return Some(String::new());
        }
        let mut parameters = Vec::new();
        while !self.eat('>') {
            let (name, mut bounds) = (self.name(&[':'])?, Vec::new());
            self.eat(':');
            if self.0.starts_with(['L', 'T', '[']) {
                let class_bound = self.any_type(0)?;
                if class_bound != OBJECT || object_bound == ObjectBound::Shown {
                    bounds.push(class_bound);
                }
            }
            while self.eat(':') {
                bounds.push(self.any_type(0)?);
            }
            let keyword = if bounds.is_empty() { "" } else { " extends " };
            parameters.push(format!("{name}{keyword}{}", bounds.join(" & ")));
        }
        Some(format!("<{}>", parameters.join(", ")))
    }

    fn any_type(&mut self, depth: usize) -> Option<String> {
        let dimensions = self.0.bytes().take_while(|&byte| byte == b'[').count();
        let letter = *self.0.as_bytes().get(dimensions).filter(|letter| letter.is_ascii() && depth < MAX_NESTING)?;
        self.0 = &self.0[dimensions + 1..];
        let element = match letter {
            b'L' => self.class_type(depth)?,
            b'T' => self.name(&[';']).filter(|_| self.eat(';'))?.to_owned(),
            b'V' if dimensions == 0 => "void".to_owned(),
            _ => ElementType::from_letter(letter)?.name().to_owned(),
        };
        Some(element + &"[]".repeat(dimensions))
    }

    fn class_type(&mut self, depth: usize) -> Option<String> {
        let mut text = String::new();
        loop {
            text += &dotted(self.name(&['<', '.', ';'])?);
            if self.eat('<') {
                let mut arguments = vec![self.type_argument(depth + 1)?];
                while !self.eat('>') {
                    arguments.push(self.type_argument(depth + 1)?);
                }
                text.extend(["<", &arguments.join(", "), ">"]);
            }
            if !self.eat('.') {
                return self.eat(';').then_some(text);
            }
            text.push('.');
        }
    }

    fn type_argument(&mut self, depth: usize) -> Option<String> {
        if self.eat('*') {
            Some("?".to_owned())
        } else if self.eat('+') {
            Some(format!("? extends {}", self.any_type(depth)?))
        } else if self.eat('-') {
            Some(format!("? super {}", self.any_type(depth)?))
        } else {
            self.any_type(depth)
        }
    }
}
