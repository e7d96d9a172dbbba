//! Parts as bit lanes, so that one part can be tested against all of them at once.

use std::array::from_fn;

use crate::simd::Simd;
use crate::simd::bits::{LANES, Lanes};
use crate::split::model::Key;

/// The key of a lane with no part. It holds every diagonal, the spare one too, and so matches nothing.
pub(crate) const VACANT: Key = !0;

/// For each diagonal, its *plane*: the lanes whose keys leave it free.
pub(crate) fn planes<S: Simd>(simd: S, keys: &[Key; LANES]) -> [Lanes; 64] {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut rows = [Lanes([0; _]); 64];
            for (i, row) in rows.iter_mut().enumerate() {
                for (matrix, word) in row.0.iter_mut().enumerate() {
                    *word = !keys[64 * matrix + i];
                }
            }
            exchange::<S, 32>(simd, &mut rows);
            exchange::<S, 16>(simd, &mut rows);
            exchange::<S, 8>(simd, &mut rows);
            exchange::<S, 4>(simd, &mut rows);
            exchange::<S, 2>(simd, &mut rows);
            exchange::<S, 1>(simd, &mut rows);
            rows
        },
    )
}

/// One step in transposing eight 64 by 64 matrices of bits: swaps the squares of this side that lie off the diagonal.
#[inline(always)]
fn exchange<S: Simd, const SIDE: usize>(simd: S, rows: &mut [Lanes; 64]) {
    let low = Lanes([u64::MAX / ((1 << SIDE) + 1); _]);
    for rows in rows.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = rows.split_at_mut(SIDE);
        for (Lanes(a), Lanes(b)) in upper.iter_mut().zip(lower) {
            // With no vector operation here, the compiler would work across rows, by gathers and scatters.
            let Lanes(change) = simd.meet_lanes(Lanes(from_fn(|i| a[i] >> SIDE ^ b[i])), &low);
            (*a, *b) = (from_fn(|i| a[i] ^ change[i] << SIDE), from_fn(|i| b[i] ^ change[i]));
        }
    }
}
