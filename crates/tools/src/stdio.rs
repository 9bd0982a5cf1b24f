//! Standard output and standard error that tolerate a reader that exits early, as `head` does.
//!
//! A broken pipe is not an error and does not stop the command, so the exit status and the saved files are the
//! same as with a reader.

use std::io::{self, ErrorKind, Stderr, Stdout, Write};

/// A writer that discards output once the pipe is broken, instead of failing.
pub struct BrokenPipeWriter<W> {
    writer: W,
    is_closed: bool,
}

pub fn stdout() -> BrokenPipeWriter<Stdout> {
    BrokenPipeWriter::new(io::stdout())
}

pub fn stderr() -> BrokenPipeWriter<Stderr> {
    BrokenPipeWriter::new(io::stderr())
}

impl<W> BrokenPipeWriter<W> {
    pub fn new(writer: W) -> Self {
        Self {
            writer,
            is_closed: false,
        }
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    fn ignore_broken_pipe<T>(&mut self, result: io::Result<T>, fallback: T) -> io::Result<T> {
        match result {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                self.is_closed = true;
                Ok(fallback)
            }
            result => result,
        }
    }
}

impl<W: Write> Write for BrokenPipeWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let result = self.writer.write(bytes);
        self.ignore_broken_pipe(result, bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.writer.flush();
        self.ignore_broken_pipe(result, ())
    }
}
