//! Reads the parameter files of CSPLib's problems 79 (completion, and excluded diagonals) and 80 (blocked queens).
//!
//! | Parameter | Meaning, with the first row at the top |
//! |---|---|
//! | `n` | The size |
//! | `init` | Queens as `[row, column]`, from 0 |
//! | `blocks` | Barred squares as `[row, column]`, from 1 |
//! | `diags`, `numdiags` | `[d, 1]` bars row + column = d, and `[d, 0]` bars row - column + n - 1 = d, from 0 |

use std::collections::BTreeMap;

use super::text::Line;
use super::tokens::Tokens;
use crate::error::{GridError, Result};
use crate::problem::board::Board;
use crate::terms::Square;

const NUMBERS: [&str; 2] = ["n", "numdiags"];
const LISTS: [&str; 3] = ["init", "blocks", "diags"];
const COMMENT: char = '$';

struct Pair {
    line: usize,
    values: [usize; 2],
}

/// `n = 8` with no other statement is not enough, since it is also a usual title.
pub(super) fn is_parameter_file(lines: &[Line]) -> bool {
    lines.iter().any(|&line| {
        let mut tokens = Tokens::new([line], COMMENT);
        let has_keyword = tokens.take("letting");
        let is_list = LISTS.iter().any(|name| tokens.take(name));
        let is_given = (is_list || has_keyword && tokens.take("n")) && (tokens.take("=") || tokens.take("be"));
        is_given && (has_keyword || tokens.take("[") || tokens.is_empty())
    })
}

pub(super) fn read(lines: &[Line]) -> Result<Board> {
    let is_header = |line: &Line| line.words().next() == Some("language") && line.words().count() <= 3;
    let mut tokens = Tokens::new(lines.iter().copied().filter(|line| !is_header(line)), COMMENT);
    let first_line = tokens.line();
    let (mut numbers, mut lists) = (BTreeMap::new(), BTreeMap::new());
    while !tokens.is_empty() {
        let line = tokens.line();
        tokens.take("letting");
        let name = NUMBERS.into_iter().chain(LISTS).find(|name| tokens.take(name));
        let name = name.ok_or_else(|| tokens.unexpected("n, init, blocks, numdiags or diags"))?;
        if !tokens.take("be") {
            tokens.expect("=")?;
        }
        let is_repeated = if LISTS.contains(&name) {
            lists.insert(name, pairs(&mut tokens)?).is_some()
        } else {
            numbers.insert(name, (line, tokens.number()?)).is_some()
        };
        if is_repeated {
            return Err(GridError::malformed(line, format!("{name} is given twice; a file must hold one board")).into());
        }
        tokens.take(";");
    }
    let diagonals = lists.get("diags").map_or(0, Vec::len);
    if let Some((line, stated)) = numbers.get("numdiags").filter(|(_, stated)| *stated != diagonals) {
        return Err(GridError::malformed(*line, format!("numdiags is {stated}, but diags lists {diagonals}")).into());
    }
    let (_, size) = numbers.get("n").ok_or_else(|| GridError::malformed(first_line, "the size n is not given"))?;
    let mut board = Board::new(*size)?;
    for (name, pairs) in lists {
        pairs.iter().try_for_each(|pair| apply(&mut board, name, pair))?;
    }
    Ok(board)
}

fn pairs(tokens: &mut Tokens) -> Result<Vec<Pair>, GridError> {
    let mut pairs = Vec::new();
    tokens.expect("[")?;
    while !tokens.take("]") {
        let line = tokens.line();
        tokens.expect("[")?;
        let first = tokens.number()?;
        tokens.expect(",")?;
        pairs.push(Pair { line, values: [first, tokens.number()?] });
        tokens.expect("]")?;
        if !tokens.take(",") {
            tokens.expect("]")?;
            break;
        }
    }
    Ok(pairs)
}

fn apply(board: &mut Board, list: &str, pair: &Pair) -> Result<()> {
    let size = board.size();
    let is_named = |row: usize, column: usize| match (list, pair.values) {
        ("init", square) => square == [row, column],
        ("blocks", square) => square == [row + 1, column + 1],
        (_, diagonal) => diagonal == [row + column, 1] || diagonal == [row + size - 1 - column, 0],
    };
    let all = (0..size).flat_map(|row| (0..size).map(move |column| (row, column)));
    let named = all.filter(|&(row, column)| is_named(row, column));
    let squares = Vec::from_iter(named.map(|(row, column)| Square::new(column, size - 1 - row)));
    if squares.is_empty() {
        let origin = usize::from(list == "blocks");
        let cause = format!("{:?} is off the {size} by {size} board: {list} counts from {origin}", pair.values);
        return Err(GridError::malformed(pair.line, cause).into());
    }
    squares.into_iter().try_for_each(|square| if list == "init" { board.place(square) } else { board.block(square) })
}
