//! Low-precision floats.
