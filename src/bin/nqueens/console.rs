//! Results go to standard output, alone. Everything else goes to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use nqueens::Options;
use serde_json::Value;

use crate::progress;

/// The options that shape a command's output.
#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Console {
    /// Print each result as a JSON object on one line
    #[arg(long)]
    pub json: bool,

    /// Show no progress and no notes, only warnings and errors
    #[arg(long, short)]
    pub quiet: bool,
}

impl Console {
    /// Prints a result in the form that was asked for.
    pub fn result(self, text: impl Display, json: Value) -> io::Result<()> {
        progress::clear();
        if self.json { writeln!(io::stdout(), "{json}") } else { writeln!(io::stdout(), "{text}") }
    }

    /// Prints a remark, unless the user asked for quiet.
    pub fn note(self, note: impl Display) {
        if !self.quiet {
            say(note);
        }
    }

    /// Makes runs with these options show their progress, unless the user asked for quiet.
    pub fn with_progress(self, options: Options) -> Options {
        if self.quiet { options } else { options.on_progress(progress::show) }
    }
}

/// Writes a line to standard error. If nobody is listening, the work still goes on.
pub fn say(message: impl Display) {
    progress::clear();
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

pub fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

pub fn error(message: impl Display) {
    say(format_args!("error: {message}"));
}

/// A number with its noun, as in "1 unit" and "2 units".
pub fn quantity(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A time to about three figures, in a unit that suits it.
pub fn duration(time: Duration) -> String {
    seconds(time.as_secs_f64())
}

/// The same for a number of seconds, which may be beyond any `Duration`.
pub fn seconds(seconds: f64) -> String {
    const UNITS: [(f64, &str); 5] =
        [(365.25 * 86_400.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "min"), (1.0, "s")];
    let (number, unit) = match UNITS.iter().find(|(length, _)| seconds >= *length) {
        Some(&(length, unit)) => (seconds / length, unit),
        None => (seconds * 1000.0, "ms"),
    };
    let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
    format!("{number:.decimals$} {unit}")
}
