//! SplitMix64, the source of every hash and seeded choice. It is by Steele, Lea and Flood.
//!
//! Journals and shards depend on these exact numbers for ever, which no random-number crate promises.

/// SplitMix64's step: 2^64 over the golden ratio.
const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// The first output of SplitMix64 seeded with `seed`.
pub(crate) fn mix(seed: u64) -> u64 {
    let z = seed.wrapping_add(STEP);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// The next output of SplitMix64 in this state.
pub(crate) fn next(state: &mut u64) -> u64 {
    mix(std::mem::replace(state, state.wrapping_add(STEP)))
}

/// Selects the piece of a unit whose value a journal records as its witness.
pub(crate) fn pick(unit: usize) -> u64 {
    mix(unit as u64)
}

/// Number `index` of a seed's stream of random numbers.
pub(crate) fn draw(seed: u64, index: usize) -> u64 {
    mix(mix(seed) ^ index as u64)
}

/// Scales a random number to lie from 0 up to, but not at, 1.
pub(crate) fn fraction(random: u64) -> f64 {
    const BITS: u32 = f64::MANTISSA_DIGITS;
    (random >> (u64::BITS - BITS)) as f64 / (1u64 << BITS) as f64
}
