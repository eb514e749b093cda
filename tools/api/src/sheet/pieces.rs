//! How each piece moves, in words.

use symchess_core::board::{Bitboard, PieceRules, PieceType, U256};
use symchess_core::{Color, PawnRules};

use super::phrases::{Words, a, capital, number, ordinal, plural, those};
use super::ways::{Step, lines, moves, moves_text};
use super::{Chapter, Topic};

fn pawn(words: &Words, own: &PieceRules) -> Vec<String> {
    // The record is open to new fields, so it is a test of every key that finds one without a sentence.
    let PawnRules { sideways, backward, veteran_rank, veteran_captures_all, double_step_squares, .. } =
        words.rules.pawn;
    let (name, one) = (&own.name, capital(&a(&own.name)));
    let mut all = match words.rules.has_other_pawns {
        true => moves(name, &own.movement, ""),
        false => vec![format!(
            "The {name} moves one square straight forward, and captures one square diagonally forward."
        )],
    };
    let doubled = words.variant.pawn_directions().map(|ways| {
        let steps = ways.iter().filter(|way| way.move_range == 2).map(|way| way.step);
        let (straight, diagonal): (Vec<Step>, Vec<Step>) = steps.partition(|step| step.0 * step.1 == 0);
        Vec::from_iter(
            [straight, diagonal].iter().filter(|steps| !steps.is_empty()).map(|steps| lines(steps)),
        )
        .join(" or ")
    });
    let way = doubled.unwrap_or("straight forward".into());
    if double_step_squares != [U256::EMPTY; 2] && !way.is_empty() {
        let place = words.regions(double_step_squares);
        all.push(format!("From {place}, {} may move two squares {way}, if both are empty.", a(name)));
    }
    let triple = Vec::from_iter(words.rules.pawn.triple_step_ranks.iter().map(|&rank| usize::from(rank)));
    all.extend((!triple.is_empty()).then(|| {
        let place = words.ranks(&triple);
        format!("From {place}, {} may move three squares straight forward, if all are empty.", a(name))
    }));
    all.extend(sideways.then(|| format!("{one} may also step sideways to an empty square.")));
    all.extend(
        backward.then(|| format!("{one} may also step back to an empty square, as far as its second rank.")),
    );
    if veteran_rank != 0 {
        let captures = if veteran_captures_all {
            "captures in the same five directions"
        } else {
            "captures only diagonally forward"
        };
        all.push(format!(
            "{one} on its {} rank or beyond is a veteran. It moves one square forward, diagonally forward or sideways, and {captures}.",
            ordinal(veteran_rank.into())
        ));
    }
    all
}

/// How a piece is written, on the board and in moves.
fn signs(words: &Words, own: &PieceRules, name: &str) -> Vec<String> {
    let characters = match Color::BOTH.map(|color| words.variant.character(color, own.letter)) {
        [Some(white), Some(black)] if white != black => {
            Some(format!("{white} for White and {black} for Black"))
        }
        [both, _] => both.map(String::from),
    };
    let letter = (own.san_letter != own.letter || own.unpromoted.is_some())
        .then(|| format!("In moves, the {name} is written {}.", own.san_letter));
    characters
        .map(|text| format!("The {name} bears the character {text}."))
        .into_iter()
        .chain(letter)
        .collect()
}

fn chapter(words: &Words, piece_type: PieceType) -> Chapter {
    let own = words.rules.piece(piece_type);
    let PieceRules {
        letter,
        name: _,
        betza: _,
        first_betza: _,
        movement,
        first_move,
        is_pawn,
        promotion_limit,
        region,
        local_moves,
        local_squares,
        dead_squares,
        shuns_own_kind,
        // `signs` has these.
        san_letter: _,
        characters: _,
        // The chapters on winning, check, promotion and pieces in hand have these.
        points: _,
        promoted: _,
        unpromoted: _,
        drops_per_file: _,
        drop_may_not_mate: _,
        is_royal: _,
        promotes_to: _,
        drop_region: _,
    } = own;
    let name = words.name(piece_type);
    let mut sentences =
        if piece_type == PieceType::PAWN { pawn(words, own) } else { moves(&name, movement, "") };
    if *is_pawn {
        let (place, way) = (words.regions(words.rules.pawn.double_step_squares), moves_text(first_move));
        sentences.extend(
            own.has_first_move()
                .then(|| format!("From {place}, {} may also move {way}, to an empty square.", a(&name))),
        );
        sentences.push(match words.rules.steps_twice(piece_type) && words.rules.pawn.en_passant {
            true => format!(
                "The {name} counts as a pawn. Right after its move of two squares, {} may capture it en passant.",
                a(&words.name(PieceType::PAWN))
            ),
            false => format!("The {name} counts as a pawn, but cannot be captured en passant."),
        });
    }
    let within = format!(", if the move starts and ends on {}", words.regions(*local_squares));
    sentences.extend(moves(&name, local_moves, &within));
    let can_promote = words.rules.other_side(piece_type).is_some() || own.promotes_to[0].any();
    let is_still = sentences.is_empty();
    sentences.extend(those([
        (is_still, format!("The {name} never moves.")),
        (movement.shoots, format!("The {name} stays where it is when it captures.")),
        (*shuns_own_kind, format!("The {name} can neither hop over another {name} nor capture one.")),
        (
            *dead_squares != [U256::EMPTY; 2] && !is_still,
            format!(
                "The {name} could never move on from {}, so it may {}.",
                words.regions(*dead_squares),
                if can_promote { "go there only by promoting" } else { "not go there" }
            ),
        ),
    ]));
    sentences.extend(region.map(|region| {
        format!("The {name} must stay on {}, and attacks no square outside.", words.regions(region))
    }));
    sentences.extend((*promotion_limit > 0).then(|| {
        let most = if *promotion_limit == 1 {
            a(&name)
        } else {
            format!("{} {}", number((*promotion_limit).into()), plural(&name))
        };
        format!("A side that has {most} cannot promote to another.")
    }));
    sentences.extend(signs(words, own, &name));
    Chapter { topic: Topic::Piece, title: capital(&name), letter: Some(*letter), sentences }
}

pub fn chapters(words: &Words) -> Vec<Chapter> {
    let mut types = Vec::from_iter(words.in_play.types());
    types.sort_by_key(|&own| {
        let letter = words.rules.letter(own);
        (letter == 'P', "KQRBN".find(letter).unwrap_or(5), letter)
    });
    types.into_iter().map(|own| chapter(words, own)).collect()
}
