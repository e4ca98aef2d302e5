//! The host and every device agree.

mod common;

use demifloat_parity::device::{Device, Inventory, Language, MAX_BATCH, POISON};
use demifloat_parity::{Batch, Element, Kernel, Op, Options, ProgressBar, Signature, Suite, check};

fn assert_holds(suite: Suite) {
    let options = Options { suite: Some(suite), ..Options::default() };
    for device in common::devices() {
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

/// Users pass halves of packed words without masking them.
#[test]
fn the_shader_library_ignores_high_bits_and_returns_none() {
    let calls = [
        "to_f32_bits(@)",
        "sqrt(@)",
        "square(@)",
        "abs(@)",
        "neg(@)",
        "relu(@)",
        "add(@, #)",
        "sub(@, #)",
        "mul(@, #)",
        "div(@, #)",
        "max(@, #)",
        "min(@, #)",
        "fma(@, #, @)",
        "clamp(@, #, #)",
    ];
    let difference = |call: &str| {
        let with = |a, b| format!("bf16_{}", call.replace('@', a).replace('#', b));
        format!("({} ^ {})", with("a", "b"), with("a | 0xffff0000u", "b | 0x55550000u"))
    };
    let expression = calls.map(difference).join(" | ");
    let signature = Signature { input: Element::Bf16, arity: 2, output: Element::F32 };
    let values = [0, 0x8000, 1, 0x3f80, 0xc040, 0x7f80, 0xff80, 0x7fc1];
    let pairs = Batch::Listed(values.iter().flat_map(|&a| values.map(|b| [a, b, 0])).collect());
    let mut devices = Inventory::discover().all().unwrap();
    devices.retain(|device| device.info().language == Language::Wgsl);
    let device = devices.first().expect("this test needs a Vulkan, Metal or DX12 driver");
    assert_eq!(evaluate(*device, signature, &expression, &pairs)[..64], [0; 64]);
}
