//! Networks: their arithmetic, their symmetry and their files.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use safetensors::tensor::{Dtype, SafeTensors, TensorView};
use symchess_core::{Game, Variant};
use symchess_search::training::{Block, ENTRIES, Input, Layers, Prior, STAGES};
use symchess_search::{Engine, Limits, Weights};

/// With terms and two buckets, or without terms and with more.
fn random_network_of(name: &str, width: usize, buckets: usize) -> Weights {
    let (linear, rng) =
        (Weights::starting(&Variant::builtin(name).unwrap()), &mut ChaCha8Rng::seed_from_u64(1));
    let (shape, rules) = (linear.shape(buckets == 2, buckets), linear.variant().rules());
    let mut blocks = Vec::new();
    for (input, side) in shape.inputs().flat_map(|input| [(input, 0), (input, 1)]) {
        let reach = match input {
            Input::Bias if side == 1 => 0,
            Input::Hand(piece_type) if !rules.can_be_held(piece_type) => 0,
            Input::Bias | Input::Output(_) => 1000,
            _ => 50,
        };
        blocks.extend((0..width).map(|_| Block(std::array::from_fn(|_| rng.random_range(-reach..=reach)))));
    }
    let (mirror, reach) = (rules.is_symmetrical(), if shape.terms > 0 { 3 } else { 0 });
    let direct = linear.values().iter().map(|_| [0, 1].map(|_| rng.random_range(-reach..=reach))).collect();
    let mut rows = vec![[0; ENTRIES]; shape.piece_types * STAGES];
    rows.as_flattened_mut().fill_with(|| rng.random_range(-100..=100));
    if shape.terms > 0 { linear.clone() } else { linear.piece_values() }.with_layers(Layers {
        moves: (shape.terms > 0).then_some(Prior(rows)),
        shape,
        width,
        blocks,
        direct,
        mirror,
    })
}

fn random_network(name: &str, width: usize) -> Weights {
    random_network_of(name, width, 2)
}

fn refusal(variant: &str, bytes: &[u8]) -> String {
    Weights::from_safetensors(&Variant::builtin(variant).unwrap(), bytes).err().unwrap().to_string()
}

type Tensor = (String, Dtype, Vec<usize>, Vec<u8>);

fn edited(bytes: &[u8], edit: impl FnOnce(&mut String, &mut Vec<Tensor>)) -> Vec<u8> {
    let mut header =
        SafeTensors::read_metadata(bytes).unwrap().1.metadata().as_ref().unwrap()["symchess"].clone();
    let views = SafeTensors::deserialize(bytes).unwrap().tensors().into_iter();
    let mut tensors =
        views.map(|(name, view)| (name, view.dtype(), view.shape().into(), view.data().into())).collect();
    edit(&mut header, &mut tensors);
    let views = tensors
        .iter()
        .map(|(name, dtype, shape, data)| (name, TensorView::new(*dtype, shape.clone(), data).unwrap()));
    safetensors::serialize(views, Some([("symchess".into(), header)].into_iter().collect())).unwrap()
}

/// With no node to spend, a search reports its own evaluation, updated from whatever it saw last.
#[test]
fn the_searchs_evaluation_equals_the_plain_one() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let variants =
        ["russian", "chess", "modern", "grand", "self-capture", "russian+bishop.shift=once-per-side"];
    let others = ["russian+pieces.N=NlW", "symmetric", "fischerandom+checks.to_win=5", "legan"];
    let names = variants.into_iter().chain(others).chain(["crazyhouse", "antichess"]);
    for ((name, width), buckets) in
        names.zip([1, 2, 5].into_iter().cycle()).flat_map(|case| [(case, 2), (case, 6)])
    {
        let weights = random_network_of(name, width, buckets);
        let (mut engine, linear) = (Engine::new(&weights, 1 << 16, 1), Weights::starting(weights.variant()));
        let (mut seen, mut changed) = (0, 0);
        for _ in 0..3 {
            let mut position = weights.variant().start();
            for ply in 0..250 {
                let Some(&mv) = position.legal_moves().choose(rng) else { break };
                let game = Game::new(position.clone());
                if ply % 10 == 0 {
                    engine.search(&game, &Limits::nodes(200));
                }
                let kept = engine.search(&game, &Limits::nodes(0)).lines[0].score.centipawns();
                assert_eq!(
                    position.turn().sign() * kept,
                    weights.evaluate(&position),
                    "{name}: {position:?}"
                );
                seen += 1;
                changed += u32::from(weights.evaluate(&position) != linear.evaluate(&position));
                position.play(mv).unwrap();
            }
        }
        assert!(2 * changed > seen, "{name}");
    }
}

#[test]
fn a_network_mirrors_only_rules_that_are_alike_on_both_wings() {
    for (name, mirrors) in [
        ("kingofthehill", true),
        ("troitzky", true),
        ("berolina", true),
        ("legan", false),
        ("chess+goal.squares=d4", false),
        ("chess+board.holes=a4", false),
        ("chess+pieces.N.first_move=lD", false),
        ("chess+pieces.R=RlpR", false),
    ] {
        assert_eq!(Variant::builtin(name).unwrap().rules().is_symmetrical(), mirrors, "{name}");
    }
}

#[test]
fn colours_are_alike_and_wings_only_where_the_pieces_move_alike() {
    let evaluate = |weights: &Weights, fen| weights.evaluate(&weights.variant().position(fen).unwrap());
    let position = "1k2r4/ppp3n2/9/4P4/9/2B6/9/PP4PPP/R5K2 w";
    let mirrored = "4r2k1/2n3ppp/9/4P4/9/6B2/9/PPP4PP/2K5R w";
    let turned = "2k5r/ppp4pp/9/6b2/9/4p4/9/2N3PPP/4R2K1 b";
    for (name, is_symmetrical) in [("russian", true), ("russian+pieces.R=RlN", false)] {
        let weights = random_network(name, 1);
        assert_eq!(evaluate(&weights, position), -evaluate(&weights, turned), "{name}");
        assert_eq!(evaluate(&weights, position) == evaluate(&weights, mirrored), is_symmetrical, "{name}");
    }
}

#[test]
fn a_file_holds_the_whole_network_and_is_always_the_same() {
    let weights = random_network("russian", 2).with_recipe("a \"test\"\n");
    let bytes = weights.to_safetensors().unwrap();
    let again = Weights::from_safetensors(weights.variant(), &bytes).unwrap();
    assert!(again.layers() == weights.layers() && again.values() == weights.values());
    assert!(again.recipe() == weights.recipe() && again.to_safetensors().unwrap() == bytes);
    assert_eq!(Weights::starting(weights.variant()).to_safetensors(), None);

    let plain = Variant::builtin("plain9").unwrap();
    let borrowed = Weights::from_safetensors(&plain, &bytes).unwrap();
    assert_eq!(borrowed.borrowed_from(), Some("russian"));
    assert!(Weights::from_safetensors(weights.variant(), &borrowed.to_safetensors().unwrap()).is_ok());

    // The conversion has three kinds of bishop.
    for (name, buckets) in [("symmetric", 2), ("crazyhouse", 2), ("crazyhouse", 4), ("3check", 16)] {
        let weights = random_network_of(name, 1, buckets);
        let again = Weights::from_safetensors(weights.variant(), &weights.to_safetensors().unwrap()).unwrap();
        assert!(again.layers() == weights.layers() && again.values() == weights.values(), "{name}");
    }
}

#[test]
fn a_wrong_file_is_refused_with_its_fault() {
    let bytes = random_network("russian", 1).to_safetensors().unwrap();
    assert!(refusal("chess", &bytes).contains("do not fit chess: their board is 9x9"));
    assert!(refusal("modern", &bytes).contains("piece M is missing"));
    for length in [0, 7, 100, bytes.len() / 2, bytes.len() - 1] {
        assert!(refusal("russian", &bytes[..length]).contains("cut short"));
    }
    assert!(
        refusal("russian", &[&u64::MAX.to_le_bytes(), &bytes[8..]].concat()).contains("header too large")
    );

    let replaced = |name: &str, tensor: Option<(Dtype, &[usize])>| {
        let file = edited(&bytes, |_, tensors| {
            tensors.retain(|tensor| tensor.0 != name);
            tensors.extend(tensor.map(|(dtype, shape)| {
                (
                    name.into(),
                    dtype,
                    shape.into(),
                    vec![0; shape.iter().product::<usize>() * dtype.bitsize() / 8],
                )
            }));
        });
        refusal("russian", &file)
    };
    assert!(replaced("hidden.bias", Some((Dtype::I16, &[100_000]))).contains("32 to 512 hidden units"));
    assert!(replaced("hidden.bias", Some((Dtype::I16, &[0, 1 << 40]))).contains("32 to 512 hidden units"));
    assert!(
        replaced("men.Q", Some((Dtype::F32, &[2, 81, 32])))
            .contains("men.Q must be I16 of shape [2, 81, 32]")
    );
    assert!(replaced("output.weight", Some((Dtype::I16, &[1, 2, 32]))).contains("2 to 16 buckets"));
    assert!(replaced("men.Q", None).contains("no tensor men.Q"));
    assert!(replaced("prior.Q", None).contains("no tensor prior.Q"));
    assert!(replaced("terms.luck", Some((Dtype::I16, &[1]))).contains("terms.luck"));
    let later = edited(&bytes, |header, _| *header = header.replace("format = 2", "format = 3\nnews = 1"));
    assert!(refusal("russian", &later).contains("reads only formats 1 to 2"));
}

#[test]
fn the_largest_weights_overflow_nothing() {
    let weights = random_network("grand", 16);
    for extreme in [i16::MIN, i16::MAX] {
        let filled = |centipawns: i16| {
            edited(&weights.to_safetensors().unwrap(), |_, tensors| {
                for (name, _, _, data) in tensors {
                    let is_linear = name.starts_with("linear.") || name.starts_with("direct.");
                    data.as_chunks_mut().0.fill(if is_linear { centipawns } else { extreme }.to_le_bytes());
                }
            })
        };
        let refusal = Weights::from_safetensors(weights.variant(), &filled(extreme)).err().unwrap();
        assert!(refusal.to_string().contains("beyond 10000 centipawns"), "{refusal}");
        let file = filled(extreme.clamp(-10_000, 10_000));
        let (weights, start) =
            (Weights::from_safetensors(weights.variant(), &file).unwrap(), weights.variant().start());
        let (mut engine, game) = (Engine::new(&weights, 1 << 16, 1), Game::new(start.clone()));
        assert!(engine.search(&game, &Limits::nodes(2000)).best_move().is_some());
        assert_eq!(
            engine.search(&game, &Limits::nodes(0)).lines[0].score.centipawns(),
            weights.evaluate(&start)
        );
    }
}

/// checks/network_format.py made the file and the values, from the manual alone.
#[test]
fn a_file_of_format_1_evaluates_as_documented() {
    let chess = Variant::builtin("chess").unwrap();
    let weights = Weights::from_safetensors(&chess, include_bytes!("network-format-1.safetensors")).unwrap();
    let castled = chess.position("r1bq1rk1/pp3ppp/2n5/3p4/8/5N2/PPP2PPP/2KR1B1R b - - 0 1").unwrap();
    assert_eq!([weights.evaluate(&chess.start()), weights.evaluate(&castled)], [70, -181]);
}

/// Likewise. It has no terms, and five buckets.
#[test]
fn a_file_of_format_2_evaluates_as_documented() {
    let chess = Variant::builtin("chess").unwrap();
    let weights = Weights::from_safetensors(&chess, include_bytes!("network-format-2.safetensors")).unwrap();
    let castled = chess.position("r1bq1rk1/pp3ppp/2n5/3p4/8/5N2/PPP2PPP/2KR1B1R b - - 0 1").unwrap();
    assert_eq!([weights.evaluate(&chess.start()), weights.evaluate(&castled)], [109, -143]);
}

#[test]
fn shipped_networks_differ_but_share_a_recipe() {
    let networks = |reference| Weights::networks(&Variant::builtin(reference).unwrap());
    let recipe = networks("russian")[0].recipe().to_owned();
    for name in ["russian", "modern", "chess"] {
        let sets = networks(name);
        assert!(
            sets.len() == 3 && sets.iter().all(|set| set.recipe() == recipe && set.borrowed_from().is_none())
        );
        assert!((0..3).all(|line| sets[line].layers() != sets[(line + 1) % 3].layers()), "{name}");
    }
    // Only the order of the pieces behind the pawns may differ.
    assert_eq!(networks("fischerandom")[0].layers(), networks("chess")[0].layers());
    let without_a_knight = "chess+start=rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR";
    for other in ["russian+bishop.shift=none", "plain9", "torpedo", "3check", without_a_knight] {
        assert!(networks(other).is_empty(), "{other}");
    }
}
