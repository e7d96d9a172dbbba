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
fn audits_with_journals_confirm_a_count_bit_by_bit() {
    let sandbox = Sandbox::new();
    sandbox.run("9 --engine backtrack --journal all").prints("352");
    let status = |files: &str| sandbox.run(&format!("status {files} --json")).exits(0).json();
    let units = status("all")["units"].as_u64().unwrap();
    for done in [3, 6] {
        sandbox.run("audit all --sample 3 --seed 1 --journal mine").exits(0).says("recorded 3 units in mine");
        assert_eq!(status("all mine")["confirmed_units"], done);
    }
    sandbox.run(&format!("audit all mine --sample {} --journal all", units - 6)).exits(0);
    assert_eq!(status("all mine")["confirmed_share"], 1.0);

    sandbox.run("9 --journal good").prints("352");
    sandbox.forge("good", "bad", 24);
    sandbox.run("audit bad --journal yours").exits(1).says("unit 0 differs");
    sandbox.run("merge bad yours").refuses(1).says("unit 0 conflict");
    sandbox.write("n25.ckpt", "4063 384 9 ok\n");
    sandbox.run("audit n25.ckpt --journal new").refuses(2).says("only with journals");
    sandbox.run("audit good --journal n25.ckpt").refuses(2).says("not a journal");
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
    sandbox.run("audit colorsplit_n25.ckpt --budget 1ns").exits(3).says("raise --budget");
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

#[test]
fn a_line_that_a_crash_tore_in_the_middle_of_a_checkpoint_is_left_out() {
    let sandbox = Sandbox::new();
    for torn in ["4062 17", "4062 17 3 o", "4062 174063 384 9 ok", "40624063 384 9 ok", "\0\0\0"] {
        sandbox.write("n25.ckpt", &format!("4061 2112 17 ok\n{torn}\n4063 384 9 ok\n"));
        let json = sandbox.run("audit n25.ckpt --json").exits(0).says("line 2 was cut short").json();
        assert_eq!(json["engine"]["checked"], 2);
    }
}

#[test]
fn two_sums_for_one_chunk_fail_an_audit_that_recomputes_neither() {
    let sandbox = Sandbox::new();
    let (first, second) = ("4063 384 9 ok\n7 900000000000008 5 ok\n", "7 900000000000016 5 ok\n");
    for (name, text) in [("a", first), ("b", second), ("both", &format!("{first}{second}")), ("same", &first.repeat(2))]
    {
        sandbox.write(name, text);
    }
    let audit = |files| sandbox.run(&format!("audit {files} --size 25 --sample 1 --seed 3"));
    audit("a b").exits(1).says("chunk 7 differs: a, line 2 has 900000000000008, but b, line 1 has 900000000000016");
    audit("both").exits(1).says("chunk 7 differs");
    audit("same").exits(0);
}

#[test]
fn a_whole_checkpoint_must_add_up_to_the_published_total() {
    let sandbox = Sandbox::new();
    let sums =
        Vec::from_iter((0..2048).map(|chunk| nqueens::Options::new().threads(1).chunk(12, chunk).unwrap().value()));
    let audit = |chunks: std::ops::Range<usize>, extra| {
        let line = |chunk| format!("{chunk} {} 1 ok\n", sums[chunk] + if chunk == 1000 { extra } else { 0 });
        sandbox.write("n12.ckpt", &String::from_iter(chunks.map(line)));
        sandbox.run("audit n12.ckpt --sample 1 --seed 0")
    };
    audit(0..2048, 0).exits(0);
    audit(0..2048, 8).exits(1).says("add up to 14208, but the published value is 14200");
    audit(1001..2048, 0).exits(0);
}
