//! Numbers, times, lists and tables as people read them.

use std::fmt::Display;
use std::time::Duration;

use comfy_table::{CellAlignment, ColumnConstraint, Table, Width, presets};
use nqueens::OpenClDevice;

pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(separator)
}

/// A number with its noun, as in "1 unit" and "2 units".
pub fn quantity(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn names(devices: &[OpenClDevice]) -> Vec<String> {
    devices.iter().map(OpenClDevice::to_string).collect()
}

/// What counts, as in "8 threads and opencl:0 (its name)".
pub fn processors(threads: usize, devices: &[OpenClDevice]) -> String {
    joined((threads > 0).then(|| quantity(threads, "thread")).into_iter().chain(names(devices)), " and ")
}

/// A time to about three figures, in a unit that suits it.
pub fn duration(time: Duration) -> String {
    seconds(time.as_secs_f64())
}

/// The same for a number of seconds, which may be beyond any `Duration`.
pub fn seconds(seconds: f64) -> String {
    const UNITS: [(f64, &str); 5] =
        [(365.25 * 86_400.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "min"), (1.0, "s")];
    let (number, unit) = match UNITS.iter().find(|(length, _)| seconds >= *length) {
        Some(&(length, unit)) => (seconds / length, unit),
        None => (seconds * 1000.0, "ms"),
    };
    let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
    format!("{number:.decimals$} {unit}")
}

/// A share that shows its first figures, however small it is, and is 100% only if it is whole.
pub fn percent(share: f64) -> String {
    let percent = if share < 1.0 { (100.0 * share).min(99.9) } else { 100.0 };
    let decimals = if percent > 0.0 { (1.0 - percent.log10().floor()).max(1.0) } else { 0.0 } as usize;
    format!("{percent:.decimals$}%")
}

/// The side that a column's cells keep to, and its least width. That lines up rows which are printed one at a time.
#[derive(Clone, Copy)]
pub enum Column {
    Left(u16),
    Right(u16),
}

/// Lines up rows, with two spaces between columns. One that is not described keeps to the left.
pub fn table(columns: &[Column], rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Display>>) -> String {
    aligned(2, columns, rows)
}

/// Lines up values, at least `gap` spaces after their labels.
pub fn labelled(gap: u16, rows: impl IntoIterator<Item = (&'static str, String)>) -> String {
    aligned(gap, &[], rows.into_iter().map(|(label, value)| [label.into(), value]))
}

fn aligned(
    gap: u16,
    columns: &[Column],
    rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Display>>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows.into_iter().map(|cells| Vec::from_iter(cells)));
    for (index, column) in table.column_iter_mut().enumerate() {
        let (side, width) = match columns.get(index).copied().unwrap_or(Column::Left(0)) {
            Column::Left(width) => (CellAlignment::Left, width),
            Column::Right(width) => (CellAlignment::Right, width),
        };
        let width = ColumnConstraint::LowerBoundary(Width::Fixed(width + gap));
        column.set_padding((0, gap)).set_constraint(width).set_cell_alignment(side);
    }
    table.trim_fmt()
}
