//! The `nqueens` command: arguments, progress and output around the library. It uses only the public API.
//!
//! The `commands` share `args`, `results` and `output`. `exit` has how the program ends. No module imports this file.

mod allocator;
mod args;
mod commands;
mod exit;
mod output;
mod results;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser};

use crate::commands::Command;
use crate::exit::Status;
use crate::output::{console, quote};

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

const VARIANT_ELSEWHERE: &str = "--variant is not for this command: a journal names its own variant, verify takes a \
    sequence such as A099152, and chunks, row sets and benchmarks are defined for queens";

fn main() -> ExitCode {
    let command = parse(&with_command(std::env::args_os().collect()));
    exit::finish(exit::watch_signals().and_then(|()| command.run()))
}

fn parse(arguments: &[OsString]) -> Command {
    Command::try_parse_from(arguments).unwrap_or_else(|error| {
        let argument = error.get(ContextKind::InvalidArg).map(ToString::to_string);
        let advice = match argument.as_deref().filter(|_| error.kind() == ErrorKind::UnknownArgument) {
            Some("--variant") => Some(VARIANT_ELSEWHERE.into()),
            Some("--list") => Some(format!("the boards are listed by a command: {}", as_listing(arguments))),
            _ => None,
        };
        if let Some(advice) = advice {
            Command::command().error(error.kind(), advice).exit();
        }
        // Such a message repeats the argument at fault, which may be a file's name or its text.
        if error.use_stderr() && arguments.iter().any(|word| word.to_string_lossy().contains(char::is_control)) {
            let quoted = arguments.iter().map(|word| quote::line(&word.to_string_lossy()));
            console::say(Command::try_parse_from(quoted).err().unwrap_or(error).render().to_string().trim_end());
            std::process::exit(Status::Usage as i32);
        }
        error.exit()
    })
}

/// The same arguments for the command `list`, in place of `--list`.
fn as_listing(arguments: &[OsString]) -> String {
    let rest = arguments.iter().skip(2).filter(|&word| word != "--list").cloned();
    quote::command(["nqueens".into(), "list".into()].into_iter().chain(rest))
}

/// Supplies the command where the user left it out: `help` for no arguments, and `count` before a size or an option.
fn with_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    match arguments.get(1).map(|first| first.to_string_lossy()).as_deref() {
        None => arguments.push("help".into()),
        Some("-h" | "--help" | "-V" | "--version") => {}
        Some(word) if word.starts_with(char::is_alphabetic) => {}
        Some(_) => arguments.insert(1, "count".into()),
    }
    arguments
}
