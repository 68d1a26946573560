//! Where dialogs go on this desktop, so that they are on top and leave the keyboard where it is.
//!
//! An ordinary Wayland window can ask for neither. sway hides it behind a full-screen window, and GNOME hands it the
//! keyboard.

use gdkx11::X11Window;
use gtk::gdk;
use gtk::glib::Propagation;
use gtk::prelude::*;

use super::layer::LayerShell;
use super::{sight, x11};

#[derive(Clone)]
pub struct Stage {
    pub screen: gdk::Screen,
    kind: Kind,
}

/// The best first.
#[derive(Clone, Copy)]
enum Kind {
    Layer(LayerShell),
    /// On Wayland it is a second connection, to XWayland, which the app's window does not use.
    X11,
    PlainWayland,
}

impl Stage {
    /// Nothing unless GTK has a display.
    pub fn find() -> Option<Self> {
        let own = gdk::Display::default()?;
        let (display, kind) = if !own.backend().is_wayland() {
            (own, Kind::X11)
        } else if let Some(shell) = LayerShell::load() {
            (own, Kind::Layer(shell))
        } else if let Some(xwayland) = x11::open_xwayland() {
            (xwayland, Kind::X11)
        } else {
            (own, Kind::PlainWayland)
        };
        Some(Self { screen: display.default_screen(), kind })
    }

    /// A window that asks to be on top, on every workspace, and without the keyboard.
    pub fn window(&self) -> gtk::Window {
        let window = gtk::Window::builder()
            .screen(&self.screen)
            .type_hint(gdk::WindowTypeHint::Dialog)
            .window_position(gtk::WindowPosition::Center)
            .resizable(false)
            .focus_on_map(false)
            .build();
        window.set_keep_above(true);
        window.stick();
        if let Kind::X11 = self.kind {
            window.connect_realize(|window| _ = x11::stay_over_full_screen(window));
        }
        if let Kind::Layer(shell) = self.kind {
            shell.overlay(&window);
            // No other window can take the keyboard from a layer, so it goes back when the pointer leaves.
            window.connect_leave_notify_event(move |window, crossing| {
                if sight::crosses_edge(crossing) {
                    shell.hold_keyboard(window, false);
                }
                Propagation::Proceed
            });
        }
        window
    }

    /// Does for a layer what a click does for any other window.
    pub fn focus_clicked(&self, window: &gtk::Window) {
        if let Kind::Layer(shell) = self.kind {
            shell.hold_keyboard(window, true);
        }
    }

    /// Brings the window to the human, with the keyboard.
    pub fn raise(&self, window: &gtk::Window) {
        match self.kind {
            Kind::Layer(shell) => shell.hold_keyboard(window, true),
            // A request that is older than the last key press would be refused.
            Kind::X11 => {
                if let Some(surface) = window.window().and_downcast::<X11Window>() {
                    window.present_with_time(gdkx11::x11_get_server_time(&surface));
                }
            }
            // Only a new window comes to the front without the compositor's leave.
            Kind::PlainWayland => {
                window.hide();
                window.show();
            }
        }
    }
}
