//! The terms of rules that chess lacks. A variant has only those that its rules call for.

use symchess_core::board::{BareKing, Bits, Geometry, Kind, Outcome, Rules};
use symchess_core::{Color, Square};

use super::layout::DISTANCES;
use super::pieces::Attacks;
use super::{Evaluator, Sink};

/// The numbers of checks still needed that are told apart.
pub const CHECK_STAGES: usize = 4;
/// The numbers of men besides the king that are told apart.
const FEW_MEN: usize = 5;

/// For each colour and square, the moves to some squares of an empty board.
type Steps = [[u8; 128]; 2];

/// The first index of each table that the variant has.
pub struct FairyTerms {
    /// By the moves that a side's nearest man needs to its goal, from 1.
    goal_distance: Option<usize>,
    /// By the king's steps there over safe squares; then the same when its side is to move.
    goal_path: Option<usize>,
    /// These three are by the checks that a side still needs, from 1.
    checks_left: Option<usize>,
    danger_checks_left: Option<usize>,
    /// It has a check; then it has a safe one; then both when it is to move.
    checks_open: Option<usize>,
    men_left: Option<usize>,
    draw_odds: Option<usize>,
    unmoved: Option<usize>,
    shift_required: Option<usize>,
    /// By the steps to promotion, from 1, where ranks do not tell them.
    promotion_distance: Option<usize>,
    /// By kind.
    steps_to_goal: Vec<Steps>,
    steps_to_promotion: Steps,
    /// Whether only checkmate and the usual draws end the game, so that what chess knows of endings holds.
    pub has_usual_endings: bool,
    /// Whether the only way to win is to be mated.
    pub only_selfmate_wins: bool,
    /// Whether an attack on the enemy king does a side any good.
    pub attacks_pay: bool,
}

fn steps_to(rules: &Rules, kind: Kind, targets: [u128; 2]) -> Steps {
    let mut ways = rules.kinds[kind.index()].movement.ways();
    ways.retain(|way| way.2[0] > 0);
    let mut ways: Vec<_> = ways.into_iter().map(|(_, step, [range, _])| (step, range)).collect();
    ways.extend((kind == Kind::PAWN && !rules.has_other_pawns).then_some(((0, 1), 1)));
    Color::BOTH.map(|color| {
        let (mut steps, mut reached) = ([DISTANCES as u8; 128], targets[color.index()]);
        for count in 1..DISTANCES as u8 {
            let is_next = |&from: &Square| {
                ways.iter()
                    .any(|&(step, range)| rules.walk(color, from, step, range).any(|to| reached.has(to)))
            };
            let next = u128::from_squares(rules.size.squares().filter(is_next));
            next.squares().for_each(|square| steps[square.index()] = count.min(steps[square.index()]));
            reached |= next;
        }
        steps
    })
}

impl FairyTerms {
    /// `add` makes a table of a name, a width and a number of rows.
    pub fn new(rules: &Rules, mut add: impl FnMut(&str, usize, usize) -> usize) -> FairyTerms {
        let mut add = |wanted: bool, name, width, rows| wanted.then(|| add(name, width, rows));
        let (end, counts_checks) = (&rules.end, rules.end.checks_to_win > 0);
        let king_runs =
            end.goals.iter().any(|goal| goal.kinds >> Kind::KING.0 & 1 == 1) && !rules.has_other_king;
        let (bares, mate_wins) = (end.bare_king != BareKing::PlaysOn, end.checkmate == Outcome::Win);
        let kinds = (0..rules.kinds.len() as u8).map(Kind).filter(|_| end.has_goal());
        let by_steps = rules.is_fairy && (rules.has_other_pawns || !rules.promotion.is_by_rank);
        FairyTerms {
            goal_distance: add(end.has_goal(), "goal_distance", DISTANCES, 1),
            goal_path: add(king_runs, "goal_path", DISTANCES, 2),
            checks_left: add(counts_checks, "checks_left", CHECK_STAGES, 1),
            danger_checks_left: add(counts_checks, "danger_checks_left", CHECK_STAGES, 1),
            checks_open: add(counts_checks, "checks_open", CHECK_STAGES, 4),
            men_left: add(bares, "men_left", FEW_MEN, 1),
            draw_odds: add(end.draw_odds.is_some(), "draw_odds", 1, 1),
            unmoved: add(rules.unmoved.at_start() != 0, "unmoved", 1, 1),
            shift_required: add(
                rules.shift.is_some_and(|shift| shift.bound.is_some()),
                "shift_required",
                1,
                1,
            ),
            promotion_distance: add(by_steps, "promotion_distance", DISTANCES, 1),
            steps_to_goal: kinds
                .map(|kind| steps_to(rules, kind, end.goals.map(|goal| goal.squares)))
                .collect(),
            steps_to_promotion: steps_to(rules, Kind::PAWN, rules.promotion.squares),
            has_usual_endings: mate_wins
                && rules.checks_allowed
                && !(end.has_goal() || counts_checks || bares),
            only_selfmate_wins: end.checkmate == Outcome::Loss
                && rules.stalemate == Outcome::Draw
                && !(end.has_goal() || counts_checks || bares || rules.must_capture),
            attacks_pay: rules.checks_allowed && (mate_wins || counts_checks),
        }
    }

    /// The moves that a man would need from `square` to its goal, where there is one: at least 1.
    #[inline(always)]
    pub fn steps_to_goal(&self, color: Color, kind: Kind, square: Square) -> usize {
        self.steps_to_goal
            .get(kind.index())
            .map_or(DISTANCES, |steps| steps[color.index()][square.index()].into())
    }
}

impl<G: Geometry> Evaluator<'_, G> {
    #[inline(always)]
    pub(super) fn fairy_terms(
        &self,
        us: Color,
        ours: &Attacks<G::Bits>,
        theirs: &Attacks<G::Bits>,
        sink: &mut impl Sink,
    ) {
        let Evaluator { t, layout, board } = *self;
        let terms = &layout.fairy;
        if let Some(first) = terms.goal_distance {
            let steps =
                board.runners(t, us).squares().map(|at| terms.steps_to_goal(us, board.kind_at(at), at));
            sink.add(us, first + steps.min().unwrap_or(DISTANCES) - 1, 1);
        }
        if let Some(first) = terms.goal_path.filter(|_| board.runners(t, us).has(board.king(us))) {
            sink.add(
                us,
                first + DISTANCES * usize::from(board.turn() == us) + self.goal_path(us, theirs.all) - 1,
                1,
            );
        }
        if let (Some(left), Some(danger), Some(open)) =
            (terms.checks_left, terms.danger_checks_left, terms.checks_open)
        {
            let needed = t.rules.end.checks_to_win - board.extra().checks[us.index()];
            let stage = usize::from(needed).clamp(1, CHECK_STAGES) - 1;
            let (checks, row) = (self.checking_squares(us, ours), 2 * usize::from(board.turn() == us));
            sink.add(us, left + stage, 1);
            sink.king_danger(us, danger + stage, 1);
            sink.add(us, open + row * CHECK_STAGES + stage, checks.any().into());
            sink.add(us, open + (row + 1) * CHECK_STAGES + stage, (checks & !theirs.all).any().into());
        }
        if let Some(first) = terms.men_left {
            sink.add(us, first + (board.side(us).count() as usize - 1).min(FEW_MEN - 1), 1);
        }
        if let Some(term) = terms.draw_odds {
            sink.add(us, term, (t.draw_winner() == Some(us)).into());
        }
        if let Some(term) = terms.unmoved {
            sink.add(us, term, board.unmoved_men(t, us).count() as i32);
        }
        if let Some((term, bound)) = terms.shift_required.zip(t.rules.shift.and_then(|shift| shift.bound)) {
            sink.add(us, term, board.men(us, bound).count() as i32);
        }
        if let Some(first) = terms.promotion_distance {
            for pawn in board.men(us, Kind::PAWN).squares() {
                sink.add(us, first + usize::from(terms.steps_to_promotion[us.index()][pawn.index()]) - 1, 1);
            }
        }
    }

    /// The king's steps to its goal around its own men and what is `guarded`, from 1 to `DISTANCES`.
    #[inline(always)]
    fn goal_path(&self, us: Color, guarded: G::Bits) -> usize {
        let Evaluator { t, board, .. } = *self;
        let (goal, up) = (G::Bits::narrow(t.rules.end.goals[us.index()].squares), t.forward(Color::White));
        let (open, mut reached) = (t.all & !guarded & !board.side(us), G::Bits::of(board.king(us)));
        for steps in 1..DISTANCES {
            let wide = reached | t.beside(reached);
            let next = reached | ((wide | wide.shift(up) | wide.shift(-up)) & open);
            if (next & goal).any() {
                return steps;
            } else if next == reached {
                break;
            }
            reached = next;
        }
        DISTANCES
    }

    /// Where a piece of `us` could go to give check.
    #[inline(always)]
    fn checking_squares(&self, us: Color, ours: &Attacks<G::Bits>) -> G::Bits {
        let Evaluator { t, layout, board } = *self;
        let (king, mut squares) = (board.king(!us), G::Bits::EMPTY);
        let lines = t.sightlines(king, board.occupied());
        for (officer, &reached) in layout.officers.iter().zip(&ours.by_kind) {
            squares |= reached & t.attacks_along(!us, officer.kind, king, &lines);
        }
        squares & !board.side(us)
    }
}
