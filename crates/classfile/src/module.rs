//! The attributes of `module-info.class` (JVMS §4.7.25).

use crate::reader::{Reader, entry};
use crate::{AccessFlags, ConstantIndex, Result, Table};

/// A module's declaration.
#[derive(Clone, Debug)]
pub struct Module<'a> {
    /// A `Module` constant.
    pub name: ConstantIndex,
    /// Whether it is open, synthetic or mandated.
    pub flags: AccessFlags,
    /// A `Utf8` constant, or zero.
    pub version: ConstantIndex,
    /// The modules it depends on.
    pub requires: Table<'a, Requires>,
    /// The packages that others may use.
    pub exports: Vec<Exports<'a>>,
    /// The packages that others may reflect on.
    pub opens: Vec<Exports<'a>>,
    /// A `Class` constant for each service it looks up.
    pub uses: Table<'a, ConstantIndex>,
    /// The services it implements.
    pub provides: Vec<Provides<'a>>,
}

impl<'a> Module<'a> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let exports = |reader: &mut Reader<'a>| {
            let offset = reader.position;
            Ok(Exports { offset, package: reader.index()?, flags: reader.u16()?.into(), to: reader.table()? })
        };
        Ok(Self {
            name: reader.index()?,
            flags: reader.u16()?.into(),
            version: reader.index()?,
            requires: reader.table()?,
            exports: reader.list(exports)?,
            opens: reader.list(exports)?,
            uses: reader.table()?,
            provides: reader.list(|reader| {
                Ok(Provides { offset: reader.position, service: reader.index()?, with: reader.table()? })
            })?,
        })
    }
}

entry! {
    /// A `requires` directive.
    Requires {
        /// A `Module` constant.
        module: ConstantIndex,
        /// Whether it is transitive, static, synthetic or mandated.
        flags: AccessFlags,
        /// The version compiled against, or zero.
        version: ConstantIndex,
    }
}

/// An `exports` or `opens` directive.
#[derive(Clone, Copy, Debug)]
pub struct Exports<'a> {
    /// The entry's file offset.
    pub offset: usize,
    /// A `Package` constant.
    pub package: ConstantIndex,
    /// Whether it is synthetic or mandated.
    pub flags: AccessFlags,
    /// The modules that get access; empty means all.
    pub to: Table<'a, ConstantIndex>,
}

/// A `provides` directive.
#[derive(Clone, Copy, Debug)]
pub struct Provides<'a> {
    /// The entry's file offset.
    pub offset: usize,
    /// A `Class` constant.
    pub service: ConstantIndex,
    /// A `Class` constant for each implementation.
    pub with: Table<'a, ConstantIndex>,
}

/// The recorded hash of a module that depends on this one.
#[derive(Clone, Copy, Debug)]
pub struct ModuleHash<'a> {
    /// The entry's file offset.
    pub offset: usize,
    /// A `Module` constant.
    pub module: ConstantIndex,
    /// The digest.
    pub hash: &'a [u8],
}

impl<'a> ModuleHash<'a> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let (offset, module, length) = (reader.position, reader.index()?, reader.u16()?);
        Ok(Self { offset, module, hash: reader.take(length.into())? })
    }
}
