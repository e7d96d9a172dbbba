//! A token type for each instruction set. One can only be made once the CPU is known to have that set, so its methods
//! are safe to call.

/// Proof that the CPU has an instruction set.
pub(crate) trait Token: Copy + Send + Sync + 'static {
    /// Calls `work` from a function compiled for this instruction set.
    ///
    /// Only code that is inlined into that function gains from it, so the closure and the generic functions under it
    /// must all be `#[inline(always)]`.
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Plain Rust, for any CPU.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Token for Portable {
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
            pub(super) fn detect() -> Option<Self> {
                ($(std::arch::$detected!($feature))&&+).then_some(Self(()))
            }
        }

        impl Token for $name {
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

/// Each generation includes the one before.
#[cfg(target_arch = "x86_64")]
impl From<IceLake> for Skylake {
    #[inline(always)]
    fn from(_: IceLake) -> Self {
        Self(())
    }
}

#[cfg(target_arch = "x86_64")]
impl From<Skylake> for Avx2 {
    #[inline(always)]
    fn from(_: Skylake) -> Self {
        Self(())
    }
}

#[cfg(target_arch = "aarch64")]
token!(
    /// NEON, which every 64-bit ARM has.
    Neon, is_aarch64_feature_detected, "neon"
);
