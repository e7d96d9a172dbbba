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
        Self::all().find(|isa| isa.kernel() == kernel).ok_or(Error::KernelUnsupported(kernel))
    }

    pub(crate) fn fastest() -> Self {
        Self::all().next().expect("the portable kernel runs anywhere")
    }

    /// Every instruction set of this CPU, the fastest first.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let found = [
            #[cfg(target_arch = "x86_64")]
            IceLake::detect().map(Self::IceLake),
            #[cfg(target_arch = "x86_64")]
            Skylake::detect().map(Self::Skylake),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(Self::Neon),
            Some(Self::Portable(Portable)),
        ];
        found.into_iter().flatten()
    }

    fn kernel(self) -> Kernel {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::IceLake(_) | Self::Skylake(_) => Kernel::Avx512,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Kernel::Avx2,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => Kernel::Neon,
            Self::Portable(_) => Kernel::Portable,
        }
    }
}

impl Kernel {
    /// The fastest kernel that this CPU can run.
    pub fn best() -> Self {
        Isa::fastest().kernel()
    }

    /// Whether this CPU can run the kernel.
    pub fn is_supported(self) -> bool {
        Isa::new(self).is_ok()
    }
}

/// Evaluates an expression that is generic over [`Simd`], with `$simd` bound to the token inside an [`Isa`].
macro_rules! dispatch {
    ($isa:expr, $simd:ident $(or .$older:ident() on Skylake)? => $body:expr) => {
        match $isa {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::IceLake($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Skylake(skylake) => {
                let $simd = skylake$(.$older())?;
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
        $crate::simd::dispatch!($isa, $simd or .as_avx2() on Skylake => $body)
    };
}
pub(crate) use dispatch_planes;
