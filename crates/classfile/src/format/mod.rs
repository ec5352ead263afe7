//! Format checking (JVMS §4.8): everything that must hold before a class is defined, short of its code being right.
//!
//! Where the specification and HotSpot differ, real class files follow HotSpot, and so does this.

mod attributes;
mod flags;
mod names;
mod pool;

use attributes::Owner;
use names::Role;

use crate::error::malformed;
use crate::major::{ABOVE_RELEASE, JAVA_1_1, JAVA_7, JAVA_12};
use crate::{AccessFlags, ClassFile, ConstantIndex, ConstantPool, Error, ErrorKind, Member, Result, Version, mutf8};

/// The most slots that a method's parameters can take, with the receiver.
const MAX_PARAMETER_SLOTS: usize = 255;

/// The version follows the magic number.
const VERSION_OFFSET: usize = 4;

/// What the VM accepts.
#[derive(Clone, Copy, Debug)]
pub struct FormatOptions {
    /// The newest major version: 44 more than the JDK's release.
    pub max_major: u16,
    /// Whether `--enable-preview` was given.
    pub preview_enabled: bool,
}

impl FormatOptions {
    /// What a JDK of the given release accepts by default.
    pub fn for_release(release: u16) -> Self {
        Self { max_major: release + ABOVE_RELEASE, preview_enabled: false }
    }
}

impl Version {
    /// Fails with an `UnsupportedClassVersionError` unless the VM runs this version (JVMS §4.1).
    pub fn check(self, options: &FormatOptions) -> Result<()> {
        let (needed, in_use) = (self.java_release(), options.max_major - ABOVE_RELEASE);
        let cause = if self.major < JAVA_1_1 {
            "is older than any Java release".into()
        } else if self.major > options.max_major {
            format!("needs Java {needed} or later, but the JDK in use is Java {in_use}")
        } else if self.is_preview() && self.major != options.max_major {
            format!("uses preview features, so it needs exactly Java {needed}, but the JDK in use is Java {in_use}")
        } else if self.is_preview() && !options.preview_enabled {
            format!("uses preview features of Java {needed}: run with --enable-preview")
        } else if self.major >= JAVA_12 && self.minor != 0 && !self.is_preview() {
            "has a minor version that is neither 0 nor 65535".into()
        } else {
            return Ok(());
        };
        Err(Error::new(
            ErrorKind::UnsupportedClassVersion,
            VERSION_OFFSET,
            format_args!("class file version {self} {cause}"),
        ))
    }
}

impl<'a> ClassFile<'a> {
    /// Parses a class and checks its format. An unsupported version is reported before anything after it.
    pub fn parse_checked(bytes: &'a [u8], options: &FormatOptions) -> Result<Self> {
        let (class, error) = Self::parse_partial(bytes);
        match error {
            Some(error) if error.offset() < ConstantPool::START => Err(error),
            Some(error) => class.version.check(options).and(Err(error)),
            None => class.check_format(options).and(Ok(class)),
        }
    }

    /// Checks the version, the constants, the names and descriptors, the flags and the attributes.
    pub fn check_format(&self, options: &FormatOptions) -> Result<()> {
        self.version.check(options)?;
        let texts = vec![names::Checked::default(); self.pool.count()];
        Checker { class: self, major: self.version.major, texts, bootstrap_methods: 0, variables: Vec::new() }.check()
    }
}

struct Checker<'c, 'a> {
    class: &'c ClassFile<'a>,
    major: u16,
    /// For each `Utf8` constant, what it has passed as.
    texts: Vec<names::Checked>,
    /// How many entries `BootstrapMethods` has.
    bootstrap_methods: usize,
    /// The local variables of the method being checked, each with its entry's file offset.
    variables: Vec<(attributes::VariableKey, usize)>,
}

impl<'a> Checker<'_, 'a> {
    fn check(mut self) -> Result<()> {
        let class = self.class;
        let header = class.sections.flags.unwrap_or_default();
        flags::refuse_module(class.flags, self.major, header)?;
        self.check_constants()?;
        flags::check_class(class.flags, self.major, header)?;
        self.check_supertypes(header)?;
        self.check_members(&class.fields, "field", Self::check_field)?;
        self.check_members(&class.methods, "method", Self::check_method)?;
        self.check_attributes(class.attributes, Owner::Class)?;
        self.check_bootstrap_references()
    }

    /// The name in a `Class` constant that is used at `offset` and cannot be an array.
    fn plain_class(&self, index: ConstantIndex, offset: usize, role: &str) -> Result<&'a [u8]> {
        match self.class.pool.class_name(index) {
            Ok(name @ [b'[', ..]) => Err(malformed!(offset, "{role} is the array type {}", quoted(name))),
            Ok(name) => Ok(name),
            Err(error) => Err(malformed!(offset, "{role}: {}", error.cause())),
        }
    }

    fn check_supertypes(&self, header: usize) -> Result<()> {
        const OBJECT: &[u8] = b"java/lang/Object";
        let class = self.class;
        let name = self.plain_class(class.this_class, header + 2, "this_class")?;
        if name != OBJECT || class.super_class.0 != 0 {
            let super_name = self.plain_class(class.super_class, header + 4, "super_class")?;
            if class.flags.is_interface() && super_name != OBJECT {
                return Err(malformed!(header + 4, "the superclass of an interface must be java/lang/Object"));
            }
        }
        let interface = |(offset, index)| Ok((self.plain_class(index, offset, "an interface")?, offset));
        let mut interfaces = class.interfaces.with_offsets().map(interface).collect::<Result<Vec<_>>>()?;
        match first_repeat(&mut interfaces) {
            Some((name, offset)) => Err(malformed!(offset, "the interface {} is listed twice", quoted(name))),
            None => Ok(()),
        }
    }

    fn check_members(
        &mut self,
        members: &[Member<'a>],
        noun: &str,
        check: fn(&mut Self, &Member<'a>, &'a [u8], &'a [u8]) -> Result<()>,
    ) -> Result<()> {
        let mut keys = Vec::with_capacity(members.len());
        for member in members {
            let name = self.utf8(member.name, member.offset + 2)?;
            let descriptor = self.utf8(member.descriptor, member.offset + 4)?;
            check(self, member, name, descriptor)
                .map_err(|error| error.within(format_args!("{noun} {}", quoted(name))))?;
            // With the lengths first, sorting seldom has to compare the texts.
            keys.push(((name.len(), descriptor.len(), name, descriptor), member.offset));
        }
        first_repeat(&mut keys).map_or(Ok(()), |((.., name, descriptor), offset)| {
            Err(malformed!(offset, "the {noun} {} {} is declared twice", quoted(name), quoted(descriptor)))
        })
    }

    fn check_field(&mut self, field: &Member<'a>, _name: &[u8], descriptor: &'a [u8]) -> Result<()> {
        flags::check_field(field.flags, self.class.flags, self.major, field.offset)?;
        self.check_text(field.name, Role::FieldName, field.offset + 2)?;
        self.check_text(field.descriptor, Role::FieldDescriptor, field.offset + 4)?;
        let owner = if field.flags.is_static() { Owner::StaticField(descriptor) } else { Owner::InstanceField };
        self.check_attributes(field.attributes, owner).map(drop)
    }

    fn check_method(&mut self, method: &Member<'a>, name: &[u8], descriptor: &'a [u8]) -> Result<()> {
        self.check_text(method.name, Role::MethodName, method.offset + 2)?;
        let slots = self.check_text(method.descriptor, Role::MethodDescriptor, method.offset + 4)?;
        self.check_initializer_descriptor(name, descriptor, method.offset + 4)?;
        let flags = flags::check_method(method.flags, name, self.class.flags, self.major, method.offset)?;
        let parameter_slots = slots + usize::from(!flags.is_static());
        if parameter_slots > MAX_PARAMETER_SLOTS {
            let cause = format_args!("its parameters take {parameter_slots} slots, of at most {MAX_PARAMETER_SLOTS}");
            return Err(malformed!(method.offset + 4, "{cause}"));
        }
        let has_code = self.check_attributes(method.attributes, Owner::Method { parameter_slots })?;
        let needs_code = !flags.intersects(AccessFlags::ABSTRACT | AccessFlags::NATIVE);
        if has_code && !needs_code {
            return Err(malformed!(method.offset, "it is abstract or native, but has a Code attribute"));
        }
        if needs_code && !has_code {
            return Err(malformed!(method.offset, "it is neither abstract nor native, but has no Code"));
        }
        Ok(())
    }

    fn check_initializer_descriptor(&self, name: &[u8], descriptor: &[u8], offset: usize) -> Result<()> {
        let has_parameters = name == b"<clinit>" && self.major >= JAVA_7 && descriptor != b"()V";
        if has_parameters || name.starts_with(b"<") && !descriptor.ends_with(b")V") {
            return Err(malformed!(offset, "{} cannot have the descriptor {}", quoted(name), quoted(descriptor)));
        }
        Ok(())
    }
}

/// A key that occurs twice, with the offset of its second occurrence.
fn first_repeat<K: Ord + Copy>(keys: &mut [(K, usize)]) -> Option<(K, usize)> {
    keys.sort_unstable();
    keys.windows(2).find(|pair| pair[0].0 == pair[1].0).map(|pair| pair[1])
}

/// A text from the file, made fit for a message.
fn quoted(text: &[u8]) -> String {
    format!("{:?}", mutf8::to_string_lossy(text))
}
