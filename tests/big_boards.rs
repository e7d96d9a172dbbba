//! Parts of boards that are far too big to count whole.

use nqueens::{Options, published};

#[test]
fn chunks_have_their_published_sums() {
    for (size, chunk) in [(25, 4032), (26, 2032), (27, 4086), (28, 2047)] {
        let sum = Options::new().chunk(size, chunk).unwrap().value();
        assert_eq!(Some(sum), published::chunk(size, chunk), "{size} {chunk}");
    }
}

/// ColorSplit's code gives the same values.
#[test]
fn typical_row_sets_have_their_values() {
    for (size, set, value) in [(24, 0x6c79e, 530_085_464), (25, 0xd712e3, 807_485_272), (26, 0xe6e845, 18_538_047_688)]
    {
        assert_eq!(Options::new().row_set(size, set).unwrap().value(), value, "{size} {set:x}");
    }
}

#[test]
fn the_biggest_boards_agree_with_the_reference() {
    for (size, set) in [(30, 0x1aab_9754), (31, 0x6b44_c06f), (32, 0x7ffb_8001)] {
        let value = Options::new().row_set(size, set).unwrap().value();
        assert_ne!(value, 0);
        assert_eq!(value, Options::new().row_set_reference(size, set).unwrap().value(), "{size} {set:x}");
    }
}
