//! What every kind of vector shares: operations lane by lane, the tables that pack lanes, and hints to the cache.

use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::{Pod, cast_slice};

/// What vectors of unsigned numbers do lane by lane, whatever their width.
///
/// A register of lanes can only be made with a token, so it proves that the CPU has its instructions.
pub(crate) trait Lanewise: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    type Lane;
    type Token;

    /// The same number in every lane.
    fn splat(token: Self::Token, lane: Self::Lane) -> Self;

    /// The first numbers of a slice, which must fill the lanes.
    fn load(token: Self::Token, lanes: &[Self::Lane]) -> Self;

    /// Writes all lanes at the start of `to`.
    fn store(self, to: &mut [Self::Lane]);

    /// `self & !other`.
    fn without(self, other: Self) -> Self;

    /// The difference, which wraps.
    fn minus(self, other: Self) -> Self;

    /// The smaller number of each lane.
    fn least(self, other: Self) -> Self;
}

/// Implements operators and [`Lanewise`] for a type that wraps one register, each as an expression of intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! lanewise {
    (@method $method:ident, $a:ident, $b:ident, $body:expr) => {
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            let ($a, $b) = (self.0, other.0);
            // SAFETY: a vector exists, so the CPU has its instructions.
            Self(unsafe { $body })
        }
    };
    ($vector:ident of $lane:ident by $token:ident, |$a:ident, $b:ident| splat => $splat:expr;
     $($operator:ident::$method:ident => $body:expr),+; $($name:ident => $lanewise:expr,)+) => {
        $(impl std::ops::$operator for $vector {
            type Output = Self;
            lanewise!(@method $method, $a, $b, $body);
        })+
        impl $crate::simd::Lanewise for $vector {
            type Lane = $lane;
            type Token = $token;

            #[inline(always)]
            fn splat(_: $token, $a: $lane) -> Self {
                // SAFETY: the token exists, so the CPU has its instructions.
                Self(unsafe { $splat })
            }

            #[inline(always)]
            fn load(_: $token, lanes: &[$lane]) -> Self {
                // SAFETY: the slice is as wide as the register, which may hold any bits.
                unsafe { lanes[..Self::LANES].as_ptr().cast::<Self>().read_unaligned() }
            }

            #[inline(always)]
            fn store(self, to: &mut [$lane]) {
                // SAFETY: the slice is as wide as the register.
                unsafe { to[..Self::LANES].as_mut_ptr().cast::<Self>().write_unaligned(self) }
            }

            $(lanewise!(@method $name, $a, $b, $lanewise);)+
        }
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use lanewise;

/// A table for packing, aligned so that no entry spans two cache lines.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[repr(align(32))]
pub(super) struct Orders<const BYTES: usize>(pub [[u8; BYTES]; 256]);

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
impl<const BYTES: usize> Orders<BYTES> {
    /// For each set of up to 8 lanes, the numbers of its members' `parts` in order, each `width` bytes wide.
    pub const fn new(parts: usize, width: usize) -> Self {
        let (mut orders, mut at) = ([[0; BYTES]; 256], 0);
        while at < 256 * BYTES / width {
            let (set, part) = (at / (BYTES / width), at % (BYTES / width));
            let (lane, before) = (part / parts, (set & ((1 << (part / parts)) - 1)).count_ones() as usize);
            if set >> lane & 1 == 1 {
                orders[set][(before * parts + part % parts) * width] = part as u8;
            }
            at += 1;
        }
        Self(orders)
    }
}

/// A square with its rows and columns exchanged, in steps that the compiler makes into vector shuffles.
#[inline(always)]
pub(crate) fn transposed<T: Copy>(square: [[T; 16]; 16]) -> [[T; 16]; 16] {
    /// Interleaves the two halves, which turns the bits of an item's number by one place.
    #[inline(always)]
    fn zip<T: Copy>(square: [[T; 16]; 16]) -> [[T; 16]; 16] {
        let (mut zipped, (first, second)) = (square, square.as_flattened().split_at(16 * 16 / 2));
        for ((pair, &a), &b) in zipped.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(first).zip(second) {
            *pair = [a, b];
        }
        zipped
    }
    zip(zip(zip(zip(square))))
}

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

/// Hints that an item, which need not exist, will soon be used. Only x86 is given any hints.
#[inline(always)]
pub(crate) fn prefetch_item<T>(items: &[T], index: usize) {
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
