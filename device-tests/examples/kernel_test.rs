//! Checks a kernel against a closure: `cargo test --example kernel_test`.

#[test]
fn midpoint_is_exact() {
    use demifloat_parity::{Element, conformance::*, device::Source};

    let kernel = Source::read("examples/kernels/midpoint.wgsl").unwrap();
    let expected = Expected::closure(Element::Bf16, |[a, b]| (a + b) / 2.0);
    assert_kernel(&kernel, &expected, Profile::Exact);
}
