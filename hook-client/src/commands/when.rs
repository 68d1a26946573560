//! Times as people type them: `2d`, `yesterday`, `2027-01-02`.

use jiff::civil::{Date, DateTime, Time};
use jiff::{Span, Timestamp, ZonedDateTime};

const EXPECTED: &str = "expected `today`, `yesterday`, an age such as `90m`, `2d` or `1mo`, a time such as `14:30`, \
                        or a date such as `2027-01-31` or `2027-01-31 14:30`";

/// For `--since`: a day means its start.
pub fn since(text: &str) -> Result<Timestamp, &'static str> {
    read(text, &ZonedDateTime::now(), Ok).ok_or(EXPECTED)
}

/// For `--until`: a day means its end.
pub fn until(text: &str) -> Result<Timestamp, &'static str> {
    read(text, &ZonedDateTime::now(), Date::tomorrow).ok_or(EXPECTED)
}

/// A whole day is read as the start of the day that `edge` makes of it.
fn read(text: &str, now: &ZonedDateTime, edge: fn(Date) -> Result<Date, jiff::Error>) -> Option<Timestamp> {
    let local = |time: DateTime| Some(time.to_zoned_datetime(now.time_zone().clone()).ok()?.timestamp());
    let day = |date| local(edge(date).ok()?.into());
    let text = text.trim().to_lowercase().replace('/', "-");
    match text.as_str() {
        "now" => Some(now.timestamp()),
        "today" => day(now.date()),
        "yesterday" => day(now.date().yesterday().ok()?),
        text => {
            // `01/02/27` is a different day in each country, and not one in the year 1.
            let date = Date::strptime("%Y-%m-%d", text).ok().filter(|date| date.year() >= 1000);
            date.and_then(day)
                .or_else(|| local(now.date().to_datetime(Time::strptime("%H:%M", text).ok()?)))
                .or_else(|| text.parse().ok())
                .or_else(|| local(text.parse().ok()?))
                .or_else(|| Some(now.checked_sub(text.parse::<Span>().ok()?.abs()).ok()?.timestamp()))
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;

    use super::*;

    #[test]
    fn days_are_local_and_ages_follow_the_calendar() {
        // Summer time began the day before.
        let zone = TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap();
        let now = "2027-03-15T16:00Z".parse::<Timestamp>().unwrap().to_zoned_datetime(zone);
        for (text, since, until) in [
            ("now", "03-15T16:00", None),
            ("Today", "03-15T04:00", Some("03-16T04:00")),
            ("yesterday", "03-14T05:00", Some("03-15T04:00")),
            ("2027-01-31", "01-31T05:00", Some("02-01T05:00")),
            (" 2027/1/31 ", "01-31T05:00", Some("02-01T05:00")),
            ("2027-01-31 14:30", "01-31T19:30", None),
            ("2027-01-31T14:30:00+09:00", "01-31T05:30", None),
            ("2027-01-31T14:30:00Z", "01-31T14:30", None),
            ("9:30", "03-15T13:30", None),
            ("90m", "03-15T14:30", None),
            ("2d", "03-13T17:00", None),
            ("2 days ago", "03-13T17:00", None),
            ("1mo", "02-15T17:00", None),
        ] {
            let utc = |time| Some(format!("2027-{time}Z").parse().unwrap());
            assert_eq!(read(text, &now, Ok), utc(since), "{text}");
            assert_eq!(read(text, &now, Date::tomorrow), utc(until.unwrap_or(since)), "{text}");
        }
        for text in ["", "2", "2027", "soon", "2027-02-30", "01/02/27", "31-01-2027", "99999y", "25:00"] {
            assert_eq!(read(text, &now, Ok), None, "{text}");
        }
    }
}
