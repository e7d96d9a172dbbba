//! Constrained boards, whichever way up they are given.

use crate::sandbox::Sandbox;

/// Whether a square is allowed on a board of 28 whose last 18 rows keep a knight's staircase and one square more.
fn is_allowed(row: usize, column: usize) -> bool {
    row < 10 || column == (2 * row + 1) % 29 || column == row * row % 28
}

#[test]
fn each_orientation_has_one_count_and_a_plan_that_suits_it() {
    let sandbox = Sandbox::new();
    let results = Vec::from_iter((0..8).map(|way| {
        let flipped = |line: usize, step: usize| if way & step == 0 { line } else { 27 - line };
        let square = |row, column| {
            let (row, column) = if way & 1 == 0 { (row, column) } else { (column, row) };
            if is_allowed(flipped(row, 2), flipped(column, 4)) { '.' } else { 'X' }
        };
        let rows = (0..28).map(|row| String::from_iter((0..28).map(|column| square(row, column))) + "\n");
        sandbox.write("board", &String::from_iter(rows));
        let count = sandbox.run(&format!("count --board board --journal {way}")).exits(0).stdout;
        let listed = sandbox.run("list --board board --format perm").exits(0).stdout.lines().count();
        assert!(listed > 0 && count == format!("{listed}\n"), "{count} counted, {listed} listed");
        // The tight rows come first only two ways up, and a plan of the top rows is as good there.
        let plan = if way & 3 == 2 { "plan=" } else { "plan=tightest-1" };
        assert!(sandbox.read(&way.to_string()).contains(plan));
        listed
    }));
    assert_eq!(results, [results[0]; 8]);
}

#[test]
fn a_journal_with_the_default_name_resumes_however_short_the_count() {
    let sandbox = Sandbox::new();
    sandbox.run("10 --blocked c3,h6 --engine split --shard 0/2").exits(0);
    let shard = sandbox.files().remove(0);
    std::fs::rename(sandbox.path(&shard), sandbox.path(&shard.replace("-shard-0-of-2", ""))).unwrap();
    sandbox.run("10 --blocked c3,h6").prints("586").says("resuming");
}
