//! Counts in one call, and then on each engine, checking both against the published value.
//!
//!     cargo run --release --example count

use nqueens::published::Sequence;
use nqueens::{Board, Engine, Error, Options};

fn main() -> Result<(), Error> {
    println!("Q(8) = {}", nqueens::count(8)?);

    let board = Board::new(16)?;
    for &engine in Engine::ALL {
        let count = Options::new().engine(engine).count(&board)?;
        assert_eq!(Some(count.value()), Sequence::Solutions.value(16));
        println!("Q(16) = {} by {engine} on {} in {:.1?}", count.value(), count.kernel(), count.elapsed());
    }

    let classes = Options::new().classes(12)?.value();
    println!("Q(12) = {}, or {} up to symmetry", classes.solutions(), classes.unique());
    Ok(())
}
