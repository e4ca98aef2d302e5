//! What a conversion did to a tensor.

#[derive(Default)]
pub struct Loss {
    squared_errors: f64,
    squared_values: f64,
    pub largest_error: f64,
    /// Finite values that were beyond the format's largest number, or are no longer finite.
    pub overflows: u64,
    /// Values that were not zero, and now are.
    pub underflows: u64,
}

impl Loss {
    pub fn add(&mut self, before: &[f64], after: &[f64], max: f64) {
        for (&before, &after) in before.iter().zip(after).filter(|(before, _)| before.is_finite()) {
            self.overflows += u64::from(before.abs() > max || !after.is_finite());
            self.underflows += u64::from(before != 0.0 && after == 0.0);
            if after.is_finite() {
                self.squared_errors += (after - before).powi(2);
                self.squared_values += before.powi(2);
                self.largest_error = self.largest_error.max((after - before).abs());
            }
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
