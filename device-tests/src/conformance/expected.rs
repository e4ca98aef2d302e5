//! What a kernel should compute.

use std::array;
use std::sync::Arc;

use demifloat::Rounding;

use crate::layout::Layout;
use crate::{Element, Kernel, MAX_ARITY, Op};

type Closure = dyn Fn([f64; MAX_ARITY]) -> f64 + Send + Sync;

/// What a kernel should compute, before it is rounded.
#[derive(Clone)]
pub struct Expected {
    /// For a closure, an operation of the same shape, whose sample of inputs it borrows.
    pub(super) kernel: Kernel,
    closure: Option<Arc<Closure>>,
    /// The layout of the results, if they saturate. Errors are then measured from its limits.
    saturation: Option<Layout>,
}

impl Expected {
    /// One of the known operations.
    pub fn op(format: Element, op: Op) -> Self {
        let kernel = Kernel { format, op };
        Self { kernel, closure: None, saturation: kernel.saturation() }
    }

    /// A function of one to three operands. Its result is rounded to nearest, ties to even,
    /// and overflows as the format's arithmetic does.
    pub fn closure<const ARITY: usize>(
        format: Element,
        function: impl Fn([f64; ARITY]) -> f64 + Send + Sync + 'static,
    ) -> Self {
        let op = const { [Op::Neg, Op::Mul, Op::Fma][ARITY - 1] };
        let closure = move |operands: [f64; MAX_ARITY]| function(array::from_fn(|i| operands[i]));
        Self { closure: Some(Arc::new(closure)), ..Self::op(format, op) }
    }

    /// The operation, unless this is a closure.
    pub(super) fn known(&self) -> Option<Op> {
        self.closure.is_none().then_some(self.kernel.op)
    }

    pub(super) fn name(&self) -> String {
        self.known().map_or("closure".into(), |op| op.to_string())
    }

    pub(super) fn rounding(&self) -> Rounding {
        self.kernel.op.rounding()
    }

    pub(super) fn unrounded_each(&self, columns: [&[f64]; MAX_ARITY], results: &mut [f64]) {
        if self.closure.is_none() && self.saturation.is_none() {
            return self.kernel.op.unrounded_each(columns, results);
        }
        for (i, result) in results.iter_mut().enumerate() {
            *result = self.unrounded(columns.map(|column| column[i]));
        }
    }

    #[inline]
    pub(super) fn unrounded(&self, operands: [f64; MAX_ARITY]) -> f64 {
        let result = match &self.closure {
            Some(closure) => closure(operands),
            None => self.kernel.op.unrounded(operands),
        };
        self.saturation.map_or(result, |layout| layout.saturate(result))
    }
}
