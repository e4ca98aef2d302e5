//! What a conversion did to a tensor.

use crate::encoding::Encoded;

#[derive(Default)]
pub struct Loss {
    squared_errors: f64,
    squared_values: f64,
    pub largest_error: f64,
    /// Values that were changed for lying beyond the largest number of the format, or of their block.
    pub overflows: u64,
    /// Values that were not zero, and now are.
    pub underflows: u64,
}

impl Loss {
    pub fn add(&mut self, values: &[f64], encoded: &Encoded) {
        for ((&before, &after), &limit) in values.iter().zip(&encoded.values).zip(&encoded.limits) {
            if before.is_finite() {
                self.squared_values += before.powi(2);
            }
            if before == after || before.is_nan() {
                continue;
            }
            self.overflows +=
                u64::from(before.abs() > limit || before.is_infinite() || after.is_infinite());
            self.underflows += u64::from(after == 0.0);
            let error = if after.is_nan() { f64::INFINITY } else { (after - before).abs() };
            self.squared_errors += error.powi(2);
            self.largest_error = self.largest_error.max(error);
        }
    }

    /// The norm of the errors over that of the values.
    pub fn relative_error(&self) -> f64 {
        if self.squared_errors == 0.0 {
            0.0
        } else {
            (self.squared_errors / self.squared_values).sqrt()
        }
    }
}
