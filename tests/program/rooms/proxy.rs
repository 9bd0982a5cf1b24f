//! A loopback TCP proxy that can delay, count and drop traffic, and can terminate TLS for its clients.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rustls::{ServerConfig, ServerConnection, StreamOwned};

#[derive(Default)]
pub(crate) struct ProxyCounters {
    pub connection_count: AtomicU64,
    /// Connections are numbered from 1. Those up to and including this number are dropped.
    pub drop_through_connection: AtomicU64,
    pub bytes_to_host: AtomicU64,
    pub bytes_to_guest: AtomicU64,
}

pub(crate) struct Proxy {
    /// The host's invitation, rewritten to the proxy's address.
    pub invitation: String,
    pub counters: Arc<ProxyCounters>,
}

impl Proxy {
    /// Starts a proxy that runs until the process exits. `delay` applies to each direction.
    pub(crate) fn start(invitation: &str, delay: Duration, tls: Option<Arc<ServerConfig>>) -> Self {
        let (host, code) = invitation["ws://".len()..].split_once('/').unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "wss" } else { "ws" };
        let proxy = Self {
            invitation: format!("{scheme}://{}/games/{code}", listener.local_addr().unwrap()),
            counters: Arc::default(),
        };
        let (host, counters) = (host.to_string(), proxy.counters.clone());
        std::thread::spawn(move || {
            for guest in listener.incoming().flatten() {
                let connection_number = counters.connection_count.fetch_add(1, Relaxed) + 1;
                if connection_number <= counters.drop_through_connection.load(Relaxed) {
                    continue;
                }
                let (host, counters, tls) = (host.clone(), counters.clone(), tls.clone());
                std::thread::spawn(move || {
                    let (guest, host) = (
                        configure_socket(guest)?,
                        configure_socket(TcpStream::connect(host)?)?,
                    );
                    let Some(config) = tls else {
                        return relay_traffic(guest, host, delay, &counters, connection_number);
                    };
                    let session = ServerConnection::new(config).unwrap();
                    relay_traffic(
                        StreamOwned::new(session, guest),
                        host,
                        delay,
                        &counters,
                        connection_number,
                    )
                });
            }
        });
        proxy
    }
}

fn configure_socket(socket: TcpStream) -> io::Result<TcpStream> {
    socket.set_nodelay(true)?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

fn relay_traffic(
    mut guest: impl Read + Write,
    mut host: TcpStream,
    delay: Duration,
    counters: &ProxyCounters,
    connection_number: u64,
) -> io::Result<()> {
    let (mut upstream, mut downstream) = (DelayQueue::default(), DelayQueue::default());
    while connection_number > counters.drop_through_connection.load(Relaxed)
        && !upstream.is_done()
        && !downstream.is_done()
    {
        counters
            .bytes_to_host
            .fetch_add(upstream.read_available(&mut guest, delay), Relaxed);
        counters
            .bytes_to_guest
            .fetch_add(downstream.read_available(&mut host, delay), Relaxed);
        upstream.write_due(&mut host);
        downstream.write_due(&mut guest);
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

/// The data in transit in one direction.
#[derive(Default)]
struct DelayQueue {
    /// Each chunk is paired with the time at which it is to be written.
    chunks: VecDeque<(Instant, Vec<u8>)>,
    has_ended: bool,
}

impl DelayQueue {
    fn is_done(&self) -> bool {
        self.has_ended && self.chunks.is_empty()
    }

    /// Queues the available bytes of `reader` to be written after `delay`, and returns their number.
    fn read_available(&mut self, reader: &mut impl Read, delay: Duration) -> u64 {
        let mut bytes = Vec::new();
        let read_result = reader.read_to_end(&mut bytes);
        self.has_ended |= !read_result.is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
        let byte_count = bytes.len() as u64;
        if byte_count > 0 {
            self.chunks.push_back((Instant::now() + delay, bytes));
        }
        byte_count
    }

    fn write_due(&mut self, writer: &mut impl Write) {
        while let Some((due_at, bytes)) = self.chunks.front_mut()
            && *due_at <= Instant::now()
            && let Ok(byte_count) = writer.write(bytes)
        {
            bytes.drain(..byte_count);
            self.chunks.pop_front_if(|(_, bytes)| bytes.is_empty());
        }
        let _ = writer.flush();
    }
}
