//! The `demifloat-parity` command.

use std::io::{Write, stdout};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use demifloat_parity::device::{Inventory, Selection};
use demifloat_parity::{Options, check};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Checks that demifloat's host kernels and a GPU give the same bits.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 all held, 1 a result differed, 2 could not run.")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    check: Check,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Compare the host with each GPU (the default)
    Check(Check),
    /// List the devices that were found
    Devices,
}

#[derive(clap::Args)]
struct Check {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match run(arguments.command.unwrap_or(Command::Check(arguments.check))) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Returns whether everything held.
fn run(command: Command) -> Result<bool> {
    let inventory = Inventory::discover();
    for problem in &inventory.problems {
        eprintln!("warning: {problem:#}");
    }
    let mut passed = true;
    match command {
        Command::Devices => {
            for device in inventory.all()? {
                writeln!(stdout(), "{}", device.info())?;
            }
        }
        Command::Check(Check { selection, options }) => {
            for device in inventory.select(&selection)? {
                let report = check(device, &options, &progress_bar()?)?;
                writeln!(stdout(), "{report}\n")?;
                passed &= report.passed();
            }
        }
    }
    Ok(passed)
}

fn progress_bar() -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg:36} {wide_bar} {percent:>3}% {eta:>4} left")?;
    Ok(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
}
