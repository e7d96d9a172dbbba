//! Results go to standard output, alone. Everything else goes to standard error. Neither gets a control character
//! from here, other than the line end. A note, a warning or an error is one line, whatever names it holds.
//!
//! Progress is a bar on a terminal, and a plain line now and then anywhere else.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use nqueens::{Options, Progress};
use serde::Serialize;

use super::quote;
use super::text::duration;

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
        if self.quiet { options } else { options.on_progress(show_progress) }
    }
}

/// Writes a line to standard output. A reader that has gone is no error, so a command still ends with its own status.
pub fn print(text: impl Display) -> io::Result<()> {
    clear_bar();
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
    clear_bar();
    let _ = io::stderr().write_all(quote::lines(&format!("{message}\n")).as_bytes());
}

pub fn warn(message: impl Display) {
    say(quote::line(&format!("warning: {message}")));
}

pub fn error(message: impl Display) {
    say(quote::line(&format!("error: {message}")));
}

/// A shorter run shows nothing.
const DELAY: Duration = Duration::from_secs(1);

/// The gap between plain lines grows from the first of these to the second, so that a log of weeks stays short.
const LINE_GAPS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(15 * 60)];

const BAR_STEPS: u64 = 1000;

/// There is one standard error, and any message to it must first take the bar down.
static SHOWN: Mutex<Shown> = Mutex::new(Shown { bar: None, next_line: DELAY });

struct Shown {
    bar: Option<ProgressBar>,
    next_line: Duration,
}

/// Shows how far the current run has come.
fn show_progress(progress: &Progress) {
    let elapsed = progress.elapsed();
    if elapsed < DELAY || progress.fraction() >= 1.0 {
        shown().next_line = DELAY;
        return clear_bar();
    }
    let mut shown = shown();
    if io::stderr().is_terminal() {
        let bar = shown.bar.get_or_insert_with(new_bar);
        bar.set_message(describe(progress));
        bar.set_position((progress.fraction() * BAR_STEPS as f64) as u64);
    } else if elapsed >= shown.next_line {
        shown.next_line = elapsed + (elapsed / 2).clamp(LINE_GAPS[0], LINE_GAPS[1]);
        let _ = writeln!(io::stderr(), "{}", describe(progress));
    }
}

/// Takes the bar down, if it is up.
fn clear_bar() {
    if let Some(bar) = shown().bar.take() {
        bar.finish_and_clear();
    }
}

fn shown() -> MutexGuard<'static, Shown> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {wide_msg}").expect("the template is well formed");
    ProgressBar::new(BAR_STEPS).with_style(style)
}

fn describe(progress: &Progress) -> String {
    let done = format!("{:.1}% done after {}", 100.0 * progress.fraction(), duration(progress.elapsed()));
    match progress.remaining() {
        Some(left) => format!("{done}, about {} left", duration(left)),
        None => done,
    }
}
