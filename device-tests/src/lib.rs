//! Checks that `demifloat`'s host kernels and a GPU give the same bits.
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
pub mod device;
mod element;
mod host;
mod inputs;
mod kernel;
mod reference;
mod report;
mod suite;
mod verdict;

pub use batch::{Batch, Operands};
pub use check::check;
pub use element::Element;
pub use indicatif::ProgressBar;
pub use kernel::{Kernel, MAX_ARITY, Op, Signature};
pub use reference::Reference;
pub use report::{Report, Row};
pub use suite::{Options, Suite};
pub use verdict::{Failure, Tally};
