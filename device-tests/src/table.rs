//! The look of the terminal's tables.

use std::ops::Range;

use comfy_table::{CellAlignment, Row, Table, presets};

/// A table that is also Markdown, with the `numbers` columns aligned to the right.
pub(crate) fn table(
    header: impl Into<Row>,
    rows: impl IntoIterator<Item = impl Into<Row>>,
    numbers: Range<usize>,
) -> Table {
    let mut table = Table::new();
    table.load_style(presets::ASCII_MARKDOWN).set_header(header).add_rows(rows);
    for column in table.column_iter_mut().take(numbers.end).skip(numbers.start) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table
}
