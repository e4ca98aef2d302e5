//! What differs between two reports.

use std::fmt::{self, Display, Formatter};

use anyhow::{Result, ensure};
use indicatif::HumanCount;

use super::{Findings, Report, Row, Run};
use crate::table::table;

/// What differs between two reports of the same inputs. It prints as a table for each device.
pub struct Changes {
    tools: [String; 2],
    devices: Vec<DeviceChanges>,
}

struct DeviceChanges {
    titles: [String; 2],
    unchanged: usize,
    /// For each check that changed: its name, and what it found before and after.
    changed: Vec<[String; 3]>,
}

impl Changes {
    /// Devices are paired in their order within each language, as ids change with the drivers.
    pub fn between(old: &Report, new: &Report) -> Result<Self> {
        ensure!(
            old.settings.has_inputs_of(&new.settings),
            "the reports tried different inputs: run both with the same --seed, --samples, \
            --stride, --shard, --input and --exhaustive"
        );
        let language = |run: &Run| run.device.as_ref().map(|device| device.language);
        let pairs = pair_up(&old.runs, &new.runs, |a, b| language(a) == language(b));
        let devices: Vec<_> = pairs.into_iter().map(DeviceChanges::between).collect();
        ensure!(
            devices.iter().any(|device| device.unchanged + device.changed.len() > 0),
            "the reports are empty"
        );
        Ok(Self { tools: [old, new].map(|report| report.tool.clone()), devices })
    }

    /// Whether every result is as it was.
    pub fn is_empty(&self) -> bool {
        self.devices.iter().all(|device| device.changed.is_empty())
    }
}

/// Each of `old` with the first free match in `new`, then the rest of `new`.
fn pair_up<'a, T>(
    old: &'a [T],
    new: &'a [T],
    matches: impl Fn(&T, &T) -> bool,
) -> Vec<[Option<&'a T>; 2]> {
    let mut free: Vec<_> = new.iter().collect();
    let mut take = |a| free.iter().position(|b| matches(a, b)).map(|index| free.remove(index));
    let pairs: Vec<_> = old.iter().map(|a| [Some(a), take(a)]).collect();
    pairs.into_iter().chain(free.into_iter().map(|b| [None, Some(b)])).collect()
}

impl DeviceChanges {
    fn between(runs: [Option<&Run>; 2]) -> Self {
        let [old, new] = runs.map(|run| run.map_or(&[][..], |run| &run.rows));
        // A user's kernel is the same check under another file name.
        let same_check = |a: &Row, b: &Row| {
            (a.format, &a.operation, &a.method, a.width)
                == (b.format, &b.operation, &b.method, b.width)
                && (a.code == b.code || a.method.starts_with("kernel"))
        };
        let results = |row: &Row| (row.findings.checked, row.findings.fingerprint.clone());
        let (unchanged, changed): (Vec<_>, Vec<_>) = pair_up(old, new, same_check)
            .into_iter()
            .partition(|[old, new]| old.map(results) == new.map(results));
        let describe = |rows: [Option<&Row>; 2]| {
            let Row { format, method, code, width, .. } = rows[1].or(rows[0])?;
            let [old, mut new] =
                rows.map(|row| row.map_or("absent".into(), |row| outcome(&row.findings)));
            if old == new {
                new += ", with other results";
            }
            Some([format!("{format}, {method}, {code}, width {width}"), old, new])
        };
        Self {
            titles: runs.map(|run| run.map_or("absent".into(), Run::title)),
            unchanged: unchanged.len(),
            changed: changed.into_iter().filter_map(describe).collect(),
        }
    }
}

fn outcome(findings: &Findings) -> String {
    let [different, checked] = [findings.different, findings.checked].map(HumanCount);
    let cause = findings.main_cause().map_or(String::new(), |cause| format!(", {cause}"));
    let ulps = findings.ulps.map_or(String::new(), |_| format!(", {} ULP", findings.ulp_range()));
    format!("{different} of {checked} differ{cause}{ulps}")
}

impl Display for Changes {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [old, new] = &self.tools;
        if old != new {
            writeln!(f, "The old report is from {old}, and the new one from {new}.\n")?;
        }
        for DeviceChanges { titles: [old, new], unchanged, changed } in &self.devices {
            writeln!(f, "old: {old}\nnew: {new}")?;
            if !changed.is_empty() {
                writeln!(f, "\n{}\n", table(["check", "old", "new"], changed, 0..0))?;
            }
            writeln!(f, "{} of {} checks changed.\n", changed.len(), changed.len() + unchanged)?;
        }
        f.write_str(if self.is_empty() { "SAME" } else { "CHANGED" })
    }
}
