//! Whatever happens to a journal, the outcome is the exact total or a refusal.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use proptest::prelude::*;
use tempfile::{TempDir, tempdir};

use super::count::{Sum, redo};
use super::format::{Header, Line};
use super::job::Job;
use super::ledger::Ledger;
use super::locked_file::heed_lock;
use crate::error::{Error, FileFault, Result};
use crate::plan::Outcome;
use crate::problem::{Board, Problem};
use crate::run::audit::{Basis, Sample};
use crate::run::feedback::Notice;
use crate::run::options::Options;
use crate::run::scheduler::Record;
use crate::run::shard::Shard;
use crate::run::tests::listening;
use crate::seeded;
use crate::types::{Engine, Place};

const SIZE: usize = 9;
const TOTAL: u128 = 352;
/// Decades.
const AMPLE: Duration = Duration::from_secs(1 << 30);

fn board(size: usize) -> Board {
    Board::new(size).unwrap()
}

fn run(job: &Job, size: usize, options: &Options) -> Result<Sum> {
    Ok(job.open(&board(size), options)?.finish()?.value())
}

fn read(paths: &[impl AsRef<Path>]) -> Result<Ledger> {
    Ledger::read(paths, &Options::new())
}

/// A whole journal in a folder of its own.
struct Fixture {
    folder: TempDir,
    path: PathBuf,
    text: String,
    ledger: Ledger,
}

impl Fixture {
    fn new(engine: Engine) -> Self {
        let folder = tempdir().unwrap();
        let path = folder.path().join("whole.journal");
        assert_eq!(run(&Job::new(&path), SIZE, &Options::new().engine(engine).threads(1)).unwrap(), Sum::Total(TOTAL));
        Self { text: fs::read_to_string(&path).unwrap(), ledger: read(&[&path]).unwrap(), folder, path }
    }

    fn all() -> impl Iterator<Item = Self> {
        Engine::ALL.iter().map(|&engine| Self::new(engine))
    }

    fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        // Overwriting would make some file systems wait for the disk.
        let _ = fs::remove_file(&path);
        fs::write(&path, bytes).unwrap();
        path
    }

    /// A journal with the first `units` records, of which that of unit 0 is false, as a faulty machine would write.
    fn forged(&self, name: &str, units: usize, falsify: impl Fn(&mut Record)) -> PathBuf {
        let mut records = Vec::from_iter(self.ledger.records.units().take(units).map(|votes| votes.latest().record()));
        falsify(&mut records[0]);
        self.file(name, journal_of(&self.ledger.header, records))
    }
}

fn header_for(board: &Board, engine: Engine) -> Header {
    Ledger::new(board, Options::new().engine(engine).chosen_plan(board).unwrap()).header
}

fn record(unit: usize, value: u128, round: u32) -> Record {
    Record { unit, outcome: Outcome { value, witness: 0 }, time: Duration::ZERO, round }
}

fn journal_of(header: &Header, records: impl IntoIterator<Item = Record>) -> String {
    let (mut text, seal) = header.line();
    text.extend(records.into_iter().map(|record| seal.line(Line::Unit(record))));
    text
}

/// Journals with these lines after the header, read together and then once more after a merge.
fn ledgers_of(files: &[&str]) -> [Ledger; 2] {
    let (folder, (header, seal)) = (tempdir().unwrap(), header_for(&board(SIZE), Engine::Backtrack).line());
    let write = |(number, lines): (usize, &&str)| {
        let path = folder.path().join(number.to_string());
        fs::write(&path, header.clone() + &String::from_iter(lines.split("; ").map(|line| seal.line(line)))).unwrap();
        path
    };
    let (mut paths, merged) = (Vec::from_iter(files.iter().enumerate().map(write)), folder.path().join("merged"));
    let ledger = read(&paths).unwrap();
    ledger.clone().merge_into(&merged, &Options::new()).unwrap();
    let alone = read(&[&merged]).unwrap();
    paths.push(merged);
    assert_eq!(read(&paths).unwrap().confirmed(), ledger.confirmed(), "a merged journal confirms its sources");
    [ledger, alone]
}

/// Expects the values that stand for unit 0, and whether it is confirmed.
#[track_caller]
fn assert_votes(files: &[&str], values: &[u128], is_confirmed: bool) {
    for ledger in ledgers_of(files) {
        let standing = ledger.records.of_unit(0).into_iter().flat_map(|votes| votes.standing());
        let mut standing = Vec::from_iter(standing.map(|entry| entry.outcome().value));
        standing.sort_unstable();
        assert_eq!((&standing[..], ledger.confirmed() == 1), (values, is_confirmed));
    }
}

/// Tries to resume a file, and checks that a refusal leaves it as it was.
fn resume(path: &Path, options: &Options) -> std::result::Result<(), FileFault> {
    let before = fs::read(path).unwrap();
    match run(&Job::new(path), SIZE, options) {
        Err(Error::File { fault, .. }) => {
            assert_eq!(fs::read(path).unwrap(), before);
            Err(fault)
        }
        sum => {
            assert_eq!((sum.unwrap(), read(&[path]).unwrap().total().unwrap()), (Sum::Total(TOTAL), TOTAL));
            Ok(())
        }
    }
}

#[test]
fn a_journal_cut_at_any_byte_resumes() {
    for fixture in Fixture::all() {
        for length in 0..=fixture.text.len() {
            let path = fixture.file("cut.journal", &fixture.text[..length]);
            match read(&[&path]).and_then(|ledger| ledger.total()) {
                Err(Error::NoJournal | Error::Incomplete { .. }) => {}
                total => assert_eq!(total.unwrap(), TOTAL),
            }
            resume(&path, &Options::new()).unwrap();

            let (options, notices) = listening();
            Ledger::read(&[&path], &options).unwrap();
            assert_eq!(*notices.lock().unwrap(), [], "a cut at {length} left a scar");
        }
    }
}

#[test]
fn a_run_that_is_killed_keeps_its_wall_time() {
    let fixture = Fixture::new(Engine::Backtrack);
    let (before_the_close, _) = fixture.text.trim_end().rsplit_once('\n').unwrap();
    assert!(read(&[fixture.file("killed.journal", before_the_close)]).unwrap().wall_time() > Duration::ZERO);
}

#[test]
fn a_sliver_of_the_work_gives_a_time_left_only_if_it_took_seconds() {
    let (fixture, header) = (Fixture::new(Engine::Split), header_for(&board(25), Engine::Split));
    let left = |unit, milliseconds| {
        let only = Record { time: Duration::from_millis(milliseconds), ..record(unit, 0, 0) };
        read(&[fixture.file("sliver", journal_of(&header, [only]))]).unwrap().core_time_left()
    };
    assert_eq!(left(header.units - 1, 2999), None);
    assert!(left(header.units - 1, 3000).unwrap() > Duration::from_secs(3000));
    assert!(left(0, 1).is_some(), "the heaviest unit is more than a thousandth");
}

#[test]
fn no_changed_byte_changes_the_total() {
    for fixture in Fixture::all() {
        let header_length = fixture.text.find('\n').unwrap();
        for (index, bit) in (0..fixture.text.len()).flat_map(|index| (0..8).map(move |bit| (index, bit))) {
            let mut bytes = fixture.text.clone().into_bytes();
            bytes[index] ^= 1 << bit;
            let path = fixture.file("flipped.journal", bytes);
            assert!(read(&[&path]).and_then(|ledger| ledger.total()).ok().is_none_or(|total| total == TOTAL));
            if bit == index % 8 {
                assert!(resume(&path, &Options::new()).is_ok() || index <= header_length);
            }
        }
    }
}

#[test]
fn damage_is_reported_by_line_and_recomputed() {
    let fixture = Fixture::new(Engine::Backtrack);
    let path = fixture.file("damaged.journal", fixture.text.replace("unit 1 ", "unit 1 9").replace('\n', "\r\n"));
    let (options, notices) = listening();
    let journal = Job::new(&path).open(&board(SIZE), &options).unwrap();
    assert_eq!(journal.units_held(), journal.units() - 1);
    let line = 1 + fixture.text.lines().position(|line| line.starts_with("unit 1 ")).unwrap();
    assert_eq!(*notices.lock().unwrap(), [Notice::DamagedLine(Place { path: path.clone(), line })]);
    drop(journal);
    resume(&path, &options).unwrap();
}

#[test]
fn the_way_a_journal_was_saved_changes_nothing() {
    let fixture = Fixture::new(Engine::Backtrack);
    let text = &fixture.text;
    for saved in [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        format!("\n\n{}", text.replace('\n', " \n\t\n")),
        text.trim_end().into(),
        text.repeat(2),
    ] {
        let (options, notices) = listening();
        let path = fixture.file("saved.journal", &saved);
        assert_eq!(Ledger::read(&[&path], &options).unwrap().total().unwrap(), TOTAL);
        resume(&path, &options).unwrap();
        assert_eq!(*notices.lock().unwrap(), []);
    }
}

#[test]
fn lines_are_worthless_under_another_header() {
    let fixture = Fixture::new(Engine::Backtrack);
    let (_, lines) = fixture.text.split_once('\n').unwrap();
    let others = [(board(10), Engine::Backtrack), (board(SIZE), Engine::Split)];
    for other in others.map(|(board, engine)| header_for(&board, engine)) {
        let ledger = read(&[fixture.file("grafted.journal", other.line().0 + lines)]).unwrap();
        assert_eq!(ledger.missing(), ledger.units());
    }
}

#[test]
fn no_total_comes_from_a_header_that_is_not_its_plans() {
    for fixture in Fixture::all() {
        let true_one = &fixture.ledger.header;
        for header in [
            Header { units: 2, ..true_one.clone() },
            Header { units: usize::MAX, ..true_one.clone() },
            Header { divisor: true_one.divisor + 1, ..true_one.clone() },
            Header { fingerprint: !true_one.fingerprint, ..true_one.clone() },
            Header { board: board(SIZE + 2), ..true_one.clone() },
            Header { plan: "split-99".into(), ..true_one.clone() },
        ] {
            let path = fixture.file("edited.journal", journal_of(&header, (0..2).map(|unit| record(unit, 24, 0))));
            assert!(matches!(read(&[path]), Err(Error::File { fault: FileFault::UnknownPlan(_), .. })), "{header}");
        }
    }
}

#[test]
fn foreign_files_are_refused_and_left_alone() {
    use FileFault::*;
    let fixture = Fixture::new(Engine::Backtrack);
    let header = &fixture.ledger.header;
    let refusal = |bytes: &[u8]| resume(&fixture.file("foreign", bytes), &Options::new()).unwrap_err();
    let refusal_of = |header: Header| refusal(header.line().0.as_bytes());

    assert!(matches!(refusal(b"my thesis"), NotAJournal));
    assert!(matches!(refusal(&[0; 1 << 17]), NotAJournal));
    assert!(matches!(refusal(b"\xff\xfen\0q\0"), Utf16));
    assert!(matches!(refusal(b"nqueens-journal 3 whatever comes"), NewerFormat(3)));
    assert!(matches!(refusal(fixture.text.replace("size=9", "size=8").as_bytes()), DamagedHeader));
    assert!(matches!(refusal(fixture.text.replace('\n', " ").as_bytes()), DamagedHeader));
    assert!(matches!(refusal(b"nqueens-journal notes"), DamagedHeader));
    assert!(matches!(refusal_of(Header { board: board(8), ..header.clone() }), OtherSize { found: 8, expected: 9 }));
    let constrained = Board::of(Problem::from_allowed(&[0xff; SIZE]).unwrap());
    assert!(matches!(refusal_of(Header { board: constrained, ..header.clone() }), OtherConstraints));
    assert!(matches!(refusal_of(Header { plan: "backtrack-99".into(), ..header.clone() }), UnknownPlan(_)));
    assert!(matches!(refusal_of(Header { fingerprint: 1, ..header.clone() }), UnknownPlan(_)));
    assert!(matches!(resume(&fixture.path, &Options::new().engine(Engine::Split)), Err(OtherEngine { .. })));

    let other_plan = fixture.file("other.journal", header_for(&header.board, Engine::Split).line().0);
    assert!(matches!(read(&[&fixture.path, &other_plan]), Err(Error::File { fault: OtherPlan { .. }, .. })));
    let overwrite = read(&[&fixture.path]).unwrap().merge_into(fixture.file("thesis", "my thesis"), &Options::new());
    assert!(matches!(overwrite, Err(Error::File { fault: NotAJournal, .. })));
}

#[test]
fn a_second_writer_is_refused() {
    let Fixture { folder: _folder, path, ledger, .. } = Fixture::new(Engine::Backtrack);
    let first = Job::new(&path).open(&board(SIZE), &Options::new()).unwrap();
    assert!(matches!(run(&Job::new(&path), SIZE, &Options::new()), Err(Error::File { fault: FileFault::Busy, .. })));
    assert!(matches!(ledger.merge_into(&path, &Options::new()), Err(Error::File { fault: FileFault::Busy, .. })));
    drop(first);
    resume(&path, &Options::new()).unwrap();
}

#[test]
fn a_file_system_without_locks_gets_a_warning() {
    let (options, notices) = listening();
    heed_lock(Err(fs::TryLockError::Error(std::io::ErrorKind::Unsupported.into())), Path::new("j"), &options).unwrap();
    assert_eq!(*notices.lock().unwrap(), [Notice::NoLock("j".into())]);
}

#[cfg(unix)]
#[test]
fn a_journal_may_be_a_link_to_a_file_that_is_yet_to_be_made() {
    let folder = tempdir().unwrap();
    let [link, target] = ["link", "target"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink(&target, &link).unwrap();
    run(&Job::new(link), SIZE, &Options::new()).unwrap();
    assert_eq!(read(&[target]).unwrap().total().unwrap(), TOTAL);
}

#[test]
fn a_total_past_64_bits_is_exact() {
    let folder = tempdir().unwrap();
    let header = header_for(&board(13), Engine::Backtrack);
    let total_of = |value| {
        let paths = [0..header.units - 1, 1..header.units].map(|units| {
            let path = folder.path().join(units.start.to_string());
            fs::write(&path, journal_of(&header, units.map(|unit| record(unit, value, 0)))).unwrap();
            path
        });
        read(&paths).unwrap().total()
    };
    for each in [u64::MAX.into(), 10u128.pow(30) + 1] {
        assert_eq!(total_of(each * header.divisor).unwrap(), each * header.units as u128);
    }
    assert!(matches!(total_of(u128::MAX), Err(Error::Overflow)));
}

#[test]
fn a_conflict_names_both_sources_until_a_redo_settles_it() {
    for fixture in Fixture::all() {
        let mut paths = vec![fixture.path.clone(), fixture.forged("forged.journal", 1, |it| it.outcome.value += 24)];
        let Err(Error::Dispute(dispute)) = read(&paths).unwrap().total() else { panic!("no dispute") };
        assert_eq!(dispute.unit, 0);
        assert_eq!(Vec::from_iter(dispute.claims.iter().map(|claim| claim.place.path.clone())), paths);

        let merged = fixture.folder.path().join("merged.journal");
        read(&paths).unwrap().merge_into(&merged, &Options::new()).unwrap();
        assert_eq!(read(&[&merged]).unwrap().each_dispute().count(), 1);
        assert!(matches!(run(&Job::new(&merged), SIZE, &Options::new()), Err(Error::Dispute(_))));
        assert_eq!(run(&Job::new(&merged).redo([0]), SIZE, &Options::new()).unwrap(), Sum::Total(TOTAL));

        // Compacting keeps the redo's rank, so the false record can never come back.
        read(&[&merged]).unwrap().merge_into(&merged, &Options::new()).unwrap();
        paths.push(merged);
        assert_eq!(read(&paths).unwrap().total().unwrap(), TOTAL);
    }
}

#[test]
fn a_redo_supersedes_an_earlier_one() {
    let fixture = Fixture::new(Engine::Backtrack);
    let wrong = fixture.forged("wrong.journal", 1, |it| *it = record(0, 0, 1));
    let right = fixture.folder.path().join("right.journal");

    let beyond = run(&Job::new(&right).redo([0, 9999]), SIZE, &Options::new());
    assert!(matches!(beyond, Err(Error::NoSuchUnit { unit: 9999, .. })) && !right.exists());
    run(&Job::new(&right).after([&wrong]).redo([0]), SIZE, &Options::new()).unwrap();
    assert_eq!(read(&[&right]).unwrap().records.units().count(), 1);
    assert_eq!(read(&[&wrong, &fixture.path, &right]).unwrap().total().unwrap(), TOTAL);
}

#[test]
fn a_value_that_two_separate_runs_agree_on_yields_only_to_two_redos_that_agree() {
    let [a, b] = ["start time=1 host=a; unit 0 8 0 1", "start time=1 host=b; unit 0 8 0 1"];
    let [c, d] = ["start time=3 host=c; redo 0 9 0 1 1", "start time=4 host=c; redo 0 9 0 1 2"];
    assert_votes(&[a, a], &[8], false);
    assert_votes(&[a, "unit 0 8 0 1"], &[8], false);
    assert_votes(&[a, b], &[8], true);
    assert_votes(&[a, a, c], &[9], false);
    assert_votes(&[a, b, c], &[8, 9], false);
    assert_votes(&[a, b, c, c, "start time=3 host=c; redo 0 9 0 1 2"], &[8, 9], false);
    assert_votes(&[a, b, c, "start time=5; unit 0 9 0 1"], &[8, 9], false);
    assert_votes(&[a, b, c, "start time=5; redo 0 7 0 1 2"], &[7, 8], false);
    assert_votes(&[a, b, c, "start time=5; redo 0 8 0 1 2"], &[8], true);
    assert_votes(&[a, b, c, d], &[9], true);
    assert_votes(&[a, c, d, "start time=5; redo 0 8 0 1 3"], &[8, 9], false);
}

#[test]
fn a_copy_with_a_damaged_start_confirms_nothing() {
    let fixture = Fixture::new(Engine::Backtrack);
    let earlier = fixture.ledger.header.line().1.line("start time=1");
    for (word, damaged) in [("start", "stast"), ("time=", "tame="), ("host=", "hose=")] {
        let (header, rest) = fixture.text.split_once('\n').unwrap();
        let copy = fixture.file("copy", format!("{header}\n{earlier}{}", rest.replace(word, damaged)));
        let ledger = read(&[&copy, &fixture.path]).unwrap();
        assert_eq!((ledger.confirmed(), read(&[copy]).unwrap().total().unwrap()), (0, TOTAL));
    }
}

#[test]
fn a_failure_voids_the_earlier_runs_of_its_machine_or_its_device_in_every_file() {
    let on = |fields: &str| format!("start {fields} cpu=Z80; unit 0 8 0 1");
    let (machine, card) = ("failed time=5 host=a evidence=a b", "failed time=5 device=opencl:1:X host=a evidence=c");
    for (start, survives) in [
        ("time=4 host=a", [false, true]),
        ("time=4 device=opencl:0:X host=a", [false, true]),
        ("time=4 device=opencl:0:X device=opencl:1:X host=a", [false, false]),
        ("time=6 device=opencl:1:X host=a", [true, true]),
        ("time=4 device=opencl:1:X host=b", [true, true]),
        ("time=4", [false, true]),
    ] {
        for (failure, survives) in [machine, card].into_iter().zip(survives) {
            assert_votes(&[&on(start), failure], &[8][..survives.into()], false);
        }
    }
    assert_votes(&[&on("time=4 host=a"), &on("time=4 host=b"), machine], &[8], false);
    assert_votes(&[machine, "start time=4 host=a; redo 0 9 0 1 1", &on("time=1 host=b")], &[8], false);
}

#[test]
fn a_failed_check_is_recorded_and_the_same_job_counts_the_machines_units_again() {
    for fixture in Fixture::all() {
        let (merged, (options, notices)) = (fixture.folder.path().join("merged"), listening());
        read(&[&fixture.path]).unwrap().merge_into(&merged, &options).unwrap();
        let mut journal = Job::new(&fixture.path).open(&board(SIZE), &options).unwrap();
        let failed = journal.run("deal=0", |_, _, _| Err::<(), _>(Error::FailedCheck { evidence: "1\n2".into() }));
        assert!(failed.unwrap_err().to_string().contains(&crate::error::host_name()));
        drop(journal);

        let ledger = Ledger::read(&[&merged, &fixture.path], &options).unwrap();
        assert_eq!((ledger.missing(), ledger.sources()[0].done), (ledger.units(), 0));
        assert!(matches!(&notices.lock().unwrap()[..], [Notice::Failed(failure)] if failure.evidence == "1 2"));
        resume(&fixture.path, &options).unwrap();
        assert_eq!(read(&[&merged, &fixture.path]).unwrap().confirmed(), 0);
    }
}

#[test]
fn a_run_after_a_failure_counts_even_if_the_clock_was_set_back() {
    let fixture = Fixture::new(Engine::Backtrack);
    let ledger = &fixture.ledger;
    let failure = format!("failed time={} host={} evidence=", 1u64 << 60, ledger.sources()[0].host.as_ref().unwrap());
    let path = fixture.file("failed", fixture.text.clone() + &ledger.header.line().1.line(failure));
    assert_eq!(read(&[&path]).unwrap().missing(), ledger.units());
    resume(&path, &Options::new()).unwrap();
}

#[test]
fn a_redo_that_changes_a_value_computes_it_twice() {
    let fixture = Fixture::new(Engine::Backtrack);
    // Redoes a unit of 8 with these results in turn, and gives the rounds and values that it then has.
    let redo_with = |results: &[Option<u128>]| {
        let path = fixture.file("j", journal_of(&header_for(&board(SIZE), Engine::Backtrack), [record(0, 8, 0)]));
        let (mut journal, mut results) = (Job::new(path).open(&board(SIZE), &Options::new()).unwrap(), results.iter());
        let _ = journal.run("deal=0", |ledger, _, writer| {
            redo(&ledger.records, &[0], writer, |_, keep| {
                keep(&[record(0, results.next().unwrap().ok_or(Error::Cancelled)?, 0)])
            })
        });
        assert_eq!(results.next(), None);
        let (ledger, vote) = (journal.ledger(), |entry: &super::Entry| (entry.round(), entry.outcome().value));
        let entries = ledger.records.of_unit(0).into_iter().flat_map(|votes| votes.0);
        (Vec::from_iter(entries.map(vote)), ledger.failures().count())
    };
    assert_eq!(redo_with(&[Some(8)]), (vec![(1, 8), (0, 8)], 0));
    assert_eq!(redo_with(&[Some(9), Some(9)]), (vec![(1, 9), (0, 8), (0, 9)], 0));
    assert_eq!(redo_with(&[Some(9), None]), (vec![(0, 8), (0, 9)], 0));
    // The first record is from no run, so it may be the faulty machine's too.
    assert_eq!(redo_with(&[Some(9), Some(7)]), (vec![], 1));
}

#[test]
fn every_way_to_a_total_sees_a_conflict_or_a_redo_in_any_file() {
    for fixture in Fixture::all() {
        let right = fixture.ledger.records.units().next().unwrap().latest().record();
        let [wrong, output] =
            ["wrong", "output"].map(|name| fixture.forged(name, usize::MAX, |it| it.outcome.value += 24));
        let redo = fixture.forged("redo", 1, |it| it.round = 1);

        let fresh = Job::new(fixture.folder.path().join("fresh")).after([&wrong, &fixture.path]);
        let shard = fresh.clone().shard(Shard::new(1, 2).unwrap());
        for job in [Job::new(&wrong).after([&fixture.path]), Job::new(&fixture.path).after([&wrong]), fresh, shard] {
            assert!(matches!(run(&job, SIZE, &Options::new()), Err(Error::Dispute(_))), "{job:?}");
        }
        let output = fixture.ledger.merge_into(output, &Options::new()).unwrap();
        assert!(matches!(output.total(), Err(Error::Dispute(_))));

        let (options, notices) = listening();
        assert_eq!(run(&Job::new(&wrong).after([&redo]), SIZE, &options).unwrap(), Sum::Total(TOTAL));
        assert_eq!(Ledger::read(&[&wrong, &redo], &options).unwrap().total().unwrap(), TOTAL);
        let merged = read(&[&wrong]).unwrap().merge_into(&redo, &options).unwrap();
        assert_eq!(merged.total().unwrap(), TOTAL);
        assert_eq!(run(&Job::new(&wrong).redo([0]), SIZE, &options).unwrap(), Sum::Total(TOTAL));
        let change = format!("unit 0 was {} and is now {}:", right.outcome.value + 24, right.outcome.value);
        let told = Vec::from_iter(notices.lock().unwrap().iter().map(|notice| notice.to_string().starts_with(&change)));
        assert_eq!(told, [true; 4]);
    }
}

#[test]
fn a_redo_resumes_from_any_line_and_starts_afresh_once_it_is_whole() {
    let fixture = Fixture::new(Engine::Backtrack);
    let redo = |path: &Path, units: [usize; 3]| {
        let mut journal = Job::new(path).redo(units).open(&board(SIZE), &Options::new()).unwrap();
        let done = journal.units_redone();
        assert_eq!(journal.finish().unwrap().value(), Sum::Total(TOTAL));
        (done, fs::read_to_string(path).unwrap())
    };
    let redos = |text: &str| text.matches("\nredo ").count();
    redo(&fixture.path, [0, 2, 3]);
    let (_, twice) = redo(&fixture.path, [0, 2, 3]);
    assert_eq!(redos(&twice), 6);
    for (end, _) in twice.match_indices('\n').filter(|&(end, _)| end > fixture.text.len()) {
        let cut = &twice[..=end];
        let (done, text) = redo(&fixture.file("cut", cut), [3, 2, 0]);
        assert_eq!((done, redos(&text)), (redos(cut) % 3, redos(cut) / 3 * 3 + 3));
        assert_eq!(redo(&fixture.file("cut", cut), [0, 1, 2]).0, 0, "another list is another redo");
    }
}

#[cfg(unix)]
#[test]
fn a_journal_that_is_deleted_is_written_afresh_and_one_that_is_replaced_is_left_alone() {
    let finish_after = |meddle: &dyn Fn(&Path)| {
        let folder = tempdir().unwrap();
        let path = folder.path().join("j");
        run(&Job::new(&path).shard(Shard::new(0, 2).unwrap()), SIZE, &Options::new()).unwrap();
        let mut journal = Job::new(&path).open(&board(SIZE), &Options::new()).unwrap();
        meddle(&path);
        (journal.finish().map(|count| count.value()), path, folder)
    };
    let (sum, path, _folder) = finish_after(&|path| fs::remove_file(path).unwrap());
    assert_eq!((sum.unwrap(), read(&[path]).unwrap().total().unwrap()), (Sum::Total(TOTAL), TOTAL));

    let (sum, path, _folder) = finish_after(&|path| fs::write(path, "my thesis").unwrap());
    assert!(matches!(sum, Err(Error::File { fault: FileFault::Altered, .. })));
    assert_eq!(fs::read(path).unwrap(), b"my thesis");

    let replace = |path: &Path| fs::remove_file(path).and_then(|()| fs::write(path, "my thesis")).unwrap();
    let (sum, path, _folder) = finish_after(&replace);
    let Err(Error::File { fault: FileFault::Replaced(Some(copy)), .. }) = sum else { panic!("{sum:?}") };
    assert_eq!(fs::read(path).unwrap(), b"my thesis");
    assert!(read(&[copy]).unwrap().sources()[0].done > 0);

    let (sum, ..) = finish_after(&|path| fs::remove_dir_all(path.parent().unwrap()).unwrap());
    assert!(matches!(sum, Err(Error::File { fault: FileFault::Replaced(None), .. })));
}

#[test]
fn an_audit_finds_a_false_value_and_a_false_witness() {
    for fixture in Fixture::all() {
        let audit = |paths: &[&PathBuf], limit| {
            Options::new().audit(&read(paths).unwrap(), &Sample::new(1, AMPLE).limit(limit)).unwrap()
        };
        let clean = audit(&[&fixture.path], usize::MAX);
        assert_eq!((clean.by_engine.checked, clean.by_reference.checked), (clean.present, clean.present));
        assert!(clean.differences.is_empty() && clean.by_engine.share > 0.999);

        let value = fixture.forged("value.journal", 1, |it| it.outcome.value += 1);
        let [found] = &audit(&[&fixture.path, &value], 1).differences[..] else { panic!("not one difference") };
        assert_eq!((&*found.subject, &found.place.path, found.recorded), ("unit 0", &value, found.computed + 1));

        let witness = fixture.forged("witness.journal", 1, |it| it.outcome.witness += 1);
        let methods = Vec::from_iter(audit(&[&witness], 1).differences.iter().map(|found| found.basis.clone()));
        assert_eq!(methods, [Basis::Reference, Basis::Engine]);
    }
}

#[test]
fn a_false_time_does_not_keep_a_record_out_of_an_audit() {
    let fixture = Fixture::new(Engine::Backtrack);
    let slow =
        fixture.forged("slow", usize::MAX, |it| (it.outcome.value, it.time) = (it.outcome.value + 24, AMPLE * 1000));
    let ledger = read(&[slow]).unwrap();
    let is_caught = |seed| {
        let all_but_one = Sample::new(seed, AMPLE).limit(ledger.units() - 1);
        !Options::new().audit(&ledger, &all_but_one).unwrap().differences.is_empty()
    };
    assert!((0..8).filter(|&seed| is_caught(seed)).count() >= 4);
}

proptest! {
    #![proptest_config(seeded::cases(24))]

    /// Shards of two deals, of which some are lost and some given twice, and then a third deal after them.
    #[test]
    fn any_heap_of_shards_merges_exactly_or_not_at_all(
        engine in proptest::sample::select(Engine::ALL),
        deals in proptest::array::uniform3((1..5usize, any::<u64>())),
        picks in proptest::collection::vec(any::<proptest::sample::Index>(), 1..8),
    ) {
        let (folder, options) = (tempdir().unwrap(), Options::new().engine(engine));
        let deal = |name: usize, after: &[PathBuf]| {
            let (count, seed) = deals[name];
            Vec::from_iter((0..count).map(|index| {
                let path = folder.path().join(format!("{name}-{index}"));
                let job = Job::new(&path).shard(Shard::new(index, count).unwrap().deal(seed)).after(after);
                assert!(matches!(run(&job, 13, &options), Ok(Sum::Partial { .. })));
                path
            }))
        };
        let made = [deal(0, &[]), deal(1, &[])].concat();
        let kept = Vec::from_iter(picks.iter().map(|pick| pick.get(&made).clone()));
        let heap = read(&kept).unwrap();
        match heap.total() {
            Err(Error::Incomplete { missing, .. }) => prop_assert!(missing > 0),
            total => prop_assert_eq!(total.unwrap(), 73_712),
        }

        let filled = deal(2, &kept);
        prop_assert_eq!(read(&filled).unwrap().records.units().count(), heap.missing());
        let all = read(&[filled, kept].concat()).unwrap();
        let compact = folder.path().join("compact");
        all.clone().merge_into(&compact, &options).unwrap();
        let compact = read(&[compact]).unwrap();
        prop_assert_eq!((all.total().unwrap(), compact.total().unwrap()), (73_712, 73_712));
        prop_assert_eq!((all.core_time(), all.wall_time()), (compact.core_time(), compact.wall_time()));
    }
}
