//! The `demifloat-parity` command.

use std::fmt::Display;
use std::io::{ErrorKind, Write, stderr, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use demifloat_parity::conformance::{
    Changes, Destination, Expected, Filter, Profile, Report, Settings, check_kernel, survey,
};
use demifloat_parity::device::{Device, Inventory, Selection, Source};
use demifloat_parity::{Element, Op, Options, bench, check};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Odd, so that the inputs have every pattern in their last bits.
const QUICK_STRIDE: u32 = 127;

/// Checks low-precision floating-point arithmetic on a GPU against the host.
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
    /// Compare demifloat's host kernels with each GPU (the default)
    Check(Check),
    /// List the devices that were found
    Devices,
    /// Measure each GPU's own operations against the correctly rounded ones
    Survey {
        #[command(flatten)]
        filter: Filter,
        #[command(flatten)]
        conformance: Conformance,
    },
    /// Check your own WGSL or CUDA function
    Kernel {
        /// A .wgsl file with `fn op(a: u32, b: u32) -> u32`, or a .cu file with
        /// `__device__ unsigned op(unsigned a, unsigned b)`: one bit pattern for each operand
        file: PathBuf,
        /// What it should compute, such as mul, fma or from_f32. A wrong name lists them all
        #[arg(long, hide_possible_values = true)]
        op: Op,
        /// The type it computes in: bf16, f16, or one of FP8, FP6 and FP4, such as f8e4m3fn
        #[arg(long, hide_possible_values = true)]
        format: Element,
        /// Compile CUDA with --use_fast_math
        #[arg(long)]
        fast_math: bool,
        #[command(flatten)]
        conformance: Conformance,
    },
    /// Show what changed between two JSON reports
    Compare { old: PathBuf, new: PathBuf },
    /// Time each GPU's kernels against a plain copy
    Bench {
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        options: bench::Options,
    },
}

#[derive(clap::Args)]
struct Check {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
struct Conformance {
    #[command(flatten)]
    selection: Selection,
    /// Allow this many units in the last place, in place of a profile
    #[arg(long, value_name = "LIMIT", conflicts_with = "profile", allow_negative_numbers = true)]
    ulp: Option<f64>,
    #[command(flatten)]
    settings: Settings,
    /// The same as --stride 127
    #[arg(long, conflicts_with = "stride")]
    quick: bool,
    /// Also write the report as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Also write the report as a page with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match run(arguments.command.unwrap_or(Command::Check(arguments.check))) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            // There is nowhere left to report a failure to write this.
            writeln!(stderr(), "error: {error:#}").ok();
            // A kernel may still be running, and drivers' exit handlers can wait for it or crash.
            // SAFETY: it only ends the process, and all output has been flushed.
            unsafe { libc::_exit(2) }
        }
    }
}

/// Returns whether everything held.
fn run(command: Command) -> Result<bool> {
    match command {
        Command::Devices => {
            inventory()?.all()?.iter().try_for_each(|device| print(device.info()))?;
            Ok(true)
        }
        Command::Bench { selection, options } => on_each_device(
            &selection,
            |device| options.nothing_for(device),
            |device| bench::bench(device, &options, &progress_bar()?),
            bench::Report::passed,
        ),
        Command::Check(Check { selection, options }) => on_each_device(
            &selection,
            |device| options.nothing_for(device),
            |device| check(device, &options, &progress_bar()?),
            demifloat_parity::Report::passed,
        ),
        Command::Survey { filter, conformance } => conformance.run(None, |selection, settings| {
            survey(&inventory()?.select(selection)?, &filter, settings, &progress_bar()?)
        }),
        Command::Kernel { file, op, format, fast_math, conformance } => {
            let source = Source { fast_math, ..Source::read(&file)? };
            conformance.run(Some(&file), |selection, settings| {
                let devices = inventory()?.select_for(source.language, selection)?;
                let expected = Expected::op(format, op);
                check_kernel(&devices, &source, &expected, settings, &progress_bar()?)
            })
        }
        Command::Compare { old, new } => {
            let changes = Changes::between(&Report::read(old)?, &Report::read(new)?)?;
            print(&changes)?;
            Ok(changes.is_empty())
        }
    }
}

impl Conformance {
    /// Tries the report's paths, and only then calls `measure`.
    fn run(
        self,
        kernel: Option<&Path>,
        measure: impl FnOnce(&Selection, &Settings) -> Result<Report>,
    ) -> Result<bool> {
        let [json, html] = [self.json, self.html].map(|path| path.as_deref().map(Destination::new));
        let (json, html) = (json.transpose()?, html.transpose()?);
        ensure!(json.is_none() || json != html, "--json and --html name the same file");
        let replaces_kernel = |file: &Destination| kernel.is_some_and(|path| file.replaces(path));
        ensure!(
            !json.iter().chain(&html).any(replaces_kernel),
            "a report would replace the kernel"
        );

        let settings = Settings {
            profile: self.ulp.map_or(self.settings.profile, Profile::Ulps),
            stride: if self.quick { QUICK_STRIDE } else { self.settings.stride },
            ..self.settings
        };
        let report = measure(&self.selection, &settings)?;
        let outcomes = [
            json.map_or(Ok(()), |file| file.write(&report.to_json())),
            html.map_or(Ok(()), |file| file.write(&report.to_html())),
            print(&report),
        ];
        outcomes.into_iter().collect::<Result<()>>()?;
        Ok(report.passed())
    }
}

fn inventory() -> Result<&'static Inventory> {
    let inventory = Inventory::discover();
    for problem in &inventory.problems {
        writeln!(stderr(), "warning: {problem:#}")?;
    }
    Ok(inventory)
}

/// Prints a report on each selected device that has something to do. It is an error if none has.
fn on_each_device<R: Display>(
    selection: &Selection,
    nothing_for: impl Fn(&dyn Device) -> Option<String>,
    measure: impl Fn(&dyn Device) -> Result<R>,
    passed: impl Fn(&R) -> bool,
) -> Result<bool> {
    let (mut devices, mut reasons) = (Vec::new(), Vec::new());
    for device in inventory()?.select(selection)? {
        match nothing_for(device) {
            Some(reason) => reasons.push(reason),
            None => devices.push(device),
        }
    }
    ensure!(!devices.is_empty(), reasons.join("; "));
    reasons.iter().try_for_each(|reason| writeln!(stderr(), "warning: {reason}"))?;
    let mut all_passed = true;
    for device in devices {
        let report = measure(device)?;
        print(format_args!("{report}\n"))?;
        all_passed &= passed(&report);
    }
    Ok(all_passed)
}

/// A reader that has seen enough is no error, and leaves the exit status to the results.
fn print(text: impl Display) -> Result<()> {
    match writeln!(stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn progress_bar() -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg:36!} {wide_bar} {percent:>3}% {eta:>4} left")?;
    Ok(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
}
