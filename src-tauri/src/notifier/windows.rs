//! Notifications on Windows: toasts.

use sayso_dialog::Notice;
use windows::UI::Notifications::{ToastNotification, ToastNotificationManager, ToastNotifier, ToastTemplateType};
use windows::core::{HSTRING, Result};
use windows_registry::CURRENT_USER;

/// The identifier in `tauri.conf.json`, which the installer gives to the shortcut in the Start menu.
const APP_ID: &str = "app.sayso.desktop";

/// A toast on the desktop. Dropping it leaves it there.
pub struct Posted(ToastNotifier, ToastNotification);

impl Posted {
    /// It may block.
    pub fn new(notice: &Notice) -> Option<Self> {
        Self::post(notice).ok()
    }

    fn post(notice: &Notice) -> Result<Self> {
        // Windows drops the toasts of an app that it has no name for, as one that no installer has put there.
        CURRENT_USER
            .create(format!(r"Software\Classes\AppUserModelId\{APP_ID}"))?
            .set_string("DisplayName", "Sayso")?;
        let content = ToastNotificationManager::GetTemplateContent(ToastTemplateType::ToastText02)?;
        let slots = content.GetElementsByTagName(&"text".into())?;
        for (index, text) in (0..).zip([&notice.title, &notice.body]) {
            // A text node is never read as markup.
            slots.Item(index)?.AppendChild(&content.CreateTextNode(&HSTRING::from(text))?)?;
        }
        let notifier = ToastNotificationManager::CreateToastNotifierWithId(&APP_ID.into())?;
        let toast = ToastNotification::CreateToastNotification(&content)?;
        notifier.Show(&toast)?;
        Ok(Self(notifier, toast))
    }

    /// The system keeps it, whatever restarts.
    pub fn is_lost(&self) -> bool {
        false
    }

    pub fn withdraw(self) {
        let _ = self.0.Hide(&self.1);
    }
}
