//! Counts with one of the benchmarks' simple searches, to set its time beside the library's.
//!
//!     cargo run --release --example baseline textbook 15

#[path = "../benches/baselines/mod.rs"]
mod baselines;

const USAGE: &str = "usage: baseline textbook|symmetric|semi|super|torus|torus-semi N, with N from 4 to 31";

fn main() -> Result<(), &'static str> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [name, size] = arguments.as_slice() else { return Err(USAGE) };
    let (_, count) =
        baselines::BASELINES.into_iter().chain(baselines::VARIANTS).find(|(known, _)| known == name).ok_or(USAGE)?;
    let size = size.parse().ok().filter(|size| (4..=31).contains(size)).ok_or(USAGE)?;
    println!("{}", count(size));
    Ok(())
}
