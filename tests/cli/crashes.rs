//! Counts that are killed, stopped, or run out of disk.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::sandbox::Sandbox;

fn spawn(sandbox: &Sandbox, line: &str) -> Child {
    sandbox.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The first line that a count has to say, after which it is killed.
fn first_words(sandbox: &Sandbox, line: &str) -> String {
    let mut child = spawn(sandbox, line);
    let words = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    words
}

/// The units that a journal has whole records of, in the order of its lines.
fn recorded(sandbox: &Sandbox, kind: &str) -> Vec<usize> {
    let text = std::fs::read_to_string(sandbox.path("j")).unwrap_or_default();
    let whole_lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    whole_lines.filter_map(|line| line.strip_prefix(kind)?.split(' ').nth(1)?.parse().ok()).collect()
}

/// Starts a count on the journal `j`, and waits until it has recorded some work.
fn spawn_until_recorded(sandbox: &Sandbox, line: &str, kind: &str) -> Child {
    let before = recorded(sandbox, kind).len();
    let mut child = spawn(sandbox, line);
    while child.try_wait().unwrap().is_none() && recorded(sandbox, kind).len() == before {
        sleep(Duration::from_millis(2));
    }
    child
}

#[test]
fn counts_that_are_killed_at_random_moments_resume_and_end_with_the_exact_total() {
    for (size, engine, total) in [(16, "backtrack", "14772512"), (17, "split", "95815104")] {
        let sandbox = Sandbox::new();
        let line = format!("{size} --engine {engine} --journal j");
        // These runs do one shard, so that work is left for the last however fast they are.
        let doomed = |threads| format!("{line} --shard 0/2 --kernel portable --threads {threads}");
        let kill = |mut child: Child| {
            child.kill().unwrap();
            child.wait().unwrap();
        };
        // Steps of 47 in 160 milliseconds scatter the kills over start-up, work and writes.
        for step in 0..16 {
            let child = spawn(&sandbox, &doomed(1 + step % 2));
            sleep(Duration::from_millis(step * 47 % 160));
            kill(child);
        }
        kill(spawn_until_recorded(&sandbox, &doomed(1), "unit"));
        let kept = sandbox.run("status j --json").exits(3).json()["done"].clone();
        assert!(kept.as_u64().unwrap() > 0);

        let json = sandbox.run(&format!("{line} --json")).exits(0).says("resuming").json();
        assert_eq!((&json["solutions"], &json["resumed_units"]), (&total.into(), &kept));
        assert_eq!(json["units"], recorded(&sandbox, "unit").len(), "a unit was done twice");
        sandbox.run("merge j").prints(total);
    }
}

#[test]
fn the_units_of_a_run_that_ends_in_a_segmentation_fault_are_missing() {
    let sandbox = Sandbox::new();
    let mut child =
        spawn_until_recorded(&sandbox, "20 --engine backtrack --kernel portable --threads 1 --journal j", "unit");
    sandbox.shell(&format!("kill -SEGV {}", child.id())).exits(0);
    assert!(!child.wait().unwrap().success() && !recorded(&sandbox, "unit").is_empty());
    let status = sandbox.run("status j --json").exits(3).json();
    assert_eq!((&status["done"], &status["failures"][0]["evidence"]), (&0.into(), &"the program crashed".into()));
}

#[test]
fn a_long_count_keeps_a_journal_or_refuses_to_start() {
    let sandbox = Sandbox::new();
    assert!(first_words(&sandbox, "24 --no-journal --threads 1").contains("% done"));
    assert_eq!(sandbox.files(), [""; 0]);

    assert!(first_words(&sandbox, "24").ends_with("nqueens-24.journal"));
    assert!(sandbox.read("nqueens-24.journal").starts_with("nqueens-journal 1 size=24 "));

    let first_copy = std::fs::File::open(sandbox.path("nqueens-24.journal")).unwrap();
    first_copy.lock().unwrap();
    sandbox.run("24").refuses(2).says("another run is writing").says("--no-journal");
    drop(first_copy);

    sandbox.write("nqueens-24.journal", "my thesis\n");
    sandbox.run("24").refuses(2).says("not a journal").says("--no-journal");
    assert!(!sandbox.run("24..25").refuses(2).says("another folder").stderr.contains("--journal FILE"));
    assert_eq!(sandbox.read("nqueens-24.journal"), "my thesis\n");
}

#[test]
fn every_kind_of_count_that_may_take_an_hour_keeps_a_journal() {
    for (line, name) in [
        ("23", "nqueens-23.journal"),
        ("23 --variant semi", "nqueens-23-semi.journal"),
        ("24..25", "nqueens-24.journal"),
        ("38 --symmetric half", "nqueens-38-half-turn.journal"),
        ("23 --by-first-column", "nqueens-23-by-first-column"),
        ("22 --by-square", "nqueens-22-by-square"),
        ("23 --variant super --by-square", "nqueens-23-super-by-square"),
    ] {
        let words = first_words(&Sandbox::new(), &format!("{line} --threads 1"));
        assert!(words.starts_with("keeping") && words.ends_with(name), "{words}");
    }
}

#[cfg(unix)]
mod unix {
    use std::io::Read;

    use super::*;
    use crate::sandbox::Ran;

    const INT: i32 = 2;
    const TERM: i32 = 15;

    fn stop(sandbox: &Sandbox, child: Child, signal: i32) -> Ran {
        // It may be on hold.
        sandbox.shell(&format!("kill -{signal} {0} && kill -CONT {0}", child.id())).exits(0);
        Ran::from(child.wait_with_output().unwrap()).dies_by(signal)
    }

    #[test]
    fn a_signal_stops_a_count_and_says_how_to_resume() {
        for (signal, engine) in [(INT, "split"), (TERM, "backtrack")] {
            let sandbox = Sandbox::new();
            let child = spawn(&sandbox, &format!("20 --journal j --threads 1 --engine {engine} --kernel portable"));
            while !std::fs::read_to_string(sandbox.path("j")).is_ok_and(|text| text.contains("\nunit ")) {
                sleep(Duration::from_millis(10));
            }
            // On hold, it cannot finish while the others run.
            sandbox.shell(&format!("kill -STOP {}", child.id())).exits(0);
            let (second_writer, reader) = (sandbox.run("20 --journal j"), sandbox.run("status j --json"));
            let follower = sandbox.run("20 --after j --shard 999999/1000000 --json");

            assert_eq!(stop(&sandbox, child, signal).says("To resume").says("20 --journal j").stdout, "");
            assert_eq!(follower.exits(0).json()["engine"], engine);
            second_writer.refuses(2).says("another run is writing");
            assert!(reader.exits(3).json()["done"].as_u64().unwrap() > 0);
            assert!(sandbox.read("j").lines().last().unwrap().starts_with("clock "));
        }
    }

    #[test]
    fn a_count_with_no_journal_says_what_a_signal_leaves() {
        for (line, advice) in
            [("32 --no-journal", "with --journal FILE"), ("31..32 --no-journal", "the range as 31..32")]
        {
            let sandbox = Sandbox::new();
            let mut child = spawn(&sandbox, &format!("{line} --threads 1 --engine backtrack"));
            let mut progress = [0];
            child.stderr.as_mut().unwrap().read_exact(&mut progress).unwrap();
            assert_eq!(stop(&sandbox, child, TERM).says(advice).stdout, "");
        }
    }

    #[test]
    fn a_signal_ends_an_estimate_and_a_benchmark_and_leaves_a_stress_test_its_summary() {
        let sandbox = Sandbox::new();
        sandbox.shell("mkfifo board").exits(0);
        let estimate = spawn(&sandbox, "estimate --board board --budget 1h");
        // This waits for the reader, which by then is watching for signals.
        sandbox.write("board", &format!("{}\n", ".".repeat(22)).repeat(22));
        assert_eq!(stop(&sandbox, estimate, INT).says("start again").stdout, "");

        let mut bench = spawn(&sandbox, "bench --preset long --threads 1");
        bench.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        assert!(!stop(&sandbox, bench, TERM).stdout.contains("Seconds:"));

        let mut stress = spawn(&sandbox, "bench --stress 1h --threads 1 --json");
        let mut notes = BufReader::new(stress.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        assert!(notes.any(|note| note.contains(" right after ") && !note.starts_with("0 ")));
        let json = stop(&sandbox, stress, INT).json();
        assert!(json["stopped"] == true && json["counts"].as_u64() > Some(0), "{json}");
        assert!(json["seconds"].as_f64() < Some(3600.0), "it gives the time that it ran");
    }

    #[test]
    fn a_redo_that_is_killed_resumes() {
        let sandbox = Sandbox::new();
        sandbox.run("16 --engine backtrack --journal j").prints("14772512");
        let units = Vec::from_iter(recorded(&sandbox, "unit").iter().map(usize::to_string));
        let line = format!("16 --journal j --redo {}", units.join(","));
        let mut child = spawn_until_recorded(&sandbox, &format!("{line} --threads 1 --kernel portable"), "redo");
        child.kill().unwrap();
        child.wait().unwrap();

        let done = recorded(&sandbox, "redo").len();
        // On a very fast machine, the kill comes too late.
        if done < units.len() {
            sandbox.run(&line).prints("14772512").says(&format!("resuming the redo after {done} unit"));
        }
        assert_eq!(recorded(&sandbox, "redo").len(), units.len());
    }

    #[test]
    fn a_journal_that_is_deleted_in_mid_run_comes_back_and_a_file_in_its_place_ends_the_run() {
        let sandbox = Sandbox::new();
        let mut child = spawn_until_recorded(&sandbox, "21 --journal j --threads 1 --engine backtrack", "unit");
        let before = recorded(&sandbox, "unit");
        std::fs::remove_file(sandbox.path("j")).unwrap();
        while !recorded(&sandbox, "unit").starts_with(&before) {
            assert_eq!(child.try_wait().unwrap(), None);
            sleep(Duration::from_millis(10));
        }
        sandbox.shell("echo my thesis >draft; mv draft j").exits(0);
        Ran::from(child.wait_with_output().unwrap()).refuses(1).says("written afresh").says("saved as");
        assert_eq!(sandbox.read("j"), "my thesis\n");
        assert!(sandbox.shell("nqueens status *.saved --json").exits(3).json()["done"].as_u64() > Some(0));
    }

    #[test]
    fn a_full_disk_leaves_a_journal_that_resumes() {
        let sandbox = Sandbox::new();
        let line = "14 --engine backtrack --journal j";
        sandbox.shell(&format!("ulimit -f 2; nqueens {line}")).refuses(1).says("cannot write the journal");
        sandbox.run(line).prints("365596").says("resuming");
    }
}
