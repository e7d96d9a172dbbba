//! Solves Franz Nauck's puzzle of 1850: complete a chessboard that has queens on b4 and d5.
//!
//!     cargo run --release --example puzzle

use nqueens::{Board, Error, Options};

fn main() -> Result<(), Error> {
    let mut board = Board::new(8)?;
    board.place("b4".parse()?)?;
    board.place("d5".parse()?)?;

    println!("{} solutions", Options::new().count(&board)?.value());
    for solution in nqueens::solutions(&board) {
        println!("\n{solution}");
    }
    Ok(())
}
