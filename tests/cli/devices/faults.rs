//! Devices that misbehave, by way of the loader in `mock.c`.

use std::process::Command;

use super::{Q16, Q17, device, records};
use crate::sandbox::{Ran, Sandbox};

/// A row set of N = 16 whose tables have both small and large entries.
const ROW_SET: &str = "rowset 16 f00f";

/// A sandbox with the mock loader in it.
pub struct Mock {
    pub sandbox: Sandbox,
    device: &'static str,
}

impl Mock {
    pub fn new() -> Option<Self> {
        let (device, sandbox) = (device()?, Sandbox::new());
        sandbox.write("mock.c", include_str!("mock.c"));
        let arguments = "-shared -fPIC -o mock.so mock.c -ldl -l:libOpenCL.so.1".split(' ');
        assert!(Command::new("cc").args(arguments).current_dir(sandbox.path("")).status().unwrap().success());
        Some(Self { sandbox, device })
    }

    pub fn run_on(&self, device: &str, line: &str, settings: &[(&str, &str)]) -> Ran {
        let mut command = self.sandbox.command(&format!("{line} --device {device}"));
        command.env("OPENCL_DYLIB_PATH", self.sandbox.path("mock.so")).envs(settings.iter().copied());
        command.output().unwrap().into()
    }

    /// Expects status 1, with the device's name and no result.
    #[track_caller]
    fn fails(&self, line: &str, settings: &[(&str, &str)]) -> Ran {
        self.run_on(self.device, line, settings).refuses(1).says(&format!("error: {} (", self.device))
    }

    /// The same for a count with the journal `j`, and a fault that strikes once that has a record.
    #[track_caller]
    fn fails_midway(&self, fault: &str) -> Ran {
        self.fails("17 --journal j", &[("MOCK_FAULT", fault), ("MOCK_AFTER", "j")])
    }
}

#[test]
fn gpu_is_every_card_and_all_adds_the_threads() {
    let Some(mock) = Mock::new() else { return };
    for (choice, threads) in [("gpu", 0), ("all", 2)] {
        let json = mock.run_on(choice, &format!("16 --threads 2 --json --journal {choice}"), &[]).exits(0).json();
        assert!(json["solutions"] == Q16 && json["threads"] == threads && json["devices"][0].is_string(), "{json}");
    }
    assert_eq!(records(&mock.sandbox, "gpu"), records(&mock.sandbox, "all"));
    // Under `all` the card does get work, so its faults show.
    mock.run_on("all", "16", &[("MOCK_FAULT", "corrupt")]).refuses(1).says("counts wrongly");
}

#[test]
fn a_cell_with_more_parts_than_a_slice_holds_keeps_its_value() {
    let Some(mock) = Mock::new() else { return };
    let (line, tiny_slices) = ("rowset 21 a5076", "#define SCRATCH|#undef ROOM\n#define ROOM 2\n#define SCRATCH");
    let value = mock.sandbox.run(line).exits(0).stdout;
    mock.run_on(mock.device, line, &[("MOCK_EDITS", tiny_slices)]).prints(value.trim());
}

#[test]
fn a_miscompiled_kernel_fails_its_test_before_it_counts() {
    let Some(mock) = Mock::new() else { return };
    let finds_nothing = [("MOCK_EDITS", "uint prefixes = is_wanted;|uint prefixes = 0;")];
    mock.fails("16 --journal j", &finds_nothing).says("known-answer test").says("it has 0 where the CPU has");
    assert_eq!(records(&mock.sandbox, "j").len(), 0);
    let drops_tallies = [("MOCK_EDITS", "taken & 2 ? 0x10000u : 1u|taken & 2 ? 0x10000u : 0u")];
    mock.fails(ROW_SET, &drops_tallies).says("its table does not add up");
    mock.fails(ROW_SET, &[("MOCK_FAULT", "skip")]).says("it got no answer");
}

#[test]
fn a_card_that_goes_wrong_midway_stops_the_run_and_its_units_are_missing_again() {
    let Some(mock) = Mock::new() else { return };
    mock.fails_midway("corrupt").says("counts wrongly").says("where the CPU has").says("j records the failure");
    let status = mock.sandbox.run("status j --json").exits(3).json();
    assert!(!records(&mock.sandbox, "j").is_empty() && status["done"] == 0, "{status}");
    assert!(status["failures"][0]["device"].as_str().unwrap().starts_with(mock.device));
    mock.sandbox.run("17 --journal j").prints(Q17).says("counts as missing");
}

#[test]
fn a_cell_whose_table_overflows_is_done_again_on_the_cpu() {
    let Some(mock) = Mock::new() else { return };
    // Each placement is tallied 2^14 times, so an entry of 4 overflows, and one of 2 does if its weight is 2.
    let scaled = "? 0x10000u : 1u|? 0x10000u << 14 : 1u << 14|found += 1;|found += 1 << 14;|\
                  << job->halved;|<< job->halved >> 14;";
    let value = mock.sandbox.run(ROW_SET).exits(0).stdout;
    mock.run_on(mock.device, ROW_SET, &[("MOCK_EDITS", scaled)]).prints(value.trim());
    // Entries do overflow there: a kernel that keeps quiet about it gets the cells wrong.
    let quiet = format!("{scaled}|state_of(&group);|COUNTED;");
    assert_ne!(mock.run_on(mock.device, ROW_SET, &[("MOCK_EDITS", &quiet)]).stdout, value);
}

#[test]
fn a_lost_device_and_a_lack_of_memory_leave_a_journal_that_resumes() {
    for (fault, words) in [("lose", "was lost"), ("starve", "ran out of memory")] {
        let Some(mock) = Mock::new() else { return };
        mock.fails(ROW_SET, &[("MOCK_FAULT", fault)]).says(words);
        mock.fails_midway(fault).says(words).says("Finished work is in j");
        mock.sandbox.run("17 --journal j").prints(Q17).says("resuming");
    }
}

#[test]
fn a_failed_build_shows_the_log_and_leaves_a_journal_that_resumes() {
    let Some(mock) = Mock::new() else { return };
    let ran = mock.fails("16 --journal j", &[("MOCK_EDITS", "uint spent = 0;|uint spent = unheard_of;")]);
    ran.says("could not build the kernel").says("unheard_of");
    mock.sandbox.run("16 --journal j").prints(Q16);
}
