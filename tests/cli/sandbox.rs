//! Runs the binary in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_nqueens");

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The binary with the arguments of a line, split as a shell would. An audit has all the time that it needs,
    /// unless the line gives it a budget.
    pub fn command(&self, line: &str) -> Command {
        let line = line.strip_prefix("audit ").map_or(line.into(), |rest| format!("audit --budget 1day {rest}"));
        let mut command = Command::new(BINARY);
        command.args(shlex::split(&line).unwrap()).current_dir(&self.0);
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    /// Runs a stress test with these options, for as long as this machine needs to finish a count. Gives its seconds too.
    pub fn stress(&self, options: &str) -> (f64, Ran) {
        let run = |seconds| (seconds, self.run(&format!("bench --stress {seconds} {options}")));
        let mut runs = (0..).map(|doublings| run(2f64.powi(doublings)));
        runs.find(|(_, ran)| !ran.stderr.contains("no count finished")).unwrap()
    }

    /// Runs a script in `sh`, where `nqueens` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Ran {
        let script = format!("binary=$0; nqueens() {{ \"$binary\" \"$@\"; }}; {script}");
        Command::new("sh").args(["-c", &script, BINARY]).current_dir(&self.0).output().unwrap().into()
    }

    /// Expects each line to get status 2 and one error that names its cause, and to leave no file behind.
    #[track_caller]
    pub fn refuses_each(self, lines_and_causes: &[(&str, &str)]) {
        for (line, cause) in lines_and_causes {
            let ran = self.run(line).refuses(2).says(cause);
            assert_eq!(ran.stderr.matches("error:").count(), 1, "{ran:#?}");
        }
        assert_eq!(self.files(), [""; 0]);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn files(&self) -> Vec<String> {
        let names = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names = Vec::from_iter(names);
        names.sort();
        names
    }

    /// Copies a journal with more in unit 0.
    pub fn forge(&self, from: &str, to: &str, extra: u128) {
        self.edit(from, to, |body| if body.starts_with("unit 0 ") { add_to_value(body, extra) } else { body.into() });
    }

    /// Copies a journal with each line's body edited, and true checksums by the recipe in `docs/journal.md`.
    pub fn edit(&self, from: &str, to: &str, edit: impl Fn(&str) -> String) {
        let bodies = Vec::from_iter(self.read(from).lines().map(|line| edit(line.rsplit_once(' ').unwrap().0)));
        let line = |(index, body): (usize, &String)| {
            let covered = if index == 0 { body.clone() } else { bodies[0].clone() + body };
            format!("{body} {:08x}\n", crc32fast::hash(covered.as_bytes()))
        };
        self.write(to, &String::from_iter(bodies.iter().enumerate().map(line)));
    }
}

/// The body of a record, with more in its value.
pub fn add_to_value(body: &str, extra: u128) -> String {
    let mut words = Vec::from_iter(body.split(' ').map(String::from));
    words[2] = (words[2].parse::<u128>().unwrap() + extra).to_string();
    words.join(" ")
}

/// A finished run.
#[derive(Debug)]
pub struct Ran {
    pub status: ExitStatus,
    pub stdout: String,
    /// Without the lines of progress, which come only if the machine is slow enough.
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let stderr = text(output.stderr).split_inclusive('\n').filter(|line| !line.contains("% done after")).collect();
        Self { status: output.status, stdout: text(output.stdout), stderr }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status.code(), Some(status), "{self:#?}");
        self
    }

    /// Expects success, and these lines alone on standard output.
    #[track_caller]
    pub fn prints(self, lines: &str) -> Self {
        assert_eq!(self.stdout, format!("{lines}\n"), "{self:#?}");
        self.exits(0)
    }

    /// Expects this status, and nothing on standard output.
    #[track_caller]
    pub fn refuses(self, status: i32) -> Self {
        assert_eq!(self.stdout, "", "{self:#?}");
        self.exits(status)
    }

    /// Expects death by this signal, which no exit status can stand in for, after a word of farewell.
    #[cfg(unix)]
    #[track_caller]
    pub fn dies_by(self, signal: i32) -> Self {
        assert_eq!(std::os::unix::process::ExitStatusExt::signal(&self.status), Some(signal), "{self:#?}");
        self.says("stopped; ")
    }

    /// Expects this somewhere on standard error.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no {words:?} in {self:#?}");
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The arguments of the command that standard error advises.
    pub fn advice(&self) -> &str {
        self.stderr.lines().find_map(|line| line.strip_prefix("  nqueens ")).unwrap()
    }
}
