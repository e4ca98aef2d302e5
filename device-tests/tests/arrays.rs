//! Routines on whole arrays: they hold at any length, and faults planted in them are caught.

#[expect(dead_code, reason = "these tests compile no source")]
mod common;

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;
use demifloat_parity::bench::{self, Outcome, bench};
use demifloat_parity::device::{
    Array, ArrayProgram, Arrays, Device, Entry, Extension, Info, Program, Shape, Source,
};
use demifloat_parity::{
    Choice, Element, Fold, Kernel, Op, Options, ProgressBar, Reduction, Routine, check,
};

/// More than one binding holds under WebGPU's default limits, which are Mesa's too.
const BEYOND_A_BINDING: usize = (1 << 25) + (1 << 14) + 3;

#[test]
fn results_are_in_place_beyond_the_binding_limit() {
    let routine = Routine::Map(Kernel { format: Element::F32, op: Op::Neg });
    let pattern: Vec<u32> = (0..100_003).collect();
    for device in common::devices() {
        let program = device.prepare(routine).unwrap();
        let mut arrays = program.allocate(BEYOND_A_BINDING).unwrap().unwrap();
        arrays.fill(Array::Operand(0), &pattern).unwrap();
        assert!(arrays.run_guarded().unwrap());
        let expected = pattern.iter().map(|bits| bits | 1 << 31).cycle().take(BEYOND_A_BINDING);
        let mut same = false;
        let mut compare = |bytes: &[u8]| {
            same = bytemuck::cast_slice::<u8, u32>(bytes).iter().copied().eq(expected.clone());
        };
        arrays.read(0..BEYOND_A_BINDING, &mut compare).unwrap();
        assert!(same);
    }
}

#[test]
fn a_dot_product_counts_each_term_once_beyond_the_binding_limit() {
    let routine = Routine::Reduce(Reduction { format: Element::Bf16, fold: Fold::Dot });
    // The second operand is 1 in every fourth place, so that f32 holds the count.
    let (ones, sparse) = ([0x3f80_3f80; 4096], [0x3f80, 0].repeat(4096));
    for device in common::devices() {
        let program = device.prepare(routine).unwrap();
        let mut arrays = program.allocate(BEYOND_A_BINDING).unwrap().unwrap();
        arrays.fill(Array::Operand(0), &ones).unwrap();
        arrays.fill(Array::Operand(1), &sparse).unwrap();
        assert!(arrays.run_guarded().unwrap());
        let mut result = 0.0;
        arrays.read(0..1, &mut |bytes| result = bytemuck::pod_read_unaligned(bytes)).unwrap();
        assert_eq!(BEYOND_A_BINDING.div_ceil(4) as f32, result);
    }
}

#[derive(Clone, Copy)]
enum Fault {
    /// Routines cover this many more elements than they should.
    Miscount(isize),
    /// A sum leaves out a tile that is at no edge.
    SkippedTile,
    /// Longer arrays than this do not fit.
    Capacity(usize),
}

/// A device, program or arrays with a fault.
struct Faulty<T>(T, Fault);

impl Device for Faulty<&dyn Device> {
    fn info(&self) -> &Info {
        self.0.info()
    }

    fn has(&self, extension: Extension) -> bool {
        self.0.has(extension)
    }

    fn load(&self, kernel: Kernel) -> Result<Box<dyn Program>> {
        self.0.load(kernel)
    }

    fn prepare(&self, routine: Routine) -> Result<Box<dyn ArrayProgram>> {
        Ok(Box::new(Faulty(self.0.prepare(routine)?, self.1)))
    }

    fn compile(&self, source: &Source, entries: &[Entry]) -> Result<Vec<Box<dyn Program>>> {
        self.0.compile(source, entries)
    }
}

impl ArrayProgram for Faulty<Box<dyn ArrayProgram>> {
    fn allocate(&self, len: usize) -> Result<Option<Box<dyn Arrays + '_>>> {
        let arrays = match self.1 {
            Fault::Capacity(most) if len > most => None,
            _ if len != SHORT && len != LONG => return self.0.allocate(len),
            Fault::Miscount(extra) => self.0.allocate(len.strict_add_signed(extra))?,
            _ => self.0.allocate(len)?,
        };
        Ok(arrays.map(|arrays| Box::new(Faulty(arrays, self.1)) as _))
    }
}

/// Only these lengths give wrong results. One element more or less leaves their arrays large enough.
const SHORT: usize = 8;
const LONG: usize = (1 << 21) + 8;

impl Arrays for Faulty<Box<dyn Arrays + '_>> {
    fn shape(&self) -> Shape {
        let extra = if let Fault::Miscount(extra) = self.1 { extra } else { 0 };
        Shape { len: self.0.shape().len.strict_add_signed(-extra), ..self.0.shape() }
    }

    fn write(&mut self, array: Array, words: Range<usize>, pattern: &[u32]) -> Result<()> {
        self.0.write(array, words, pattern)
    }

    fn run(&mut self, times: u32) -> Result<Option<Duration>> {
        if let Fault::SkippedTile = self.1 {
            self.0.write(Array::Operand(0), 5 * 4096..6 * 4096, &[0; 4096])?;
        }
        self.0.run(times)
    }

    fn read(&mut self, words: Range<usize>, inspect: &mut dyn FnMut(&[u8])) -> Result<()> {
        self.0.read(words, inspect)
    }
}

#[test]
fn check_catches_a_reduction_that_takes_one_element_too_few_or_too_many() {
    for device in common::devices() {
        for (fold, extra) in [(Fold::Max, -1), (Fold::Max, 1), (Fold::Sum, -1), (Fold::Dot, 1)] {
            let only = Choice { format: Some(Element::Bf16), op: None, reduction: Some(fold) };
            let options = Options { only, ..Options::default() };
            let faulty = Faulty(device, Fault::Miscount(extra));
            let report = check(&faulty, &options, &ProgressBar::hidden());
            let text = report.unwrap().to_string();
            for part in ["FAIL", "  8 elements, ", &format!("--reduction {fold}")] {
                assert!(text.contains(part), "{part} is not in {text}");
            }
            assert_eq!(
                text.contains("device inf"),
                fold == Fold::Max && extra > 0 || fold == Fold::Dot,
                "{text}"
            );
            assert_eq!(text.contains(", f64 "), fold != Fold::Max, "{text}");
        }
    }
}

#[test]
fn a_sound_reduction_passes_and_a_report_of_nothing_does_not() {
    let only = Choice { format: Some(Element::F16), op: None, reduction: Some(Fold::Max) };
    for device in common::devices() {
        let options = Options { only, ..Options::default() };
        let mut report = check(device, &options, &ProgressBar::hidden()).unwrap();
        assert!(report.passed(), "{report}");
        report.reductions[0].checked = 0;
        assert!(!report.passed());
        report.reductions.clear();
        assert!(!report.passed());
    }
}

const ADD: Choice = Choice { format: Some(Element::F16), op: Some(Op::Add), reduction: None };

fn bench_on(device: &dyn Device, only: Choice, lengths: &[usize]) -> Result<bench::Report> {
    bench(device, &bench::Options { lengths: lengths.to_vec(), only }, &ProgressBar::hidden())
}

#[test]
fn bench_does_not_time_a_wrong_kernel() {
    let reduce = |fold| Choice { op: None, reduction: Some(fold), ..ADD };
    let last = format!("a 1 at {}", LONG - 1);
    for device in common::devices() {
        for (only, len, fault, message) in [
            (ADD, SHORT, Fault::Miscount(-1), "result 7 is 0xa5a5"),
            (ADD, SHORT, Fault::Miscount(1), "past the end"),
            (reduce(Fold::Max), LONG, Fault::Miscount(-1), &last),
            (reduce(Fold::Sum), LONG, Fault::Miscount(-1), &last),
            (reduce(Fold::Dot), LONG, Fault::SkippedTile, "sparse ones"),
        ] {
            let report = bench_on(&Faulty(device, fault), only, &[len]).unwrap();
            let caught =
                matches!(&report.rows[0].outcome, Outcome::Wrong(text) if text.contains(message));
            assert!(caught && !report.passed(), "{report}");
        }
    }
}

#[test]
fn a_length_that_does_not_fit_is_an_error_only_if_none_does() {
    for device in common::devices() {
        let small = Faulty(device, Fault::Capacity(1000));
        let report = bench_on(&small, ADD, &[100, 1001]).unwrap();
        assert!(matches!(report.rows[0].outcome, Outcome::Timed(_)), "{report}");
        assert!(report.passed() && report.to_string().contains("does not fit"), "{report}");
        let error = bench_on(&small, ADD, &[1001]).unwrap_err();
        assert!(error.to_string().contains("no array of these lengths fits"), "{error}");
    }
}
