//! `--plan`, and stored work of a plan that is not the default.

use crate::sandbox::Sandbox;

/// A problem, its total, and two plans for it.
const CASES: [(&str, &str, [&str; 2]); 3] = [
    ("13", "73712", ["split-1", "backtrack-1"]),
    ("14", "365596", ["split-1", "split-2"]),
    ("10 --blocked c3,h6", "586", ["tightest-1", "backtrack-1"]),
];

#[test]
fn a_plan_that_cannot_be_followed_is_refused_before_any_work() {
    Sandbox::new().refuses_each(&[
        ("12 --plan split-99", "there is no plan \"split-99\": give one of split-1, split-2, backtrack-1"),
        ("28 --plan split", "there is no plan"),
        ("estimate 12 --plan ''", "there is no plan"),
        (
            "12 --plan tightest-1 --shard 0/2",
            "tightest-1 is not for this problem: give one of split-1, split-2, backtrack-1",
        ),
        ("12 --variant super --plan split-1", "give one of backtrack-super-1"),
        ("12 --by-square --plan half-turn-1", "not for this problem"),
        ("12 --plan split-1 --engine backtrack --journal j", "belongs to the split engine"),
    ]);
}

#[test]
fn a_plan_chooses_the_engine_of_any_kind_of_count() {
    let sandbox = Sandbox::new();
    for kind in ["8", "8..8", "8 --classes", "8 --by-first-column", "8 --by-square"] {
        let json = sandbox.run(&format!("{kind} --plan split-1 --json")).exits(0).json();
        assert_eq!([&json["solutions"], &json["engine"]], ["92", "split"]);
    }
    let json = sandbox.run("estimate 8 --plan split-1 --budget 0.1 --json").exits(0).json();
    assert_eq!([&json["plan"], &json["engine"]], ["split-1", "split"]);
}

#[test]
fn stored_work_keeps_its_plan() {
    for (problem, total, plans) in CASES {
        for [plan, other] in [plans, [plans[1], plans[0]]] {
            let sandbox = Sandbox::new();
            let shard = |options: &str| {
                let ran = sandbox.run(&format!("{problem} {options} --json")).exits(0);
                assert_eq!(ran.says(&format!("follows the plan {plan}")).json()["plan"], plan);
            };
            shard(&format!("--shard 0/3 --journal a --plan {plan}"));
            shard("--shard 1/3 --journal b --after a");
            let before = sandbox.read("a");
            for files in ["--journal a", "--journal c --after a"] {
                let refusal = format!("a: this journal follows the plan {plan}, not {other}");
                sandbox.run(&format!("{problem} {files} --plan {other}")).refuses(2).says(&refusal);
            }
            assert_eq!((sandbox.read("a"), sandbox.files().len()), (before, 2));
            sandbox.run("merge a b").refuses(3).says(&format!("--plan {plan} "));
            sandbox.run(&format!("{problem} --journal a")).prints(total).says("resuming");
        }
    }
}

#[test]
fn shards_of_two_plans_are_refused_with_the_commands_that_finish_either() {
    for (problem, total, plans) in CASES {
        let sandbox = Sandbox::new();
        for (index, plan) in plans.iter().enumerate() {
            sandbox.run(&format!("{problem} --shard {index}/2 --plan {plan} --journal {index}")).exits(0);
        }
        let refusal = sandbox.run("merge 0 1 --output all").refuses(2).stderr;
        assert_eq!(sandbox.run("status 0 1").refuses(2).stderr, refusal);
        let commands = Vec::from_iter(refusal.lines().filter_map(|line| line.strip_prefix("  nqueens ")));
        assert_eq!((commands.len(), sandbox.files().len()), (4, 2), "{refusal}");
        for fill_and_merge in commands.chunks(2) {
            sandbox.run(fill_and_merge[0]).exits(0).says("skipping");
            sandbox.run(fill_and_merge[1]).prints(total);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_slurm_task_with_no_journal_keeps_to_the_plan_of_its_folder() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/slurm-submit.sh");
    for (problem, total, plan) in CASES.iter().flat_map(|case| case.2.map(|plan| (case.0, case.1, plan))) {
        let sandbox = Sandbox::new();
        let task = |index, options: &str| {
            let variables = format!("SLURM_ARRAY_TASK_ID={index} SLURM_CPUS_PER_TASK=1");
            sandbox.shell(&format!("{variables} bash '{script}' --as-shard \"$binary\" . 2 {problem} {options}"))
        };
        sandbox.write("0-of-2.journal", "");
        task(1, &format!("--plan {plan}")).exits(0);
        task(0, "").exits(0).says(&format!("follows the plan {plan}"));
        sandbox.run("merge 0-of-2.journal 1-of-2.journal").prints(total);
    }
}

#[test]
fn big_free_boards_go_by_halves() {
    let sandbox = Sandbox::new();
    for (problem, plan) in [("24", "split-1"), ("25", "split-2"), ("29", "split-2"), ("25 --blocked a1", "split-1")] {
        let json = sandbox.run(&format!("{problem} --shard 999999999/1000000000 --json")).exits(0).json();
        assert_eq!(json["plan"], plan, "{problem}");
    }
}

#[test]
fn the_lightest_unit_alone_gives_no_time_left() {
    let sandbox = Sandbox::new();
    sandbox.run("25 --journal j --redo 1993").exits(0);
    let status = sandbox.run("status j --json").exits(3).json();
    assert!(status["done"] == 1 && status["core_seconds_left"].is_null(), "{status}");
}

#[test]
fn a_half_is_the_sum_of_its_row_sets() {
    let sandbox = Sandbox::new();
    for half in ["16 1b", "17 1b", "16 1f", "9 3", "17 0", "0 0"] {
        let value = sandbox.run(&format!("half {half} --reference")).exits(0).stdout;
        sandbox.run(&format!("half {half} --threads 3")).prints(value.trim());
    }
    // Another program of the star search gives the same.
    let json = sandbox.run("half 21 0x37 --json").exits(0).json();
    assert_eq!([&json["half"], &json["value"]], ["37", "1911833952"]);
    sandbox.refuses_each(&[
        ("half 17 d8", "does not lead on a board of size 17; its image 1b stands for it"),
        ("half 16 e4", "its image 1b"),
        ("half 16 7", "its image f8"),
        ("half 17 100", "has rows outside a board of size 17"),
        ("half 33 1", "from 0 to 32"),
    ]);
}
