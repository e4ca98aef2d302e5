//! The tables.

use comfy_table::{CellAlignment, Table, presets};
use strum::IntoEnumIterator;

use crate::data::Scenario;
use crate::race::{Contestant, PEERS};
use crate::results::{IN_CACHE, IN_MEMORY, Row, SHORT};

pub const RUST_PEERS: [Contestant; 2] = [Contestant::Half, Contestant::NumKong];

/// The kernels that the chart and the mean are made of.
pub const HEADLINES: [&str; 16] = [
    "f32 to f16",
    "f16 to f32",
    "f32 to bf16",
    "bf16 to f32",
    "add f16",
    "add bf16",
    "max f16",
    "sum f16",
    "dot f16",
    "dot bf16",
    "relu f16",
    "abs f16",
    "square f16",
    "abs f32",
    "exp f16",
    "tanh f16",
];

pub fn markdown(
    header: impl IntoIterator<Item = String>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Table {
    let mut table = Table::new();
    table.load_style(presets::ASCII_MARKDOWN).set_header(header).add_rows(rows);
    table
        .column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table
}

pub fn figure(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| {
        format!("{value:.*}", usize::from(value < 9.95) + usize::from(value < 1.995))
    })
}

/// Our lead over the best peer on normal data, and in brackets the least in any scenario.
fn leads(row: &Row, len: usize) -> String {
    let lead = |scenario| row.at(scenario, len).lead_over(&PEERS);
    let least = Scenario::iter().filter_map(lead).reduce(f64::min);
    least.map_or(String::new(), |_| {
        format!("{} ({})", figure(lead(Scenario::Normal)), figure(least))
    })
}

pub fn ratios(rows: &[Row], lengths: &[usize]) -> Table {
    let header = ["kernel", "Gelem/s", "best peer"]
        .map(String::from)
        .into_iter()
        .chain(lengths.iter().map(usize::to_string));
    let last = ["half at 7", "memcpy at 64 Mi", "special values", "two threads"].map(String::from);
    let cells = |row: &Row| {
        let in_cache = row.at(Scenario::Normal, IN_CACHE);
        let best_peer =
            in_cache.best_of(&PEERS).map_or(String::new(), |(peer, _)| peer.to_string());
        let mut cells =
            vec![row.kernel.name.clone(), figure(in_cache.of(Contestant::Ours)), best_peer];
        cells.extend(lengths.iter().map(|&len| leads(row, len)));
        cells.extend(
            [
                row.at(Scenario::Normal, SHORT).lead_over(&[Contestant::Half]),
                row.share_of_memcpy(Scenario::Normal, IN_MEMORY),
                row.cost_of_special_values(),
                row.gain_of_two_threads(),
            ]
            .map(figure),
        );
        cells
    };
    markdown(header.chain(last), rows.iter().map(cells))
}

pub fn headlines(rows: &[Row]) -> impl Iterator<Item = &Row> + Clone {
    HEADLINES.iter().filter_map(|&name| rows.iter().find(|row| row.kernel.name == name))
}

/// Our lead over each peer, on aligned arrays in the first-level cache.
pub fn by_peer(rows: &[Row]) -> String {
    let header = ["kernel", "Gelem/s"]
        .map(String::from)
        .into_iter()
        .chain(PEERS.iter().chain([&Contestant::Memcpy]).map(Contestant::to_string));
    let cells = |row: &Row| {
        let rates = row.at(Scenario::Aligned, IN_CACHE);
        let leads = PEERS.map(|peer| rates.lead_over(&[peer]));
        let figures = [rates.of(Contestant::Ours)]
            .into_iter()
            .chain(leads)
            .chain([row.share_of_memcpy(Scenario::Aligned, IN_CACHE)]);
        [row.kernel.name.clone()].into_iter().chain(figures.map(figure)).collect()
    };
    let logs: Vec<_> = headlines(rows)
        .filter_map(|row| row.at(Scenario::Aligned, IN_CACHE).lead_over(&RUST_PEERS))
        .map(f64::ln)
        .collect();
    let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
    format!(
        "{}\n\nGeometric mean over the better of half and NumKong: {mean:.1}",
        markdown(header, headlines(rows).map(cells))
    )
}

/// Every rate that was measured, in Gelem/s.
pub fn details(rows: &[Row]) -> Table {
    let header = ["kernel", "data", "elements"]
        .map(String::from)
        .into_iter()
        .chain(Contestant::iter().map(|each| each.to_string()));
    let races = rows.iter().flat_map(|row| {
        row.races.iter().map(|(scenario, len, rates)| {
            let rates = Contestant::iter()
                .map(|each| rates.of(each).map_or(String::new(), |rate| format!("{rate:.3}")));
            [row.kernel.name.clone(), scenario.to_string(), len.to_string()]
                .into_iter()
                .chain(rates)
                .collect()
        })
    });
    markdown(header, races)
}
