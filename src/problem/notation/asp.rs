//! Reads the facts of the ASP competitions' Blocked N-Queens: `num(1..8). block(2,3).`
//!
//! `num` lists the rows, and `block(row,column)` bars a square. Both count from 1, and row 1 is the top.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::text::{self, Line};
use super::tokens::Tokens;
use crate::error::{GridError, Result};
use crate::problem::board::Board;
use crate::terms::{MAX_SIZE, Square};

pub(super) fn is_fact(line: Line) -> bool {
    let text = line.text.split_once("*%").map_or(line.text, |(_, after_comment)| after_comment);
    let starts = [line, Line { text, ..line }];
    starts.into_iter().any(|line| {
        let mut tokens = Tokens::new([line], '%');
        (tokens.take("num") || tokens.take("block")) && tokens.take("(") && tokens.number().is_ok()
    })
}

pub(super) fn read(text: &str) -> Result<Board> {
    let text = without_block_comments(text)?;
    let mut tokens = Tokens::new(text::lines(&text), '%');
    let (mut numbers, mut blocks, mut last_num) = (BTreeSet::new(), Vec::new(), tokens.line());
    while !tokens.is_empty() {
        let line = tokens.line();
        if tokens.take("num") {
            tokens.expect("(")?;
            numbers.extend(interval(&mut tokens)?);
            last_num = line;
        } else if tokens.take("block") {
            tokens.expect("(")?;
            let rows = interval(&mut tokens)?;
            tokens.expect(",")?;
            blocks.push((line, rows, interval(&mut tokens)?));
        } else {
            return Err(tokens.unexpected("a num or block fact").into());
        }
        tokens.expect(")")?;
        tokens.expect(".")?;
    }
    let size = numbers.last().copied().unwrap_or(1);
    if let Some(missing) = (1..=size).find(|number| !numbers.contains(number)) {
        let cause = format!("num({missing}) is missing: num must list every row, as in num(1..8)");
        return Err(GridError::malformed(last_num, cause).into());
    }
    let mut board = Board::new(size)?;
    for (line, rows, columns) in blocks {
        if *rows.end().max(columns.end()) > size {
            let cause = format!("block({},{}) is off the {size} by {size} board", rows.end(), columns.end());
            return Err(GridError::malformed(line, cause).into());
        }
        for row in rows {
            columns.clone().try_for_each(|column| board.block(Square::new(column - 1, size - row)))?;
        }
    }
    Ok(board)
}

/// A number or a range of them, within the largest board.
fn interval(tokens: &mut Tokens) -> Result<RangeInclusive<usize>, GridError> {
    let (line, first) = (tokens.line(), tokens.number()?);
    let last = if tokens.take("..") { tokens.number()? } else { first };
    if let Some(outside) = [first, last].into_iter().find(|number| !(1..=MAX_SIZE).contains(number)) {
        return Err(GridError::malformed(line, format!("a row or column must be from 1 to {MAX_SIZE}, not {outside}")));
    }
    if first > last {
        return Err(GridError::malformed(line, format!("the interval {first}..{last} is empty")));
    }
    Ok(first..=last)
}

/// The text with only the line ends left of each `%* comment *%`.
fn without_block_comments(mut text: &str) -> Result<String, GridError> {
    let mut kept = String::new();
    while let Some((code, comment)) = text.split_once('%') {
        kept.push_str(code);
        if let Some(comment) = comment.strip_prefix('*') {
            let unclosed = || GridError::malformed(kept.matches('\n').count() + 1, "this comment has no closing *%");
            let (comment, rest) = comment.split_once("*%").ok_or_else(unclosed)?;
            kept.extend([" "].into_iter().chain(comment.matches('\n')));
            text = rest;
        } else {
            text = comment.trim_start_matches(|c| c != '\n');
        }
    }
    Ok(kept + text)
}
