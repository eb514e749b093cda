use rand::RngExt;
use rand::seq::IndexedRandom;
use symchess_core::{Position, Variant};
use symchess_search::Weights;
use symchess_search::training::{Encoder, Input, Inputs, LANES, QA};

use super::direct::Direct;
use super::factors::Factors;
use super::samples::{Decoder, Encoded, Label};
use super::*;
use crate::learn::target::Odds;
use crate::settings::NetworkInputs;

const ODDS: Odds = Odds { slope: 1.0 / 400.0, score_slope: 1.0 / 300.0, result_weight: 0.5 };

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
    Student::new(&Weights::starting(&Variant::builtin(name).unwrap()), None, &options)
}

/// One that is far from idle.
fn random_model(students: &[Student]) -> Model<'_> {
    let (mut model, rng) = (Model::new(students, &mut rng()), &mut rng());
    for units in &mut model.units {
        for (adam, factor) in units.factors.iter_mut().zip(&model.factors.all) {
            if let Some(Input::Output(_)) = factor.seed {
                adam.values = adam.values.map(|weight| 10.0 * weight);
            }
        }
    }
    for adam in model.direct.iter_mut().flat_map(|direct| &mut direct.learnt).flatten() {
        adam.values = [0, 1].map(|_| rng.random_range(-3..=3) as f32 / 256.0);
    }
    model
}

/// They take the way through the scratch file, and so come back in any order.
fn batch_of(student: &Student, positions: &[Position]) -> Batch {
    let (untrained, mut encoded, mut inputs) = (student.untrained(), Encoded::default(), Inputs::default());
    for (ply, position) in positions.iter().enumerate() {
        Encoder::new(&untrained).unwrap().encode(position.board(), &mut inputs);
        encoded.add(&inputs, Label { outlook: Some(150), half_points: (ply % 3) as u8, ply });
    }
    let (mut scratch, mut chunks, mut batch) = (Scratch::new(&std::env::temp_dir()).unwrap(), Vec::new(), Batch::default());
    scratch.write(&mut encoded, &mut rng(), &mut chunks).unwrap();
    scratch.read(&chunks, &Decoder::new(student.prior.shape, ODDS), 0, &mut batch).unwrap();
    batch
}

#[test]
fn the_gradient_agrees_with_finite_differences() {
    for inputs in [NetworkInputs::Pieces, NetworkInputs::Terms] {
        let students = [student("russian", inputs)];
        let some = Vec::from_iter(positions(students[0].start.variant(), 1).into_iter().step_by(7));
        let (mut model, batch, shape) = (random_model(&students), batch_of(&students[0], &some), students[0].prior.shape);
        let pulls = model.loss(0, &batch, ODDS.slope).1;
        model.units[1].backward(&batch, &pulls);
        let gradient = model.units[1].gradient.clone();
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
        let factors = Factors::new(&students);
        for kind in [0..1, 2..terms, terms..outputs, outputs..shape.rows()].into_iter().filter(|kind| !kind.is_empty()) {
            let own = factors.wirings[0].of_factors.iter().filter(|(_, rows)| kind.contains(&rows[0].into()));
            let found = own.flat_map(|(factor, rows)| {
                let gradient = &gradient;
                (0..LANES).map(move |lane| (*factor, lane, rows.iter().map(|&row| gradient[usize::from(row)].0[lane]).sum::<f32>()))
            });
            let steep = Vec::from_iter(found.filter(|weight| weight.2.abs() > 0.002));
            assert!(steep.len() >= 10, "{kind:?}");
            for &(factor, lane, found) in steep.iter().step_by(steep.len() / 10) {
                let expected = slope_by(&|model| &mut model.units[1].factors[factor].values[lane]);
                assert!((found / expected - 1.0).abs() < 0.1, "{found} against {expected} in {kind:?}");
            }
        }
        let direct = Direct::new(&students[0]);
        let slopes = direct.gradient(&batch, &pulls).into_iter().enumerate();
        let steep = Vec::from_iter(slopes.filter(|&(term, slopes)| direct.learnt[term].is_some() && slopes[0].abs() > 0.002));
        assert_eq!(steep.len() >= 10, inputs == NetworkInputs::Terms);
        for (term, [found, _]) in steep.into_iter().take(10) {
            let expected = slope_by(&|model| &mut model.direct[0].learnt[term].as_mut().unwrap().values[0]);
            assert!((found / expected - 1.0).abs() < 0.05, "{found} against {expected} for term {term}");
        }
    }
}

#[test]
fn the_saved_network_evaluates_as_the_trained_one() {
    for name in ["russian", "chess", "capablanca", "russian+pieces.N=NlW", "crazyhouse", "3check"] {
        for inputs in [NetworkInputs::Pieces, NetworkInputs::Terms] {
            let students = [student(name, inputs)];
            let mut model = random_model(&students);
            let (network, untrained) = (students[0].with_layers(model.layers(0)), students[0].untrained());
            let mut effect = 0;
            for position in positions(network.variant(), 1) {
                let batch = batch_of(&students[0], std::slice::from_ref(&position));
                let saved = (position.turn().sign() * network.evaluate(&position)) as f32;
                for (trained, _) in model.evaluate(0, &batch) {
                    assert!((trained - saved).abs() < 4.0, "{trained} against {saved} in {position:?}");
                }
                effect = effect.max((network.evaluate(&position) - untrained.evaluate(&position)).abs());
            }
            assert!(effect > 40, "{name}: {effect}");
            assert_eq!(students[0].prior.mirror, !name.contains("NlW"));
        }
    }
}

#[test]
fn what_one_variant_learns_moves_the_others_by_their_kinship() {
    let students = ["chess", "fischerandom", "torpedo", "russian"].map(|name| student(name, NetworkInputs::Pieces));
    let (mut model, start) = (Model::new(&students, &mut rng()), students[0].start.variant().start());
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
    let gains = Vec::from_iter(evaluations(&mut model).iter().zip(before).map(|(after, before)| after - before));
    assert!(gains[0] == gains[1] && gains[1] > gains[2] && gains[2] > gains[3] && gains[3] > 0, "{gains:?}");
}
