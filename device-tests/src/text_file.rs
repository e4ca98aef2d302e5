//! Reading users' files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// The text of a file in UTF-8, or in the encoding that its byte-order mark names.
pub(crate) fn read(path: &Path, max_mib: u64) -> Result<String> {
    let (name, limit, mut bytes) = (path.display(), max_mib << 20, Vec::new());
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= limit, "{name} is over the limit of {max_mib} MiB");
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
