//! The plain public values that every layer names, errors included. What they can do is added where it is known.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use derive_more::Display;
use strum::{IntoStaticStr, VariantArray};

/// The side of the largest board.
pub const MAX_SIZE: usize = 32;

/// The side of the largest board whose symmetric solutions can be counted.
pub const MAX_SYMMETRIC_SIZE: usize = 64;

/// The boards that an OpenCL device counts. A smaller one may leave a colour too few rows for the kernel, and the table
/// of a bigger one does not fit in local memory.
pub(crate) const DEVICE_SIZES: RangeInclusive<usize> = 16..=30;

/// The most threads that a run may ask for.
pub const MAX_THREADS: usize = 4096;

/// The most threads that an estimate may be for.
pub const MAX_ESTIMATE_THREADS: usize = 1_000_000;

/// The longest board file. Ten times the largest board in its wordiest form: indented JSON, a cell to a line, in UTF-16.
pub(crate) const MAX_BOARD_BYTES: u64 = 256 * 1024;

/// The largest board of semi-queens on the colour split. A quarter has at most 12 rows, and 12! parts fit in 32 bits.
pub(crate) const MAX_SEMI_SIZE: usize = 24;

/// The letters that name files.
pub(crate) const LETTERS: usize = 26;

/// A square in chess notation: `a1` is the bottom left, and the files go on after `z` with `aa`, `ab` and so on.
///
/// ```
/// let square: nqueens::Square = "B4".parse()?;
/// assert_eq!(square, nqueens::Square::new(1, 3));
/// assert_eq!(square.to_string(), "b4");
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    file: usize,
    rank: usize,
}

impl Square {
    /// The square on a file, from 0 at the left, and a rank, from 0 at the bottom.
    pub fn new(file: usize, rank: usize) -> Self {
        Self { file, rank }
    }

    /// The file, from 0 at the left.
    pub fn file(self) -> usize {
        self.file
    }

    /// The rank, from 0 at the bottom.
    pub fn rank(self) -> usize {
        self.rank
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", file_name(self.file), self.rank as u128 + 1))
    }
}

/// Files are named as a spreadsheet's columns are.
fn file_name(file: usize) -> String {
    let mut name = (file / LETTERS).checked_sub(1).map(file_name).unwrap_or_default();
    name.push(char::from(b'a' + (file % LETTERS) as u8));
    name
}

/// How the pieces attack. In every variant, one stands in each row and each column.
///
/// It is displayed as its [name](Self::name), and parsed from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Variant {
    /// Ordinary queens.
    #[default]
    Queens,
    /// Semi-queens, which have only the diagonal that rises to the right, as from `a1` to `h8`.
    Semi,
    /// Superqueens, which attack as a queen and as a knight.
    Super,
    /// Queens whose diagonals wrap around the edges.
    Torus,
    /// Semi-queens whose diagonal wraps around the edges.
    TorusSemi,
}

impl Variant {
    /// Every variant.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name in lower case, as the command line and journals spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The pieces in words, such as "semi-queens on a torus".
    pub fn title(self) -> &'static str {
        match self {
            Self::Queens => "queens",
            Self::Semi => "semi-queens",
            Self::Super => "superqueens",
            Self::Torus => "queens on a torus",
            Self::TorusSemi => "semi-queens on a torus",
        }
    }
}

/// A method of counting. The engines share no counting code, so each is a check on the other.
///
/// ```
/// use nqueens::{Board, Engine};
///
/// assert_eq!(Engine::best_for(&Board::new(20)?), Engine::Split);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// The colour split, which multiplies the placements on light and dark squares. It wins on big, open boards.
    Split,
    /// The backtracker, which visits solutions. It wins on small or crowded boards.
    Backtrack,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name in lower case, as the command line spells it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The instruction set that the engines' inner loops run on. Every kernel gives the same counts.
///
/// ```
/// use nqueens::Kernel;
///
/// assert!(Kernel::Portable.is_supported());
/// assert!(Kernel::best().is_supported());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Kernel {
    /// AVX-512, as in Intel's Skylake servers, AMD's Zen 4 and later CPUs. It uses Ice Lake's extensions if it can.
    Avx512,
    /// AVX2, as in Intel's Haswell, AMD's Zen and later CPUs.
    Avx2,
    /// NEON, on 64-bit ARM.
    Neon,
    /// Plain Rust, for any CPU.
    Portable,
}

impl Kernel {
    /// Every kernel, the fastest first, whether or not this CPU can run it.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name in lower case, as the command line spells it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What counts. Every choice gives the same values and the same journals.
///
/// An OpenCL device runs the colour split on free boards of the sizes 16 to 30, and the CPU checks it as it goes.
///
/// ```
/// use nqueens::Device;
///
/// assert_eq!("opencl:1".parse::<Device>()?, Device::OpenCl(1));
/// assert_eq!("opencl:0,2".parse::<Device>()?, Device::OpenClSet(0b101));
/// assert_eq!(Device::default().to_string(), "cpu");
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display)]
#[display(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Device {
    /// The CPU's threads.
    #[default]
    Cpu,
    /// Every GPU that OpenCL offers.
    Gpu,
    /// Every GPU and the CPU's threads, or those alone where no GPU can help.
    All,
    /// One OpenCL device of any type, by its [number](OpenClDevice::number).
    #[display("opencl:{_0}")]
    OpenCl(usize),
    /// Several OpenCL devices of any type: those whose numbers are the bits that are set.
    #[display("opencl:{}", Vec::from_iter(self.numbers().iter().map(usize::to_string)).join(","))]
    OpenClSet(u64),
}

impl Device {
    /// The OpenCL devices that it names by number.
    pub(crate) fn numbers(self) -> Vec<usize> {
        match self {
            Self::Cpu | Self::Gpu | Self::All => Vec::new(),
            Self::OpenCl(number) => vec![number],
            Self::OpenClSet(set) => (0..64).filter(|number| set >> number & 1 == 1).collect(),
        }
    }
}

/// A device that OpenCL offers on this machine. It displays as its number and its name.
///
/// ```
/// for device in nqueens::Machine::devices() {
///     println!("{device}, driven by {}", device.driver);
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Display)]
#[display("{} ({name})", Device::OpenCl(*number))]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct OpenClDevice {
    /// Its place in [`Machine::devices`](crate::Machine::devices), from 0.
    pub number: usize,
    /// Its model, in its driver's words.
    pub name: String,
    /// The driver's name and version.
    pub driver: String,
    /// Whether it is a GPU.
    pub is_gpu: bool,
    /// What it lacks, if it cannot count.
    pub lacks: Option<&'static str>,
}

/// What OpenCL's drivers offer on this machine.
#[derive(Debug, Default)]
pub(crate) struct OpenClOffer {
    pub devices: Vec<OpenClDevice>,
    /// The names of the drivers that are installed, but have no device.
    pub empty_drivers: Vec<String>,
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, Display)]
#[display("{}, line {line}", path.display())]
#[non_exhaustive]
pub struct Place {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1.
    pub line: usize,
}
