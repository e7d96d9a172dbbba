//! `bench`. The module's own tests inject wrong counts, which the binary has no way to do.

use crate::sandbox::Sandbox;

#[test]
fn the_table_shows_the_gain_over_one_thread_and_ends_with_the_line_for_harnesses() {
    let table = Sandbox::new().run("bench --preset quick --engine split --scaling --threads 2").exits(0).stdout;
    assert!(["Program:", "Workload: quick, version", "CPU:", "Kernel:"].iter().all(|label| table.contains(label)));
    let lines = table.lines().skip_while(|line| !line.starts_with("engine")).skip(1);
    let rows = Vec::from_iter(lines.map(|line| Vec::from_iter(line.split_whitespace())));
    let [one, two, _, score] = &rows[..] else { panic!("{table}") };
    let ["split", "18", "1", alone, _, "1.00", "100.0%"] = one[..] else { panic!("{table}") };
    let ["split", "18", "2", median, _, speed_up, efficiency] = two[..] else { panic!("{table}") };
    assert_eq!(score[..], ["Seconds:", median]);

    // The figures must follow from the medians, as far as rounding allows, however fast the machine is.
    let [alone, median, speed_up, efficiency] =
        [alone, median, speed_up, efficiency].map(|cell| cell.trim_end_matches('%').parse::<f64>().unwrap());
    let gains = (alone - 0.0005) / (median + 0.0005) - 0.005..=(alone + 0.0005) / (median - 0.0005) + 0.005;
    assert!(gains.contains(&speed_up) && gains.contains(&(2.0 * efficiency / 100.0)), "{table}");
}

#[test]
fn a_stress_test_counts_its_right_answers() {
    let json = Sandbox::new().run("bench --stress 2s --threads 2 --json").exits(0).json();
    assert!(json["counts"].as_u64().unwrap() > 0 && json["threads"] == 2);
}

#[test]
fn bad_usage_is_refused_with_no_score() {
    let sandbox = Sandbox::new();
    sandbox.run("bench --preset huge").refuses(2).says("possible values");
    sandbox.run("bench --stress 0").refuses(2).says("above zero");
    sandbox.run("bench --stress -1").refuses(2).says("above zero");
    sandbox.run("bench --stress 1s --scaling").refuses(2).says("cannot be used with");
    sandbox.run("bench --stress 1h --memory 1K").refuses(2).says("too small");
    assert!(!sandbox.run("bench --memory 1K").exits(2).says("too small").stdout.contains("Seconds:"));
}
