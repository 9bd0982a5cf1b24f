//! Parses the URL that a guest connects to, and performs the blocking part of connecting: DNS, TCP and TLS setup.

use std::net::{TcpStream, ToSocketAddrs};
use std::sync::Arc;

use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection, RootCertStore};
use tungstenite::http::Uri;

use crate::connection::OPEN_TIMEOUT;
use crate::event_loop::ConnectedSocket;

/// The maximum number of resolved addresses to try. `OPEN_TIMEOUT` is divided between them.
const MAX_ADDRESSES: usize = 4;

pub(crate) struct Endpoint {
    uri: Uri,
    /// The host name or IP address, without the brackets of an IPv6 address.
    pub host: String,
    port: u16,
    is_secure: bool,
}

impl Endpoint {
    pub(crate) fn from_url(url: &str) -> Option<Self> {
        let uri: Uri = url.parse().ok()?;
        let (is_secure, default_port) = match uri.scheme_str()? {
            "ws" => (false, 80),
            "wss" => (true, 443),
            _ => return None,
        };
        let host = uri.host().filter(|host| !host.is_empty())?;
        // This also rejects `name@host`, which can disguise the real host.
        let port = match uri.authority()?.as_str().strip_prefix(host)? {
            "" => default_port,
            rest => rest.strip_prefix(':')?.parse().ok()?,
        };
        Some(Self {
            host: host.trim_matches(['[', ']']).into(),
            port,
            is_secure,
            uri,
        })
    }

    pub(crate) fn connect(&self) -> Result<ConnectedSocket, String> {
        Ok(ConnectedSocket {
            uri: self.uri.clone(),
            tls: self
                .is_secure
                .then(|| self.create_tls_session())
                .transpose()?,
            socket: self.connect_tcp()?,
        })
    }

    fn connect_tcp(&self) -> Result<TcpStream, String> {
        let resolved = (self.host.as_str(), self.port).to_socket_addrs();
        let resolved = resolved.map_err(|error| format!("{}: {error}", self.host))?;
        let addresses = Vec::from_iter(resolved.take(MAX_ADDRESSES));
        let mut message = format!("{} resolves to no address", self.host);
        for address in &addresses {
            match TcpStream::connect_timeout(address, OPEN_TIMEOUT / addresses.len() as u32) {
                Ok(socket) => return Ok(socket),
                Err(error) => message = format!("{address}: {error}"),
            }
        }
        Err(message)
    }

    fn create_tls_session(&self) -> Result<Box<ClientConnection>, String> {
        let native_certificates = rustls_native_certs::load_native_certs();
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(native_certificates.certs);
        if roots.is_empty() {
            let detail = native_certificates
                .errors
                .first()
                .map(|error| format!(" ({error})"));
            return Err(format!(
                "no trusted root certificates were found{}; set SSL_CERT_FILE to a certificate bundle",
                detail.unwrap_or_default()
            ));
        }
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds with a C compiler alone"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|error| error.to_string())?
            .with_root_certificates(roots)
            .with_no_client_auth();
        let name = ServerName::try_from(self.host.clone())
            .map_err(|error| format!("{}: {error}", self.host))?;
        ClientConnection::new(Arc::new(config), name)
            .map(Box::new)
            .map_err(|error| error.to_string())
    }
}
