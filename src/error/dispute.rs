//! Evidence of a faulty machine: records that contradict each other, and checks that have failed.

use std::fmt;

use crate::types::Place;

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

/// A failed check, as a journal records it. All that the machine or the device had counted by then is missing again.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The name of the machine, or its opaque id.
    pub host: String,
    /// The OpenCL device, unless the machine itself failed.
    pub device: Option<String>,
    /// What the check found.
    pub evidence: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let device = self.device.as_ref().map_or(String::new(), |device| format!("{device} of "));
        write!(f, "{device}the machine {} failed a check ({})", self.host, self.evidence)
    }
}

/// The name of this machine.
pub(crate) fn host_name() -> String {
    sysinfo::System::host_name().unwrap_or_else(|_| "unnamed".into())
}
