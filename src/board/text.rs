//! Turns the bytes of a board file into lines, whichever program saved it.

use std::io::Read;

use super::GridError;

/// Ten times the largest board in its wordiest form: indented JSON, a cell to a line, in UTF-16.
pub(super) const MAX_BYTES: u64 = 256 * 1024;

/// The text, with `\n` for every kind of line end.
pub(super) fn read(source: impl Read) -> Result<String, GridError> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(GridError::Unreadable)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(GridError::TooLong);
    }
    Ok(decode(&bytes).replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n"))
}

/// Cells are ASCII, so UTF-16 shows by its zero bytes even with no byte-order mark, and a title in a legacy encoding
/// loses nothing that matters.
fn decode(bytes: &[u8]) -> String {
    match bytes {
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, _, ..] => utf16(bytes, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}
