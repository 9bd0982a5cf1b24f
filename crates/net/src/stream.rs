//! A non-blocking socket, with or without TLS, that limits how much is read in one iteration of the event loop.

use std::io::{self, ErrorKind, Read, Write};

/// The number of bytes that one connection may read before the other connections are served.
const READ_BUDGET_BYTES: usize = 128 << 10;

pub(crate) trait ReadWrite: Read + Write + Send {}

impl<T: Read + Write + Send> ReadWrite for T {}

pub(crate) struct Stream {
    inner: Box<dyn ReadWrite>,
    read_budget: usize,
}

impl Stream {
    pub(crate) fn new(inner: impl ReadWrite + 'static) -> Self {
        Self {
            inner: Box::new(inner),
            read_budget: READ_BUDGET_BYTES,
        }
    }

    pub(crate) fn reset_read_budget(&mut self) {
        self.read_budget = READ_BUDGET_BYTES;
    }

    pub(crate) fn is_budget_exhausted(&self) -> bool {
        self.read_budget == 0
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_budget_exhausted() {
            return Err(ErrorKind::WouldBlock.into());
        }
        let count = self.inner.read(buffer)?;
        self.read_budget = self.read_budget.saturating_sub(count);
        Ok(count)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
