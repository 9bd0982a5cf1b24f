//! A build of the web page, loaded into memory. `docs/formats.md` describes its manifest, `luamino-site.json`.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use luamino_mods::mod_layout::{self, SITE_MANIFEST};
use luamino_mods::{Pack, read_bounded};
use luamino_script::OptionValues;
use luamino_tools::{CommandError, CommandResult};
use serde::{Deserialize, Serialize};

use crate::site_id::SiteId;
use crate::text_input::read_text;

const FORMAT_VERSION: u64 = 1;
const MAX_MANIFEST_BYTES: usize = 1 << 20;
/// The limit on all files. A build has about 10 MB, and an exported mod at most 64 MB.
const MAX_TOTAL_BYTES: usize = 256 << 20;
const PACK_FILE_NAME: &str = "mod.zip";

#[derive(Serialize, Deserialize)]
struct SiteManifest {
    #[serde(rename = "format")]
    format: u64,
    /// The key of the visitors' storage. Without one, the key is the site's directory on its server.
    #[serde(rename = "id", skip_serializing_if = "Option::is_none")]
    id: Option<SiteId>,
    #[serde(rename = "files")]
    files: Vec<String>,
    #[serde(rename = "opening", skip_serializing_if = "Option::is_none")]
    launch_config: Option<LaunchConfig>,
}

/// The ruleset and option values that the page starts with.
#[derive(Serialize, Deserialize)]
struct LaunchConfig {
    /// The name of a built-in ruleset, or the file name of the site's pack.
    #[serde(rename = "ruleset")]
    ruleset: String,
    #[serde(rename = "options")]
    options: OptionValues,
}

/// The ruleset that an exported site starts with.
pub(crate) enum SiteEntryPoint {
    Builtin(String),
    /// The bytes of the mod's zip file.
    Mod(Vec<u8>),
}

pub(crate) struct Site {
    /// The contents of each file except the manifest, by path.
    files: BTreeMap<String, Arc<[u8]>>,
    id: Option<SiteId>,
    launch_config: Option<LaunchConfig>,
}

impl Site {
    /// Reads only the files that the manifest lists, so that no other file in `directory` is served or exported.
    pub(crate) fn read(directory: &Path) -> CommandResult<Self> {
        if !mod_layout::is_site(directory) {
            let message = format!(
                "this is no build of the page, as it has no {SITE_MANIFEST}; `crates/web/build` in luamino's source makes one"
            );
            return Err(CommandError::from_file(directory, message));
        }
        let manifest = read_manifest(directory)?;
        let mut remaining_bytes = MAX_TOTAL_BYTES;
        let mut files = BTreeMap::new();
        for name in manifest.files {
            let path = directory.join(&name);
            let bytes = File::open(&path).and_then(|file| read_bounded(remaining_bytes, file));
            let bytes = bytes.map_err(|error| CommandError::from_file(&path, error))?;
            remaining_bytes = remaining_bytes.checked_sub(bytes.len()).ok_or_else(|| {
                let message = format!("too large: the limit is {} MB", MAX_TOTAL_BYTES >> 20);
                CommandError::from_file(directory, message)
            })?;
            files.insert(name, bytes.into());
        }
        Ok(Self {
            files,
            id: manifest.id,
            launch_config: manifest.launch_config,
        })
    }

    pub(crate) fn set_entry_point(
        &mut self,
        entry_point: SiteEntryPoint,
        options: OptionValues,
        id: SiteId,
    ) {
        self.id = Some(id);
        self.files.remove(PACK_FILE_NAME);
        let ruleset = match entry_point {
            SiteEntryPoint::Builtin(name) => name,
            SiteEntryPoint::Mod(zip) => {
                self.files.insert(PACK_FILE_NAME.into(), zip.into());
                PACK_FILE_NAME.into()
            }
        };
        self.launch_config = Some(LaunchConfig { ruleset, options });
    }

    /// Returns all files, including a newly generated manifest.
    pub(crate) fn into_files(mut self) -> BTreeMap<String, Arc<[u8]>> {
        let manifest = SiteManifest {
            format: FORMAT_VERSION,
            id: self.id,
            files: self.files.keys().cloned().collect(),
            launch_config: self.launch_config,
        };
        let text = serde_json::to_vec(&manifest).expect("its keys are text");
        self.files.insert(SITE_MANIFEST.into(), text.into());
        self.files
    }
}

/// The files and identity that an earlier export left in an output directory.
#[derive(Default)]
pub(crate) struct PreviousExport {
    /// The paths of the export's files, relative to the directory.
    pub file_paths: Vec<String>,
    pub id: Option<SiteId>,
    pub ruleset_name: Option<String>,
}

impl PreviousExport {
    /// Returns an empty value if `directory` holds no site.
    pub(crate) fn read(directory: &Path) -> CommandResult<Self> {
        if !mod_layout::is_site(directory) {
            return Ok(Self::default());
        }
        let manifest = read_manifest(directory)?;
        let get_ruleset_name = |launch_config: LaunchConfig| match launch_config.ruleset.as_str() {
            PACK_FILE_NAME => Some(
                Pack::read_zip(&directory.join(PACK_FILE_NAME))
                    .ok()?
                    .name()
                    .into(),
            ),
            _ => Some(launch_config.ruleset),
        };
        Ok(Self {
            // A pack can be there without being listed: version 0.1 did not remove it.
            file_paths: manifest
                .files
                .into_iter()
                .chain([PACK_FILE_NAME.into()])
                .collect(),
            id: manifest.id,
            ruleset_name: manifest.launch_config.and_then(get_ruleset_name),
        })
    }
}

fn read_manifest(directory: &Path) -> CommandResult<SiteManifest> {
    let path = directory.join(SITE_MANIFEST);
    parse_manifest(&read_text(&path, MAX_MANIFEST_BYTES)?)
        .map_err(|message| CommandError::from_file(&path, message))
}

fn parse_manifest(text: &str) -> Result<SiteManifest, String> {
    #[derive(Deserialize)]
    struct VersionOnly {
        #[serde(rename = "format")]
        format: u64,
    }
    let text = text.trim_start_matches('\u{feff}');
    let VersionOnly { format } = serde_json::from_str(text).map_err(|error| error.to_string())?;
    if format > FORMAT_VERSION {
        return Err(format!(
            "this build is of format {format}, and this luamino reads up to {FORMAT_VERSION}; upgrade luamino"
        ));
    }
    let manifest: SiteManifest = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let is_invalid_component = |component: &str| {
        component.is_empty() || component.starts_with('.') || component.contains(['\\', ':'])
    };
    match manifest
        .files
        .iter()
        .find(|name| name.split('/').any(is_invalid_component))
    {
        Some(name) => Err(format!(
            "{name:.200}: this is hidden, or points outside the build"
        )),
        None => Ok(manifest),
    }
}
