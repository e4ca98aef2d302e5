//! References for demifloat's functions. They share no code with it: a true result is enclosed
//! with MPFR, at a precision that rises until the whole enclosure rounds one way.

pub mod binary;
mod grid;
mod interval;
pub mod sweep;
pub mod unary;

pub use grid::{BF16, F16, Grid};
pub use interval::Interval;
