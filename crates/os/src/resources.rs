//! How much memory and how many processors the process may use: the machine's, or less in a container.

use std::fs;
use std::path::{Path, PathBuf};

/// Whose limits count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// The machine's alone.
    Machine,
    /// Those of the process's control groups too.
    Container,
}

/// The memory, in bytes.
pub fn memory(scope: Scope) -> usize {
    let machine = rustix::system::sysinfo();
    let physical = machine.totalram as usize * machine.mem_unit as usize;
    ControlGroups::within(scope).memory_limit().map_or(physical, |limit| limit.min(physical))
}

/// The number of processors. A share of one counts as a whole one.
pub fn processors(scope: Scope) -> usize {
    let allowed = crate::c_library::processors_in_affinity_mask();
    ControlGroups::within(scope).processor_limit().map_or(allowed, |limit| limit.clamp(1, allowed))
}

/// The control groups of a process, under either version of cgroups.
struct ControlGroups {
    /// As in `/proc/self/cgroup`: each line is `NUMBER:CONTROLLERS:/GROUP`, with no controllers in version 2.
    membership: String,
    mount: PathBuf,
}

impl ControlGroups {
    fn within(scope: Scope) -> Self {
        let membership = match scope {
            Scope::Machine => String::new(),
            Scope::Container => fs::read_to_string("/proc/self/cgroup").unwrap_or_default(),
        };
        Self { membership, mount: "/sys/fs/cgroup".into() }
    }

    fn memory_limit(&self) -> Option<usize> {
        self.lowest_limit(
            "memory",
            |group| read_number(&group.join("memory.limit_in_bytes")),
            |group| read_number(&group.join("memory.max")),
        )
    }

    /// A group may run for `quota` microseconds in each `period`. "No limit" is written `-1` or `max`.
    fn processor_limit(&self) -> Option<usize> {
        let share = |quota: usize, period: usize| (period > 0).then(|| quota.div_ceil(period));
        self.lowest_limit(
            "cpu",
            |group| {
                share(read_number(&group.join("cpu.cfs_quota_us"))?, read_number(&group.join("cpu.cfs_period_us"))?)
            },
            |group| {
                let text = fs::read_to_string(group.join("cpu.max")).ok()?;
                let (quota, period) = text.trim().split_once(' ')?;
                share(quota.parse().ok()?, period.parse().ok()?)
            },
        )
    }

    /// The lowest limit of the groups and their ancestors, each read from its directory by its version's function.
    fn lowest_limit(
        &self,
        controller: &str,
        read_version_1: impl Fn(&Path) -> Option<usize>,
        read_version_2: impl Fn(&Path) -> Option<usize>,
    ) -> Option<usize> {
        let limit = |line: &str| {
            let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
            let groups = Path::new(group).ancestors();
            if controllers.is_empty() {
                groups.filter_map(|group| read_version_2(&self.mount.join(group))).min()
            } else if controllers.split(',').any(|name| name == controller) {
                groups.filter_map(|group| read_version_1(&self.mount.join(controller).join(group))).min()
            } else {
                None
            }
        };
        self.membership.lines().filter_map(limit).min()
    }
}

fn read_number(path: &Path) -> Option<usize> {
    fs::read_to_string(path).ok()?.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The limits on memory and on processors.
    fn limits(membership: &str, files: &[(&str, &str)]) -> (Option<usize>, Option<usize>) {
        let mount = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let groups = ControlGroups { membership: membership.to_owned(), mount: mount.path().to_owned() };
        (groups.memory_limit(), groups.processor_limit())
    }

    #[test]
    fn the_lowest_limit_among_the_ancestors_counts() {
        let files = [("a/b/c/memory.max", "max\n"), ("a/b/memory.max", "900\n"), ("a/memory.max", "500\n")];
        assert_eq!(limits("0::/a/b/c\n", &files).0, Some(500));
        let files = [("a/b/cpu.max", "max 100000\n"), ("a/cpu.max", "300000 100000\n"), ("cpu.max", "800000 100000\n")];
        assert_eq!(limits("0::/a/b\n", &files).1, Some(3));
    }

    #[test]
    fn a_container_sees_its_limit_at_the_root() {
        assert_eq!(limits("0::/\n", &[("memory.max", "700\n")]).0, Some(700));
        let version_1 = [("memory/memory.limit_in_bytes", "300\n")];
        assert_eq!(limits("5:cpu,cpuacct:/docker/x\n4:memory:/docker/x\n", &version_1).0, Some(300));
    }

    #[test]
    fn a_quota_is_rounded_up_as_in_hotspot() {
        for (quota, count) in [("50000", 1), ("100000", 1), ("150000", 2), ("200001", 3)] {
            assert_eq!(limits("0::/\n", &[("cpu.max", &format!("{quota} 100000\n"))]).1, Some(count));
            let version_1 = [("cpu/cpu.cfs_quota_us", quota), ("cpu/cpu.cfs_period_us", "100000\n")];
            assert_eq!(limits("5:cpu,cpuacct:/docker/x\n", &version_1).1, Some(count));
        }
    }

    #[test]
    fn there_may_be_no_limit() {
        assert_eq!(limits("0::/\n", &[("memory.max", "max\n"), ("cpu.max", "max 100000\n")]), (None, None));
        let version_1 = [("cpu/cpu.cfs_quota_us", "-1\n"), ("cpu/cpu.cfs_period_us", "100000\n")];
        assert_eq!(limits("1:cpu:/\n", &version_1), (None, None));
        assert_eq!(limits("", &[]), (None, None));
    }
}
