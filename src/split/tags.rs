//! Tags: those of a key's diagonals that a layer of the dense join can share.

use bytemuck::{bytes_of_mut, cast};

use super::parts::Key;
use super::row_set::bits;
use super::usage::Windows;
use crate::simd::Simd;
use crate::simd::bits::Lanes;

/// A set of the diagonals that a [`Tagger`] chose.
pub(super) type Tag = u16;

pub(super) const TAG_BITS: usize = Tag::BITS as usize;

/// The diagonals that make a tag.
pub(super) type Tagger = Windows<{ TAG_BITS / 2 }>;

impl Tagger {
    #[inline(always)]
    pub fn tag(self, key: Key) -> Tag {
        self.of(key) as Tag
    }

    /// The diagonals of a tag.
    pub fn key(self, tag: Tag) -> Key {
        bits(tag.into()).map(|bit| 1 << self.diagonal(bit)).sum()
    }

    /// For each diagonal of a tag, which of up to 64 keys hold it.
    #[inline(always)]
    pub fn holders<S: Simd>(self, simd: S, keys: impl Iterator<Item = Key>) -> [u64; TAG_BITS] {
        let mut bytes = [Lanes([0; 8]); 2];
        let [low, high] = &mut bytes;
        for ((low, high), key) in bytes_of_mut(low).iter_mut().zip(bytes_of_mut(high)).zip(keys) {
            [*low, *high] = self.tag(key).to_le_bytes();
        }
        cast([simd.bit_columns(bytes[0]), simd.bit_columns(bytes[1])])
    }
}
