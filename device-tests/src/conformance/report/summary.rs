//! The wording that the terminal and the page share.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use indicatif::HumanCount;

use super::{Coverage, Example, Findings, Row, Run, Value};
use crate::conformance::{Cause, Flush, Profile, Settings};

/// The rows of one function whose widths gave the same results.
pub struct Line<'a> {
    pub row: &'a Row,
    pub widths: String,
}

/// The lines of one type and method.
pub struct Section<'a> {
    pub title: String,
    pub lines: Vec<Line<'a>>,
}

/// The headings of [`Line::facts`].
pub const FACTS: [&str; 6] = ["widths", "coverage", "inputs", "differ", "ULP error", "flushes"];

impl Line<'_> {
    pub fn facts(&self) -> [String; FACTS.len()] {
        let findings = &self.row.findings;
        [
            self.widths.clone(),
            self.row.coverage.to_string(),
            HumanCount(findings.checked).to_string(),
            HumanCount(findings.different).to_string(),
            findings.ulp_range(),
            findings.flush.map_or(String::new(), |flush| flush.to_string()),
        ]
    }
}

impl Run {
    pub(super) fn sections(&self) -> Vec<Section<'_>> {
        let same_kind = |a: &Row, b: &Row| (a.format, &a.method) == (b.format, &b.method);
        let same_results = |a: &Row, b: &Row| {
            a.operation == b.operation
                && b.width.checked_sub(a.width) == Some(1)
                && a.findings == b.findings
        };
        fn line(rows: &[Row]) -> Line<'_> {
            let widths = match rows {
                [first, .., last] => format!("{}-{}", first.width, last.width),
                _ => rows[0].width.to_string(),
            };
            Line { row: &rows[0], widths }
        }
        let sections = self.rows.chunk_by(same_kind).map(|rows| Section {
            title: format!("{}, {}", rows[0].format, rows[0].method),
            lines: rows.chunk_by(same_results).map(line).collect(),
        });
        sections.collect()
    }

    pub(super) fn title(&self) -> String {
        self.device.as_ref().map_or("Slices".into(), ToString::to_string)
    }

    /// The verdict, then all that qualifies it.
    pub(super) fn conclusion(&self, settings: &Settings) -> Vec<String> {
        if self.rows.is_empty() {
            return self
                .skipped
                .iter()
                .map(|why| format!("Nothing was measured: {why}."))
                .collect();
        }
        let profile = settings.profile;
        let (met, judged) = self.score(profile);
        let mut lines = vec![format!(
            "{}{}: {met} of {judged} checks met {profile}, over {} inputs in {:.2} s after {:.2} s \
            of set-up.",
            if self.meets(profile) { "PASS" } else { "FAIL" },
            self.device.as_ref().map_or(String::new(), |device| format!(" on {}", device.id)),
            HumanCount(
                self.rows.iter().map(|row| row.findings.checked).fold(0, u64::saturating_add)
            ),
            self.sweep_seconds,
            self.setup_seconds,
        )];
        let sampled = self.rows.iter().filter(|row| row.coverage == Coverage::Sample).count();
        if sampled > 0 {
            let checks = self.rows.len();
            lines.push(format!("{sampled} of {checks} checks tried only a sample of the inputs."));
        }
        if judged < self.rows.len() {
            lines.push(format!("{profile} has no limit for {} checks.", self.rows.len() - judged));
        }
        lines.extend(settings.shard.map(|shard| format!("This is only shard {shard}.")));
        lines.extend(self.skipped.iter().map(|reason| format!("Not all was measured: {reason}.")));
        if self.device.as_ref().is_some_and(|device| device.software) {
            lines.push(crate::device::SOFTWARE_CAVEAT.into());
        }
        lines
    }
}

impl Settings {
    pub(super) fn summary(&self) -> String {
        let flush = if self.allow_flush { ", with flushing allowed" } else { "" };
        let stride = if self.stride > 1 { format!(" Stride: {}.", self.stride) } else { "".into() };
        format!("Profile: {}{flush}. Seed: {}.{stride}", self.profile, self.seed)
    }
}

impl Findings {
    pub(super) fn ulp_range(&self) -> String {
        let finite = self.ulps.map(|[low, high]| match low == high {
            true => Ulps(low).to_string(),
            false => format!("{} to {}", Ulps(low), Ulps(high)),
        });
        let mut worst = self.causes.values().flat_map(|group| &group.worst);
        let unbounded = worst.any(|example| example.ulps.is_none()).then(|| "inf".into());
        Vec::from_iter(finite.into_iter().chain(unbounded)).join(", ")
    }

    /// The likeliest cause of most differences, in view of them all.
    pub fn main_cause(&self) -> Option<Cause> {
        let [inaccurate, truncated] =
            [Cause::Inaccuracy, Cause::Truncation].map(|c| self.count_of(c));
        let mut counts = BTreeMap::new();
        for (&cause, group) in &self.causes {
            let is_slight = group
                .worst
                .as_ref()
                .and_then(|worst| worst.ulps)
                .is_some_and(|ulps| ulps.abs() < 1.0);
            let likeliest = match (cause, self.flush) {
                // Half of the errors of an inaccurate function are toward zero by chance.
                (Cause::Truncation, _) if inaccurate > truncated / 8 => Cause::Inaccuracy,
                // Rounding twice loses a tiny addend just as flushing does.
                (Cause::FlushedInput, None) if is_slight => Cause::Inaccuracy,
                (Cause::FlushedEither, Some(Flush::Inputs)) => Cause::FlushedInput,
                (Cause::FlushedEither, Some(Flush::Results | Flush::Both)) => Cause::FlushedResult,
                _ => cause,
            };
            let count = counts.entry(likeliest).or_insert(0);
            *count = group.count.saturating_add(*count);
        }
        counts.into_iter().max_by_key(|&(_, count)| count).map(|(cause, _)| cause)
    }

    /// `ok`, how many results break `profile`, or a dash if it has no limit.
    pub(super) fn verdict(&self, profile: Profile) -> String {
        match self.violations_of(profile).map(|group| group.count) {
            None => "-".into(),
            Some(0) => "ok".into(),
            Some(count) => HumanCount(count).to_string(),
        }
    }

    /// Each class, the largest first, with its count and its worst input.
    pub(super) fn classes(&self) -> Vec<String> {
        let mut classes: Vec<_> = self.causes.iter().collect();
        classes.sort_by_key(|(_, group)| std::cmp::Reverse(group.count));
        let describe = |(cause, group): (&Cause, &super::Group)| {
            Some(format!("{cause} ({}): {}", HumanCount(group.count), group.worst.as_ref()?))
        };
        classes.into_iter().filter_map(describe).collect()
    }
}

/// A signed error, in few digits.
pub struct Ulps(pub f64);

impl Display for Ulps {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0.abs() {
            0.0 => f.write_str("0"),
            ..10.0 => write!(f, "{:+.3}", self.0),
            ..1e5 => write!(f, "{:+.0}", self.0),
            _ => write!(f, "{:+.0e}", self.0),
        }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.bits, self.number)
    }
}

impl Display for Example {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (bits, numbers): (Vec<_>, Vec<_>) =
            self.operands.iter().map(|operand| (&*operand.bits, &*operand.number)).unzip();
        if bits.is_empty() {
            write!(f, "element {} is", self.position)?;
        } else {
            write!(f, "{} ({}) gives", bits.join(","), numbers.join(", "))?;
        }
        write!(f, " {}, not {}", self.actual, self.expected)?;
        self.ulps.map_or(Ok(()), |ulps| write!(f, ", {} ULP", Ulps(ulps)))
    }
}
