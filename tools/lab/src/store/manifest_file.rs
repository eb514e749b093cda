//! Reading and writing `run.json`.

use std::path::Path;

use crate::error::{At, Result, bail, ensure, error};
use crate::files::output::write_file;
use crate::files::{MANIFEST, input};
use crate::settings::Shard;
use crate::settings::manifest::{FORMAT, Manifest};
use serde_json::Value;

/// Formats 1 and 2 keep a variant's first weights apart from its `more_weights`.
fn migrate(mut stored: Value) -> serde_json::Result<Manifest> {
    stored["format"] = FORMAT.into();
    for variant in stored["variants"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        let first = variant.remove("weights").filter(|weights| !weights.is_null());
        let more = variant.remove("more_weights").map(serde_json::from_value::<Vec<Value>>).transpose()?;
        variant.insert("weights".into(), first.into_iter().chain(more.unwrap_or_default()).collect());
    }
    serde_json::from_value(stored)
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Manifest> {
        let path = folder.join(MANIFEST);
        ensure!(folder.exists(), Data, "there is no folder {}", folder.display());
        ensure!(path.exists(), Data, "{} is not a run folder: it has no {MANIFEST}", folder.display());
        let text = input::read_settings(&path).at(|| input::cannot_read(&path))?;
        let damaged = |error| error!(Data, "{} is damaged: {error}", path.display());
        let stored: Value = serde_json::from_str(&text).map_err(damaged)?;
        let format = &stored["format"];
        if !format.as_u64().is_some_and(|format| (1..=FORMAT).contains(&format)) {
            bail!(
                Data,
                "{} has format {format}, but this version of symchess reads only 1 to {FORMAT}",
                path.display()
            );
        }
        let manifest = if *format == FORMAT { serde_json::from_str(&text) } else { migrate(stored) };
        let manifest: Manifest = manifest.map_err(damaged)?;
        let Shard { index, count } = manifest.shard;
        ensure!(
            (1..=count).contains(&index),
            Data,
            "{} is damaged: there is no shard {index}/{count}",
            path.display()
        );
        ensure!(
            !manifest.nodes.is_empty() && !manifest.variants.is_empty(),
            Data,
            "{} is damaged: it lists no variant or no budget",
            path.display()
        );
        Ok(manifest)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        write_file(&folder.join(MANIFEST), serde_json::to_string_pretty(self)? + "\n")
    }
}
