//! One thread of each engine and kernel, the baselines, the variants, and listing. Every run checks its count.

mod baselines;

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use nqueens::published::Sequence;
use nqueens::{Board, Engine, Kernel, Options, Variant};

/// A size that every contender can do in about a second, so that all of them can be compared.
const COMMON_SIZE: usize = 15;

/// The split has barely begun to gain at the common size.
const SPLIT_SIZE: usize = 18;

/// For each of the variants' baselines, a size that takes it about a second at most.
const VARIANT_SIZES: [usize; 4] = [13, 16, 19, 15];

const LIST_SIZE: usize = 13;

fn bench(criterion: &mut Criterion, group: &str, name: &str, size: usize, count: impl Fn() -> u128) {
    bench_against(Sequence::Solutions, criterion, group, name, size, count);
}

fn bench_against(
    sequence: Sequence,
    criterion: &mut Criterion,
    group: &str,
    name: &str,
    size: usize,
    count: impl Fn() -> u128,
) {
    let mut group = criterion.benchmark_group(group);
    group.sampling_mode(SamplingMode::Flat).bench_function(BenchmarkId::new(name, size), |bencher| {
        bencher.iter(|| assert_eq!(Some(count()), sequence.value(size)));
    });
    group.finish();
}

fn engines(criterion: &mut Criterion) {
    for (engine, size) in [(Engine::Backtrack, COMMON_SIZE), (Engine::Split, COMMON_SIZE), (Engine::Split, SPLIT_SIZE)]
    {
        let board = Board::new(size).unwrap();
        for &kernel in Kernel::ALL.iter().filter(|kernel| kernel.is_supported()) {
            let options = Options::new().engine(engine).kernel(kernel).threads(1);
            bench(criterion, engine.name(), kernel.name(), size, || options.count(&board).unwrap().value());
        }
    }
}

fn baselines(criterion: &mut Criterion) {
    for (name, count) in baselines::BASELINES {
        bench(criterion, "baseline", name, COMMON_SIZE, || count(std::hint::black_box(COMMON_SIZE)).into());
    }
}

fn variants(criterion: &mut Criterion) {
    for ((name, textbook), size) in baselines::VARIANTS.into_iter().zip(VARIANT_SIZES) {
        let variant: Variant = name.parse().unwrap();
        let (sequence, board) = (Sequence::solutions_of(variant), Board::new(size).unwrap().with_variant(variant));
        let (group, options) = (format!("variant-{name}"), Options::new().engine(Engine::Backtrack).threads(1));
        bench_against(sequence, criterion, &group, "textbook", size, || textbook(std::hint::black_box(size)).into());
        bench_against(sequence, criterion, &group, "backtrack", size, || options.count(&board).unwrap().value());
    }
}

fn listing(criterion: &mut Criterion) {
    let board = Board::new(LIST_SIZE).unwrap();
    bench(criterion, "list", "iterator", LIST_SIZE, || nqueens::solutions(&board).count() as u128);
    bench(criterion, "list", "boards", LIST_SIZE, || nqueens::boards(LIST_SIZE).unwrap().len() as u128);
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_secs(1));
    targets = engines, baselines, variants, listing
}
criterion_main!(benches);
