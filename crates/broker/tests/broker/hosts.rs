//! A host's socket says who is asking, and allows nothing that concerns another machine.

use std::io::{Read, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};
use std::{fs, thread};

use sayso_broker::Choice;
use sayso_consent::directive::Misread;
use sayso_consent::{Grant, Question, Source, Terms};
use sayso_model::{Class, GrantLimits, Outcome, Request};
use sayso_protocol::{
    Ask, Chosen, Client, Decision, Error, Granting, Home, Host, HostKind, Message, PULSE, Record, encode,
};
use uuid::Uuid;

use crate::app::{App, Event, ask};
use crate::consent::{exports, inside, start};

/// A machine that asks: the desktop itself, or a host whose link is a symbolic one.
struct Machine {
    home: Home,
    host: Option<Host>,
}

fn host(kind: HostKind, name: &str) -> Host {
    Host { kind, name: name.to_owned().try_into().unwrap() }
}

impl Machine {
    fn desktop(app: &App) -> Self {
        Self { home: app.home.clone(), host: None }
    }

    fn linked(app: &App, kind: HostKind, name: &str) -> Self {
        let host = host(kind, name);
        app.home.create_host(&host).unwrap();
        app.client().tell(&Message::Listen(host.clone())).unwrap();
        let home = Home::at(app.home.path().join(host.to_string()));
        home.create_links().unwrap();
        symlink(app.home.host_address(&host).unwrap().path(), home.links().join("link")).unwrap();
        Self { home, host: Some(host) }
    }

    /// The desktop, two hosts, and a container that is named as one of those is.
    fn all(app: &App) -> [Self; 4] {
        let ssh = |name| Self::linked(app, HostKind::Ssh, name);
        [Self::desktop(app), ssh("devbox"), ssh("gpu"), Self::linked(app, HostKind::Container, "devbox")]
    }

    fn name(&self) -> Option<String> {
        self.host.as_ref().map(Host::to_string)
    }

    fn connect(&self) -> Result<Client, Error> {
        let deadline = Instant::now() + Duration::from_secs(60);
        match self.host {
            None => Client::connect(&self.home, deadline),
            Some(_) => Client::through_link(&self.home, "link", deadline),
        }
    }

    fn client(&self) -> Client {
        self.connect().unwrap()
    }

    fn socket(&self) -> UnixStream {
        UnixStream::connect(self.home.links().join("link")).unwrap()
    }

    /// Asks, expects a dialog, and returns what it showed.
    fn is_asked(&self, app: &App, ask: Ask, choice: Choice) -> (Question, Decision) {
        let mut client = self.client();
        let hook = thread::spawn(move || client.ask(ask).unwrap());
        (app.click(choice), hook.join().unwrap())
    }

    fn is_covered(&self, ask: Ask) -> bool {
        matches!(self.client().ask(ask).unwrap(), Decision::Consented(_))
    }

    fn grant(&self, app: &App, terms: Terms) -> Grant {
        let mut client = self.client();
        let proposing = thread::spawn(move || client.propose_from_window(terms, 60_000).unwrap());
        app.click(Choice::Approve);
        let Granting::Granted(mut grants) = proposing.join().unwrap() else { panic!("nothing was granted") };
        grants.remove(0)
    }

    fn hosts_of(&self, message: Message) -> Vec<Option<String>> {
        self.client().grants(&message).unwrap().into_iter().map(|grant| grant.terms.host).collect()
    }
}

fn record(id: Uuid, outcome: Outcome) -> Message {
    Message::Record(Box::new(Record { id, request: Request::sample("rm a"), outcome, detail: None, waited_ms: 3000 }))
}

#[test]
fn the_socket_names_the_host_whatever_the_client_claims() {
    let (app, _folder) = start();
    let names = [None, Some("devbox"), Some("gpu"), Some("container devbox")];
    for (machine, name) in Machine::all(&app).iter().zip(names) {
        for claim in [None, Some("gpu".to_owned())] {
            let mut ask = inside();
            ask.request.host = claim;
            ask.request.actions[0].target = "~/shop on this computer".into();
            let (Question::Call(shown, Some(offer)), _) = machine.is_asked(&app, ask, Choice::Approve) else {
                panic!()
            };
            assert_eq!((shown.host.as_deref(), offer.host.as_deref()), (name, name));
            assert_eq!(shown.actions[0].target, format!("~/shop on {}", name.unwrap_or("this computer")));
        }
    }
}

#[test]
fn a_host_proposes_grants_only_for_itself_and_never_as_the_window() {
    let (app, _folder) = start();
    let [desktop, devbox, ..] = Machine::all(&app);
    for claim in [None, Some("gpu".to_owned())] {
        let grant = devbox.grant(&app, Terms { host: claim, holder: None, ..exports() });
        assert_eq!((grant.terms.host, grant.source), (devbox.name(), Source::Terminal));
    }
    let mixed = vec![exports(), Terms { host: devbox.name(), ..exports() }];
    assert!(matches!(desktop.client().propose(mixed, 60_000).unwrap(), Granting::Refused(Decision::Unavailable(_))));
}

#[test]
fn a_grant_covers_the_same_session_and_path_on_no_other_machine() {
    let (app, _folder) = start();
    let machines = Machine::all(&app);
    for holder in &machines {
        holder.grant(&app, exports());
        holder.grant(&app, Terms { holder: None, ..exports() });
        assert!(holder.is_covered(inside()));
        for other in machines.iter().filter(|other| other.host != holder.host) {
            assert_eq!(other.is_asked(&app, inside(), Choice::Approve).1, Decision::Approved);
        }
        assert_eq!(holder.hosts_of(Message::Revoke(Chosen::All)).len(), 2);
    }
}

#[test]
fn a_host_lists_revokes_and_ends_only_its_own() {
    let (app, _folder) = start();
    let machines = Machine::all(&app);
    let grants = machines.each_ref().map(|machine| machine.grant(&app, exports()));
    let [desktop, devbox, gpu, container] = &machines;
    let Request { agent, session, .. } = Request::sample("");

    assert_eq!(devbox.hosts_of(Message::ListGrants), [devbox.name()]);
    assert_eq!(desktop.hosts_of(Message::ListGrants), machines.each_ref().map(Machine::name));
    for others in [Chosen::Id(grants[0].short_id()), Chosen::Id(grants[2].short_id()), Chosen::OfHost("gpu".into())] {
        assert_eq!(devbox.hosts_of(Message::Revoke(others)), []);
    }
    let open = Chosen::OpenTo { agent: agent.clone(), session: session.clone() };
    assert_eq!(desktop.hosts_of(Message::Revoke(open)), [None]);
    assert_eq!(devbox.hosts_of(Message::Revoke(Chosen::All)), [devbox.name()]);
    for machine in [desktop, gpu] {
        machine.client().tell(&Message::SessionEnded { agent: agent.clone(), session: session.clone() }).unwrap();
    }
    assert_eq!(desktop.hosts_of(Message::ListGrants), [container.name()]);
}

#[test]
fn a_host_can_send_nothing_else() {
    let (app, _folder) = start();
    let devbox = Machine::linked(&app, HostKind::Ssh, "devbox");
    let misread = Misread { problem: "it is so".into(), corrected: "sayso allow delete".into() };
    let listen = Message::Listen(host(HostKind::Ssh, "gpu"));
    let answers = [Outcome::Approved, Outcome::Consented, Outcome::Denied].map(|said| record(Uuid::new_v4(), said));
    let others = [
        Message::OpenWindow,
        Message::ProposeRule(Uuid::nil()),
        Message::ProposeDisconnect("Codex".into()),
        Message::OfferRetry(Uuid::nil()),
        Message::Correct(misread),
        listen,
    ];
    for message in others.into_iter().chain(answers) {
        assert!(matches!(devbox.client().tell(&message), Err(Error::Rejected(_))), "{message:?}");
    }
    assert!(app.is_quiet() && app.outcomes().is_empty());
}

#[test]
fn a_hosts_limits_hold_for_its_grants_and_for_no_others() {
    let (app, _folder) = start();
    let machines = Machine::all(&app);
    let [desktop, devbox, gpu, _] = &machines;
    let brief = GrantLimits { longest: Some(Duration::from_secs(60)), never: Vec::new() };
    devbox.client().limited_by(brief).grants(&Message::ListGrants).unwrap();
    let lengths = machines
        .each_ref()
        .map(|machine| desktop.grant(&app, Terms { host: machine.name(), ..exports() }).terms.duration.as_secs());
    assert_eq!(lengths, [600, 60, 600, 600]);

    let never = || devbox.client().limited_by(GrantLimits { longest: None, never: vec![Class::Delete] });
    let mut client = never();
    let hook = thread::spawn(move || client.ask(inside()).unwrap());
    assert!(matches!(app.click(Choice::Deny), Question::Call(_, None)));
    assert_eq!(hook.join().unwrap(), Decision::Denied);
    assert!(matches!(never().propose(vec![exports()], 60_000).unwrap(), Granting::Refused(Decision::Unavailable(_))));
    assert!(desktop.is_covered(inside()) && gpu.is_covered(inside()));
}

#[test]
fn a_denial_stands_on_its_own_machine_alone() {
    let (app, _folder) = start();
    let [desktop, devbox, gpu, _] = Machine::all(&app);
    let again = || Ask { denied_since_prompt: true, ..inside() };
    assert_eq!(devbox.is_asked(&app, inside(), Choice::Deny).1, Decision::Denied);
    assert_eq!(desktop.is_asked(&app, again(), Choice::Approve).1, Decision::Approved);
    assert_eq!(gpu.is_asked(&app, inside(), Choice::Approve).1, Decision::Approved);
    assert_eq!(devbox.client().ask(again()).unwrap(), Decision::DeniedBefore);
}

#[test]
fn a_call_that_a_host_gave_up_on_is_missed_and_retried_there_alone() {
    let (app, _folder) = start();
    let [desktop, devbox, gpu, _] = Machine::all(&app);
    let (asked, mut hook) = (inside(), devbox.socket());
    hook.write_all(&encode(&Message::Ask(Box::new(asked.clone()))).unwrap()).unwrap();
    let _open = app.shown();
    devbox.client().tell(&record(asked.id, Outcome::TimedOut)).unwrap();
    drop(hook);
    assert!(matches!([app.event(), app.event()], [Event::Closed, Event::Missed(_)]));
    assert_eq!(app.outcomes(), [(Outcome::TimedOut, Some(3))]);

    let Request { agent, session, .. } = asked.request;
    gpu.client().tell(&Message::SessionEnded { agent, session }).unwrap();
    let missed = app.standing().missed.remove(0);
    assert_eq!(missed.host, devbox.name());
    desktop.client().tell(&Message::OfferRetry(missed.id)).unwrap();
    app.click(Choice::Approve);
    app.until(|| !app.standing().grants.is_empty());
    for other in [desktop, gpu] {
        assert_eq!(other.is_asked(&app, inside(), Choice::Approve).1, Decision::Approved);
    }
    assert!(devbox.is_covered(inside()));
}

#[test]
fn no_choice_of_id_reaches_another_machines_row() {
    let (app, _folder) = start();
    let [desktop, devbox, gpu, _] = Machine::all(&app);
    let asked = ask("rm a", 60);
    let hook = app.hook(asked.clone());
    let (_, answer) = app.shown();
    gpu.client().tell(&record(asked.id, Outcome::Forbidden)).unwrap();
    answer.give(Choice::Approve);
    assert_eq!(hook.join().unwrap(), Decision::Approved);
    assert!(matches!(app.event(), Event::Closed));

    assert_eq!(devbox.is_asked(&app, asked.clone(), Choice::Approve).1, Decision::Approved);
    assert!(matches!(devbox.client().ask(asked.clone()).unwrap(), Decision::Unavailable(_)));
    assert!(matches!(desktop.client().tell(&record(Uuid::new_v4(), Outcome::Forbidden)), Err(Error::Rejected(_))));
    let outcomes: Vec<Outcome> = app.outcomes().into_iter().map(|(outcome, _)| outcome).collect();
    assert_eq!(outcomes, [Outcome::Forbidden, Outcome::Approved, Outcome::Approved]);
}

#[test]
fn a_waiting_host_hears_a_pulse_each_second_and_an_idle_one_costs_no_timer() {
    let (app, _folder) = start();
    let devbox = Machine::linked(&app, HostKind::Ssh, "devbox");
    app.until(|| app.timers() == 0);
    let mut hook = devbox.socket();
    hook.write_all(&encode(&Message::Ask(Box::new(inside()))).unwrap()).unwrap();
    let _open = app.shown();
    for _ in 0..3 {
        let mut heard = [0];
        hook.read_exact(&mut heard).unwrap();
        assert_eq!(&heard, PULSE);
        app.advance(1);
    }
}

#[test]
fn a_host_is_listened_for_after_a_restart_and_until_its_folder_goes() {
    let (app, folder) = start();
    let shop = Machine::linked(&app, HostKind::Container, "shop");
    let host = shop.host.clone().unwrap();
    app.stop();
    assert!(matches!(shop.connect(), Err(Error::NotRunning)));

    let app = App::start(&folder);
    app.until(|| shop.connect().is_ok());
    let mounted = app.home.host_folder(&host);
    let modes = [mounted.parent().unwrap(), &mounted, &mounted.join("sayso.sock")]
        .map(|path| path.metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes, [0o700, 0o755, 0o666]);

    // A mount would still lead to the socket.
    fs::rename(mounted.join("sayso.sock"), shop.home.links().join("link")).unwrap();
    fs::remove_dir(mounted).unwrap();
    app.client().tell(&Message::Listen(host)).unwrap();
    app.until(|| matches!(shop.connect(), Err(Error::NotRunning)));
}
