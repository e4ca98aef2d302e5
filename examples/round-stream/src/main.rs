//! Rounds little-endian `f32` values from standard input, and writes the results as `f32` too.
//!
//! `cargo run -p demifloat-round-stream -- f8e4m3fn nearest`; `scripts/cross-check.py` drives it.

use std::error::Error;
use std::io::{Read, Write, stdin, stdout};

use demifloat::block::{self, BlockFormat};
use demifloat::slice::{self, Convert, Mode};
use demifloat::*;

fn through<T: Convert>(x: &[f32], mode: Mode) -> Vec<f32> {
    slice::to_vec(&slice::to_vec_with::<f32, T>(x, mode))
}

fn through_blocks(format: impl BlockFormat, x: &[f32]) -> Vec<f32> {
    let (mut codes, mut scales) =
        (vec![0; format.code_bytes(x.len())], vec![0; format.scale_bytes(x.len())]);
    let mut back = vec![0.0; x.len()];
    block::quantize(format, x, &mut codes, &mut scales);
    block::dequantize(format, &codes, &scales, &mut back);
    back
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [format, direction, overflow] =
        [0, 1, 2].map(|index| arguments.get(index).map_or("", String::as_str));
    let rounding = match direction {
        "" | "nearest" => Rounding::TiesToEven,
        "away" => Rounding::TiesToAway,
        "zero" => Rounding::TowardZero,
        "up" => Rounding::TowardPositive,
        "down" => Rounding::TowardNegative,
        _ => {
            return Err(format!("{direction:?} is none of nearest, away, zero, up and down").into());
        }
    };
    let mode = match overflow {
        "" => Mode::new(rounding),
        "saturating" => Mode::new(rounding).saturating(),
        "or-nan" => Mode::new(rounding).or_nan(),
        _ => return Err(format!("{overflow:?} is neither saturating nor or-nan").into()),
    };
    let scale = if overflow == "or-nan" { e8m0::from_f32_or_nan } else { e8m0::from_f32_with };

    let mut bytes = Vec::new();
    stdin().read_to_end(&mut bytes)?;
    let (words, []) = bytes.as_chunks() else {
        return Err(format!("{} bytes are no whole number of f32 values", bytes.len()).into());
    };
    if format.starts_with("mx") && mode != Mode::new(Rounding::TiesToEven) {
        return Err("a block format takes no direction but nearest, and no overflow mode".into());
    }
    let x: Vec<_> = words.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    let results = match format {
        "f8e4m3fn" => through::<f8e4m3fn>(&x, mode),
        "f8e5m2" => through::<f8e5m2>(&x, mode),
        "f8e4m3fnuz" => through::<f8e4m3fnuz>(&x, mode),
        "f8e5m2fnuz" => through::<f8e5m2fnuz>(&x, mode),
        "f6e2m3" => through::<f6e2m3>(&x, mode),
        "f6e3m2" => through::<f6e3m2>(&x, mode),
        "f4e2m1" => through::<f4e2m1>(&x, mode),
        "e8m0" => x.iter().map(|&x| scale(x, rounding).to_f32()).collect(),
        "mxfp8_e4m3" => through_blocks(block::MXFP8_E4M3, &x),
        "mxfp8_e5m2" => through_blocks(block::MXFP8_E5M2, &x),
        "mxfp6_e2m3" => through_blocks(block::MXFP6_E2M3, &x),
        "mxfp6_e3m2" => through_blocks(block::MXFP6_E3M2, &x),
        "mxfp4_e2m1" => through_blocks(block::MXFP4, &x),
        _ => return Err(format!("no format is named {format:?}").into()),
    };
    Ok(stdout().write_all(&results.iter().flat_map(|x| x.to_le_bytes()).collect::<Vec<_>>())?)
}
