//! Notifications on macOS, through the notification centre.
#![allow(unsafe_code, reason = "the centre's delegate is a subclass")]

use std::sync::mpsc;

use block2::{DynBlock, RcBlock};
use objc2::rc::{Retained, autoreleasepool};
use objc2::runtime::{Bool, ProtocolObject};
use objc2::{AnyThread, define_class, msg_send};
use objc2_foundation::{NSArray, NSBundle, NSError, NSObject, NSObjectProtocol, NSString, NSUUID};
use objc2_user_notifications::{
    UNAuthorizationOptions, UNMutableNotificationContent, UNNotification, UNNotificationPresentationOptions,
    UNNotificationRequest, UNUserNotificationCenter, UNUserNotificationCenterDelegate,
};
use sayso_dialog::Notice;

define_class!(
    /// Without it, nothing would show while Sayso's window is in front.
    // SAFETY: `NSObject` may be subclassed, and this has no `Drop`.
    #[unsafe(super(NSObject))]
    struct Delegate;

    // SAFETY: `NSObject` implements it.
    unsafe impl NSObjectProtocol for Delegate {}

    // SAFETY: the signature is the protocol's.
    unsafe impl UNUserNotificationCenterDelegate for Delegate {
        #[unsafe(method(userNotificationCenter:willPresentNotification:withCompletionHandler:))]
        fn will_present(
            &self,
            _: &UNUserNotificationCenter,
            _: &UNNotification,
            show: &DynBlock<dyn Fn(UNNotificationPresentationOptions)>,
        ) {
            show.call((UNNotificationPresentationOptions::Banner | UNNotificationPresentationOptions::List,));
        }
    }
);

thread_local! {
    /// The centre's pointer to it is weak, and the notifier's thread lasts as long as the app.
    // SAFETY: this is `NSObject`'s initialiser.
    static DELEGATE: Retained<Delegate> = unsafe { msg_send![super(Delegate::alloc().set_ivars(())), init] };
}

/// A notification on the desktop. Dropping it leaves it there.
pub struct Posted {
    centre: Retained<UNUserNotificationCenter>,
    id: Retained<NSString>,
}

impl Posted {
    /// It may block: the first time, until the user has said whether Sayso may notify.
    pub fn new(notice: &Notice) -> Option<Self> {
        autoreleasepool(|_| {
            let centre = centre().filter(|centre| is_allowed(centre))?;
            DELEGATE.with(|delegate| centre.setDelegate(Some(ProtocolObject::from_ref(&**delegate))));
            let (id, content) = (NSUUID::new().UUIDString(), UNMutableNotificationContent::new());
            content.setTitle(&NSString::from_str(&notice.title));
            content.setBody(&NSString::from_str(&notice.body));
            let request = UNNotificationRequest::requestWithIdentifier_content_trigger(&id, &content, None);
            centre.addNotificationRequest_withCompletionHandler(&request, None);
            Some(Self { centre, id })
        })
    }

    /// The system keeps it, whatever restarts.
    pub fn is_lost(&self) -> bool {
        false
    }

    pub fn withdraw(self) {
        autoreleasepool(|_| {
            self.centre.removeDeliveredNotificationsWithIdentifiers(&NSArray::from_slice(&[&*self.id]));
        });
    }
}

/// A program outside an app bundle has none, and is ended by an exception if it asks.
fn centre() -> Option<Retained<UNUserNotificationCenter>> {
    let bundle = NSBundle::mainBundle();
    let is_app = bundle.bundlePath().to_string().ends_with(".app") && bundle.bundleIdentifier().is_some();
    is_app.then(UNUserNotificationCenter::currentNotificationCenter)
}

fn is_allowed(centre: &UNUserNotificationCenter) -> bool {
    let (sender, answer) = mpsc::channel();
    let tell = RcBlock::new(move |is_allowed: Bool, _: *mut NSError| {
        let _ = sender.send(is_allowed.as_bool());
    });
    centre.requestAuthorizationWithOptions_completionHandler(UNAuthorizationOptions::Alert, &tell);
    drop(tell);
    answer.recv().unwrap_or(false)
}
