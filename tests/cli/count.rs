//! `count` without a journal, `chunk`, `rowset`, `estimate` and `info`.

use std::process::Stdio;

use crate::sandbox::{Ran, Sandbox};

fn run(line: &str) -> Ran {
    Sandbox::new().run(line)
}

#[test]
fn a_size_alone_prints_its_count_and_notes_the_match() {
    run("8").prints("92").says("matches the published value, OEIS A000170(8)");
    assert_eq!(run("--quiet 8").prints("92").stderr, "");
}

#[test]
fn the_option_list_points_to_the_command() {
    run("8 --list").refuses(2).says("nqueens list 8\n");
    run("count --list 8 --unique").refuses(2).says("nqueens list 8 --unique\n");
}

#[test]
fn a_quarter_turn_of_a_size_that_orbits_cannot_fill_needs_no_search() {
    for size in [6, 7, 62, 63] {
        run(&format!("{size} --symmetric quarter --engine backtrack")).prints("0");
    }
}

#[test]
fn a_range_prints_a_b_file_on_either_engine() {
    for engine in ["auto", "split", "backtrack"] {
        run(&format!("count 0..6 --engine {engine}")).prints("0 1\n1 1\n2 0\n3 0\n4 2\n5 10\n6 4");
    }
}

#[test]
fn a_range_has_one_summary() {
    for (line, summary) in [
        ("1..10", "; published values match for 10 of 10 sizes\n"),
        ("0..4 --variant torus", "; published values match for 4 of 5 sizes, and none is known for N = 0\n"),
        ("4..8 --queens a1", "; this program knows no published values to compare with\n"),
    ] {
        let notes = run(line).exits(0).stderr;
        assert!(notes.starts_with("took ") && notes.ends_with(summary) && notes.lines().count() == 1, "{notes}");
    }
}

#[test]
fn a_wrong_total_in_a_range_still_gets_its_error() {
    let sandbox = Sandbox::new();
    sandbox.run("12 --engine split --journal good").prints("14200");
    sandbox.forge("good", "nqueens-12.journal", 8);
    let ran = sandbox.run("11..13").exits(1).says("WRONG RESULT: 14208 does not match").says("match for 2 of 3 sizes");
    assert_eq!((&*ran.stdout, ran.stderr.matches("took ").count()), ("11 2680\n12 14208\n13 73712\n", 1));
}

#[test]
fn json_has_counts_as_strings() {
    let json = run("12 --json --engine split --kernel portable --threads 3").exits(0).json();
    assert_eq!((&json["n"], &json["solutions"], &json["threads"]), (&12.into(), &"14200".into(), &3.into()));
    assert_eq!((&json["engine"], &json["kernel"]), (&"split".into(), &"portable".into()));
    assert!(json["seconds"].as_f64().unwrap() > 0.0);
}

#[test]
fn symmetry_gives_the_other_sequences() {
    run("0..6 --unique").prints("0 1\n1 1\n2 0\n3 0\n4 1\n5 2\n6 1").says("match for 7 of 7 sizes");
    run("6 --unique").prints("1").says("A002562(6)");
    run("12 --symmetric half").prints("80").says("A032522(12)");
    run("12 --symmetric quarter").prints("8").says("A033148(12)");
    run("8 --by-first-column").prints("4,8,16,18,18,16,8,4").says("A059963(8)");
    run("12..12 --classes").prints("12 14200 1787 80 8 1765 18 4");
    assert_eq!(run("12 --classes --json").exits(0).json()["classes_of_4"], "18");
}

#[test]
fn constraints_come_from_options_and_files() {
    let sandbox = Sandbox::new();
    sandbox.run("8 --queens b4,d5").prints("2").says("no published value");
    sandbox.write("board.txt", ".Q..\n....\n....\n....\n");
    sandbox.run("--board board.txt").prints("1");
    sandbox.run("4 --board board.txt --blocked c1").prints("0");
    sandbox.run("5 --board board.txt").refuses(2).says("4 by 4");
    let from_input =
        sandbox.command("count --board -").stdin(std::fs::File::open(sandbox.path("board.txt")).unwrap()).output();
    Ran::from(from_input.unwrap()).prints("1");
}

#[test]
fn attacking_queens_give_zero_and_are_named() {
    run("8 --queens a1,c3").prints("0").says("a1 and c3 attack each other");
    run("32 --queens a1,c3").prints("0");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Sandbox::new().command("1..8").stdout(writer).stderr(Stdio::piped()).output();
    assert_eq!(Ran::from(output.unwrap()).exits(0).stderr, "");
}

#[test]
fn a_chunk_is_checked_against_the_published_sum() {
    run("chunk 25 4063").prints("384").says("ColorSplit");
}

#[test]
fn a_row_set_has_one_value_by_both_evaluators() {
    let value = run("rowset 14 0x1e3c").exits(0).stdout;
    assert_ne!(value, "0\n");
    run("rowset 14 1E3C --reference").prints(value.trim_end());
}

#[test]
fn an_estimate_has_an_interval_a_wall_time_and_memory() {
    for problem in ["17 --engine split", "26 --engine backtrack", "15 --queens c3"] {
        let json = run(&format!("estimate {problem} --budget 0.1 --threads 64 --json")).exits(0).json();
        let [low, core, high, wall, memory] =
            ["low", "core_seconds", "high", "wall_seconds", "memory_bytes"].map(|field| json[field].as_f64().unwrap());
        assert!(0.0 < low && low < core && core < high && wall < core && memory > 0.0, "{json}");
    }
    assert!(run("estimate 8 --queens a1,b1").exits(0).stdout.contains("core time"));
}

#[test]
fn an_estimate_projects_one_shard_or_a_million_threads() {
    let estimate = |options| run(&format!("estimate 27 --budget 0.1 --json {options}")).exits(0).json();
    let (whole, shard) = (estimate("--threads 1000000"), estimate("--shard 5/100"));
    assert_eq!((whole["threads"].as_u64(), shard["shard"].as_str()), (Some(1_000_000), Some("5/100")));
    let share = shard["units"].as_f64().unwrap() / whole["units"].as_f64().unwrap();
    assert!((0.009..0.011).contains(&share), "{shard} of {whole}");
}

#[test]
fn info_names_the_kernels() {
    let json = run("info --json").exits(0).json();
    assert_eq!(json["kernel"], nqueens::Kernel::best().name());
    assert!(json["kernels"].as_array().unwrap().contains(&"portable".into()));
}
