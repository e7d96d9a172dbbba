//! Every release must resume the journals in the folders beside this file, one folder a plan.
//!
//! If a test here fails, the format or a released plan has changed. Mend the code, and not the journals: a better plan
//! takes a new name, and `scripts/pin-plan.sh` adds its folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use nqueens::{Board, Engine, Job, Ledger, Options, Sample, Shard, Sum, Variant};
use tempfile::{TempDir, tempdir};

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn pinned() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/journals")
}

/// The files of all plans whose names begin so. Each plan must have some.
fn files(prefix: &str) -> Vec<PathBuf> {
    let is_wanted = |path: &PathBuf| path.file_name().unwrap().to_str().unwrap().starts_with(prefix);
    let of_plan = |folder: PathBuf| {
        let files = Vec::from_iter(entries(&folder).filter(is_wanted));
        assert!(!files.is_empty(), "{folder:?} has no {prefix}");
        files
    };
    entries(&pinned()).filter(|path| path.is_dir()).flat_map(of_plan).collect()
}

/// Options under which any damage is a failure.
fn strict() -> Options {
    Options::new().on_notice(|notice| panic!("{notice}"))
}

fn read(path: &Path) -> Ledger {
    Ledger::read(&[path], &strict()).unwrap()
}

fn copy(path: &Path) -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    let copy = folder.path().join("copy.journal");
    fs::copy(path, &copy).unwrap();
    (folder, copy)
}

/// Where only one engine counts a variant, a listing stands in for the other: it uses no plan and no symmetry.
fn total_by_the_other_engine(ledger: &Ledger) -> Sum {
    let other = *Engine::ALL.iter().find(|&&engine| engine != ledger.engine()).unwrap();
    if other.expected_seconds(ledger.board()).is_infinite() {
        return Sum::Total(nqueens::solutions(ledger.board()).count() as u128);
    }
    Sum::Total(Options::new().engine(other).count(ledger.board()).unwrap().value())
}

#[test]
fn the_plan_of_each_engine_is_pinned() {
    let boards = Variant::ALL.iter().map(|&variant| Board::new(7).unwrap().with_variant(variant));
    let counts = boards.flat_map(|board| Engine::ALL.iter().map(move |&engine| (engine, board.clone())));
    for (engine, board) in counts.filter(|(engine, board)| engine.expected_seconds(board).is_finite()) {
        let folder = tempdir().unwrap();
        let path = folder.path().join("new.journal");
        Job::new(&path).open(&board, &Options::new().engine(engine)).unwrap();
        let plan = read(&path).plan_name().to_owned();
        assert!(pinned().join(&plan).is_dir(), "run scripts/pin-plan.sh for {plan}");
    }
}

#[test]
fn each_fingerprint_stands_at_every_size() {
    let (folder, options) = (tempdir().unwrap(), strict().threads(1).memory(u64::MAX));
    let headers: String = files("headers").iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    for (index, header) in headers.lines().enumerate() {
        let path = folder.path().join(index.to_string());
        fs::write(&path, header).unwrap();
        let opened = Job::new(&path).open(read(&path).board(), &options);
        assert!(opened.is_ok(), "{header}: {opened:?}");
    }
}

#[test]
fn whole_journals_need_no_more_work() {
    for path in files("whole") {
        let (ledger, (_folder, copy)) = (read(&path), copy(&path));
        let sum = Job::new(&copy).open(ledger.board(), &strict()).unwrap().finish().unwrap().value();
        assert_eq!([sum, Sum::Total(ledger.total().unwrap())], [total_by_the_other_engine(&ledger); 2], "{path:?}");
        assert_eq!(fs::read(copy).unwrap(), fs::read(path).unwrap());
    }
}

#[test]
fn half_done_journals_hold_the_same_share_and_resume() {
    for path in files("half") {
        let (ledger, (_folder, copy)) = (read(&path), copy(&path));
        let open = |job: Job| job.open(ledger.board(), &strict()).unwrap();
        let held = ledger.units() - ledger.missing();
        assert!(held > 0 && ledger.missing() > 0, "{path:?}");

        let share = open(Job::new(&copy).shard(Shard::new(1, 2).unwrap().deal(7)));
        assert_eq!([share.units(), share.units_held()], [held; 2], "{path:?}");
        drop(share);
        assert_eq!(open(Job::new(&copy)).finish().unwrap().value(), total_by_the_other_engine(&ledger), "{path:?}");
    }
}

#[test]
fn a_merge_keeps_all_that_a_journal_holds_and_confirms_none_of_it() {
    for path in ["whole", "half"].into_iter().flat_map(files) {
        let (ledger, (_folder, copy)) = (read(&path), copy(&path));
        ledger.clone().merge_into(&copy, &strict()).unwrap();
        let summary = |ledger: &Ledger| (ledger.total().ok(), ledger.missing(), ledger.core_time(), ledger.wall_time());
        assert_eq!(summary(&read(&copy)), summary(&ledger), "{path:?}");
        assert_eq!(Ledger::read(&[&path, &copy], &strict()).unwrap().confirmed(), 0, "{path:?}");
    }
}

/// Its false record is under the opaque id of a machine that later failed a check under its name.
#[test]
fn stored_failures_and_confirmations_keep_their_meaning() {
    let ledger = read(&pinned().join("failure.journal"));
    assert_eq!((ledger.total().unwrap(), ledger.confirmed(), ledger.failures().count()), (4, 2, 1));
}

#[test]
fn a_stored_tally_resumes() {
    let (folder, board) = (tempdir().unwrap(), Board::new(11).unwrap().with_variant(Variant::Super));
    fs::copy(pinned().join("tally.journal"), folder.path().join("tally.journal")).unwrap();
    let resumed = strict().journal_folder(folder.path()).by_square(&board).unwrap();
    assert_eq!(resumed.value(), strict().by_square(&board).unwrap().value());
}

#[test]
fn each_value_and_witness_stands() {
    for path in ["whole", "one-unit"].into_iter().flat_map(files) {
        let audit = strict().audit(&read(&path), &Sample::new(0, Duration::MAX)).unwrap();
        assert_eq!(audit.differences, []);
        assert!(audit.present > 0 && [audit.by_engine.checked, audit.by_reference.checked] == [audit.present; 2]);
    }
}
