//! The optional dependencies, one to a file.

#[cfg(feature = "bytemuck")]
mod bytemuck;
