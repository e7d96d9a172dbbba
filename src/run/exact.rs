//! Arithmetic on totals that refuses to be wrong.

use crate::error::{Error, Result};

/// Adds values. True ones cannot overflow, since Q(32) < 32! < 2^118, but those read from a file might.
pub(crate) fn sum(values: impl IntoIterator<Item = u128>) -> Result<u128> {
    values.into_iter().try_fold(0, u128::checked_add).ok_or(Error::Overflow)
}

/// Divides a sum that symmetry makes a multiple of `divisor`.
pub(crate) fn exact_quotient(sum: u128, divisor: u128) -> Result<u128> {
    if sum.is_multiple_of(divisor) { Ok(sum / divisor) } else { Err(Error::Remainder { sum, divisor }) }
}
