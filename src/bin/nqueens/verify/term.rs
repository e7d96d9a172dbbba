//! How each published sequence is recomputed.

use nqueens::published::Sequence;
use nqueens::{Board, Engine, Options, Turn};

/// An engine that is not the best for a board still checks it, if it is expected to need no more core time than this.
const QUICK_SECONDS: f64 = 0.5;

/// One term of a sequence, as one engine computes it.
#[derive(Clone, Copy)]
pub struct Term {
    pub sequence: Sequence,
    pub size: usize,
    pub engine: Engine,
}

/// How far a sequence goes by default. All of them together take about ten seconds on two cores.
pub fn default_limit(sequence: Sequence) -> usize {
    match sequence {
        Sequence::ByFirstColumn => 17,
        Sequence::HalfTurn => 26,
        Sequence::QuarterTurn => 45,
        Sequence::ClassesOfTwo => 32,
        Sequence::Semi => 14,
        Sequence::Super | Sequence::SuperUnique | Sequence::TorusSemi => 17,
        _ => 19,
    }
}

/// The computations that check a term: one by each engine that can make it and is quick, and at least one. A
/// size that the sequence leaves out has none.
pub fn checks(sequence: Sequence, size: usize) -> anyhow::Result<Vec<Term>> {
    if sequence.row(size).is_none() {
        return Ok(Vec::new());
    }
    let board = match sequence {
        Sequence::FirstSolution => return Ok(vec![Term { sequence, size, engine: Engine::Backtrack }]),
        Sequence::HalfTurn | Sequence::ClassesOfFour => Board::symmetric(size, Turn::Half)?,
        Sequence::QuarterTurn | Sequence::ClassesOfTwo => Board::symmetric(size, Turn::Quarter)?,
        _ => Board::new(size)?.with_variant(sequence.variant()),
    };
    let (best, mut engines) = (Engine::best_for(&board), Engine::ALL.to_vec());
    engines.retain(|&engine| engine == best || engine.expected_seconds(&board) <= QUICK_SECONDS);
    Ok(engines.into_iter().map(|engine| Term { sequence, size, engine }).collect())
}

impl Term {
    /// The term's numbers, in the form of [`Sequence::row`].
    pub fn compute(self, options: &Options) -> anyhow::Result<Vec<u128>> {
        let Self { sequence, size, engine } = self;
        let options = options.clone().engine(engine);
        let symmetric = |turn| options.symmetric(size, turn).map(|count| count.value());
        let board = || Board::new(size).map(|board| board.with_variant(sequence.variant()));
        let number = match sequence {
            Sequence::Solutions | Sequence::Semi | Sequence::Super | Sequence::Torus | Sequence::TorusSemi => {
                options.count(&board()?)?.value()
            }
            Sequence::Unique | Sequence::SuperUnique => {
                options.classify_board(&board()?, options.count(&board()?)?.value())?.unique()
            }
            Sequence::ClassesOfEight => options.classes(size)?.value().of_eight(),
            Sequence::HalfTurn => symmetric(Turn::Half)?,
            Sequence::QuarterTurn => symmetric(Turn::Quarter)?,
            // These two need no Q(N), and so reach much further than `classes` would.
            Sequence::ClassesOfFour => (symmetric(Turn::Half)? - symmetric(Turn::Quarter)?) / 4,
            Sequence::ClassesOfTwo => symmetric(Turn::Quarter)?.div_ceil(2),
            Sequence::ByFirstColumn => return Ok(options.by_first_column(&Board::new(size)?)?.value()),
            Sequence::FirstSolution => return first_solution(size),
            _ => anyhow::bail!("this program cannot compute {sequence}"),
        };
        Ok(vec![number])
    }
}

fn first_solution(size: usize) -> anyhow::Result<Vec<u128>> {
    Ok(match nqueens::solutions(&Board::new(size)?).next() {
        Some(solution) => solution.columns().iter().map(|&column| u128::from(column) + 1).collect(),
        None => vec![0; size],
    })
}
