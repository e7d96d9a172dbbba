//! Cells: a row set with the odd half of a column set.
//!
//! A cell is worth the dot product of two tables, one for each colour, that count its placements by the even half of
//! the columns. It needs nothing of any other cell, so cells can go to any thread or device.

use std::borrow::Cow;
use std::collections::HashMap;

use super::class::{Class, Demand, Label};
use super::halves::{Parity, RowSet, own_half};
use super::slice::UnitSets;
use crate::problem::low_bits;

/// A row set, and the odd columns of its queens on even squares.
#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub class: Class<'a>,
    pub set: RowSet,
    label: Label,
}

/// A row in which one colour of a cell has a queen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub number: usize,
    /// The parity of the columns that the colour has in this row.
    pub columns: Parity,
    /// Those that the queen may take, as a half.
    pub places: u32,
}

impl Cell<'_> {
    /// The rows of a colour in the order of search: those on the odd columns, which the cell fixes, and then those on
    /// the even columns. In each group the rows with the fewest places come first, and of those the central ones,
    /// which attack the most.
    pub fn rows(self, colour: Parity) -> impl Iterator<Item = Row> {
        let n = self.class.n();
        [Parity::Odd, Parity::Even].into_iter().flat_map(move |columns| {
            let parity = colour.plus(columns);
            let half = if parity == Parity::Odd { self.set.odd } else { self.set.even };
            let open = match columns {
                Parity::Odd => self.odd_columns(colour),
                Parity::Even => low_bits(columns.width(n)),
            };
            let places = |row: usize| open & columns.half_of(self.class.problem.allowed()[row]);
            let numbers = parity.members(own_half(n, colour, parity, half));
            let mut rows = Vec::from_iter(numbers.map(|number| Row { number, columns, places: places(number) }));
            rows.sort_by_key(|row| (row.places.count_ones(), (2 * row.number + 1).abs_diff(n)));
            rows
        })
    }

    /// The odd columns that a colour takes, as a half.
    pub fn odd_columns(self, colour: Parity) -> u32 {
        own_half(self.class.n(), colour, Parity::Odd, self.label.half)
    }

    /// What the weighted dot product is multiplied by: the cell stands for its images too.
    pub fn factor(self) -> u32 {
        let n = self.class.n();
        let mirrored = self.class.symmetric && n % 2 == 1 && self.label.half != self.label.mirror;
        self.class.orbit(self.set) * (1 + u32::from(mirrored))
    }

    /// The weight of every column set of the cell, if they all have the same.
    pub fn common_weight(self) -> Option<u32> {
        if !self.class.symmetric {
            return Some(1);
        }
        (self.class.n() % 2 == 1 && self.label.rank > self.class.rank(self.set).0).then_some(2)
    }

    /// The weight, 0, 1 or 2, of each column set by its even half.
    pub fn weights(self) -> impl Fn(u32) -> u32 {
        let (n, common, rank) = (self.class.n(), self.common_weight(), self.class.rank(self.set));
        let odd = self.label.half;
        move |even| common.unwrap_or_else(|| (RowSet { odd, even }.rank(n).cmp(&rank) as i32 + 1) as u32)
    }
}

/// The labels of one class's odd halves of the columns, less those that a mirror image stands for.
pub(crate) struct CellLabels<'a> {
    class: Class<'a>,
    labels: Vec<Label>,
}

impl<'a> CellLabels<'a> {
    pub fn new(class: Class<'a>) -> Self {
        let mut labels = class.labels(Parity::Odd, Demand::NONE);
        labels.retain(|label| !class.symmetric || class.n().is_multiple_of(2) || label.half <= label.mirror);
        Self { class, labels }
    }

    /// The cells of some row sets of the class.
    pub fn cells(&self, sets: &[RowSet]) -> Cells<'a, '_> {
        let sets = sets.iter().filter_map(|&set| Some((set, self.class.demand(set)?))).collect();
        Cells { class: self.class, labels: Cow::Borrowed(&self.labels), sets }
    }

    /// Those of a unit.
    pub fn of_unit(&self, unit: &UnitSets) -> Cells<'a, '_> {
        let has = unit.has_columns();
        Cells {
            labels: self.labels.iter().copied().filter(|label| has(label.half)).collect(),
            ..self.cells(&unit.sets)
        }
    }

    /// The cell that has, or stands for, this odd half of the columns, unless it is known to be worth nothing.
    pub fn cell(&self, set: RowSet, columns: u32) -> Option<Cell<'a>> {
        let has = |label: &Label| label.half == columns;
        let place = self.labels.iter().position(has).or_else(|| self.labels.iter().position(|it| it.mirror == columns));
        let cells = self.cells(&[set]);
        place.filter(|_| cells.len() > 0).and_then(|place| cells.get(place))
    }
}

/// The labels of each class of one board that has been met.
#[derive(Default)]
pub(crate) struct KnownLabels<'a>(HashMap<usize, CellLabels<'a>>);

impl<'a> KnownLabels<'a> {
    pub fn of(&mut self, class: Class<'a>) -> &CellLabels<'a> {
        self.0.entry(class.half_size(Parity::Odd)).or_insert_with(|| CellLabels::new(class))
    }
}

/// Every pair of a row set and a label, numbered. The values of these cells add up to those of the row sets.
pub(crate) struct Cells<'a, 'l> {
    class: Class<'a>,
    labels: Cow<'l, [Label]>,
    sets: Vec<(RowSet, Demand)>,
}

impl<'a> Cells<'a, '_> {
    pub fn len(&self) -> usize {
        self.sets.len() * self.labels.len()
    }

    /// The cell with this number, unless ranks or the moment bound show that it is worth nothing.
    pub fn get(&self, number: usize) -> Option<Cell<'a>> {
        let ((set, demand), label) = (self.sets[number / self.labels.len()], self.labels[number % self.labels.len()]);
        demand.admits(&label).then_some(Cell { class: self.class, set, label })
    }
}
