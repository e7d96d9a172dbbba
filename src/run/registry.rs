//! The one place that turns a plan's name and a problem into a plan.

use crate::backtrack::{BACKTRACK_1, HALF_TURN_1, PrefixPlan, QUARTER_TURN_1};
use crate::plan::Work;
use crate::problem::{Problem, Turn};
use crate::split::{Bands, SPLIT_1};
use crate::terms::Engine;

/// A plan that journals can name. An entry is never changed or removed.
struct Released {
    name: &'static str,
    engine: Engine,
    is_for: fn(&Problem) -> bool,
    make: fn(&Problem) -> Box<dyn Work>,
}

/// Of those that an engine has for one problem, the newest comes first.
const PLANS: &[Released] = &[
    Released {
        name: SPLIT_1,
        engine: Engine::Split,
        is_for: |problem| problem.turn().is_none(),
        make: |problem| Box::new(Bands::new(problem)),
    },
    Released {
        name: BACKTRACK_1,
        engine: Engine::Backtrack,
        is_for: |problem| problem.turn().is_none(),
        make: prefixes,
    },
    Released {
        name: HALF_TURN_1,
        engine: Engine::Backtrack,
        is_for: |problem| problem.turn() == Some(Turn::Half),
        make: prefixes,
    },
    Released {
        name: QUARTER_TURN_1,
        engine: Engine::Backtrack,
        is_for: |problem| problem.turn() == Some(Turn::Quarter),
        make: prefixes,
    },
];

fn prefixes(problem: &Problem) -> Box<dyn Work> {
    Box::new(PrefixPlan::new(problem))
}

fn find(problem: &Problem, is_wanted: impl Fn(&Released) -> bool) -> Option<&'static Released> {
    PLANS.iter().find(|plan| is_wanted(plan) && (plan.is_for)(problem))
}

/// The plan with this name for a problem, and its engine, if there is one.
pub(crate) fn named_plan(name: &str, problem: &Problem) -> Option<(Engine, Box<dyn Work>)> {
    find(problem, |plan| plan.name == name).map(|plan| (plan.engine, (plan.make)(problem)))
}

/// An engine's newest plan for a problem that it counts.
pub(crate) fn newest_plan(engine: Engine, problem: &Problem) -> Box<dyn Work> {
    (find(problem, |plan| plan.engine == engine).expect("the engine has a plan for the problem").make)(problem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_finds_its_own_plan_and_only_for_its_own_problems() {
        let problems = [Problem::free(8), Problem::symmetric(8, Turn::Half), Problem::symmetric(8, Turn::Quarter)];
        let problems = problems.map(Result::unwrap);
        for released in PLANS {
            let found = problems.iter().filter_map(|problem| named_plan(released.name, problem));
            let found = Vec::from_iter(found.map(|(engine, plan)| (engine, plan.name())));
            assert_eq!(found, [(released.engine, released.name)]);
        }
        assert!(named_plan("split-99", &problems[0]).is_none());
    }
}
