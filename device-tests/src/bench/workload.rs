//! The data that a kernel is timed on, and the check that comes first.

use anyhow::Result;
use bytemuck::{cast_slice, cast_slice_mut};
use fastrand::Rng;

use crate::device::{Array, Arrays, OVERRUN, Shape};
use crate::host::Host;
use crate::pattern::{Pattern, normal};
use crate::total::{self, Total, edges, load, lone_ones};
use crate::{Element, Kernel, Reduction, Routine};

/// Elements before the data repeats: whole words of every type, times a prime, so that a result
/// in the wrong tile or chunk shows.
const PERIOD: usize = 16 * 65_537;

/// Under WebGPU's default limits or higher ones, a reduction's chunks are multiples of this.
const LEAST_CHUNK: usize = 1 << 24;

/// Ones this far apart are in every tile, and f32 holds their count in the longest array.
const SPARSE_STEP: usize = 251;

/// Normally distributed operands.
pub struct Workload {
    operands: Vec<Pattern>,
    /// The right results, unless the routine is a reduction.
    results: Pattern,
}

impl Workload {
    pub fn new(routine: Routine) -> Self {
        let (signature, mut rng) = (routine.signature(), Rng::with_seed(0));
        let deviation = if signature.input == Element::I8 { 32.0 } else { 1.0 };
        let operand =
            |_| Pattern::of_values(signature.input, PERIOD, |_| deviation * normal(&mut rng));
        let operands: Vec<_> = (0..signature.arity).map(operand).collect();
        let results = match routine {
            Routine::Map(kernel) => on_host(kernel, &operands),
            Routine::Copy | Routine::Reduce(_) => operands[0].clone(),
        };
        Self { operands, results }
    }

    /// Says what is wrong with the routine's results. If nothing is, the arrays hold the operands.
    pub fn find_fault(&self, arrays: &mut dyn Arrays) -> Result<Option<String>> {
        if let Routine::Reduce(reduction) = arrays.shape().routine
            && let Some(fault) = find_miscount(reduction, arrays)?
        {
            return Ok(Some(fault));
        }
        for (column, operand) in self.operands.iter().enumerate() {
            arrays.fill(Array::Operand(column), &operand.words)?;
        }
        if let Shape { routine: Routine::Reduce(reduction), len } = arrays.shape() {
            return Ok(Total::of(reduction, &self.operands, len).judge_run(arrays)?.err());
        }
        if arrays.run_guarded()? { self.first_difference(arrays) } else { Ok(Some(OVERRUN.into())) }
    }

    fn first_difference(&self, arrays: &mut dyn Arrays) -> Result<Option<String>> {
        let (len, output) = (arrays.shape().len, self.results.element);
        let mut difference = None;
        for start in (0..len).step_by(PERIOD) {
            let count = PERIOD.min(len - start);
            let host = &self.results.bytes()[..count * output.bytes()];
            arrays.read(output.words(start)..output.words(start + count), &mut |device| {
                if !output.all_identical(&device[..host.len()], host) {
                    let both = |i| (start + i, output.read(device, i), output.read(host, i));
                    difference = (0..count).map(both).find(|&(_, a, b)| !output.identical(a, b));
                }
            })?;
            if let Some((index, device, host)) = difference {
                let (device, host) = (output.hex(device), output.hex(host));
                return Ok(Some(format!("result {index} is {device}, but the host gives {host}")));
            }
        }
        Ok(None)
    }
}

/// Data that repeats hides a skipped element from a maximum, and a sum's bound hides a whole tile.
fn find_miscount(reduction: Reduction, arrays: &mut dyn Arrays) -> Result<Option<String>> {
    let len = arrays.shape().len;
    let chunk_edges = (LEAST_CHUNK..len).step_by(LEAST_CHUNK).flat_map(|edge| [edge - 1, edge]);
    let mut verdicts = lone_ones(reduction, arrays, edges(1..len).chain(chunk_edges))?;

    let is_one = |i: usize| i.is_multiple_of(SPARSE_STEP);
    let sparse = Pattern::of_values(reduction.format, total::PERIOD, |i| is_one(i).into());
    let operands = vec![sparse; reduction.arity()];
    load(arrays, &operands)?;
    verdicts.push(("sparse ones".into(), Total::of(reduction, &operands, len).judge_run(arrays)?));
    Ok(verdicts.into_iter().find_map(|(name, verdict)| Some(format!("{name}: {}", verdict.err()?))))
}

fn on_host(kernel: Kernel, operands: &[Pattern]) -> Pattern {
    // Even an empty column must be aligned.
    let column = |index| operands.get(index).map_or(cast_slice::<u32, u8>(&[]), Pattern::bytes);
    let mut results = Pattern::of_bits(kernel.signature().output, PERIOD, |_| 0);
    (Host::levels(kernel)[0].run)(std::array::from_fn(column), cast_slice_mut(&mut results.words));
    results
}
