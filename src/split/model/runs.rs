//! Even cuts of a range. The plan `split-1` depends on them.

use std::ops::Range;

/// Cuts a range into the fewest runs of at most `most`, as evenly as possible.
pub(crate) fn cut(range: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
    let runs = range.len().div_ceil(most);
    let edge = move |run: usize| range.start + run * range.len() / runs;
    (0..runs).map(move |run| edge(run)..edge(run + 1))
}
