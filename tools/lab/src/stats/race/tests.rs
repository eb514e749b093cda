//! Races of simulated candidates, whose true scores are known.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::stats::ranking::Verdict;

const EVEN: Aim = Aim::Target(0.5);
const DRAWS: f64 = 0.2;

/// Wins, draws and losses. Many games are drawn at once, from the normal law that they tend to.
fn play(score: f64, games: u32, rng: &mut ChaCha8Rng) -> [f64; 3] {
    let mut binomial = |trials: f64, chance: f64| {
        if trials < 100.0 {
            return (0..trials as u32).filter(|_| rng.random_bool(chance)).count() as f64;
        }
        let normal =
            (-2.0 * rng.random::<f64>().ln()).sqrt() * (std::f64::consts::TAU * rng.random::<f64>()).cos();
        (trials * chance + normal * (trials * chance * (1.0 - chance)).sqrt()).round()
    };
    let draws = binomial(games.into(), DRAWS);
    let wins = binomial(f64::from(games) - draws, (score - DRAWS / 2.0) / (1.0 - DRAWS));
    [wins, draws, f64::from(games) - draws - wins]
}

fn estimate([wins, draws, losses]: [f64; 3]) -> Estimate {
    Estimate::score(wins, draws, losses)
}

struct Outcome {
    /// Best first: the true score, and its estimates from the race and from the final.
    finalists: Vec<(f64, Estimate, Estimate)>,
    has_winner: bool,
}

fn sweep(scores: &[f64], base: f64, games: u64, rng: &mut ChaCha8Rng) -> Outcome {
    let (mut race, mut results) = (Race::new(scores.len(), 3, &[EVEN], games), vec![[0.0; 3]; scores.len()]);
    let mut spent = 0;
    while let Some(numbers) = race.next_games() {
        let each = numbers.count() as u32;
        for &index in &race.alive {
            results[index]
                .iter_mut()
                .zip(play(scores[index], each, rng))
                .for_each(|(sum, more)| *sum += more);
            spent += u64::from(each);
        }
        race.cut(&Vec::from_iter(race.alive.iter().map(|&index| vec![estimate(results[index])])));
    }
    let (arms, each) = (race.alive.len() + 1, race.final_games(race.alive.len() + 1));
    assert!(each >= 2 && spent + u64::from(each) * arms as u64 <= games);
    let fresh: Vec<Estimate> =
        race.alive.iter().map(|&index| estimate(play(scores[index], each, rng))).collect();
    let order = layers(&[EVEN], &Vec::from_iter(fresh.iter().map(|&own| vec![own]))).concat();
    let finalist =
        |place: usize| (scores[race.alive[place]], estimate(results[race.alive[place]]), fresh[place]);
    Outcome {
        finalists: order.into_iter().map(finalist).collect(),
        has_winner: EVEN.verdicts(&fresh, estimate(play(base, each, rng))).contains(&Verdict::Better),
    }
}

fn share(trials: u32, mut happens: impl FnMut(&mut ChaCha8Rng) -> bool) -> f64 {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    (0..trials).filter(|_| happens(rng)).count() as f64 / f64::from(trials)
}

#[test]
fn it_finds_the_best_with_under_a_third_of_the_games_of_an_even_split() {
    let scores: Vec<f64> = (0..100).map(|step| 0.5 + 0.2 * f64::from(step) / 99.0).collect();
    let even_split = |games: u32| {
        share(1000, |rng| {
            let miss = |[wins, _, losses]: [f64; 3]| (wins - losses).abs() as u32;
            scores
                .iter()
                .min_by_key(|&&score| miss(play(score, games / 100, rng)))
                .is_some_and(|&best| best <= 0.51)
        })
    };
    let raced = share(200, |rng| sweep(&scores, 0.6, 90_000, rng).finalists[0].0 <= 0.51);
    let [thrice, enough] = [270_000, 800_000].map(even_split);
    println!("the race finds the best in {raced}, and the even splits in {thrice} and {enough}");
    assert!(raced >= 0.9 && thrice < 0.9 && enough >= 0.9);
}

#[test]
fn equal_candidates_have_no_winner_and_only_fresh_intervals_cover() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let outcomes: Vec<Outcome> = (0..1000).map(|_| sweep(&[0.58; 50], 0.58, 20_000, rng)).collect();
    let finalists = || outcomes.iter().flat_map(|outcome| &outcome.finalists);
    let covers = |estimate: Estimate| (estimate.low..=estimate.high).contains(&0.58);
    let [raced, fresh] =
        [finalists().filter(|own| covers(own.1)).count(), finalists().filter(|own| covers(own.2)).count()]
            .map(|count| count as f64 / finalists().count() as f64);
    let winners = outcomes.iter().filter(|outcome| outcome.has_winner).count();
    println!(
        "intervals cover in {fresh} when fresh and {raced} when not, and {winners} sweeps have a winner"
    );
    assert!((0.93..0.97).contains(&fresh) && raced < 0.9 && winners <= 40);
    // The verdict can be given, where one is better.
    assert!(share(50, |rng| sweep(&[0.58, 0.58, 0.58, 0.58, 0.5], 0.58, 20_000, rng).has_winner) > 0.9);
}

#[test]
fn the_least_budget_is_enough_and_is_kept_to() {
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    for candidates in (1..40).chain([1000]) {
        for spare in [0, 1, 7, 100] {
            let outcome = sweep(&vec![0.55; candidates], 0.55, Race::least_games(candidates, 3) + spare, rng);
            assert!((candidates.min(3)..=MAX_PARETO_FRONT).contains(&outcome.finalists.len()));
        }
    }
}
