//! Checks the labels of ranks and files, and turns the drawing so that each square is where they name it.

use crate::error::GridError;
use crate::problem::notation::rows::Row;
use crate::problem::notation::text::Line;
use crate::terms::Square;

enum Files {
    /// The files that letters name, from 0.
    Letters(Vec<usize>),
    /// This many numbers in order, which name no squares.
    Numbers(usize),
}

impl Files {
    /// The labels on a line, perhaps after a heading for the ranks.
    fn of(line: Line) -> Option<Self> {
        let mut words = Vec::from_iter(line.words().map(str::to_ascii_lowercase));
        if let [word] = &words[..]
            && (word.starts_with("abc") || word.ends_with("cba"))
            && word.as_bytes().windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1)
        {
            words = word.chars().map(String::from).collect();
        }
        let labels = |words: &[String]| Self::letters(words).or_else(|| Self::numbers(words));
        labels(&words).or_else(|| labels(words.get(1..)?).filter(|_| words.len() > 4))
    }

    fn letters(words: &[String]) -> Option<Self> {
        let is_name = |word: &str| word.len() == 1 || word.len() == 2 && word.starts_with('a');
        let file =
            |word: &String| format!("{word}1").parse::<Square>().ok().filter(|it| it.rank() == 0 && is_name(word));
        let files: Vec<usize> = words.iter().map(|word| file(word).map(Square::file)).collect::<Option<_>>()?;
        (files.contains(&0) && files.contains(&1)).then_some(Self::Letters(files))
    }

    fn numbers(words: &[String]) -> Option<Self> {
        let numbers: Vec<usize> = words.iter().map(|word| word.parse().ok()).collect::<Option<_>>()?;
        (numbers.len() >= 3 && is_run(&numbers)).then_some(Self::Numbers(numbers.len()))
    }
}

pub(in crate::problem::notation) fn is_file_labels(line: Line) -> bool {
    Files::of(line).is_some()
}

/// Whether numbers count up from 0 or 1, or down to it.
fn is_run(numbers: &[usize]) -> bool {
    let counts_from = |first: usize| {
        let run = first..first + numbers.len();
        numbers.iter().copied().eq(run.clone()) || numbers.iter().copied().eq(run.rev())
    };
    counts_from(0) || counts_from(1)
}

/// Turns a square drawing by its labels. Numbers that grow downwards are ranks only if letters name the files: without
/// them, they just number the rows.
pub(super) fn orient(rows: &mut [Row], margins: &[Line]) -> Result<(), GridError> {
    let size = rows.len();
    let mut files: Option<Vec<usize>> = None;
    for (line, labels) in margins.iter().filter_map(|&line| Some((line.number, Files::of(line)?))) {
        let fits = match labels {
            Files::Numbers(count) => count == size,
            Files::Letters(named) => {
                named.len() == size && is_run(&named) && *files.get_or_insert_with(|| named.clone()) == named
            }
        };
        if !fits {
            let cause = format!("these labels must name the board's {size} files, in one order above and below");
            return Err(GridError::malformed(line, cause));
        }
    }
    let ranks = Vec::from_iter(rows.iter().filter_map(|row| row.label));
    if !is_run(&ranks) {
        let cause = format!("the labels of the rows that start here must run from {size} to 1, or from 1 to {size}");
        return Err(GridError::malformed(rows[0].line, cause));
    }
    if let Some(files) = files {
        if files[0] != 0 {
            rows.iter_mut().for_each(|row| row.cells.reverse());
        }
        if ranks.starts_with(&[1, 2]) {
            rows.reverse();
        }
    }
    Ok(())
}
