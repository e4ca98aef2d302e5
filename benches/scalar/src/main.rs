//! Times ordinary loops beside `half`, and prints a Markdown table.
//!
//! `cargo run --release -p demifloat-scalar-bench [WORD]...` runs the loops whose name has a word.

mod loops;

use std::hint::black_box;
use std::time::{Duration, Instant};

use comfy_table::{Table, presets::ASCII_MARKDOWN};

use loops::{Data, Scalar};

const LENGTHS: [usize; 2] = [1 << 12, 1 << 20];
const TIME_PER_CELL: Duration = Duration::from_millis(80);
const MIN_ROUNDS: usize = 3;

fn nanoseconds_per_element<T>(run: fn(&mut Data<T>) -> usize, data: &mut Data<T>) -> f64 {
    let start = Instant::now();
    let elements = run(black_box(data));
    start.elapsed().as_secs_f64() * 1e9 / elements as f64
}

/// The best time of each library for each chosen loop. They take turns, to meet the same noise.
fn column<Own: Scalar, Peer: Scalar>(len: usize, chosen: &[usize]) -> Vec<String> {
    let (mut own_data, mut peer_data) = (Data::<Own>::new(len), Data::<Peer>::new(len));
    let (own_loops, peer_loops) = (loops::all(), loops::all());
    let cell = |&index: &usize| {
        let (mut own, mut peer) = (f64::INFINITY, f64::INFINITY);
        let (start, mut rounds) = (Instant::now(), 0);
        while rounds < MIN_ROUNDS || start.elapsed() < TIME_PER_CELL {
            own = own.min(nanoseconds_per_element(own_loops[index].1, &mut own_data));
            peer = peer.min(nanoseconds_per_element(peer_loops[index].1, &mut peer_data));
            rounds += 1;
        }
        format!("{:.2}x ({own:.2}, {peer:.2})", peer / own)
    };
    chosen.iter().map(cell).collect()
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let names: Vec<_> = loops::all::<demifloat::f16>().into_iter().map(|(name, _)| name).collect();
    let is_chosen = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    let chosen: Vec<_> = (0..names.len()).filter(|&index| is_chosen(names[index])).collect();
    assert!(!chosen.is_empty(), "no loop matches {words:?}; the loops are {names:?}");

    let mut header = vec!["Loop".to_owned()];
    let mut columns = Vec::new();
    let f16: fn(usize, &[usize]) -> Vec<String> = column::<demifloat::f16, half::f16>;
    for (name, column) in [("f16", f16), ("bf16", column::<demifloat::bf16, half::bf16>)] {
        for len in LENGTHS {
            header.push(format!("{name}, {len}"));
            columns.push(column(len, &chosen));
        }
    }

    let mut table = Table::new();
    table.load_style(ASCII_MARKDOWN).set_header(header);
    for (row, &index) in chosen.iter().enumerate() {
        let cells = columns.iter().map(|column| column[row].clone());
        table.add_row([format!("`{}`", names[index])].into_iter().chain(cells).collect::<Vec<_>>());
    }
    println!("Speed-up (nanoseconds per element: demifloat, half)\n\n{table}");
}
