//! Records that contradict each other.

use std::fmt;

use crate::terms::Place;

/// Records of one unit that disagree, so that at least one is wrong. [`Job::redo`](crate::Job::redo) settles it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dispute {
    /// The unit's number.
    pub unit: usize,
    /// The first record of each opinion.
    pub claims: Vec<Claim>,
}

/// What one record says of a unit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// The unit's value.
    pub value: u128,
    /// The value of the one piece of it that an audit can check cheaply.
    pub witness: u128,
    /// Where the record is.
    pub place: Place,
}

impl fmt::Display for Dispute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let claim = |Claim { value, witness, place }: &Claim| format!("{place} has {value} (witness {witness})");
        let claims = Vec::from_iter(self.claims.iter().map(claim)).join(", but ");
        write!(f, "the records of unit {} conflict: {claims}", self.unit)
    }
}
