//! Receives problems from the browser extension Competitive Companion.
//!
//! The extension posts one JSON message for each problem to `http://localhost:PORT/`, on all of its
//! ports at once. It waits half a second by default, and ignores the response.

mod message;
mod request;
mod server;

pub use message::{Batch, Message};
pub use request::Refusal;
pub use server::Server;

/// The ports to which the extension sends JSON without being set up. Each is also some other
/// tool's.
pub const PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];
