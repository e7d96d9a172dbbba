//! Hints to the cache. Only x86 is given any.

use bytemuck::{Pod, cast_slice};

/// The bytes in a line of the cache.
const LINE: usize = 64;

/// Says that vectors of the type `V` are being written one after another, and have come to the start of this slice.
///
/// A vector as wide as a line nearly always straddles two, and on Sapphire Rapids the stores then queue for lines that
/// are not in the first cache. Fetching two lines ahead makes a cell 1.3 times as fast there. Narrower vectors gain
/// nothing, so for them this does nothing.
#[inline(always)]
pub(crate) fn expect_stores<V>(to: &[impl Pod]) {
    if size_of::<V>() == LINE {
        prefetch_item(cast_slice::<_, u8>(to), 2 * LINE);
    }
}

/// Hints that an item, which need not exist, will soon be used.
#[inline(always)]
pub(super) fn prefetch_item<T>(items: &[T], index: usize) {
    prefetch_address(items.as_ptr().wrapping_add(index).cast());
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
