//! `audit`, on journals and on ColorSplit's checkpoints.

use crate::sandbox::Sandbox;

#[test]
fn an_audit_says_what_it_covered_and_names_what_differs() {
    let sandbox = Sandbox::new();
    sandbox.run("13 --journal good").prints("73712");
    let sample = || sandbox.run("audit good --sample 2 --seed 7 --json").exits(0).json();
    let json = sample();
    assert_eq!((&json["engine"]["checked"], &json["reference"]["checked"]), (&2.into(), &2.into()));
    let shares = [&json, &sample()].map(|json| json["engine"]["share"].as_f64().unwrap());
    assert!(shares[0] < 1.0 && shares[0] == shares[1]);

    sandbox.forge("good", "bad", 24);
    assert!(sandbox.run("audit bad").exits(1).says("unit 0 differs: bad, line").stdout.contains("1 difference"));
}

#[test]
fn checkpoints_take_their_size_from_the_name_or_an_option() {
    let sandbox = Sandbox::new();
    let lines = "4061 2112 17 ok\r\n\r\n4063 384 9 ok\r\n4071 24";
    sandbox.write("colorsplit_n25.ckpt", lines);
    let json = sandbox.run("audit colorsplit_n25.ckpt --json").exits(0).says("line 4 was cut short").json();
    assert_eq!(json["engine"]["checked"], 2);

    sandbox.write("other.ckpt", &lines.replace("384", "392"));
    sandbox.run("audit other.ckpt").refuses(2).says("--size");
    sandbox.run("audit other.ckpt --size 25").exits(1).says("chunk 4063 differs: other.ckpt, line 3 has 392");
    sandbox.write("other.ckpt", "4063 384 9 ok\n4096 1 1 ok\n");
    sandbox.run("audit other.ckpt --size 25").refuses(2).says("line 2");
}

#[test]
fn an_audit_that_checks_nothing_does_not_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("colorsplit_n25.ckpt", "63 2452088887160 1000 ok\n");
    sandbox.run("audit colorsplit_n25.ckpt --budget 0.01").exits(3).says("raise --budget");
    sandbox.run("8 --shard 99/100 --journal idle").exits(0);
    sandbox.run("audit idle").exits(3).says("no finished work");
}

#[test]
fn chunks_with_no_row_sets_do_not_crowd_a_sample() {
    let sandbox = Sandbox::new();
    let void: String = (2048..4096).map(|chunk| format!("{chunk} 0 1 ok\n")).collect();
    sandbox.write("colorsplit_n14.ckpt", &format!("{void}63 1 1 ok\n"));
    sandbox.run("audit colorsplit_n14.ckpt --sample 1 --seed 0").exits(1).says("chunk 63 differs");
    sandbox.write("colorsplit_n14.ckpt", &void);
    assert_eq!(sandbox.run("audit colorsplit_n14.ckpt --json").exits(0).json()["engine"]["checked"], 2048);
}
