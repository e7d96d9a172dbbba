//! `count --by-square` and its heat map. The library's tests compare its numbers with the oracle.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn each_row_is_a_line_from_the_top() {
    let sandbox = Sandbox::new();
    sandbox.run("4 --by-square").prints("0,1,1,0\n1,0,0,1\n1,0,0,1\n0,1,1,0").says("A059963");
    sandbox.run("4 --by-square --queens b4").prints("0,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,0");
    sandbox.run("2 --by-square --queens a1,b2").prints("0,0\n0,0").says("attack each other");
    let json = sandbox.run("4 --by-square --blocked b4 --json").exits(0).json();
    assert_eq!((&json["solutions"], &json["by_square"][0]), (&json!("1"), &json!(["0", "0", "1", "0"])));
}

#[test]
fn a_heat_map_has_every_count_and_a_legend_from_the_least_to_the_most() {
    let sandbox = Sandbox::new();
    let picture = sandbox.run("8 --by-square --format svg").exits(0).stdout;
    assert!(picture.starts_with("<svg ") && picture.ends_with("</svg>\n"));
    let (board, legend) = picture.split_once(r#"id="legend""#).unwrap();
    assert_eq!(board.matches("</title></rect>").count(), 64);
    assert!(board.contains("<title>a8: 4</title>") && board.contains("<title>d8: 18</title>"));
    assert!(legend.contains(">4</text>") && legend.contains(">18</text>"));
    assert!(!sandbox.run("3 --by-square --format svg").exits(0).stdout.contains("NaN"));
}

#[test]
fn bad_usage_is_refused() {
    Sandbox::new().refuses_each(&[
        ("0 --by-square", "at least 1"),
        ("4..6 --by-square", "range"),
        ("8 --format svg", "--by-square"),
        ("8 --by-square --format svg --json", "cannot be used with"),
        ("8 --by-square --unique", "cannot be used with"),
        ("8 --by-square --shard 0/2", "cannot be used with"),
        ("8 --by-square --journal file", "cannot be used with"),
        ("8 --by-square --memory 1K", "too small"),
    ]);
}
