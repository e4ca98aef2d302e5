//! Runs the examples of the manual's pages as doctests.

#[cfg(doctest)]
#[doc = include_str!("../../docs/from-half.md")]
mod from_half {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/integrations.md")]
mod integrations {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/rounding.md")]
mod rounding {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/narrow.md")]
mod narrow {}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/slices.md")]
mod slices {}
