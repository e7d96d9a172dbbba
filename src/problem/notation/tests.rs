//! Random boards in every notation, and files that must be refused.

use proptest::prelude::*;

use crate::problem::{Board, Problem, Signs};
use crate::types::{MAX_BOARD_BYTES, MAX_SIZE, Square, Variant};
use crate::{oracle, seeded};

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

fn read_with(text: &str, signs: &str) -> Result<Board, String> {
    Board::read_with(text.as_bytes(), &signs.parse().unwrap()).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(text: &str, message: &str) {
    assert!(read(text).is_err_and(|it| it.starts_with(message)), "{text:?} gave {:?}", read(text));
}

fn count(board: &Board) -> usize {
    oracle::solutions(board.problem()).len()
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
    let on_the_right = drawn(&spaces, ["| ", " | ", " |"]);
    let on_the_right =
        on_the_right.lines().zip((1..=board.size()).rev()).map(|(row, rank)| format!("{row} {rank}\n{rule}"));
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
        drawn(&spaces, ["[", "][", "]"]),
        drawn(&labelled(&dots), [" ", " ", ""]),
        drawn(&labelled(&empty), ["", ",", ""]),
        drawn(&labelled(&empty), ["\"", "\",\"", "\""]),
        drawn(&turned, ["", " ", ""]),
        framed.replace('|', "│").replace('-', "─").replace('+', "┼"),
        framed,
        format!("{rule}{}{}\n", String::from_iter(on_the_right), labelled(&spaces)[0].join("   ")),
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
    let titles = ["", "Puzzle\n", "# Queens\n\n", "Solution 1\n-----\n", "八皇后\n", "Échiquier du 1/2/2024, 09:05\n"];
    let footers = ["", "\n", "\nFound 92 solutions\n", "\n\nPress any key to continue . . .\n", "\nTime: 0.5 s"];
    (prop::sample::select(titles.to_vec()), prop::sample::select(footers.to_vec()))
}

/// Whether the only marks of a board are barred squares that form a solution.
fn could_be_queens(board: &Board) -> bool {
    let mut other = Board::new(board.size()).unwrap();
    board.blocked().for_each(|square| other.place(square).unwrap());
    board.queens().len() == 0 && board.blocked().len() == board.size() && other.conflicts().is_empty()
}

/// Lines that say more than the board does, about a row and a column from 1 at the top left.
fn statements(size: usize, row: usize, column: usize) -> Vec<String> {
    let (square, other) = (Square::new(column - 1, size - row), size + 1);
    let lines = format!(
        "Blocked cells: {square}|Q{square}|1. Dx{square}+|Dame auf {square}|Ферзь на {square}|皇后在{square}|{square}|\
         Queen: ({row},{column})|{row} {column}|Zeile {row}, Spalte {column}|第{row}行第{column}列|r{row}c{column}|\
         x={column} y={row}|Fila: {row}\nColumna: {column}|board[{row}][{column}] = barred|Row {row} is barred|\
         n = {other}|Size: {other}|{other}x{other}|{size} × {other} board|The {other}-Queens puzzle|variant: semi"
    );
    lines.split('|').map(String::from).collect()
}

/// The signs for a queen, a barred square and a free one, as other programs have them.
const CONVENTIONS: [[&str; 3]; 8] = [
    ["O", "X", "."],
    ["Q", "X", "-"],
    ["Q", ".", "*"],
    ["Q", ".", "#"],
    ["2", "0", "1"],
    ["1", "2", "0"],
    ["♕", "■", "□"],
    ["@", "x", "o"],
];

proptest! {
    #![proptest_config(seeded::cases(64))]

    #[test]
    fn any_style_and_text_gives_the_right_count_or_a_refusal(
        (size, queens, mut blocked) in puzzles(4).prop_filter("the oracle is slow", |puzzle| puzzle.0 <= 8),
        (title, footer) in captions(),
        [row, column, statement, solution]: [prop::sample::Index; 4],
    ) {
        blocked.retain(|square| !queens.contains(square));
        let (barred, board) = (board(size, &[], &blocked), board(size, &queens, &blocked));
        // The last row is left out, since `8 8` above a board is its size.
        let statements = statements(size, row.index(size - 1) + 1, column.index(size) + 1);
        let statement = statement.get(&statements);
        for text in drawings(&board) {
            let plain = read(&format!("{title}N = {size}\n{text}{footer}"));
            prop_assert!(plain.is_ok() || could_be_queens(&board), "{:?}\n{}", plain, text);
            prop_assert!(plain.iter().all(|it| count(it) == count(&board)), "\n{}", text);
            for text in [format!("{title}{statement}\n{text}{footer}"), format!("{title}{text}\n{statement}{footer}")] {
                prop_assert!(read(&text).is_err_and(|message| message.starts_with("line ")), "\n{}", text);
            }
        }
        let solutions = oracle::solutions(Board::new(size)?.problem());
        let solved = self::board(size, &Vec::from_iter(solution.get(&solutions).iter().copied().enumerate()), &[]);
        let marked = ["X", "x", "*", "#"].map(|queen| (&solved, [queen, "!", "."]));
        // A rule of dashes is a row where they are signs.
        let title = title.replace('-', "=");
        let others = CONVENTIONS.into_iter().flat_map(|signs| [(&board, signs), (&barred, signs)]);
        for (board, signs @ [queen, barred, free]) in others.chain(marked) {
            for form in [["", "", ""], ["", " ", ""], ["", ",", ""], ["| ", " | ", " |"], ["[", ", ", "]"]] {
                let text = format!("{title}{}{footer}", drawn(&cells(board, signs), form));
                let is_mostly_free = 2 * (board.queens().len() + board.blocked().len()) < size * size;
                prop_assert!(!is_mostly_free || read(&text).iter().all(|it| count(it) == count(board)), "\n{}", text);
                let stated = read_with(&text, &format!("queen={queen} barred={barred} free={free}"));
                prop_assert_eq!(stated.as_ref(), Ok(board), "\n{}", text);
            }
        }
    }

    #[test]
    fn drawings_read_back((size, queens, mut blocked) in puzzles(4), (title, footer) in captions()) {
        blocked.retain(|square| !queens.contains(square));
        let board = board(size, &queens, &blocked);
        prop_assume!(!could_be_queens(&board));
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
        let floats = drawn(&cells(&board, ["1.", "", "0.0"]), ["", " ", ""]);
        for text in matrices.into_iter().chain([array, floats, fen(&board), fen(&board) + " w - - 0 1"]) {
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
        prop_assume!(size != 2);
        let from_0 = Vec::from_iter(columns.iter().map(|column| (column - 1).to_string()));
        let tuple = format!("({}{})", from_0.join(", "), if size == 1 { "," } else { "" });
        let board = board(size, &Vec::from_iter(columns.iter().map(|column| column - 1).enumerate()), &[]);
        let rows = Vec::from_iter(cells(&board, ["Q", "", "."]).iter().map(|row| row.concat()));
        let object = format!(r#"{{"n":{size},"columns":{columns:?},"board":{rows:?}}}"#);
        for text in [Vec::from_iter(columns.iter().map(usize::to_string)).join(" "), format!("```json\n{object}\n```"), object, tuple] {
            prop_assert_eq!(read(&text), Ok(board.clone()), "\n{}", text);
        }
    }

    #[test]
    fn a_displayed_board_reads_back((size, queens, blocked) in puzzles(1)) {
        let board = board(size, &queens, &blocked);
        let from_journal = Board::of(Problem::from_allowed(board.problem().allowed())?);
        for board in [board, from_journal, Board::new(0)?, self::board(4, &[], &[(0, 1), (1, 3), (2, 0), (3, 2)])] {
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
        ("*Q**\n****\n****\n****", "line 1: * or # covers most"),
        ("xQxx\nxxxx\nxxxx\nxxxx", "line 1: no square is free"),
        (".X..\n...X\nX...\n..X.", "line 1: the barred squares form a solution"),
        (".X..\n....\n....\n....\nX = queen", "line 5: this could say what a sign means"),
        ("4\n1 1 0 1\n1 1 1 1\n0 1 1 1\n1 1 1 1", "line 2: the matrix has more ones than rows"),
        ("X = free\n.QXX\nXXXX\nXX.X\nXXXX", "line 1: this could say what a sign means"),
        ("1 = blocked\n0100\n0000\n0000\n0000", "line 1: this could say what a sign means"),
        ("0100\n0000\n0000\n0000\n(1: Wand)", "line 5: this could say what a sign means"),
        ("[[], [\"Q\"], [], []]", "line 1: the grid that starts here is not square"),
        ("[],", "line 1: blanks could be"),
        ("1 3\t2 4", "line 1: there is no board here"),
        ("2\n0 0\n1 1", "line 2: these numbers could be squares"),
        ("1\n2 2", "line 1: there is no board here"),
        ("One queen stands at\n2, 1", "line 1: there is no board here"),
        ("[(1, 3), (0, 2)]", "line 1: there is no board here"),
        ("1,3 0,2", "line 1: there is no board here"),
        ("That is all\n.", "line 1: this could be another board"),
        ("Puzzle,,,,\n,,,,\n,,Q,,\n,,,,\n,,,,\n,,,,X", "line 2: blanks could be"),
        (".,,,\n,,,\n,,,\n,,,", "line 1: blanks could be"),
        (&format!("6\n{GRID}"), "line 1: this states a size"),
        (&format!("8 queens\n{GRID}"), "line 1: this states a size"),
        (&format!("3 Queens\n{GRID}"), "line 1: this states a size"),
        (".O..\n....\n...O\n....", "line 1, column 2: unknown character 'O'"),
        (&format!("Number of queens: 6\nboardSize = 5\n{GRID}"), "line 1: this states a size"),
        (&format!("Number of queens: 5\nboardSize = 6\n{GRID}"), "line 2: this states a size"),
        (",,Q,", "line 1: the grid that starts here is not square"),
        ("\n\tQ\n\n\n", "line 2: blanks could be"),
        ("K,,,\n,,K,\n,,,X\n,,,K", "line 1, column 1: unknown character 'K'"),
        (",Q,,,\n,,,,\n,,,,\n,,,,", "line 1: the grid that starts here is not square: it is 4 high and 5 wide"),
        ("4 . . . .\n3 . Q . .\n1 . . . .\n2 . . . .", "line 1: the labels of the rows"),
        (&format!("{GRID}a b c d"), "line 6: this could be another board"),
        (&format!("{GRID}..?.."), "line 6: this could be another board"),
        (&format!("{GRID}5/5/5/5/Q4"), "line 1: this could be another board"),
        (&format!("{GRID}Blocked: a3, b2"), "line 6: this could name a square"),
        (&format!("Queens on c5 and a1\n{GRID}"), "line 1: this could name a square"),
        ("4/4/4/4\nb1 is barred", "line 2: this could name a square"),
        ("1 2 3 4\n- - - -\n- Q - -\n- - - -\n- - - -", "line 3, column 1: unknown character '-'"),
        ("2 4 1 3\no Q o o", "line 2: this could be another board"),
        ("4/4/4/4\n4/4/4/Q3", "line 2: this could be another board"),
        ("2 4 1 3\n3 1 4 2", "line 2: this could be another board"),
        ("{\"columns\":[1]}\n{\"columns\":[1]}", "line 2: trailing characters"),
    ] {
        assert_refused(text, message);
    }
}

#[test]
fn a_breach_of_a_notation_is_named() {
    for (text, message) in [
        ("4/4/K3/4", "line 1: a rank of FEN may hold only queens"),
        ("4/4/Q4/4", "line 1: row 3 has a length of 5"),
        ("4/4/4/4 moves a1", "line 1: only the fields of FEN"),
        ("1 4 0 2", "line 1: there is no board here; draw one, list each column of a solution once"),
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
        assert_refused(text, message);
    }
}

#[test]
fn plain_text_is_skipped() {
    let expected = Ok(board(5, &[(0, 2)], &[(2, 0), (4, 4)]));
    let captions = "blocks = X|letting n queens stand|1/2/2024|2024-03-05T01:02:03|Q = queen, X = barred|Nauck, 1850|\
        A superb seminar|Solution 2 of 4|Exercise 3.5|A puzzle for 5 queens, no. 2|4 queens to place|Size: 5x5|N=5|\
        Found 2 solutions in 3 ms|Total: 14,200|Sheet1|Решение 1|**********|=== Board ===|sep=,|1850|OEIS A000170|\
        real 0m0.003s|Time: 0.003|Solutions: 32|LeetCode 51|A board with 1 queen|Size of the board: 5";
    for caption in captions.split('|') {
        assert_eq!(read(&format!("{caption}\n{GRID}")), expected, "{caption}");
        assert_eq!(read(&format!("{GRID}{caption}")), expected, "{caption}");
    }
    assert_eq!(read(&format!("5 5\n{GRID}10")), expected);
    assert_eq!(read("4\n2 4 1 3"), Ok(board(4, &[(0, 1), (1, 3), (2, 0), (3, 2)], &[])));
}

#[test]
fn text_that_could_state_a_constraint_is_refused() {
    let squares = "Queen on c5|Qc3|At [c][3]|Also c-3|Spalte c, Zeile 3|Dame: ３，３|Ферзь: с3|Queen at 9, 9|Qd1-c2|\
        Taken: 3c|Blocked_c3|queenAtC3|Blocked: 3.2|Dame auf 3.2|Blocked: c.3|Blocked: 3,c|column3 barred|Not the 3rd row";
    for line in squares.split('|') {
        assert_refused(&format!("{GRID}{line}"), "line 6: this could name a square");
    }
    for line in "9✕9|9-by-9|board9x9|Size of the board: 9|width=9|9–Queens|9-queen problem|nQueens(9)".split('|') {
        assert_refused(&format!("{line}\n{GRID}"), "line 1: this states a size");
    }
    assert_refused(&format!("isToroidal: true\n{GRID}"), "line 1: this names a variant");
    for variant in Variant::ALL.iter().filter(|&&variant| variant != Variant::Queens) {
        for name in [variant.name(), variant.title(), &variant.name().to_uppercase()] {
            assert_refused(&format!("Piece: {name}\n{GRID}"), "line 1: this names a variant");
        }
    }
}

#[test]
fn stated_signs_replace_the_usual_ones_of_their_kind() {
    let expected = Ok(board(4, &[(0, 1)], &[(3, 0)]));
    for (text, signs) in [
        (".O..\n....\n....\nX...", "queen=O"),
        (".X..\n....\n....\n#...", "Queen=X"),
        ("1 = queen\n0100\n0000\n0000\n2000", "barred=2"),
        (".Q.#\n#.#.\n.#.#\nX.#.", "free=.#"),
        ("4 - Q - -\n3 - - - -\n2 - - - -\n1 X - - -\n  a b c d", "free=-"),
        ("*Q**\n****\n****\n.***", "free=*,barred=."),
    ] {
        assert_eq!(read_with(text, signs), expected, "{signs}");
    }
    assert_eq!(read_with(".X..\n...X\nX...\n..X.", "barred=X").map(|it| it.blocked().len()), Ok(4));
    assert!(read_with("*Q**\n****\n****\n.***", "free=*").is_err_and(|it| it.contains("unknown character '.'")));
    for signs in ["", "O", "queen=", "rook=R", "queen=O free=O", "free=|", "free=' '"] {
        assert!(signs.parse::<Signs>().is_err_and(|it| it.to_string().contains("state signs as in")), "{signs}");
    }
}

#[test]
fn the_longest_files_are_refused() {
    for unit in [".", ".\n", ",\n", "Q,", "[", "1 ", "1/", "%*\n", "*\n", "block(1..32,1..32)."] {
        let text = unit.repeat(MAX_BOARD_BYTES as usize / unit.len());
        assert!(read(&text).is_err_and(|message| message.len() < 300), "{unit:?}");
    }
}
