use demifloat_parity::device::{Device, Inventory, Language, Selection};

/// The devices that the command would check. Having none fails the test, with advice.
pub fn devices() -> Vec<&'static dyn Device> {
    let inventory = Inventory::discover();
    assert!(inventory.problems.is_empty(), "a back end would be skipped: {:?}", inventory.problems);
    let devices = inventory.select(&Selection::default());
    devices.unwrap_or_else(|error| panic!("{error:#}"))
}

/// The source of `op`, from an expression over `a` and `b` that both languages can read.
pub fn function(device: &dyn Device, arity: usize, expression: &str) -> String {
    let operands = &["a", "b"][..arity];
    let head = match device.info().language {
        Language::Wgsl => format!("fn op({}: u32) -> u32", operands.join(": u32, ")),
        Language::Cuda => {
            format!("__device__ unsigned op(unsigned {})", operands.join(", unsigned "))
        }
    };
    format!("{head} {{ return {expression}; }}")
}
