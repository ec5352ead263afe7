//! How class files can be spared from being inflated or read again.

use std::borrow::Cow;

/// What a class file is made from. The same origin always gives the same bytes.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// A deflated entry of a jar.
    Deflated {
        /// The stream.
        bytes: &'a [u8],
        /// How much it is to be inflated to.
        size: u64,
    },
    /// A class in the image of the one JDK that the cache is for.
    Image {
        /// Its module.
        module: &'a str,
        /// Its internal name.
        name: &'a str,
    },
}

/// Keeps class files by their origin.
pub trait ClassFileCache: Sync {
    /// The class file, if it has been kept.
    fn find(&self, origin: Origin) -> Option<&'static [u8]>;

    /// Offers a class file that was not found, and gives it back.
    fn keep(&self, origin: Origin, class_file: Vec<u8>) -> Cow<'static, [u8]>;
}

/// The class file from `cache`, or else from `make`.
pub(crate) fn find_or_make<E>(
    cache: Option<&dyn ClassFileCache>,
    origin: Origin,
    make: impl FnOnce() -> Result<Vec<u8>, E>,
) -> Result<Cow<'static, [u8]>, E> {
    let Some(cache) = cache else { return make().map(Cow::Owned) };
    cache.find(origin).map_or_else(|| make().map(|made| cache.keep(origin, made)), |found| Ok(found.into()))
}
