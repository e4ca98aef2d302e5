//! What a GPU really computes, and whether a kernel is right.
//!
//! - [`survey`] measures a device's own operations.
//! - [`assert_kernel`] and [`check_kernel`] run a WGSL or CUDA function over its inputs.
//! - [`assert_slices`] and [`compare_slices`] judge results from your own launch code.
//!
//! ```
//! use demifloat_parity::Element;
//! use demifloat_parity::conformance::{Expected, Profile, assert_kernel};
//! use demifloat_parity::device::{Language, Source};
//!
//! let text = "fn op(a: u32) -> u32 { return bf16_add(a, a); }";
//! let double = Expected::closure(Element::Bf16, |[a]| 2.0 * a);
//! assert_kernel(&Source::new("double", Language::Wgsl, text), &double, Profile::Exact);
//! ```

mod expected;
mod judge;
mod kernel;
mod plan;
mod report;
mod settings;
mod slices;
mod survey;

pub use expected::Expected;
pub use judge::{Cause, Example, Findings, Flush, Group, Profile, Value};
pub use kernel::{assert_kernel, check_kernel};
pub use report::{Changes, Coverage, Destination, Report, Row, Run};
pub use settings::{Settings, Shard};
pub use slices::{Float, assert_slices, compare_slices};
pub use survey::{Filter, Method, survey};
