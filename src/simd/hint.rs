//! Hints to the cache. Only x86 is given any.

/// The bytes in a line of the cache.
const LINE: usize = 64;

/// Says that vectors of the type `V` are being written one after another, and have come to the start of this slice.
///
/// A vector as wide as a line nearly always straddles two, and on Sapphire Rapids the stores then queue for lines that
/// are not in the first cache. Fetching two lines ahead makes a cell 1.3 times as fast there. Narrower vectors gain
/// nothing, so for them this does nothing.
#[inline(always)]
pub(crate) fn expect_stores<V>(to: &[impl Copy]) {
    if size_of::<V>() == LINE {
        prefetch_address(to.as_ptr().cast::<i8>().wrapping_add(2 * LINE));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn prefetch_address(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 has the instruction, and it takes any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) fn prefetch_address(_: *const i8) {}
