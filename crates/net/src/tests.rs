//! Tests the transport with real sockets on the loopback interface.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use luamino_versus::{ClientTransport, ConnectionId, MAX_BYTES_TO_HOST, Transport, TransportEvent};
use tungstenite::{Message, WebSocket};

use crate::endpoint::Endpoint;
use crate::event_loop::MAX_CONNECTIONS;
use crate::{create_client, listen};

const TIMEOUT: Duration = Duration::from_secs(60);

fn wait_for_event(transport: &mut dyn Transport) -> TransportEvent {
    let start_time = Instant::now();
    loop {
        if let Some(event) = transport.poll() {
            return event;
        }
        assert!(
            start_time.elapsed() < TIMEOUT,
            "timed out waiting for a transport event"
        );
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn expect_opened(transport: &mut dyn Transport) -> ConnectionId {
    match wait_for_event(transport) {
        TransportEvent::Opened(connection_id, address) if address == "127.0.0.1" => connection_id,
        other => panic!("{other:?}"),
    }
}

fn expect_closed(transport: &mut dyn Transport) -> String {
    match wait_for_event(transport) {
        TransportEvent::Closed(_, reason) => reason,
        other => panic!("{other:?}"),
    }
}

struct TestRoom {
    transport: Box<dyn Transport>,
    address: String,
}

impl TestRoom {
    fn open() -> Self {
        let (transport, address) = listen(Some("127.0.0.1:0")).unwrap();
        Self { transport, address }
    }

    /// Connects a guest. Returns it with the connection's id at the guest and at the host.
    fn connect_guest(&mut self) -> (Box<dyn ClientTransport>, ConnectionId, ConnectionId) {
        let mut guest = create_client(&format!("ws://{}/", self.address));
        let connection_id = guest.connect();
        assert_eq!(expect_opened(&mut *guest), connection_id);
        (guest, connection_id, expect_opened(&mut *self.transport))
    }

    /// Connects a plain WebSocket client, which reads only when the test does so.
    fn connect_raw_guest(&mut self) -> (WebSocket<TcpStream>, ConnectionId) {
        let socket = TcpStream::connect(&self.address).unwrap();
        let (socket, _) = tungstenite::client(format!("ws://{}/", self.address), socket).unwrap();
        (socket, expect_opened(&mut *self.transport))
    }
}

#[test]
fn messages_arrive_in_order_even_after_sender_is_dropped() {
    let mut room = TestRoom::open();
    let (mut guest, to_host, to_guest) = room.connect_guest();
    let messages = [0, 1, 65_536, 65_537, 3_000_000, 2]
        .map(|length| Vec::from_iter((0..length).map(|index| (index % 251) as u8)));
    for message in &messages {
        room.transport.send(to_guest, message.clone());
    }
    for message in messages {
        assert!(wait_for_event(&mut *guest) == TransportEvent::Received(to_host, message));
    }
    // These messages exceed the event queue's limit for one connection.
    for number in 0..2_000_u32 {
        guest.send(to_host, number.to_le_bytes().into());
    }
    drop(guest);
    for number in 0..2_000_u32 {
        let expected = TransportEvent::Received(to_guest, number.to_le_bytes().into());
        assert_eq!(wait_for_event(&mut *room.transport), expected);
    }
    assert_eq!(
        expect_closed(&mut *room.transport),
        "the connection was closed by the peer"
    );
}

#[test]
fn oversized_or_text_message_closes_connection() {
    let mut room = TestRoom::open();
    let (mut guest, to_host, to_guest) = room.connect_guest();
    let longest = vec![7; MAX_BYTES_TO_HOST];
    guest.send(to_host, longest.clone());
    guest.send(to_host, vec![7; MAX_BYTES_TO_HOST + 1]);
    assert!(wait_for_event(&mut *room.transport) == TransportEvent::Received(to_guest, longest));
    assert!(expect_closed(&mut *room.transport).contains("too long"));

    let (mut raw, _) = room.connect_raw_guest();
    raw.send(Message::text("hello")).unwrap();
    assert_eq!(
        expect_closed(&mut *room.transport),
        "protocol error: expected a binary message, received text"
    );
}

#[test]
fn stalled_reader_is_disconnected_without_blocking_others() {
    let mut room = TestRoom::open();
    let (_stalled_guest, to_stalled_guest) = room.connect_raw_guest();
    let (mut guest, to_host, to_guest) = room.connect_guest();
    room.transport.send(to_stalled_guest, vec![0; 40 << 20]);
    room.transport.send(to_guest, vec![1]);
    assert_eq!(
        wait_for_event(&mut *guest),
        TransportEvent::Received(to_host, vec![1])
    );
    room.transport.send(to_stalled_guest, vec![0; 60 << 20]);
    assert!(expect_closed(&mut *room.transport).contains("send queue overflow"));
}

#[test]
fn idle_connections_are_evicted_before_members() {
    let mut room = TestRoom::open();
    let (mut member, to_host, to_member) = room.connect_guest();
    room.transport.send(to_member, vec![1]);
    assert_eq!(
        wait_for_event(&mut *member),
        TransportEvent::Received(to_host, vec![1])
    );
    let connect = |_| TcpStream::connect(&room.address).unwrap();
    let mut idle = Vec::from_iter((0..MAX_CONNECTIONS + 20).map(connect));
    room.connect_guest();
    assert_eq!(idle[0].read(&mut [0]).unwrap(), 0);
    room.transport.send(to_member, vec![2]);
    assert_eq!(
        wait_for_event(&mut *member),
        TransportEvent::Received(to_host, vec![2])
    );
}

#[test]
fn plain_http_request_receives_status_426() {
    let mut room = TestRoom::open();
    let mut socket = TcpStream::connect(&room.address).unwrap();
    socket
        .write_all(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n")
        .unwrap();
    let mut response = String::new();
    socket.read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 426 "), "{response}");
    assert!(
        response.ends_with("luamino join INVITATION\n"),
        "{response}"
    );
    assert_eq!(room.transport.poll(), None);
}

#[test]
fn redirect_is_not_followed() {
    let mut room = TestRoom::open();
    let redirect_listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut guest = create_client(&format!(
        "ws://{}/",
        redirect_listener.local_addr().unwrap()
    ));
    guest.connect();
    let (mut socket, _) = redirect_listener.accept().unwrap();
    let response = format!(
        "HTTP/1.1 302 Found\r\nLocation: ws://{}/\r\n\r\n",
        room.address
    );
    socket.write_all(response.as_bytes()).unwrap();
    assert!(expect_closed(&mut *guest).contains("HTTP 302"));
    assert_eq!(room.transport.poll(), None);
}

#[test]
fn invalid_url_is_rejected_without_connecting() {
    for url in [
        "ws://a:99999/",
        "ws://a:/",
        "ws://a@b/",
        "ws://a@a/",
        "ws://:1/",
        "http://a/",
    ] {
        assert!(Endpoint::from_url(url).is_none(), "{url}");
    }
    assert_eq!(
        Endpoint::from_url("wss://[::1]/games/").unwrap().host,
        "::1"
    );
    let mut guest = create_client("nowhere");
    guest.connect();
    assert!(expect_closed(&mut *guest).contains("ws://HOST:PORT/"));
}
