//! The names of the pieces that can be counted.

use std::fmt;

/// How the pieces attack. In every variant, one stands in each row and each column.
///
/// It is displayed as its [name](Self::name), and parsed from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Ordinary queens.
    #[default]
    Queens,
    /// Semi-queens, which have only the diagonal that rises to the right, as from `a1` to `h8`.
    Semi,
    /// Superqueens, which attack as a queen and as a knight.
    Super,
    /// Queens whose diagonals wrap around the edges.
    Torus,
    /// Semi-queens whose diagonal wraps around the edges.
    TorusSemi,
}

impl Variant {
    /// Every variant.
    pub const ALL: &[Self] = &[Self::Queens, Self::Semi, Self::Super, Self::Torus, Self::TorusSemi];

    /// The name in lower case, as the command line and journals spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Queens => "queens",
            Self::Semi => "semi",
            Self::Super => "super",
            Self::Torus => "torus",
            Self::TorusSemi => "torus-semi",
        }
    }

    /// The pieces in words, such as "semi-queens on a torus".
    pub fn title(self) -> &'static str {
        match self {
            Self::Queens => "queens",
            Self::Semi => "semi-queens",
            Self::Super => "superqueens",
            Self::Torus => "queens on a torus",
            Self::TorusSemi => "semi-queens on a torus",
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
