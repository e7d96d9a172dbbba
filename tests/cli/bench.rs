//! `bench`. The module's own tests inject wrong counts, which the binary has no way to do.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn the_table_shows_the_gain_over_one_thread_and_ends_with_the_line_for_harnesses() {
    let table =
        Sandbox::new().run("bench --preset quick --engine split --scaling --threads 2 --runs 1").exits(0).stdout;
    assert!(["Program:", "Workload: quick, version", "CPU:", "Kernel:"].iter().all(|label| table.contains(label)));
    let lines = table.lines().skip_while(|line| !line.starts_with("engine")).skip(1);
    let rows = Vec::from_iter(lines.map(|line| Vec::from_iter(line.split_whitespace())));
    let [one, two, _, quote, score] = &rows[..] else { panic!("{table}") };
    let ["split", "18", "1", alone, _, "1.00", "100.0%"] = one[..] else { panic!("{table}") };
    let ["split", "18", "2", median, _, speed_up, efficiency] = two[..] else { panic!("{table}") };
    assert_eq!(score[..], ["Seconds:", median]);
    assert!(quote.join(" ").starts_with(&format!("Score: {median} s for quick, version 1, split alone; nqueens ")));

    // The figures must follow from the medians, as far as rounding allows, however fast the machine is.
    let [alone, median, speed_up, efficiency] =
        [alone, median, speed_up, efficiency].map(|cell| cell.trim_end_matches('%').parse::<f64>().unwrap());
    let gains = (alone - 0.0005) / (median + 0.0005) - 0.005..=(alone + 0.0005) / (median - 0.0005) + 0.005;
    assert!(gains.contains(&speed_up) && gains.contains(&(2.0 * efficiency / 100.0)), "{table}");
}

#[test]
fn a_saved_result_describes_its_machine_and_compares_with_itself() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("bench --preset quick --engine split --threads 2 --runs 2 --json").exits(0);
    let (json, runs) = (ran.json(), &ran.json()["timings"][0]["runs"]);
    assert!(json["os"].as_str().unwrap().len() > 3 && json["memory_bytes"].as_u64().unwrap() > 1 << 20);
    assert!(json.get("commit").is_some() && runs.as_array().unwrap().len() == 2);
    assert_eq!(ran.stderr.contains("busy or throttling"), json["timings"][0]["spread"].as_f64().unwrap() > 0.05);
    sandbox.write("a.json", &ran.stdout);
    assert_eq!(sandbox.run("bench --compare a.json a.json --json").exits(0).json()["score"]["ratio"], 1.0);
}

/// A result as the first release wrote it, from a CPU with these threads and this time on all of them.
fn saved(cpu: &str, threads: usize, seconds: f64) -> Value {
    let timing = |threads, runs: [f64; 3]| json!({"engine": "split", "n": 18, "threads": threads, "runs": runs});
    let timings = [timing(1, [8.0; 3]), timing(threads, [0.99, 1.0, 1.01].map(|share| share * seconds))];
    json!({"version": "0.1.0", "workload": "quick", "workload_version": 1, "cpu": cpu, "kernel": "avx2", "timings": timings})
}

#[test]
fn a_comparison_pairs_the_jobs_and_carries_the_uncertainty() {
    let sandbox = Sandbox::new();
    sandbox.write("a", &saved("Old", 4, 2.0).to_string());
    sandbox.write("b", &format!("\u{feff}{}", saved("New", 16, 0.5)));
    let ran = sandbox.run("bench --compare a b").prints(
        "A: a: Old; avx2; nqueens 0.1.0\nB: b: New; avx2; nqueens 0.1.0\n\n\
         engine      N      threads      A (s)      B (s)  A / B\n\
         split      18            1      8.000      8.000  1.000 ± 0.000  no clear difference\n\
         split      18       4 / 16      2.000      0.500  4.000 ± 0.057  B is faster\n\
         score               4 / 16      2.000      0.500  4.000 ± 0.057  B is faster",
    );
    assert_eq!(ran.stderr, "");

    let mut later = saved("Old", 4, 2.0);
    (later["version"], later["timings"][1]["runs"]) = (json!("0.2.0"), json!([4.0]));
    sandbox.write("later", &later.to_string());
    let json = sandbox.run("bench --compare a later --json").exits(0).says("the programs differ").json();
    assert_eq!((&json["jobs"][1]["ratio"], &json["jobs"][1]["uncertainty"]), (&json!(0.5), &Value::Null));
}

#[test]
fn results_that_measure_different_things_are_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("a", &saved("Old", 4, 2.0).to_string());
    for (pointer, value, cause) in [
        ("/workload", json!("long"), "the presets differ: quick, against long"),
        ("/workload_version", json!(2), "the workload versions differ"),
        ("/version", json!("0.2.0"), "the program versions differ: 0.1.0, against 0.2.0, and the machines differ"),
        ("/timings/0/engine", json!("backtrack"), "the engines differ"),
        ("/timings/1/n", json!(19), "the jobs differ"),
        ("/timings/1/runs", json!([]), "above zero"),
        ("/timings/1/runs", json!([0.0]), "above zero"),
        ("/timings", json!([]), "0 timings"),
        ("", json!({"counts": 5}), "b is no result of `bench --json`"),
    ] {
        let mut other = saved("New", 4, 1.0);
        *other.pointer_mut(pointer).unwrap() = value;
        sandbox.write("b", &other.to_string());
        sandbox.run("bench --compare a b").refuses(2).says(cause);
    }
    sandbox.run("bench --compare a missing").refuses(2).says("cannot read missing");
}

#[test]
fn a_stress_test_counts_its_right_answers() {
    let (seconds, ran) = Sandbox::new().stress("--threads 2 --json");
    let json = ran.exits(0).json();
    assert!(json["counts"].as_u64().unwrap() > 0 && json["threads"] == 2);
    assert!(json["seconds"].as_f64().unwrap() >= seconds);
}

#[test]
fn bad_usage_is_refused_with_no_score() {
    let sandbox = Sandbox::new();
    sandbox.run("bench --preset huge").refuses(2).says("possible values");
    sandbox.run("bench --runs 0").refuses(2).says("from 1 to 1000");
    sandbox.run("bench --compare a").refuses(2).says("2 values");
    sandbox.run("bench --compare a b --preset quick").refuses(2).says("cannot be used with");
    sandbox.run("bench --stress 0").refuses(2).says("above zero");
    sandbox.run("bench --stress -1").refuses(2).says("above zero");
    sandbox.run("bench --stress 1s --scaling").refuses(2).says("cannot be used with");
    sandbox.run("bench --stress 1h --memory 1K").refuses(2).says("too small");
    assert!(!sandbox.run("bench --memory 1K").exits(2).says("too small").stdout.contains("Seconds:"));
}
