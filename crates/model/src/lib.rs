//! The words that every part of Sayso shares: tool call, action, class, request and outcome.

mod action;
mod among;
mod call;
mod class;
mod counted;
mod demo;
mod extent;
#[cfg(feature = "file")]
mod file;
mod limits;
#[cfg(feature = "file")]
#[cfg_attr(unix, path = "os/unix.rs")]
#[cfg_attr(windows, path = "os/windows.rs")]
mod os;
mod outcome;
mod program;
mod redact;
mod replace;
mod request;
#[cfg(any(test, feature = "sample"))]
mod sample;
mod secrets;
mod visible;
#[cfg(feature = "yaml")]
pub mod yaml;

pub use action::{Action, Effect, Loss, THIS_COMPUTER, Verdict};
pub use among::among;
pub use call::{Dialect, Operation, ToolCall};
pub use class::Class;
pub use counted::counted;
pub use extent::{Extent, Move};
#[cfg(feature = "file")]
pub use file::{is_read_only, replace_file, replace_program};
pub use limits::GrantLimits;
pub use outcome::Outcome;
pub use program::{bare_command, command};
pub use redact::letters;
pub use request::Request;
pub use secrets::{holds_secret, mask_secrets, split_login};
pub use visible::{clip, is_hidden, visible, visible_json, with_tilde};
