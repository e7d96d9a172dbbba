//! The star search's parts at their limits. `cpu::tests` holds its values to those of the other methods.

use std::collections::BTreeSet;

use super::cover::{CoverProblem, Star, tree};
use super::partials::Partials;
use super::sky::{ClassShape, applies_to, memory};
use super::table::{CountTable, DIGIT_BITS, numbers};
use super::tally::{Colour, Tally};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::problem::{Problem, low_bits};
use crate::simd::planes::MEMBERS;
use crate::simd::{Isa, dispatch_planes};
use crate::split::cpu::method::max_starry_excess;
use crate::split::cpu::tests::{CROWDED, placements};
use crate::split::model::{Class, Parity, RowSet, reverse, subsets};

fn count(table: &CountTable, number: usize, member: usize) -> u128 {
    let digits = table.digits.iter().map(|entries| entries[number].0[member]);
    digits.rev().fold(0, |count, digit| (count << DIGIT_BITS) + u128::from(digit))
}

#[test]
fn a_cover_has_each_set_or_its_image_once() {
    let (width, image) = (11, &|set| reverse(set, 11));
    for (size, step, steps) in [(2, 1, 100), (5, 1, 0), (5, 1, 3000), (6, 7, 3000), (9, 100, 10)] {
        let sets = Vec::from_iter(subsets(width, size).filter(|&set| set <= image(set)).step_by(step));
        let wanted = CoverProblem { sets: &sets, width, lacking: 2, slope: 0.5, image };
        let stars = wanted.cover(steps, &Cancel::new()).unwrap();
        let mut covered = Vec::from_iter(stars.iter().flat_map(|it| &it.members).map(|&set| set.min(image(set))));
        covered.sort_unstable();
        assert_eq!(covered, sets);
        for Star { core, members } in stars {
            assert!(members.len() <= MEMBERS && core.count_ones() + 2 == size as u32);
            assert!(members.iter().all(|member| member & core == core));
        }
    }
}

#[test]
fn a_tree_reaches_each_set_once_from_its_parent() {
    let mut path = vec![0];
    let branches = tree(10, 4, 0.5, 500, &Cancel::new()).unwrap();
    for branch in &branches {
        path.truncate(branch.rows.count_ones() as usize);
        assert_eq!(path[path.len() - 1] ^ 1 << branch.added, branch.rows);
        path.push(branch.rows);
    }
    let leaves = Vec::from_iter(branches.iter().map(|it| u32::from(it.rows)).filter(|rows| rows.count_ones() == 4));
    assert!(leaves.len() == 210 && BTreeSet::from_iter(leaves).into_iter().eq(subsets(10, 4)));
}

#[test]
fn a_count_takes_as_many_digits_as_it_needs() {
    let (mut table, number) = (CountTable::new(16, 8), usize::from(numbers(16, 8)[0xf00f]));
    for _ in 0..100_000 {
        table.digits[0][number].0[3] += (1 << DIGIT_BITS) - 1;
        table.carry(number);
    }
    assert_eq!((count(&table, number, 3), count(&table, number, 4)), (100_000 * 32_767, 0));
    assert_eq!(table.digits.len(), 3);
}

/// Its lists also have more layers than a sum of bytes holds.
#[test]
fn real_counts_past_sixteen_bits_are_exact() {
    let [rows, columns] = CROWDED.map(RowSet::from_mask);
    let squares = |row: usize| (row, CROWDED[1] & 0x5555_5555 << (row % 2));
    let expected = placements(&Vec::from_iter((0..32).filter(|row| CROWDED[0] >> row & 1 == 1).map(squares)), [0; 3]);
    assert!(expected > u16::MAX.into());

    // Only the paths to the leaves within this one set of rows.
    let (mut tree, cancel) = (tree(16, 6, 0.5, 0, &Cancel::new()).unwrap(), Cancel::new());
    tree.retain(|branch| u32::from(branch.rows) & !rows.even == 0);
    let colour = Colour::new(32, Parity::Even, [8, 8], tree);
    let number = numbers(16, 8)[rows.even as usize].into();
    let core = (0..2).fold(columns.even, |set, _| set & (set - 1));
    let star = Star { core, members: vec![columns.even] };
    for isa in Isa::all() {
        dispatch_planes!(isa, simd => {
            let (mut tally, mut partials) = (Tally::new(simd, &colour), Partials::new(simd, 32));
            for _ in 0..2 {
                tally.count(&mut partials, &colour, [rows.odd, columns.odd], &star, &cancel).unwrap();
                assert_eq!(count(&tally.table, number, 0), expected, "{isa:?}");
            }
            let stop = Cancel::new();
            stop.cancel();
            let stopped = tally.count(&mut partials, &colour, [rows.odd, columns.odd], &star, &stop);
            assert!(matches!(stopped, Err(Error::Cancelled)));
        });
    }
}

/// The lists are longest for the heaviest colour, on the rows and columns that are spread the most.
#[test]
fn the_longest_lists_fit_in_the_stated_memory() {
    for n in 24..=32 {
        let (problem, cancel) = (Problem::free(n).unwrap(), Cancel::new());
        let classes = (0..=n / 2).map(|size| Class::new(&problem, size));
        let starry = classes.filter(|&class| applies_to(class) && class.excess() <= max_starry_excess(n));
        let class = starry.max_by_key(|class| class.excess()).unwrap();
        let [Colour { parity, queens: queens @ [odd, even], mut tree, .. }, _] = {
            let [even, odd] = ClassShape::new(class, 0, &cancel).unwrap().colours;
            if class.heavy() == Parity::Even { [even, odd] } else { [odd, even] }
        };
        let outer =
            |width: usize, size: usize| low_bits(size / 2) | low_bits(size.div_ceil(2)) << (width - size.div_ceil(2));
        let wide = n.div_ceil(2);
        tree.retain(|branch| u32::from(branch.rows) & !outer(wide, even + 1) == 0);
        let colour = Colour::new(n, parity, queens, tree);
        let (columns, tips) = (colour.parity.other().width(n), colour.parity.width(n));
        let star = Star { core: outer(tips, even - 2), members: vec![outer(tips, even)] };
        let lists = dispatch_planes!(Isa::all().next().unwrap(), simd => {
            let (mut tally, mut partials) = (Tally::new(simd, &colour), Partials::new(simd, n));
            tally.count(&mut partials, &colour, [outer(n / 2, odd), outer(columns, odd)], &star, &cancel).unwrap();
            partials.bytes()
        });
        // Other rows of the tree may have longer lists. The counts are those of a block and of three more tallies,
        // in two digits.
        let counts = 2 * (MEMBERS + 3) * MEMBERS * subsets(wide, wide / 2).count() * size_of::<u16>();
        assert!((3 * lists + counts) as u64 <= memory(n), "{n}: {lists} and {counts}");
    }
}
