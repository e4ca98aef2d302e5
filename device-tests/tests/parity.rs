//! The host and every device agree.

mod common;

use demifloat_parity::device::{Device, Language, MAX_BATCH, POISON};
use demifloat_parity::{Batch, Element, Kernel, Op, Options, ProgressBar, Signature, Suite, check};

fn assert_holds(suite: Suite) {
    let options = Options { suite: Some(suite), ..Options::default() };
    let mut devices = common::devices();
    devices.retain(|device| suite != Suite::Scalar || device.info().language == Language::Wgsl);
    for device in devices {
        let report = check(device, &options, &ProgressBar::hidden()).unwrap();
        assert!(report.passed(), "{report}");
    }
}

#[test]
fn hip_suite_holds() {
    assert_holds(Suite::Hip);
}

#[test]
fn sweep_holds() {
    assert_holds(Suite::Sweep);
}

#[test]
fn narrow_conversions_hold() {
    assert_holds(Suite::Narrow);
}

#[test]
fn scalar_shader_functions_hold() {
    assert_holds(Suite::Scalar);
}

#[test]
fn reductions_hold() {
    assert_holds(Suite::Reduce);
}

/// The results of `expression`, over `a` and `b`, followed by the guard.
fn evaluate(
    device: &dyn Device,
    signature: Signature,
    expression: &str,
    batch: &Batch,
) -> Vec<u32> {
    let source = common::function(device, signature, expression);
    let program = device.compile_op(&source, signature).unwrap();
    let (output, mut results) = (signature.output, Vec::new());
    let mut read = |bytes: &[u8]| {
        results.extend((0..bytes.len() / output.bytes()).map(|i| output.read(bytes, i)))
    };
    program.run(batch, &mut read).unwrap();
    results
}

/// Exhaustive runs are too long for a test, but they are made of batches like this one.
#[test]
fn devices_count_pairs_up_to_the_last() {
    let signature = Signature { input: Element::F16, arity: 2, output: Element::F32 };
    let first = u32::MAX - 70_000;
    for device in common::devices() {
        let results =
            evaluate(device, signature, "a | (b << 16u)", &Batch::Counted { first, len: 70_001 });
        assert!(results[..70_001].iter().copied().eq(first..=u32::MAX));
    }
}

#[test]
fn reused_buffers_are_poisoned_again_and_written_no_further_than_asked() {
    let kernel = Kernel { format: Element::I8, op: Op::Relu };
    for device in common::devices() {
        let program = device.load(kernel).unwrap();
        for len in [100, 7, 6, 5, 4, 1] {
            let mut results = Vec::new();
            program
                .run(&Batch::Counted { first: 1, len }, &mut |bytes| results = bytes.to_vec())
                .unwrap();
            let (written, guard) = results.split_at(len);
            assert!(written.iter().copied().eq(1..=len as u8));
            assert!(!guard.is_empty() && guard.iter().all(|&byte| byte == POISON));
        }
        assert!(
            program.run(&Batch::Counted { first: 0, len: MAX_BATCH + 1 }, &mut |_| {}).is_err()
        );
    }
}

#[test]
fn a_kernel_that_does_not_compile_is_an_error_that_names_the_cause() {
    let signature = Kernel { format: Element::F16, op: Op::Neg }.signature();
    for device in common::devices() {
        let source = common::function(device, signature, "misspelt(a)");
        let error = device.compile_op(&source, signature).err().expect("it must not compile");
        assert!(format!("{error:#}").contains("misspelt"), "{error:#}");
    }
}
