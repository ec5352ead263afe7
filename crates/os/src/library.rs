//! Shared libraries.

use std::ffi::CStr;

use crate::processor::keeping_arithmetic;

/// A handle from `dlopen`. C code may hold it as a pointer.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct SharedLibrary(std::num::NonZeroUsize);

impl SharedLibrary {
    /// Loads a library and runs its initialisers, or gives the dynamic linker's message.
    ///
    /// # Safety
    /// The library's code is sound.
    pub unsafe fn open(path: &CStr) -> Result<Self, String> {
        // SAFETY: the caller's promise. After a failure, `dlerror` returns this thread's message.
        unsafe {
            let handle = keeping_arithmetic(|| libc::dlopen(path.as_ptr(), libc::RTLD_LAZY));
            (handle as usize).try_into().map(Self).map_err(|_| CStr::from_ptr(libc::dlerror()).to_string_lossy().into())
        }
    }

    /// The address of a symbol in `library`, or in any that is global.
    ///
    /// # Safety
    /// The library has not been closed.
    pub unsafe fn find(library: Option<Self>, symbol: &CStr) -> Option<usize> {
        let handle = library.map_or(libc::RTLD_DEFAULT, |library| library.0.get() as _);
        // SAFETY: the caller's promise.
        Some(unsafe { libc::dlsym(handle, symbol.as_ptr()) } as usize).filter(|&address| address != 0)
    }

    /// Undoes one [`Self::open`].
    ///
    /// # Safety
    /// Whoever opened the library is done with it.
    pub unsafe fn close(self) {
        // SAFETY: the caller's promise.
        keeping_arithmetic(|| unsafe { libc::dlclose(self.0.get() as _) });
    }
}
