//! `list` and its formats.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use nqueens::published::Sequence;
use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

#[test]
fn each_format_writes_the_two_boards_of_size_four() {
    let sandbox = Sandbox::new();
    sandbox.run("list 4").prints(".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..");
    sandbox.run("list 4 --format leetcode").prints(r#"[[".Q..","...Q","Q...","..Q."],["..Q.","Q...","...Q",".Q.."]]"#);
    sandbox.run("list 4 --format perm").prints("2 4 1 3\n3 1 4 2");
    let lines = sandbox.run("list 4 --format jsonl").exits(0).stdout;
    let objects = Vec::from_iter(lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert_eq!(objects.len(), 2);
    assert_eq!(objects[1], json!({"n": 4, "columns": [3, 1, 4, 2], "board": ["..Q.", "Q...", "...Q", ".Q.."]}));
    sandbox.run("list 4 --json").prints(lines.trim_end());
}

#[test]
fn empty_lists_and_the_empty_board_are_well_formed() {
    let sandbox = Sandbox::new();
    sandbox.run("list 3 --format leetcode").prints("[]").says("no solutions");
    sandbox.run("list 8 --format leetcode --limit 0").prints("[]");
    sandbox.run("list 0 --format leetcode").prints("[[]]");
    assert_eq!(sandbox.run("list 3").exits(0).stdout, "");
    assert!(sandbox.run("list 3 --format svg").exits(0).stdout.ends_with("</svg>\n"));
}

#[test]
fn a_limit_cuts_the_same_list_wherever_it_falls() {
    let sandbox = Sandbox::new();
    let boards = nqueens::boards(12).unwrap();
    for limit in [1, 500, 5000, 14_200, 99_999] {
        let listed = sandbox.run(&format!("list 12 --format leetcode --threads 3 --limit {limit}")).exits(0).json();
        assert!(listed == json!(boards[..limit.min(boards.len())]), "limit {limit}");
    }
}

#[test]
fn first_solutions_are_the_published_ones() {
    let sandbox = Sandbox::new();
    for size in Sequence::FirstSolution.sizes().filter(|&size| size >= 4) {
        let columns = Vec::from_iter(Sequence::FirstSolution.row(size).unwrap().iter().map(u128::to_string));
        sandbox.run(&format!("list {size} --format perm --limit 1")).prints(&columns.join(" "));
    }
}

#[test]
fn the_largest_board_starts_with_a_true_solution() {
    let first = Sandbox::new().run("list 32 --json --limit 1").exits(0).json();
    let columns: Vec<usize> = serde_json::from_value(first["columns"].clone()).unwrap();
    assert_eq!((columns.len(), &columns[..5]), (32, &[1, 3, 5, 2, 4][..]));
    assert!((0..32).all(|a| (0..a).all(|b| ![0, a - b].contains(&columns[a].abs_diff(columns[b])))));
}

#[test]
fn constraints_and_classes_narrow_the_list() {
    let sandbox = Sandbox::new();
    sandbox.run("list 4 --format perm --queens b4").prints("2 4 1 3");
    sandbox.run("list 4 --format perm --blocked b4").prints("3 1 4 2");
    sandbox.write("board.txt", "....\nQ...\n....\n....\n");
    sandbox.run("list --format perm --board board.txt").prints("3 1 4 2");
    sandbox.run("list 5 --format perm --unique").prints("1 3 5 2 4\n2 5 3 1 4");
    sandbox.run("list 8 --format leetcode --queens a1,h8").prints("[]").says("attack each other");
}

#[test]
fn a_turn_narrows_the_list() {
    let sandbox = Sandbox::new();
    sandbox.run("list 5 --format perm --symmetric quarter").prints("2 5 3 1 4\n4 1 3 5 2");
    sandbox.run("list 31 --format leetcode --symmetric quarter").prints("[]").says("no solutions");
    let listed = sandbox.run("list 18 --format perm --symmetric half --threads 3").exits(0).stdout;
    assert_eq!(Some(listed.lines().count() as u128), Sequence::HalfTurn.value(18));
}

#[test]
fn a_drawn_board_has_its_ranks_and_files() {
    let sheet = Sandbox::new().run("list 27 --format svg --limit 1").exits(0).stdout;
    assert!(["a", "z", "aa", "2", "27"].iter().all(|name| sheet.matches(&format!(">{name}</text>")).count() == 1));
}

#[test]
fn a_sheet_holds_each_queen_once() {
    let sheet = Sandbox::new().run("list 11 --format svg --limit 1000").exits(0).stdout;
    assert_eq!((sheet.matches("#board").count(), sheet.matches("#queen").count()), (1000, 11_000));
}

#[test]
fn bad_usage_is_refused_before_any_output() {
    Sandbox::new().refuses_each(&[
        ("list", "required"),
        ("list 33", "from 0 to 32"),
        ("list 8 --limit -1", "whole number"),
        ("list 8 --format png", "possible values"),
        ("list 8 --json --format perm", "cannot be used with"),
        ("list 8 --unique --queens a1", "symmetry"),
        ("list 8 --symmetric half --queens a1", "symmetry"),
        ("list 8 --symmetric half --unique", "cannot be used with"),
        ("list 8 --symmetric third", "possible values"),
        ("list 8 --format leetcode --memory 1K", "too small"),
        ("list 20 --format svg", "--limit"),
        ("list 20 --format svg --limit 1001", "--limit"),
    ]);
}

#[test]
fn a_closed_pipe_ends_an_endless_list_quietly() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command("list 24 -f perm").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.starts_with("1 3 5 2 4 "));
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
}
