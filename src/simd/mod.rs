//! The vector layer: the operations that the kernels are written over, and the run-time choice of instruction set.
//!
//! A kernel is generic over [`Simd`]. Each instruction set has a token type that can only be made once the CPU is
//! known to have it, so the token's methods are safe to call.

pub(crate) mod bits;
mod kernel;
pub(crate) mod words;

pub use kernel::Kernel;

use crate::error::{Error, Result};

/// An instruction set that this CPU has.
pub(crate) trait Simd: bits::Bits + words::Words + Copy + Send + Sync + 'static {
    /// Calls `work` from a function compiled for this instruction set.
    ///
    /// Only code that is inlined into that function gains from it, so the closure and the generic functions under it
    /// must all be `#[inline(always)]`.
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Plain Rust, for any CPU.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Simd for Portable {
    #[inline(never)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// Defines the token of an instruction set from the CPU features that it needs.
macro_rules! token {
    ($(#[$doc:meta])* $name:ident, $detected:ident, $($feature:tt),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(());

        impl $name {
            fn detect() -> Option<Self> {
                ($(std::arch::$detected!($feature))&&+).then_some(Self(()))
            }
        }

        impl Simd for $name {
            #[inline(always)]
            fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
                #[inline(never)]
                $(#[target_feature(enable = $feature)])+
                fn call<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: the token exists, so `detect` found each of these features.
                unsafe { call(work) }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
token!(
    /// AVX2 with the bit instructions of the same generation: Haswell, Zen and later.
    Avx2, is_x86_feature_detected, "avx2", "bmi1", "bmi2", "lzcnt", "popcnt"
);

#[cfg(target_arch = "x86_64")]
token!(
    /// AVX-512 as it first came to servers: Skylake, Cascade Lake and later.
    Skylake, is_x86_feature_detected, "avx2", "bmi1", "bmi2", "lzcnt", "popcnt", "avx512f", "avx512bw", "avx512cd",
    "avx512dq", "avx512vl"
);

#[cfg(target_arch = "x86_64")]
token!(
    /// AVX-512 with its byte and bit extensions: Ice Lake, Zen 4 and later.
    ///
    /// GFNI is left out. No kernel needs it, and Bochs 2.7, which tests this token, gets its results wrong.
    IceLake, is_x86_feature_detected, "avx2", "bmi1", "bmi2", "lzcnt", "popcnt", "avx512f", "avx512bw", "avx512cd",
    "avx512dq", "avx512vl", "avx512vbmi", "avx512vbmi2", "avx512bitalg", "avx512vpopcntdq"
);

#[cfg(target_arch = "x86_64")]
impl IceLake {
    /// The token of the generation before, which this one includes.
    #[inline(always)]
    fn as_skylake(self) -> Skylake {
        Skylake(())
    }
}

/// The token of either generation of AVX-512.
#[cfg(target_arch = "x86_64")]
pub(crate) trait Avx512: Copy {}

#[cfg(target_arch = "x86_64")]
impl Avx512 for Skylake {}

#[cfg(target_arch = "x86_64")]
impl Avx512 for IceLake {}

#[cfg(target_arch = "aarch64")]
token!(
    /// NEON, which every 64-bit ARM has.
    Neon, is_aarch64_feature_detected, "neon"
);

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

/// Evaluates an expression that is generic over [`Simd`], with `$simd` bound to the token inside an [`Isa`].
macro_rules! dispatch {
    ($isa:expr, $simd:ident => $body:expr) => {
        match $isa {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::IceLake($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Skylake($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Avx2($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Isa::Neon($simd) => $body,
            $crate::simd::Isa::Portable($simd) => $body,
        }
    };
}
pub(crate) use dispatch;
