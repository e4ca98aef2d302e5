//! Faults planted in a real device's kernels and launches are caught.

mod common;

use anyhow::Result;
use demifloat_parity::Element::{Bf16, F4e2m1, F8e5m2, F16, F32};
use demifloat_parity::device::{ArrayProgram, Device, Entry, Extension, Info, Program, Source};
use demifloat_parity::{
    Batch, Choice, Element, Failure, Kernel, Op, Options, ProgressBar, Report, Routine, Suite,
    Tally, check,
};

#[derive(Clone, Copy)]
enum Fault {
    /// The kernel computes this expression of `a`.
    Code(&'static str),
    /// The launch covers this many more inputs than it should.
    Length(isize),
}

/// A device or program with a fault.
struct Faulty<T>(T, Fault);

impl Device for Faulty<&dyn Device> {
    fn info(&self) -> &Info {
        self.0.info()
    }

    fn has(&self, extension: Extension) -> bool {
        self.0.has(extension)
    }

    fn load(&self, kernel: Kernel) -> Result<Box<dyn Program>> {
        let signature = kernel.signature();
        match self.1 {
            Fault::Code(code) => {
                self.compile_op(&common::function(self, signature, code), signature)
            }
            Fault::Length(_) => Ok(Box::new(Faulty(self.0.load(kernel)?, self.1))),
        }
    }

    fn prepare(&self, routine: Routine) -> Result<Box<dyn ArrayProgram>> {
        self.0.prepare(routine)
    }

    fn compile(&self, source: &Source, entries: &[Entry]) -> Result<Vec<Box<dyn Program>>> {
        self.0.compile(source, entries)
    }
}

impl Program for Faulty<Box<dyn Program>> {
    fn run(&self, batch: &Batch, inspect: &mut dyn FnMut(&[u8])) -> Result<()> {
        let (Batch::Listed(mut inputs), Fault::Length(extra)) = (batch.clone(), self.1) else {
            panic!("plant this fault in a sampled check");
        };
        // Right answers from an earlier launch must not cover for this one.
        self.0.run(batch, &mut |_| {})?;
        inputs.resize(batch.len().saturating_add_signed(extra), [0; 3]);
        self.0.run(&Batch::Listed(inputs), inspect)
    }
}

/// Asserts that each suite fails on each device, and hands over its report.
fn plant(
    fault: Fault,
    format: Element,
    op: Op,
    suites: &[Suite],
    examine: impl Fn(&Tally, &Report),
) {
    for device in common::devices() {
        for &suite in suites {
            let options = Options {
                suite: Some(suite),
                only: Choice { format: Some(format), op: Some(op), reduction: None },
                seed: 7,
                exhaustive: false,
            };
            let report = check(&Faulty(device, fault), &options, &ProgressBar::hidden()).unwrap();
            assert!(!report.passed(), "{report}");
            examine(&report.rows[0].tally, &report);
        }
    }
}

const BOTH: &[Suite] = &[Suite::Hip, Suite::Sweep];

#[test]
fn truncation_is_caught_though_it_mostly_meets_the_rule() {
    plant(Fault::Code("a >> 16u"), Bf16, Op::FromF32, BOTH, |tally, report| {
        assert!(tally.different > tally.checked / 4, "{report}");
        // What breaks the rule is the few subnormals, overflows and lost NaNs.
        assert!(tally.broken < tally.checked / 100, "{report}");
    });
}

#[test]
fn a_tie_broken_away_from_zero_is_caught() {
    plant(Fault::Code("(a + 0x8000u) >> 16u"), Bf16, Op::FromF32, BOTH, |tally, report| {
        // One tie for each even finite value.
        assert!(tally.different >= 0x7f80, "{report}");
    });
}

#[test]
fn a_flushed_subnormal_is_caught() {
    let flush = "(a ^ 0x8000u) & (0x8000u | (min(a & 0x7c00u, 1u) * 0x7fffu))";
    plant(Fault::Code(flush), F16, Op::Neg, BOTH, |tally, report| {
        assert!(tally.different >= 2 * 1023 && tally.broken == tally.different, "{report}");
        assert_eq!(tally.worst_error, 1.0);
    });
}

#[test]
fn a_wrong_sign_is_caught_even_on_zero_alone() {
    plant(Fault::Code("a"), Bf16, Op::Neg, BOTH, |tally, report| {
        assert!(tally.broken > tally.checked / 10 * 9, "{report}");
    });
    let negative_zero_stays = "a & (0x7fffffffu | (0x80000000u * (1u - min(a << 1u, 1u))))";
    plant(Fault::Code(negative_zero_stays), F32, Op::Abs, &[Suite::Sweep], |tally, _| {
        assert_eq!((tally.different, tally.broken), (1, 0));
    });
}

#[test]
fn an_unwritten_tail_is_caught() {
    plant(Fault::Length(-1), F16, Op::Add, BOTH, |tally, report| {
        assert_eq!(tally.different, 1);
        assert_eq!(tally.first_failure.as_ref().unwrap().0, tally.checked - 1);
        assert!(report.to_string().contains("may not have written"), "{report}");
    });
}

#[test]
fn faults_in_narrow_conversions_are_caught() {
    // E5M2 is the top byte of an f16, so this breaks ties away from zero.
    plant(Fault::Code("(a + 0x80u) >> 8u"), F8e5m2, Op::FromF16, &[Suite::Narrow], |tally, _| {
        let Some((_, Failure::Mismatch { operands, .. })) = tally.first_failure else { panic!() };
        assert_eq!(operands[0], 0x80);
    });
    plant(Fault::Length(1), F4e2m1, Op::FromF32, &[Suite::Narrow], |tally, _| {
        assert!(matches!(tally.first_failure, Some((_, Failure::Overrun { .. }))));
    });
}

#[test]
fn a_write_past_the_end_is_caught() {
    plant(Fault::Length(1), Bf16, Op::Mul, BOTH, |tally, _| {
        assert!(matches!(tally.first_failure, Some((_, Failure::Overrun { .. }))));
    });
}

#[test]
fn one_wrong_input_is_printed_with_the_command_that_repeats_it() {
    let wrong_for_three = "(a ^ 0x8000u) + 1u - min(a ^ 0x4200u, 1u)";
    plant(Fault::Code(wrong_for_three), F16, Op::Neg, &[Suite::Sweep], |tally, report| {
        assert_eq!((tally.checked, tally.different, tally.broken), (65_536, 1, 0));
        let text = report.to_string();
        for part in ["0x4200  3.0", "0xc200  -3.0", "0xc201  -3.0019531", "FAIL"] {
            assert!(text.contains(part), "{part} is not in {text}");
        }
        let command = report.repeat_command(&report.rows[0]);
        assert!(text.contains(&command));
        let words = shlex::split(&command).unwrap();
        let rerun = std::process::Command::new(env!("CARGO_BIN_EXE_demifloat-parity"))
            .args(&words[1..])
            .output();
        let rerun = String::from_utf8(rerun.unwrap().stdout).unwrap();
        let same_check = format!("PASS on {}: 1 of 1 checks held, over 65,536", report.device.id);
        assert!(rerun.contains(&same_check) && rerun.contains("Seed: 7"), "{rerun}");
    });
}
