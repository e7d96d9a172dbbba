//! Turns the bytes of a board file into lines, whichever program saved it.

use std::io::Read;

use crate::error::GridError;
use crate::terms::MAX_BOARD_BYTES;

/// The text, with `\n` for every kind of line end.
pub(super) fn read(source: impl Read) -> Result<String, GridError> {
    let mut bytes = Vec::new();
    source.take(MAX_BOARD_BYTES + 1).read_to_end(&mut bytes).map_err(GridError::Unreadable)?;
    if bytes.len() as u64 > MAX_BOARD_BYTES {
        return Err(GridError::TooLong);
    }
    // Squares are ASCII, so UTF-16 with no byte-order mark reads right once its zero bytes are gone.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.replace(['\0', '\u{feff}'], "").replace("\r\n", "\n").replace('\r', "\n"))
}
