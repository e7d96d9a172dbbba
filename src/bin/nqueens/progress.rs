//! Progress on standard error: a bar on a terminal, and a plain line now and then anywhere else.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use nqueens::Progress;

use crate::phrase::duration;

/// A shorter run shows nothing.
const DELAY: Duration = Duration::from_secs(1);

/// The gap between plain lines grows from the first of these to the second, so that a log of weeks stays short.
const LINE_GAPS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(15 * 60)];

const BAR_STEPS: u64 = 1000;

/// There is one standard error, and any message to it must first take the bar down.
static DISPLAY: Mutex<Display> = Mutex::new(Display { bar: None, next_line: DELAY });

struct Display {
    bar: Option<ProgressBar>,
    next_line: Duration,
}

/// Shows how far the current run has come.
pub fn show(progress: &Progress) {
    let elapsed = progress.elapsed();
    if elapsed < DELAY || progress.fraction() >= 1.0 {
        display().next_line = DELAY;
        return clear();
    }
    let mut display = display();
    if io::stderr().is_terminal() {
        let bar = display.bar.get_or_insert_with(new_bar);
        bar.set_message(describe(progress));
        bar.set_position((progress.fraction() * BAR_STEPS as f64) as u64);
    } else if elapsed >= display.next_line {
        display.next_line = elapsed + (elapsed / 2).clamp(LINE_GAPS[0], LINE_GAPS[1]);
        let _ = writeln!(io::stderr(), "{}", describe(progress));
    }
}

/// Takes the bar down, if it is up.
pub fn clear() {
    if let Some(bar) = display().bar.take() {
        bar.finish_and_clear();
    }
}

fn display() -> MutexGuard<'static, Display> {
    DISPLAY.lock().unwrap_or_else(PoisonError::into_inner)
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
