//! What a run found. These types are the JSON format.

mod changes;
mod chart;
mod destination;
mod html;
mod summary;
mod text;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

pub use changes::Changes;
pub use destination::Destination;

use super::judge::Plot;
use super::{Example, Findings, Group, Profile, Settings, Value};
use crate::Element;
use crate::device::Info;

/// It changes when a field, or the order of the inputs, changes its meaning.
const VERSION: u32 = 1;

const MAX_FILE_MIB: u64 = 256;

/// The outcome of a survey, or of a check of a kernel or of slices. It prints as tables.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// The version of the JSON format.
    pub version: u32,
    /// The program that made the report, and its version.
    pub tool: String,
    /// What was asked for.
    pub settings: Settings,
    /// One for each device.
    pub runs: Vec<Run>,
}

/// The outcome on one device.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Run {
    /// The device. It is unknown for slices.
    pub device: Option<Info>,
    /// The time to open the device, compile, and choose the special inputs.
    pub setup_seconds: f64,
    /// The time to run the kernels and compare their results.
    pub sweep_seconds: f64,
    /// Why some operations were not measured.
    pub skipped: Vec<String>,
    /// One for each function and vector width. A device that lacks them all has none.
    pub rows: Vec<Row>,
}

/// The outcome for one function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// The type computed in. For a conversion, the side that the operation does not name.
    pub format: Element,
    /// What the function should compute.
    pub operation: String,
    /// How the device computes, such as `native` or `fast-math`.
    pub method: String,
    /// The expression, intrinsic or file.
    pub code: String,
    /// The lanes of its vectors.
    pub width: usize,
    /// Which inputs were tried.
    pub coverage: Coverage,
    /// How the results compare.
    #[serde(flatten)]
    pub findings: Findings,
    #[serde(skip)]
    pub(super) plot: Option<Plot>,
}

/// Which inputs were tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Coverage {
    /// Every one.
    All,
    /// One shard's part of every one.
    Shard,
    /// Some.
    Sample,
}

impl Run {
    /// How many rows meet `profile`, and how many it has a limit for.
    fn score(&self, profile: Profile) -> (usize, usize) {
        let judged = self.rows.iter().filter_map(|row| row.findings.violations_of(profile));
        (judged.clone().filter(|group| group.count == 0).count(), judged.count())
    }

    /// Whether something was held to `profile`, and all of it met it.
    pub fn meets(&self, profile: Profile) -> bool {
        let (met, judged) = self.score(profile);
        judged > 0 && met == judged
    }
}

impl Report {
    pub(super) fn new(settings: &Settings, runs: Vec<Run>) -> Self {
        let tool = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION")).into();
        Self { version: VERSION, tool, settings: settings.clone(), runs }
    }

    /// Whether something was checked, and everything met the chosen profile.
    pub fn passed(&self) -> bool {
        let mut measured = self.runs.iter().filter(|run| !run.rows.is_empty()).peekable();
        measured.peek().is_some() && measured.all(|run| run.meets(self.settings.profile))
    }

    #[track_caller]
    pub(super) fn assert_passed(outcome: Result<Self>) {
        match outcome {
            Ok(report) if report.passed() => println!("{report}"),
            Ok(report) => panic!("{report}"),
            Err(error) => panic!("{error:#}"),
        }
    }

    /// The report as JSON, which leaves out the plots.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    /// A JSON report of at most 256 MiB.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let text = crate::text_file::read(path.as_ref(), MAX_FILE_MIB)?;
        let name = path.as_ref().display();
        let malformed = || format!("{name} is not a JSON report");
        let Versioned { version } = serde_json::from_str(&text).with_context(malformed)?;
        ensure!(
            version == VERSION,
            "{name} has version {version}, and this program reads {VERSION}"
        );
        serde_json::from_str(&text).with_context(malformed)
    }
}
