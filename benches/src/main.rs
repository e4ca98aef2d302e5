//! Times demifloat's slice kernels beside their peers, in one run.

mod arrays;
mod blocks;
mod chart;
mod data;
mod first_call;
mod kernels;
mod pytorch;
mod race;
mod report;
mod results;
mod xnnpack;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use demifloat::slice::Level;
use indicatif::ProgressBar;
use strum::IntoEnumIterator;

use arrays::Arrays;
use data::{Samples, Scenario};
use race::{Contestant, PEERS, Rates, Track};
use results::{FOR_THREADS, IN_MEMORY, LENGTHS, Row};

/// Times demifloat's slice kernels beside their peers.
#[derive(Parser)]
struct Arguments {
    /// Only the kernels whose names start with one of these, such as `add` or `f32 to f16`
    kernels: Vec<String>,
    /// The lengths of the slices
    #[arg(long, value_delimiter = ',', default_values_t = LENGTHS, value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=1 << 28))]
    lengths: Vec<usize>,
    /// The data
    #[arg(long, value_delimiter = ',', default_values_t = Scenario::iter())]
    data: Vec<Scenario>,
    /// Passes over all races in the cache, of which the best rates count
    #[arg(long, default_value_t = 3)]
    passes: usize,
    /// A safetensors file with f32 matrices, for the real weights
    #[arg(long, default_value = "target/model.safetensors")]
    model: PathBuf,
    /// Time this vector level, not the best
    #[arg(long, value_parser = parse_level)]
    level: Option<Level>,
    /// A Python that has PyTorch
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// Draw the chart into this SVG file
    #[arg(long)]
    chart: Option<PathBuf>,
    /// Also print every rate that was measured
    #[arg(long)]
    details: bool,
    #[arg(long, hide = true)]
    first_call: bool,
}

fn parse_level(name: &str) -> Result<Level> {
    let available: Vec<_> = Level::available().collect();
    available
        .iter()
        .copied()
        .find(|level| level.name() == name)
        .with_context(|| format!("this processor has {available:?}"))
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let chosen = |name: &str| {
        arguments.kernels.is_empty()
            || arguments.kernels.iter().any(|start| name.starts_with(start))
    };
    let kernels = kernels::all().into_iter().filter(|kernel| chosen(&kernel.name));
    let mut rows: Vec<_> = kernels.map(|kernel| Row { kernel, races: Vec::new() }).collect();
    ensure!(!rows.is_empty(), "no kernel's name starts with any of {:?}", arguments.kernels);
    let samples = |&scenario: &Scenario| Ok((scenario, Samples::new(scenario, &arguments.model)?));
    let samples: Vec<_> = arguments.data.iter().map(samples).collect::<Result<_>>()?;
    if arguments.first_call {
        let (scenario, samples) = &samples[0];
        first_call::print_one(
            &rows[0].kernel,
            &mut Arrays::new(samples, arguments.lengths[0], scenario.placement()),
        );
        return Ok(());
    }

    let mut track = Track {
        level: arguments.level,
        two_threads: rayon::ThreadPoolBuilder::new().num_threads(2).build()?,
        xnnpack: xnnpack::Xnnpack::load()
            .inspect_err(|cause| println!("Without XNNPACK: {cause:#}"))
            .ok(),
        pytorch: pytorch::Pytorch::start(&arguments.python)
            .inspect_err(|cause| println!("Without PyTorch: {cause:#}"))
            .ok(),
    };
    let pytorch = track.pytorch.as_ref().map_or("none", |pytorch| &pytorch.version);
    println!("Level: {}. PyTorch: {pytorch}.", arguments.level.unwrap_or_else(Level::best));
    let progress = ProgressBar::new((arguments.passes * samples.len()) as u64);
    for pass in 0..arguments.passes {
        let lengths: Vec<_> =
            arguments.lengths.iter().copied().filter(|&len| len < IN_MEMORY || pass == 0).collect();
        for (scenario, samples) in &samples {
            run_scenario(&mut track, &mut rows, *scenario, samples, &lengths)?;
            progress.inc(1);
        }
    }
    progress.finish_and_clear();

    println!(
        "\nHow many times as fast as the best peer: on normal data (and at worst)\n\n{}",
        report::ratios(&rows, &arguments.lengths)
    );
    if arguments.kernels.is_empty() {
        println!(
            "\nHow many times as fast as each peer, on 4,096 aligned elements\n\n{}",
            report::by_peer(&rows)
        );
    }
    if let Some(row) = rows.iter().find(|row| row.kernel.name == "tanh f16") {
        let lengths: Vec<_> =
            arguments.lengths.iter().copied().filter(|&len| len < IN_MEMORY).collect();
        println!(
            "\nThe first call of tanh f16, in µs: ours / half's loop\n\n{}",
            first_call::table(&row.kernel, &lengths)?
        );
    }
    if arguments.details {
        println!("\nEvery rate, in Gelem/s\n\n{}", report::details(&rows));
    }
    arguments.chart.map_or(Ok(()), |path| chart::draw(&rows, &path))
}

fn run_scenario(
    track: &mut Track,
    rows: &mut [Row],
    scenario: Scenario,
    samples: &Samples,
    lengths: &[usize],
) -> Result<()> {
    if let Some(pytorch) = &mut track.pytorch {
        pytorch.share(samples, scenario.placement())?;
    }
    let for_threads = (scenario == Scenario::Normal).then_some(&FOR_THREADS);
    // In memory, these two tell nothing that the others do not.
    let in_cache_only = matches!(scenario, Scenario::Aligned | Scenario::Subnormal);
    for &len in lengths.iter().chain(for_threads).filter(|&&len| len < IN_MEMORY || !in_cache_only)
    {
        let mut arrays = Arrays::new(samples, len, scenario.placement());
        for row in rows.iter_mut() {
            let in_cache = row.at(scenario, LENGTHS[3]);
            let enters = |contestant| match contestant {
                Contestant::Ours => true,
                Contestant::TwoThreads => {
                    len == FOR_THREADS && row.kernel.shape != kernels::Shape::Blocks
                }
                _ => {
                    lengths.contains(&len)
                        && !(len >= IN_MEMORY && is_far_behind(contestant, &in_cache))
                }
            };
            let rates = track.race(&row.kernel, &mut arrays, enters)?;
            row.record(scenario, len, rates);
        }
    }
    Ok(())
}

/// A peer that is this slow even in the cache cannot be the best in memory, and takes seconds there.
fn is_far_behind(contestant: Contestant, in_cache: &Rates) -> bool {
    let rates = in_cache.of(contestant).zip(in_cache.best_of(&PEERS));
    PEERS.contains(&contestant)
        && rates.is_some_and(|(rate, (_, best))| rate < 1.0 && rate < best / 2.0)
}
