//! Watches a long count, and gives it up after two seconds.
//!
//!     cargo run --release --example progress

use std::time::Duration;

use nqueens::{Board, Cancel, Error, Options};

fn main() -> Result<(), Error> {
    let cancel = Cancel::new();
    let options = Options::new().cancel(cancel.clone()).on_progress(move |progress| {
        println!("{:.2}% after {:.1?}", 100.0 * progress.fraction(), progress.elapsed());
        if progress.elapsed() > Duration::from_secs(2) {
            cancel.cancel();
        }
    });
    match options.count(&Board::new(22)?) {
        Ok(count) => println!("Q(22) = {}", count.value()),
        Err(Error::Cancelled) => println!("gave up"),
        Err(error) => return Err(error),
    }
    Ok(())
}
