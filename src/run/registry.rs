//! The one place that turns a plan's name and a problem into a plan.

use crate::backtrack::{self, BACKTRACK_1, HALF_TURN_1, OrbitPlan, PrefixPlan, QUARTER_TURN_1, TIGHTEST_1};
use crate::plan::Work;
use crate::problem::{Problem, Turn};
use crate::split::{
    self, Bands, HalfTurnPlan, QuarterTurnPlan, Rectangles, SPLIT_1, SPLIT_HALF_TURN_1, SPLIT_QUARTER_TURN_1,
    SPLIT_SEMI_1, SPLIT_TRANSPOSED_1,
};
use crate::terms::{Engine, Variant};

/// A plan that journals can name. An entry is never changed or removed.
struct Released {
    name: &'static str,
    engine: Engine,
    is_for: fn(&Problem) -> bool,
    make: fn(&Problem) -> Box<dyn Work>,
    /// Roughly how long one core takes. It may be tuned, but is the same on every machine.
    seconds: fn(&Problem) -> f64,
}

/// Older releases read only the older plans, so a later one has to save this factor, and these seconds besides.
const LEAST_GAIN: (f64, f64) = (1.5, 0.05);

/// Of those that an engine has for one problem, the oldest comes first.
const PLANS: &[Released] = &[
    Released {
        name: SPLIT_1,
        engine: Engine::Split,
        is_for: Problem::is_ordinary,
        make: |problem| Box::new(Bands::new(problem)),
        seconds: split::expected_seconds,
    },
    Released {
        name: SPLIT_TRANSPOSED_1,
        engine: Engine::Split,
        is_for: can_be_turned,
        make: |problem| Box::new(Bands::transposed(problem)),
        seconds: |problem| split::expected_seconds(&problem.transposed()),
    },
    Released {
        name: SPLIT_SEMI_1,
        engine: Engine::Split,
        is_for: Rectangles::is_for,
        make: |problem| Box::new(Rectangles::new(problem)),
        seconds: split::semi_seconds,
    },
    Released {
        name: BACKTRACK_1,
        engine: Engine::Backtrack,
        is_for: Problem::is_ordinary,
        make: prefixes,
        seconds: backtrack::expected_seconds,
    },
    Released {
        name: TIGHTEST_1,
        engine: Engine::Backtrack,
        is_for: can_be_turned,
        make: |problem| Box::new(PrefixPlan::tightest_first(problem)),
        seconds: backtrack::tightest_first_seconds,
    },
    Released {
        name: HALF_TURN_1,
        engine: Engine::Backtrack,
        is_for: |problem| is_symmetric(problem, Turn::Half),
        make: |problem| Box::new(OrbitPlan::new(problem.size(), Turn::Half)),
        seconds: |problem| OrbitPlan::expected_seconds(problem.size(), Turn::Half),
    },
    Released {
        name: SPLIT_HALF_TURN_1,
        engine: Engine::Split,
        is_for: |problem| is_symmetric(problem, Turn::Half),
        make: |problem| Box::new(HalfTurnPlan::new(problem.size())),
        seconds: |problem| HalfTurnPlan::expected_seconds(problem.size()),
    },
    Released {
        name: QUARTER_TURN_1,
        engine: Engine::Backtrack,
        is_for: |problem| is_symmetric(problem, Turn::Quarter),
        make: |problem| Box::new(OrbitPlan::new(problem.size(), Turn::Quarter)),
        seconds: |problem| OrbitPlan::expected_seconds(problem.size(), Turn::Quarter),
    },
    Released {
        name: SPLIT_QUARTER_TURN_1,
        engine: Engine::Split,
        is_for: |problem| is_symmetric(problem, Turn::Quarter),
        make: |problem| Box::new(QuarterTurnPlan::new(problem.size())),
        seconds: |problem| QuarterTurnPlan::expected_seconds(problem.size()),
    },
    variant_prefixes(Variant::Semi, |problem| is_all_of(problem, Variant::Semi)),
    variant_prefixes(Variant::Super, |problem| is_all_of(problem, Variant::Super)),
    variant_prefixes(Variant::Torus, |problem| is_all_of(problem, Variant::Torus)),
    variant_prefixes(Variant::TorusSemi, |problem| is_all_of(problem, Variant::TorusSemi)),
];

const fn variant_prefixes(variant: Variant, is_for: fn(&Problem) -> bool) -> Released {
    let name = backtrack::plan_name(variant);
    Released { name, engine: Engine::Backtrack, is_for, make: prefixes, seconds: backtrack::expected_seconds }
}

/// Whether a problem is about all the solutions of this variant.
fn is_all_of(problem: &Problem, variant: Variant) -> bool {
    problem.variant() == variant && problem.turn().is_none()
}

fn prefixes(problem: &Problem) -> Box<dyn Work> {
    Box::new(PrefixPlan::new(problem))
}

fn is_symmetric(problem: &Problem, turn: Turn) -> bool {
    problem.variant() == Variant::Queens && problem.turn() == Some(turn)
}

/// Whether a board may differ from its turns and reflections, which have as many solutions.
fn can_be_turned(problem: &Problem) -> bool {
    problem.is_ordinary() && !problem.is_unconstrained()
}

fn find(problem: &Problem, is_wanted: impl Fn(&Released) -> bool) -> Option<&'static Released> {
    PLANS.iter().find(|plan| is_wanted(plan) && (plan.is_for)(problem))
}

/// The plan with this name for a problem, and its engine, if there is one.
pub(crate) fn named_plan(name: &str, problem: &Problem) -> Option<(Engine, Box<dyn Work>)> {
    find(problem, |plan| plan.name == name).map(|plan| (plan.engine, (plan.make)(problem)))
}

/// Whether an engine has a plan for a problem.
pub(crate) fn counts(engine: Engine, problem: &Problem) -> bool {
    plans_of(engine, problem).next().is_some()
}

/// The plan with which an engine begins a problem that it [`counts`]. The choice is the same on every machine.
pub(crate) fn chosen_plan(engine: Engine, problem: &Problem) -> Box<dyn Work> {
    let mut plans = plans_of(engine, problem);
    let only = plans.next().filter(|_| plans.next().is_none());
    (only.unwrap_or_else(|| quickest(engine, problem).0).make)(problem)
}

/// Roughly how long one core takes for that plan, or infinity if there is none.
pub(crate) fn expected_seconds(engine: Engine, problem: &Problem) -> f64 {
    if counts(engine, problem) { quickest(engine, problem).1 } else { f64::INFINITY }
}

fn plans_of(engine: Engine, problem: &Problem) -> impl Iterator<Item = &'static Released> {
    PLANS.iter().filter(move |plan| plan.engine == engine && (plan.is_for)(problem))
}

fn quickest(engine: Engine, problem: &Problem) -> (&'static Released, f64) {
    let timed = |plan: &'static Released| (plan, (plan.seconds)(problem));
    let mut plans = plans_of(engine, problem);
    let oldest = timed(plans.next().expect("the engine has a plan for the problem"));
    plans.fold(oldest, |best, plan| {
        let to_beat = (best.1 - LEAST_GAIN.1) / LEAST_GAIN.0;
        (to_beat > 0.0).then(|| timed(plan)).filter(|later| later.1 < to_beat).unwrap_or(best)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_finds_its_own_plan_and_only_for_its_own_problems() {
        let problems = [Problem::free(8), Problem::symmetric(8, Turn::Half), Problem::symmetric(8, Turn::Quarter)];
        let variants = Variant::ALL[1..].iter().map(|&variant| Problem::free(8).unwrap().with_variant(variant));
        let problems = Vec::from_iter(problems.map(Result::unwrap).into_iter().chain(variants));
        let constrained = Problem::from_allowed(&[1, 7, 7]).unwrap();
        for released in PLANS {
            let is_for_constraints = [SPLIT_TRANSPOSED_1, TIGHTEST_1].contains(&released.name);
            let problems = problems.iter().chain(is_for_constraints.then_some(&constrained));
            let found = problems.filter_map(|problem| named_plan(released.name, problem));
            let found = Vec::from_iter(found.map(|(engine, plan)| (engine, plan.name())));
            assert_eq!(found, [(released.engine, released.name)]);
        }
        assert!(named_plan("split-99", &problems[0]).is_none());
    }
}
