//! Checks functions of two arguments on all 2^32 pairs.

use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use demifloat_proofs::binary;
use demifloat_proofs::sweep::{self, Findings};
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;

/// Checks functions of two arguments on all 2^32 pairs, for f16 and bf16.
///
/// Standard output has the form of proofs/hard-cases.txt. The exit status is 1 if a result is wrong.
#[derive(Parser)]
struct Arguments {
    /// The functions to check [default: all]
    #[arg(value_parser = names())]
    functions: Vec<String>,
    /// Only this type
    #[arg(long, value_parser = ["f16", "bf16"])]
    format: Option<String>,
}

fn names() -> PossibleValuesParser {
    let mut names: Vec<_> = binary::all().iter().map(|function| function.name).collect();
    names.dedup();
    names.into()
}

fn main() -> ExitCode {
    let Arguments { functions, format } = Arguments::parse();
    let mut status = ExitCode::SUCCESS;
    for function in binary::all() {
        let is_named = functions.is_empty() || functions.iter().any(|name| name == function.name);
        if !is_named || format.as_ref().is_some_and(|name| name != function.grid.name) {
            continue;
        }
        let rows = (0..=u16::MAX).into_par_iter().progress();
        let found =
            rows.map(|a| sweep::row(&function, a)).reduce(Findings::default, Findings::merge);
        let label = format!("{} {}", function.grid.name, function.name);
        println!(
            "# {label}: {} pairs, {} by MPFR, {} wrong",
            found.pairs, found.by_mpfr, found.wrong
        );
        for (a, b) in found.hard_cases() {
            println!("{label} {a:04x} {b:04x}");
        }
        for &(a, b) in &found.examples {
            let (actual, expected) = ((function.actual)(a, b), function.expected(a, b));
            eprintln!("{label}({a:#06x}, {b:#06x}) gives {actual:#06x}, not {expected:#06x}");
            status = ExitCode::FAILURE;
        }
    }
    status
}
