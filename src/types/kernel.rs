//! The public names of the instruction sets.

use std::fmt;

/// The instruction set that the engines' inner loops run on. Every kernel gives the same counts.
///
/// ```
/// use nqueens::Kernel;
///
/// assert!(Kernel::Portable.is_supported());
/// assert!(Kernel::best().is_supported());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    pub const ALL: &[Self] = &[Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    /// The name in lower case, as the command line spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
