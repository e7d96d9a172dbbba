//! Journals, shards, `merge` and `status`.

use crate::sandbox::{Sandbox, add_to_value};

#[test]
fn a_count_resumes_on_its_journals_own_engine() {
    for engine in ["split", "backtrack"] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("13 --engine {engine} --journal j --shard 0/2 --threads 1")).exits(0);
        let resumed = sandbox.run("13 --journal j --kernel portable --threads 3 --unique --json").exits(0);
        let json = resumed.says("resuming").says("cumulative time").json();
        assert_eq!(
            (&json["solutions"], &json["unique"], &json["engine"]),
            (&"73712".into(), &"9233".into(), &engine.into())
        );
        assert!(json["resumed_units"].as_u64().unwrap() > 0);

        let journal = sandbox.read("j");
        let start = journal.lines().rfind(|line| line.starts_with("start ")).unwrap();
        assert!(["version=", "kernel=portable", "threads=3", "cpu="].iter().all(|field| start.contains(field)));
        sandbox.run("12 --journal j").refuses(2).says("another problem");
        assert_eq!(sandbox.read("j"), journal);
    }
}

#[test]
fn shards_keep_journals_named_after_them_and_merge() {
    let sandbox = Sandbox::new();
    let partial = |index| {
        let ran = sandbox.run(&format!("14 --engine split --shard {index}/3 --deal 5")).exits(0).says("journal in");
        ran.stdout.strip_prefix(&format!("partial {index}/3 ")).unwrap().trim_end().parse::<u128>().unwrap()
    };
    assert_eq!((0..3).map(partial).sum::<u128>(), 365_596);
    assert_eq!(sandbox.files(), [0, 1, 2].map(|index| format!("nqueens-14-shard-{index}-of-3-deal-5.journal")));
    assert!(sandbox.run("14 --shard 0/3 --deal 5 --json").exits(0).json().get("solutions").is_none());

    let all = sandbox.files().join(" ");
    sandbox.run(&format!("merge {all} --output all")).prints("365596").says("A000170").says("on 0% of the work");
    sandbox.run(&format!("merge {all} all --output all --unique")).prints("45752");
    assert_eq!(sandbox.run("merge all --classes --json").exits(0).json()["half_turn"], "420");
    assert_eq!(sandbox.run("status all --json").exits(0).json()["missing"], 0);
    sandbox.run("14 --journal all").prints("365596");
}

#[test]
fn gaps_come_with_the_command_that_fills_them() {
    for problem in ["12", "13 --queens c4 --blocked a1"] {
        let sandbox = Sandbox::new();
        let total = sandbox.run(problem).exits(0).stdout;
        sandbox.run(&format!("{problem} --shard 1/2 --journal 'my share'")).exits(0);
        let status = sandbox.run("status 'my share' --json").exits(3).json();
        assert!(["done", "missing", "core_seconds_left"].iter().all(|field| status[field].as_f64().unwrap() > 0.0));

        sandbox.run(sandbox.run("merge 'my share'").refuses(3).advice()).exits(0).says("skipping");
        sandbox.run(&format!("merge 'my share' {}", sandbox.files()[1])).prints(total.trim_end());
    }
}

#[test]
fn a_conflict_comes_with_the_command_that_settles_it() {
    let sandbox = Sandbox::new();
    sandbox.run("12 --journal good").prints("14200");
    sandbox.forge("good", "bad", 24);
    sandbox.run("status good bad").exits(1);
    let conflict = sandbox.run("merge good bad").refuses(1).says("good, line").says("bad, line");
    sandbox.run(conflict.advice()).exits(0);
    sandbox.run(&format!("merge {}", sandbox.files().join(" "))).prints("14200");
}

#[test]
fn a_count_and_a_merge_see_the_conflicts_of_the_file_that_they_write() {
    let sandbox = Sandbox::new();
    let total = sandbox.run("11 --blocked b2 --journal good").exits(0).stdout;
    sandbox.forge("good", "bad", 24);
    sandbox.forge("good", "merged", 24);
    let change = "warning: unit 0 was ";

    let conflict = sandbox.run("11 --blocked b2 --journal bad --after good").refuses(1).says("unit 0 conflict");
    sandbox.run(&format!("{} --quiet", conflict.advice())).prints(total.trim_end()).says(change);
    sandbox.run("11 --blocked b2 --journal bad --after good").prints(total.trim_end());

    let conflict = sandbox.run("merge good --output merged").refuses(1).says("unit 0 conflict");
    let (line, claim) = conflict.stderr.split_once("merged, line ").unwrap().1.split_once(" has ").unwrap();
    let record = format!("unit 0 {} ", claim.split(' ').next().unwrap());
    assert!(sandbox.read("merged").lines().nth(line.parse::<usize>().unwrap() - 1).unwrap().starts_with(&record));
    sandbox.run(conflict.advice()).exits(0).says(change);
    sandbox.run(&format!("merge merged {} --quiet", sandbox.files()[3])).prints(total.trim_end()).says(change);
}

#[test]
fn one_bad_redo_does_not_outvote_two_runs_before_a_merge_or_after_it() {
    let sandbox = Sandbox::new();
    for name in ["first", "second"] {
        sandbox.run(&format!("10 --blocked c3,h6 --journal {name}")).prints("586");
    }
    sandbox.run("10 --blocked c3,h6 --redo 0 --journal redo --after first").exits(0);
    sandbox.edit("redo", "bad", |body| if body.starts_with("redo ") { add_to_value(body, 64) } else { body.into() });
    sandbox.run("merge first second bad --output all").refuses(1).says("unit 0 conflict");
    sandbox.run(sandbox.run("merge all").refuses(1).says("two redos").advice()).exits(0);
    sandbox.run(&format!("merge {}", sandbox.files().join(" "))).prints("586").says("on 100.0% of the work");
}

#[test]
fn a_merged_journal_keeps_what_is_confirmed_and_tells_machines_apart_without_their_names() {
    let sandbox = Sandbox::new();
    for (name, share) in [("alpha", "0/1"), ("beta", "0/2")] {
        sandbox.run(&format!("13 --engine backtrack --shard {share} --journal {name}")).exits(0);
        sandbox.edit(name, name, |body| body.replace("host=", &format!("host={name}.")));
    }
    let confirmed = |line: &str| sandbox.run(&format!("{line} --json")).json()["confirmed_share"].as_f64().unwrap();
    let half = confirmed("merge alpha beta --output all");
    assert!((0.45..0.55).contains(&half));
    assert_eq!(["status all", "merge all all alpha beta", "status alpha alpha"].map(confirmed), [half, half, 0.0]);

    let all = sandbox.read("all");
    let hosts = Vec::from_iter(all.split(' ').filter(|word| word.starts_with("host=")));
    assert!(hosts.len() == 2 && hosts[0] != hosts[1] && !all.contains("alpha") && !all.contains("beta"), "{hosts:?}");
    sandbox.run("merge all --output all").exits(0);
    assert_eq!(sandbox.read("all"), all);
}

#[test]
fn the_units_of_a_machine_that_failed_a_check_are_missing_until_they_are_counted_again() {
    let sandbox = Sandbox::new();
    for (index, name) in ["sound", "faulty"].iter().enumerate() {
        sandbox.run(&format!("12 --shard {index}/2 --journal {name}")).exits(0);
    }
    let start = |body: &str| if body.starts_with("start ") { "start time=1 host=node7".into() } else { body.into() };
    sandbox.write("faulty", &(sandbox.read("faulty") + "failed time=2 host=node7 evidence=it flipped a bit 0\n"));
    sandbox.edit("faulty", "faulty", start);

    for (word, damaged) in [("failed", "fainted"), ("evidence", "evident"), ("node7 e", "node8 e")] {
        sandbox.write("damaged", &sandbox.read("faulty").replace(word, damaged));
        sandbox.run("merge sound damaged").refuses(3).says("node7 failed a check (its record is damaged)");
    }
    sandbox.run("merge sound faulty --output all").refuses(3).says("node7 failed a check (it flipped a bit)");
    assert_eq!(sandbox.run("status sound faulty --json").exits(3).json()["failures"][0]["host"], "node7");
    assert!(
        sandbox.run("status all").exits(3).stdout.contains("failed a check") && !sandbox.read("all").contains("node7")
    );
    sandbox.run("12 --shard 1/2 --journal faulty").exits(0).says("counts as missing");
    assert!(!sandbox.run("merge all faulty").prints("14200").stderr.contains("warning"));
}

#[test]
fn a_default_journal_that_exists_is_resumed_however_short_the_count() {
    let sandbox = Sandbox::new();
    sandbox.run("12 --plan backtrack-1 --shard 0/2 --journal nqueens-12.journal").exits(0);
    sandbox.run("13 --plan split-1 --shard 0/2 --journal nqueens-13.journal").exits(0);
    assert!(!sandbox.run("12 --no-journal").prints("14200").stderr.contains("resuming"));
    sandbox.run("12").prints("14200").says("resuming");
    sandbox.run("11..13").prints("11 2680\n12 14200\n13 73712").says("come from nqueens-13.journal");
    assert_eq!(sandbox.run("merge nqueens-13.journal --json").exits(0).json()["plan"], "split-1");

    for kind in ["by-first-column", "by-square"] {
        let (line, folder) = (format!("8 --{kind}"), sandbox.path(&format!("nqueens-8-{kind}")));
        let expected = sandbox.run(&line).exits(0).stdout;
        std::fs::create_dir(&folder).unwrap();
        for _ in 0..2 {
            sandbox.run(&line).prints(expected.trim_end()).says("resuming");
        }
        assert!(std::fs::read_dir(folder).unwrap().count() > 0);
    }
}

#[test]
fn a_failure_in_one_journal_of_a_folder_voids_the_others() {
    let (sandbox, line) = (Sandbox::new(), "10 --by-first-column");
    let [first, last] = [0, 4].map(|column| format!("nqueens-10-by-first-column/{column}.journal"));
    std::fs::create_dir(sandbox.path("nqueens-10-by-first-column")).unwrap();
    let expected = sandbox.run(line).exits(0).stdout;
    sandbox.forge(&first, &first, 8);
    sandbox.write(&last, &(sandbox.read(&last) + "crashed\n"));
    sandbox.run(line).prints(expected.trim_end());
}

#[test]
fn no_damage_shields_the_records_of_a_machine_that_failed() {
    let sandbox = Sandbox::new();
    sandbox.run("10 --blocked c3,h6 --journal sound").prints("586");
    sandbox.forge("sound", "forged", 8);
    let forged = sandbox.read("forged");
    let start = forged.lines().nth(1).unwrap();
    for text in [
        forged.clone() + "failed time=",
        forged.replace(start, &start.replace("deal", "dell")) + "crashed\n",
        forged.replace(start, &"\0".repeat(start.len())) + "crashed\n",
    ] {
        sandbox.write("j", &text);
        sandbox.run("merge j").exits(3);
        sandbox.run("10 --blocked c3,h6 --journal j").prints("586");
        sandbox.run("merge j").prints("586");
    }
}

#[test]
fn a_flood_of_conflicts_gets_a_short_report_and_a_short_remedy() {
    let sandbox = Sandbox::new();
    sandbox.run("13 --engine backtrack --journal good").prints("73712");
    sandbox.edit("good", "bad", |body| if body.starts_with("unit ") { add_to_value(body, 3) } else { body.into() });
    let status = sandbox.run("status good bad --json").exits(1).json();
    assert_eq!(status["conflicts"], status["units"]);

    let conflict = sandbox.run("merge good bad").refuses(1).says("more conflicts").says("--redo conflicts");
    assert!(conflict.stderr.lines().count() < 110);
    sandbox.run(conflict.advice()).prints("73712");
    sandbox.run(&format!("merge {}", sandbox.files().join(" "))).prints("73712");
}

#[test]
fn no_command_takes_a_header_that_is_not_its_plans() {
    let sandbox = Sandbox::new();
    sandbox.run("10 --blocked a1 --engine backtrack --journal good").exits(0);
    for (from, to) in [("divisor=1", "divisor=2"), ("backtrack-1", "backtrack-7"), ("units=", "units=1")] {
        sandbox.edit("good", "bad", |body| body.replace(from, to));
        for command in ["merge", "merge -o new", "status", "audit", "10 --blocked a1 --journal"] {
            sandbox.run(&format!("{command} bad")).refuses(2).says("has no plan");
        }
    }
}

#[test]
fn status_has_a_row_for_each_journal_in_which_a_dead_worker_stands_out() {
    let sandbox = Sandbox::new();
    let share = |index| sandbox.run(&format!("12 --shard {index}/3 --deal 4 --journal {index} --json")).exits(0).json();
    let units = [0, 1].map(|index| share(index)["units"].as_u64().unwrap());
    let start = "start time=1000000 shard=1/3 deal=4 host=node7 cpu=Z80 at 4 MHz";
    sandbox.edit("1", "1", |body| if body.starts_with("start ") { start.into() } else { body.into() });
    sandbox.write("1", &String::from_iter(sandbox.read("1").split_inclusive('\n').take(3)));
    sandbox.write("2", "");

    let json = sandbox.run("status 0 1 2 0 --json").exits(3).json();
    let [live, dead, new, again] = &json["journals"].as_array().unwrap()[..] else { panic!("{json}") };
    let row = |row: &serde_json::Value| ["file", "shard", "done", "missing"].map(|key| row[key].to_string()).join(" ");
    assert_eq!([row(live), row(again)], [0; 2].map(|_| format!(r#""0" "0/3" {} 0"#, units[0])));
    assert_eq!([row(dead), row(new)], [format!(r#""1" "1/3" 1 {}"#, units[1] - 1), r#""2" null 0 null"#.into()]);
    assert!(live["seconds_since_write"].as_f64().unwrap() < 1e6 && dead["seconds_since_write"].as_f64().unwrap() > 1e9);

    let table = sandbox.run("status 0 1").exits(3).stdout;
    let last = table.lines().last().unwrap();
    assert!(last.contains("1/3 of deal 4") && last.ends_with("years ago  node7, Z80 at 4 MHz"), "{table}");
}

#[test]
fn a_wrong_total_is_printed_and_loud() {
    let sandbox = Sandbox::new();
    sandbox.run("12 --engine split --journal good").prints("14200");
    sandbox.forge("good", "bad", 4);
    let merged = sandbox.run("merge bad --quiet").exits(1).says("does not match").says("fails the symmetry check");
    let counted = sandbox.run("12 --journal bad --quiet").exits(1).says("WRONG RESULT").says("symmetry check");
    sandbox.run("status bad").exits(0).says("the total is wrong");
    assert_eq!([merged.stdout, counted.stdout], ["14204\n"; 2]);
}

#[test]
fn a_constrained_total_is_not_compared_with_the_free_board() {
    let sandbox = Sandbox::new();
    sandbox.run("8 --queens b4,d5 --journal j").prints("2");
    assert!(!sandbox.run("merge j").prints("2").says("no published value").stderr.contains("check"));
    assert!(sandbox.run("merge j --json").exits(0).json()["matches_published"].is_null());
    sandbox.run("merge j --unique").refuses(2).says("symmetry");
}
