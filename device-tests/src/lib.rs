//! Checks that `demifloat`'s host kernels and a GPU give the same bits. To measure a GPU's own
//! arithmetic, or a kernel of yours, see [`conformance`].
//!
//! ```
//! use demifloat_parity::device::{Inventory, Selection};
//! use demifloat_parity::{Choice, Op, Options, ProgressBar, check};
//!
//! let only = Choice { op: Some(Op::Relu), ..Choice::default() };
//! let options = Options { only, ..Options::default() };
//! for device in Inventory::discover().select(&Selection::default())? {
//!     let report = check(device, &options, &ProgressBar::hidden())?;
//!     assert!(report.passed(), "{report}");
//! }
//! # anyhow::Ok(())
//! ```

mod batch;
pub mod bench;
mod check;
pub mod conformance;
pub mod device;
mod element;
mod host;
mod inputs;
mod kernel;
mod layout;
mod measure;
mod op;
mod pattern;
mod routine;
mod runner;
mod table;
mod text_file;
mod total;

pub use batch::{Batch, Operands};
pub use check::{Failure, Options, ReductionRow, Reference, Report, Row, Suite, Tally, check};
pub use element::Element;
pub use indicatif::ProgressBar;
use kernel::OPERAND_NAMES;
pub use kernel::{Kernel, Signature};
pub use op::{MAX_ARITY, Op};
pub use routine::{Choice, Fold, Reduction, Routine};
