//! Keeps keys from the dialog until the human has turned to it.
//!
//! Some desktops hand every new window the keyboard. Shift+Tab and Enter, meant for the terminal, would then approve.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use gtk::glib::{self, Propagation};
use gtk::prelude::*;
use sayso_dialog::WAKE_DELAY;

use super::x11::FocusWatch;

const TITLE: &str = "Sayso";
const HINT: &str = "For keys, click here or switch away and back";

pub struct Keys {
    /// The title bar's text, which explains a key that was ignored.
    title: gtk::Label,
    are_admitted: Cell<bool>,
}

impl Keys {
    /// Call it before anything else listens to the window's keys.
    pub fn guard(window: &gtk::Window, title: gtk::Label) -> Rc<Self> {
        title.set_text(TITLE);
        let keys = Rc::new(Self { title, are_admitted: false.into() });
        let is_turned_to = if window.display().backend().is_x11() { late_focus(window) } else { second_focus() };
        window.connect_focus_in_event({
            let keys = Rc::clone(&keys);
            move |_, _| {
                if is_turned_to() {
                    keys.admit();
                }
                Propagation::Proceed
            }
        });
        window.connect_key_press_event({
            let keys = Rc::clone(&keys);
            move |_, _| {
                if keys.are_admitted.get() {
                    return Propagation::Proceed;
                }
                keys.title.set_text(HINT);
                Propagation::Stop
            }
        });
        keys
    }

    /// From now on, keys work as in any window.
    pub fn admit(&self) {
        self.are_admitted.set(true);
        self.title.set_text(TITLE);
    }
}

/// Asked each time that GTK reports the focus, it says whether that was the human's doing.
type FocusTest = Box<dyn Fn() -> bool>;

/// On X11, the focus must come to a dialog that has been in sight for a moment.
fn late_focus(window: &gtk::Window) -> FocusTest {
    let watch = Rc::new(OnceCell::new());
    window.connect_map_event({
        let watch = Rc::clone(&watch);
        move |window, _| {
            let (window, watch) = (window.clone(), Rc::clone(&watch));
            glib::timeout_add_local_once(WAKE_DELAY, move || _ = watch.get_or_init(|| FocusWatch::start(&window)));
            Propagation::Proceed
        }
    });
    Box::new(move || watch.get().and_then(Option::as_ref).is_some_and(FocusWatch::has_come))
}

/// Wayland does not say when a window has come into sight, so there the first focus proves nothing.
fn second_focus() -> FocusTest {
    let had_focus = Cell::new(false);
    Box::new(move || had_focus.replace(true))
}
