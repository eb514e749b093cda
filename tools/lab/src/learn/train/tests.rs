use rand::RngExt;
use rand::seq::IndexedRandom;
use symchess_core::{Position, Variant};
use symchess_search::training::{Inputs, Shape};

use super::model::Hidden;
use super::*;
use crate::learn::target::Odds;

/// Every fifth position of random games.
fn positions(variant: &Variant, games: usize) -> Vec<Position> {
    let (mut positions, rng) = (Vec::new(), &mut seeded(3, format_args!("test")));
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

/// Two blocks that are far from idle.
fn random_model(shape: Shape) -> Model {
    let rng = &mut seeded(5, format_args!("test"));
    let mut model = Model::new(shape, None, 64).woken(rng);
    for block in model.rows.chunks_mut(shape.rows()) {
        block[..Shape::BIAS].iter_mut().for_each(|row| row.0 = row.0.map(|weight| 10.0 * weight));
    }
    model.direct.fill_with(|| [0, 1].map(|_| rng.random_range(-3..=3) as f32 / 256.0));
    model
}

#[test]
fn the_gradient_agrees_with_finite_differences() {
    let weights = Weights::starting(&Variant::builtin("russian").unwrap());
    let (encoder, mut data) = (&Encoder::new(&weights), Dataset::default());
    for (number, position) in positions(weights.variant(), 1).iter().step_by(7).enumerate() {
        data.training.push(data.boards.add(position, Some(150), (number % 3) as f32 / 2.0));
    }
    let odds = Odds { slope: 1.0 / 400.0, score_slope: 1.0 / 300.0, result_weight: 0.5 };
    let (objective, mut model) =
        (Objective { boards: &data.boards, encoder, odds }, random_model(encoder.shape));
    let mut gradient = model.zeroed();
    objective.chunk(&model, &data.training, Some(&mut gradient));

    let (shape, runs) = (encoder.shape, model.rows.len());
    let kinds_of_weight = [
        0..Shape::BIAS,
        Shape::BIAS..Shape::BIAS + 1,
        Shape::term(0)..Shape::term(shape.terms),
        Shape::term(shape.terms)..shape.rows(),
        shape.rows()..runs,
        runs..runs + 1,
    ];
    for kind in kinds_of_weight {
        let slopes = gradient.runs().enumerate().filter(|(run, _)| kind.contains(run));
        let steep: Vec<(usize, usize, f32)> = slopes
            .flat_map(|(run, slopes)| slopes.iter().enumerate().map(move |(lane, &slope)| (run, lane, slope)))
            .filter(|weight| weight.2.abs() > 0.01)
            .collect();
        assert!(steep.len() >= 10, "{kind:?}");
        for &(run, lane, found) in steep.iter().step_by(steep.len() / 10) {
            let mut loss_after = |change: f32| {
                model.runs().nth(run).unwrap()[lane] += change;
                objective.chunk(&model, &data.training, None)
            };
            let expected = (loss_after(0.002) - loss_after(-0.004)) / 0.004;
            loss_after(0.002);
            assert!((f64::from(found) / expected - 1.0).abs() < 0.05, "{found} against {expected} in {run}");
        }
    }
}

#[test]
fn the_quantised_network_evaluates_as_the_trained_one() {
    for name in ["russian", "chess", "capablanca", "russian+pieces.N=NlW"] {
        let linear = Weights::starting(&Variant::builtin(name).unwrap());
        let (encoder, mut data) = (Encoder::new(&linear), Dataset::default());
        let mut model = random_model(encoder.shape);
        linear.danger_terms().for_each(|term| model.direct[term] = [0.0; 2]);
        let network = linear.with_layers(model.quantised(encoder.mirror));
        let (inputs, mut error, mut effect) = (&mut Inputs::default(), 0.0, 0.0);
        for position in positions(linear.variant(), 3) {
            let sample = data.boards.add(&position, None, 0.5);
            encoder.encode(data.boards.lesson(sample).board, false, inputs);
            let trained = inputs.scaled(model.forward(inputs, &mut Hidden::new())).0;
            let quantised = (position.turn().sign() * network.evaluate(&position)) as f32;
            // Rounding some 200 rows under outputs this large has a deviation of about 4.
            assert!((trained - quantised).abs() < 20.0, "{trained} against {quantised} in {position:?}");
            error += (trained - quantised).abs();
            effect += (network.evaluate(&position) - linear.evaluate(&position)).abs() as f32;
        }
        assert!(effect > 20.0 * error, "{name}: {effect} against {error}");
        assert_eq!(encoder.mirror, !name.contains("NlW"));
    }
}

#[test]
fn a_network_learns_what_its_linear_weights_lack() {
    let variant = Variant::builtin("los-alamos").unwrap();
    let (truth, start) = (Weights::untuned(&variant), Weights::material(&variant));
    let (mut data, positions) = (Dataset::default(), positions(&variant, 60));
    let (unseen, seen) = positions.split_at(200);
    for (number, position) in seen.iter().enumerate() {
        let (score, rng) = (truth.evaluate(position), &mut seeded(number as u64, format_args!("test")));
        let result = u8::from(rng.random::<f32>() < crate::learn::target::logistic(score as f32 / 400.0));
        let sample = data.boards.add(position, Some(score.clamp(-2000, 2000) as i16), result.into());
        if number < 100 { &mut data.validation } else { &mut data.training }.push(sample);
    }
    let options =
        TrainOptions { epochs: 6, learning_rate: 0.01, result_weight: 0.0, ..TrainOptions::DEFAULT };
    let trained = fit(data, &start, &options, 1, &Context::default()).unwrap().weights;
    let error = |weights: &Weights| {
        unseen
            .iter()
            .map(|position| (weights.evaluate(position) - truth.evaluate(position)).abs())
            .sum::<i32>()
    };
    assert!(4 * error(&trained) < 3 * error(&start), "{} against {}", error(&trained), error(&start));
}
