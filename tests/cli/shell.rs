//! Life in a shell: pipes, terminals, and commands that are pasted.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::sandbox::{Ran, Sandbox};

#[test]
fn a_closed_pipe_changes_no_status() {
    let sandbox = Sandbox::new();
    sandbox.run("12 --engine split --journal good").prints("14200");
    sandbox.run("12 --shard 0/2 --journal half").exits(0);
    sandbox.forge("good", "bad", 8);
    sandbox.write("n25.ckpt", "");
    for (line, status) in [
        ("status half", 3),
        ("status good bad --json", 1),
        ("merge bad", 1),
        ("12 --journal bad", 1),
        ("audit bad", 1),
        ("audit n25.ckpt", 3),
        ("merge good", 0),
        ("1..32", 0),
        ("verify --up-to 27", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Ran::from(sandbox.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap()).exits(status);
    }
}

#[test]
fn an_audit_reads_from_a_pipe() {
    let sandbox = Sandbox::new();
    sandbox.run("12 --journal good").prints("14200");
    sandbox.forge("good", "bad", 24);
    sandbox.shell("cat good | nqueens audit /dev/stdin --budget 1day").exits(0);
    sandbox.shell("cat bad | nqueens audit /dev/stdin --budget 1day").exits(1).says("unit 0 differs");
    sandbox
        .shell("echo 4063 392 9 ok | nqueens audit /dev/stdin --budget 1day --size 25")
        .exits(1)
        .says("chunk 4063 differs");
    sandbox.run("audit /dev/zero --size 25").refuses(2).says("neither");
}

#[test]
fn no_control_character_from_a_file_reaches_the_terminal() {
    const CODES: &str = "\x1b]0;x\x07\u{9b}2J\x7f\x08";
    let sandbox = Sandbox::new();
    sandbox.run("10 --shard 0/2 --journal j").exits(0);
    sandbox.edit("j", "plan", |body| body.replace("plan=", &format!("plan={CODES}")));
    sandbox.edit("j", "cpu", |body| body.replace("cpu=", &format!("cpu={CODES}")));
    sandbox.write("board", &format!("Q...\n.{CODES}..\n....\n....\n"));
    sandbox.write(CODES, &sandbox.read("j"));

    let commands = ["merge", "status", "status --json", "audit", "10 --journal", "count --board", "10 --queens"];
    for (command, file) in
        commands.iter().flat_map(|command| ["plan", "cpu", "board", CODES].map(|file| (command, file)))
    {
        let ran = sandbox.run(&format!("{command} '{file}'"));
        assert!(
            (ran.stdout.clone() + &ran.stderr).chars().all(|letter| letter == '\n' || !letter.is_control()),
            "{ran:?}"
        );
    }
    assert_eq!(sandbox.run(&format!("status '{CODES}' --json")).json()["journals"][0]["file"], CODES);
}

#[test]
fn a_remedy_can_be_pasted_whatever_the_files_are_called() {
    let mut names = vec!["-j", "--after", "-d/j", r"it\047s $HOME *", r"a\033[2J\tb\nc%%s"];
    // Other systems insist on UTF-8.
    names.extend(cfg!(target_os = "linux").then_some(r"caf\351"));
    for name in names {
        let sandbox = Sandbox::new();
        let run = |line: &str| sandbox.shell(&format!("name=$(printf -- '{name}'); {line}"));
        run(r#"mkdir ./-d; nqueens 11 --shard 0/2 --journal="$name""#).exits(0);
        let gap = run(r#"nqueens merge -- "$name""#).refuses(3);
        run(&format!("nqueens {}", gap.advice())).exits(0).says("skipping");
        run(r#"nqueens merge -- "$name" $(find . -name '*-fill-1.journal')"#).prints("2680");
    }
}

#[test]
fn the_slurm_script_takes_any_name_for_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("sbatch", "#!/bin/sh\nprintf '%s\\n' \"$@\" >>submitted; echo 7\n");
    fs::set_permissions(sandbox.path("sbatch"), fs::Permissions::from_mode(0o755)).unwrap();
    let script = shlex::try_quote(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/slurm-submit.sh")).unwrap();
    let submit = |folder| sandbox.shell(&format!("PATH=$PWD:$PATH NQUEENS=$binary bash {script} '{folder}' 2 -- 8"));
    for (folder, pattern) in [("-p", "-p"), ("%j", "%%j"), ("my run", "my run")] {
        submit(folder).prints("7 7");
        let submitted = sandbox.read("submitted");
        let ends = [format!("{pattern}/%a-of-2.log"), format!("{pattern}/total.txt"), folder.into()];
        assert!(ends.iter().all(|end| submitted.contains(&format!("/{end}\n"))), "{submitted}");
        assert!(sandbox.path(folder).is_dir());
    }
    submit(r"a\b").refuses(2).says("backslash");
}

#[test]
fn the_merge_of_a_slurm_count_asks_for_one_cpu_unless_that_is_refused() {
    let sandbox = Sandbox::new();
    // This partition takes only jobs with a GPU.
    let sbatch = r#"#!/bin/sh
        echo "$SBATCH_GRES $*" >submitted
        case "$*" in *-G2*) ;; *"-p cards"*) exit 1 ;; esac
        echo 7"#;
    sandbox.write("sbatch", sbatch);
    fs::set_permissions(sandbox.path("sbatch"), fs::Permissions::from_mode(0o755)).unwrap();
    let script = shlex::try_quote(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/slurm-submit.sh")).unwrap();
    let merge_of = |options: &str| {
        let variables = "PATH=$PWD:$PATH NQUEENS=$binary SBATCH_GRES=gpu";
        sandbox.shell(&format!("{variables} bash {script} q 2 {options} -- 8")).prints("7 7");
        sandbox.read("submitted").split_once(" --dependency=afterany:7 ").unwrap().0.to_owned()
    };
    let small = merge_of("-A us --cpus-per-gpu 8 -G2 --nodelist=a --exclusive -t 9 -N 1");
    assert_eq!(small, " --parsable --job-name=nqueens-merge -A us --nodelist=a -t 9");
    assert_eq!(merge_of("-p cards -G2"), "gpu --parsable --job-name=nqueens-merge -p cards -G2");
}
