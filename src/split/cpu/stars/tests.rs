//! The star search's parts at their limits. `cpu::tests` holds its values to those of the other methods.

use std::collections::BTreeSet;

use super::block::{BlockCounter, CountBlocks, RowSetOrder};
use super::cover::{CoverProblem, tree};
use super::partials::Partials;
use super::sky::{ClassShape, applies_to, memory};
use super::table::{CountTable, DIGIT_BITS, entry_numbers};
use super::tally::{Colour, FREE_ROWS, Tally};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::problem::{Problem, low_bits};
use crate::simd::planes::MEMBERS;
use crate::simd::{Isa, dispatch_planes};
use crate::split::cpu::method::max_starry_excess;
use crate::split::cpu::tests::{CROWDED, crowded_boards, placements};
use crate::split::model::{Class, Parity, RowSet, Star, own_half, reverse, subsets};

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
    let (mut table, number) = (CountTable::new(16, 8), usize::from(entry_numbers(16, 8)[0xf00f]));
    for _ in 0..100_000 {
        table.digits[0][number].0[3] += (1 << DIGIT_BITS) - 1;
        table.carry(number);
    }
    assert_eq!((count(&table, number, 3), count(&table, number, 4)), (100_000 * 32_767, 0));
    assert_eq!(table.digits.len(), 3);
}

#[test]
fn the_tails_of_each_number_of_free_rows_equal_a_plain_search() {
    for (free, parity) in FREE_ROWS.flat_map(|free| [(free, Parity::Even), (free, Parity::Odd)]) {
        let (width, cancel, [odd_rows, odd_columns], core) = (free + 3, Cancel::new(), [0x83, 0x4c], 0x51);
        let colour = Colour::new(2 * width, parity, [3, 5], tree(width, 3, 0.5, 0, &cancel).unwrap());
        let members = subsets(width, 5).filter(|set| set & core == core).step_by(free / 3).take(MEMBERS);
        let star = Star { core, members: members.collect() };
        let plain = |rows: u32, member: usize| {
            let columns = |parity: Parity, half| parity.members(half).map(|column| 1 << column).sum();
            let odd = Parity::Odd.members(odd_rows).map(|row| (row, columns(parity.other(), odd_columns)));
            let even = Parity::Even.members(rows).map(|row| (row, columns(parity, star.members[member])));
            placements(&Vec::from_iter(odd.chain(even)), [0; 3])
        };
        let sets = subsets(width, 5).enumerate().step_by(free * free / 4);
        let entries = Vec::from_iter(sets.flat_map(|set| (0..star.members.len()).map(move |member| (set, member))));
        let expected = Vec::from_iter(entries.iter().map(|&((_, rows), member)| plain(rows, member)));
        assert!(expected.iter().any(|&count| count > 0));
        for isa in Isa::all() {
            let table = dispatch_planes!(isa, simd => {
                let (mut tally, mut partials) = (Tally::new(simd, &colour), Partials::new(simd, 8));
                tally.count(&mut partials, &colour, [odd_rows, odd_columns], &star, &cancel).unwrap();
                tally.table
            });
            let counts = entries.iter().map(|&((number, _), member)| count(&table, number, member));
            assert_eq!(Vec::from_iter(counts), expected, "{free} {parity:?} {isa:?}");
        }
    }
}

/// One board has the count of two digits on the even squares, and the other on the odd.
#[test]
fn a_block_multiplies_counts_of_several_digits() {
    let ([rows, columns], cancel) = (CROWDED, Cancel::new());
    for (masks, (_, _, solutions)) in [[rows, columns], [!rows, !columns.reverse_bits()]].iter().zip(crowded_boards()) {
        // Rows and columns may change places, and weigh 2 where the rows rank lower.
        let mut sets = masks.map(RowSet::from_mask);
        sets.sort_by_key(|set| set.rank(32));
        let [rows, columns] = sets;
        let colours = [Parity::Even, Parity::Odd].map(|colour| {
            let mut tree = tree(16, 6, 0.5, 0, &cancel).unwrap();
            tree.retain(|branch| u32::from(branch.rows) & !own_half(32, colour, Parity::Even, rows.even) == 0);
            Colour::new(32, colour, [8, 8], tree)
        });
        let star = |half: u32| Star { core: (0..2).fold(half, |set, _| set & (set - 1)), members: vec![half] };
        let (stars, order) = ([&star(columns.odd ^ 0xffff), &star(columns.even)], RowSetOrder::new(32, vec![rows]));
        let value = dispatch_planes!(Isa::fastest(), simd => {
            BlockCounter::new(simd, &colours).count(&colours, &order, stars, &cancel, &mut |_| ()).unwrap()
        });
        assert_eq!(value, 2 * u128::from(rows.orbit(32)) * solutions);
    }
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
    let number = entry_numbers(16, 8)[rows.even as usize].into();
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
        let colours = |class| ClassShape::new(class, 0, &cancel).unwrap().colours;
        let tails: usize = starry.clone().flat_map(colours).map(|colour| colour.bytes()).sum();
        let class = starry.max_by_key(|class| class.excess()).unwrap();
        let heavy = colours(class).into_iter().find(|colour| colour.parity == class.heavy()).unwrap();
        let Colour { parity, queens: queens @ [odd, even], mut tree, .. } = heavy;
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
        assert!((3 * lists + counts + tails) as u64 <= memory(n), "{n}: {lists}, {counts} and {tails}");
    }
}
