//! Times demifloat beside its peers.

fn main() {}
