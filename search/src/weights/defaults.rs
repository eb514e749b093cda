//! Weights that need no games.

use symchess_core::Color;
use symchess_core::board::{Bitboard, PieceType, Rules};

use crate::eval::fairy_layout::CHECK_STAGES;
use crate::eval::general_layout::{FEW, FREEDOM_STEPS, OFFER_STEPS};
use crate::eval::layout::{DISTANCES, Layout, PASSER_STAGES, Term};
use crate::eval::places::half_files;
use crate::eval::worth::mean_attacks;
use crate::style::{Style, sheds_material};

fn each_weight(layout: &Layout, weight: impl Fn(&Term, i32) -> [i32; 2]) -> Vec<[i32; 2]> {
    let entries =
        layout.terms.iter().flat_map(|term| (0..term.range.len() as i32).map(move |entry| (term, entry)));
    entries.map(|(term, entry)| weight(term, entry)).collect()
}

pub fn material(layout: &Layout) -> Vec<[i32; 2]> {
    each_weight(layout, |term, _| match term.piece {
        Some(piece_type) if ["material", "in_hand"].contains(&&*term.name) => {
            [layout.nominal[piece_type.index()]; 2]
        }
        _ => [0, 0],
    })
}

pub fn rules_of_thumb(rules: &Rules, layout: &Layout) -> Vec<[i32; 2]> {
    // Where the side that runs out of pieces wins, each piece is a burden, and only a choice of moves helps.
    if sheds_material(rules) {
        return each_weight(layout, |term, entry| match (term.piece, term.name.as_str()) {
            (_, "material" | "in_hand") => [-20, -60],
            (Some(piece_type), "mobility") => piece_weight(rules, piece_type, 0, "mobility", entry),
            (None, name @ ("forced_targets" | "offers")) => general_weight(name, entry as usize),
            (None, name @ ("spare_pieces" | "army_left")) => {
                general_weight(name, entry as usize).map(|weight| -weight)
            }
            _ => [0, 0],
        });
    }
    // Where nothing is captured or everything is, only the moves that are left count.
    if layout.general.territory.is_some() || Style::of(rules).only_captures {
        return each_weight(layout, |term, entry| match term.name.as_str() {
            "goal_distance" => fairy_weight(rules, 0, &term.name, entry as usize),
            name => general_weight(name, entry as usize),
        });
    }
    each_weight(layout, |term, entry| match term.piece {
        Some(piece_type) => {
            piece_weight(rules, piece_type, layout.nominal[piece_type.index()], &term.name, entry)
        }
        None => shared_weight(rules, layout, &term.name, entry),
    })
}

fn piece_weight(rules: &Rules, piece_type: PieceType, value: i32, term: &str, entry: i32) -> [i32; 2] {
    let slides_on_files =
        rules.piece(piece_type).movement.capture.get(&(0, 1)).is_some_and(|&range| range > 1);
    let pieces_return = rules.drops.is_some_and(|drops| drops.captured);
    // Where chess pieces are dropped, the board stays full, so a long reach is worth less.
    let on_a_full_board =
        (pieces_return && !rules.has_promoted_sides()).then_some(1300 * value / (1000 + value));
    match term {
        "in_hand" if let Some(value) = on_a_full_board => [3 * value / 4 + 40; 2],
        // A captured piece in hand can go anywhere. One that starts there has yet to be developed.
        "in_hand" if pieces_return => [value + 40; 2],
        "in_hand" => [value - 30, value],
        "material" if piece_type == PieceType::PAWN => [85, 115],
        // Any piece can take any other with it.
        "material" if rules.captures.explodes => [50 + value / 2, 80 + value / 2],
        "material" if let Some(value) = on_a_full_board => [value; 2],
        "material" => [value, value + value / 10],
        // In a race, the kings do not hide, and the sides may run the same way.
        "square" if !rules.checks_allowed && rules.end.has_goal() => [0, 0],
        "square" => square_weight(rules, piece_type, value, entry),
        "mobility" => {
            let usual = mean_attacks(rules, piece_type).max(2.0);
            // Each further square is worth less than the last.
            let gain = 70.0 * (f64::from(entry) - usual) / (f64::from(entry) + usual + 2.0);
            [gain as i32, (1.2 * gain) as i32]
        }
        "near_own_king" if piece_type == PieceType::PAWN => match (entry % 5, entry / 5 - 4) {
            (0 | 1, 1) => [20, 5],
            (0 | 1, 2) => [10, 0],
            _ => [0, 0],
        },
        "footing" if slides_on_files && value < 800 => [13 * (entry % 3), 5 * (entry % 3).min(1)],
        "footing" if value < 450 && entry >= 9 => [15, 10],
        "danger_attacks" => [value / 40 - 8 + 15 * entry.min(1) + 10 * entry, value / 40 + 8 * entry],
        "danger_checks" => [[15, 70, 100][entry as usize]; 2],
        "danger_held" => [(10 + value.min(1000) / 25) * (2 + entry) / 2; 2],
        "danger_drops" => {
            let (check, row) = ([0, 25, 70, 130][entry as usize % FEW], entry / FEW as i32);
            [check * (400 + value.min(800)) / 800 * (2 + row) / 2; 2]
        }
        "threatened" => {
            let danger = if piece_type == PieceType::PAWN { [0, 2, 2, 10] } else { [35, 25, 4, 15] };
            [-danger[entry as usize % 4] * (1 + entry / 4); 2]
        }
        _ => [0, 0],
    }
}

fn square_weight(rules: &Rules, piece_type: PieceType, value: i32, entry: i32) -> [i32; 2] {
    let (width, last_rank) = (half_files(rules.size) as i32, i32::from(rules.size.ranks) - 1);
    let (from_edge, rank) = (entry % width, entry / width);
    // Each runs from -10 at the edge to 10 in the middle.
    let across = 20 * from_edge / (width - 1) - 10;
    let along = 20 * rank.min(last_rank - rank) / (last_rank / 2).max(1) - 10;
    let (piece, square) = (rules.piece(piece_type), rules.size.square(from_edge, rank));
    let is_free = square.is_some_and(|square| piece.local_squares[0].has(square));
    match piece_type {
        // A soldier is worth most near the enemy's palace, and little once it has passed that.
        PieceType::PAWN if piece.has_local_moves() && !rules.pawn_promotions(Color::White).any() => {
            let advance = if rank == last_rank { 0 } else { (rank - 3).clamp(0, 4) * (14 + across) / 2 };
            [advance + 35 * i32::from(is_free && rank < last_rank) - 35; 2]
        }
        // In shogi a piece that walks is needed at home, and the centre is no safer for being open.
        _ if rules.has_promoted_sides() && rules.drops.is_some() && piece_type > PieceType::KING => {
            [across / 2 + along / 2; 2]
        }
        PieceType::KING
            if piece.region.is_some() || (rules.has_promoted_sides() && rules.drops.is_some()) =>
        {
            [20 - if piece.region.is_some() { 0 } else { 2 * across.max(-4) } - 25 * rank.min(4); 2]
        }
        PieceType::PAWN => [across.max(0) * (rank - 1).clamp(0, 2), 3 * (rank - 2)],
        PieceType::KING => [20 - 2 * across.max(-4) - 25 * rank.min(4), 2 * (across + along)],
        _ if value < 450 => [across + along - if rank == 0 { 10 } else { 0 }, across + along],
        _ => [across / 2, (across + along) / 2],
    }
}

fn shared_weight(rules: &Rules, layout: &Layout, term: &str, entry: i32) -> [i32; 2] {
    // For a table by rank: what a passed pawn there is worth, by the ranks still to go and the prize.
    let prize =
        rules.promotion.pieces.iter().map(|piece_type| layout.nominal[piece_type.index()]).max().unwrap_or(0);
    let to_go = (i32::from(rules.size.ranks) - i32::from(rules.promotion.zone) - entry).clamp(1, 5);
    let passer = [110, 65, 35, 18, 8][to_go as usize - 1] * (prize.min(1000) + 300) / 1300;
    // What chess knows of a pawn structure does not hold for pawns that capture straight ahead.
    let is_about_structure =
        ["isolated", "doubled", "backward", "weak_unopposed", "unstoppable"].contains(&term);
    let pawn = rules.piece(PieceType::PAWN);
    if (is_about_structure || term.starts_with("passed"))
        && (pawn.has_local_moves() || (rules.has_other_pawns && pawn.promoted.is_some()))
    {
        return [0, 0];
    }
    let (nearness, distance) =
        (PASSER_STAGES as i32 - 1 - entry / DISTANCES as i32, entry % DISTANCES as i32 - 3);
    match term {
        "tempo" => [15, 10],
        "shift" => [15, 15],
        "veteran" => [20, 30],
        "bishop_pair" if entry == 0 => [25, 50],
        "bishop_own_pawns" => [-1, -3],
        "isolated" => [-8, -10],
        "doubled" => [-8, -18],
        "supported" => [8, 8],
        "abreast" => [5, 3],
        "passed" => [passer / 2, passer],
        "passed_blocked" => [0, -passer / 4],
        "passed_free" => [0, passer / 2],
        "passed_no_vacancy" => [-passer / 3, -2 * passer / 3],
        "passed_lesser_vacancy" => [-passer / 6, -passer / 3],
        "passed_own_king" => [0, -3 * nearness * distance],
        "passed_enemy_king" => [0, 5 * nearness * distance],
        "unstoppable" => [0, prize / 4],
        "pawn_push_threat" => [12, 10],
        "pawn_mobility" => [3, 5],
        "contested" => [4, 0],
        "backward" | "weak_unopposed" => [-5, -5],
        "castling" => [[0, 20, 30][entry as usize], 0],
        "king_file" => [-10 * entry, 0],
        "danger_file" | "danger_storm" => [12 * entry, 0],
        "danger_shield" => [60 - 20 * entry.min(3), 0],
        "danger_weak_squares" => [25 * entry, 10 * entry],
        "danger_double_attacks" => [15 * entry, 5 * entry],
        "danger_flights" => [20 - 10 * entry, 20 - 10 * entry],
        "danger_camp_attacks" | "danger_exposure" => [8 * entry, 3 * entry],
        "danger_camp_guards" | "danger_defenders" => [20 - 6 * entry, 0],
        "danger_tempo" => [15, 15],
        _ => fairy_weight(rules, prize, term, entry as usize),
    }
}

/// `prize` is the value of the best promotion.
fn fairy_weight(rules: &Rules, prize: i32, term: &str, entry: usize) -> [i32; 2] {
    let by_distance = |nearest: i32| nearest >> (entry % DISTANCES);
    let by_checks = |weights: [i32; CHECK_STAGES]| [weights[entry % CHECK_STAGES]; 2];
    match term {
        "goal_distance" if !rules.checks_allowed => [by_distance(400) + 90 * (DISTANCES - entry) as i32; 2],
        "goal_distance" => [by_distance(160), by_distance(400)],
        "goal_path" if entry < DISTANCES => [by_distance(200), by_distance(300)],
        "goal_path" => [by_distance(500), by_distance(800)],
        "checks_left" => by_checks([520, 200, 40, 0]),
        "danger_checks_left" => by_checks([220, 130, 70, 30]),
        "checks_open" => by_checks(
            [[120, 25, 10, 0], [30, 50, 25, 10], [400, 50, 15, 5], [100, 170, 80, 25]][entry / CHECK_STAGES],
        ),
        "men_left" => [[-300, -120, -50, -15, 0][entry]; 2],
        "draw_odds" => [60, 120],
        "unmoved" => [4, 0],
        "shift_required" => [-10, -10],
        "promotion_distance" => [by_distance(prize / 14), by_distance(prize / 7)],
        "pawn_type_distance" => [by_distance(prize / 10), by_distance(prize / 5)],
        _ => general_weight(term, entry),
    }
}

fn general_weight(term: &str, entry: usize) -> [i32; 2] {
    let (count, row) = ((entry % FEW) as i32, entry / FEW);
    [match term {
        "spare_pieces" => [-90, -25, -5, 0][entry],
        "last_piece_attacked" => [-300, -50][entry],
        "army_left" => -(200 >> entry),
        // A side that must capture has lost its choice, and one that the other side can force has too.
        "forced_targets" => [-10, -40][row] * count.min(1),
        "offers" => [8, 2, 15, 4][entry / OFFER_STEPS] * (entry % OFFER_STEPS) as i32,
        "king_neighbours" => -8 * entry as i32,
        "blast_on_king" => [10, 70, 15, 300][row] * count.min(2),
        "best_blast" => [25, 110][row] * count,
        "gates_left" => [-500, -120, -30, 0][entry],
        "freedom" => (400 * (entry % FREEDOM_STEPS) / (entry % FREEDOM_STEPS + 6)) as i32,
        "territory" => [25, 20][entry],
        _ => 0,
    }; 2]
}
