//! A sound device against the CPU.

use std::process::{Command, Stdio};
use std::time::Duration;

use super::faults::Mock;
use super::{Q16, Q17, device, records};
use crate::sandbox::{Ran, Sandbox};

#[test]
fn a_device_writes_the_records_of_the_cpu_and_its_name() {
    let (Some(device), sandbox) = (device(), Sandbox::new()) else { return };
    for (size, total) in [(16, Q16), (17, Q17)] {
        sandbox.run(&format!("{size} --device {device} --journal d{size}")).prints(total).says(device);
        sandbox.run(&format!("{size} --engine split --journal c{size}")).prints(total);
        assert_eq!(records(&sandbox, &format!("d{size}")), records(&sandbox, &format!("c{size}")));
    }
    assert!(sandbox.read("d16").contains(&format!(" device={device}:")));
    assert!(!sandbox.read("c16").contains(" device="));
}

#[test]
fn a_journal_passes_between_cpu_and_device_and_each_audits_the_other() {
    let (Some(device), sandbox) = (device(), Sandbox::new()) else { return };
    sandbox.run("16 --engine split --journal j --shard 0/3").exits(0);
    sandbox.run(&format!("16 --device {device} --journal j --shard 1/3")).exits(0).says(device);
    sandbox.run("16 --journal j").prints(Q16).says("resuming");
    sandbox.forge("j", "forged", 8);
    for auditor in ["cpu", device] {
        let audit = sandbox.run(&format!("audit j --device {auditor} --json")).exits(0).json();
        assert_eq!(audit["engine"]["checked"], audit["present"]);
    }
    sandbox.run(&format!("audit forged --device {device}")).exits(1).says("unit 0");
}

#[test]
fn row_sets_of_big_boards_have_the_values_of_the_cpu() {
    let (Some(device), sandbox) = (device(), Sandbox::new()) else { return };
    // Both parities of size and of the heavy colour, the bigger work-groups, and the largest table.
    for set in ["27 30c4192", "29 b94562f", "30 1aaef574"] {
        let on_cpu = sandbox.run(&format!("rowset {set}")).exits(0).stdout;
        assert_ne!(on_cpu, "0\n", "{set}");
        sandbox.run(&format!("rowset {set} --device {device}")).prints(on_cpu.trim());
    }
    sandbox.run(&format!("chunk 25 4063 --device {device}")).prints("384");
}

#[test]
fn the_other_commands_run_on_a_device_and_say_so() {
    let (Some(device), sandbox) = (device(), Sandbox::new()) else { return };
    let json = |line: &str| {
        let json = sandbox.run(&format!("{line} --device {device} --json")).exits(0).json();
        assert!(json["devices"][0].as_str().unwrap().starts_with(device) && json["threads"] == 0, "{json}");
        json
    };
    assert_eq!(json("16 --unique")["unique"], "1846955");
    assert!(json("estimate 16 --budget 0.2")["wall_seconds"].as_f64().unwrap() > 0.0);
    assert!(sandbox.run("info").stdout.contains(device));
}

#[test]
fn a_list_names_the_cards_that_count() {
    let Some(mock) = Mock::new() else { return };
    let run = |list| mock.run_on(list, "16 --json", &[("MOCK_CARDS", "3")]);
    let json = run("opencl:2,0").exits(0).json();
    let names =
        json["devices"].as_array().unwrap().iter().map(|name| name.as_str().unwrap().split(' ').next().unwrap());
    assert_eq!((json["solutions"].as_str(), Vec::from_iter(names)), (Some(Q16), vec!["opencl:0", "opencl:2"]));
    run("opencl:0,63").refuses(2).says("no device opencl:63");
}

#[test]
fn a_signal_stops_a_device_and_leaves_a_journal() {
    let (Some(device), sandbox) = (device(), Sandbox::new()) else { return };
    let mut command = sandbox.command(&format!("27 --device {device} --journal j"));
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !std::fs::read_to_string(sandbox.path("j")).is_ok_and(|text| text.contains("\nstart ")) {
        std::thread::sleep(Duration::from_millis(10));
    }
    std::thread::sleep(Duration::from_millis(500));
    assert!(Command::new("kill").args(["-TERM", &child.id().to_string()]).status().unwrap().success());
    Ran::from(child.wait_with_output().unwrap()).dies_by(15);
    sandbox.run("status j").exits(3);
}
