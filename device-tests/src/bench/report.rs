//! The timings, and how they are printed.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use indicatif::HumanCount;

use crate::device::{Info, SOFTWARE_CAVEAT, Shape};
use crate::table::table;

/// What came of one kernel at one length.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Its results were right, and this is the median time of one run.
    Timed(Duration),
    /// Its results were wrong in this way, so it was not timed.
    Wrong(String),
    /// Its arrays do not fit in the device's memory.
    TooLarge,
}

/// One kernel at one length.
#[derive(Clone, Debug)]
pub struct Row {
    /// The kernel and the length.
    pub shape: Shape,
    /// What came of it.
    pub outcome: Outcome,
    /// The time of a copy that moves as many bytes.
    pub copy: Option<Duration>,
}

impl Row {
    fn cells(&self) -> Vec<String> {
        let name = self.shape.routine.to_string();
        let time = match self.outcome {
            Outcome::Timed(time) => time,
            Outcome::Wrong(_) => return vec![name, "wrong".into()],
            Outcome::TooLarge => return vec![name, "does not fit".into()],
        };
        let giga =
            |count: usize, time: Duration| format!("{:.1}", count as f64 / time.as_nanos() as f64);
        let bytes = self.shape.bytes_moved();
        let microseconds = format!("{:.2}", time.as_secs_f64() * 1e6);
        let own = [name, microseconds, giga(bytes, time), giga(self.shape.len, time)];
        let beside_copy =
            |copy| [giga(bytes, copy), format!("{:.1}%", 100.0 * copy.div_duration_f64(time))];
        own.into_iter().chain(self.copy.into_iter().flat_map(beside_copy)).collect()
    }
}

/// The timings of one device. It prints as a table for each length.
#[derive(Clone, Debug)]
pub struct Report {
    /// The device.
    pub device: Info,
    /// A row for each kernel at each length, shortest first.
    pub rows: Vec<Row>,
}

impl Report {
    /// Whether no kernel gave a wrong result.
    pub fn passed(&self) -> bool {
        self.rows.iter().all(|row| !matches!(row.outcome, Outcome::Wrong(_)))
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.device)?;
        for rows in self.rows.chunk_by(|a, b| a.shape.len == b.shape.len) {
            let header = ["kernel", "µs", "GB/s", "Gelem/s", "copy GB/s", "share of copy"];
            let table = table(header, rows.iter().map(Row::cells), 1..header.len());
            writeln!(f, "{} elements:\n\n{table}\n", HumanCount(rows[0].shape.len as u64))?;
        }
        for Row { shape, outcome, .. } in &self.rows {
            if let Outcome::Wrong(fault) = outcome {
                writeln!(f, "FAIL: {} on {} elements: {fault}.", shape.routine, shape.len)?;
            }
        }
        write!(f, "Each kernel was checked against the host before it was timed.")?;
        if self.device.software {
            write!(f, "\n{SOFTWARE_CAVEAT}")?;
        }
        Ok(())
    }
}
