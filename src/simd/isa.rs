//! The run-time choice of instruction set.

use super::bits::Bits;
use super::shorts::Shorts;
#[cfg(target_arch = "aarch64")]
use super::token::Neon;
#[cfg(target_arch = "x86_64")]
use super::token::{Avx2, IceLake, Skylake};
use super::token::{Portable, Token};
use super::words::Words;
use crate::error::{Error, Result};
use crate::types::Kernel;

/// An instruction set that this CPU has, with all its operations.
pub(crate) trait Simd: Token + Bits + Shorts + Words {}

impl<S: Token + Bits + Shorts + Words> Simd for S {}

/// The token of whichever instruction set was chosen.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Isa {
    #[cfg(target_arch = "x86_64")]
    IceLake(IceLake),
    #[cfg(target_arch = "x86_64")]
    Skylake(Skylake),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    Portable(Portable),
}

impl Isa {
    /// The fastest instruction set of this CPU that goes by the kernel's name.
    pub(crate) fn new(kernel: Kernel) -> Result<Self> {
        Self::of(kernel).next().ok_or(Error::KernelUnsupported(kernel))
    }

    pub(crate) fn fastest() -> Self {
        Self::all().next().expect("the portable kernel runs anywhere")
    }

    /// Every instruction set of this CPU, the fastest first.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Kernel::ALL.iter().copied().flat_map(Self::of)
    }

    /// Those that go by a kernel's name.
    fn of(kernel: Kernel) -> impl Iterator<Item = Self> {
        let named = [
            #[cfg(target_arch = "x86_64")]
            (Kernel::Avx512, IceLake::detect().map(Self::IceLake)),
            #[cfg(target_arch = "x86_64")]
            (Kernel::Avx512, Skylake::detect().map(Self::Skylake)),
            #[cfg(target_arch = "x86_64")]
            (Kernel::Avx2, Avx2::detect().map(Self::Avx2)),
            #[cfg(target_arch = "aarch64")]
            (Kernel::Neon, Neon::detect().map(Self::Neon)),
            (Kernel::Portable, Some(Self::Portable(Portable))),
        ];
        named.into_iter().filter_map(move |(name, found)| found.filter(|_| name == kernel))
    }
}

impl Kernel {
    /// The fastest kernel that this CPU can run.
    pub fn best() -> Self {
        Self::ALL.iter().copied().find(|kernel| kernel.is_supported()).unwrap_or(Self::Portable)
    }

    /// Whether this CPU can run the kernel.
    pub fn is_supported(self) -> bool {
        Isa::new(self).is_ok()
    }
}

/// Evaluates an expression that is generic over [`Simd`], with `$simd` bound to the token inside an [`Isa`].
macro_rules! dispatch {
    ($isa:expr, $simd:ident $(, on Skylake $older:ty)? => $body:expr) => {
        match $isa {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::IceLake($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Skylake($simd) => {
                $(let $simd = <$older>::from($simd);)?
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Avx2($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Isa::Neon($simd) => $body,
            $crate::simd::Isa::Portable($simd) => $body,
        }
    };
}
pub(crate) use dispatch;

/// The same for one that needs [`Planes`](super::planes::Planes) too. Skylake has no faster popcount than AVX2's, so
/// it gets that token.
macro_rules! dispatch_planes {
    ($isa:expr, $simd:ident => $body:expr) => {
        $crate::simd::dispatch!($isa, $simd, on Skylake $crate::simd::token::Avx2 => $body)
    };
}
pub(crate) use dispatch_planes;
