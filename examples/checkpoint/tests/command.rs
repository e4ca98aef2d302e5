//! The example, run on small checkpoints.

use std::fs;
use std::process::Command;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

fn checkpoint(weights: &[f32], shape: &[usize]) -> Vec<u8> {
    let tensors = [
        (
            "wéight",
            TensorView::new(Dtype::F32, shape.to_vec(), bytemuck::cast_slice(weights)).unwrap(),
        ),
        ("ids", TensorView::new(Dtype::U8, vec![3], &[7, 8, 9]).unwrap()),
    ];
    safetensors::serialize(tensors, Some([("format".into(), "pt".into())].into())).unwrap()
}

/// What was printed, without its padding, and the output file. An older output is in the way.
fn convert(input: &[u8], to: &str) -> (String, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), input).unwrap();
    fs::write(folder.path().join("out"), "older").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_demifloat-checkpoint"));
    let result = command.args(["in", "out", "--to", to]).current_dir(&folder).output().unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    let printed =
        String::from_utf8(if result.status.success() { result.stdout } else { result.stderr })
            .unwrap();
    (
        printed.split_whitespace().collect::<Vec<_>>().join(" "),
        fs::read(folder.path().join("out")).unwrap(),
    )
}

#[test]
fn floats_are_converted_and_counted_and_the_rest_is_kept() {
    let (printed, bytes) = convert(&checkpoint(&[1.0, 500.0, 1e-9, -2.0], &[4]), "f8e4m3fn");
    assert!(printed.contains("| wéight | F32 | 1.04e-1 | 5.20e1 | 1 | 1 |"), "{printed}");
    let output = SafeTensors::deserialize(&bytes).unwrap();
    assert_eq!(output.tensor("wéight").unwrap().data(), [0x38, 0x7e, 0x00, 0xc0]);
    assert_eq!(output.tensor("ids").unwrap().data(), [7, 8, 9]);
    assert_eq!(
        SafeTensors::read_metadata(&bytes).unwrap().1.metadata().as_ref().unwrap()["format"],
        "pt"
    );
}

#[test]
fn blocks_are_written_across_chunks() {
    let weights: Vec<f32> =
        (0..40_000).map(|index| if index < 39_968 { 6.0 } else { -3.0 }).collect();
    let (_, bytes) = convert(&checkpoint(&weights, &[625, 64]), "mxfp4");
    let output = SafeTensors::deserialize(&bytes).unwrap();
    let [blocks, scales] =
        ["wéight_blocks", "wéight_scales"].map(|name| output.tensor(name).unwrap());
    assert_eq!((blocks.shape(), scales.shape()), (&[625, 2, 16][..], &[625, 2][..]));
    assert_eq!(blocks.data(), [vec![0x77; 19_984], vec![0xff; 16]].concat());
    assert_eq!(scales.data(), [vec![127; 1249], vec![126]].concat());

    let (_, bytes) = convert(&checkpoint(&weights, &[625, 64]), "nvfp4");
    let scale =
        SafeTensors::deserialize(&bytes).unwrap().tensor("wéight_tensor_scale").unwrap().data();
    assert_eq!(scale, (6f32 / 2688.0).to_le_bytes());
}

#[test]
fn a_damaged_file_is_refused_with_the_cause_and_nothing_is_lost() {
    let whole = checkpoint(&[1.0; 4], &[4]);
    for (damaged, cause) in [
        (&whole[..whole.len() - 1], "incomplete metadata"),
        (&whole[..20], "invalid header length"),
        (&[], "header too small"),
    ] {
        let (printed, output) = convert(damaged, "bf16");
        assert!(printed.contains("cannot read in") && printed.contains(cause), "{printed}");
        assert_eq!(output, b"older");
    }
}

#[test]
fn clipped_and_lost_values_show() {
    let block = |first: [f32; 2]| checkpoint(&[&first[..], &[0.0; 30]].concat(), &[1, 32]);
    for (first, to, row) in [
        ([7.0, 1.0], "mxfp4", "| 1.41e-1 | 1.00e0 | 1 | 0 |"),
        ([6.0, 0.125], "nvfp4", "| 1.25e-1 | 0 | 1 |"),
        ([f32::NAN, 1.0], "mxfp8", "| inf | inf | 0 | 0 |"),
        ([f32::INFINITY, 1.0], "f8e4m3fn", "| inf | inf | 1 | 0 |"),
        ([1e6, 1.0], "f16", "| inf | inf | 1 | 0 |"),
        ([f32::INFINITY, f32::NAN], "f16", "| 0.00e0 | 0.00e0 | 0 | 0 |"),
    ] {
        let (printed, _) = convert(&block(first), to);
        assert!(printed.contains(row), "{to}: {printed}");
    }
}

#[test]
fn blocks_round_once_from_f64() {
    let values = [&[4.0, 2.5 + 1e-12][..], &[0f64; 30]].concat();
    let tensor = TensorView::new(Dtype::F64, vec![1, 32], bytemuck::cast_slice(&values)).unwrap();
    let (_, bytes) = convert(&safetensors::serialize([("w", tensor)], None).unwrap(), "mxfp4");
    assert_eq!(
        SafeTensors::deserialize(&bytes).unwrap().tensor("w_blocks").unwrap().data()[0],
        0x56
    );
}

#[test]
fn what_is_quantized_already_is_refused() {
    for (to, cause) in [("f8e5m2", "is F8_E5M2"), ("mxfp6", "to \"MXFP6_E2M3\"")] {
        let (_, once) = convert(&checkpoint(&[1.0; 32], &[1, 32]), to);
        let (printed, output) = convert(&once, "bf16");
        assert!(printed.contains("quantized already") && printed.contains(cause), "{printed}");
        assert_eq!(output, b"older");
    }
    let gptq = [("up.qweight", Dtype::I32), ("up.scales", Dtype::F32)]
        .map(|(name, dtype)| (name, TensorView::new(dtype, vec![1], &[1; 4]).unwrap()));
    let (printed, output) = convert(&safetensors::serialize(gptq, None).unwrap(), "bf16");
    assert!(printed.contains("quantized already: \"up.qweight\" is I32"), "{printed}");
    assert_eq!(output, b"older");
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_a_special_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("in"), checkpoint(&[1.0], &[1])).unwrap();
    fs::write(path("out"), "older").unwrap();
    std::os::unix::fs::symlink("out", path("link")).unwrap();
    assert!(Command::new("mkfifo").arg(path("pipe")).status().unwrap().success());
    let succeeds = |output| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_demifloat-checkpoint"));
        command.args([path("in"), path(output)]).arg("--to=f16").output().unwrap().status.success()
    };
    assert!(succeeds("link") && path("link").is_symlink());
    SafeTensors::deserialize(&fs::read(path("out")).unwrap()).unwrap();
    assert!(!succeeds("pipe") && !path("pipe").is_file());
    fs::set_permissions(path("out"), std::os::unix::fs::PermissionsExt::from_mode(0o444)).unwrap();
    assert!(!succeeds("out"));
}
