//! What only the C library offers: its dynamic linker, its allocator, its locales, and `fork`.

use std::ffi::{CStr, OsStr, OsString, c_char, c_int, c_void};
use std::fs::File;
use std::io;
use std::os::fd::FromRawFd;
use std::os::unix::ffi::OsStrExt;
use std::ptr::NonNull;
use std::sync::Arc;

use crate::c_abi::VaList;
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

unsafe extern "C" {
    /// C's function of this name.
    pub fn vsnprintf(buffer: *mut c_char, size: usize, format: *const c_char, arguments: *mut VaList) -> c_int;
    /// C's function of this name.
    pub fn vfprintf(file: *mut c_void, format: *const c_char, arguments: *mut VaList) -> c_int;
}

/// `malloc`.
pub fn allocate(bytes: usize) -> Option<NonNull<u8>> {
    // SAFETY: the call has no preconditions.
    NonNull::new(unsafe { libc::malloc(bytes) }.cast())
}

/// `realloc`, which gives zero for a failure.
///
/// # Safety
/// `address` is zero, or that of a block from here that is not used again unless this fails.
pub unsafe fn reallocate(address: usize, bytes: usize) -> usize {
    // SAFETY: the caller's promise.
    unsafe { libc::realloc(address as _, bytes) as usize }
}

/// `free`.
///
/// # Safety
/// `address` is zero, or that of a block from here that is not used again.
pub unsafe fn free(address: usize) {
    // SAFETY: the caller's promise.
    unsafe { libc::free(address as _) }
}

/// To be called before the first thread starts. Under `ulimit -v`, it keeps `malloc` from reserving 64 MiB for each.
/// Otherwise it has those reservations opened in large steps, not by a system call for every page.
pub fn tune_allocator() {
    let is_limited = crate::process::address_space_limit() != usize::MAX;
    let (setting, value) = if is_limited { (libc::M_ARENA_MAX, 1) } else { (libc::M_TOP_PAD, 4 << 20) };
    // SAFETY: the call has no preconditions.
    unsafe { libc::mallopt(setting, value) };
}

/// Has the calling thread's further allocations come from huge pages, which saves a fault for each small one.
pub fn expect_many_allocations() {
    /// `malloc` gives each thread but the first an arena of this size and alignment.
    const ARENA: usize = 64 << 20;
    // A smaller block might be one of another arena, which this thread has freed and kept.
    let probe = Box::new([0_u8; 2000]);
    let start = std::ptr::from_ref(std::hint::black_box(&*probe)) as usize / ARENA * ARENA;
    // SAFETY: the advice changes no contents, whatever is mapped there.
    unsafe { libc::madvise(start as _, ARENA, libc::MADV_HUGEPAGE) };
}

/// The variables `LC_CTYPE` and `LC_MESSAGES` that select the same locales as the whole environment does.
pub fn locale_names() -> [(&'static str, OsString); 2] {
    // SAFETY: each name is copied while the locale lasts. That is never freed, so `setlocale` finds its files loaded.
    unsafe {
        let locale = libc::newlocale(libc::LC_ALL_MASK, c"".as_ptr(), std::ptr::null_mut());
        [("LC_CTYPE", libc::LC_CTYPE), ("LC_MESSAGES", libc::LC_MESSAGES)].map(|(variable, category)| {
            // This item is `NL_LOCALE_NAME(category)`.
            let name = || CStr::from_ptr(libc::nl_langinfo_l(category << 16 | 0xffff, locale));
            (variable, OsStr::from_bytes(if locale.is_null() { c"C" } else { name() }.to_bytes()).to_owned())
        })
    }
}

/// Fills in the machine's load over 1, 5 and 15 minutes, and says for how many it could.
pub fn load_averages(averages: &mut [f64]) -> Option<usize> {
    // SAFETY: the call writes no more numbers than it is told.
    unsafe { libc::getloadavg(averages.as_mut_ptr(), averages.len().min(3) as c_int) }.try_into().ok()
}

pub(crate) fn processors_in_affinity_mask() -> usize {
    // Linux supports 8,192 processors at most.
    let mut mask = [0u64; 8192 / 64];
    // SAFETY: the size is that of the mask.
    unsafe { libc::sched_getaffinity(0, size_of_val(&mask), mask.as_mut_ptr().cast()) };
    mask.iter().map(|word| word.count_ones() as usize).sum::<usize>().max(1)
}

/// Closes the descriptors that the process was started with, but for the standard streams.
pub fn close_inherited_files() {
    let names = std::fs::read_dir("/proc/self/fd").into_iter().flatten().flatten().map(|entry| entry.file_name());
    let numbers: Vec<c_int> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    for number in numbers.into_iter().filter(|&number| number > libc::STDERR_FILENO) {
        // SAFETY: Rust opens all its files with `FD_CLOEXEC`, so it owns none that lacks that flag.
        unsafe {
            if libc::fcntl(number, libc::F_GETFD) == 0 {
                libc::close(number);
            }
        }
    }
}

/// Reads through a descriptor that C code has opened and never closes. It is not closed here either.
pub fn share_descriptor(number: u32) -> Arc<File> {
    // SAFETY: the forgotten reference keeps the `File` from ever acting as the descriptor's owner.
    let file = Arc::new(unsafe { File::from_raw_fd((number & i32::MAX as u32) as c_int) });
    std::mem::forget(Arc::clone(&file));
    file
}

/// Runs `work` in a copy of this process, which then ends, and does not wait for that.
///
/// It fails if there is another thread, whose locks the copy could wait for for ever.
pub fn run_in_copy(work: impl FnOnce()) -> io::Result<()> {
    if !crate::process::has_one_thread() {
        return Err(io::Error::other("the process has several threads"));
    }
    // SAFETY: there is one thread, and the copy runs none of the original's destructors or exit handlers.
    unsafe {
        match libc::fork() {
            ..0 => Err(io::Error::last_os_error()),
            1.. => Ok(()),
            0 => {
                work();
                libc::_exit(0)
            }
        }
    }
}
