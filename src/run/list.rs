//! Listing on many threads, in order.
//!
//! The threads take turns to cut stretches off the board. The calling thread only collects them, in the same order, so no
//! solution waits for the search beyond it. Only a few are in flight, so a slow consumer holds the search back, and memory
//! stays bounded.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};

use super::options::Options;
use super::scheduler::{StopOnDrop, TICK, fit, pool};
use crate::backtrack::{Lister, Solutions, Walk};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::Memory;
use crate::problem::Solution;

/// One batch for a thread to work on, and enough ahead of it that a long batch at the front idles nobody.
const BATCHES_PER_THREAD: usize = 4;

/// A batch of about this many solutions repays its hand-over, and its text still fits in the cache.
const BATCH_SOLUTIONS: usize = 1024;

/// Where solutions are rare, a batch ends after this many steps of the walk.
const MAX_STEPS: usize = 256;

/// What a thread's batches are allowed, with their text.
const THREAD_BYTES: u64 = 16 << 20;

impl Options {
    /// Finds the rest of `solutions` on many threads, in batches, and keeps their order.
    ///
    /// `prepare` gets each batch on the thread that found it: the place for costly work, such as formatting. `consume`
    /// gets the results in order, on the calling thread. It can break to stop the search at once, and its value is then
    /// returned. However slow it is, only a few batches a thread are held.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use nqueens::{Board, Options, solutions};
    ///
    /// let board = Board::new(20)?;
    /// let first = Options::new().list(solutions(&board), |batch| batch[0], ControlFlow::Break)?;
    /// assert_eq!(first.break_value(), solutions(&board).next());
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn list<T: Send, B>(
        &self,
        solutions: Solutions,
        prepare: impl Fn(Vec<Solution>) -> T + Sync,
        mut consume: impl FnMut(T) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let isa = self.isa()?;
        let (threads, _) = fit(self, 0, Memory::exactly(THREAD_BYTES), self.chosen_threads()?)?;
        let Solutions { ready, walk, lister } = solutions;
        let prepare = &|batch: Vec<Solution>| (!batch.is_empty()).then(|| prepare(batch));
        let mut next = prepare(ready.collect());
        let mut idle = Vec::from_iter((0..threads * BATCHES_PER_THREAD).map(|_| lister.fork(isa)));
        let (mut in_flight, mut steps, stop) = (VecDeque::new(), 1, &Cancel::new());
        let mut is_all_cut = false;

        // Whichever thread cuts a stretch takes the oldest sender with it, which keeps the order.
        let (queue, senders) = mpsc::channel();
        let uncut = &Mutex::new((walk, senders));
        let cut = &|lister: &mut Lister, steps| {
            let (walk, senders) = &mut *uncut.lock().ok()?;
            Some((senders.recv().ok()?, lister.cut(walk, steps, stop).ok()?, walk.is_over()))
        };
        let list = &|mut lister: Lister, mut stretch: Walk, is_last, steps, sender: SyncSender<_>| {
            // Nobody is waiting if the listing has stopped.
            if let Ok(batch) = lister.list(&mut stretch, steps, stop) {
                let _ = sender.send((lister, stretch, is_last, resized(steps, batch.len()), prepare(batch)));
            }
        };

        pool(threads)?.in_place_scope(|scope| {
            let _stop_on_exit = StopOnDrop(stop);
            loop {
                // 1. Hand over the batch that came last.
                self.cancel.check()?;
                if let Some(stop @ ControlFlow::Break(_)) = next.take().map(&mut consume) {
                    return Ok(stop);
                }
                // 2. Set each idle lister to cut a stretch and list it.
                while !is_all_cut && let Some(mut lister) = idle.pop() {
                    let (sender, receiver) = mpsc::sync_channel(1);
                    queue.send(sender).expect("the queue outlives the scope");
                    in_flight.push_back(receiver);
                    scope.spawn(move |_| {
                        if let Some((sender, stretch, is_last)) = cut(&mut lister, steps) {
                            list(lister, stretch, is_last, steps, sender);
                        }
                    });
                }
                // 3. Wait for the oldest batch. What is left of its stretch stays at the front.
                match in_flight.front().map(|receiver| receiver.recv_timeout(TICK)) {
                    Some(Ok((lister, rest, is_last, later_steps, prepared))) => {
                        in_flight.pop_front();
                        if rest.is_over() {
                            idle.push(lister);
                        } else {
                            let (sender, receiver) = mpsc::sync_channel(1);
                            in_flight.push_front(receiver);
                            scope.spawn(move |_| list(lister, rest, is_last, steps, sender));
                        }
                        (steps, next, is_all_cut) = (later_steps, prepared, is_last);
                    }
                    Some(Err(RecvTimeoutError::Timeout)) => {}
                    // A batch is lost only to a panic in `prepare`, which the scope passes on.
                    None | Some(Err(RecvTimeoutError::Disconnected)) => return Ok(ControlFlow::Continue(())),
                }
            }
        })
    }
}

/// The steps for a later batch, from what a batch of `steps` found. They grow slowly, since rich regions come in runs.
fn resized(steps: usize, found: usize) -> usize {
    (steps * BATCH_SOLUTIONS / found.max(1)).clamp(1, MAX_STEPS.min(2 * steps))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::time::Duration;

    use super::*;
    use crate::{Board, Error, solutions, unique_solutions};

    fn listed(options: &Options, solutions: Solutions) -> Result<Vec<Solution>> {
        let mut all = Vec::new();
        let keep = |batch| {
            all.extend(batch);
            ControlFlow::<()>::Continue(())
        };
        options.list(solutions, |batch| batch, keep).map(|_| all)
    }

    #[test]
    fn any_number_of_threads_keeps_the_order() {
        let board = Board::new(14).unwrap();
        let expected = Vec::from_iter(solutions(&board));
        assert!(expected.len() == 365_596 && expected.is_sorted_by(|a, b| a < b));
        for threads in [1, 2, 7] {
            let options = Options::new().threads(threads);
            assert_eq!(listed(&options, solutions(&board)).unwrap(), expected);
            assert!(
                listed(&options, unique_solutions(14).unwrap()).unwrap().into_iter().eq(unique_solutions(14).unwrap())
            );
        }
    }

    #[test]
    fn a_region_with_more_solutions_than_a_batch_keeps_the_order() {
        let mut board = Board::new(14).unwrap();
        (6..14).for_each(|file| board.block(crate::Square::new(file, 0)).unwrap());
        let expected = Vec::from_iter(solutions(&Board::new(14).unwrap()).filter(|found| found.columns()[13] < 6));
        let mut rest = solutions(&board);
        assert_eq!(rest.next(), Some(expected[0]));
        assert!(listed(&Options::new().threads(3), rest).unwrap() == expected[1..]);
    }

    #[test]
    fn a_started_iterator_goes_on_where_it_was() {
        let board = Board::new(13).unwrap();
        let mut rest = solutions(&board);
        rest.nth(4);
        assert!(listed(&Options::new(), rest).unwrap().into_iter().eq(solutions(&board).skip(5)));
    }

    #[test]
    fn a_slow_consumer_holds_the_search_back() {
        let prepared = AtomicUsize::new(0);
        let count = |_| prepared.fetch_add(1, Ordering::Relaxed);
        let stall = |_| {
            std::thread::sleep(Duration::from_millis(100));
            ControlFlow::Break(())
        };
        assert!(Options::new().threads(2).list(solutions(&Board::new(18).unwrap()), count, stall).unwrap().is_break());
        assert!(prepared.into_inner() <= 2 * BATCHES_PER_THREAD);
    }

    #[test]
    fn a_listing_can_be_cancelled() {
        let cancel = Cancel::new();
        let options = Options::new().cancel(cancel.clone());
        let endless = solutions(&Board::new(24).unwrap());
        let outcome = options.list(endless, |_| cancel.cancel(), ControlFlow::<()>::Continue);
        assert!(matches!(outcome, Err(Error::Cancelled)));
    }

    #[test]
    fn a_budget_too_small_for_one_thread_is_refused() {
        let outcome = listed(&Options::new().memory(1000), solutions(&Board::new(8).unwrap()));
        assert!(matches!(outcome, Err(Error::Memory { budget: 1000, .. })));
    }
}
