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
fn what_was_read_goes_to_standard_error() {
    let sandbox = Sandbox::new();
    sandbox.write("board.csv", ",Q,,\n,,,\n,,,\nX,,,X\n");
    sandbox.run("--board board.csv").prints("1").says("board: 4 by 4, 1 queen (b4), 2 barred squares");
    sandbox.run("list --format perm --board board.csv").prints("2 4 1 3").says("board: 4 by 4");
    assert_eq!(sandbox.run("--board board.csv --quiet").prints("1").stderr, "");
}

#[test]
fn a_listed_solution_is_a_board() {
    let sandbox = Sandbox::new();
    for format in ["", "--format perm", "--format jsonl"] {
        let list = |problem: &str| sandbox.run(&format!("list {problem} {format}")).exits(0).stdout;
        let first = list("11 --limit 1");
        sandbox.write("board", &first);
        assert_eq!(list("--board board"), first);
        sandbox.write("board", &list("11 --limit 2"));
        sandbox.run("--board board").refuses(2).says("board: line ");
    }
}

#[test]
fn a_drawing_in_another_convention_is_read_once_its_signs_are_stated() {
    let sandbox = Sandbox::new();
    sandbox.write("board", "4\n*.**\n****\n****\n****\n");
    sandbox.run("--board board").refuses(2).says("board: line 2: ").says("--signs 'free=* barred=.'");
    sandbox.run("--board board --signs 'free=* barred=.'").prints("1").says("0 queens, 1 barred square");
    sandbox.run("list --format perm --board board --signs free=*,barred=.").prints("3 1 4 2");
    sandbox.run("--board board --signs rook=R").refuses(2).says("\"rook\" is not queen, free or barred");
    sandbox.run("4 --signs queen=O").refuses(2).says("--board");
}

#[cfg(unix)]
#[test]
fn a_name_with_a_line_break_stays_on_one_line() {
    let sandbox = Sandbox::new();
    sandbox.write("a\nb", "no board");
    for command in ["--board 'a\nb'", "--board 'a\nb.absent'", "merge 'a\nb'", "10 --journal 'a\nb.new'", "4 5 'a\nb'"]
    {
        let message = sandbox.run(command).stderr;
        assert!(
            !message.contains("a\nb") && (message.contains("a\\u000ab") || !command.contains("--board")),
            "{message}"
        );
    }
}

#[test]
fn squares_are_parted_by_commas_or_spaces() {
    for queens in ["'b4 d5'", "'B4, D5'", "'b4\r\nd5\r'", "b4 --queens d5"] {
        Sandbox::new().run(&format!("8 --queens {queens}")).prints("2").says("2 queens (b4, d5)");
    }
    Sandbox::new().refuses_each(&[("8 --queens ' '", "not a square"), ("8 --blocked 'a1 5'", "\"5\" is not a square")]);
}

#[test]
fn a_file_sends_no_control_bytes_to_the_terminal() {
    let sandbox = Sandbox::new();
    for text in ["..\n.\x1b\n..", "letting n = \x1b[2J", "num(1). \x07", r#"{"board":[],"\u001b]0;":1}"#] {
        sandbox.write("board", text);
        let message = sandbox.run("--board board").refuses(2).says("line ").stderr;
        assert!(!message.trim_end().contains(char::is_control), "{message:?}");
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
