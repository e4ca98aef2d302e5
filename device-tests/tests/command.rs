//! The command's choice of device, and its exit status.

use std::process::Command;

use anyhow::{Result, bail};
use demifloat_parity::device::{
    ArrayProgram, Device, Entry, Extension, Info, Inventory, Language, Program, Selection, Source,
};
use demifloat_parity::{Choice, Element, Kernel, Options, ProgressBar, Routine, check};

fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_demifloat-parity"));
    command.args(arguments.split_whitespace());
    command
}

fn assert_outcome(command: &mut Command, status: i32, expected: &str) {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    assert!(text.contains(expected), "{text}");
    assert!(status == 0 || !text.contains("PASS"), "{text}");
}

#[test]
fn check_is_the_default() {
    assert_outcome(
        &mut command("--format i8 --suite sweep"),
        0,
        "1 of 1 checks held, over 256 inputs",
    );
}

#[test]
fn devices_lists_what_was_found() {
    let found = Inventory::discover().all().unwrap();
    assert_outcome(&mut command("devices"), 0, &found[0].info().to_string());
}

#[test]
fn bench_prints_a_row_for_each_kernel_and_length() {
    let mut bench = command("bench --op relu --len 1 --len 4099");
    assert_outcome(&mut bench, 0, "4,099 elements:");
    assert_outcome(&mut command("bench --reduction dot --format f16 --len 9"), 0, "f16_reduce_dot");
    assert_outcome(&mut command("bench --format f8e5m2 --len 4099"), 0, "f8e5m2_to_bf16");
    assert_outcome(&mut command("bench --len 0"), 2, "--len must be from 1 to");
    assert_outcome(&mut command("bench --op sqrt"), 2, "no timed kernel");
}

#[test]
fn arguments_that_select_nothing_are_status_2() {
    assert_outcome(&mut command("check --device abacus"), 2, "no device matches \"abacus\"");
    assert_outcome(&mut command("check --format i8 --op div"), 2, "no check has this combination");
    assert_outcome(&mut command("check --op zeta"), 2, "invalid value 'zeta'");
}

/// Only Vulkan and CUDA drivers can be hidden from a process.
#[cfg(target_os = "linux")]
#[test]
fn no_device_is_status_2_with_advice() {
    let hidden =
        ["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "CUDA_VISIBLE_DEVICES"].map(|name| (name, "none"));
    for arguments in ["check", "devices"] {
        assert_outcome(command(arguments).envs(hidden), 2, "mesa-vulkan-drivers");
    }
}

struct Listed(Info);

impl Device for Listed {
    fn info(&self) -> &Info {
        &self.0
    }

    fn has(&self, _: Extension) -> bool {
        false
    }

    fn load(&self, _: Kernel) -> Result<Box<dyn Program>> {
        bail!("selection compiles nothing")
    }

    fn prepare(&self, _: Routine) -> Result<Box<dyn ArrayProgram>> {
        bail!("selection compiles nothing")
    }

    fn compile(&self, _: &Source, _: &[Entry]) -> Result<Vec<Box<dyn Program>>> {
        bail!("selection compiles nothing")
    }
}

/// The ids chosen from a machine with the given devices, or the error.
fn select(machine: &[(&str, &str)], device: Option<&str>, require_gpu: bool) -> String {
    let listed = |&(id, name): &(&str, &str)| {
        let software = name == "llvmpipe";
        let info = Info {
            id: id.into(),
            name: name.into(),
            driver: String::new(),
            software,
            language: Language::Wgsl,
        };
        Box::new(Listed(info)) as Box<dyn Device>
    };
    let inventory =
        Inventory { devices: machine.iter().map(listed).collect(), problems: Vec::new() };
    match inventory.select(&Selection { device: device.map(String::from), require_gpu }) {
        Ok(devices) => {
            devices.iter().map(|device| &*device.info().id).collect::<Vec<_>>().join(" ")
        }
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_format_that_a_device_lacks_is_named_and_not_checked() {
    let id = String::from("cuda:0");
    let (name, driver) = Default::default();
    let device = Listed(Info { id, name, driver, software: false, language: Language::Cuda });
    for (format, reason) in
        [(Element::F8e5m2fnuz, "CUDA has no fnuz types"), (Element::F4e2m1, "nvcc 12.8 or later")]
    {
        let only = Choice { format: Some(format), ..Choice::default() };
        let outcome =
            check(&device, &Options { only, ..Options::default() }, &ProgressBar::hidden());
        assert!(outcome.unwrap_err().to_string().contains(reason));
    }
}

#[test]
fn gpus_are_preferred_and_can_be_required() {
    let machine = [("vulkan:0", "llvmpipe"), ("vulkan:1", "Big GPU"), ("cuda:0", "Big GPU")];
    assert_eq!(select(&machine, None, false), "vulkan:1 cuda:0");
    assert_eq!(select(&machine, Some("vulkan"), true), "vulkan:1");
    assert_eq!(select(&machine, Some("cuda:0"), false), "cuda:0");
    assert_eq!(select(&machine, Some("big"), false), "vulkan:1");
    assert_eq!(select(&machine, Some("vulkan:0"), false), "vulkan:0");
    assert_eq!(select(&machine[..1], None, false), "vulkan:0");
    assert!(select(&machine[..1], None, true).contains("refuses a software adapter"));
    assert!(select(&machine, Some("llvmpipe"), true).contains("refuses a software adapter"));
}
