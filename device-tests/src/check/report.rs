//! What a run found, and how it is printed.

use std::fmt::{self, Display, Formatter};

use comfy_table::Table;
use demifloat::slice::Level;
use indicatif::HumanCount;

use crate::device::{Info, POISON, SOFTWARE_CAVEAT};
use crate::table::table;
use crate::{
    Element, Failure, Kernel, OPERAND_NAMES, Options, Reduction, ReductionRow, Suite, Tally,
};

/// The outcome for one kernel in one suite.
#[derive(Clone, Debug)]
pub struct Row {
    /// The suite.
    pub suite: Suite,
    /// The type and the operation.
    pub kernel: Kernel,
    /// Whether every possible input was tried.
    pub complete: bool,
    /// The counts.
    pub tally: Tally,
}

/// The outcome for one device. It prints as a table, the failures and a verdict.
#[derive(Clone, Debug)]
pub struct Report {
    /// The device.
    pub device: Info,
    /// What was asked for.
    pub options: Options,
    /// A row for each kernel of each suite.
    pub rows: Vec<Row>,
    /// A row for each reduction.
    pub reductions: Vec<ReductionRow>,
    /// Why some formats were not checked.
    pub skipped: Vec<&'static str>,
}

impl Report {
    /// Whether something was checked, and everything held.
    pub fn passed(&self) -> bool {
        self.verdicts().count() > 0 && self.verdicts().all(|held| held)
    }

    fn verdicts(&self) -> impl Iterator<Item = bool> {
        let rows = self.rows.iter().map(|row| row.tally.passed());
        rows.chain(self.reductions.iter().map(ReductionRow::passed))
    }

    /// The shell command that repeats one row on the same inputs.
    pub fn repeat_command(&self, row: &Row) -> String {
        let Kernel { format, op } = row.kernel;
        self.command(row.suite, format, &format!("--op {op}"))
    }

    fn command(&self, suite: Suite, format: Element, choice: &str) -> String {
        let device = shlex::try_quote(&self.device.id).unwrap_or_default();
        let exhaustive = if self.options.exhaustive { " --exhaustive" } else { "" };
        format!(
            "demifloat-parity check --device {device} --suite {suite} --format {format} {choice} \
            --seed {}{exhaustive}",
            self.options.seed
        )
    }

    fn table(&self) -> Table {
        let header = [
            "suite",
            "type",
            "operation",
            "coverage",
            "inputs",
            "not identical",
            "over 1/128",
            "worst error",
        ];
        let cells = |Row { suite, kernel, complete, tally }: &Row| {
            [
                suite.to_string(),
                kernel.format.to_string(),
                kernel.op.to_string(),
                if *complete { "all" } else { "sample" }.into(),
                HumanCount(tally.checked).to_string(),
                HumanCount(tally.different).to_string(),
                HumanCount(tally.broken).to_string(),
                if tally.worst_error == 0.0 {
                    "0".into()
                } else {
                    format!("{:.2e}", tally.worst_error)
                },
            ]
        };
        table(header, self.rows.iter().map(cells), 4..header.len())
    }

    fn reduction_table(&self) -> Table {
        let header = ["type", "reduction", "arrays", "failed", "worst error, of the bound"];
        let cells = |row: &ReductionRow| {
            [
                row.reduction.format.to_string(),
                row.reduction.fold.to_string(),
                row.checked.to_string(),
                row.failed.to_string(),
                format!("{:.1}%", 100.0 * row.worst_error),
            ]
        };
        table(header, self.reductions.iter().map(cells), 2..header.len())
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let levels: Vec<_> = Level::available().map(|level| level.to_string()).collect();
        writeln!(f, "{}", self.device)?;
        writeln!(f, "Host levels: {}. Seed: {}.\n", levels.join(", "), self.options.seed)?;
        for table in [self.table(), self.reduction_table()] {
            if !table.is_empty() {
                writeln!(f, "{table}\n")?;
            }
        }
        for row in &self.rows {
            if let Some((_, failure)) = &row.tally.first_failure {
                writeln!(
                    f,
                    "First failure of {} {} {}:",
                    row.suite, row.kernel.format, row.kernel.op
                )?;
                describe(f, row.kernel, failure)?;
                writeln!(f, "  repeat with: {}\n", self.repeat_command(row))?;
            }
        }
        for row in &self.reductions {
            if let Some(failure) = &row.first_failure {
                let Reduction { format, fold } = row.reduction;
                let command = self.command(Suite::Reduce, format, &format!("--reduction {fold}"));
                writeln!(f, "First failure of reduce {format} {fold}:\n  {failure}")?;
                writeln!(f, "  repeat with: {command}\n")?;
            }
        }
        let held = self.verdicts().filter(|&held| held).count();
        let arrays = self.reductions.iter().map(|row| row.checked);
        let inputs = HumanCount(self.rows.iter().map(|row| row.tally.checked).chain(arrays).sum());
        let verdict = if self.passed() { "PASS" } else { "FAIL" };
        write!(
            f,
            "{verdict} on {}: {held} of {} checks held, over {inputs} inputs.",
            self.device.id,
            self.verdicts().count()
        )?;
        for reason in &self.skipped {
            write!(f, "\nNot checked: {reason}.")?;
        }
        if self.device.software {
            write!(f, "\n{SOFTWARE_CAVEAT}")?;
        }
        Ok(())
    }
}

fn describe(f: &mut Formatter<'_>, kernel: Kernel, failure: &Failure) -> fmt::Result {
    let signature = kernel.signature();
    match failure {
        Failure::Overrun { len } => {
            writeln!(f, "  the device wrote past the end of its {len} results")
        }
        Failure::Mismatch { operands, hosts, device, reference } => {
            for (name, &bits) in OPERAND_NAMES.iter().zip(&operands[..signature.arity]) {
                show(f, &format!("input {name}"), signature.input, bits)?;
            }
            for (name, bits) in hosts {
                show(f, &format!("host {name}"), signature.output, *bits)?;
            }
            show(f, "device", signature.output, *device)?;
            if *device == signature.output.read(&[POISON; 4], 0) {
                writeln!(
                    f,
                    "  that is the poison, so the device may not have written this result"
                )?;
            }
            if let Some(reference) = reference {
                let (wide, rounded) = (reference.wide, reference.rounded as f32);
                writeln!(
                    f,
                    "  the f32 reference is {wide:?}; correctly rounded, the result is {rounded:?}"
                )?;
            }
            Ok(())
        }
    }
}

fn show(f: &mut Formatter<'_>, label: &str, element: Element, bits: u32) -> fmt::Result {
    writeln!(f, "  {label:<24} {}  {:?}", element.hex(bits), element.value(bits) as f32)
}
