//! What judging found. These types are part of the JSON format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Cause, Flush, Profile};
use crate::Element;

/// How one function's results compare with the correctly rounded ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// Inputs run. Any for which the operation is undefined, such as `clamp` with its bounds
    /// reversed, count here and cannot differ.
    pub checked: u64,
    /// Results that were not identical.
    pub different: u64,
    /// The lowest and highest finite error among those, in units in the last place.
    pub ulps: Option<[f64; 2]>,
    /// Where subnormals always become zero, if anywhere.
    pub flush: Option<Flush>,
    /// A hash of the differing results and their positions, so that any change shows.
    pub fingerprint: String,
    /// The differences, by what they look like.
    pub causes: BTreeMap<Cause, Group>,
    /// The results that break each profile, by its name. One with no limit here is absent.
    pub violations: BTreeMap<String, Group>,
}

/// Some differences.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// How many.
    pub count: u64,
    /// The first of those with the largest error.
    pub worst: Option<Example>,
}

/// One difference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    /// Its place among the inputs, or its index in the slices.
    pub position: u64,
    /// The input.
    pub operands: Vec<Value>,
    /// The correctly rounded result.
    pub expected: Value,
    /// The device's result.
    pub actual: Value,
    /// The error from the unrounded result. It has no size where NaN or an infinity is not met.
    pub ulps: Option<f64>,
}

/// An operand or result, as text because JSON has no NaN or infinity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Value {
    /// The bit pattern in hexadecimal.
    pub bits: String,
    /// The number.
    pub number: String,
}

impl Value {
    pub(super) fn new(element: Element, bits: u32) -> Self {
        let number = match u64::from(bits) >> element.code_bits() {
            0 => format!("{:?}", element.value(bits) as f32),
            _ => format!("more than {} bits", element.code_bits()),
        };
        Self { bits: element.hex(bits), number }
    }
}

impl Findings {
    /// The results that break `profile`, or `None` if it has no limit for the operation.
    pub fn violations_of(&self, profile: Profile) -> Option<&Group> {
        self.violations.get(&profile.to_string())
    }

    /// The differences of one class.
    pub fn count_of(&self, cause: Cause) -> u64 {
        self.causes.get(&cause).map_or(0, |group| group.count)
    }
}
