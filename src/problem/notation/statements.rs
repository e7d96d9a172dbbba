//! Reads the notations that are small languages: the parameters of CSPLib's problems 79 and 80, and the facts of the
//! ASP competitions' Blocked N-Queens. In both, the first row is the top.
//!
//! ```text
//! parameter = ["letting"] name ("=" | "be") (number | "[" {"[" number "," number "]" [","]} "]") [";"]
//! fact      = ("num(" interval | "block(" interval "," interval) ")."
//! interval  = number [".." number]
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::text::{Line, Pattern, pattern};
use crate::error::{GridError, Result};
use crate::problem::board::Board;
use crate::types::{MAX_SIZE, Square};

const NUMBERS: [&str; 2] = ["n", "numdiags"];
const LISTS: [&str; 3] = ["init", "blocks", "diags"];

/// The board, if the text has a statement of either language. `n = 8` alone is none, since it is also a usual title.
pub(super) fn read(text: &str) -> Option<Result<Board>> {
    let text = text.to_ascii_lowercase();
    let tokens = Tokens::new(&text);
    let reader = tokens.rest.windows(3).rev().find_map(|it| match [it[2].text, it[1].text, it[0].text] {
        ["num" | "block", "(", first] if first.parse::<usize>().is_ok() => Some(facts as fn(_) -> _),
        ["letting", "n", "=" | "be"] | ["init" | "blocks" | "diags", "=" | "be", "["] => Some(parameters as fn(_) -> _),
        _ => None,
    })?;
    Some(reader(tokens))
}

fn parameters(mut tokens: Tokens) -> Result<Board> {
    let (first_line, mut numbers, mut lists) = (tokens.line(), BTreeMap::new(), BTreeMap::new());
    while !tokens.rest.is_empty() {
        let line = tokens.line();
        tokens.take("letting");
        let name = NUMBERS.into_iter().chain(LISTS).find(|name| tokens.take(name));
        let name = name.ok_or_else(|| tokens.unexpected("n, init, blocks, numdiags or diags"))?;
        if !tokens.take("be") {
            tokens.expect("=")?;
        }
        let is_repeated = match LISTS.contains(&name) {
            true => lists.insert(name, tokens.pairs()?).is_some(),
            false => numbers.insert(name, (line, tokens.number()?)).is_some(),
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
    let &(_, size) = numbers.get("n").ok_or_else(|| GridError::malformed(first_line, "the size n is not given"))?;
    let mut board = Board::new(size)?;
    for (&list, &(line, pair)) in lists.iter().flat_map(|(list, pairs)| pairs.iter().map(move |pair| (list, pair))) {
        let origin = usize::from(list == "blocks");
        let column = |row: usize| match (list, pair) {
            ("diags", [sum, 1]) => sum.checked_sub(row),
            ("diags", [difference, 0]) => (row + size - 1).checked_sub(difference),
            _ => pair[1].checked_sub(origin).filter(|_| list != "diags" && pair[0] == row + origin),
        };
        let square = |row| Some(Square::new(column(row).filter(|&column| column < size)?, size - 1 - row));
        if !(0..size).any(|row| square(row).is_some()) {
            let cause = format!("{pair:?} is off the {size} by {size} board: {list} counts from {origin}");
            return Err(GridError::malformed(line, cause).into());
        }
        let mark = if list == "init" { Board::place } else { Board::block };
        (0..size).filter_map(square).try_for_each(|square| mark(&mut board, square))?;
    }
    Ok(board)
}

fn facts(mut tokens: Tokens) -> Result<Board> {
    // Each barred square keeps the line of a fact that names it.
    let (mut numbers, mut barred, mut last_num) = (BTreeSet::new(), [[None; MAX_SIZE]; MAX_SIZE], tokens.line());
    while !tokens.rest.is_empty() {
        let line = tokens.line();
        if tokens.take("num") {
            numbers.extend(tokens.interval_after("(")?);
            last_num = line;
        } else if tokens.take("block") {
            let (rows, columns) = (tokens.interval_after("(")?, tokens.interval_after(",")?);
            barred[rows].iter_mut().for_each(|row| row[columns.clone()].fill(Some(line)));
        } else {
            return Err(tokens.unexpected("a num or block fact").into());
        }
        tokens.expect(")")?;
        tokens.expect(".")?;
    }
    let size = numbers.last().map_or(1, |last| last + 1);
    if let Some(missing) = (0..size).find(|number| !numbers.contains(number)) {
        let cause = format!("num({}) is missing: num must list every row, as in num(1..8)", missing + 1);
        return Err(GridError::malformed(last_num, cause).into());
    }
    let mut board = Board::new(size)?;
    for (row, column) in (0..MAX_SIZE * MAX_SIZE).map(|index| (index / MAX_SIZE, index % MAX_SIZE)) {
        let Some(line) = barred[row][column] else { continue };
        if row.max(column) >= size {
            let cause = format!("block({},{}) is off the {size} by {size} board", row + 1, column + 1);
            return Err(GridError::malformed(line, cause).into());
        }
        board.block(Square::new(column, size - 1 - row))?;
    }
    Ok(board)
}

/// Words, numbers and signs, without comments and the line that names the language.
struct Tokens<'a> {
    /// The next one last.
    rest: Vec<Line<'a>>,
    last_line: usize,
}

impl<'a> Tokens<'a> {
    fn new(text: &'a str) -> Self {
        static TOKEN: Pattern = pattern!(r"%\*(?s:.*?)(\*%|\z)|[%$].*|language +essence'?[ \d.]*|\w+|\.\.|\S|\n");
        let (mut rest, mut number) = (Vec::new(), 1);
        for text in TOKEN.find_iter(text).map(|found| found.as_str()) {
            let is_unclosed = text.strip_prefix("%*").is_some_and(|comment| !comment.ends_with("*%"));
            if is_unclosed || !text.starts_with(['%', '$', '\n']) && !text.starts_with("language ") {
                rest.push(Line { number, text });
            }
            number += text.matches('\n').count();
        }
        rest.reverse();
        Self { last_line: rest.first().map_or(1, |token| token.number), rest }
    }

    /// The line of the next token.
    fn line(&self) -> usize {
        self.rest.last().map_or(self.last_line, |token| token.number)
    }

    /// Takes the next token if it is this one.
    fn take(&mut self, wanted: &str) -> bool {
        self.rest.pop_if(|token| token.text == wanted).is_some()
    }

    fn expect(&mut self, wanted: &str) -> Result<(), GridError> {
        if self.take(wanted) { Ok(()) } else { Err(self.unexpected(&format!("{wanted:?}"))) }
    }

    fn number(&mut self) -> Result<usize, GridError> {
        let number = self.rest.last().and_then(|token| token.text.parse().ok());
        number.ok_or_else(|| self.unexpected("a small whole number")).inspect(|_| _ = self.rest.pop())
    }

    /// A list of pairs, each with its line.
    fn pairs(&mut self) -> Result<Vec<(usize, [usize; 2])>, GridError> {
        let mut pairs = Vec::new();
        self.expect("[")?;
        while !self.take("]") {
            let mut after = |sign| self.expect(sign).and_then(|()| self.number());
            let pair = [after("[")?, after(",")?];
            pairs.push((self.line(), pair));
            self.expect("]")?;
            self.take(",");
        }
        Ok(pairs)
    }

    /// Rows or columns of the largest board, which are written from 1 and returned from 0.
    fn interval_after(&mut self, sign: &str) -> Result<RangeInclusive<usize>, GridError> {
        self.expect(sign)?;
        let (line, first) = (self.line(), self.number()?);
        let last = if self.take("..") { self.number()? } else { first };
        if first == 0 || first > last || last > MAX_SIZE {
            let cause = format!("rows and columns run upwards, from 1 to at most {MAX_SIZE}");
            return Err(GridError::malformed(line, cause));
        }
        Ok(first - 1..=last - 1)
    }

    /// The error for the next token, where something else was due.
    fn unexpected(&self, wanted: &str) -> GridError {
        let found = self.rest.last().map_or("the end of the file".into(), |token| format!("\"{:.24}\"", token.text));
        GridError::malformed(self.line(), format!("expected {wanted}, but found {found}"))
    }
}
