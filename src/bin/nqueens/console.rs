//! Results go to standard output, alone. Everything else goes to standard error. Neither gets a control character
//! from here, other than the line end. A note, a warning or an error is one line, whatever names it holds.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use nqueens::Options;
use serde::Serialize;

use crate::{progress, quote};

static IS_UNREAD: AtomicBool = AtomicBool::new(false);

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
        if self.json { print(json) } else { print(text) }
    }

    /// Prints a remark, unless the user asked for quiet.
    pub fn note(self, note: impl Display) {
        if !self.quiet {
            say(quote::line(&note.to_string()));
        }
    }

    /// Makes runs with these options show their progress, unless the user asked for quiet.
    pub fn with_progress(self, options: Options) -> Options {
        if self.quiet { options } else { options.on_progress(progress::show) }
    }
}

/// Writes a line to standard output. A reader that has gone is no error, so a command still ends with its own status.
pub fn print(text: impl Display) -> io::Result<()> {
    progress::clear();
    let written = writeln!(io::stdout(), "{}", quote::lines(&text.to_string()));
    if written.as_ref().is_err_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        IS_UNREAD.store(true, Ordering::Relaxed);
        return Ok(());
    }
    written
}

/// Whether the reader of standard output has gone, so that more results would be wasted.
pub fn is_unread() -> bool {
    IS_UNREAD.load(Ordering::Relaxed)
}

/// Writes a line to standard error. If nobody is listening, the work still goes on.
pub fn say(message: impl Display) {
    progress::clear();
    let _ = io::stderr().write_all(quote::lines(&format!("{message}\n")).as_bytes());
}

pub fn warn(message: impl Display) {
    say(quote::line(&format!("warning: {message}")));
}

pub fn error(message: impl Display) {
    say(quote::line(&format!("error: {message}")));
}
