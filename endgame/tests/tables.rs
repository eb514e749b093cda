//! The tables against published results, and against the rules themselves.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use symchess_core::{Game, GameResult, Position, Status, Variant};
use symchess_endgame::{Error, Material, Table, Tablebase, Value};

fn built(variant: &Variant, names: &[&str]) -> (Tablebase, Vec<Material>) {
    let wanted = Vec::from_iter(names.iter().map(|name| Material::parse(variant, name).unwrap()));
    let (mut tables, order) =
        (Tablebase::new(variant).unwrap(), Material::in_building_order(variant, &wanted));
    for material in &order {
        let file = tables.build(material, &|_| true).unwrap();
        tables.add(Table::from_bytes(file).unwrap()).unwrap();
    }
    (tables, order)
}

fn with_longest_mates(variant: &str, mates: &[(&str, u16)]) -> Tablebase {
    let variant = Variant::builtin(variant).unwrap();
    let (tables, _) = built(&variant, &Vec::from_iter(mates.iter().map(|mate| mate.0)));
    for &(name, moves) in mates {
        let summary = tables.table(&Material::parse(&variant, name).unwrap()).unwrap().summary();
        assert_eq!(summary.longest_mate, moves, "{name}");
        let mut position = variant.position(summary.longest_fen.as_ref().unwrap()).unwrap();
        let mate = tables.mate(&position).unwrap();
        mate.iter().for_each(|&mv| position.play(mv).unwrap());
        assert_eq!((mate.len(), position.status()), (usize::from(2 * moves - 1), Status::Checkmate));
    }
    tables
}

#[test]
fn chess_has_its_published_mates_and_the_results_of_syzygy() {
    let mates = [
        ("KQvK", 10),
        ("KRvK", 16),
        ("KPvK", 28),
        ("KBBvK", 19),
        ("KBNvK", 33),
        ("KQvKR", 35),
        ("KRvKN", 40),
    ];
    let (mut tables, mut probed) = (with_longest_mates("chess", &mates), 0);
    for line in include_str!("../../cases/endings.tsv").lines().skip(1) {
        let [material, fen, result] = Vec::from_iter(line.split('\t'))[..] else { panic!("{line}") };
        if mates.iter().any(|mate| mate.0 == material) {
            let value = tables.probe(&tables.variant().position(fen).unwrap()).unwrap();
            assert!(value.to_string().starts_with(result), "{line}: {value}");
            probed += 1;
        }
    }
    assert!(probed > 50, "{probed}");
    // The well-known counts, with the pawn on any file.
    let pawn = tables.table(&Material::parse(tables.variant(), "KPvK").unwrap()).unwrap().summary();
    assert_eq!((pawn.positions(), pawn.wins), (163_328, 124_960));
    // A rook mates in 16 at worst, which is 32 plies when the bare king moves first.
    let rook = Material::parse(tables.variant(), "KRvK").unwrap();
    let longest = tables.longer_than(&rook, 31).unwrap();
    assert!(!longest.is_empty() && tables.longer_than(&rook, 32).unwrap().is_empty());
    assert!(longest.iter().all(|position| tables.probe(position) == Ok(Value::Loss(32))));
}

#[test]
fn the_nine_by_nine_board_has_the_mates_of_the_oeis() {
    let mates = [("KQvK", 11), ("KRvK", 18), ("KZvK", 5), ("KCvK", 13), ("KAvK", 21)];
    with_longest_mates("plain9+pieces.Z=QN+pieces.C=RN+pieces.A=BN", &mates);
}

/// Each of these is taken or left at random. Some break a symmetry, and some do not go together.
const SWITCHES: [&[&str]; 16] = [
    &["bishop.shift=each", "bishop.shift=once-per-side"],
    &["bishop.shift_captures=true"],
    &["pawn.veteran_rank=3", "pawn.veteran_rank=4"],
    &["pawn.sideways=true", "pawn.backward=true", "pieces.P=mfFcfW"],
    &["pawn.double_step_ranks=2,3"],
    &["promotion.lost_only=true"],
    &["promotion.without_vacancy=blocked", "promotion.optional=true"],
    &["promotion.zone=2", "black.promotion.pieces=B"],
    &["end.stalemate=win", "end.stalemate=loss", "end.checkmate=loss"],
    &["end.bare_king=loses", "end.bare_king=loses-after-reply"],
    &["self_capture=true", "must_capture=true", "checks.allowed=false"],
    &["pieces.R=flFrWbR", "pieces.R=mRcpR", "pieces.R=nN", "pieces.R=gQ", "pieces.R=fWsR"],
    &["pieces.K=WN", "pieces.K=FfW"],
    &["board.holes=a3"],
    &["goal.squares=b3", "goal.squares=*3"],
    &["pawn.en_passant=false"],
];

fn random_variant(rng: &mut ChaCha8Rng) -> Option<Variant> {
    let (files, start) = *[(4, "rkb1/pppp/4/PPPP/RKB1"), (5, "rbkb1/ppppp/5/PPPPP/RBKB1")].choose(rng)?;
    let text = format!(
        "board = {{ files = {files}, ranks = 5 }}\nstart = '{start}'\npieces = {{ R = 'R', B = 'B' }}\npromotion.pieces = 'RB'"
    );
    let mut reference = String::from("small.toml");
    for choices in SWITCHES {
        if rng.random_ratio(1, 4) {
            reference += &format!("+{}", choices.choose(rng)?);
        }
    }
    Variant::load(&reference, |_| Ok(text.clone())).ok()
}

/// The pieces of `material` on any squares, with either colours. `None` if that is no position.
fn random_position(variant: &Variant, material: &Material, rng: &mut ChaCha8Rng) -> Option<Position> {
    let (name, mut cells) = (material.to_string(), Vec::<String>::new());
    let (white, black) = name.split_once('v')?;
    for letter in white.chars().chain(black.to_lowercase().chars()) {
        if letter.is_alphabetic() { cells.push(letter.into()) } else { cells.last_mut()?.push(letter) }
    }
    if rng.random() {
        let other = |piece: &String| {
            if *piece == piece.to_uppercase() { piece.to_lowercase() } else { piece.to_uppercase() }
        };
        cells = cells.iter().map(other).collect();
    }
    cells.resize(variant.squares().count(), "_".into());
    cells.shuffle(rng);
    let mut placement =
        Vec::from_iter(cells.chunks(variant.files().into()).map(<[String]>::concat)).join("/");
    for empty in (1..=5).rev() {
        placement = placement.replace(&"_".repeat(empty), &empty.to_string());
    }
    variant.position(&format!("{placement} {} - -", ["w", "b"].choose(rng)?)).ok()
}

/// What the rules and the tables' answers for the next positions make of this one.
fn by_the_rules(tables: &Tablebase, position: &Position) -> Result<Value, Error> {
    let mut best = None;
    for mv in position.legal_moves() {
        let mut next = position.clone();
        next.play(mv).unwrap();
        best = best.max(Some(match tables.probe(&next)? {
            Value::Win(plies) => Value::Loss(plies + 1),
            Value::Draw => Value::Draw,
            Value::Loss(plies) => Value::Win(plies + 1),
        }));
    }
    Ok(best.unwrap_or_else(|| match Game::new(position.clone()).result() {
        GameResult::Win(side) if side == position.turn() => Value::Win(0),
        GameResult::Win(_) => Value::Loss(0),
        _ => Value::Draw,
    }))
}

#[test]
fn random_rules_give_tables_that_verify_and_hold_in_every_reflection() {
    let (rng, mut variants, mut decided) = (&mut ChaCha8Rng::seed_from_u64(1), 0, 0);
    while variants < 24 {
        let Some(variant) = random_variant(rng) else { continue };
        let (mut tables, order) = built(&variant, &[["KPvKP", "KBBvK", "KRvKP", "KBvKR"][variants % 4]]);
        for material in &order {
            assert!(tables.verify(material, &|_| true).is_ok(), "{}: {material}", variant.name());
            for position in (0..150).filter_map(|_| random_position(&variant, material, rng)) {
                // With unequal sides, the other colours are another table.
                let Ok(value) = tables.probe(&position) else { continue };
                assert_eq!(
                    Ok(value),
                    by_the_rules(&tables, &position),
                    "{}: {}",
                    variant.name(),
                    position.fen()
                );
                decided += usize::from(value != Value::Draw);
            }
        }
        variants += 1;
    }
    assert!(decided > 2000, "{decided}");
}

#[test]
fn kingless_games_and_explosions_have_tables_that_follow_their_rules() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    for (switches, name) in [
        ("capture.explodes=true", "KRvKP"),
        ("capture.explodes=true+pieces.K.royal=false+extinction.pieces=K", "KQvKN"),
        ("pieces.K.royal=false+must_capture=true+end.stalemate=loss+promotion.pieces=RK", "KPvN"),
        ("pieces.K.royal=false+must_capture=true+end.stalemate=loss+end.stalemate_by_count=true", "PPvP"),
        ("extinction.pieces=*+extinction.count=1+extinction.result=wins+must_capture=true", "KRvKN"),
    ] {
        let variant = Variant::builtin(&format!("gardner+{switches}")).unwrap();
        let ((mut tables, order), mut decided) = (built(&variant, &[name]), 0);
        for material in &order {
            assert!(tables.verify(material, &|_| true).is_ok(), "{switches}: {material}");
            for position in (0..200).filter_map(|_| random_position(&variant, material, rng)) {
                let Ok(value) = tables.probe(&position) else { continue };
                assert_eq!(Ok(value), by_the_rules(&tables, &position), "{switches}: {}", position.fen());
                decided += usize::from(value != Value::Draw);
            }
        }
        assert!(decided > 50, "{switches}: {decided}");
    }
}

#[test]
fn other_rules_are_refused_by_name() {
    for (name, rule) in [("loop", "drops"), ("duck", "a duck"), ("seirawan", "gating"), ("horde", "one side")]
    {
        let refusal = Tablebase::new(&Variant::builtin(name).unwrap()).err().unwrap().to_string();
        assert!(refusal.contains(rule), "{refusal}");
    }
}

#[test]
fn no_cut_or_changed_file_is_believed_nor_one_for_other_rules() {
    let small = Variant::builtin("gardner").unwrap();
    let (mut tables, _) = built(&small, &["KvK"]);
    let file = tables.build(&Material::parse(&small, "krvk").unwrap(), &|_| true).unwrap();
    for place in (0..file.len()).step_by(7) {
        let mut changed = file.clone();
        changed[place] ^= 4;
        assert!(Table::from_bytes(changed).is_err() && Table::from_bytes(file[..place].into()).is_err());
    }
    let add = |variant: &str| {
        built(&Variant::builtin(variant).unwrap(), &["KvK"]).0.add(Table::from_bytes(file.clone())?)
    };
    assert_eq!(add("gardner+end.move_rule=20"), Ok(()));
    assert!(
        matches!(add("gardner+end.stalemate=win"), Err(Error::Foreign(why)) if why.contains("end.stalemate"))
    );
    assert!(matches!(Tablebase::new(&Variant::builtin("makruk").unwrap()), Err(Error::Unsupported(_))));
    let omega = Variant::builtin("omega").unwrap();
    let refusals = [
        Tablebase::new(&omega).err(),
        Material::parse(&omega, "KQvK").err(),
        Material::of(&omega.start()).err(),
    ];
    assert!(
        refusals.into_iter().all(|error| error.unwrap().to_string().contains("omega: its board has more"))
    );
}

#[test]
fn a_winner_who_is_short_of_time_resets_the_clock() {
    let chess = Variant::builtin("chess").unwrap();
    let (tables, _) = built(&chess, &["KPvK"]);
    let best = |fen: &str| {
        let game = Game::new(chess.position(fen).unwrap());
        let line = tables.best_lines(&game, &game.position().legal_moves(), 1, &|| false).unwrap().remove(0);
        (game.position().uci(line.moves[0]), line.result())
    };
    // The king's walk is the shortest way, but only the pawn's step is in time.
    let [unhurried, hurried] = [0, 99].map(|clock| best(&format!("4k3/8/8/8/4K3/8/4P3/8 w - - {clock} 80")));
    assert!(unhurried.0.starts_with("e4") && hurried.0 == "e2e3", "{unhurried:?} {hurried:?}");
    assert!(unhurried.1 > hurried.1 && hurried.1 > Value::Draw);
    assert_eq!(best("8/8/8/4k3/8/8/8/KR6 w - - 90 80").1, Value::Draw);
    // With no time to follow any line, the value and the move rule still choose the move.
    for (clock, piece, result) in [(0, "e4", unhurried.1), (99, "e2", hurried.1)] {
        let game = Game::new(chess.position(&format!("4k3/8/8/8/4K3/8/4P3/8 w - - {clock} 80")).unwrap());
        let line = tables.best_lines(&game, &game.position().legal_moves(), 1, &|| true).unwrap().remove(0);
        assert!(line.moves.len() == 1 && game.position().uci(line.moves[0]).starts_with(piece), "{line:?}");
        assert_eq!(line.result(), result);
    }
    // Here the longest defence is not the one that reaches the rule, nor the shortest win the one in time.
    let (defence, result) = best("8/8/6k1/8/6K1/6P1/8/8 b - - 94 100");
    assert!(["g6h6", "g6f6"].contains(&defence.as_str()) && result == Value::Draw, "{defence}");
    for (fen, only_win) in
        [("8/8/8/2k5/8/6P1/4K3/8 w - - 93 100", "e2f3"), ("8/2k5/8/8/8/8/6P1/4K3 w - - 93 100", "e1f2")]
    {
        assert!(best(fen).0 == only_win && best(fen).1 > Value::Draw, "{fen}: {:?}", best(fen));
    }
    for (fen, is_won) in [
        ("4k3/8/8/8/4K3/8/4P3/8 w - - 99 80", true),
        ("8/8/6k1/8/6K1/6P1/8/8 b - - 0 100", true),
        ("8/8/6k1/8/6K1/6P1/8/8 b - - 94 100", false),
        ("8/8/8/4k3/8/8/8/KR6 w - - 98 80", false),
    ] {
        assert_eq!(tables.is_won_in_time(&chess.position(fen).unwrap()).unwrap(), Some(is_won), "{fen}");
    }
}
