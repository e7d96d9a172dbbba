//! Operators for vector types.

/// Implements operators for a vector type that wraps one register, each as an expression of intrinsics.
macro_rules! operators {
    ($vector:ident, |$a:ident, $b:ident| $($operator:ident::$method:ident => $body:expr,)+) => {$(
        impl std::ops::$operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                // SAFETY: a vector exists, so the CPU has its instructions.
                Self(unsafe { $body })
            }
        }
    )+};
}
pub(super) use operators;
