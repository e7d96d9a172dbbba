//! `verify`.

use std::collections::BTreeSet;

use nqueens::published::Sequence;
use serde_json::Value;

use crate::sandbox::Sandbox;

#[test]
fn every_sequence_is_recomputed_to_the_limit() {
    let lines = Sandbox::new().run("verify --up-to 9 --json").exits(0).says("none differs").stdout;
    let rows = Vec::from_iter(lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert!(rows.iter().all(|row| row["computed"] == row["published"] && row["matches"] == true));

    let last = rows.iter().filter(|row| row["n"] == 9);
    let checks = BTreeSet::from_iter(last.map(|row| (row["sequence"].as_str(), row["engine"].as_str())));
    assert!(Sequence::ALL.iter().all(|sequence| checks.contains(&(Some(sequence.id()), Some("backtrack")))));
    assert!(checks.contains(&(Some("A000170"), Some("split"))));
}

#[test]
fn a_named_sequence_gets_a_table_of_its_own() {
    let table = Sandbox::new().run("verify a002562 --up-to 8").exits(0).stdout;
    assert!(table.contains("A002562: solutions up to symmetry") && !table.contains("A000170"));
    let last = Vec::from_iter(table.lines().last().unwrap().split_whitespace());
    assert!(matches!(last[..], ["8", "12", "12", "backtrack", .., "ok"]), "{table}");
}

#[test]
fn nothing_to_verify_is_no_success() {
    let sandbox = Sandbox::new();
    sandbox.run("verify A000001").refuses(2).says("A000170");
    sandbox.run("verify A002562 --up-to 0").refuses(2).says("nothing to verify");
    sandbox.run("verify --up-to 33").refuses(2).says("from 0 to 32");
}
