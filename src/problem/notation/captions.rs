//! Checks the text around a board. It is never interpreted: a line is skipped, or refused by its form.

use regex_lite::Match;

use super::text::{self, Line, Pattern, marks, pattern, words};
use crate::error::GridError;
use crate::problem::board::Board;

static CAMEL_CASE: Pattern = pattern!("([a-z])([A-Z])");
static SIZES: [Pattern; 3] = [
    pattern!(r"(\d+)[ -]*(?:x|\*|by)[ -]*(\d+)"),
    pattern!(r#"(?:\bn["' ]*(?:[=:]|is )|(?:size|width|\border|dimensions?)(?: of[ a-z]*)?\W*(?:is )?) *(\d+)"#),
    pattern!(r"\b(\d+)-?queen|queens\((\d+)\)"),
];
static QUEENS: Pattern = pattern!(r"\b(\d+) queens|queens *[:=] *(\d+) *$");
/// Numbers that are no coordinates: dates, times of day, durations, long fractions, `1 of 4` and `Figure 2.1`.
static MEASURES: Pattern = pattern!(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})([t ]\d\d?:\d\d(:\d\d)?)?|\d\d?:(\d\d:\d\d|0\d)",
    r"|\b(\d+m)?\d+(\.\d+)? ?(ms|s|secs?|seconds?)\b|\d+\.(0\d|\d{3})\d*|\bof \d+",
    r"|\b(exercise|example|fig\.|figure|section|version) \d+\.\d+",
);
static VARIANTS: Pattern = pattern!(r"\b(semi|super)(queens?)?\b|\btorus|\btoroidal");
/// `c6`, `Qxc6`, `r3c3`; `c 6`; `6c`; `9, 9`; `row 3`; and labels that are not the board's.
static SQUARES: Pattern = pattern!(
    r"\b[a-z]{1,3}[0-3]?\d(\D|$)|\b[a-z]([^\w.]{1,3}|\.)[0-3]?\d\b|\b\d\d?[,;/-]?[a-h]\b|\b\d\d?[ ,;]+\d\d?\b",
    r"|\b(row|col|column|rank|diagonal)s?(\W*\d\d?|\W+[b-h])\b|\d(st|nd|rd|th) (row|col|rank)|abcd|dcba",
);
/// A line that opens with a square or a move, which is no row.
static MOVE: Pattern = pattern!(r"^\W*[a-z]{1,3}[0-3]?\d(\W|$)");
/// A number, or a lone letter that could name a file.
static COORDINATES: Pattern = pattern!(r"(\d+)|(?:^| )(?:[b-h] |[a-h](?:[,;]|$))");
/// The end of `row: 3`, which the next line may make a pair of.
static VALUE: Pattern = pattern!(r"(?:^|[:=])\W*(\d\d?)\W*$");
/// A barred sign that the text speaks of, as in `X = queen`.
pub(super) static BARRED_LEGEND: Pattern = pattern!(r#"\bx\b|[*#]["' ]*([=:)]|is |marks |means )|["'(=][ ]?[*#]"#);
/// Likewise a digit of a matrix, as in `1 = blocked`.
pub(super) static MATRIX_LEGEND: Pattern = pattern!(r#"\b[01]["' ]*(=|marks |means )|(^|\()\W*[01] *(:|- |is )"#);

const SIZE: &str = "this states a size that is not the board's; mend the line or the board";
const VARIANT: &str = "this names a variant, which a file cannot set; remove the line, and pass --variant";
const SQUARE: &str = "this could name a square, but text around a board is not read; remove the line, and draw the \
    square or pass it with --queens or --blocked";
const ROW: &str = "this could be another board, a row or labels that do not fit this one; mend or remove the line";
const SIGN: &str =
    "this could say what a sign means; remove the line, or choose as in --signs barred=X, queen=X or queen=1";

/// Refuses any line that could say something of the board. `legend` is the form of one that could explain its signs.
pub(super) fn check(above: &[Line], below: &[Line], board: &Board, legend: Option<&Pattern>) -> Result<(), GridError> {
    let (size, mut last_value) = (board.size(), None);
    for (index, line) in above.iter().chain(below).enumerate() {
        let refusal = |cause| Err(GridError::Ambiguous { line: line.number, cause });
        let is_above = index < above.len();
        let is_size_line = is_above && words(line.text).all(|word| word.parse() == Ok(size));
        if text::is_rule(line.text) || text::is_banner(line.text) || is_size_line {
            continue;
        }
        let folded = String::from_iter(CAMEL_CASE.replace_all(line.text, "$1 $2").chars().map(fold));
        let Some(rest) = without_sizes(folded, board) else { return refusal(SIZE) };
        let rest = MEASURES.replace_all(&rest, " ");
        let on_board = |digits: &str| digits.len() <= 2 && digits.parse().is_ok_and(|number: usize| number <= size);
        let found =
            Vec::from_iter(COORDINATES.captures_iter(&rest).map(|it| it.get(1).map(|it| on_board(it.as_str()))));
        let is_pair = found.contains(&Some(true)) && found.iter().filter(|&&it| it != Some(false)).count() > 1;
        let is_value = VALUE.captures(&rest).is_some_and(|it| on_board(&it[1]));
        let ends_pair = is_value && last_value.replace(line.number) == Some(line.number - 1);
        let is_number = words(&rest).count() == 1 && marks(&rest).all(|c| c.is_ascii_digit());
        let is_name = is_number && rest.contains(|c| ('2'..='9').contains(&c)) || MOVE.is_match(&rest);
        if is_number && is_above && marks(line.text).count() <= 2 {
            return refusal(SIZE);
        } else if VARIANTS.is_match(&rest) {
            return refusal(VARIANT);
        } else if !is_name && is_like_row(line.text, &rest, size) {
            return refusal(ROW);
        } else if SQUARES.is_match(&rest) || is_pair || ends_pair {
            return refusal(SQUARE);
        } else if legend.is_some_and(|legend| legend.is_match(&rest)) {
            return refusal(SIGN);
        }
    }
    Ok(())
}

/// The ASCII character that has this one's place in the forms above, so that they hold in any alphabet.
fn fold(character: char) -> char {
    match character {
        '_' | '\t' => ' ',
        '×' | '✕' | '✖' | 'х' => 'x',
        '‐'..='―' => '-',
        '\0'..='~' => character.to_ascii_lowercase(),
        '！'..='～' => fold(char::from((u32::from(character) - u32::from('！')) as u8 + b'!')),
        _ if character.is_numeric() => '1',
        _ if character.is_lowercase() || character.is_uppercase() || character == char::REPLACEMENT_CHARACTER => 'z',
        _ => character,
    }
}

/// The text without the sizes that it states, unless one is wrong. `2 queens` may count those placed, or to place.
fn without_sizes(text: String, board: &Board) -> Option<String> {
    let (size, placed) = (board.size(), board.queens().len());
    let counts = [size, placed, size.saturating_sub(placed)];
    let mut forms = SIZES.iter().map(|form| (form, [size; 3])).chain([(&QUEENS, counts)]);
    forms.try_fold(text, |text, (form, allowed)| {
        let is_allowed = |number: Match| number.as_str().parse().is_ok_and(|number| allowed.contains(&number));
        let agrees = form.captures_iter(&text).all(|found| found.iter().skip(1).flatten().all(is_allowed));
        agrees.then(|| form.replace_all(&text, " ").into_owned())
    })
}

/// Whether a line is a row in whatever signs, or holds one beside its words. Prose around one lone sign is no board.
fn is_like_row(text: &str, rest: &str, size: usize) -> bool {
    static ROW: Pattern = pattern!(r"(?:^|[ :])((?:[.Qq♕♛Xx#*_·][ ,;|\t]*)+)(?:$|[^\w])");
    if !text::is_prose(text) {
        return marks(rest).count() >= size.clamp(1, 4)
            || rest.contains(|c: char| c.is_alphabetic() || "♕♛".contains(c));
    }
    let is_row =
        |run: &str| marks(run).count() >= size.max(4) && run.contains('.') && run.contains(['Q', 'q', 'X', 'x']);
    size == 1 || ROW.captures_iter(text).any(|found| is_row(&found[1]))
}
