//! Queues requests, puts them to the human one at a time, keeps the grants, and records how each ends.
//!
//! [`Server::bind`] makes this process the user's one app, and [`Server::serve`] answers hooks through the
//! [`Presenter`] and the [`Clock`] that it is handed. While nothing waits and no grant is live, no timer runs,
//! but for one that follows up the last write to the history.

mod calls;
mod clock;
mod connection;
mod desk;
mod grants;
mod hosts;
mod ledger;
mod limits;
mod origin;
#[cfg_attr(unix, path = "os/unix.rs")]
#[cfg_attr(windows, path = "os/windows.rs")]
mod os;
mod presenter;
mod queue;
mod recent;
mod recorder;
mod rules;
mod sameness;
mod server;
mod twins;

pub use clock::{Clock, SystemClock};
pub use presenter::{Answer, Dialog, Presenter, Prompt, Standing};
pub use sayso_consent::Choice;
pub use server::{BindError, Server};
