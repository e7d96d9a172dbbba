//! Constraints against the oracle, and board files as people save them.

use std::io;

use proptest::prelude::*;

use super::board::{Board, Conflict};
use crate::error::{Error, GridError};
use crate::oracle;
use crate::seeded;
use crate::types::Square;

const GRID: &str = "X...#\n...Q.\n.....\n.X...\n.....\n";

fn board(size: usize, queens: &[&str], blocked: &[&str]) -> Board {
    let mut board = Board::new(size).unwrap();
    queens.iter().for_each(|name| board.place(name.parse().unwrap()).unwrap());
    blocked.iter().for_each(|name| board.block(name.parse().unwrap()).unwrap());
    board
}

fn refusal(text: &str) -> String {
    Board::read(text.as_bytes()).unwrap_err().to_string()
}

fn rows_as(form: impl Fn(&str) -> String, between: &str) -> String {
    GRID.lines().map(form).collect::<Vec<_>>().join(between)
}

fn cells_as(row: &str, quote: &str, between: &str) -> String {
    row.chars().map(|cell| format!("{quote}{cell}{quote}")).collect::<Vec<_>>().join(between)
}

#[test]
fn naucks_puzzle_has_two_solutions() {
    assert_eq!(oracle::solutions(board(8, &["b4", "d5"], &[]).problem()).len(), 2);
}

#[test]
fn a1_is_the_bottom_left() {
    assert_eq!(board(3, &[], &["a1"]).problem().allowed(), [0b111, 0b111, 0b110]);
    assert_eq!(board(32, &["af32"], &[]).problem().allowed()[0], 1 << 31);
}

#[test]
fn conflicts_are_named_and_leave_no_solution() {
    for (queens, blocked, note) in [
        (["a1", "a5"], "h2", "the queens on a1 and a5 attack each other"),
        (["e1", "a1"], "h2", "the queens on a1 and e1 attack each other"),
        (["c3", "e1"], "h2", "the queens on c3 and e1 attack each other"),
        (["b4", "b4"], "b4", "the queen on b4 stands on a barred square"),
    ] {
        let board = board(8, &queens, &[blocked]);
        assert_eq!(board.conflicts().iter().map(Conflict::to_string).collect::<Vec<_>>(), [note]);
        assert!(oracle::solutions(board.problem()).is_empty());
    }
}

#[test]
fn a_square_off_the_board_is_refused_and_changes_nothing() {
    let mut board = Board::new(8).unwrap();
    for square in [Square::new(8, 0), Square::new(0, 8), Square::new(usize::MAX, usize::MAX)] {
        assert!(board.place(square).unwrap_err().to_string().contains(&square.to_string()));
        assert!(board.block(square).is_err());
    }
    assert_eq!(board, Board::new(8).unwrap());
}

#[test]
fn grids_are_read_as_people_save_them() {
    let mut forms = vec![
        GRID.to_owned(),
        GRID.trim_end().to_owned(),
        GRID.to_lowercase(),
        GRID.replace('\n', "\r\n"),
        GRID.replace('\n', "\r"),
        GRID.replace('\n', "  \n\n"),
        format!("\u{feff}{GRID}"),
        format!("{GRID}\u{1a}"),
        format!("```text\n{GRID}```\n"),
        rows_as(|row| cells_as(row, "\"", ","), "\n"),
        rows_as(|row| cells_as(row, "", ",") + ",,", "\n,,,,,,\n"),
        format!("[{}]", rows_as(|row| format!("\"{row}\""), ",")),
        format!("[[{}]]", rows_as(|row| format!("'{row}'"), ", ")),
        format!("Puzzle\n[\n{}\n]\n", rows_as(|row| format!("  \"{row}\""), ",\n")),
        format!("[{}]", rows_as(|row| format!("[{}]", cells_as(row, "\"", ",")), ",")),
        format!("[\n{}\n]", rows_as(|row| format!("[\n{}\n]", cells_as(row, "\"", ",\n")), ",\n")),
    ];
    forms.extend([" ", ",", ", ", "\t", ";", "\u{a0}"].map(|between| rows_as(|row| cells_as(row, "", between), "\n")));
    let titles =
        ["Puzzle", "# Queens, 5x5", "5", "# 5x5", "#### Board ####", "[draft] Échiquier\n\nNo. 2", "a b c d e"];
    forms.extend(titles.map(|title| format!("{title}\n{GRID}")));

    let expected = board(5, &["d4"], &["a5", "e5", "b2"]);
    for form in forms {
        let marked = format!("\u{feff}{form}");
        let encodings = [
            form.as_bytes().to_vec(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for bytes in encodings {
            assert_eq!(Board::read(bytes.as_slice()).map_err(|e| e.to_string()), Ok(expected.clone()), "{form:?}");
        }
    }
}

#[test]
fn faults_are_reported_with_their_place() {
    for (text, message) in [
        ("", "there is no board"),
        ("[]", "there is no board"),
        ("..Z.\n....\n....\n....", "line 1, column 3: unknown character 'Z'"),
        ("Title\r\n\r\n...\r\n. ? .\r\n...", "line 4, column 3: unknown character '?'"),
        (".Z\n..", "line 1, column 2: unknown character 'Z'"),
        ("010\n020\n000", "line 2, column 2: unknown character '2'"),
        ("Q\0\n\0", "line 1: a zero byte is no text; save the file as UTF-8"),
        ("...\n..\n...", "line 2: row 2 has a length of 2, where 3 is expected"),
        ("..\n...\n...", "line 1: row 1 has a length of 2, where 3 is expected"),
        (r#"["...","....","..."]"#, "line 1: row 2 has a length of 4, where 3 is expected"),
        ("Title\n...\n...", "line 2: the grid that starts here is not square: it is 2 high and 3 wide"),
        ("    \n Q  \n    \n    ", "line 2: blanks could be free squares or padding"),
        (&format!("{}\n", ".".repeat(33)).repeat(33), "the board size must be from 0 to 32, not 33"),
    ] {
        assert!(refusal(text).starts_with(message), "{text:?} gave {}", refusal(text));
    }
}

#[test]
fn an_endless_source_is_refused() {
    assert!(matches!(Board::read(io::repeat(b'.')), Err(Error::Grid(GridError::TooLong))));
}

proptest! {
    #![proptest_config(seeded::cases(256))]

    #[test]
    fn constraints_keep_exactly_the_solutions_that_obey_them(
        queens in prop::collection::vec((0..7usize, 0..7usize), 0..3),
        blocked in prop::collection::vec((0..7usize, 0..7usize), 0..8),
    ) {
        let mut board = Board::new(7)?;
        let mut expected = oracle::solutions(board.problem());
        for (file, rank) in queens {
            board.place(Square::new(file, rank))?;
            expected.retain(|solution| solution[6 - rank] == file);
        }
        for (file, rank) in blocked {
            board.block(Square::new(file, rank))?;
            expected.retain(|solution| solution[6 - rank] != file);
        }
        prop_assert_eq!(oracle::solutions(board.problem()), expected);
    }
}
