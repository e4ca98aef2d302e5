//! Checks that `demifloat`'s host kernels and a GPU give the same bits. To measure a GPU's own
//! arithmetic, or a kernel of yours, see [`conformance`].
//!
//! ```
//! use demifloat_parity::device::{Inventory, Selection};
//! use demifloat_parity::{Op, Options, ProgressBar, check};
//!
//! let options = Options { op: Some(Op::Relu), ..Options::default() };
//! for device in Inventory::discover().select(&Selection::default())? {
//!     let report = check(device, &options, &ProgressBar::hidden())?;
//!     assert!(report.passed(), "{report}");
//! }
//! # anyhow::Ok(())
//! ```

mod batch;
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
mod runner;
mod table;
mod text_file;

pub use batch::{Batch, Operands};
pub use check::{Failure, Options, Reference, Report, Row, Suite, Tally, check};
pub use element::Element;
pub use indicatif::ProgressBar;
use kernel::OPERAND_NAMES;
pub use kernel::{Kernel, MAX_ARITY, Signature};
pub use op::Op;
