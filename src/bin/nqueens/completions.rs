//! `nqueens completions`: a script that lets a shell complete the commands and their options.

use std::io::{self, Write};

use clap_complete::Shell;

use crate::exit::Status;

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

/// Prints the script for `program`, the description of the whole command line.
pub fn run(args: Args, mut program: clap::Command) -> anyhow::Result<Status> {
    // The generator panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "nqueens", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Done)
}
