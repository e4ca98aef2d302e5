use demifloat_parity::Signature;
use demifloat_parity::device::{Device, Entry, Inventory, Selection, Source};

/// The devices that the command would check. Having none fails the test, with advice.
pub fn devices() -> Vec<&'static dyn Device> {
    let inventory = Inventory::discover();
    assert!(inventory.problems.is_empty(), "a back end would be skipped: {:?}", inventory.problems);
    let devices = inventory.select(&Selection::default());
    devices.unwrap_or_else(|error| panic!("{error:#}"))
}

/// The source of `op`, from an expression over `a` and `b` that both languages can read.
pub fn function(device: &dyn Device, signature: Signature, expression: &str) -> Source {
    let language = device.info().language;
    let head = Entry::op(signature).declaration(language);
    Source::new("test", language, format!("{head} {{ return {expression}; }}"))
}
