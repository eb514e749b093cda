//! Moves of several legs, captures without moving, turns of several moves, and other ways to castle.
//! No peer plays most of these, so each is compared with a plain generator or with another spelling.

use std::collections::{BTreeMap, BTreeSet};

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use symchess_core::{Color, Game, Perft, Position, Status, Variant};

use crate::{played, position};

type At = (i32, i32);
type Men = BTreeMap<At, (Color, char)>;

const STRAIGHT: [At; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const DIAGONAL: [At; 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];

fn moves(position: &Position) -> BTreeSet<String> {
    position.legal_moves().into_iter().map(|mv| position.uci(mv)).collect()
}

/// From the square after `from` to the first piece or the edge.
fn ray(men: &Men, from: At, step: At) -> Vec<At> {
    let next = (from.0 + step.0, from.1 + step.1);
    match (0..8).contains(&next.0) && (0..8).contains(&next.1) {
        false => Vec::new(),
        true if men.contains_key(&next) => vec![next],
        true => [vec![next], ray(men, next, step)].concat(),
    }
}

/// G is a gryphon, U the piece that goes straight and then diagonally, and S a rook that shoots.
fn reach(men: &Men, from: At) -> Vec<At> {
    let once = |step| ray(men, from, step).first().copied();
    let bent = |first: At, onward: [At; 2]| {
        let open = once(first).filter(|corner| !men.contains_key(corner));
        once(first)
            .into_iter()
            .chain(open.into_iter().flat_map(move |at| onward.map(|s| ray(men, at, s)).concat()))
    };
    match men[&from].1 {
        'K' => STRAIGHT.into_iter().chain(DIAGONAL).filter_map(once).collect(),
        'G' => DIAGONAL.into_iter().flat_map(|(x, y)| bent((x, y), [(x, 0), (0, y)])).collect(),
        'U' => {
            STRAIGHT.into_iter().flat_map(|(x, y)| bent((x, y), [(x + y, y + x), (x - y, y - x)])).collect()
        }
        _ => STRAIGHT.into_iter().flat_map(|step| ray(men, from, step)).collect(),
    }
}

fn plain_moves(men: &Men, us: Color) -> BTreeMap<String, Men> {
    let name = |(x, y): At| format!("{}{}", char::from(b'a' + x as u8), y + 1);
    let mut found = BTreeMap::new();
    for (&from, &man) in men.iter().filter(|man| man.1.0 == us) {
        for to in reach(men, from).into_iter().filter(|to| men.get(to).is_none_or(|other| other.0 != us)) {
            let mut after = men.clone();
            if after.remove(&to).is_none() || man.1 != 'S' {
                after.remove(&from);
                after.insert(to, man);
            }
            let mut attacked = after.iter().filter(|man| man.1.0 != us).flat_map(|man| reach(&after, *man.0));
            if !attacked.any(|at| after.get(&at) == Some(&(us, 'K'))) {
                found.insert(name(from) + &name(to), after.clone());
            }
        }
    }
    found
}

#[test]
fn bent_riders_and_shooters_agree_with_a_plain_generator() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let men = |position: &Position| -> Men {
        let all = Color::BOTH.into_iter().flat_map(|color| position.men(color));
        all.map(|(at, man)| ((at.index() as i32 % 8, at.index() as i32 / 8), (man.color, man.letter)))
            .collect()
    };
    // Without a shooter, legality comes from pins.
    for (third, switch) in [("R", ""), ("S", "+pieces.S=mRcaibR")] {
        let row = format!("GU{third}{third}K{third}UG");
        let start = format!("{}/rrrrrrrr/8/8/8/8/RRRRRRRR/{row}", row.to_lowercase());
        let reference = format!("no-castling+pieces.G=FyafsF+pieces.U=WyafsW{switch}+start={start}");
        let variant = Variant::builtin(&reference).unwrap();
        for _ in 0..6 {
            let mut now = variant.start();
            for _ in 0..100 {
                let expected = plain_moves(&men(&now), now.turn());
                assert_eq!(moves(&now), expected.keys().cloned().collect(), "{now:?}");
                let Some(&mv) = now.legal_moves().choose(rng) else { break };
                let after = &expected[&now.uci(mv)];
                now.play(mv).unwrap();
                assert_eq!(&men(&now), after, "{now:?}");
            }
        }
    }
}

#[test]
fn legs_spell_the_lame_leapers_too() {
    for (name, switches) in [
        ("xiangqi", "pieces.N=afsW+pieces.B=afF"),
        ("janggi", "pieces.N=afsW+pieces.B=afsafW"),
        ("chess", "pieces.N=mpafsW"),
    ] {
        let count = |reference: &str| Perft::new().count(&Variant::builtin(reference).unwrap().start(), 4);
        assert_eq!(count(&format!("{name}+{switches}")), count(name), "{switches}");
    }
}

#[test]
fn an_initial_move_is_a_first_move() {
    let [marked, keyed] =
        ["chess+pieces.R=RimN", "chess+pieces.R.first_move=mN"].map(|v| Variant::builtin(v).unwrap());
    assert_eq!(marked.differences(&keyed), [""; 0]);
    let spelt = Variant::builtin("chess+pieces.P=fmWfceFifmnD").unwrap();
    assert_eq!(Perft::new().count(&spelt.start(), 5), 4_865_609);
    assert!(Variant::builtin("chess+pieces.R=RiN").unwrap_err().to_string().contains("never captures"));
}

#[test]
fn the_moves_of_a_long_turn_are_those_of_chess() {
    let (rng, chess) = (&mut ChaCha8Rng::seed_from_u64(2), Variant::builtin("chess").unwrap());
    for (name, growth) in [("marseillais", 0), ("progressive", 1)].repeat(5) {
        let (mut now, mut length, mut left) = (Variant::builtin(name).unwrap().start(), 1, 1);
        for _ in 0..80 {
            let fields = Vec::from_iter(now.fen().split(' ').map(String::from));
            let mut own = now.legal_moves();
            own.retain(|&mv| !now.facts(mv).unwrap().en_passant);
            let expected = moves(&chess.position(&fields[..3].join(" ")).unwrap());
            assert_eq!(BTreeSet::from_iter(own.iter().map(|&mv| now.uci(mv))), expected, "{now:?}");
            let Some(&mv) = now.legal_moves().choose(rng) else { break };
            now.play(mv).unwrap();
            left -= 1;
            if left == 0 || now.in_check() {
                length = 2.max(length + growth);
                left = length;
            } else {
                assert!(now.is_waiting() && now.legal_moves().len() == 1, "{now:?}");
                now.play(now.parse_move("--").unwrap()).unwrap();
            }
        }
    }
}

#[test]
fn en_passant_lasts_for_the_start_of_the_next_turn() {
    let after = |moves| played(position("marseillais", "4k3/8/8/8/1p3p2/8/P3P3/4K2R w - - 1/2 0 5"), moves);
    let can = |moves, mv| after(moves).position().parse_move(mv).is_ok();
    assert_eq!(after("a4 -- e4").position().fen(), "4k3/8/8/8/Pp2Pp2/8/8/4K2R b - a3e3 1/2 0 6");
    assert!(can("a4 -- e4", "bxa3") && can("a4 -- e4 bxa3 --", "fxe3") && can("a4 -- Kd1", "bxa3"));
    assert!(!can("a4 -- e4 Kd8 --", "fxe3") && !can("a4 -- a5", "bxa3") && !can("a4", "bxa3"));
    let both = after("a4 -- e4 bxa3 -- fxe3");
    assert!(both.position().fen().starts_with("4k3/8/8/8/8/p3p3/8/4K2R w"));
    let waiting = after("a4");
    assert!(waiting.position().parse_move("Kd7").unwrap_err().to_string().contains("must pass"));
    assert_eq!(position("marseillais", &waiting.position().fen()).key(), waiting.position().key());
}

#[test]
fn a_progressive_series_can_mate() {
    let mut game = Game::new(Variant::builtin("progressive").unwrap().start());
    for text in "e4 a6 -- a5 Bc4 -- Qh5 -- Qxf7".split(' ') {
        game.play_text(text).unwrap();
    }
    assert_eq!(game.status(), Status::Checkmate);
}

#[test]
fn a_wildebeest_king_castles_by_one_to_four_squares() {
    let fen = |black: &str| format!("{black}/11/11/11/11/11/11/11/11/R4K4R w KQ");
    let rank = |mv| {
        let game = played(position("wildebeest", &fen("5k5")), mv);
        game.position().fen().split(['/', ' ']).nth(9).unwrap().to_owned()
    };
    let ranks = ["O-O", "Kh1", "f1j1", "O-O-O", "Kb1"].map(rank);
    assert_eq!(ranks, ["R4RK4", "R5RK3", "R7RK1", "4KR4R", "1KR7R"]);
    let barred = moves(&position("wildebeest", &fen("5k2r2")));
    assert!(barred.contains("f1h1") && !barred.contains("f1i1") && !barred.contains("f1j1"));
}

#[test]
fn only_the_clobberers_castle_three_squares() {
    let game = played(position("cwda-clobberers", "d3k3/8/8/8/8/8/8/R3K3 b Qq"), "O-O-O O-O-O");
    assert!(game.position().fen().starts_with("1kd5/8/8/8/8/8/8/2KR4 b"));
}
