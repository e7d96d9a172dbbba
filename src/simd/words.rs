//! Vectors of 32-bit words, for the backtracker's nodes and the colour split's lists.

use std::ops::{Shl, Shr};

use super::vector::Lanewise;

/// The most lanes that any instruction set has.
pub(crate) const MAX_LANES: usize = 16;

/// An instruction set's [`WordVector`].
pub(crate) trait Words: Copy {
    type WordVector: WordVector<Token: From<Self>>;

    #[inline(always)]
    fn splat_word(self, word: u32) -> Self::WordVector {
        Self::WordVector::splat(self.into(), word)
    }

    #[inline(always)]
    fn load_words(self, words: &[u32]) -> Self::WordVector {
        Self::WordVector::load(self.into(), words)
    }
}

/// Lanes of 32 bits. Shifts go lane by lane, by counts below 32.
pub(crate) trait WordVector: Lanewise<Lane = u32> + Shl<Output = Self> + Shr<Output = Self> {
    const LANES: usize = size_of::<Self>() / size_of::<u32>();

    /// A choice of lanes, in the form that suits [`WordVector::pack`].
    type Choice: Copy;

    /// The position of each lane's only set bit. Other lanes come to any value.
    fn bit_position(self) -> Self;

    /// Chooses the lanes where `self` is not zero and `veto` is, and counts them.
    fn choose(self, veto: Self) -> (Self::Choice, usize);

    /// Writes the chosen lanes side by side at the start of `to`, and anything in the rest of a vector's width.
    fn pack(self, choice: Self::Choice, to: &mut [u32]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Isa, dispatch};

    /// The lanes of `vector` where `keep` is not zero and `veto` is.
    fn chosen<V: WordVector>(vector: V, keep: V, veto: V) -> Vec<u32> {
        let mut packed = [0; MAX_LANES];
        let (choice, count) = keep.choose(veto);
        vector.pack(choice, &mut packed);
        packed[..count].to_vec()
    }

    fn packs_every_choice<S: Words>(simd: S) {
        let width = S::WordVector::LANES;
        let words: [u32; MAX_LANES] = std::array::from_fn(|lane| 0x8040_2010 + lane as u32);
        for lanes in 0..1u32 << width {
            let flags: [u32; MAX_LANES] = std::array::from_fn(|lane| (lanes >> lane & 1) << (2 * lane + 1));
            let (vector, flagged) = (simd.load_words(&words), simd.load_words(&flags));
            let (set, clear): (Vec<u32>, Vec<u32>) =
                words[..width].iter().partition(|&&word| lanes >> (word & 15) & 1 == 1);
            assert_eq!(chosen(vector, flagged, simd.splat_word(0)), set);
            assert_eq!(chosen(vector, vector, flagged), clear);
        }
    }

    fn computes_as_scalars_do<S: Words>(simd: S) {
        let splat = |word| simd.splat_word(word);
        let word = |vector| chosen(vector, splat(1), splat(0))[0];
        let (a, b) = (0xF0F0_1235, 0x0FF0_4321);
        assert_eq!(word(splat(a).without(splat(b))), a & !b);
        assert_eq!(word(splat(b).minus(splat(a))), b.wrapping_sub(a));
        assert_eq!(word(splat(a).least(splat(b))), b);
        for count in 0..32 {
            assert_eq!(word(splat(a) << splat(count)), a << count);
            assert_eq!(word(splat(a) >> splat(count)), a >> count);
            assert_eq!(word(splat(1 << count).bit_position()), count);
        }
    }

    #[test]
    fn every_instruction_set_agrees_with_scalar_code() {
        for isa in Isa::all() {
            dispatch!(isa, simd => packs_every_choice(simd));
            dispatch!(isa, simd => computes_as_scalars_do(simd));
        }
    }
}
