//! `--variant`.

use crate::sandbox::Sandbox;

/// Each variant, a size, its count and the note on it.
const COUNTS: [(&str, usize, &str, &str); 4] = [
    ("semi", 11, "596483", "OEIS A099152(11)"),
    ("super", 13, "1876", "OEIS A051223(13)"),
    ("torus", 13, "4524", "OEIS A051906(13)"),
    ("torus-semi", 11, "37851", "OEIS A006717(5)"),
];

#[test]
fn each_variant_is_compared_with_its_own_sequence() {
    let sandbox = Sandbox::new();
    for (variant, size, count, note) in COUNTS {
        sandbox.run(&format!("{size} --variant {variant}")).prints(count).says(note);
        let json = sandbox.run(&format!("{size} --variant {variant} --by-first-column --json")).exits(0).json();
        assert_eq!([&json["variant"], &json["solutions"]], [variant, count]);
        let json = sandbox.run(&format!("estimate {size} --variant {variant} --budget 0.1 --json")).exits(0).json();
        assert_eq!(json["variant"], variant);
    }
    sandbox.run("1..4 --variant semi").prints("1 1\n2 1\n3 3\n4 7");
    assert!(sandbox.run("8 --variant queens --json").exits(0).json().get("variant").is_none());
}

#[test]
fn a_semi_queen_has_the_diagonal_from_a1_to_h8() {
    let sandbox = Sandbox::new();
    sandbox.run("list 2 --variant semi").prints("Q.\n.Q");
    sandbox.run("3 --variant semi --queens a1,c3").prints("0").says("a1 and c3 attack each other");
    sandbox.run("3 --variant semi --queens a3,c1").prints("1");
    sandbox.write("board", "Q..\n...\n..Q\n");
    sandbox.run("list --board board --variant semi --format perm").prints("1 2 3");
}

#[test]
fn a_torus_that_has_no_solution_says_why_at_once() {
    let sandbox = Sandbox::new();
    sandbox.run("27 --variant torus").prints("0").says("not a multiple of 2 or 3");
    sandbox.run("32 --variant torus-semi --queens a1").prints("0").says("not a multiple of 2");
    sandbox.run("list 30 --variant torus").refuses(0).says("no solutions");
    sandbox.run("estimate 30 --variant torus").exits(0);
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
fn options_that_are_for_queens_are_refused() {
    Sandbox::new().refuses_each(&[
        ("8 --variant rook", "torus-semi"),
        ("25 --variant semi --engine split", "beyond N = 24"),
        ("10 --variant super --engine split", "both colours"),
        ("11 --variant torus --engine split --journal a", "both colours"),
        ("estimate 11 --variant torus-semi --engine split", "both colours"),
        ("8 --variant semi --unique", "not for semi-queens"),
        ("10 --variant super --classes --blocked a1", "cannot be used with constraints"),
        ("10 --variant super --symmetric half", "not for superqueens"),
        ("list 7 --variant torus --unique", "not for queens on a torus"),
        ("chunk 12 0 --variant semi", "defined for queens"),
        ("merge a --variant=semi", "names its own"),
    ]);
}

#[test]
fn superqueens_fall_into_classes() {
    let sandbox = Sandbox::new();
    sandbox.run("12 --variant super --unique").prints("22").says("A051224(12)");
    sandbox.run("13..13 --variant super --classes").prints("13 1876 239 28 4 231 6 2");
    assert_eq!(sandbox.run("list 12 --variant super --unique --format perm").exits(0).stdout.lines().count(), 22);
}

#[test]
fn shards_are_merged_mended_and_audited() {
    for (variant, size, count, note) in COUNTS {
        for constraints in ["", "--queens c4 --blocked a1"] {
            let (sandbox, problem) = (Sandbox::new(), format!("{size} --variant {variant} {constraints}"));
            let total = sandbox.run(&problem).exits(0).stdout;
            sandbox.run(&format!("{problem} --engine backtrack --shard 0/2")).exits(0);
            let first = sandbox.files().remove(0);
            assert!(first.starts_with(&format!("nqueens-{size}-{variant}-")), "{first}");
            assert!(sandbox.read(&first).starts_with(&format!("nqueens-journal 2 size={size} variant={variant} ")));
            assert_eq!(sandbox.run(&format!("status {first} --json")).exits(3).json()["variant"], variant);

            sandbox.run(sandbox.run(&format!("merge {first}")).refuses(3).advice()).exits(0);
            let files = sandbox.files().join(" ");
            let merged = sandbox.run(&format!("merge {files} --output all")).prints(total.trim());
            if constraints.is_empty() {
                merged.prints(count).says(note);
            }
            sandbox.run("audit all").exits(0);
            sandbox.run("merge all --unique").exits(if variant == "super" && constraints.is_empty() { 0 } else { 2 });
            sandbox.forge("all", "forged", 30);
            sandbox.run("audit forged").exits(1);
        }
    }
}

#[test]
fn no_run_takes_up_the_journal_of_another_variant() {
    let sandbox = Sandbox::new();
    let variants = ["queens", "semi", "super", "torus", "torus-semi"];
    for variant in variants {
        sandbox.run(&format!("7 --variant {variant} --journal {variant}")).exits(0);
    }
    assert!(sandbox.read("queens").starts_with("nqueens-journal 1 size=7 board=free "));
    for (variant, other) in variants.into_iter().zip(variants.into_iter().cycle().skip(1)) {
        let before = sandbox.read(other);
        sandbox.run(&format!("7 --variant {variant} --journal {other}")).refuses(2).says("another problem");
        sandbox.run(&format!("7 --variant {variant} --journal new --after {other}")).refuses(2).says("another problem");
        sandbox.run(&format!("merge {variant} {other}")).refuses(2).says("another problem");
        assert_eq!(sandbox.read(other), before);
    }
}

#[test]
fn a_header_that_is_relabelled_or_cut_short_gives_no_total() {
    let sandbox = Sandbox::new();
    sandbox.run("7 --variant super --journal a").exits(0);
    sandbox.edit("a", "b", |body| body.replace("variant=super", "variant=torus"));
    sandbox.run("merge b").refuses(2).says("no plan");
    sandbox.edit("a", "b", |body| body.replace("variant=super", "variant=queens"));
    sandbox.run("merge b").refuses(1).says("damaged");
    let header = sandbox.read("a").lines().next().unwrap().to_owned();
    sandbox.write("c", &header[..header.len() - 3]);
    sandbox.run("7 --variant semi --journal c").prints("405");
}
