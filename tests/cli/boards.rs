//! Constrained boards, from files and options.

use std::fs;

use crate::sandbox::Sandbox;

/// Nauck's puzzle of 1850, which has two solutions.
const PUZZLE: &str = "........\n........\n........\n...Q....\n.Q......\n........\n........\n........\n";

#[test]
fn a_file_from_notepad_gives_the_same_count_on_both_engines() {
    let sandbox = Sandbox::new();
    let text = format!("\u{feff}Nauck, 1850\n\n{}", PUZZLE.to_lowercase().trim_end()).replace('\n', "\r\n");
    fs::write(sandbox.path("board.txt"), Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    for engine in ["split", "backtrack"] {
        sandbox.run(&format!("--board board.txt --engine {engine} --threads 3")).prints("2");
    }
}

#[test]
fn a_faulty_file_is_refused_with_its_name_and_the_place() {
    let sandbox = Sandbox::new();
    for (text, cause) in [
        (PUZZLE.replacen('Q', "K", 1), "board.txt: line 4, column 4: unknown character 'K'"),
        (PUZZLE.replacen('Q', "", 1), "board.txt: line 4: row 4 has a length of 7"),
        (format!("{PUZZLE}........"), "9 high and 8 wide"),
        (PUZZLE.repeat(10_000), "longer than"),
        (String::new(), "no board"),
    ] {
        sandbox.write("board.txt", &text);
        sandbox.run("count --board board.txt").refuses(2).says(cause);
        sandbox.run("list --board board.txt").refuses(2).says(cause);
    }
}

#[test]
fn a_board_full_of_queens_gets_a_short_note() {
    let sandbox = Sandbox::new();
    sandbox.write("board.txt", &format!("{}\n", "Q".repeat(32)).repeat(32));
    let notes = sandbox.run("--board board.txt").prints("0").says("a1 and a2 attack").says("more conflicts").stderr;
    assert!(notes.lines().count() < 20);
}

#[test]
fn first_columns_respect_constraints() {
    Sandbox::new().run("6 --by-first-column --blocked b6").prints("0,0,1,1,1,0");
}

#[test]
fn auto_gives_a_crowded_board_to_the_backtracker_however_large() {
    let queens = "o24,aa14,g5,l7,q8,e30,v1,b29,ae17,y18,h9,p12,z20,k26,w3,s11,a32,j10,ad19,t2";
    let json = Sandbox::new().run(&format!("32 --queens {queens} --json")).exits(0).json();
    assert_eq!((&json["solutions"], &json["engine"]), (&"7".into(), &"backtrack".into()));
}
