//! Prints a whole log on several threads. Each reads and words its own share, since freeing another thread's entries
//! would cost as much as that saves.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::iter;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use anyhow::Result;
use sayso_store::{Batch, Error, Filter, Format, History};

use super::printer::Printer;

/// More would only wait for standard output.
const MOST_THREADS: usize = 4;
/// How many batches a thread is handed at once. Waking it for each would cost more than it saves.
const SHARE: usize = 6;

type Share = Vec<Result<Batch, Error>>;
/// A share's text, as far as it could be read.
type Worded = (Vec<u8>, Result<(), Error>);

/// Returns whether there was any entry.
pub fn print(history: &History, filter: &Filter, format: Option<Format>) -> Result<bool> {
    let (mut batches, mut first) = (history.batches(filter), Vec::new());
    while first.is_empty()
        && let Some(batch) = batches.next()
    {
        let fault = batch.and_then(|batch| history.read(&batch, filter, |entry| first.push(Ok(entry)))).err();
        first.extend(fault.map(Err));
    }
    let has_any = !first.is_empty();
    Printer::new(format)?.print(first)?;

    let shares = iter::from_fn(|| Some(Share::from_iter(batches.by_ref().take(SHARE))).filter(|it| !it.is_empty()));
    let count = thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    thread::scope(|scope| {
        let (mut threads, mut awaited) = (Vec::new(), VecDeque::new());
        for (share, turn) in shares.zip((0..count).cycle()) {
            if turn == threads.len() {
                let (own, (sender, jobs)) = (history.another()?, mpsc::channel::<(Share, mpsc::Sender<Worded>)>());
                let work =
                    move || jobs.iter().try_for_each(|(share, done)| done.send(word(&own, share, filter, format)));
                thread::Builder::new().spawn_scoped(scope, work)?;
                threads.push(sender);
            }
            let (done, worded) = mpsc::channel();
            // A thread that has ended shows when its answer is awaited.
            let _ = threads.get(turn).map(|thread| thread.send((share, done)));
            awaited.push_back(worded);
            awaited.drain(..awaited.len().saturating_sub(2 * count)).try_for_each(write)?;
        }
        awaited.into_iter().try_for_each(write).map(|()| has_any)
    })
}

fn word(history: &History, share: Share, filter: &Filter, format: Option<Format>) -> Worded {
    let mut text = Vec::new();
    let mut printer = Printer::resume(format, &mut text);
    // Memory takes whatever is written.
    let read = share.into_iter().try_for_each(|batch| history.read(&batch?, filter, |entry| _ = printer.write(&entry)));
    drop(printer);
    (text, read)
}

fn write(worded: Receiver<Worded>) -> Result<()> {
    let (text, ending) = worded.recv()?;
    io::stdout().write_all(&text)?;
    Ok(ending?)
}
