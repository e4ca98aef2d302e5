//! What an operation should give, from the processor's own f64 and with no code of `demifloat`.

use crate::{Kernel, Operands};

/// The right answer for one input.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    /// The result in f32, which the 1/128 rule measures from.
    pub wide: f32,
    /// Whether `wide` is a normal number of the format, so that the rule can be met.
    pub normal: bool,
    /// The correctly rounded result.
    pub rounded: f64,
}

impl Reference {
    pub(crate) fn of(kernel: Kernel, operands: Operands) -> Self {
        let signature = kernel.signature();
        let result = kernel.op.unrounded(operands.map(|bits| signature.input.value(bits)));
        let layout = signature.output.layout().expect("references are for floats");
        let wide = result as f32;
        Self {
            wide,
            normal: (layout.smallest_normal()..=layout.largest()).contains(&wide.abs().into()),
            rounded: layout.round(result, kernel.op.rounding()),
        }
    }
}
