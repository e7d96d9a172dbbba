//! The published sequences and partial sums, with their numbers as far as the largest board.

use strum::VariantArray;

use crate::types::Variant;

/// A sequence of [The On-Line Encyclopedia of Integer Sequences](https://oeis.org), indexed by the board's size.
///
/// It is displayed as its A-number, and parsed from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display, VariantArray)]
#[display("{}", entry(*self).id)]
#[non_exhaustive]
pub enum Sequence {
    /// A000170: Q(N), the number of solutions.
    Solutions,
    /// A002562: the solutions up to the eight symmetries of the square.
    Unique,
    /// A006717: the solutions of [`Variant::TorusSemi`], for odd sizes only.
    TorusSemi,
    /// A032522: the solutions that a half turn leaves unchanged.
    HalfTurn,
    /// A033148: the solutions that a quarter turn leaves unchanged.
    QuarterTurn,
    /// A051223: the solutions of [`Variant::Super`].
    Super,
    /// A051224: the solutions of [`Variant::Super`], up to the eight symmetries of the square.
    SuperUnique,
    /// A051906: the solutions of [`Variant::Torus`].
    Torus,
    /// A059963: the solutions by the column of the first row's queen, a row of N numbers.
    ByFirstColumn,
    /// A099152: the solutions of [`Variant::Semi`].
    Semi,
    /// A141843: the lexicographically first solution, a row of N columns from 1, or of zeros if there is none.
    FirstSolution,
    /// A260318: the classes with quarter-turn symmetry, of two boards each (one for N = 1).
    ClassesOfTwo,
    /// A260319: the classes with half-turn symmetry alone, of four boards each.
    ClassesOfFour,
    /// A260320: the classes with no symmetry, of eight boards each.
    ClassesOfEight,
}

pub(super) struct Entry {
    pub id: &'static str,
    pub title: &'static str,
    pub first_size: usize,
    pub terms: Terms,
}

pub(super) enum Terms {
    Numbers(&'static [u128]),
    /// Numbers for every other size.
    Alternate(&'static [u128]),
    Rows(&'static [&'static [u128]]),
}

/// Each sequence's A-number, its title, its first size, and its terms, which are from that entry of the OEIS.
#[rustfmt::skip] // It would give each long number a line.
pub(super) fn entry(sequence: Sequence) -> Entry {
    use Terms::{Alternate, Numbers, Rows};
    let (id, title, first_size, terms) = match sequence {
        // The last two terms are not in the OEIS: ColorSplit and pnqueens report Q(28), and pnqueens Q(29).
        Sequence::Solutions => ("A000170", "solutions", 0, Numbers(&[
            1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104, 666090624,
            4968057848, 39029188884, 314666222712, 2691008701644, 24233937684440, 227514171973736, 2207893435808352,
            22317699616364044, 234907967154122528, 2564269152506723832, 28898919943828158328,
        ])),
        Sequence::Unique => ("A002562", "solutions up to symmetry", 1, Numbers(&[
            1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955, 11977939, 83263591, 621012754,
            4878666808, 39333324973, 336376244042, 3029242658210, 28439272956934, 275986683743434, 2789712466510289,
            29363495934315694,
        ])),
        Sequence::TorusSemi => ("A006717", Variant::TorusSemi.title(), 1, Alternate(&[
            1, 3, 15, 133, 2025, 37851, 1030367, 36362925, 1606008513, 87656896891, 5778121715415, 452794797220965,
            41609568918940625,
        ])),
        Sequence::HalfTurn => ("A032522", "solutions unchanged by a half turn", 1, Numbers(&[
            1, 0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000, 8152, 18104, 44184, 144620, 375664, 1250692,
            3581240, 11675080, 34132592, 115718268, 320403024, 1250901440, 3600075088, 14589438024, 43266334696,
            181254386312,
        ])),
        // The terms from 56 on are by J. Hsiang, Y. Shieh and S. Manyama.
        Sequence::QuarterTurn => ("A033148", "solutions unchanged by a quarter turn", 0, Numbers(&[
            1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3328, 3264, 0, 0, 32896,
            43776, 0, 0, 406784, 667904, 0, 0, 5845504, 8650752, 0, 0, 77184000, 101492736, 0, 0, 1261588480,
            1795233792, 0, 0, 21517426688, 35028172800, 0, 0, 406875119616, 652044443648, 0, 0, 8613581094912,
            12530550128640, 0, 0, 194409626533888, 291826098503680, 0, 0, 4724802693365760,
        ])),
        Sequence::Super => ("A051223", Variant::Super.title(), 1, Numbers(&[
            1, 0, 0, 0, 0, 0, 0, 0, 0, 4, 44, 156, 1876, 5180, 32516, 202900, 1330622, 8924976, 64492432, 495864256,
            3977841852, 34092182276, 306819842212, 2883202816808, 28144109776812, 286022102245804,
        ])),
        // By U. Schimke, D. Bill and W. Schubert.
        Sequence::SuperUnique => ("A051224", "superqueens up to symmetry", 1, Numbers(&[
            1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 6, 22, 239, 653, 4089, 25411, 166463, 1115871, 8062150, 61984976, 497236090,
            4261538564, 38352532487, 360400504834, 3518014210402, 35752764285788,
        ])),
        Sequence::Torus => ("A051906", Variant::Torus.title(), 1, Numbers(&[
            1, 0, 0, 0, 10, 0, 28, 0, 0, 0, 88, 0, 4524, 0, 0, 0, 140692, 0, 820496, 0, 0, 0, 128850048, 0, 1957725000,
            0, 0, 0, 605917055356, 0, 13404947681712, 0,
        ])),
        Sequence::ByFirstColumn => ("A059963", "solutions by the first row's column", 1, Rows(&[
            &[1],
            &[0, 0],
            &[0, 0, 0],
            &[0, 1, 1, 0],
            &[2, 2, 2, 2, 2],
            &[0, 1, 1, 1, 1, 0],
            &[4, 7, 6, 6, 6, 7, 4],
            &[4, 8, 16, 18, 18, 16, 8, 4],
            &[28, 30, 47, 44, 54, 44, 47, 30, 28],
            &[64, 48, 65, 93, 92, 92, 93, 65, 48, 64],
            &[96, 219, 209, 295, 346, 350, 346, 295, 209, 219, 96],
            &[500, 806, 1165, 1359, 1631, 1639, 1639, 1631, 1359, 1165, 806, 500],
        ])),
        Sequence::Semi => ("A099152", Variant::Semi.title(), 0, Numbers(&[
            1, 1, 1, 3, 7, 23, 83, 405, 2113, 12657, 82297, 596483, 4698655, 40071743, 367854835, 3622508685,
            38027715185, 424060091065, 5006620130753, 62395131973755, 818456924866815, 11271715349614463,
        ])),
        Sequence::FirstSolution => ("A141843", "the first solution", 1, Rows(&[
            &[1],
            &[0, 0],
            &[0, 0, 0],
            &[2, 4, 1, 3],
            &[1, 3, 5, 2, 4],
            &[2, 4, 6, 1, 3, 5],
            &[1, 3, 5, 7, 2, 4, 6],
            &[1, 5, 8, 6, 3, 7, 2, 4],
            &[1, 3, 6, 8, 2, 4, 9, 7, 5],
            &[1, 3, 6, 8, 10, 5, 9, 2, 4, 7],
            &[1, 3, 5, 7, 9, 11, 2, 4, 6, 8, 10],
            &[1, 3, 5, 8, 10, 12, 6, 11, 2, 7, 9, 4],
        ])),
        Sequence::ClassesOfTwo => ("A260318", "classes of 2 boards", 1, Numbers(&[
            1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 4, 4, 0, 0, 32, 64, 0, 0, 240, 352, 0, 0, 1664, 1632, 0, 0, 16448, 21888,
            0, 0, 203392,
        ])),
        Sequence::ClassesOfFour => ("A260319", "classes of 4 boards", 1, Numbers(&[
            0, 0, 0, 0, 0, 1, 2, 1, 4, 3, 12, 18, 32, 105, 310, 734, 2006, 4526, 11046, 36035, 93740, 312673, 895310,
            2917938, 8532332, 28929567,
        ])),
        Sequence::ClassesOfEight => ("A260320", "classes of 8 boards", 1, Numbers(&[
            0, 0, 0, 0, 1, 0, 4, 11, 42, 89, 329, 1765, 9197, 45647, 284743, 1846189, 11975869, 83259065, 621001708,
            4878630533, 39333230881, 336375931369, 3029241762900, 28439270037332, 275986675209470, 2789712437580722,
        ])),
    };
    Entry { id, title, first_size, terms }
}

/// N, chunk and sum: some of the partial sums published with ColorSplit,
/// <https://github.com/SergeyChere/colorsplit-nqueens>.
#[rustfmt::skip]
pub(super) const CHUNKS: &[(usize, usize, u128)] = &[
    (25, 0, 960862448), (25, 1, 6539455696), (25, 2, 10537610928), (25, 3, 61075593968), (25, 4, 8494327712),
    (25, 63, 2452088887160), (25, 256, 5053153024), (25, 341, 34439064376), (25, 4032, 16591896), (25, 4033, 3198336),
    (25, 4034, 26114232), (25, 4035, 7247080), (25, 4048, 4515800), (25, 4055, 3784), (25, 4061, 2112), (25, 4063, 384),
    (25, 4064, 5169944), (25, 4065, 2665728), (25, 4067, 657984), (25, 4068, 560664), (25, 4069, 500904),
    (25, 4070, 55992), (25, 4071, 2488), (25, 4072, 930520), (25, 4073, 359144), (25, 4074, 1720), (25, 4075, 2712),
    (25, 4076, 62960), (25, 4078, 1328), (25, 4079, 72), (25, 4080, 88), (25, 4081, 0), (25, 4082, 384), (25, 4083, 0),
    (25, 4085, 0), (25, 4086, 48), (25, 4087, 0), (25, 4088, 208), (25, 4089, 0), (26, 1984, 119341004488),
    (26, 2005, 139967008), (26, 2031, 26118648), (26, 2032, 710230048), (26, 2034, 132061896), (26, 2035, 26237332),
    (26, 2036, 38532864), (26, 2037, 10432), (26, 2038, 18854736), (26, 2040, 10449180), (26, 2041, 2639248),
    (26, 2043, 533672), (26, 2044, 201488), (26, 2045, 0), (26, 2046, 19384), (26, 2047, 0), (27, 0, 260013399880),
    (27, 3968, 107189249360), (27, 4032, 3405737896), (27, 4053, 13778144), (27, 4063, 8419608), (27, 4071, 6533696),
    (27, 4074, 9779088), (27, 4075, 7650128), (27, 4076, 16199640), (27, 4077, 1265648), (27, 4078, 2764696),
    (27, 4079, 154624), (27, 4080, 1664520), (27, 4081, 588256), (27, 4082, 1027880), (27, 4083, 86504),
    (27, 4084, 460728), (27, 4085, 0), (27, 4086, 125800), (27, 4088, 134992), (27, 4089, 0), (28, 0, 7780397743116),
    (28, 39, 2424458591022560), (28, 63, 4968306295665662), (28, 1847, 42828889596536), (28, 1879, 6827768907016),
    (28, 1983, 204796567684), (28, 2011, 260495021184), (28, 2047, 1968),
];

/// One of the partial sums that ColorSplit published for N = 25 to 28, if it is among the few recorded here.
///
/// ```
/// assert_eq!(nqueens::published::chunk(25, 4063), Some(384));
/// ```
pub fn chunk(size: usize, chunk: usize) -> Option<u128> {
    CHUNKS.iter().find(|&&(n, j, _)| (n, j) == (size, chunk)).map(|&(_, _, sum)| sum)
}
