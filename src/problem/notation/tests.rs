//! Random boards in every notation, and files that must be refused.

use proptest::prelude::*;

use crate::problem::{Board, Problem};
use crate::seeded;
use crate::terms::{MAX_SIZE, Square};

type Pairs = Vec<(usize, usize)>;

const GRID: &str = "..Q..\n.....\nX....\n.....\n....X\n";

/// A board from rows and columns, which count from 0 at the top left.
fn board(size: usize, queens: &[(usize, usize)], blocked: &[(usize, usize)]) -> Board {
    let square = |&(row, column): &(usize, usize)| Square::new(column, size - 1 - row);
    let mut board = Board::new(size).unwrap();
    queens.iter().for_each(|queen| board.place(square(queen)).unwrap());
    blocked.iter().for_each(|barred| board.block(square(barred)).unwrap());
    board
}

fn read(text: &str) -> Result<Board, String> {
    text.parse::<Board>().map_err(|error| error.to_string())
}

/// A size, queens and barred squares. The two may overlap.
fn puzzles(least: usize) -> impl Strategy<Value = (usize, Pairs, Pairs)> {
    prop_oneof![3 => least..=11, 1 => least..=MAX_SIZE].prop_flat_map(|size| {
        let squares = |most| prop::collection::vec((0..size, 0..size), 0..most);
        (Just(size), squares(5), squares(2 * size))
    })
}

/// The rows from the top, in the signs for a queen, a barred square and a free one.
fn cells(board: &Board, [queen, barred, free]: [&str; 3]) -> Vec<Vec<String>> {
    let mut rows = vec![vec![free.to_owned(); board.size()]; board.size()];
    for (square, sign) in board.queens().map(|it| (it, queen)).chain(board.blocked().map(|it| (it, barred))) {
        rows[board.size() - 1 - square.rank()][square.file()] = sign.to_owned();
    }
    rows
}

fn drawn(rows: &[Vec<String>], [before, between, after]: [&str; 3]) -> String {
    rows.iter().map(|row| format!("{before}{}{after}\n", row.join(between))).collect()
}

/// The rows after a row of files, each after its rank.
fn labelled(rows: &[Vec<String>]) -> Vec<Vec<String>> {
    let file = |file| Square::new(file, 0).to_string().replace('1', "");
    let files = [String::new()].into_iter().chain((0..rows.len()).map(file)).collect();
    let ranks = (1..=rows.len()).rev().zip(rows).map(|(rank, row)| [&[rank.to_string()], &row[..]].concat());
    [files].into_iter().chain(ranks).collect()
}

fn drawings(board: &Board) -> Vec<String> {
    let [dots, empty, spaces] = [".", "", " "].map(|free| cells(board, ["Q", "X", free]));
    let rule = format!("{}+\n", "+---".repeat(board.size()));
    let framed = format!("{rule}{}", drawn(&spaces, ["| ", " | ", " |"]).replace('\n', &format!("\n{rule}")));
    let markdown = |rows: &[Vec<String>]| {
        let rule = format!("\n{}|\n", "|:-:".repeat(board.size() + 1));
        drawn(&labelled(rows), ["| ", " | ", " |"]).replacen('\n', &rule, 1)
    };
    let mut turned = labelled(&dots);
    turned.reverse();
    turned.iter_mut().for_each(|row| row[1..].reverse());
    vec![
        drawn(&dots, ["", "", ""]),
        drawn(&cells(board, ["q", "*", "."]), ["", "", ""]),
        drawn(&cells(board, ["Q", "#", "_"]), ["", " ", " "]),
        drawn(&cells(board, ["♛", "x", "·"]), ["  ", " ", ""]),
        drawn(&dots, [",", ",", ",,"]),
        drawn(&empty, ["", ",", ""]),
        drawn(&empty, ["", ";", ""]),
        drawn(&empty, ["", "\t", ""]),
        drawn(&empty, ["\"", "\",\"", "\""]),
        drawn(&spaces, ["", "\t", ""]),
        drawn(&spaces, ["|", "|", "|"]),
        drawn(&labelled(&dots), [" ", " ", ""]),
        drawn(&labelled(&empty), ["", ",", ""]),
        drawn(&labelled(&empty), ["\"", "\",\"", "\""]),
        drawn(&turned, ["", " ", ""]),
        framed.replace('|', "│").replace('-', "─").replace('+', "┼"),
        framed,
        markdown(&spaces),
        markdown(&cells(board, ["**Q**", "X", " "])),
        serde_json::to_string(&empty).unwrap(),
        serde_json::to_string_pretty(&dots).unwrap(),
        serde_json::to_string(&Vec::from_iter(dots.iter().map(|row| row.concat()))).unwrap(),
    ]
}

fn fen(board: &Board) -> String {
    let gap = |run: &str| if run.is_empty() { String::new() } else { run.len().to_string() };
    let rank = |row: &Vec<String>| Vec::from_iter(row.concat().split('Q').map(gap)).join("Q");
    Vec::from_iter(cells(board, ["Q", "", "."]).iter().map(rank)).join("/")
}

fn listed(squares: &[(usize, usize)], origin: usize) -> String {
    format!("{:?}", Vec::from_iter(squares.iter().map(|(row, column)| [row + origin, column + origin])))
}

fn captions() -> impl Strategy<Value = (&'static str, &'static str)> {
    let titles = ["", "Puzzle\n", "# Queens, sheet A4\n\n", "N = 8\n", "Solution 1\n-----\n", "block(s) are X\n"];
    let footers = ["", "\n", "\nTotal: 92\n", "\n\nPress any key to continue . . .\n", "\nQ = queen, X = barred"];
    (prop::sample::select(titles.to_vec()), prop::sample::select(footers.to_vec()))
}

proptest! {
    #![proptest_config(seeded::cases(64))]

    #[test]
    fn drawings_read_back((size, queens, mut blocked) in puzzles(4), (title, footer) in captions()) {
        blocked.retain(|square| !queens.contains(square));
        let board = board(size, &queens, &blocked);
        for text in drawings(&board) {
            let text = format!("{title}{text}{footer}");
            prop_assert_eq!(read(&text), Ok(board.clone()), "\n{}", text);
        }
    }

    #[test]
    fn a_drawing_with_a_slip_or_a_second_board_is_refused(
        (size, queens, _) in puzzles(4),
        place: prop::sample::Index,
        slip in prop::sample::select(vec!["K", "?", "o", "é"]),
    ) {
        let board = board(size, &[queens, vec![(place.index(size), 0)]].concat(), &[]);
        for text in drawings(&board) {
            let queen = ['Q', '♛', 'q'].into_iter().find(|&sign| text.contains(sign)).unwrap();
            for faulty in [text.replacen(queen, slip, 1), format!("{text}\nAnother one\n{text}")] {
                prop_assert!(read(&faulty).is_err_and(|message| message.starts_with("line ")), "\n{}", faulty);
            }
        }
    }

    #[test]
    fn matrices_and_fen_read_back((size, queens, _) in puzzles(4), (title, footer) in captions()) {
        let board = board(size, &queens, &[]);
        let bits = cells(&board, ["1", "", "0"]);
        let matrices = ["", " ", ",", "\t"].map(|between| drawn(&bits, ["", between, ""]));
        let array = format!("[{}]", drawn(&bits, ["[", ", ", "],"]).trim_end_matches([',', '\n']));
        for text in matrices.into_iter().chain([array, fen(&board), fen(&board) + " w - - 0 1"]) {
            let text = format!("{title}{text}{footer}");
            prop_assert_eq!(read(&text), Ok(board.clone()), "\n{}", text);
        }
    }

    #[test]
    fn parameters_and_facts_read_back((size, queens, blocked) in puzzles(1)) {
        let completion = format!("language ESSENCE' 1.0\nletting n be {size}\nletting init be {}", listed(&queens, 0));
        prop_assert_eq!(read(&completion), Ok(board(size, &queens, &[])));
        let blocks = listed(&blocked, 1).replace("]]", "],]").replace("], ", "],\n");
        let facts = String::from_iter(blocked.iter().map(|(row, column)| format!("block({},{}).\n", row + 1, column + 1)));
        let numbers = String::from_iter((1..=size).map(|number| format!("num({number}). ")));
        for text in [
            format!("$ blocked\nletting n = {size}\nletting blocks = {blocks}"),
            format!("```prolog\n% blocked\nnum(1..{size}).\n{facts}```"),
            format!("{facts}%* block(1,1).\n*% {numbers}"),
        ] {
            prop_assert_eq!(read(&text), Ok(board(size, &[], &blocked)), "\n{}", text);
        }
    }

    #[test]
    fn diagonals_read_back(size in 1..=MAX_SIZE, down: prop::sample::Index, up: prop::sample::Index) {
        let (down, up) = (down.index(2 * size - 1), up.index(2 * size - 1));
        let squares = (0..size).flat_map(|row| (0..size).map(move |column| (row, column)));
        let blocked = Vec::from_iter(squares.filter(|(row, column)| row + column == up || row + size == down + column + 1));
        let text = format!("n = {size}\nnumdiags = 2\ndiags = [[{down}, 0], [{up}, 1]]");
        prop_assert_eq!(read(&text), Ok(board(size, &[], &blocked)));
    }

    #[test]
    fn listed_solutions_read_back(
        columns in (1..=MAX_SIZE).prop_flat_map(|size| Just(Vec::from_iter(1..=size)).prop_shuffle()),
    ) {
        let size = columns.len();
        let board = board(size, &Vec::from_iter(columns.iter().map(|column| column - 1).enumerate()), &[]);
        let rows = Vec::from_iter(cells(&board, ["Q", "", "."]).iter().map(|row| row.concat()));
        let object = format!(r#"{{"n":{size},"columns":{columns:?},"board":{rows:?}}}"#);
        for text in [Vec::from_iter(columns.iter().map(usize::to_string)).join(" "), format!("```json\n{object}\n```"), object] {
            prop_assert_eq!(read(&text), Ok(board.clone()), "\n{}", text);
        }
    }

    #[test]
    fn a_displayed_board_reads_back((size, queens, blocked) in puzzles(1)) {
        let board = board(size, &queens, &blocked);
        let from_journal = Board::of(Problem::from_allowed(board.problem().allowed())?);
        for board in [board, from_journal, Board::new(0)?] {
            prop_assert_eq!(read(&board.to_string()), Ok(board));
        }
    }
}

proptest! {
    #![proptest_config(seeded::cases(2048))]

    #[test]
    fn no_text_gives_a_panic_or_a_control_character(
        text in r#"(\{"|num\(|n = |init = |[.QX#*_ab0128é\x00\x1b\x9b,;|/\t\[\]" \n+-]|\n){0,40}"#,
    ) {
        prop_assert!(!read(&text).is_err_and(|message| message.contains(char::is_control)));
    }
}

#[test]
fn a_file_that_could_mean_another_board_is_refused() {
    let chequered = "# . # .\n. # . #\n# Q # .\n. # . #\n";
    for (text, message) in [
        (chequered, "line 1: the chequered pattern"),
        ("######\n#.Q..#\n#....#\n#....#\n#....#\n######", "line 1: the border could be a frame"),
        ("*Q**\n****\n****\n****", "line 1: no square is free"),
        (",,Q,", "line 1: blanks could be"),
        ("\n\tQ\n\n\n", "line 2: blanks could be"),
        ("K,,,\n,,K,\n,,,X\n,,,K", "line 1, column 1: unknown character 'K'"),
        (",Q,,,\n,,,,\n,,,,\n,,,,", "line 1: the grid that starts here is not square: it is 4 high and 5 wide, blank"),
        ("4 . . . .\n3 . Q . .\n1 . . . .\n2 . . . .", "line 1: the labels of the rows"),
        (&format!("{GRID}a b c d"), "line 6: these labels must name the board's 5 files"),
        (&format!("{GRID}..?.."), "line 6: this could be another board"),
        (&format!("{GRID}5/5/5/5/Q4"), "line 6: this could be another board"),
        (&format!("{GRID}Blocked: a3, b2"), "line 6: this names a square that is free"),
        (&format!("Queens on c5 and a1\n{GRID}"), "line 1: this names a square that is free"),
        ("4/4/4/4\nb1 is barred", "line 2: this names a square that is free"),
        ("1 2 3 4\n- - - -\n- Q - -\n- - - -\n- - - -", "line 2, column 1: unknown character '-'"),
        ("2 4 1 3\no Q o o", "line 2: this could be another board"),
        ("4/4/4/4\n4/4/4/Q3", "line 2: this could be another board"),
        ("2 4 1 3\n3 1 4 2", "line 2: this could be another board"),
        ("{\"columns\":[1]}\n{\"columns\":[1]}", "line 2: more follows the first object"),
    ] {
        assert!(read(text).is_err_and(|it| it.starts_with(message)), "{text:?} gave {:?}", read(text));
    }
}

#[test]
fn a_breach_of_a_notation_is_named() {
    for (text, message) in [
        ("4/4/K3/4", "line 1: \"K\" is not a queen"),
        ("4/4/Q4/4", "line 1: row 3 has a length of 5"),
        ("4/4/4/4 moves a1", "line 1: only the fields of FEN"),
        ("1 3 0 2", "line 1: a list of columns must hold each of 1 to 4 once"),
        ("letting n = 4\nletting init = [[4, 0]]", "line 2: [4, 0] is off the 4 by 4 board: init counts from 0"),
        ("letting n = 4\nletting blocks = [[0, 1]]", "line 2: [0, 1] is off the 4 by 4 board: blocks counts from 1"),
        ("letting n = 4\nletting rooks = [[1, 1]]", "line 2: expected n, init, blocks"),
        ("letting n = 4\nletting n = 5", "line 2: n is given twice"),
        ("letting n = 4\nletting init = [[1, 1],", "line 2: expected \"[\", but found the end"),
        ("n = 4\nnumdiags = 2\ndiags = [[1, 1]]", "line 2: numdiags is 2, but diags lists 1"),
        ("num(1). num(3).", "line 1: num(2) is missing"),
        ("num(1..4).\nblock(5,1).", "line 2: block(5,1) is off"),
        ("num(1..4).\nqueen(1,1).", "line 2: expected a num or block fact"),
        (r#"{"n":5,"columns":[2,4,1,3]}"#, "line 1: \"n\" is not the size"),
        (r#"{"columns":[2,1],"board":["Q.",".Q"]}"#, "line 1: \"columns\" and \"board\" disagree"),
        (r#"{"columns":[1],"\u001b[2J":1}"#, "line 1: unknown field `\\u{1b}[2J`"),
    ] {
        assert!(read(text).is_err_and(|it| it.starts_with(message)), "{text:?} gave {:?}", read(text));
    }
}

#[test]
fn a_caption_may_repeat_the_board_or_look_like_a_notation() {
    let expected = Ok(board(5, &[(0, 2)], &[(2, 0), (4, 4)]));
    for caption in ["Queen on c5", "2Q2/5/5/5/5", "blocks = X", "letting n queens stand", r#"{"by":"me"}"#, "1/2/2024"]
    {
        assert_eq!(read(&format!("{caption}\n{GRID}")), expected, "{caption}");
        assert_eq!(read(&format!("{GRID}{caption}")), expected, "{caption}");
    }
    assert_eq!(read("4\n2 4 1 3"), Ok(board(4, &[(0, 1), (1, 3), (2, 0), (3, 2)], &[])));
}
