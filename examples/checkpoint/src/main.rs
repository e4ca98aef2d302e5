//! Converts a safetensors checkpoint, and says what each tensor lost.

mod encoding;
mod loss;
mod plan;

use std::fs::File;
use std::io::{Seek, SeekFrom, Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use clap::Parser;
use comfy_table::{Table, presets};
use demifloat::block::Nvfp4;
use indicatif::ProgressBar;
use safetensors::SafeTensors;
use safetensors::tensor::{Metadata, TensorView};

use encoding::{Target, reader};
use loss::Loss;

/// Elements in memory at a time: a whole number of blocks in every format.
const CHUNK: usize = 1 << 14;
const UNSCALED: Nvfp4 = Nvfp4::new(1.0).unwrap();

/// Converts the 16-, 32- and 64-bit float tensors of a safetensors checkpoint, and copies the others.
#[derive(Parser)]
struct Arguments {
    input: PathBuf,
    output: PathBuf,
    /// The format to convert to
    #[arg(long)]
    to: Target,
}

struct Output {
    file: AtomicWriteFile,
    layout: Metadata,
    data_start: usize,
}

impl Output {
    /// The file gets its name only when it is complete.
    fn create(path: &Path, layout: Metadata) -> Result<Self> {
        let mut file = AtomicWriteFile::open(path)?;
        let mut header = serde_json::to_vec(&layout)?;
        header.resize(header.len().next_multiple_of(8), b' ');
        file.write_all(&[&(header.len() as u64).to_le_bytes()[..], &header].concat())?;
        Ok(Self { file, layout, data_start: size_of::<u64>() + header.len() })
    }

    fn write(&mut self, tensor: &str, offset: usize, bytes: &[u8]) -> Result<()> {
        let start = self.layout.info(tensor).expect("a planned tensor").data_offsets.0;
        self.file.seek(SeekFrom::Start((self.data_start + start + offset) as u64))?;
        Ok(self.file.write_all(bytes)?)
    }
}

fn chunks<'a>(tensor: &TensorView<'a>) -> impl Iterator<Item = Vec<f64>> + use<'a> {
    let read = reader(tensor.dtype()).expect("a float tensor");
    tensor.data().chunks(CHUNK * tensor.dtype().bitsize() / 8).map(read)
}

fn tensor_scale(tensor: &TensorView) -> Nvfp4 {
    let finite = chunks(tensor).flatten().map(|x| x.abs() as f32).filter(|x| x.is_finite());
    Nvfp4::for_tensor(&[finite.fold(0.0, f32::max)])
}

/// `names` are those of the tensor's parts.
fn convert(
    tensor: &TensorView,
    to: Target,
    names: &[String],
    output: &mut Output,
    progress: &ProgressBar,
) -> Result<Loss> {
    let scale = if to == Target::Nvfp4 { tensor_scale(tensor) } else { UNSCALED };
    let encoding = to.encoding(scale);

    let (mut loss, mut offsets) = (Loss::default(), [0; 2]);
    for values in chunks(tensor) {
        let encoded = (encoding.encode)(&values);
        loss.add(&values, &encoded);
        for ((name, offset), bytes) in
            names.iter().zip(&mut offsets).zip([encoded.codes, encoded.scales])
        {
            output.write(name, *offset, &bytes)?;
            *offset += bytes.len();
        }
        progress.inc((values.len() * tensor.dtype().bitsize() / 8) as u64);
    }
    if let Some(name) = names.get(2) {
        output.write(name, 0, &scale.scale().to_le_bytes())?;
    }
    Ok(loss)
}

fn main() -> Result<()> {
    const { assert!(cfg!(target_endian = "little"), "safetensors is little-endian") };
    let Arguments { input, output: path, to } = Arguments::parse();
    let cannot_read = || format!("cannot read {}", input.display());
    let cannot_write = || format!("cannot write {}", path.display());
    // The output takes the place of the file that a link leads to, and never of a device or a pipe.
    let target = path.canonicalize().unwrap_or(path.clone());
    for file in [&input, &target] {
        ensure!(
            file.is_file() || file.symlink_metadata().is_err(),
            "{} is not a plain file",
            file.display()
        );
    }
    ensure!(
        !target.metadata().is_ok_and(|file| file.permissions().readonly()),
        "{} is read-only",
        path.display()
    );
    ensure!(
        target != input.canonicalize().with_context(cannot_read)?,
        "the output would replace the input"
    );
    // SAFETY: As for every mapped checkpoint, nothing else may change the file meanwhile.
    let bytes = File::open(&input)
        .and_then(|file| unsafe { memmap2::Mmap::map(&file) })
        .with_context(cannot_read)?;
    let (_, header) = SafeTensors::read_metadata(&bytes).with_context(cannot_read)?;
    let mut tensors = SafeTensors::deserialize(&bytes)?.tensors();
    tensors.sort_by(|(a, _), (b, _)| a.cmp(b));

    let layout = to.encoding(UNSCALED).layout;
    let notes = plan::notes(&header, &layout)
        .with_context(|| format!("cannot convert {}", input.display()))?;
    let parts = |tensor: &TensorView| plan::parts(tensor, &layout, to == Target::Nvfp4);
    let planned = tensors.iter().flat_map(|(name, tensor)| {
        let parts = parts(tensor).unwrap_or(vec![("", tensor.dtype(), tensor.shape().to_vec())]);
        parts
            .into_iter()
            .map(move |(suffix, dtype, shape)| (format!("{name}{suffix}"), dtype, shape))
    });
    let planned = plan::lay_out(planned.collect(), notes)?;
    let mut output = Output::create(&target, planned).with_context(cannot_write)?;

    let (progress, mut table) = (ProgressBar::new(header.data_len() as u64), Table::new());
    table.load_style(presets::ASCII_MARKDOWN).set_header([
        "tensor",
        "from",
        "relative error",
        "largest error",
        "overflows",
        "underflows",
    ]);
    for (name, tensor) in &tensors {
        let mut row = vec![name.escape_debug().to_string(), tensor.dtype().to_string()];
        if let Some(parts) = parts(tensor) {
            let names: Vec<_> =
                parts.iter().map(|(suffix, ..)| format!("{name}{suffix}")).collect();
            let loss =
                convert(tensor, to, &names, &mut output, &progress).with_context(cannot_write)?;
            row.extend(
                [loss.relative_error(), loss.largest_error].map(|error| format!("{error:.2e}")),
            );
            row.extend([loss.overflows, loss.underflows].map(|count| count.to_string()));
        } else {
            output.write(name, 0, tensor.data()).with_context(cannot_write)?;
            progress.inc(tensor.data().len() as u64);
            row.push("copied".into());
        }
        table.add_row(row);
    }
    output.file.commit().with_context(cannot_write)?;
    progress.finish_and_clear();
    Ok(writeln!(stdout(), "{table}")?)
}
