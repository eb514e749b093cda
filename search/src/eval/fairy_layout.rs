//! Where the terms of rules that chess lacks lie. A variant has only those that its rules call for.

use symchess_core::board::{BareKing, Bitboard, Outcome, PieceType, Rules, Tier, U256};
use symchess_core::{Color, Square};

pub const DISTANCES: usize = 8;
/// The numbers of checks still needed that are told apart.
pub const CHECK_STAGES: usize = 4;
/// The numbers of pieces besides the king that are told apart.
pub const FEW_PIECES: usize = 5;

/// For each colour and square, the moves to some squares of an empty board.
pub type Steps = [[u8; Square::COUNT]; 2];

/// The first index of each table that the variant has.
pub struct FairyTerms {
    /// By the moves that a side's nearest piece needs to its goal, from 1.
    pub goal_distance: Option<usize>,
    /// By the king's steps there over safe squares; then the same when its side is to move.
    pub goal_path: Option<usize>,
    /// These three are by the checks that a side still needs, from 1.
    pub checks_left: Option<usize>,
    pub danger_checks_left: Option<usize>,
    /// It has a check; then it has a safe one; then both when it is to move.
    pub checks_open: Option<usize>,
    pub pieces_left: Option<usize>,
    pub draw_odds: Option<usize>,
    pub unmoved: Option<usize>,
    pub shift_required: Option<usize>,
    /// By the steps to promotion, from 1, where ranks do not tell them.
    pub promotion_distance: Option<usize>,
    /// By piece type.
    pub steps_to_goal: Vec<Steps>,
    pub steps_to_promotion: Steps,
    /// Whether only checkmate and the usual draws end the game, so that what chess knows of endings holds.
    pub has_usual_endings: bool,
    /// Whether the only way to win is to be mated.
    pub only_selfmate_wins: bool,
    /// Whether an attack on the enemy king does a side any good.
    pub attacks_pay: bool,
}

pub fn steps_to(rules: &Rules, piece_type: PieceType, targets: [U256; 2]) -> Steps {
    let mut ways = rules.piece(piece_type).movement.ways();
    ways.retain(|way| way.2[0] > 0);
    let mut ways: Vec<_> = ways.into_iter().map(|(_, step, [range, _])| (step, range)).collect();
    ways.extend((piece_type == PieceType::PAWN && !rules.has_other_pawns).then_some(((0, 1), 1)));
    Color::BOTH.map(|color| {
        let (mut steps, mut reached) = ([DISTANCES as u8; Square::COUNT], targets[color.index()]);
        for count in 1..DISTANCES as u8 {
            let is_next = |&from: &Square| {
                ways.iter()
                    .any(|&(step, range)| rules.walk(color, from, step, range).any(|to| reached.has(to)))
            };
            let next = U256::from_squares(rules.size.squares().filter(is_next));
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
            end.goals.iter().any(|goal| goal.piece_types.has(PieceType::KING)) && !rules.has_other_king;
        let (bares, mate_wins) = (end.bare_king != BareKing::PlaysOn, end.checkmate == Outcome::Win);
        let piece_types = (0..rules.piece_types.len() as u8).map(PieceType).filter(|_| end.has_goal());
        let by_steps =
            rules.tier() != Tier::Orthodox && (rules.has_other_pawns || !rules.promotion.is_by_rank);
        FairyTerms {
            goal_distance: add(end.has_goal(), "goal_distance", DISTANCES, 1),
            goal_path: add(king_runs, "goal_path", DISTANCES, 2),
            checks_left: add(counts_checks, "checks_left", CHECK_STAGES, 1),
            danger_checks_left: add(counts_checks, "danger_checks_left", CHECK_STAGES, 1),
            checks_open: add(counts_checks, "checks_open", CHECK_STAGES, 4),
            pieces_left: add(bares, "men_left", FEW_PIECES, 1),
            draw_odds: add(end.draw_odds.is_some(), "draw_odds", 1, 1),
            unmoved: add(rules.unmoved.at_start() != 0, "unmoved", 1, 1),
            shift_required: add(
                rules.shift.is_some_and(|shift| shift.bound.is_some()),
                "shift_required",
                1,
                1,
            ),
            promotion_distance: add(by_steps, "promotion_distance", DISTANCES, 1),
            steps_to_goal: piece_types
                .map(|piece_type| steps_to(rules, piece_type, end.goals.map(|goal| goal.squares)))
                .collect(),
            steps_to_promotion: steps_to(rules, PieceType::PAWN, rules.promotion.squares),
            has_usual_endings: mate_wins
                && rules.mates_follow_from_material()
                && rules.checks_allowed
                && !(end.has_goal() || counts_checks || bares),
            only_selfmate_wins: end.checkmate == Outcome::Loss
                && rules.stalemate == Outcome::Draw
                && rules.mates_follow_from_material()
                && !(end.has_goal() || counts_checks || bares || rules.must_capture),
            attacks_pay: rules.vital_king().is_some() && rules.checks_allowed && (mate_wins || counts_checks),
        }
    }

    /// The moves that a piece would need from `square` to its goal, where there is one: at least 1.
    #[inline(always)]
    pub fn steps_to_goal(&self, color: Color, piece_type: PieceType, square: Square) -> usize {
        self.steps_to_goal
            .get(piece_type.index())
            .map_or(DISTANCES, |steps| steps[color.index()][square.index()].into())
    }
}
