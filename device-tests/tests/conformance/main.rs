//! The survey, and checks of users' kernels and slices.

mod command;
mod fake;
mod files;
mod judging;
mod narrow;
mod reference;
mod reports;
mod slices;
mod survey;
