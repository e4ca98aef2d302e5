//! Judging a device's results against the correctly rounded ones.

mod bulk;
mod cause;
mod decoder;
mod difference;
mod examiner;
mod findings;
mod flush;
mod patterns;
mod plot;
mod profile;
mod tally;
mod wgsl_bounds;

pub use cause::Cause;
use difference::Difference;
pub(super) use difference::Sample;
pub(super) use examiner::Examiner;
pub use findings::{Example, Findings, Group, Value};
pub use flush::Flush;
pub(super) use plot::{Cell, Plot};
pub use profile::Profile;
pub(super) use profile::Rules;
pub(super) use tally::Tally;
