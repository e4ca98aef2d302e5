//! Writing a report's file whole or not at all.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

/// A file that was found to be writable, before the work that fills it.
#[derive(Debug, PartialEq, Eq)]
pub struct Destination(PathBuf);

impl Destination {
    /// Tries the path, and leaves it as it was.
    pub fn new(path: &Path) -> Result<Self> {
        Self::probe(path).with_context(|| format!("cannot write {}", path.display()))
    }

    fn probe(path: &Path) -> Result<Self> {
        ensure!(path != Path::new("-"), "a report goes to a file, not to standard output");
        let target = if let Ok(existing) = path.metadata() {
            // The new file takes the old one's place, which must not happen to a device.
            ensure!(existing.is_file(), "it is not a plain file");
            ensure!(!existing.permissions().readonly(), "it is read-only");
            path.canonicalize()?
        } else {
            // `Path` overlooks a separator at the end.
            let ends_with = |name: &OsStr| {
                path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes())
            };
            ensure!(path.file_name().is_none_or(ends_with), "it names a folder, not a file");
            let path = std::path::absolute(path)?;
            let (folder, name) = path.parent().zip(path.file_name()).context("it has no name")?;
            folder.canonicalize()?.join(name)
        };
        AtomicWriteFile::open(&target)?.discard()?;
        Ok(Self(target))
    }

    /// Whether writing would replace the file at `path`.
    pub fn replaces(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| path == self.0)
    }

    /// Replaces the file in one step.
    pub fn write(&self, text: &str) -> Result<()> {
        let write = |mut file: AtomicWriteFile| {
            file.write_all(text.as_bytes())?;
            file.commit()
        };
        let written = AtomicWriteFile::open(&self.0).and_then(write);
        written.with_context(|| format!("cannot write {}", self.0.display()))
    }
}
