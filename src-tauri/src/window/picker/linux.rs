//! The system's file pickers on Linux. Each blocks its caller, which must not be the main thread.

use std::env;
use std::path::PathBuf;
use std::sync::mpsc;

use gtk::prelude::*;
use gtk::{FileChooserAction, FileChooserNative, ResponseType, glib};
use tauri::WebviewWindow;

pub fn folder(parent: WebviewWindow) -> Option<PathBuf> {
    pick(parent, "Choose a folder", FileChooserAction::SelectFolder, None)
}

pub fn new_file(parent: WebviewWindow, name: &str) -> Option<PathBuf> {
    pick(parent, "Export the history", FileChooserAction::Save, Some(name.to_owned()))
}

fn pick(
    parent: WebviewWindow,
    title: &'static str,
    action: FileChooserAction,
    name: Option<String>,
) -> Option<PathBuf> {
    let (sender, picked) = mpsc::channel();
    glib::MainContext::default().spawn_from_within(move || async move {
        // A modal one would take every click in the app, those on a request's dialog too.
        let picker = FileChooserNative::new(Some(title), parent.gtk_window().ok().as_ref(), action, None, None);
        picker.set_do_overwrite_confirmation(true);
        if let Some(home) = env::home_dir() {
            picker.set_current_folder(home);
        }
        if let Some(name) = name {
            picker.set_current_name(&name);
        }
        let is_accepted = picker.run_future().await == ResponseType::Accept;
        let _ = sender.send(picker.filename().filter(|_| is_accepted));
    });
    picked.recv().ok().flatten()
}
