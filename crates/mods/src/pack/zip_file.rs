//! Reads and writes a pack as a zip file. It also reads zips that other tools made.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::archive::{MAX_TOTAL_BYTES, PACK_MANIFEST, Pack, check_portable, normalize_nfc};
use crate::error::{ModResult, PackError};
use crate::mod_layout;

const FORMAT_VERSION: u64 = 1;
/// This limit and `MAX_ENTRIES` allow for ignored files, such as a repository's history.
const MAX_ZIP_BYTES: u64 = 2 * MAX_TOTAL_BYTES as u64;
const MAX_ENTRIES: usize = 20_000;
const MAX_MANIFEST_BYTES: u64 = 1 << 16;

#[derive(Serialize, Deserialize)]
struct PackManifest {
    #[serde(rename = "format")]
    format: u64,
}

impl Pack {
    /// Encodes the pack reproducibly: without timestamps, platform data or compression.
    pub fn to_zip(&self) -> io::Result<Vec<u8>> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .last_modified_time(DateTime::default())
            .system(System::Unix)
            .unix_permissions(0o644);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(format!("{}/{PACK_MANIFEST}", self.name()), options)?;
        serde_json::to_writer(
            &mut zip,
            &PackManifest {
                format: FORMAT_VERSION,
            },
        )?;
        for (path, bytes) in self.files() {
            zip.start_file(format!("{}/{path}", self.name()), options)?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    pub fn read_zip(path: &Path) -> ModResult<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let pack = open_archive(path)
            .and_then(|mut archive| read_pack(&mut archive, &normalize_nfc(&name)));
        pack.map_err(|error| error.with_path(path))
    }
}

fn open_archive(path: &Path) -> Result<ZipArchive<BufReader<File>>, PackError> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(PackError::NotZip);
    }
    if metadata.len() > MAX_ZIP_BYTES {
        return Err(PackError::ZipTooLarge {
            limit_bytes: MAX_ZIP_BYTES,
        });
    }
    let file = File::open(path)?;
    ZipArchive::new(BufReader::new(file)).map_err(PackError::InvalidZip)
}

fn read_pack(
    archive: &mut ZipArchive<impl Read + Seek>,
    zip_name: &str,
) -> Result<Pack, PackError> {
    let paths = list_file_paths(archive)?;
    if let Some((index, path)) = paths
        .iter()
        .find(|(_, path)| Path::new(path).ends_with(PACK_MANIFEST))
    {
        let manifest = archive.by_index(*index).map_err(PackError::Zip);
        manifest
            .and_then(check_format)
            .map_err(|error| error.in_entry(path))?;
    }
    let root = find_mod_root(paths.iter().map(|(_, path)| path.as_str()));
    let mut pack = Pack::default();
    for (index, path) in &paths {
        if let Some(relative_path) = path
            .strip_prefix(root)
            .filter(|relative_path| *relative_path != PACK_MANIFEST)
        {
            let contents = archive.by_index(*index).map_err(PackError::Zip);
            let result = contents.and_then(|contents| pack.add_file(relative_path, contents));
            result.map_err(|error| error.in_entry(path))?;
        }
    }
    let directory = root.split_terminator('/').next_back().unwrap_or(zip_name);
    let files = pack.files().keys().map(String::as_str);
    let top_level_paths: Vec<&str> = files.filter(|path| !path.contains('/')).collect();
    pack.main_script = mod_layout::select_main_script(directory, &top_level_paths)?.into();
    // The name will be used for a directory.
    check_portable(pack.name()).map_err(|error| error.in_entry(&pack.main_script))?;
    Ok(pack)
}

/// Lists the index and path of each file that is not ignored. Ignored entries are validated too.
fn list_file_paths(
    archive: &mut ZipArchive<impl Read + Seek>,
) -> Result<Vec<(usize, String)>, PackError> {
    if archive.len() > MAX_ENTRIES {
        return Err(PackError::TooManyEntries { limit: MAX_ENTRIES });
    }
    let mut paths = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        // macOS writes UTF-8 names without setting the zip's UTF-8 flag.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => normalize_nfc(name),
            Err(_) => entry.name()?.into(),
        };
        let path = name.replace('\\', "/");
        let components: Vec<&str> = path
            .split('/')
            .filter(|component| !matches!(*component, "" | "."))
            .collect();
        if path.starts_with('/') || path.get(1..2) == Some(":") || components.contains(&"..") {
            return Err(PackError::OutsideMod.in_entry(name));
        }
        if entry.is_symlink() {
            return Err(PackError::LinkInZip.in_entry(name));
        }
        if !path.ends_with('/')
            && !components.is_empty()
            && !components.iter().copied().any(mod_layout::is_ignored_name)
        {
            paths.push((index, components.join("/")));
        }
    }
    Ok(paths)
}

/// Returns the deepest directory that contains every script, with a trailing `/`.
fn find_mod_root<'a>(paths: impl Iterator<Item = &'a str>) -> &'a str {
    let scripts: Vec<&str> = paths
        .filter(|path| mod_layout::is_lua(path.as_ref()))
        .collect();
    let first = scripts.first().copied().unwrap_or_default();
    let directories = first.match_indices('/').map(|(end, _)| &first[..=end]);
    let common_directories = directories
        .take_while(|directory| scripts.iter().all(|script| script.starts_with(directory)));
    common_directories.last().unwrap_or_default()
}

fn check_format(manifest: impl Read) -> Result<(), PackError> {
    let PackManifest { format } = serde_json::from_reader(manifest.take(MAX_MANIFEST_BYTES))?;
    if format > FORMAT_VERSION {
        return Err(PackError::UnsupportedFormat {
            format,
            max_format: FORMAT_VERSION,
        });
    }
    Ok(())
}
