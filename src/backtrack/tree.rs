//! A counting problem as a tree of prefixes.

use super::region::{Region, bits};
use super::symmetry::{self, Sector};
use super::turn::Turn;
use crate::board::{Board, MAX_SIZE, low_bits};

/// The queens of the first rows, in one sector.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prefix {
    sector: u8,
    len: u8,
    columns: [u8; MAX_SIZE],
}

impl Prefix {
    pub(super) fn columns(&self) -> &[u8] {
        &self.columns[..usize::from(self.len)]
    }
}

/// A prefix with the squares that it leaves open.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    pub prefix: Prefix,
    pub region: Region,
}

impl Branch {
    pub(super) fn depth(&self) -> usize {
        usize::from(self.prefix.len)
    }

    /// The open columns of the next row; none if the board is full.
    pub(super) fn choices(&self) -> u32 {
        self.region.rows().get(self.depth()).copied().unwrap_or(0)
    }
}

/// The answer is the worth of the sectors' solutions over the divisor.
pub(super) struct Tree {
    pub board: Region,
    pub sectors: Vec<Sector>,
    pub divisor: u128,
    /// If set, only the solutions that this leaves unchanged count.
    pub turn: Option<Turn>,
}

impl Tree {
    /// All the solutions of a board.
    pub(super) fn new(board: &Board) -> Self {
        let region = Region::new(board);
        if board.is_free() && board.size() >= 2 {
            Self { board: region, sectors: symmetry::sectors(board.size()), divisor: symmetry::THIRDS, turn: None }
        } else {
            Self { board: region, sectors: vec![Sector::whole(region)], divisor: 1, turn: None }
        }
    }

    /// The solutions of a free board that a turn leaves unchanged.
    pub(super) fn symmetric(size: usize, turn: Turn) -> Self {
        let mut sector = Sector::whole(Region::free(size));
        if size >= 2 {
            // Their mirror images are symmetric too, and a middle column belongs to the queen in the centre.
            sector.region.close(0, !low_bits(size / 2));
            sector.worth = 2;
        }
        Self { board: Region::free(size), sectors: vec![sector], divisor: 1, turn: Some(turn) }
    }

    pub(super) fn size(&self) -> usize {
        self.board.size()
    }

    pub(super) fn sector(&self, prefix: &Prefix) -> &Sector {
        &self.sectors[usize::from(prefix.sector)]
    }

    /// The empty prefix of each sector.
    pub(super) fn roots(&self) -> impl Iterator<Item = Branch> {
        (0..self.sectors.len() as u8).map(|sector| self.root(sector))
    }

    fn root(&self, sector: u8) -> Branch {
        let prefix = Prefix { sector, len: 0, columns: [0; MAX_SIZE] };
        Branch { prefix, region: self.sector(&prefix).region }
    }

    pub(super) fn branch(&self, prefix: &Prefix) -> Branch {
        prefix.columns().iter().fold(self.root(prefix.sector), |branch, &column| self.child(branch, column.into()))
    }

    /// The branch with a queen in this column of the next row.
    pub(super) fn child(&self, mut branch: Branch, column: usize) -> Branch {
        let row = branch.depth();
        branch.region.place_orbit(self.turn, row, column);
        branch.prefix.columns[row] = column as u8;
        branch.prefix.len += 1;
        branch
    }

    /// The children that leave every row an open square, from left to right.
    pub(super) fn live_children(&self, branch: Branch) -> impl Iterator<Item = Branch> {
        bits(branch.choices()).map(move |column| self.child(branch, column)).filter(|child| child.region.is_live())
    }
}
