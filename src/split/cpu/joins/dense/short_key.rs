//! Short keys: those of a key's diagonals that a layer of the dense join can share.

use bytemuck::{bytes_of_mut, cast};

use crate::simd::Simd;
use crate::simd::bits::Lanes;
use crate::split::cpu::joins::diagonal_stats::Windows;
use crate::split::model::{Key, bits};

/// A set of the diagonals that a [`KeyShortener`] chose.
pub(crate) type ShortKey = u16;

pub(crate) const SHORT_KEY_BITS: usize = ShortKey::BITS as usize;

/// The diagonals that make a short key.
pub(crate) type KeyShortener = Windows<{ SHORT_KEY_BITS / 2 }>;

impl KeyShortener {
    #[inline(always)]
    pub fn short_key(self, key: Key) -> ShortKey {
        self.of(key) as ShortKey
    }

    /// The diagonals of a short key.
    pub fn key(self, short_key: ShortKey) -> Key {
        bits(short_key.into()).map(|bit| 1 << self.diagonal(bit)).sum()
    }

    /// For each diagonal of a short key, which of up to 64 keys hold it.
    #[inline(always)]
    pub fn holders<S: Simd>(self, simd: S, keys: impl Iterator<Item = Key>) -> [u64; SHORT_KEY_BITS] {
        let mut bytes = [Lanes([0; 8]); 2];
        let [low, high] = &mut bytes;
        for ((low, high), key) in bytes_of_mut(low).iter_mut().zip(bytes_of_mut(high)).zip(keys) {
            [*low, *high] = self.short_key(key).to_le_bytes();
        }
        cast([simd.bit_columns(bytes[0]), simd.bit_columns(bytes[1])])
    }
}
