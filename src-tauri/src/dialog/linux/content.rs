//! Lays out a description as widgets.

use std::cell::Cell;

use gtk::prelude::*;
use gtk::{Align, Orientation, PolicyType, gdk_pixbuf::Pixbuf, glib};
use sayso_dialog::{Buttons, Description, Pane, Section, Style};

const WIDTH: i32 = 590;
/// What the style sheet's margins and a card's border take from the width.
const CARD_EDGES: i32 = 2 * (24 + 2);
const ICON_SIZE: i32 = 48;
/// The least that a card shrinks to on a small screen.
const MIN_CARD_HEIGHT: i32 = 64;
const MAX_PANE_HEIGHT: i32 = 132;
/// A pane up to this size is measured and fitted. A longer one is laid out as it scrolls into view.
const MEASURED_BYTES: usize = 1000;
/// More than fills a pane. GTK would lay out the rest while it waits for the window, and be late to draw it.
const FIRST_BYTES: usize = 20_000;

/// Everything between the title bar and the buttons. What does not fit in `max_height` scrolls.
pub fn build(description: &Description, icon: Option<&Pixbuf>, parent: &gtk::Box, max_height: i32) {
    let content = column(16, "content");
    content.set_width_request(WIDTH);
    // Widgets take their fonts from the window, so they can only be measured inside it.
    parent.add(&content);
    if let Some(banner) = description.banner {
        content.add(&text(banner, "banner"));
    }
    content.add(&header(description, icon));

    let sections = sections(&description.sections);
    let details = card(&sections, "Details");
    content.add(&details);
    let pane_height = MAX_PANE_HEIGHT.min(max_height / 6).max(MIN_CARD_HEIGHT);
    for pane in &description.panes {
        add_pane(&content, pane, pane_height);
    }

    if let Buttons::Offer(offer) = &description.buttons {
        let caption = text(&offer.caption, "quiet");
        caption.style_context().add_class("caption");
        content.add(&caption);
    }

    content.show_all();
    let others = content.preferred_height_for_width(WIDTH).1 - details.preferred_height().1;
    fit(&details, &sections, (max_height - others).max(MIN_CARD_HEIGHT));
}

/// A label that shows `text` as it is.
pub fn label(text: &str, class: &str) -> gtk::Label {
    let label = gtk::Label::builder().label(text).xalign(0.0).build();
    label.style_context().add_class(class);
    label
}

/// A label that wraps to the width it is given, and never widens the window.
fn text(text: &str, class: &str) -> gtk::Label {
    let label = label(text, class);
    label.set_line_wrap(true);
    label.set_line_wrap_mode(pango::WrapMode::WordChar);
    label.set_max_width_chars(1);
    label.set_hexpand(true);
    label.set_attributes(Some(&faithful(text)));
    label
}

/// Stops Pango from changing how a path or a command reads.
fn faithful(text: &str) -> pango::AttrList {
    let attributes = pango::AttrList::new();
    attributes.insert(pango::AttrInt::new_insert_hyphens(false));
    // Between Japanese arguments a space would take their font, in which it is too narrow to see.
    let after_other_script =
        (1..).zip(text.as_bytes().windows(2)).filter(|(_, pair)| matches!(pair, [0x80..=0xff, b' ']));
    for (index, _) in after_other_script {
        let mut own_font = pango::AttrInt::new_fallback(false);
        own_font.set_start_index(index);
        own_font.set_end_index(index + 1);
        attributes.insert(own_font);
    }
    attributes
}

fn column(spacing: i32, class: &str) -> gtk::Box {
    let column = gtk::Box::new(Orientation::Vertical, spacing);
    column.style_context().add_class(class);
    column
}

fn header(description: &Description, icon: Option<&Pixbuf>) -> gtk::Box {
    let words = gtk::Box::builder().orientation(Orientation::Vertical).spacing(3).valign(Align::Center).build();
    words.add(&text(&description.heading, "heading"));
    words.add(&text(&description.origin, "quiet"));

    let header = gtk::Box::new(Orientation::Horizontal, 16);
    if let Some(icon) = icon {
        header.add(&gtk::Image::builder().gicon(icon).pixel_size(ICON_SIZE).valign(Align::Start).build());
    }
    header.add(&words);
    header
}

fn sections(sections: &[Section]) -> gtk::Box {
    let list = gtk::Box::new(Orientation::Vertical, 0);
    let labels = gtk::SizeGroup::new(gtk::SizeGroupMode::Horizontal);
    for (index, section) in sections.iter().enumerate() {
        if index > 0 {
            list.add(&gtk::Separator::new(Orientation::Horizontal));
        }
        let rows = column(8, "section");
        if let Some(title) = &section.title {
            rows.add(&text(title, "subheading"));
        }
        for row in &section.rows {
            let class = match row.style {
                Style::Plain => "plain",
                Style::Code => "code",
                Style::Warning => "loss",
            };
            let (name, value) = (label(row.label, "quiet"), text(&row.text, class));
            // Selecting is for the pointer. Tab goes from card to card and on to the buttons.
            value.set_selectable(true);
            value.set_can_focus(false);
            name.set_mnemonic_widget(Some(&value));
            labels.add_widget(&name);

            let line = gtk::Box::builder().spacing(16).baseline_position(gtk::BaselinePosition::Top).build();
            for cell in [name, value] {
                cell.set_valign(Align::Baseline);
                line.add(&cell);
            }
            rows.add(&line);
        }
        list.add(&rows);
    }
    list
}

fn add_pane(content: &gtk::Box, pane: &Pane, max_height: i32) {
    let group = gtk::Box::new(Orientation::Vertical, 6);
    content.add(&group);
    group.add(&label(&pane.title, "subheading"));
    if pane.text.len() <= MEASURED_BYTES {
        let inside = column(0, "section");
        inside.add(&text(&pane.text, "code"));
        let card = card(&inside, &pane.title);
        group.add(&card);
        group.show_all();
        fit(&card, &inside, max_height);
    } else {
        let view = text_view(&pane.text);
        let card = card(&view, &pane.title);
        card.set_min_content_height(max_height);
        card.set_policy(PolicyType::Automatic, PolicyType::Always);
        group.add(&card);
    }
}

fn text_view(text: &str) -> gtk::TextView {
    let (first, rest) = text.split_at(text.floor_char_boundary(FIRST_BYTES));
    let buffer = gtk::TextBuffer::builder().text(first).build();
    buffer.place_cursor(&buffer.start_iter());
    // A text view cannot break a word without adding a hyphen, so a very long one scrolls sideways.
    let view = gtk::TextView::builder().buffer(&buffer).editable(false).wrap_mode(gtk::WrapMode::Word);
    let view = view.left_margin(14).right_margin(14).top_margin(10).bottom_margin(10).build();
    view.style_context().add_class("code");
    let rest = Cell::new(Some((buffer, rest.to_owned())));
    view.connect_draw(move |_, _| {
        if let Some((buffer, rest)) = rest.take() {
            glib::idle_add_local_once(move || buffer.insert(&mut buffer.end_iter(), &rest));
        }
        glib::Propagation::Proceed
    });
    view
}

/// A rounded frame that scrolls, with a scroll bar that stays in sight whenever there is more to read.
fn card(child: &impl IsA<gtk::Widget>, name: &str) -> gtk::ScrolledWindow {
    let card = gtk::ScrolledWindow::builder().hscrollbar_policy(PolicyType::External).overlay_scrolling(false).build();
    card.style_context().add_class("card");
    card.add(child);
    if let Some(accessible) = card.accessible() {
        accessible.set_name(name);
    }
    card
}

/// Makes `card` as high as `child` needs, up to `max_height`.
fn fit(card: &gtk::ScrolledWindow, child: &gtk::Box, max_height: i32) {
    let (_, height) = child.preferred_height_for_width(WIDTH - CARD_EDGES);
    card.set_min_content_height(height.min(max_height));
    if height <= max_height {
        // A scroll bar would narrow the text, wrap it further, and so justify itself.
        card.set_vscrollbar_policy(PolicyType::External);
    }
}
