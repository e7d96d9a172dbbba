//! A result in both of its printed forms, with the checks that it has been through.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::time::Duration;

use nqueens::published::Sequence;
use nqueens::published::check::{self, Verdict};
use nqueens::{Board, Classes, Count, Turn, Variant};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::exit::Status;
use crate::output::console::{self, Console};
use crate::output::text::{duration, joined, labelled, names, processors, quantity};

/// A result that is ready to print.
pub struct Answer {
    /// One number, or several with a name each.
    values: Vec<(&'static str, String)>,
    json: Map<String, Value>,
    notes: Vec<String>,
    verdicts: Vec<Verdict>,
    /// The engine, and what it ran on.
    means: Option<(&'static str, String)>,
}

/// The JSON fields of any count of solutions.
#[derive(Serialize)]
struct SolutionsReport {
    solutions: String,
    /// Null where there is no published value.
    matches_published: Option<bool>,
}

/// The JSON fields that say what is counted. Ordinary queens have only a size.
#[derive(Serialize)]
pub struct ProblemReport {
    n: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetric: Option<&'static str>,
}

impl ProblemReport {
    pub fn new(board: &Board) -> Self {
        Self {
            n: board.size(),
            variant: (board.variant() != Variant::Queens).then(|| board.variant().name()),
            symmetric: board.turn().map(Turn::name),
        }
    }
}

/// The JSON fields that say how a result was reached.
#[derive(Serialize)]
struct MeansReport {
    engine: &'static str,
    kernel: &'static str,
    threads: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    devices: Vec<String>,
    seconds: f64,
}

impl Answer {
    pub fn new(text: impl Display, fields: impl Serialize) -> Self {
        let values = vec![("", text.to_string())];
        Self { values, json: Map::new(), notes: Vec::new(), verdicts: Vec::new(), means: None }.with(fields)
    }

    /// The number of solutions of a board.
    pub fn solutions(board: &Board, solutions: u128) -> Self {
        let verdicts = check::total(board, solutions);
        let matches_published =
            (!matches!(verdicts[0], Verdict::Unknown(_))).then(|| matches!(verdicts[0], Verdict::Agrees(_)));
        let json = SolutionsReport { solutions: solutions.to_string(), matches_published };
        Self { verdicts, ..Self::new(solutions, json) }.with(ProblemReport::new(board))
    }

    /// Whether it has failed a check.
    pub fn is_wrong(&self) -> bool {
        self.verdicts.iter().any(|verdict| matches!(verdict, Verdict::Differs(_)))
    }

    /// Gives the number of classes in place of the solutions or, if `is_full`, every figure about classes beside them.
    pub fn with_classes(mut self, board: &Board, classes: &Classes, is_full: bool) -> Self {
        let terms = [
            ("unique", Sequence::Unique, classes.unique()),
            ("half_turn", Sequence::HalfTurn, classes.symmetric(Turn::Half)),
            ("quarter_turn", Sequence::QuarterTurn, classes.symmetric(Turn::Quarter)),
            ("classes_of_8", Sequence::ClassesOfEight, classes.of_eight()),
            ("classes_of_4", Sequence::ClassesOfFour, classes.of_four()),
            ("classes_of_2", Sequence::ClassesOfTwo, classes.of_two()),
        ];
        self.values = Vec::from_iter(is_full.then(|| ("solutions", classes.solutions().to_string())));
        for &(name, sequence, value) in if is_full { &terms[..] } else { &terms[..1] } {
            self.values.push((name, value.to_string()));
            self.json.insert(name.into(), value.to_string().into());
            self.verdicts.extend(check::term_of(board, sequence, &[value]));
        }
        self
    }

    /// Prints this in place of the number, unless the output is JSON.
    pub fn shown_as(self, text: impl Display) -> Self {
        Self { values: vec![("", text.to_string())], ..self }
    }

    /// Adds the fields of a struct to the JSON.
    pub fn with(mut self, fields: impl Serialize) -> Self {
        let Ok(Value::Object(fields)) = serde_json::to_value(fields) else { unreachable!("a struct makes an object") };
        self.json.extend(fields);
        self
    }

    pub fn noting(mut self, note: String) -> Self {
        self.notes.push(note);
        self
    }

    pub fn checked(mut self, verdict: Option<Verdict>) -> Self {
        self.verdicts.extend(verdict);
        self
    }

    /// Says how the result was reached, and in what time.
    pub fn made_by<T>(self, count: &Count<T>, time: Duration) -> Self {
        let (engine, kernel, threads) = (count.engine().name(), count.kernel().name(), count.threads());
        let hardware = format!("{kernel}, {}", processors(threads, count.devices()));
        let json =
            MeansReport { engine, kernel, threads, devices: names(count.devices()), seconds: time.as_secs_f64() };
        let answer = self.with(json).noting(format!("took {} ({engine}, {hardware})", duration(time)));
        Self { means: Some((engine, hardware)), ..answer }
    }

    /// Prints the answer by itself, with a line for each number if there are several.
    pub fn print(self, console: Console) -> anyhow::Result<Status> {
        let text = match self.values.as_slice() {
            [(_, only)] => only.clone(),
            several => labelled(1, several.to_vec()),
        };
        self.print_as(text, console)
    }

    /// Prints the answer as a line of a range's table, with any error in it. A [`summary`] stands for the notes.
    pub fn print_row(&self, size: usize, console: Console) -> anyhow::Result<Status> {
        let text = format!("{size} {}", joined(self.values.iter().map(|(_, value)| value), " "));
        self.print_as(text, Console { quiet: true, ..console })
    }

    fn print_as(&self, text: String, console: Console) -> anyhow::Result<Status> {
        console.result(text, &self.json)?;
        let console = Console { quiet: console.quiet || console::is_unread(), ..console };
        self.notes.iter().for_each(|note| console.note(note));
        for verdict in &self.verdicts {
            match verdict {
                Verdict::Agrees(note) | Verdict::Unknown(note) => console.note(note),
                Verdict::Differs(fault) => console::error(format_args!("WRONG RESULT: {fault}")),
            }
        }
        Ok(if self.is_wrong() { Status::Failed } else { Status::Done })
    }
}

/// One note on the answers for a range of sizes.
pub fn summary(answers: &[(usize, Answer)], time: Duration) -> String {
    let (unpublished, published): (Vec<_>, Vec<_>) =
        answers.iter().partition(|(_, answer)| matches!(answer.verdicts.first(), Some(Verdict::Unknown(_)) | None));
    let agreeing = published.iter().filter(|(_, answer)| !answer.is_wrong()).count();
    let matches = format!("published values match for {agreeing} of {}", quantity(answers.len(), "size"));
    let checks = match (published.len(), unpublished.len()) {
        (_, 0) => matches,
        (0, _) => "this program knows no published values to compare with".into(),
        _ => format!("{matches}, and none is known for N = {}", joined(unpublished.iter().map(|(size, _)| size), ", ")),
    };
    let (engines, mut hardware): (BTreeSet<_>, Vec<_>) = answers.iter().filter_map(|(_, it)| it.means.clone()).unzip();
    format!("took {} ({}, {}); {checks}", duration(time), joined(engines, " and "), hardware.pop().unwrap_or_default())
}
