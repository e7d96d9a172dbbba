//! The settings of every property test.

use proptest::test_runner::{Config, RngSeed};

/// This many cases, the same each time, with no files left behind.
pub(crate) fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() }
}
