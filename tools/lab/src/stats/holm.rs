//! Holm's correction for multiple comparisons.

/// Rejecting wherever these are under a level errs at all with at most that chance. A test that
/// could not be made is NaN, and does not count.
pub fn adjusted(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).filter(|&index| !p_values[index].is_nan()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut floor) = (vec![f64::NAN; p_values.len()], 0.0_f64);
    for (place, &index) in order.iter().enumerate() {
        floor = floor.max(p_values[index] * (order.len() - place) as f64).min(1.0);
        adjusted[index] = floor;
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::stats::interval::Estimate;

    #[test]
    fn the_smallest_is_multiplied_most_and_order_is_kept() {
        let found = adjusted(&[0.01, 0.04, f64::NAN, 0.03, 0.005]);
        assert_eq!(format!("{found:.3?}"), "[0.030, 0.060, NaN, 0.060, 0.020]");
    }

    #[test]
    fn twenty_comparisons_of_equals_seldom_give_any_finding() {
        let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut rate = || Estimate::share((0..200).filter(|_| rng.random_bool(0.3)).count() as f64, 200.0);
        let (mut plain, mut allowed) = (0, 0);
        for _ in 0..400 {
            let p_values: Vec<f64> = (0..20).map(|_| rate().minus(rate()).p_value()).collect();
            plain += u32::from(p_values.iter().any(|&p| p < 0.05));
            allowed += u32::from(adjusted(&p_values).iter().any(|&p| p < 0.05));
        }
        assert!((220..300).contains(&plain) && (8..36).contains(&allowed), "{plain} and {allowed} of 400");
    }
}
