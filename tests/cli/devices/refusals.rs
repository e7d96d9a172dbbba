//! Work that no device can do, and machines that have none.

use super::Q16;
use super::faults::Mock;
use crate::sandbox::{Ran, Sandbox};

#[test]
fn work_that_a_device_cannot_do_is_refused_with_the_cause() {
    Sandbox::new().refuses_each(&[
        ("15 --device gpu", "size 16 to 30, not 15"),
        ("31 --device opencl:0", "size 16 to 30, not 31"),
        ("18 --device gpu --queens b4 --journal j", "only free boards"),
        ("18 --device gpu --by-first-column", "an OpenCL device"),
        ("18 --device gpu --engine backtrack", "only the split engine"),
        ("18 --device gpu --symmetric half", "an OpenCL device"),
        ("estimate 32 --device gpu", "not 32"),
        ("chunk 14 0 --device gpu", "not 14"),
        ("rowset 12 f3 --device gpu", "not 12"),
        ("rowset 16 f00f --device gpu --reference", "cannot be used with"),
        ("bench --device gpu --engine backtrack", "only the split engine"),
        ("bench --device gpu --stress 1 --engine backtrack", "only the split engine"),
        ("18 --device cuda", "cpu, gpu, all or opencl:I"),
        ("18 --device opencl:999 --journal j", "no device opencl:999"),
    ]);
}

#[test]
fn under_all_such_work_runs_on_the_cpu() {
    let sandbox = Sandbox::new();
    sandbox.run("8 --device all").prints("92").says("the CPU counts alone, because");
    sandbox.run("16 --device all --engine backtrack").prints(Q16).says("only the split engine");
    let ran = sandbox.run("8 --device all --by-first-column").prints("4,8,16,18,18,16,8,4");
    assert_eq!(ran.stderr.matches("counts alone").count(), 1);
}

#[test]
fn a_machine_with_no_driver_is_told_what_to_install() {
    let sandbox = Sandbox::new();
    let run = |line| {
        let mut command = sandbox.command(line);
        command.env("OCL_ICD_VENDORS", sandbox.path("")).env_remove("OCL_ICD_FILENAMES");
        Ran::from(command.output().unwrap())
    };
    run("16 --device gpu").refuses(2).says("install the card's OpenCL driver");
    run("16 --device opencl:0").refuses(2).says("install the card's OpenCL driver");
    run("16 --device all").prints(Q16).says("the CPU counts alone");
    assert!(run("info").exits(0).stdout.contains("opencl   no device"));
}

#[test]
fn a_driver_that_finds_no_card_is_not_called_missing() {
    let Some(mock) = Mock::new() else { return };
    for choice in ["gpu", "opencl:0"] {
        let ran = mock.run_on(choice, "16", &[("MOCK_CARDS", "0")]).refuses(2).says("finds no device");
        assert!(!ran.stderr.contains("install"), "{}", ran.stderr);
    }
}

#[test]
fn a_budget_too_small_for_the_feeders_of_a_device_is_refused() {
    let Some(mock) = Mock::new() else { return };
    for sizes in ["16", "16..17"] {
        mock.run_on("gpu", &format!("{sizes} --memory 40M"), &[]).refuses(2).says("at least");
    }
}
