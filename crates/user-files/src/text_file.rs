//! A text file in the user data directory, such as `settings.toml`, that is replaced atomically.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;

use luamino_app::TextFile;
use luamino_storage::write_atomically;

pub(crate) struct DiskTextFile(pub PathBuf);

impl TextFile for DiskTextFile {
    fn name(&self) -> String {
        self.0.display().to_string()
    }

    fn read(&self, max_bytes: usize) -> io::Result<Option<Vec<u8>>> {
        let file = match File::open(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            result => result?,
        };
        let mut bytes = Vec::new();
        file.take(max_bytes as u64).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    fn replace(&self, text: &str) -> io::Result<()> {
        if fs::metadata(&self.0).is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        self.0.parent().map_or(Ok(()), fs::create_dir_all)?;
        write_atomically(&self.0, text.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replace_creates_directory_and_leaves_no_temp_file() {
        let temp_directory = tempfile::tempdir().unwrap();
        let directory = temp_directory.path().join("新しい");
        let text_file = DiskTextFile(directory.join("settings.toml"));
        assert_eq!(text_file.read(100).unwrap(), None);
        text_file.replace("volume = 1").unwrap();
        text_file.replace("volume = 20").unwrap();
        assert_eq!(text_file.read(100).unwrap().unwrap(), b"volume = 20");
        assert_eq!(text_file.read(3).unwrap().unwrap(), b"vol");
        assert_eq!(fs::read_dir(directory).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn replace_preserves_symlink() {
        let temp_directory = tempfile::tempdir().unwrap();
        let target = temp_directory.path().join("settings.toml");
        let link = temp_directory.path().join("link.toml");
        fs::write(&target, "volume = 1").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        DiskTextFile(link.clone()).replace("volume = 2").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(target).unwrap(), "volume = 2");
    }
}
