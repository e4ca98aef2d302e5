//! Finding devices, and choosing among them.

use std::sync::OnceLock;

use anyhow::{Error, Result, bail, ensure};

use super::{Device, Info, Language};

const ADVICE: &str = "Install your GPU's Vulkan driver. With no GPU, install Mesa's software \
    driver (mesa-vulkan-drivers on Debian and Ubuntu). For CUDA, build with `--features cuda`.";

const CUDA_ADVICE: &str = " This build has no CUDA back end: build with `--features cuda`.";

/// Which devices to check. By default every GPU, or the software adapters if there is none.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Selection {
    /// Check one device: an id that `devices` lists, an API such as `cuda`, or part of a name
    #[arg(long)]
    pub device: Option<String>,
    /// Refuse to settle for a software adapter
    #[arg(long)]
    pub require_gpu: bool,
}

/// The devices of this machine.
pub struct Inventory {
    /// Every device that was found.
    pub devices: Vec<Box<dyn Device>>,
    /// Why a back end that was built in could not look for devices.
    pub problems: Vec<Error>,
}

impl Inventory {
    /// Asks every back end, once in a process.
    ///
    /// The devices are shared and never closed, because drivers can deadlock when threads, such
    /// as those of `cargo test`, open and close devices at the same time.
    pub fn discover() -> &'static Self {
        static INVENTORY: OnceLock<Inventory> = OnceLock::new();
        INVENTORY.get_or_init(Self::ask_back_ends)
    }

    fn ask_back_ends() -> Self {
        let mut inventory = Self { devices: Vec::new(), problems: Vec::new() };
        for found in [
            #[cfg(feature = "cuda")]
            super::cuda::devices(),
            Ok(super::webgpu::devices()),
        ] {
            match found {
                Ok(devices) => inventory.devices.extend(devices),
                Err(problem) => inventory.problems.push(problem),
            }
        }
        inventory
    }

    /// Every device, or an error with advice if there is none.
    pub fn all(&self) -> Result<Vec<&dyn Device>> {
        ensure!(!self.devices.is_empty(), "no device was found. {ADVICE}");
        Ok(self.devices.iter().map(Box::as_ref).collect())
    }

    /// The selected devices. Selecting none is an error, so that no run passes by checking nothing.
    pub fn select(&self, selection: &Selection) -> Result<Vec<&dyn Device>> {
        Self::choose(self.all()?, selection)
    }

    /// The selected devices among those that run `language`.
    pub fn select_for(
        &self,
        language: Language,
        selection: &Selection,
    ) -> Result<Vec<&dyn Device>> {
        let mut devices = self.all()?;
        devices.retain(|device| device.info().language == language);
        ensure!(!devices.is_empty(), "no device that runs {language} was found. {ADVICE}");
        Self::choose(devices, selection)
    }

    fn choose<'a>(
        mut devices: Vec<&'a dyn Device>,
        selection: &Selection,
    ) -> Result<Vec<&'a dyn Device>> {
        let found: String = devices.iter().map(|device| format!("\n  {}", device.info())).collect();
        if let Some(wanted) = &selection.device {
            // Every name contains the empty one, which is what an unset shell variable gives.
            ensure!(!wanted.trim().is_empty(), "--device needs an id or a name. Found:{found}");
            devices.retain(|device| answers_to(device.info(), wanted));
            let left_out = !cfg!(feature = "cuda") && wanted.to_lowercase().starts_with("cuda");
            let advice = if left_out { CUDA_ADVICE } else { "" };
            ensure!(!devices.is_empty(), "no device matches {wanted:?}.{advice} Found:{found}");
        }
        if devices.iter().any(|device| !device.info().software) {
            devices.retain(|device| !device.info().software);
        } else if selection.require_gpu {
            bail!(
                "--require-gpu refuses a software adapter. Install or select a GPU's driver. \
                Found:{found}"
            );
        }
        if selection.device.is_some() {
            devices.truncate(1);
        }
        Ok(devices)
    }
}

fn answers_to(info: &Info, wanted: &str) -> bool {
    let wanted = wanted.to_lowercase();
    info.id == wanted
        || info.id.starts_with(&format!("{wanted}:"))
        || info.name.to_lowercase().contains(&wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(wanted: &str) -> String {
        let selection = Selection { device: Some(wanted.into()), require_gpu: false };
        Inventory::choose(Vec::new(), &selection).err().unwrap().to_string()
    }

    #[test]
    fn asking_for_cuda_names_the_feature_if_it_is_missing() {
        assert_eq!(refusal("CUDA:0").contains("--features cuda"), !cfg!(feature = "cuda"));
        assert!(!refusal("vulkan").contains("--features cuda"));
    }

    #[test]
    fn an_empty_name_is_refused() {
        assert!(["", " "].map(refusal).iter().all(|text| text.contains("needs an id or a name")));
    }
}
