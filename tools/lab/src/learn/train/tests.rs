use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use symchess_core::{Position, Variant};
use symchess_search::Weights;
use symchess_search::training::{Encoder, Input, Inputs, LANES, QA};
use symchess_trainer::{Batch, Pace};

use super::samples::{Decoder, Encoded, Label};
use super::*;
use crate::learn::target::{Odds, logistic};
use crate::settings::NetworkInputs;

const ODDS: Odds = Odds { slope: 1.0 / 400.0, score_slope: 1.0 / 300.0, result_weight: 0.5 };

/// The centipawns by which whole direct weights may differ from those in training, over all terms.
const ROUNDING: f32 = 12.0;

fn rng() -> ChaCha8Rng {
    seeded(3, format_args!("test"))
}

/// Every fifth position of random games.
fn positions(variant: &Variant, games: usize) -> Vec<Position> {
    let (mut positions, rng) = (Vec::new(), &mut rng());
    for _ in 0..games {
        let mut position = variant.start();
        for ply in 0..200 {
            let Some(&mv) = position.legal_moves().choose(rng) else { break };
            position.play(mv).unwrap();
            positions.extend((ply % 5 == 0).then(|| position.clone()));
        }
    }
    positions
}

fn student(name: &str, inputs: NetworkInputs) -> Student {
    let options = TrainOptions { units: 64, inputs: Some(inputs), ..TrainOptions::DEFAULT };
    Student::new(&Weights::starting(&Variant::builtin(name).unwrap()), &options)
}

fn model(students: &[Student]) -> Model<'_> {
    Model::new(students, Copies::new(students).1.with_own_rows(students), &mut rng())
}

/// Makes it far from idle.
fn stirred(mut model: Model) -> Model {
    let rng = &mut rng();
    for units in &mut model.units {
        for (adam, factor) in units.factors.iter_mut().zip(&model.sharing.hidden.all) {
            if let Some(Input::Output(_)) = factor.seed {
                adam.values = adam.values.map(|weight| 10.0 * weight);
            }
        }
    }
    for adam in &mut model.direct.factors {
        adam.values = [0, 1].map(|_| rng.random_range(-1..=1) as f32 / 256.0);
    }
    model
}

/// They take the way through the scratch file, and so come back in any order.
fn batch_of(student: &Student, positions: &[Position]) -> Batch {
    let (untrained, mut encoded, mut inputs) = (student.untrained(), Encoded::default(), Inputs::default());
    for (ply, position) in positions.iter().enumerate() {
        Encoder::new(&untrained).unwrap().encode(position, &mut inputs);
        encoded.add(&inputs, Label { outlook: Some(150), half_points: (ply % 3) as u8 });
    }
    let (mut scratch, mut chunks, mut batch) =
        (Scratch::new(&std::env::temp_dir()).unwrap(), Vec::new(), Batch::default());
    scratch.write(&mut encoded, &mut rng(), &mut chunks).unwrap();
    scratch.read(&chunks, &Decoder::new(student.prior.shape, ODDS), 0, &mut batch).unwrap();
    batch
}

#[test]
fn the_gradient_agrees_with_finite_differences() {
    for inputs in [NetworkInputs::Pieces, NetworkInputs::Terms] {
        let students = [student("russian", inputs)];
        let some = Vec::from_iter(positions(students[0].start.variant(), 1).into_iter().step_by(7));
        let (mut model, mut batch, shape) =
            (stirred(model(&students)), batch_of(&students[0], &some), students[0].prior.shape);
        // Near their targets, so that no error is clipped.
        for (place, (eval, _)) in model.evaluate(0, &batch).into_iter().enumerate() {
            batch.cases[place].target = logistic(ODDS.slope * eval) - 0.6 * model::MAX_ERROR;
        }
        let pulls = model.loss(0, &batch, ODDS.slope).1;
        model.units[1].backward(&batch, &pulls);
        let mut gradient = vec![[0.0; LANES]; model.sharing.hidden.all.len()];
        let mut first_rows = vec![0; gradient.len()];
        for (row, parts) in model.sharing.hidden.wirings[0].of_rows.iter().enumerate().rev() {
            for &(factor, times) in parts {
                let sums = gradient[factor as usize].iter_mut().zip(model.units[1].gradient[row].0);
                sums.for_each(|(sum, slope)| *sum += times * slope);
                // A fraction of a step would be rounded away.
                first_rows[factor as usize] = if times == 1.0 { row } else { usize::MAX };
            }
        }
        let direct =
            model.direct.gradient(&students[0].prior, &model.sharing.direct.wirings[0], &batch, &pulls);
        let mut slope_by = |weight: &dyn for<'m> Fn(&'m mut Model) -> &'m mut f32| {
            // A whole number of steps, so that rounding hides none of it.
            let step = 4.0 / f32::from(QA);
            let mut loss_after = |change: f32| {
                *weight(&mut model) += change;
                model.loss(0, &batch, ODDS.slope).0 / batch.cases.len() as f64
            };
            let slope = (loss_after(step) - loss_after(-2.0 * step)) / f64::from(2.0 * step);
            loss_after(step);
            slope as f32
        };
        let (terms, outputs) = (shape.row(Input::Term(0)), shape.row(Input::Output(0)));
        for kind in [0..1, 2..terms, terms..outputs, outputs..shape.rows()]
            .into_iter()
            .filter(|kind| !kind.is_empty())
        {
            let own = (0..gradient.len()).filter(|&factor| kind.contains(&first_rows[factor]));
            let found = own.flat_map(|factor| {
                gradient[factor].into_iter().enumerate().map(move |(lane, slope)| (factor, lane, slope))
            });
            let steep = Vec::from_iter(found.filter(|weight| weight.2.abs() > 0.002));
            assert!(steep.len() >= 10, "{kind:?}");
            for &(factor, lane, found) in steep.iter().step_by(steep.len() / 10) {
                let expected = slope_by(&|model| &mut model.units[1].factors[factor].values[lane]);
                assert!((found / expected - 1.0).abs() < 0.1, "{found} against {expected} in {kind:?}");
            }
        }
        let steep =
            Vec::from_iter(direct.into_iter().enumerate().filter(|(_, slopes)| slopes[0].abs() > 0.002));
        assert_eq!(steep.len() >= 10, inputs == NetworkInputs::Terms);
        for (term, [found, _]) in steep.into_iter().take(10) {
            let expected = slope_by(&|model| &mut model.direct.factors[term].values[0]);
            assert!((found / expected - 1.0).abs() < 0.05, "{found} against {expected} for term {term}");
        }
    }
}

#[test]
fn the_saved_network_evaluates_as_the_trained_one() {
    for name in ["russian", "chess", "capablanca", "russian+pieces.N=NlW", "crazyhouse", "3check"] {
        for inputs in [NetworkInputs::Pieces, NetworkInputs::Terms] {
            let students = [student(name, inputs)];
            let mut model = stirred(model(&students));
            let (network, untrained) = (students[0].with_layers(model.layers(0)), students[0].untrained());
            let mut effect = 0;
            for position in positions(network.variant(), 1) {
                let batch = batch_of(&students[0], std::slice::from_ref(&position));
                let saved = (position.turn().sign() * network.evaluate(&position)) as f32;
                for (trained, _) in model.evaluate(0, &batch) {
                    assert!((trained - saved).abs() < ROUNDING, "{trained} against {saved} in {position:?}");
                }
                effect = effect.max((network.evaluate(&position) - untrained.evaluate(&position)).abs());
            }
            assert!(effect > 40, "{name}: {effect}");
            assert_eq!(students[0].prior.mirror, !name.contains("NlW"));
        }
    }
}

#[test]
fn only_a_shipped_network_that_keeps_its_form_takes_small_steps() {
    let chess = Variant::builtin("chess").unwrap();
    let rate =
        |start: &Weights, units| Student::new(start, &TrainOptions { units, ..TrainOptions::DEFAULT }).rate();
    let shipped = &Weights::networks(&chess)[1];
    assert!(rate(shipped, 32) < 0.5);
    assert_eq!([rate(shipped, 64), rate(&Weights::general(&chess), 32)], [1.0; 2]);
}

#[test]
fn what_one_variant_learns_moves_the_others_by_their_kinship() {
    let students =
        ["chess", "fischerandom", "torpedo", "russian"].map(|name| student(name, NetworkInputs::Pieces));
    let (mut model, start) = (model(&students), students[0].start.variant().start());
    let batch = batch_of(&students[0], std::slice::from_ref(&start));
    let evaluations = |model: &mut Model| {
        Vec::from_iter((0..4).map(|index| {
            let network = students[index].with_layers(model.layers(index));
            let fen = if index == 3 { network.variant().start().fen() } else { start.fen() };
            network.evaluate(&network.variant().position(&fen).unwrap())
        }))
    };
    let before = evaluations(&mut model);
    for _ in 0..5 {
        model.loss(0, &batch, ODDS.slope);
        model.step(0, &batch, &[-1.0], Pace { rate: 0.001, decay: 0.0, damping: 1e-6 });
    }
    let gains =
        Vec::from_iter(evaluations(&mut model).iter().zip(before).map(|(after, before)| after - before));
    assert!(gains[0] == gains[1] && gains[1] > gains[2] && gains[2] > gains[3] && gains[3] > 0, "{gains:?}");
}

#[test]
fn a_saved_general_network_is_baked_into_what_was_trained() {
    let start = General { width: 1, ..General::default() };
    let options = TrainOptions { units: 64, ..TrainOptions::DEFAULT };
    let students =
        ["3check", "shako"].map(|name| Student::new(&start.bake(&Variant::builtin(name).unwrap()), &options));
    let (copies, sharing) = Copies::new(&students);
    let mut model = stirred(Model::new(&students, sharing, &mut rng()));
    let saved = General::from_safetensors(&copies.added_to(&start, &model).to_safetensors()).unwrap();
    for (index, student) in students.iter().enumerate() {
        let (trained, baked) =
            (student.with_layers(model.layers(index)), saved.bake(student.start.variant()));
        let mut effect = 0;
        for position in positions(baked.variant(), 1) {
            assert!((trained.evaluate(&position) - baked.evaluate(&position)).abs() <= 8, "{position:?}");
            effect = effect.max((baked.evaluate(&position) - student.start.evaluate(&position)).abs());
        }
        assert!(effect > 40, "{effect}");
    }
}
