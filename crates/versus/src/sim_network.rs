//! An in-memory network that simulates latency, stalls and disconnections, for tests and benchmarks.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use crate::room::{ClientTransport, ConnectionId, Transport, TransportEvent};

const HOST_ENDPOINT: usize = 0;

/// The link between one guest and the host.
#[derive(Clone, Debug, Default)]
pub struct SimulatedLink {
    /// The one-way latency. A message never overtakes an earlier one.
    pub delay: Duration,
    /// Messages are held until this time, and none is lost.
    pub stalled_until: Duration,
    /// Connection attempts fail until this time.
    pub down_until: Duration,
    /// The total size of the messages sent in both directions.
    pub byte_count: usize,
}

struct OpenConnection {
    /// An index into `NetworkState::links`. The number of the guest's endpoint is this index plus one.
    link_index: usize,
    /// The arrival time of the last event sent to the host, and of the last event sent to the guest.
    last_arrival: [Duration; 2],
}

#[derive(Default)]
struct NetworkState {
    now: Duration,
    links: Vec<SimulatedLink>,
    connections: BTreeMap<ConnectionId, OpenConnection>,
    /// The events in transit, each with its connection, keyed by endpoint, arrival time and sequence number.
    events: BTreeMap<(usize, Duration, u64), (ConnectionId, TransportEvent)>,
    next_id: u64,
}

impl NetworkState {
    fn schedule_event(
        &mut self,
        endpoint: usize,
        time: Duration,
        connection: ConnectionId,
        event: TransportEvent,
    ) {
        self.next_id += 1;
        self.events
            .insert((endpoint, time, self.next_id), (connection, event));
    }

    fn transmit(&mut self, is_to_host: bool, connection: ConnectionId, event: TransportEvent) {
        let Some(open_connection) = self.connections.get_mut(&connection) else {
            return;
        };
        let link = &self.links[open_connection.link_index];
        let last_arrival = &mut open_connection.last_arrival[usize::from(!is_to_host)];
        *last_arrival = (self.now + link.delay)
            .max(link.stalled_until)
            .max(*last_arrival);
        let (endpoint, time) = (
            if is_to_host {
                HOST_ENDPOINT
            } else {
                open_connection.link_index + 1
            },
            *last_arrival,
        );
        self.schedule_event(endpoint, time, connection, event);
    }
}

/// A network of one host and any number of guests. Clones share the same state.
#[derive(Clone, Default)]
pub struct SimulatedNetwork(Rc<RefCell<NetworkState>>);

impl SimulatedNetwork {
    pub fn set_time(&self, now: Duration) {
        self.0.borrow_mut().now = now;
    }

    pub fn create_host_transport(&self) -> Box<dyn Transport> {
        Box::new(Endpoint {
            network: self.clone(),
            endpoint: HOST_ENDPOINT,
        })
    }

    /// Adds a link and returns the guest's end of it. Links are numbered from 0, in order of creation.
    pub fn create_client_transport(&self) -> Box<dyn ClientTransport> {
        let links = &mut self.0.borrow_mut().links;
        links.push(SimulatedLink::default());
        Box::new(Endpoint {
            network: self.clone(),
            endpoint: links.len(),
        })
    }

    /// Calls `access` with the link at `link_index`, and returns its result.
    pub fn with_link<T>(
        &self,
        link_index: usize,
        access: impl FnOnce(&mut SimulatedLink) -> T,
    ) -> T {
        access(&mut self.0.borrow_mut().links[link_index])
    }

    /// Closes the connections of a link, drops their messages in transit, and keeps the link down for `downtime`.
    pub fn disconnect_link(&self, link_index: usize, downtime: Duration) {
        let state = &mut *self.0.borrow_mut();
        state.links[link_index].down_until = state.now + downtime;
        let dropped = Vec::from_iter(state.connections.extract_if(.., |_, open_connection| {
            open_connection.link_index == link_index
        }));
        for (connection, _) in dropped {
            state.events.retain(|_, (other, _)| *other != connection);
            for endpoint in [HOST_ENDPOINT, link_index + 1] {
                state.schedule_event(
                    endpoint,
                    state.now,
                    connection,
                    TransportEvent::Closed(connection, "the link was disconnected".into()),
                );
            }
        }
    }
}

struct Endpoint {
    network: SimulatedNetwork,
    endpoint: usize,
}

impl Transport for Endpoint {
    fn poll(&mut self) -> Option<TransportEvent> {
        let state = &mut *self.network.0.borrow_mut();
        let arrived = (self.endpoint, Duration::ZERO, 0)..=(self.endpoint, state.now, u64::MAX);
        let (_, (_, event)) = state.events.extract_if(arrived, |_, _| true).next()?;
        Some(event)
    }

    fn send(&mut self, connection: ConnectionId, message: Vec<u8>) {
        let state = &mut *self.network.0.borrow_mut();
        if let Some(open_connection) = state.connections.get(&connection) {
            state.links[open_connection.link_index].byte_count += message.len();
        }
        state.transmit(
            self.endpoint != HOST_ENDPOINT,
            connection,
            TransportEvent::Received(connection, message),
        );
    }

    fn close(&mut self, connection: ConnectionId) {
        let state = &mut *self.network.0.borrow_mut();
        state.transmit(
            self.endpoint != HOST_ENDPOINT,
            connection,
            TransportEvent::Closed(connection, "the connection was closed".into()),
        );
        state.connections.remove(&connection);
    }
}

impl ClientTransport for Endpoint {
    fn connect(&mut self) -> ConnectionId {
        let state = &mut *self.network.0.borrow_mut();
        state.next_id += 1;
        let (connection, link_index) = (state.next_id, self.endpoint - 1);
        if state.now < state.links[link_index].down_until {
            state.schedule_event(
                self.endpoint,
                state.now,
                connection,
                TransportEvent::Closed(connection, "the link is down".into()),
            );
        } else {
            state.connections.insert(
                connection,
                OpenConnection {
                    link_index,
                    last_arrival: Default::default(),
                },
            );
            state.transmit(
                true,
                connection,
                TransportEvent::Opened(connection, format!("line {link_index}")),
            );
            state.transmit(
                false,
                connection,
                TransportEvent::Opened(connection, "host".into()),
            );
        }
        connection
    }
}
