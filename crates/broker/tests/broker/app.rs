//! A real server on a temporary socket, with a clock and a human that the test moves by hand.

use std::pin::Pin;
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use sayso_broker::{Answer, Clock, Dialog, Presenter, Prompt, Server, Standing};
use sayso_config::Sources;
use sayso_model::{Outcome, Request};
use sayso_protocol::{Ask, Client, Decision, Home};
use sayso_store::{Entry, Filter, History};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::{oneshot, watch};
use uuid::Uuid;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// What the presenter was told to do, other than to count.
#[derive(Debug)]
pub enum Event {
    Shown(Box<Prompt>, Answer),
    Closed,
    Missed(String),
    Window,
}

struct Screen {
    events: mpsc::Sender<Event>,
    counts: mpsc::Sender<usize>,
    standing: Arc<Mutex<Standing>>,
}

impl Presenter for Screen {
    fn show(&self, prompt: Prompt, answer: Answer) -> Dialog {
        let events = self.events.clone();
        events.send(Event::Shown(Box::new(prompt), answer)).unwrap();
        Dialog::closed_by(move || drop(events.send(Event::Closed)))
    }

    fn waiting(&self, count: usize) {
        self.counts.send(count).unwrap();
    }

    fn missed(&self, request: &Request) {
        self.events.send(Event::Missed(request.command.clone())).unwrap();
    }

    fn standing(&self, standing: &Standing) {
        *self.standing.lock().unwrap() = standing.clone();
    }

    fn warn(&self, _: &str, _: &str) {}

    fn open_window(&self) {
        self.events.send(Event::Window).unwrap();
    }

    fn has_tray(&self) -> bool {
        false
    }
}

/// The time for deadlines, then the wall clock and the uptime.
struct HandClock(watch::Sender<Instant>, Mutex<(Timestamp, Duration)>);

impl Clock for HandClock {
    fn wall(&self) -> Timestamp {
        self.1.lock().unwrap().0
    }

    fn uptime(&self) -> Duration {
        self.1.lock().unwrap().1
    }

    fn now(&self) -> Instant {
        *self.0.borrow()
    }

    fn sleep_until(&self, deadline: Instant) -> Pin<Box<dyn Future<Output = ()> + Send>> {
        let mut time = self.0.subscribe();
        Box::pin(async move { drop(time.wait_for(|now| *now >= deadline).await) })
    }
}

pub struct App {
    pub home: Home,
    clock: Arc<HandClock>,
    events: mpsc::Receiver<Event>,
    counts: mpsc::Receiver<usize>,
    standing: Arc<Mutex<Standing>>,
    running: Mutex<Option<(oneshot::Sender<()>, JoinHandle<()>)>>,
}

pub fn runtime() -> Runtime {
    Builder::new_current_thread().enable_all().build().unwrap()
}

pub fn ask(command: &str, wait_s: u32) -> Ask {
    Ask {
        id: Uuid::new_v4(),
        request: Request::sample(command),
        wait_ms: wait_s * 1000,
        denied_since_prompt: false,
        route: None,
    }
}

impl App {
    pub fn start(folder: impl AsRef<std::path::Path>) -> Self {
        let (home, runtime) = (Home::at(folder.as_ref()), runtime());
        let server = runtime.block_on(Server::bind(&home)).unwrap();
        let organisation = home.path().join("organisation.toml");
        let sources = Sources { organisation, ..Sources::new(home.path(), &std::env::home_dir().unwrap()) };
        let (events, counts, (stop, stopped)) = (mpsc::channel(), mpsc::channel(), oneshot::channel());
        let clock = Arc::new(HandClock(watch::Sender::new(Instant::now()), Mutex::default()));
        let standing = Arc::<Mutex<Standing>>::default();
        let screen = Screen { events: events.0, counts: counts.0, standing: standing.clone() };
        let serving = server.serve(sources, Arc::new(screen), clock.clone(), stopped);
        let running = Mutex::new(Some((stop, thread::spawn(move || runtime.block_on(serving)))));
        Self { home, clock, events: events.1, counts: counts.1, standing, running }
    }

    pub fn stop(&self) {
        if let Some((stop, thread)) = self.running.lock().unwrap().take() {
            drop(stop);
            thread.join().unwrap();
        }
    }

    pub fn client(&self) -> Client {
        Client::connect(&self.home, Instant::now() + PATIENCE).unwrap()
    }

    /// Sends a request from a thread, and returns once it waits.
    pub fn hook(&self, ask: Ask) -> JoinHandle<Decision> {
        self.counts.try_iter().for_each(drop);
        let mut client = self.client();
        let hook = thread::spawn(move || client.ask(ask).unwrap());
        self.count();
        hook
    }

    pub fn count(&self) -> usize {
        self.counts.recv_timeout(PATIENCE).unwrap()
    }

    pub fn event(&self) -> Event {
        self.events.recv_timeout(PATIENCE).unwrap()
    }

    pub fn shown(&self) -> (Box<Prompt>, Answer) {
        let Event::Shown(prompt, answer) = self.event() else { panic!("no dialog was shown") };
        (prompt, answer)
    }

    pub fn is_quiet(&self) -> bool {
        self.events.try_recv().is_err()
    }

    pub fn advance(&self, seconds: u64) {
        self.clock.0.send_modify(|now| {
            self.shift(seconds.cast_signed(), seconds);
            *now += Duration::from_secs(seconds);
        });
    }

    /// Moves the wall clock and the uptime while every timer stands still, as a suspend or setting the clock does.
    pub fn shift(&self, wall_s: i64, uptime_s: u64) {
        let mut time = self.clock.1.lock().unwrap();
        *time = (time.0 + SignedDuration::from_secs(wall_s), time.1 + Duration::from_secs(uptime_s));
    }

    pub fn standing(&self) -> Standing {
        self.standing.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn until(&self, holds: impl Fn() -> bool) {
        let give_up = Instant::now() + PATIENCE;
        while !holds() {
            assert!(Instant::now() < give_up);
            thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn timers(&self) -> usize {
        self.clock.0.receiver_count()
    }

    /// The recorded outcomes, oldest first, with the seconds that each took.
    pub fn outcomes(&self) -> Vec<(Outcome, Option<u64>)> {
        let outcome = |entry| match entry {
            Entry::Call(_, ending) => Some((ending.outcome, ending.waited.map(|waited| waited.as_secs()))),
            _ => None,
        };
        self.entries().into_iter().filter_map(outcome).collect()
    }

    /// Everything that is recorded, oldest first. A covered call is followed by its grants' ids.
    pub fn history(&self) -> Vec<String> {
        let words = |entry| match entry {
            Entry::Call(_, ending) => {
                ending.grants.iter().fold(ending.outcome.to_string(), |words, grant| format!("{words} {grant}"))
            }
            Entry::Granted(_) => "granted".to_owned(),
            Entry::Ended(_, end, _) => end.to_string(),
        };
        self.entries().into_iter().map(words).collect()
    }

    fn entries(&self) -> Vec<Entry> {
        History::open(&self.home.history()).unwrap().last_entries(&Filter::default(), usize::MAX).unwrap().0
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.stop();
    }
}
