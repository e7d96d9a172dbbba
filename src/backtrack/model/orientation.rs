//! The eight ways up that a region can lie.

use super::region::Region;
use crate::types::Variant;

/// A turn or reflection: these steps, in this order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Orientation {
    pub transposed: bool,
    pub upside_down: bool,
    pub mirrored: bool,
}

impl Orientation {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|steps| Self { transposed: steps & 1 != 0, upside_down: steps & 2 != 0, mirrored: steps & 4 != 0 })
    }

    /// Whether the pieces of an image still attack as the variant's do.
    pub fn suits(self, variant: Variant) -> bool {
        variant.is_mirror_symmetric() || self.upside_down == self.mirrored
    }

    pub fn image(self, region: &Region) -> Region {
        let region = if self.transposed { region.transposed() } else { *region };
        let region = if self.upside_down { region.upside_down() } else { region };
        if self.mirrored { region.mirrored() } else { region }
    }

    /// The row and column that a square of the image came from.
    pub fn source(self, size: usize, row: usize, column: usize) -> (usize, usize) {
        let column = if self.mirrored { size - 1 - column } else { column };
        let row = if self.upside_down { size - 1 - row } else { row };
        if self.transposed { (column, row) } else { (row, column) }
    }
}

impl Region {
    /// The one of its images that they all share: the least that suits its variant, by the masks of its rows from the top.
    pub fn least_image(&self) -> Self {
        let images = Orientation::all()
            .filter(|orientation| orientation.suits(self.variant()))
            .map(|orientation| orientation.image(self));
        images.min_by(|a, b| a.rows().cmp(b.rows())).expect("there are at least four")
    }
}
