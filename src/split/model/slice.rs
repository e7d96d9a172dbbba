//! What a unit holds, and how the plan `split-2` cuts a heavy one. Stored journals depend on every detail of a cut.
//!
//! The odd halves of the columns are gathered into stars, and the stars are dealt to the slices. Cutting across stars
//! would slow the star search by up to a third.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::class::Class;
use super::halves::{Parity, RowSet, bits, reverse, subsets};
use super::symmetry::half_rank;
use crate::problem::low_bits;

/// Some sets that have a *core* in common, and as many members each beside it.
#[derive(Clone, Debug)]
pub(crate) struct Star {
    pub core: u32,
    pub members: Vec<u32>,
}

/// One of so many shares of the odd halves of the columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slice {
    pub index: usize,
    pub of: usize,
}

impl Slice {
    pub const WHOLE: Self = Self { index: 0, of: 1 };

    /// The most members of its stars.
    pub const MEMBERS: usize = 16;
}

/// The cells of some row sets of one class, for a slice. If that is not whole, they have one odd half.
pub(crate) struct UnitSets<'a> {
    pub class: Class<'a>,
    pub sets: Vec<RowSet>,
    pub slice: Slice,
    /// The row set whose value is also given by itself.
    pub witness: RowSet,
}

impl UnitSets<'_> {
    /// The stars of its slice, unless that is whole. Their members are the odd colour's odd columns.
    pub fn stars(&self) -> Option<Vec<Star>> {
        let Slice { index, of } = self.slice;
        (of > 1).then(|| stars(self.class, self.witness.odd).into_iter().skip(index).step_by(of).collect())
    }

    /// Tells whether its slice has an odd half of the columns.
    pub fn has_columns(&self) -> impl Fn(u32) -> bool + use<> {
        let (n, members) = (self.class.n(), |stars: Vec<Star>| stars.into_iter().flat_map(|star| star.members));
        let own: Option<HashSet<_>> = self.stars().map(|stars| members(stars).map(|it| canonical(n, it)).collect());
        move |half| own.as_ref().is_none_or(|own| own.contains(&canonical(n, half ^ low_bits(n / 2))))
    }
}

impl Class<'_> {
    /// The odd halves of the column sets that have a weight with this odd half of the rows, on a free board. Those that a
    /// mirror image stands for are left out.
    pub fn weighty_columns(self, odd: u32) -> impl Iterator<Item = u32> {
        let (n, least) = (self.n(), half_rank(self.n(), Parity::Odd, odd));
        let weighs = move |&half: &u32| half == canonical(n, half) && half_rank(n, Parity::Odd, half) >= least;
        subsets(n / 2, self.half_size(Parity::Odd)).filter(weighs)
    }
}

/// On an odd board, the lesser of an odd half and its mirror image.
fn canonical(n: usize, half: u32) -> u32 {
    if n % 2 == 1 { half.min(reverse(half, n / 2)) } else { half }
}

/// Covers the weighty columns greedily: the core that offers the most goes first, and of those the most central.
fn stars(class: Class, odd: u32) -> Vec<Star> {
    let (n, width) = (class.n(), class.n() / 2);
    let mut is_open = vec![false; 1 << width];
    class.weighty_columns(odd).for_each(|half| is_open[canonical(n, half ^ low_bits(width)) as usize] = true);
    let size = width - class.half_size(Parity::Odd);
    let tips = Vec::from_iter(subsets(width, size.min(2)));
    let offers = |is_open: &[bool], core: u32| {
        let sets = tips.iter().filter(|&tips| tips & core == 0).map(|tips| tips | core);
        let mut sets = Vec::from_iter(sets.filter(|&set| is_open[canonical(n, set) as usize]));
        sets.sort_by_key(|&set| Reverse(canonical(n, set)));
        sets.dedup_by_key(|set| canonical(n, *set));
        sets.truncate(Slice::MEMBERS);
        sets
    };
    let order = |core: u32| {
        let moment = |power| moment(core, width, power);
        Reverse((2 * moment(0) * moment(2) - moment(1).pow(2), core))
    };
    // A core's offers only ever dwindle, so each is counted again when its turn comes.
    let mut queue = BinaryHeap::from_iter(subsets(width, size - size.min(2)).map(|it| (Slice::MEMBERS, order(it))));
    let mut stars = Vec::new();
    while let Some((known, place @ Reverse((_, core)))) = queue.pop() {
        let members = offers(&is_open, core);
        queue.extend((!members.is_empty()).then_some((members.len(), place)));
        if members.len() == known {
            members.iter().for_each(|&set| is_open[canonical(n, set) as usize] = false);
            stars.push(Star { core, members });
        }
    }
    stars
}

/// The sum of a power of each member's distance from the middle of a half, in half steps.
pub(crate) fn moment(half: u32, width: usize, power: u32) -> i64 {
    bits(half.into()).map(|place| (2 * place as i64 + 1 - width as i64).pow(power)).sum()
}
