//! Bad usage gets one clear message, status 2, and leaves nothing behind.

use nqueens::Kernel;

use crate::sandbox::Sandbox;

#[test]
fn no_arguments_give_help_with_examples() {
    let help = Sandbox::new().run("").exits(0).stdout;
    assert!(help.contains("Usage:") && help.contains("Examples:"));
}

#[test]
fn bad_usage_is_refused_with_its_cause() {
    Sandbox::new().refuses_each(&[
        ("-1", "from 0 to 32"),
        ("33", "from 0 to 32"),
        ("abc", "abc"),
        ("count abc", "from 0 to 32"),
        ("8.5", "whole number"),
        ("9..4", "4..9"),
        ("4..33", "from 0 to 32"),
        ("123456789012345678901234567890", "from 0 to 32"),
        ("count", "required"),
        ("8 --threads 0", "from 1 to 4096"),
        ("8 --threads -1", "from 1 to 4096"),
        ("8 --threads 1000000", "from 1 to 4096"),
        ("8 --kernel sse", "possible values"),
        ("8 --memory lots", "512M"),
        ("16 --memory 1K", "too small"),
        ("16 --memory 1K --journal j", "too small"),
        ("8 --queens i1", "off the 8 by 8 board"),
        ("8 --blocked 4b", "not a square"),
        ("--board absent.txt", "absent.txt"),
        ("8 --unique --queens a1", "symmetry"),
        ("8 --classes --blocked a1", "symmetry"),
        ("8 --symmetric half --queens a1", "symmetry"),
        ("8 --unique --classes", "cannot be used with"),
        ("4..8 --journal j", "range"),
        ("4..8 --shard 0/2", "range"),
        ("8 --by-first-column --journal j", "cannot be used with"),
        ("8 --by-first-column --shard 0/2", "cannot be used with"),
        ("8 --shard 0/2 --no-journal", "cannot be used with"),
        ("8 --shard 0/2 --unique", "cannot be used with"),
        ("8 --shard 2/2", "from 0 to K - 1"),
        ("8 --shard 0/0", "from 0 to K - 1"),
        ("8 --shard -1/2", "from 0 to K - 1"),
        ("8 --deal 1", "--shard"),
        ("8 --after absent.journal", "absent.journal"),
        ("8 --redo 9999", "no unit 9999"),
        ("8 --journal .", "not a journal"),
        ("merge absent.journal", "absent.journal"),
        ("status .", "directory"),
        ("estimate 8 --threads 1000001", "from 1 to 1000000"),
        ("estimate 8 --shard 2/2", "a shard is I/K"),
        ("estimate 8 --budget 0", "above zero"),
        ("estimate 8 --budget -1", "above zero"),
        ("estimate 8 --budget nan", "above zero"),
        ("chunk 11 0", "12"),
        ("chunk 20 4096", "4095"),
        ("rowset 8 xyz", "hexadecimal"),
        ("rowset 8 100", "100"),
    ]);
}

#[test]
fn a_kernel_that_the_cpu_lacks_is_refused() {
    let lacking = Kernel::ALL.iter().find(|kernel| !kernel.is_supported()).unwrap();
    Sandbox::new().run(&format!("8 --kernel {lacking}")).refuses(2).says("this CPU cannot run");
}
