//! Symmetric counts: their sizes, engines and journals.

use crate::sandbox::Sandbox;

#[test]
fn both_engines_count_beyond_32() {
    let sandbox = Sandbox::new();
    for (engine, taken) in [("auto", "split"), ("backtrack", "backtrack")] {
        let ran = sandbox.run(&format!("33 --symmetric quarter --engine {engine} --json")).exits(0);
        let json = ran.says("A033148(33)").json();
        assert_eq!([&json["solutions"], &json["symmetric"], &json["engine"]], ["667904", "quarter", taken]);
    }
    sandbox.run("41..42 --symmetric quarter").prints("41 101492736\n42 0");
    sandbox.run("verify A033148 --up-to 33").exits(0).says("none differs");
    let estimate = sandbox.run("estimate 38 --symmetric half --budget 0.1 --json").exits(0).json();
    assert_eq!([&estimate["plan"], &estimate["symmetric"]], ["split-half-turn-1", "half"]);
    let [low, core, high] = ["low", "core_seconds", "high"].map(|field| estimate[field].as_f64().unwrap());
    assert!(0.0 < low && low < core && core < high, "{estimate}");
    assert!(sandbox.files().is_empty());
}

#[test]
fn nothing_else_goes_beyond_32() {
    Sandbox::new().refuses_each(&[
        ("65 --symmetric half", "to 64"),
        ("4..33", "from 0 to 32"),
        ("33 --classes", "from 0 to 32"),
        ("estimate 33", "from 0 to 32"),
        ("33 --symmetric half --blocked a1", "constraints"),
        ("33 --symmetric half --variant semi", "variants"),
        ("12 --symmetric half --variant super", "not for superqueens"),
        ("12 --symmetric half --unique", "all the solutions"),
    ]);
}

#[test]
fn shards_merge_and_pass_an_audit() {
    for (count, total) in [
        ("20 --symmetric half", "144620"),
        ("14 --symmetric half --engine backtrack", "420"),
        ("36 --symmetric quarter", "5845504"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("{count} --shard 0/2")).exits(0).says("-turn-shard-0-of-2.journal");
        let first = sandbox.files().join(" ");
        assert!(sandbox.run(&format!("status {first}")).exits(3).stdout.contains("-turn symmetry"));
        let fill = sandbox.run(&format!("merge {first}")).exits(3);
        sandbox.run(fill.advice()).exits(0);

        let all = sandbox.files().join(" ");
        sandbox.run(&format!("merge {all} --output all")).prints(total).says("matches the published value");
        sandbox.run("merge all --unique").refuses(2).says("all the solutions");
        sandbox.run("audit all --sample 8").exits(0);
        sandbox.run(&format!("{count} --journal all")).prints(total).says("resuming");
    }
}

#[test]
fn no_run_takes_up_the_journal_of_another_problem() {
    let (sandbox, problems) = (Sandbox::new(), ["12", "12 --symmetric half", "12 --symmetric quarter"]);
    for (number, problem) in problems.iter().enumerate() {
        sandbox.run(&format!("{problem} --journal {number}.j")).exits(0);
    }
    for (own, other) in [(0, 1), (1, 0), (1, 2), (2, 1)] {
        let (problem, journal) = (problems[own], sandbox.read(&format!("{other}.j")));
        assert_eq!(journal.starts_with("nqueens-journal 2 "), other > 0);
        sandbox.run(&format!("{problem} --journal {other}.j")).refuses(2).says("another problem");
        sandbox.run(&format!("{problem} --journal {own}.j --after {other}.j")).refuses(2).says("another problem");
        sandbox.run(&format!("merge {own}.j {other}.j")).refuses(2).says("another problem");
        assert_eq!(sandbox.read(&format!("{other}.j")), journal);
    }
}
