//! The plans that journals can name, and the choice among them.

use super::options::Options;
use crate::backtrack::{self, BACKTRACK_1, HALF_TURN_1, OrbitPlan, PrefixPlan, QUARTER_TURN_1, TIGHTEST_1};
use crate::error::{Error, Result};
use crate::plan::Work;
use crate::problem::{Board, Problem, Turn};
use crate::split::{
    self, Bands, HalfTurnPlan, Halves, QuarterTurnPlan, Rectangles, SPLIT_1, SPLIT_2, SPLIT_HALF_TURN_1,
    SPLIT_QUARTER_TURN_1, SPLIT_SEMI_1, SPLIT_TRANSPOSED_1,
};
use crate::types::{Device, Engine, Variant};

/// A plan that journals can name. An entry is never changed or removed.
pub(crate) struct Released {
    pub name: &'static str,
    pub engine: Engine,
    is_for: fn(&Problem) -> bool,
    pub make: fn(&Problem) -> Box<dyn Work>,
    /// Roughly how long one core takes. It may be tuned, but is the same on every machine.
    pub seconds: fn(&Problem) -> f64,
}

/// A count of fewer seconds takes the first plan that is so quick, since a guess at another's time can take milliseconds.
const QUICK_ENOUGH: f64 = 0.05;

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
        name: SPLIT_2,
        engine: Engine::Split,
        is_for: |problem| problem.is_ordinary() && problem.is_unconstrained(),
        make: |problem| Box::new(Halves::new(problem)),
        seconds: split::seconds_by_halves,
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
        is_for: |problem| is_of(problem, Variant::Queens, Some(Turn::Half)),
        make: |problem| Box::new(OrbitPlan::new(problem.size(), Turn::Half)),
        seconds: |problem| OrbitPlan::expected_seconds(problem.size(), Turn::Half),
    },
    Released {
        name: SPLIT_HALF_TURN_1,
        engine: Engine::Split,
        is_for: |problem| is_of(problem, Variant::Queens, Some(Turn::Half)),
        make: |problem| Box::new(HalfTurnPlan::new(problem.size())),
        seconds: |problem| HalfTurnPlan::expected_seconds(problem.size()),
    },
    Released {
        name: QUARTER_TURN_1,
        engine: Engine::Backtrack,
        is_for: |problem| is_of(problem, Variant::Queens, Some(Turn::Quarter)),
        make: |problem| Box::new(OrbitPlan::new(problem.size(), Turn::Quarter)),
        seconds: |problem| OrbitPlan::expected_seconds(problem.size(), Turn::Quarter),
    },
    Released {
        name: SPLIT_QUARTER_TURN_1,
        engine: Engine::Split,
        is_for: |problem| is_of(problem, Variant::Queens, Some(Turn::Quarter)),
        make: |problem| Box::new(QuarterTurnPlan::new(problem.size())),
        seconds: |problem| QuarterTurnPlan::expected_seconds(problem.size()),
    },
    variant_prefixes(Variant::Semi, |problem| is_of(problem, Variant::Semi, None)),
    variant_prefixes(Variant::Super, |problem| is_of(problem, Variant::Super, None)),
    variant_prefixes(Variant::Torus, |problem| is_of(problem, Variant::Torus, None)),
    variant_prefixes(Variant::TorusSemi, |problem| is_of(problem, Variant::TorusSemi, None)),
];

const fn variant_prefixes(variant: Variant, is_for: fn(&Problem) -> bool) -> Released {
    let name = backtrack::plan_name(variant);
    Released { name, engine: Engine::Backtrack, is_for, make: prefixes, seconds: backtrack::expected_seconds }
}

/// Whether a problem is about this variant's solutions that a turn leaves unchanged, or with no turn about them all.
fn is_of(problem: &Problem, variant: Variant, turn: Option<Turn>) -> bool {
    problem.variant() == variant && problem.turn() == turn
}

fn prefixes(problem: &Problem) -> Box<dyn Work> {
    Box::new(PrefixPlan::new(problem))
}

/// Whether a board may differ from its turns and reflections, which have as many solutions.
fn can_be_turned(problem: &Problem) -> bool {
    problem.is_ordinary() && !problem.is_unconstrained()
}

/// The plan with this name, if it is for this problem.
pub(crate) fn named_plan(name: &str, problem: &Problem) -> Option<&'static Released> {
    PLANS.iter().find(|plan| plan.name == name && (plan.is_for)(problem))
}

fn plans_of(engine: Engine, problem: &Problem) -> impl Iterator<Item = &'static Released> {
    PLANS.iter().filter(move |plan| plan.engine == engine && (plan.is_for)(problem))
}

/// The quickest plan that an engine has for a problem, and its seconds.
fn quickest(engine: Engine, problem: &Problem) -> Option<(&'static Released, f64)> {
    let mut best = None;
    for plan in plans_of(engine, problem) {
        let seconds = (plan.seconds)(problem);
        best = best.filter(|&(_, least)| least <= seconds).or(Some((plan, seconds)));
        if seconds < QUICK_ENOUGH {
            break;
        }
    }
    best
}

impl Engine {
    /// The engine that is expected to count this board soonest. The choice is the same on every machine.
    pub fn best_for(board: &Board) -> Self {
        // Folding wins wherever a count takes any time at all.
        if board.turn().is_some() { Self::Split } else { Self::best_for_all(std::slice::from_ref(board)) }
    }

    /// The one engine that is expected to count all these boards soonest.
    pub(super) fn best_for_all(boards: &[Board]) -> Self {
        let is_split = Self::Split.seconds_for_all(boards) < Self::Backtrack.seconds_for_all(boards);
        if is_split { Self::Split } else { Self::Backtrack }
    }

    pub(super) fn seconds_for_all(self, boards: &[Board]) -> f64 {
        boards.iter().map(|board| self.expected_seconds(board)).sum()
    }

    /// A quick guess at the seconds that one typical core needs for this board, good enough to compare amounts of work.
    /// [`Options::estimate`] measures the real time. It is infinite for a variant that the engine cannot count.
    pub fn expected_seconds(self, board: &Board) -> f64 {
        quickest(self, board.problem()).map_or(f64::INFINITY, |(_, seconds)| seconds)
    }
}

impl Options {
    /// The name of the plan by which these options begin a count of this board. It is the same on every machine.
    ///
    /// ```
    /// use nqueens::{Board, Engine, Options};
    ///
    /// assert_eq!(Options::new().engine(Engine::Backtrack).plan_for(&Board::new(12)?)?, "backtrack-1");
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn plan_for(&self, board: &Board) -> Result<&'static str> {
        Ok(self.chosen_plan(board)?.name)
    }

    pub(crate) fn chosen_plan(&self, board: &Board) -> Result<&'static Released> {
        let problem = board.problem();
        if board.turn().is_some() && board.variant() != Variant::Queens {
            return Err(Error::SymmetricVariant(board.variant()));
        }
        let is_for_devices = match self.device {
            Device::Cpu => false,
            Device::All => split::suits_devices(problem).is_ok(),
            _ => split::suits_devices(problem).map(|()| true)?,
        };
        if let Some(plan) = self.asked_plan(board)? {
            return Ok(plan);
        }
        let engine = self.engine.or(is_for_devices.then_some(Engine::Split)).unwrap_or_else(|| Engine::best_for(board));
        let mut plans = plans_of(engine, problem);
        let only = plans.next().filter(|_| plans.next().is_none());
        let chosen = only.or_else(|| Some(quickest(engine, problem)?.0));
        chosen.ok_or(Error::EngineUnsuited { engine, variant: board.variant() })
    }

    /// The plan that was asked for by name, if any. It must be for this board, and for any engine that was asked for.
    pub(crate) fn asked_plan(&self, board: &Board) -> Result<Option<&'static Released>> {
        let Some(name) = &self.plan else { return Ok(None) };
        let fitting = || PLANS.iter().filter(|plan| (plan.is_for)(board.problem())).map(|plan| plan.name);
        let Some(plan) = PLANS.iter().find(|plan| plan.name == name) else {
            let names = fitting().map(String::from).collect();
            return Err(Error::UnknownName { what: "plan", text: name.clone(), names });
        };
        match self.engine {
            _ if !(plan.is_for)(board.problem()) => {
                Err(Error::PlanUnsuited { plan: plan.name, fitting: fitting().collect() })
            }
            Some(asked) if asked != plan.engine => {
                Err(Error::PlanOfOtherEngine { plan: plan.name, engine: plan.engine, asked })
            }
            _ => Ok(Some(plan)),
        }
    }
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
            let made = problems.filter_map(|problem| Some((named_plan(released.name, problem)?.make)(problem)));
            assert_eq!(Vec::from_iter(made.map(|plan| plan.name())), [released.name]);
        }
        assert!(named_plan("split-99", &problems[0]).is_none());
    }

    #[test]
    fn a_count_of_any_length_takes_the_quickest_plan_however_small_its_lead() {
        for (size, &engine) in (16..=26).flat_map(|size| Engine::ALL.iter().map(move |engine| (size, engine))) {
            let mut constrained = Board::new(size).unwrap();
            constrained.place("c4".parse().unwrap()).unwrap();
            for board in [Board::new(size).unwrap(), constrained] {
                let seconds = |plan: &Released| (plan.seconds)(board.problem()).max(QUICK_ENOUGH);
                let chosen = Options::new().engine(engine).chosen_plan(&board).unwrap();
                assert!(plans_of(engine, board.problem()).all(|plan| seconds(chosen) <= seconds(plan)));
            }
        }
    }
}
