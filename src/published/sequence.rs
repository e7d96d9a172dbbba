//! Looks up a sequence's terms, and the boards that they are about.

use std::ops::RangeInclusive;
use std::str::FromStr;

use strum::VariantArray;

use super::tables::{Entry, Sequence, Terms, entry};
use crate::error::{Error, Result};
use crate::problem::{Board, Turn};
use crate::types::Variant;

/// The largest N whose number of solutions is in the OEIS.
const LAST_IN_THE_OEIS: usize = 27;

impl Sequence {
    /// Every sequence, in the order of the A-numbers.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The sequence that holds a variant's numbers of solutions.
    pub fn solutions_of(variant: Variant) -> Self {
        match variant {
            Variant::Queens => Self::Solutions,
            Variant::Semi => Self::Semi,
            Variant::Super => Self::Super,
            Variant::Torus => Self::Torus,
            Variant::TorusSemi => Self::TorusSemi,
        }
    }

    /// The sequence that holds the number of solutions of a board, if it is free.
    pub fn of(board: &Board) -> Option<Self> {
        match board.turn() {
            Some(Turn::Half) => Some(Self::HalfTurn),
            Some(Turn::Quarter) => Some(Self::QuarterTurn),
            None => Some(Self::solutions_of(board.variant())).filter(|sequence| sequence.applies_to(board)),
        }
    }

    /// The variant that the sequence is about.
    pub fn variant(self) -> Variant {
        let all = if self == Self::SuperUnique { Self::Super } else { self };
        Variant::ALL.iter().copied().find(|&variant| Self::solutions_of(variant) == all).unwrap_or(Variant::Queens)
    }

    /// The A-number, such as `A000170`.
    pub fn id(self) -> &'static str {
        entry(self).id
    }

    /// What the sequence holds, in a few words.
    pub fn title(self) -> &'static str {
        entry(self).title
    }

    /// The board sizes whose terms are recorded here. A006717 has only the odd ones among them.
    pub fn sizes(self) -> RangeInclusive<usize> {
        let Entry { first_size, terms, .. } = entry(self);
        let terms = match terms {
            Terms::Numbers(numbers) => numbers.len(),
            Terms::Alternate(numbers) => 2 * numbers.len() - 1,
            Terms::Rows(rows) => rows.len(),
        };
        first_size..=first_size + terms - 1
    }

    /// The term for a board size, if it is known and the sequence has one number for each size.
    pub fn value(self, size: usize) -> Option<u128> {
        match entry(self).terms {
            Terms::Numbers(_) | Terms::Alternate(_) => self.row(size).map(|row| row[0]),
            Terms::Rows(_) => None,
        }
    }

    /// All the numbers for a board size, if they are known. Most sequences have just one.
    pub fn row(self, size: usize) -> Option<&'static [u128]> {
        let Entry { first_size, terms, .. } = entry(self);
        let index = size.checked_sub(first_size)?;
        match terms {
            Terms::Numbers(numbers) => numbers.get(index).map(std::slice::from_ref),
            Terms::Alternate(numbers) => numbers.get(index / 2).filter(|_| index % 2 == 0).map(std::slice::from_ref),
            Terms::Rows(rows) => rows.get(index).copied(),
        }
    }

    /// Whether the term is only reported by those who computed it, and not yet in the OEIS: Q(28) and Q(29).
    pub fn is_reported(self, size: usize) -> bool {
        self == Self::Solutions && size > LAST_IN_THE_OEIS && self.sizes().contains(&size)
    }

    /// Whether the sequence is about this board, so that a count of it can be compared with the term of its size.
    pub fn applies_to(self, board: &Board) -> bool {
        board.variant() == self.variant() && board.turn().is_none() && board.is_free()
    }
}

impl FromStr for Sequence {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = Self::ALL.iter().find(|sequence| sequence.id().eq_ignore_ascii_case(text.trim()));
        named.copied().ok_or_else(|| Error::UnknownSequence(text.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::Sequence::*;
    use super::*;
    use crate::oracle;
    use crate::problem::Problem;

    /// Most terms are too large for a test to compute, but a mistyped digit would break one of these identities.
    #[test]
    fn the_tables_agree_with_each_other() {
        let term = |sequence: Sequence, size| sequence.value(size).unwrap();
        for size in 2..=*ClassesOfEight.sizes().end() {
            let [two, four, eight] = [ClassesOfTwo, ClassesOfFour, ClassesOfEight].map(|classes| term(classes, size));
            assert_eq!(term(Solutions, size), 2 * two + 4 * four + 8 * eight);
            assert_eq!(term(HalfTurn, size), 2 * two + 4 * four);
        }
        for size in 2..=*Solutions.sizes().end() {
            let fixed = term(Solutions, size) + term(HalfTurn, size) + 2 * term(QuarterTurn, size);
            assert_eq!(fixed % 8, 0);
            assert!(Unique.value(size).is_none_or(|unique| unique == fixed / 8));
        }
        for size in 2..=crate::MAX_SIZE {
            assert_eq!(term(QuarterTurn, size), 2 * term(ClassesOfTwo, size));
        }
        for size in 2..=*SuperUnique.sizes().end() {
            let fixed = 8 * term(SuperUnique, size) - term(Super, size);
            assert!(fixed <= term(HalfTurn, size) + 2 * term(QuarterTurn, size));
        }
        for size in 2..=crate::MAX_SYMMETRIC_SIZE {
            assert_eq!(term(QuarterTurn, size) % (1 << (size / 4)), 0);
        }
        for size in ByFirstColumn.sizes() {
            assert_eq!(ByFirstColumn.row(size).unwrap().iter().sum::<u128>(), term(Solutions, size));
        }
    }

    #[test]
    fn terms_exist_for_exactly_the_stated_sizes() {
        for sequence in Sequence::ALL {
            for size in (0..40).chain([usize::MAX]) {
                let is_listed = sequence.sizes().contains(&size) && (*sequence != TorusSemi || size % 2 == 1);
                assert_eq!(sequence.row(size).is_some(), is_listed, "{sequence} at {size}");
            }
        }
    }

    #[test]
    fn the_oracle_gives_the_first_terms_of_each_variant() {
        for &variant in Variant::ALL {
            for size in 1..=if variant.is_mirror_symmetric() { 11 } else { 9 } {
                let solutions = oracle::solutions(&Problem::free(size).unwrap().with_variant(variant)).len();
                let published = Sequence::solutions_of(variant).value(size).unwrap_or(0);
                assert_eq!(solutions as u128, published, "{variant} {size}");
            }
        }
    }

    #[test]
    fn only_the_last_two_totals_are_reported() {
        let reported: Vec<_> = (0..40).filter(|&size| Solutions.is_reported(size)).collect();
        assert_eq!(reported, [28, 29]);
        assert!(!HalfTurn.is_reported(28));
    }
}
