//! The engine's play and its evaluation, through the public API.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use symchess_core::{Color, Game, Position, Status, Variant};
use symchess_search::{Engine, Limits, Line, Parameter, Report, Signals, Trace, Weights};

/// The default budget of `symchess balance`.
const BALANCE_NODES: u64 = 2000;

fn engine(variant: &Variant) -> Engine {
    Engine::new(&Weights::starting(variant), 1 << 20, 1)
}

fn search(variant: &str, fen: &str, limits: &Limits) -> (String, Report) {
    let variant = Variant::builtin(variant).unwrap();
    let game = Game::new(variant.position(fen).unwrap());
    let report = engine(&variant).search(&game, limits);
    (game.position().uci(report.best_move().unwrap()), report)
}

/// White's king and `piece` against a bare king, with White to move.
fn random_ending(variant: &Variant, piece: char, rng: &mut ChaCha8Rng) -> Position {
    loop {
        let (files, area) = (variant.files().into(), usize::from(variant.files() * variant.ranks()));
        let mut squares = vec!['1'; area];
        for piece in ['K', piece, 'k'] {
            squares[rng.random_range(0..area)] = piece;
        }
        let row = |row: &[char]| {
            let runs = row.chunk_by(|a, b| a == b);
            runs.map(|run| if run[0] == '1' { run.len().to_string() } else { run[0].into() })
                .collect::<String>()
        };
        let fen = squares.chunks(files).map(row).collect::<Vec<_>>().join("/");
        if let Some(position) = variant.position(&fen).ok().filter(|_| fen.contains(piece)) {
            return position;
        }
    }
}

#[test]
fn a_queen_or_rook_mates_on_nine_by_nine_within_the_fifty_moves() {
    let russian = Variant::builtin("russian").unwrap();
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for piece in ['Q', 'R'].repeat(40) {
        let mut game = Game::new(random_ending(&russian, piece, rng));
        let mut players = [engine(&russian), engine(&russian)];
        while game.status() == Status::Ongoing {
            let report = players[game.position().turn().index()].search(&game, &Limits::nodes(BALANCE_NODES));
            game.play(report.best_move().unwrap()).unwrap();
        }
        assert_eq!(game.status(), Status::Checkmate, "from {:?}", game.start());
    }
}

/// Chess in which the queen has other moves.
fn with_queen(moves: &str) -> Variant {
    Variant::from_toml("fairy", &format!("parent = 'chess'\npieces.Q = '{moves}'")).unwrap()
}

#[test]
fn a_piece_that_moves_like_a_king_mates() {
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    for moves in ["K", "BN"] {
        let variant = with_queen(moves);
        let (mut played, mut mated) = (0, 0);
        while played < 20 {
            let mut game = Game::new(random_ending(&variant, 'Q', rng));
            // A slow piece can be run down before its king comes to help.
            let board = game.position().general_board();
            let piece = board.non_pawns(Color::White);
            if piece & variant.general_tables().king_steps[board.king(Color::White).index()] == 0 {
                continue;
            }
            let mut players = [engine(&variant), engine(&variant)];
            while game.status() == Status::Ongoing {
                let player = &mut players[game.position().turn().index()];
                game.play(player.search(&game, &Limits::nodes(BALANCE_NODES)).best_move().unwrap()).unwrap();
            }
            mated += u32::from(game.status() == Status::Checkmate);
            played += 1;
        }
        // At this budget, the fifty-move rule saves the king in about one game of 200.
        assert!(mated >= 19, "{moves}: {mated}");
    }
}

#[test]
fn a_lone_piece_is_judged_by_its_moves_and_not_its_value() {
    let score = |moves| {
        let variant = with_queen(moves);
        Weights::starting(&variant).evaluate(&variant.position("8/8/4k3/8/8/8/3Q4/3K4 w").unwrap())
    };
    for wins in ["K", "WD", "WfF", "R2", "BN"] {
        assert!(score(wins) > 1000, "{wins}: {}", score(wins));
    }
    // The last two are worth about a rook, but never attack two squares side by side.
    for draws in ["W", "FfW", "N", "BD", "FAD"] {
        assert!(score(draws) < 50, "{draws}: {}", score(draws));
    }
}

#[test]
fn forced_mates_are_found_with_their_length() {
    for (variant, fen, mv, moves) in [
        ("chess", "7k/8/6K1/8/8/8/8/1R6 w - - 99 120", "b1b8", 1),
        ("chess", "kbK5/pp6/1P6/8/8/8/8/R7 w", "a1a6", 2),
        ("russian+bishop.shift_captures=true", "k8/9/BK7/9/9/9/9/9/9 w", "a7b8", 1),
        ("stalemate-win", "k7/8/1K6/8/1N6/8/8/8 w", "", 1),
    ] {
        let (found, report) = search(variant, fen, &Limits::nodes(200_000));
        assert_eq!(report.lines[0].score.mate_in(), Some(moves), "{fen}");
        assert!(found.starts_with(mv), "{found} in {fen}");
    }
}

#[test]
fn a_lost_side_takes_the_draw_by_repetition() {
    let russian = Variant::builtin("russian").unwrap();
    let mut game = Game::new(russian.position("4k3r/8r/9/1P7/9/9/9/9/K8 b").unwrap());
    for text in "Kf9 bc6 Ke9 cb6 Kf9 bc6 Ke9".split(' ') {
        game.play_text(text).unwrap();
    }
    let report = engine(&russian).search(&game, &Limits::depth(6));
    assert_eq!(game.position().san(report.best_move().unwrap()), "cb6");
    assert_eq!(report.lines[0].score.centipawns(), 0);
}

#[test]
fn budgets_are_exact_and_searches_repeat() {
    let russian = Variant::builtin("russian").unwrap();
    let (game, mut engine) = (Game::new(russian.start()), engine(&russian));
    for nodes in [0, 1, 17, 1000, 12_345] {
        let first = engine.search(&game, &Limits::nodes(nodes));
        engine.new_game();
        assert_eq!((first.nodes, first.lines.len()), (nodes, 1));
        assert_eq!(engine.search(&game, &Limits::nodes(nodes)).lines, first.lines);
        engine.new_game();
    }
}

#[test]
fn several_lines_are_distinct_and_in_order() {
    let mut limits = Limits::depth(6);
    limits.lines = 3;
    let (best, report) = search("chess", "7k/8/2q1r3/8/3N4/8/PPP5/1K4Q1 w", &limits);
    let firsts: std::collections::HashSet<_> = report.lines.iter().map(|line| line.moves[0]).collect();
    assert_eq!((best.as_str(), firsts.len()), ("d4c6", 3));
    assert!(report.lines.is_sorted_by(|a, b| a.score >= b.score));
}

#[test]
fn several_lines_are_in_order_wherever_the_budget_ends() {
    for nodes in (100..6000).step_by(97) {
        let mut limits = Limits::nodes(nodes);
        limits.lines = 5;
        let (_, report) = search("chess", "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w", &limits);
        assert!(report.lines.is_sorted_by(|a, b| a.score >= b.score), "{nodes} nodes");
    }
}

#[test]
fn memory_that_cannot_be_had_is_an_error() {
    let weights = Weights::untuned(&Variant::builtin("chess").unwrap());
    let refusal = |bytes, threads| Engine::try_new(&weights, bytes, threads).err().unwrap().to_string();
    assert!(refusal(1 << 60, 1).ends_with("a hash table of 1099511627776 MB and 1 search thread"));
    assert!(refusal(usize::MAX, 2).ends_with("2 search threads"));
    assert!(refusal(1 << 20, usize::MAX).contains("of 1 MB"));
}

/// Two level positions, and two sharp ones.
const FOR_PARAMETERS: [&str; 4] = [
    "r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/2N1PN2/PP2BPPP/R1BQ1RK1 w",
    "8/5pk1/r5p1/7p/7P/1R4P1/5PK1/8 w",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w",
];

/// The nodes and lines at each depth, of a search deep enough to use every technique.
fn search_with_parameters(
    variant: &str,
    fen: &str,
    settings: impl IntoIterator<Item = (&'static str, i32)>,
) -> Vec<(u64, Vec<Line>)> {
    let variant = Variant::builtin(variant).unwrap();
    let (game, mut engine) =
        (Game::new(variant.position(fen).unwrap()), Engine::new(&Weights::strongest(&variant), 1 << 20, 1));
    for (name, value) in settings {
        engine.set_parameter(name, value).unwrap();
    }
    let mut depths = Vec::new();
    let mut record = |report: &Report| depths.push((report.nodes, report.lines.clone()));
    engine.search_with(&game, &Limits::nodes(50_000), &Signals::default(), &mut record);
    depths
}

#[test]
fn every_parameter_changes_the_search() {
    let forced = ("antichess", "rnbqkbnr/pppppppp/8/8/8/4P3/PPPP1PPP/RNBQKBNR b - - 0 1");
    let cases = Vec::from_iter(FOR_PARAMETERS.map(|fen| ("chess", fen)).into_iter().chain([forced]));
    let usual = Vec::from_iter(cases.iter().map(|(variant, fen)| search_with_parameters(variant, fen, [])));
    let defaults = Parameter::ALL.iter().map(|p| (p.name, p.default));
    assert_eq!(search_with_parameters("chess", FOR_PARAMETERS[0], defaults), usual[0]);
    for p in Parameter::ALL {
        let changes = |(&(variant, fen), usual): (&(&str, &str), _)| {
            [p.min, p.max]
                .iter()
                .any(|&value| &search_with_parameters(variant, fen, [(p.name, value)]) != usual)
        };
        assert!(cases.iter().zip(&usual).any(changes), "{}", p.name);
    }
}

#[test]
fn any_mix_of_extreme_parameters_still_sees_a_level_position() {
    let rng = &mut ChaCha8Rng::seed_from_u64(4);
    for fen in FOR_PARAMETERS[..2].repeat(12) {
        let extremes = Parameter::ALL.iter().map(|p| (p.name, if rng.random() { p.min } else { p.max }));
        let (_, lines) = search_with_parameters("chess", fen, extremes).pop().unwrap();
        assert!(lines[0].score.centipawns().abs() < 150, "{lines:?}");
    }
}

#[test]
fn a_wrong_parameter_is_refused_and_changes_nothing() {
    let mut engine = engine(&Variant::builtin("chess").unwrap());
    engine.set_parameter("probcut_margin", 190).unwrap();
    let mut refusal = |name, value| engine.set_parameter(name, value).unwrap_err().to_string();
    assert!(refusal("probcut_margn", 100).ends_with("did you mean \"probcut_margin\"?"));
    assert_eq!(refusal("probcut_margin", 501), "probcut_margin must be from 50 to 500, not 501");
    assert!(refusal("probcut_margin", 49).ends_with("not 49"));
    assert_eq!((engine.parameter("probcut_margin"), engine.parameter("probcut_margn")), (Some(190), None));
}

#[test]
fn the_tuners_view_equals_the_evaluation() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    for name in Variant::builtin_names() {
        let variant = Variant::builtin(name).unwrap();
        let untuned = Weights::untuned(&variant);
        let values: Vec<[i32; 2]> =
            untuned.values().iter().map(|pair| pair.map(|w| w + rng.random_range(-30..30))).collect();
        let (weights, mut position) = (untuned.with_values(&values, "random"), variant.start());
        for _ in 0..400 {
            let trace = weights.trace(&position);
            let half = |half: usize| {
                let [plain, white, black] = [&trace.counts, &trace.king_danger[0], &trace.king_danger[1]]
                    .map(|counts| {
                        counts.iter().map(|&(term, n)| n * values[usize::from(term)][half]).sum::<i32>()
                            as f32
                    });
                plain + Trace::attack(white).0 - Trace::attack(black).0
            };
            let lead = half(0) * trace.phase + half(1) * (1.0 - trace.phase);
            let traced = lead * trace.scales[usize::from(lead < 0.0)] + trace.offset;
            assert!((traced - weights.evaluate(&position) as f32).abs() <= 2.0, "{position:?}");
            let Some(&mv) = position.legal_moves().choose(rng) else { break };
            position.play(mv).unwrap();
        }
    }
}

#[test]
fn mobility_gives_the_usual_piece_values() {
    let weights = Weights::material(&Variant::builtin("chess").unwrap());
    for (letter, kaufman) in [('N', 325), ('B', 325), ('R', 500), ('Q', 975)] {
        assert!((weights.piece_value(letter).unwrap() - kaufman).abs() < kaufman / 10, "{letter}");
    }
}

#[test]
fn a_passed_pawn_is_worth_more_with_a_vacancy() {
    let score = |variant: &str| {
        let variant = Variant::builtin(variant).unwrap();
        let nothing_lost = variant.position("krnnbbr2/ppp6/8P/9/9/9/9/PPP6/KRNNBBR2 w").unwrap();
        Weights::untuned(&variant).evaluate(&nothing_lost)
    };
    assert!(score("russian+promotion.lost_only=false") > score("russian") + 10);
}

#[test]
fn weight_files_round_trip_and_must_fit() {
    let [russian, plain, modern, chess] =
        ["russian", "plain9", "modern", "chess"].map(|n| Variant::builtin(n).unwrap());
    let text = Weights::untuned(&russian).to_toml();
    assert_eq!(Weights::from_toml(&russian, &text).unwrap().values(), Weights::untuned(&russian).values());
    assert_eq!(Weights::from_toml(&plain, &text).unwrap().borrowed_from(), Some("russian"));
    let refusal = |variant, text: &str| Weights::from_toml(variant, text).err().unwrap().to_string();
    assert!(refusal(&modern, &text).contains("piece M"));
    assert!(refusal(&chess, &text).starts_with("line 4: these weights are for \"russian\""));
    assert!(
        refusal(&russian, &text.replace("terms.tempo", "terms.tempi")).contains("did you mean \"tempo\"")
    );
}

#[test]
fn the_sample_of_format_1_still_loads() {
    let chess = Variant::builtin("chess").unwrap();
    let weights = Weights::from_toml(&chess, include_str!("weights-format-1.toml")).unwrap();
    // A knight and a pawn up, with White to move.
    let position = chess.position("r1bqkbnr/ppppppp1/8/8/8/8/PPPPPPPP/RNBQKBNR w").unwrap();
    assert_eq!(weights.evaluate(&position), 300 + 100 + 7);
}

#[test]
fn shipped_weights_share_a_recipe_and_pass_to_descendants() {
    let starting = |reference: &str| Weights::starting(&Variant::builtin(reference).unwrap());
    for name in ["russian", "russian-minister", "modern", "plain9", "chess"] {
        let weights = starting(name);
        assert!(weights.recipe().starts_with("tuned") && weights.borrowed_from().is_none(), "{name}");
        assert_eq!(weights.recipe(), starting("chess").recipe());
    }
    assert_eq!(starting("torpedo").values(), starting("chess").values());
    let grand = starting("grand");
    assert_eq!(grand.borrowed_from(), Some("chess"));
    assert!(['P', 'N', 'R', 'A', 'Q'].map(|letter| grand.piece_value(letter).unwrap()).is_sorted());
}

/// The results are those of the endgame tables.
#[test]
fn bare_endings_score_as_their_tables_say() {
    for (variant, fen, is_won) in [
        ("russian", "4k4/9/9/9/9/9/9/9/1B~N1K4 w", false),
        ("russian", "4k4/9/9/9/9/9/9/9/1BN1K4 w", true),
        ("russian", "4k4/9/9/9/9/9/9/9/B~1N1K4 w", true),
        ("chess", "k7/8/8/P7/8/8/8/2B1K3 w", false),
        ("chess", "k7/8/8/P7/8/8/8/1B2K3 w", true),
        ("chess", "k7/8/8/1P6/8/8/8/2B1K3 w", true),
        // A veteran can leave the edge.
        ("russian", "k8/9/9/P8/9/9/9/9/1B~2K4 w", true),
        ("knightmate", "8/8/8/4k3/8/8/8/R3K3 w", false),
        ("knightmate", "8/8/8/4k3/8/8/8/M3K3 w", false),
        ("knightmate", "8/8/8/4k3/8/8/8/1Q2K3 w", true),
        ("omicron", "1**********1/*10*/*10*/*10*/*4k5*/*10*/*10*/*10*/*R3K5*/1**********1 w", false),
        ("misere", "8/8/8/4k3/8/8/8/1Q2K3 w", false),
        ("stalemate-win", "8/8/8/4k3/8/8/8/1B2K3 w", false),
        ("stalemate-win", "8/8/8/4k3/8/8/8/1R2K3 w", true),
        ("chaturanga", "8/8/8/4k3/8/8/8/1N2K3 w", false),
        ("paradigm", "8/8/8/4k3/8/8/8/1B2K3 w", true),
        ("troitzky", "****2****/**6**/*8*/*5k2*/10/10/*8*/*8*/**KN2N1**/****2**** w", true),
        ("chess", "8/8/8/4k3/8/8/8/1NN1K3 w", false),
    ] {
        let variant = Variant::builtin(variant).unwrap();
        let score = Weights::strongest(&variant).evaluate(&variant.position(fen).unwrap());
        assert!(if is_won { score > 300 } else { score < 50 }, "{fen}: {score}");
    }
}

#[test]
fn a_weight_file_spells_its_pieces_in_its_own_format() {
    let variant = Variant::builtin("chess+pieces.N=lfN").unwrap();
    let file = |format: u8, knight: &str| {
        format!(
            "format = {format}\nvariant = 'v'\nboard = [8, 8]\n\
             pieces = {{ B = 'B', N = '{knight}', Q = 'Q', R = 'R' }}\n[terms]"
        )
    };
    for (format, knight, fits) in [(1, "flN", true), (1, "lfN", false), (2, "lfN", true), (2, "flN", false)] {
        assert_eq!(Weights::from_toml(&variant, &file(format, knight)).is_ok(), fits, "{format} {knight}");
    }
    let written = Weights::from_toml(&variant, &file(1, "flN")).unwrap().to_toml();
    assert!(written.starts_with("format = 2\n") && written.contains("N = \"lfN\""), "{written}");
}
