//! What a kernel should compute.

use std::array;
use std::sync::Arc;

use demifloat::Rounding;

use crate::{Element, Kernel, MAX_ARITY, Op};

type Closure = dyn Fn([f64; MAX_ARITY]) -> f64 + Send + Sync;

/// What a kernel should compute, before it is rounded.
#[derive(Clone)]
pub struct Expected {
    /// For a closure, an operation of the same shape, whose sample of inputs it borrows.
    pub(super) kernel: Kernel,
    closure: Option<Arc<Closure>>,
}

impl Expected {
    /// One of the known operations.
    pub fn op(format: Element, op: Op) -> Self {
        Self { kernel: Kernel { format, op }, closure: None }
    }

    /// A function of one to three operands. Its result is rounded to nearest, ties to even.
    pub fn closure<const ARITY: usize>(
        format: Element,
        function: impl Fn([f64; ARITY]) -> f64 + Send + Sync + 'static,
    ) -> Self {
        let op = const { [Op::Neg, Op::Mul, Op::Fma][ARITY - 1] };
        let closure = move |operands: [f64; MAX_ARITY]| function(array::from_fn(|i| operands[i]));
        Self { kernel: Kernel { format, op }, closure: Some(Arc::new(closure)) }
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
        let Some(closure) = &self.closure else {
            return self.kernel.op.unrounded_each(columns, results);
        };
        for (i, result) in results.iter_mut().enumerate() {
            *result = closure(columns.map(|column| column[i]));
        }
    }

    #[inline]
    pub(super) fn unrounded(&self, operands: [f64; MAX_ARITY]) -> f64 {
        match &self.closure {
            Some(closure) => closure(operands),
            None => self.kernel.op.unrounded(operands),
        }
    }
}
