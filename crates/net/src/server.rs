//! The host's transport: a WebSocket server. It also selects the address that the invitation advertises.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, ToSocketAddrs};

use luamino_engine::escape_control_characters;
use luamino_versus::Transport;
use socket2::{Domain, Socket, Type};

use crate::handle::EventLoopHandle;
use crate::static_files::StaticFiles;

/// The port that is used if none is given and it is free, so that a firewall rule can name it.
pub const DEFAULT_PORT: u16 = 7531;
const BACKLOG: i32 = 512;
/// The name prefixes of interfaces that lead only to this machine's containers and virtual machines.
const VIRTUAL_INTERFACE_PREFIXES: [&str; 8] = [
    "docker",
    "br-",
    "virbr",
    "vboxnet",
    "vmnet",
    "lxdbr",
    "podman",
    "vEthernet",
];

/// A failure to listen on `address`, which is `None` for every interface.
#[derive(Debug, thiserror::Error)]
#[error(
    "cannot listen on {}: {}",
    escape_control_characters(&format!("{:.80}", .address.as_deref().unwrap_or("any interface"))),
    escape_control_characters(&.cause.to_string())
)]
pub struct ListenError {
    pub address: Option<String>,
    pub cause: io::Error,
}

/// Listens on `address`, which is `HOST:PORT` or only one of the two. Without a host, it uses every interface.
/// Returns the transport and the `HOST:PORT` for the invitation.
pub fn listen(address: Option<&str>) -> Result<(Box<dyn Transport>, String), ListenError> {
    listen_with_files(address, StaticFiles::new())
}

/// Listens like [`listen`], and also serves `static_files` to plain HTTP requests.
pub fn listen_with_files(
    address: Option<&str>,
    static_files: StaticFiles,
) -> Result<(Box<dyn Transport>, String), ListenError> {
    let raw_address = address.unwrap_or_default().trim();
    start_server(raw_address, static_files).map_err(|cause| ListenError {
        address: address.map(String::from),
        cause,
    })
}

fn start_server(
    raw_address: &str,
    static_files: StaticFiles,
) -> io::Result<(Box<dyn Transport>, String)> {
    let (host, port) = parse_address(raw_address)?;
    let host = host.unwrap_or_else(|| match find_local_address(true) {
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    });
    let listener = match port {
        Some(port) => bind_listener(host, port)?,
        None => bind_listener(host, DEFAULT_PORT).or_else(|_| bind_listener(host, 0))?,
    };
    let mut advertised_address = listener.local_addr()?;
    if host.is_unspecified() {
        advertised_address = SocketAddr::new(
            find_local_address(host.is_ipv6()),
            advertised_address.port(),
        );
    }
    let handle = EventLoopHandle::start(
        Some(mio::net::TcpListener::from_std(listener)),
        static_files,
    )?;
    Ok((Box::new(handle), advertised_address.to_string()))
}

fn parse_address(raw_address: &str) -> io::Result<(Option<IpAddr>, Option<u16>)> {
    let invalid_input = |message: &str| io::Error::new(ErrorKind::InvalidInput, message);
    let strip_brackets = |host| str::trim_matches(host, ['[', ']']);
    if let Ok(host) = strip_brackets(raw_address).parse::<IpAddr>() {
        return Ok((Some(host.to_canonical()), None));
    }
    let (host, port) = match raw_address.rsplit_once(':') {
        Some((host, port)) => (host, Some(port)),
        None if raw_address.parse::<u128>().is_ok() => ("", Some(raw_address)),
        None => (raw_address, None),
    };
    let port = port.map(str::parse).transpose();
    let port =
        port.map_err(|_| invalid_input("expected HOST:PORT, with a port from 0 to 65535"))?;
    if host.is_empty() {
        return Ok((None, port));
    }
    let resolved = (strip_brackets(host), 0).to_socket_addrs()?;
    let resolved = resolved.min_by_key(SocketAddr::is_ipv6);
    let resolved = resolved.ok_or_else(|| invalid_input("the host name resolves to no address"))?;
    Ok((Some(resolved.ip().to_canonical()), port))
}

fn bind_listener(host: IpAddr, port: u16) -> io::Result<TcpListener> {
    let address = SocketAddr::new(host, port);
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if host == Ipv6Addr::UNSPECIFIED {
        socket.set_only_v6(false)?;
    }
    // On Unix this lets a room reopen immediately. On Windows it would let two rooms share a port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    Ok(socket.into())
}

/// Returns this machine's best address for guests. It is taken from the interface list, so no packet is sent.
fn find_local_address(allows_ipv6: bool) -> IpAddr {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let usable = interfaces
        .iter()
        .filter(|interface| allows_ipv6 || interface.ip().is_ipv4());
    let best = usable.min_by_key(|interface| {
        rank_address(&interface.name, interface.ip(), interface.is_oper_up())
    });
    best.map_or(Ipv4Addr::LOCALHOST.into(), if_addrs::Interface::ip)
}

/// Returns a sort key for `address`. The smallest key is the most likely to be reachable by another player.
fn rank_address(interface: &str, address: IpAddr, is_up: bool) -> impl Ord + use<> {
    let (is_private, is_link_local) = match address {
        IpAddr::V4(address) => (address.is_private(), address.is_link_local()),
        IpAddr::V6(address) => (address.is_unique_local(), address.is_unicast_link_local()),
    };
    // An IPv6 link-local address needs an interface id, which an invitation cannot contain.
    let is_unusable = address.is_unspecified() || (is_link_local && address.is_ipv6());
    let is_virtual = VIRTUAL_INTERFACE_PREFIXES
        .iter()
        .any(|prefix| interface.starts_with(prefix));
    (
        is_unusable,
        address.is_loopback(),
        !is_up,
        is_virtual,
        is_link_local,
        address.is_ipv6(),
        !is_private,
    )
}

#[cfg(test)]
mod tests {
    use super::{parse_address, rank_address};

    #[test]
    fn address_may_omit_host_or_port() {
        for (raw_address, host, port) in [
            ("", None, None),
            ("80", None, Some(80)),
            (":80", None, Some(80)),
            ("127.0.0.1", Some("127.0.0.1"), None),
            ("127.0.0.1:0", Some("127.0.0.1"), Some(0)),
            ("::1", Some("::1"), None),
            ("[::]:80", Some("::"), Some(80)),
        ] {
            let host = host.map(|host| host.parse().unwrap());
            assert_eq!(
                parse_address(raw_address).unwrap(),
                (host, port),
                "{raw_address}"
            );
        }
        for raw_address in ["65536", "127.0.0.1:", "127.0.0.1:http"] {
            assert!(
                parse_address(raw_address)
                    .unwrap_err()
                    .to_string()
                    .contains("65535")
            );
        }
    }

    #[test]
    fn addresses_are_ranked_from_lan_to_unusable() {
        let ranked_interfaces = [
            ("wlan0", "192.168.1.5", true),
            ("eth0", "203.0.113.9", true),
            ("eth0", "2001:db8::1", true),
            ("docker0", "172.17.0.1", true),
            ("eth1", "10.0.0.2", false),
            ("lo", "127.0.0.1", true),
            ("eth0", "fe80::1", true),
        ];
        let ranks = ranked_interfaces
            .map(|(name, address, is_up)| rank_address(name, address.parse().unwrap(), is_up));
        assert!(ranks.is_sorted_by(|previous, next| previous < next));
    }
}
