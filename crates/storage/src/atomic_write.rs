//! Writes a file atomically, and keeps its permissions, its owner and the links to it.
//!
//! The data is written to a temporary file in the same directory, which is renamed over the old file. If that is
//! not permitted, or would break hard links or change the owner, the old file is overwritten in place.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

/// The length of the longest chain of symbolic links that is followed, which is the limit of Linux.
const MAX_SYMLINK_DEPTH: usize = 40;
/// The delays between attempts to replace a file that another process has open.
const REPLACE_RETRY_DELAYS_MS: [u64; 8] = [1, 2, 4, 8, 16, 32, 64, 128];

/// Fails unless `path` can be written. Does not modify it.
pub fn check_writable(path: &Path) -> io::Result<()> {
    match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            create_sibling_temp_file(&resolve_symlinks(path)?).map(drop)
        }
        result => result.map(drop),
    }
}

/// Creates or replaces the regular file at `path`, whose directory must exist. If `path` is a symbolic link,
/// its target is written.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = &resolve_symlinks(path)?;
    let Ok(old_metadata) = fs::metadata(path) else {
        return replace_file(path, bytes, None);
    };
    if !old_metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    match replace_file(path, bytes, Some(&old_metadata)) {
        Err(error) if is_replace_denied(&error) => overwrite_in_place(path, bytes),
        result => result,
    }
}

/// Follows the symbolic links at `path`. Unlike `fs::canonicalize`, this accepts a target that does not exist yet.
fn resolve_symlinks(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..=MAX_SYMLINK_DEPTH {
        let Ok(target) = fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other(format!(
        "too many levels of symbolic links: the limit is {MAX_SYMLINK_DEPTH}"
    )))
}

/// Returns whether `error` calls for overwriting in place. `ReadOnlyFilesystem` and `ResourceBusy` occur for a
/// bind-mounted file, as in a container.
fn is_replace_denied(error: &io::Error) -> bool {
    use ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy, Unsupported};
    matches!(
        error.kind(),
        PermissionDenied | Unsupported | ReadOnlyFilesystem | ResourceBusy
    )
}

/// Creates a temporary file next to `path`, which is removed on drop. It has a normal file's default permissions.
fn create_sibling_temp_file(path: &Path) -> io::Result<NamedTempFile> {
    let directory = path.parent().unwrap_or(path);
    tempfile::Builder::new()
        .prefix(".luamino-")
        .make_in(directory, |temp_path| File::create_new(temp_path))
}

fn replace_file(path: &Path, bytes: &[u8], old_metadata: Option<&Metadata>) -> io::Result<()> {
    let mut temp_file = create_sibling_temp_file(path)?;
    let file = temp_file.as_file_mut();
    if let Some(old_metadata) = old_metadata {
        copy_owner_and_permissions(file, old_metadata)?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    #[cfg(unix)]
    if old_metadata
        .is_some_and(|old_metadata| std::os::unix::fs::MetadataExt::nlink(old_metadata) > 1)
    {
        // Writing the temporary file has shown that there is enough disk space.
        drop(temp_file);
        return overwrite_in_place(path, bytes);
    }
    // On Windows, `persist` cannot replace a file that anyone has open. `rename` can, unless
    // its reader forbids that, as virus scanners and editors do for a moment.
    let temp_path = temp_file.into_temp_path().keep()?;
    let result = retry_while(is_in_use, || fs::rename(&temp_path, path));
    if result.is_err() {
        let _ = fs::remove_file(temp_path);
    }
    result
}

/// Changes only the attributes of `file` that differ, as some file systems refuse every such call.
fn copy_owner_and_permissions(file: &File, old_metadata: &Metadata) -> io::Result<()> {
    let new_metadata = file.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let (uid, gid) = (old_metadata.uid(), old_metadata.gid());
        if (new_metadata.uid(), new_metadata.gid()) != (uid, gid) {
            fchown(file, Some(uid), Some(gid))?;
        }
    }
    if new_metadata.permissions() != old_metadata.permissions() {
        file.set_permissions(old_metadata.permissions())?;
    }
    Ok(())
}

/// Returns whether `error` is Windows' "access denied", "sharing violation" or "lock violation".
fn is_in_use(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33))
}

fn retry_while(
    is_transient: impl Fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for delay_ms in REPLACE_RETRY_DELAYS_MS {
        match attempt() {
            Err(error) if is_transient(&error) => {
                std::thread::sleep(Duration::from_millis(delay_ms))
            }
            result => return result,
        }
    }
    attempt()
}

/// Overwrites `path`. The part that extends the file is written first, so a full disk loses none of the old bytes.
fn overwrite_in_place(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    let old_length = file.seek(SeekFrom::End(0))?;
    let (head, tail) = bytes.split_at(old_length.min(bytes.len() as u64) as usize);
    if let Err(error) = file.write_all(tail).and_then(|()| file.sync_all()) {
        file.set_len(old_length)?;
        return Err(error);
    }
    file.rewind()?;
    file.write_all(head)?;
    file.set_len(bytes.len() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retries_are_bounded_and_only_for_transient_errors() {
        let run_retries = |kind: ErrorKind, failure_count: usize| {
            let mut attempt_count = 0;
            let is_busy = |error: &io::Error| error.kind() == ErrorKind::ResourceBusy;
            let result = retry_while(is_busy, || {
                attempt_count += 1;
                if attempt_count > failure_count {
                    Ok(())
                } else {
                    Err(kind.into())
                }
            });
            (result.is_ok(), attempt_count)
        };
        assert_eq!(run_retries(ErrorKind::ResourceBusy, 3), (true, 4));
        assert_eq!(run_retries(ErrorKind::ResourceBusy, 99), (false, 9));
        assert_eq!(run_retries(ErrorKind::StorageFull, 3), (false, 1));
    }

    #[cfg(unix)]
    mod unix {
        use std::os::unix::fs::{PermissionsExt, symlink};

        use super::*;

        #[test]
        fn write_keeps_permissions() {
            let directory = tempfile::tempdir().unwrap();
            let path = directory.path().join("file");
            fs::write(&path, "old").unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
            write_atomically(&path, b"new").unwrap();
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
            assert_eq!(fs::read(path).unwrap(), b"new");
        }

        #[test]
        fn write_creates_and_replaces_target_of_symlink() {
            let directory = tempfile::tempdir().unwrap();
            let link = directory.path().join("link");
            symlink("target", &link).unwrap();
            for bytes in [b"old", b"new"] {
                write_atomically(&link, bytes).unwrap();
                assert!(link.is_symlink());
                assert_eq!(fs::read(directory.path().join("target")).unwrap(), bytes);
            }
        }

        #[test]
        fn write_keeps_hard_links() {
            let directory = tempfile::tempdir().unwrap();
            let [path, link] = ["file", "link"].map(|name| directory.path().join(name));
            fs::write(&path, "old and longer").unwrap();
            fs::hard_link(&path, &link).unwrap();
            write_atomically(&path, b"new").unwrap();
            assert_eq!(fs::read(link).unwrap(), b"new");
        }

        #[test]
        fn write_to_symlink_loop_fails() {
            let directory = tempfile::tempdir().unwrap();
            let link = directory.path().join("link");
            symlink("link", &link).unwrap();
            let error = write_atomically(&link, b"new").unwrap_err();
            assert!(error.to_string().contains("symbolic links"));
        }
    }
}
