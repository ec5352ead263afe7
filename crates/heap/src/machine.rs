//! What depends on the machine: how much memory this process may use, and how to prefetch.

use crate::addresses::{LARGEST_HEAP, MIB};
use std::fs;
use std::path::Path;

/// The maximum heap without `-Xmx`: a quarter of [`memory_limit`], and at most half of `ulimit -v`.
pub fn default_max_heap() -> usize {
    let mut address_space = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the pointer is to a local of the right type.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut address_space) };
    let memory = memory_limit();
    // As on HotSpot, a small container gives the heap up to half.
    let share = (memory / 4).max((memory / 2).min(128 * MIB));
    share.min(address_space.rlim_cur as usize / 2).min(LARGEST_HEAP).next_multiple_of(2 * MIB)
}

/// The machine's memory or the limit of the process's control group, whichever is less.
pub fn memory_limit() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    let physical = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) * libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    cgroup_limit(&groups, Path::new("/sys/fs/cgroup")).map_or(physical, |limit| limit.min(physical))
}

/// The lowest memory limit of the `groups` and their ancestors, under either version of cgroups.
fn cgroup_limit(groups: &str, mount: &Path) -> Option<usize> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (mount.to_owned(), "memory.max"),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group| fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse::<usize>().ok();
        Path::new(group).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit).min()
}

/// Starts loading the cache line at `address`, which need not be mapped.
#[inline(always)]
pub(crate) fn prefetch(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address as *const i8);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit(groups: &str, files: &[(&str, &str)]) -> Option<usize> {
        let mount = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        cgroup_limit(groups, mount.path())
    }

    #[test]
    fn the_lowest_limit_among_the_ancestors_counts() {
        let files = [("a/b/c/memory.max", "max\n"), ("a/b/memory.max", "900\n"), ("a/memory.max", "500\n")];
        assert_eq!(limit("0::/a/b/c\n", &files), Some(500));
    }

    #[test]
    fn a_container_sees_its_limit_at_the_root() {
        assert_eq!(limit("0::/\n", &[("memory.max", "700\n")]), Some(700));
        let version_1 = [("memory/memory.limit_in_bytes", "300\n")];
        assert_eq!(limit("5:cpu,cpuacct:/docker/x\n4:memory:/docker/x\n", &version_1), Some(300));
    }

    #[test]
    fn there_may_be_no_limit() {
        assert_eq!(limit("0::/\n", &[("memory.max", "max\n")]), None);
        assert_eq!(limit("", &[]), None);
    }
}
