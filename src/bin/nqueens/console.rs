//! Results go to standard output, alone. Everything else goes to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use nqueens::Options;
use serde::Serialize;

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
    pub fn result(self, text: impl Display, json: impl Serialize) -> io::Result<()> {
        // Going through a `Value` sorts the keys.
        let json = serde_json::to_value(json)?;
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
