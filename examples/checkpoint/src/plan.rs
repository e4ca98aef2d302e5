//! Which tensors the output has, and where.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail, ensure};
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo, TensorView};

use crate::encoding::{Layout, reader};

/// The tensors that one tensor becomes, by the ends of their names: the codes, then any scales.
pub fn parts(tensor: &TensorView, layout: &Layout, has_tensor_scale: bool) -> Option<Vec<Part>> {
    reader(tensor.dtype())?;
    let (len, code_bytes, scale) = match *layout {
        Layout::Plain(dtype) => return Some(vec![("", dtype, tensor.shape().to_vec())]),
        Layout::Blocks { len, code_bytes, scale, .. } => (len, code_bytes, scale),
    };
    // As in published checkpoints, only matrices with whole blocks in each row are quantized.
    let (&row, rows) =
        tensor.shape().split_last().filter(|(row, rows)| !rows.is_empty() && *row % len == 0)?;
    let blocks = [rows, &[row / len]].concat();
    let mut parts = vec![
        ("_blocks", Dtype::U8, [&blocks[..], &[code_bytes]].concat()),
        ("_scales", scale, blocks),
    ];
    parts.extend(has_tensor_scale.then_some(("_tensor_scale", Dtype::F32, Vec::new())));
    Some(parts)
}

pub type Part = (&'static str, Dtype, Vec<usize>);

type Notes = Option<HashMap<String, String>>;

/// The input's notes, and the name of any block format, which the tensors' types do not tell.
///
/// Refuses what is quantized already: its scales would be taken for weights, and rounded away.
pub fn notes(header: &Metadata, layout: &Layout) -> Result<Notes> {
    const KEY: &str = "block_format";
    let mut notes = header.metadata().clone();
    if let Some(format) = notes.as_ref().and_then(|notes| notes.get(KEY)) {
        bail!("it is quantized already, to {format:?}");
    }
    for (name, TensorInfo { dtype, .. }) in header.tensors() {
        let is_narrow =
            dtype.bitsize() <= 8 && !matches!(dtype, Dtype::BOOL | Dtype::U8 | Dtype::I8);
        // GPTQ, AWQ and int8 checkpoints pack their weights in integers.
        let is_packed = reader(*dtype).is_none() && *dtype != Dtype::C64 && name.contains("weight");
        ensure!(!is_narrow && !is_packed, "it is quantized already: {name:?} is {dtype}");
    }
    if let Layout::Blocks { name, .. } = *layout {
        notes.get_or_insert_default().insert(KEY.into(), name.into());
    }
    Ok(notes)
}

/// Lays tensors out with the widest types first, so that all are aligned.
pub fn lay_out(mut tensors: Vec<(String, Dtype, Vec<usize>)>, notes: Notes) -> Result<Metadata> {
    tensors.sort_by_key(|&(_, dtype, _)| std::cmp::Reverse(dtype.bitsize()));
    let (mut end, mut names, mut placed) = (0, HashSet::new(), Vec::new());
    for (name, dtype, shape) in tensors {
        ensure!(names.insert(name.clone()), "the output would have two tensors named {name:?}");
        let start = end;
        end += shape.iter().product::<usize>() * dtype.bitsize() / 8;
        placed.push((name, TensorInfo { dtype, shape, data_offsets: (start, end) }));
    }
    Ok(Metadata::new(notes, placed)?)
}
