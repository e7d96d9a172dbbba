//! The squares of one colour on the folded board, and what a queen on each takes from the others.

use std::ops::Range;

use bytemuck::Zeroable;

use super::cell::{BAND, Fold};
use crate::simd::shorts::Entries;
use crate::split::model::Parity;

/// A single bit times this has top four bits that no other bit has.
pub(super) const DE_BRUIJN: u16 = 0x09af;

/// A square and its image under the half turn.
#[derive(Clone, Copy)]
struct Place {
    column: usize,
    /// How far its two diagonals are from the long ones.
    diagonals: [usize; 2],
}

/// The tables of one colour. A *segment* is the part of a row line in one band, and a set of its places is a short.
/// Tables have the entry of a place where [`DE_BRUIJN`] puts it.
pub(super) struct Strikes {
    places: Vec<Vec<Place>>,
    /// For each segment, the loose column of each place as a bit, or 0 for a fixed one.
    labels: Vec<Entries>,
    /// For each pair of segments, the places of the second that each place of the first attacks.
    attacks: Vec<Entries>,
}

impl Strikes {
    pub fn new(fold: Fold, colour: Parity) -> Self {
        let of_line = |line| [fold.loose(), fold.fixed()].map(|band| places(fold, colour, line, band));
        let places = Vec::from_iter((0..fold.lines()).flat_map(of_line));
        let label = |place: &Place| if fold.loose().contains(&place.column) { 1 << place.column } else { 0 };
        let attacked = |a: &Place, later: &[Place]| {
            let shares_a_diagonal = |b: &Place| a.diagonals[0] == b.diagonals[0] || a.diagonals[1] == b.diagonals[1];
            set_of(later, |b| a.column == b.column || shares_a_diagonal(b))
        };
        let pairs = places.iter().flat_map(|first| places.iter().map(move |later| (first, later)));
        Self {
            labels: places.iter().map(|segment| table(segment, label)).collect(),
            attacks: pairs.map(|(first, later)| table(first, |place| attacked(place, later))).collect(),
            places,
        }
    }

    /// About what the tables take.
    pub fn bytes(fold: Fold) -> usize {
        let segments = 2 * fold.lines();
        segments * ((2 * segments + 1) * size_of::<Entries>() + BAND * size_of::<Place>())
    }

    /// The number of a segment.
    pub fn segment(line: usize, is_fixed: bool) -> usize {
        2 * line + usize::from(is_fixed)
    }

    /// The places of a segment that lie in these column lines.
    pub fn places(&self, segment: usize, columns: u32) -> u16 {
        set_of(&self.places[segment], |place| columns >> place.column & 1 == 1)
    }

    #[inline(always)]
    pub fn labels(&self, segment: usize) -> &Entries {
        &self.labels[segment]
    }

    #[inline(always)]
    pub fn attacks(&self, segment: usize, later: usize) -> &Entries {
        &self.attacks[segment * self.labels.len() + later]
    }
}

/// Two lines meet in two places, which are mirror images. On an odd board they have one colour, and are listed together.
fn places(fold: Fold, colour: Parity, line: usize, band: Range<usize>) -> Vec<Place> {
    let meet = |column: usize| {
        let (sum, difference) = (line + column + 1 + fold.size % 2, line.abs_diff(column));
        [[sum, difference], [difference, sum]].map(|diagonals| Place { column, diagonals })
    };
    // A queen on a long diagonal would attack its own image.
    let sound = band.filter(|&column| column != line).flat_map(meet);
    sound.filter(|place| (place.diagonals[0] + fold.size - 1) % 2 == colour as usize).collect()
}

fn set_of(places: &[Place], is_member: impl Fn(&Place) -> bool) -> u16 {
    places.iter().rev().fold(0, |set, place| set << 1 | u16::from(is_member(place)))
}

fn table(places: &[Place], entry: impl Fn(&Place) -> u16) -> Entries {
    let mut table = Entries::zeroed();
    for (index, place) in places.iter().enumerate() {
        table.0[usize::from(DE_BRUIJN << index >> 12)] = entry(place);
    }
    table
}
