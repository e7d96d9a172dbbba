//! Journals, shards, `merge` and `status`.

use crate::sandbox::Sandbox;

#[test]
fn a_count_resumes_on_its_journals_own_engine() {
    for engine in ["split", "backtrack"] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("13 --engine {engine} --journal j --shard 0/2 --threads 1")).exits(0);
        let resumed = sandbox.run("13 --journal j --kernel portable --threads 3 --unique --json").exits(0);
        let json = resumed.says("resuming").says("cumulative time").json();
        assert_eq!(
            (&json["solutions"], &json["unique"], &json["engine"]),
            (&"73712".into(), &"9233".into(), &engine.into())
        );
        assert!(json["resumed_units"].as_u64().unwrap() > 0);

        let journal = sandbox.read("j");
        let start = journal.lines().rfind(|line| line.starts_with("start ")).unwrap();
        assert!(["version=", "kernel=portable", "threads=3", "cpu="].iter().all(|field| start.contains(field)));
        sandbox.run("12 --journal j").refuses(2).says("another problem");
        assert_eq!(sandbox.read("j"), journal);
    }
}

#[test]
fn shards_keep_journals_named_after_them_and_merge() {
    let sandbox = Sandbox::new();
    let partial = |index| {
        let ran = sandbox.run(&format!("14 --engine split --shard {index}/3 --deal 5")).exits(0).says("journal in");
        ran.stdout.strip_prefix(&format!("partial {index}/3 ")).unwrap().trim_end().parse::<u128>().unwrap()
    };
    assert_eq!((0..3).map(partial).sum::<u128>(), 365_596);
    assert_eq!(sandbox.files(), [0, 1, 2].map(|index| format!("nqueens-14-shard-{index}-of-3-deal-5.journal")));
    assert!(sandbox.run("14 --shard 0/3 --deal 5 --json").exits(0).json().get("solutions").is_none());

    let all = sandbox.files().join(" ");
    sandbox.run(&format!("merge {all} --output all")).prints("365596").says("A000170").says("symmetry check");
    sandbox.run(&format!("merge {all} all --output all --unique")).prints("45752");
    assert_eq!(sandbox.run("merge all --classes --json").exits(0).json()["half_turn"], "420");
    assert_eq!(sandbox.run("status all --json").exits(0).json()["missing"], 0);
    sandbox.run("14 --journal all").prints("365596");
}

#[test]
fn gaps_come_with_the_command_that_fills_them() {
    for problem in ["12", "13 --queens c4 --blocked a1"] {
        let sandbox = Sandbox::new();
        let total = sandbox.run(problem).exits(0).stdout;
        sandbox.run(&format!("{problem} --shard 1/2 --journal 'my share'")).exits(0);
        let status = sandbox.run("status 'my share' --json").exits(3).json();
        assert!(["done", "missing", "core_seconds_left"].iter().all(|field| status[field].as_f64().unwrap() > 0.0));

        sandbox.run(sandbox.run("merge 'my share'").refuses(3).advice()).exits(0).says("skipping");
        sandbox.run(&format!("merge 'my share' {}", sandbox.files()[1])).prints(total.trim_end());
    }
}

#[test]
fn a_conflict_comes_with_the_command_that_settles_it() {
    let sandbox = Sandbox::new();
    sandbox.run("12 --journal good").prints("14200");
    sandbox.forge("good", "bad", 24);
    sandbox.run("status good bad").exits(1);
    let conflict = sandbox.run("merge good bad").refuses(1).says("good, line").says("bad, line");
    sandbox.run(conflict.advice()).exits(0);
    sandbox.run(&format!("merge {}", sandbox.files().join(" "))).prints("14200");
}

#[test]
fn a_wrong_total_is_printed_and_loud() {
    let sandbox = Sandbox::new();
    sandbox.run("12 --engine split --journal good").prints("14200");
    sandbox.forge("good", "bad", 4);
    let merged = sandbox.run("merge bad --quiet").exits(1).says("does not match").says("fails the symmetry check");
    let counted = sandbox.run("12 --journal bad --quiet").exits(1).says("WRONG RESULT");
    assert_eq!([merged.stdout, counted.stdout], ["14204\n"; 2]);
}

#[test]
fn a_constrained_total_is_not_compared_with_the_free_board() {
    let sandbox = Sandbox::new();
    sandbox.run("8 --queens b4,d5 --journal j").prints("2");
    assert!(!sandbox.run("merge j").prints("2").stderr.contains("check"));
    sandbox.run("merge j --unique").refuses(2).says("symmetry");
}
