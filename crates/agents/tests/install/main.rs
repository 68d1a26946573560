//! Each agent's settings: installing keeps them, uninstalling gives them back, and what weakens Sayso is seen.
#![cfg(test)]

mod editing;
mod layouts;
mod placing;
mod running;
mod user;
