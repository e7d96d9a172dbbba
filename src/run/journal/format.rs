//! The lines of a journal, as `docs/journal.md` specifies them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::error::FileFault;
use crate::hash;
use crate::plan::{Outcome, Plan};
use crate::problem::{Board, Problem, Turn};
use crate::run::scheduler::Record;
use crate::types::Variant;

/// The line that ends a run which has crashed. It needs no checksum, since nothing can be computed by then.
pub(super) const CRASHED: &str = "\ncrashed\n";

/// What comes before the plan's name in the journal of a tally by square.
pub(crate) const TALLY_PREFIX: &str = "tally-";

/// The first word of every journal.
const MAGIC: &str = "nqueens-journal";

/// The newest format that this program reads. Only a problem that format 1 cannot name is written in format 2.
const VERSION: u32 = 2;

/// Each format, and the words of its header with the checksum.
const HEADER_WORDS: [(u32, usize); 2] = [(1, 9), (2, 11)];

/// What format 2 gives as the symmetry of a problem that counts all solutions.
const NO_SYMMETRY: &str = "none";

/// The first line: the problem, and the plan that cuts it into units.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    /// The board, reduced to its allowed squares, so that two ways to state one problem compare equal.
    pub board: Board,
    pub plan: String,
    pub units: usize,
    pub divisor: u128,
    pub fingerprint: u64,
}

impl Header {
    pub fn new(board: &Board, plan: &dyn Plan) -> Self {
        let (units, divisor) = (plan.units(), plan.divisor());
        let board = Board::of(board.problem().clone());
        Self { board, plan: plan.name().into(), units, divisor, fingerprint: fingerprint(plan) }
    }

    /// The header as a line, and the seal of the lines that follow it.
    pub fn line(&self) -> (String, Seal) {
        let text = self.to_string();
        (Seal::NONE.line(&text), Seal(Seal::NONE.checksum(&text)))
    }

    /// Reads a first line. The version is read before all else, since a later format may change all else.
    pub fn parse(line: &[u8]) -> Result<Self, FileFault> {
        let text = String::from_utf8_lossy(line);
        let rest = text.strip_prefix(MAGIC).and_then(|rest| rest.strip_prefix(' ')).ok_or(FileFault::NotAJournal)?;
        match rest.split(' ').next().and_then(|version| version.parse().ok()) {
            Some(version) if version > VERSION => Err(FileFault::NewerFormat(version)),
            _ => Seal::NONE.open(line).and_then(Self::from_text).ok_or(FileFault::DamagedHeader),
        }
    }

    /// Whether this could be a header that was cut short. A writer discards such a line, so it must hold nothing more.
    pub fn may_begin(text: &[u8]) -> bool {
        let words = text.split(|byte| !byte.is_ascii_graphic()).count();
        HEADER_WORDS.iter().any(|&(version, most)| {
            let start = format!("{MAGIC} {version} size=");
            words <= most && start.bytes().zip(text).all(|(expected, &byte)| byte == expected)
        })
    }

    fn from_text(text: &str) -> Option<Self> {
        let field = |name| text.split(' ').find_map(|field| field.strip_prefix(name)?.strip_prefix('='));
        // Any other word fails the comparison with the text, as does a field that is out of place.
        let turn = [Turn::Half, Turn::Quarter].into_iter().find(|turn| field("symmetry") == Some(turn.name()));
        let variant = field("variant").map_or(Ok(Variant::Queens), str::parse).ok()?;
        let size = field("size")?.parse().ok()?;
        let problem = match (field("board")?, turn) {
            (_, Some(turn)) => Problem::symmetric(size, turn),
            ("free", None) => Problem::free(size),
            (masks, None) => {
                let masks: Option<Vec<_>> = masks.split(',').map(|mask| u32::from_str_radix(mask, 16).ok()).collect();
                Problem::from_allowed(&masks?)
            }
        };
        let header = Self {
            board: Board::of(problem.ok()?.with_variant(variant)),
            plan: field("plan")?.into(),
            units: field("units")?.parse().ok()?,
            divisor: field("divisor")?.parse().ok().filter(|&divisor| divisor > 0)?,
            fingerprint: u64::from_str_radix(field("fingerprint")?, 16).ok()?,
        };
        (header.to_string() == text).then_some(header)
    }

    /// Refuses this header where one for `board` is expected.
    pub fn expect_board(&self, board: &Board) -> Result<(), FileFault> {
        let (found, expected) = (self.board.problem().title(), board.problem().title());
        if found != expected {
            return Err(FileFault::OtherProblem { found, expected });
        }
        match (self.board.size(), board.size()) {
            (found, expected) if found != expected => Err(FileFault::OtherSize { found, expected }),
            _ if self.board.problem() != board.problem() => Err(FileFault::OtherConstraints),
            _ => Ok(()),
        }
    }

    /// Refuses this header where `expected` is.
    pub fn expect(&self, expected: &Self) -> Result<(), FileFault> {
        self.expect_board(&expected.board)?;
        match (self.plan.clone(), expected.plan.clone()) {
            (found, expected) if found != expected => Err(FileFault::OtherPlan { found, expected }),
            (plan, _) if self != expected => Err(FileFault::UnknownPlan(plan)),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { board, plan, units, divisor, fingerprint } = self;
        let (problem, size) = (board.problem(), board.size());
        if problem.is_ordinary() {
            write!(f, "{MAGIC} 1 size={size} ")?;
        } else {
            let (variant, symmetry) = (problem.variant(), problem.turn().map_or(NO_SYMMETRY, Turn::name));
            write!(f, "{MAGIC} 2 size={size} variant={variant} symmetry={symmetry} ")?;
        }
        write!(f, "board={} plan={plan} ", problem.journal_squares())?;
        write!(f, "units={units} divisor={divisor} fingerprint={fingerprint:016x}")
    }
}

/// A hash of all that gives a plan's units their meaning and their shards.
fn fingerprint(plan: &dyn Plan) -> u64 {
    let words = (0..plan.units()).flat_map(|unit| {
        let identity = plan.identity(unit);
        [plan.weight(unit), identity.len() as u64].into_iter().chain(identity)
    });
    words.fold(0, |hash, word| hash::mix(hash ^ word))
}

/// A line after the header.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Line<'a> {
    /// A run begins. The text says when, and on what.
    Start(&'a str),
    /// A machine or a device has failed a check. The text says when, and which.
    Failed(&'a str),
    Unit(Record),
    /// The wall time since the run began.
    Clock(Duration),
}

impl<'a> Line<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (kind, rest) = text.split_once(' ')?;
        let fields = &mut rest.split(' ');
        let line = match kind {
            "start" => return Some(Self::Start(rest)),
            "failed" => return Some(Self::Failed(rest)),
            "clock" => Self::Clock(Duration::from_micros(number(fields)?)),
            "unit" | "redo" => Self::Unit(Record {
                unit: number(fields)?,
                outcome: Outcome { value: number(fields)?, witness: number(fields)? },
                time: Duration::from_micros(number(fields)?),
                round: if kind == "redo" { number(fields)? } else { 0 },
            }),
            _ => return None,
        };
        fields.next().is_none().then_some(line)
    }
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Start(text) => write!(f, "start {text}"),
            Self::Failed(text) => write!(f, "failed {text}"),
            Self::Clock(time) => write!(f, "clock {}", time.as_micros()),
            Self::Unit(Record { unit, outcome: Outcome { value, witness }, time, round }) => match round {
                0 => write!(f, "unit {unit} {value} {witness} {}", time.as_micros()),
                _ => write!(f, "redo {unit} {value} {witness} {} {round}", time.as_micros()),
            },
        }
    }
}

fn number<'a, T: FromStr>(fields: &mut impl Iterator<Item = &'a str>) -> Option<T> {
    fields.next()?.parse().ok()
}

/// Checksums lines by continuing the CRC-32 of the header, so that no line is valid under another problem or plan.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seal(u32);

impl Seal {
    /// The seal of the header itself.
    const NONE: Self = Self(0);

    /// The text, its checksum, and a line end.
    pub fn line(self, text: impl fmt::Display) -> String {
        let text = text.to_string();
        format!("{text} {:08x}\n", self.checksum(&text))
    }

    /// The text of a line whose checksum is right.
    pub fn open(self, line: &[u8]) -> Option<&str> {
        let (text, digits) = str::from_utf8(line).ok()?.rsplit_once(' ')?;
        (digits.len() == 8 && u32::from_str_radix(digits, 16) == Ok(self.checksum(text))).then_some(text)
    }

    fn checksum(self, text: &str) -> u32 {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(text.as_bytes());
        hasher.finalize()
    }
}
