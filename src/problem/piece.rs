//! How the piece of each variant attacks.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::types::{Square, Variant};

impl Variant {
    /// Whether pieces on these two squares of a board attack each other.
    pub(crate) fn attacks(self, size: usize, a: Square, b: Square) -> bool {
        let meet = |x: usize, y: usize| if self.wraps() { x % size == y % size } else { x == y };
        let rising = meet(a.file() + b.rank(), b.file() + a.rank());
        let falling = self.is_mirror_symmetric() && meet(a.file() + a.rank(), b.file() + b.rank());
        let (across, up) = (a.file().abs_diff(b.file()), a.rank().abs_diff(b.rank()));
        a != b && (across == 0 || up == 0 || rising || falling || (self.leaps() && across * up == 2))
    }

    /// Whether its attacks look the same in a mirror. If not, it has only the diagonals of constant row + column, with
    /// rows numbered from the top. The half turn and the transposition keep the attacks of every variant.
    pub(crate) const fn is_mirror_symmetric(self) -> bool {
        !matches!(self, Self::Semi | Self::TorusSemi)
    }

    /// Whether its diagonals wrap around the edges.
    pub(crate) const fn wraps(self) -> bool {
        matches!(self, Self::Torus | Self::TorusSemi)
    }

    /// Whether it also attacks as a knight.
    pub(crate) const fn leaps(self) -> bool {
        matches!(self, Self::Super)
    }
}

impl FromStr for Variant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = Self::ALL.iter().find(|variant| variant.name().eq_ignore_ascii_case(text.trim()));
        named.copied().ok_or_else(|| Error::UnknownVariant(text.to_owned()))
    }
}
