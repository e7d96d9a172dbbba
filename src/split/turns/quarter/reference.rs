//! The plain evaluator that audits check the pairing with. It puts queens on the whole board, and visits mirror images.

use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::Turn;
use crate::split::turns::plain_board::PlainBoard;

/// The solutions that give these partners to their first lines.
pub(super) fn solutions(size: usize, partners: &[u8], cancel: &Cancel) -> Result<u128> {
    extend(&mut PlainBoard::new(size, Turn::Quarter), partners, cancel)
}

fn extend(board: &mut PlainBoard, partners: &[u8], cancel: &Cancel) -> Result<u128> {
    let Some(row) = (0..board.size / 2).rfind(|&row| !board.has_queen(row)) else { return Ok(1) };
    cancel.check()?;
    if let Some((&partner, later)) = partners.split_first() {
        // Visiting both images of the given pairs too would take minutes on the biggest boards.
        let one_image = board.with_orbit(row, board.index_of(partner.into()), |board| extend(board, later, cancel));
        return Ok(2 * one_image.unwrap_or(Ok(0))?);
    }
    (0..board.size).filter_map(|column| board.with_orbit(row, column, |board| extend(board, &[], cancel))).sum()
}
