//! What the computer has to offer, within the limits of the process's shell, its control groups and its Slurm job.
//!
//! sysinfo reads control groups too, but gives up on a group that has no memory controller of its own, and does not see
//! what a group's siblings hold of their parent's limit.

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::split;
use crate::types::{MAX_THREADS, OpenClDevice};

/// The computer that the program runs on. Each question is put to the system when it is asked.
///
/// ```
/// use nqueens::Machine;
///
/// println!("{} with {} threads", Machine::cpu(), Machine::threads());
/// assert!(Machine::threads() >= 1);
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Machine;

impl Machine {
    /// The CPU's model name, or its architecture where the system gives no name.
    pub fn cpu() -> String {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let name = system.iter().flat_map(System::cpus).map(|cpu| cpu.brand().trim()).find(|name| !name.is_empty());
        name.unwrap_or(std::env::consts::ARCH).to_owned()
    }

    /// The threads that this process can run at once, within its affinity mask and its container's quota.
    pub fn threads() -> usize {
        std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS)
    }

    /// The devices that OpenCL offers, if it is installed. Drivers are asked only once in the life of a process.
    pub fn devices() -> Vec<OpenClDevice> {
        split::devices().map(|offer| offer.devices.clone()).unwrap_or_default()
    }

    /// The bytes that this process can still take, within the limits of its shell, container or batch job, if the
    /// system says.
    pub fn memory() -> Option<u64> {
        let limits = Limits::of_this_process();
        [Self::available_memory(), limits.addresses(), limits.memory()].into_iter().flatten().min()
    }

    pub(super) fn available_memory() -> Option<u64> {
        let mut system = System::new().ok()?;
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        Some(system.available_memory()).filter(|&bytes| bytes > 0)
    }
}

/// Where the system tells of limits. What cannot be read, as on systems other than Linux, sets none.
pub(super) struct Limits {
    root: PathBuf,
    variable: fn(&str) -> Option<String>,
}

/// How one version of control groups is found and read.
struct Hierarchy {
    file_system: &'static str,
    /// Its name in lists of controllers. Version 2 has one hierarchy for all, and no name.
    controller: &'static str,
    limits: &'static [&'static str],
    /// The lines of `memory.stat` that count what the system cannot drop, as it can cached files.
    held: [&'static str; 2],
}

const HIERARCHIES: [Hierarchy; 2] = [
    Hierarchy {
        file_system: "cgroup",
        controller: "memory",
        limits: &["memory.limit_in_bytes"],
        held: ["total_rss ", "total_shmem "],
    },
    Hierarchy {
        file_system: "cgroup2",
        controller: "",
        limits: &["memory.max", "memory.high"],
        held: ["anon ", "shmem "],
    },
];

/// Version 1 writes "no limit" as a number near 2^63.
const NO_LIMIT: u64 = 1 << 62;

impl Limits {
    pub fn of_this_process() -> Self {
        Self { root: "/".into(), variable: |name| std::env::var(name).ok() }
    }

    /// The bytes that can still be mapped under `ulimit -v` and `-d`, whether or not they are ever touched.
    pub fn addresses(&self) -> Option<u64> {
        let limits = self.about_self("limits");
        let room = |(limit, used)| Some(number_after(limit, &limits)?.saturating_sub(self.own_bytes(used)));
        [("Max address space", "VmSize:"), ("Max data size", "VmData:")].into_iter().filter_map(room).min()
    }

    /// The bytes that can still be held in the Slurm job, and in each control group around the process.
    pub fn memory(&self) -> Option<u64> {
        let (groups, mounts) = (self.about_self("cgroup"), self.about_self("mountinfo"));
        let rooms = HIERARCHIES.iter().flat_map(|hierarchy| {
            hierarchy.folders(&groups, &mounts).into_iter().filter_map(|folder| hierarchy.room(&self.root.join(folder)))
        });
        rooms.chain(self.in_slurm_job()).min()
    }

    /// Slurm may enforce its limit by watching the job, with no control group. Its numbers are MiB, and 0 means all.
    fn in_slurm_job(&self) -> Option<u64> {
        let number = |name: &str| (self.variable)(name)?.parse::<u64>().ok().filter(|&number| number > 0);
        let cpus = number("SLURM_CPUS_PER_TASK").or_else(|| number("SLURM_CPUS_ON_NODE")).unwrap_or(1);
        let shares = [("NODE", Some(1)), ("CPU", Some(cpus)), ("GPU", number("SLURM_GPUS_ON_NODE"))];
        let in_all =
            |(share, count): (_, Option<u64>)| Some(number(&format!("SLURM_MEM_PER_{share}"))?.saturating_mul(count?));
        let limit = shares.into_iter().filter_map(in_all).min()?;
        Some(limit.saturating_mul(1 << 20).saturating_sub(self.own_bytes("VmRSS:")))
    }

    fn own_bytes(&self, kind: &str) -> u64 {
        number_after(kind, &self.about_self("status")).unwrap_or(0) << 10
    }

    fn about_self(&self, name: &str) -> String {
        read(&self.root.join("proc/self").join(name))
    }
}

impl Hierarchy {
    /// The folders, below the root, of the process's group and of each ancestor that is mounted.
    fn folders(&self, groups: &str, mounts: &str) -> Vec<PathBuf> {
        let is_in = |controllers: &str| controllers.split(',').any(|name| name == self.controller);
        let group = groups.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            is_in(controllers).then_some(Path::new(group))
        });
        let in_mount = |line: &str| {
            let fields = Vec::from_iter(line.split(' '));
            let [_, _, _, top, point, .., file_system, _, options] = fields[..] else { return None };
            let is_mine = file_system == self.file_system && (self.controller.is_empty() || is_in(options));
            let (below, point) = (group.filter(|_| is_mine)?.strip_prefix(top).ok()?, point.trim_start_matches('/'));
            Some(Vec::from_iter(below.ancestors().map(|ancestor| Path::new(point).join(ancestor))))
        };
        mounts.lines().filter_map(in_mount).flatten().collect()
    }

    fn room(&self, folder: &Path) -> Option<u64> {
        let statistics = read(&folder.join("memory.stat"));
        let own = self.limits.iter().filter_map(|name| number_after("", &read(&folder.join(name))));
        // In version 1 this is the least limit of all ancestors, those that a container does not mount included.
        let inherited = number_after("hierarchical_memory_limit ", &statistics);
        let limit = own.chain(inherited).min().filter(|&limit| limit < NO_LIMIT)?;
        Some(self.held.iter().filter_map(|kind| number_after(kind, &statistics)).fold(limit, u64::saturating_sub))
    }
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// The next word of the first line that starts so, if that is a number.
fn number_after(start: &str, text: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(start))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn mock(files: &[(&str, &str)]) -> (TempDir, Limits) {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let limits = Limits { root: folder.path().into(), variable: |_| None };
        (folder, limits)
    }

    #[test]
    fn a_system_that_says_nothing_sets_no_limit() {
        let (_folder, limits) = mock(&[]);
        assert_eq!((limits.addresses(), limits.memory()), (None, None));
    }

    #[test]
    fn the_fullest_ancestor_binds_even_a_group_without_a_controller() {
        let (_folder, limits) = mock(&[
            ("proc/self/cgroup", "0::/jobs/job:7/step/task\n"),
            ("proc/self/mountinfo", "1 0 8:1 / / rw - ext4 disk rw\n2 1 0:2 / /cg rw shared:9 - cgroup2 none rw\n"),
            ("cg/jobs/memory.max", "9000\n"),
            ("cg/jobs/memory.stat", "anon_thp 1\nanon 7000\nfile 1500\nshmem 500\n"),
            ("cg/jobs/job:7/memory.max", "4000\n"),
            ("cg/jobs/job:7/step/memory.max", "max\n"),
            ("cg/other/memory.max", "1\n"),
        ]);
        assert_eq!(limits.memory(), Some(1500));
    }

    #[test]
    fn version_one_is_found_in_a_container_that_mounts_only_its_own_group() {
        let mounts =
            "2 1 0:2 /box /cg/cpu rw - cgroup cgroup rw,cpu\n3 1 0:3 /box /cg/mem rw - cgroup cgroup rw,memory\n";
        let unlimited = [
            ("proc/self/cgroup", "5:cpu:/box\n4:memory:/box/inner\n0::/\n"),
            ("proc/self/mountinfo", mounts),
            ("cg/cpu/memory.limit_in_bytes", "1\n"),
            ("cg/mem/inner/memory.limit_in_bytes", "9223372036854771712\n"),
            ("cg/mem/memory.stat", "rss 1\ntotal_cache 3000\ntotal_rss 1000\n"),
        ];
        assert_eq!(mock(&unlimited).1.memory(), None);
        let limited = [&unlimited[..], &[("cg/mem/memory.limit_in_bytes", "5000\n")]].concat();
        assert_eq!(mock(&limited).1.memory(), Some(4000));
    }

    #[test]
    fn version_one_tells_of_the_limit_of_a_parent_that_is_not_mounted() {
        let room_under = |parent: u64| {
            let (_folder, limits) = mock(&[
                ("proc/self/cgroup", "4:memory:/pod/box\n"),
                ("proc/self/mountinfo", "3 1 0:3 /pod/box /cg/mem ro - cgroup cgroup rw,memory\n"),
                ("cg/mem/memory.limit_in_bytes", "9223372036854771712\n"),
                ("cg/mem/memory.stat", &format!("rss 1\nhierarchical_memory_limit {parent}\ntotal_rss 1000\n")),
            ]);
            limits.memory()
        };
        assert_eq!([5000, 9223372036854771712].map(room_under), [Some(4000), None]);
    }

    #[test]
    fn what_the_process_has_already_is_taken_off() {
        let (_folder, limits) = mock(&[
            (
                "proc/self/limits",
                "Max data size  unlimited  unlimited  bytes\nMax address space  10240  20480  bytes\n",
            ),
            ("proc/self/status", "VmSize:\t 4 kB\nVmRSS:\t 1024 kB\n"),
        ]);
        assert_eq!(limits.addresses(), Some(6144));
        let variable = |name: &str| {
            let job = [("SLURM_MEM_PER_NODE", "0"), ("SLURM_MEM_PER_CPU", "100"), ("SLURM_CPUS_ON_NODE", "4")];
            job.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string())
        };
        assert_eq!(Limits { variable, ..limits }.memory(), Some(399 << 20));
    }
}
