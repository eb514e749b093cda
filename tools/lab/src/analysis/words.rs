//! Figures as a sentence has them.

use crate::stats::interval::Estimate;

/// Whole percentages, unless rounding would turn nearly all or none into all or none.
pub fn percent(share: f64) -> String {
    let is_near_an_end = (0.0005..0.01).contains(&share.min(1.0 - share));
    format!("{:.*}%", usize::from(is_near_an_end), 100.0 * share)
}

/// An expected score with its interval, or only a bound where that is all but certain.
pub fn expected_score(Estimate { value, low, high }: Estimate) -> String {
    match (low, high) {
        (_, ..0.01) => "under 1%".into(),
        (0.99.., _) => "over 99%".into(),
        _ => format!(
            "about {}, and very likely between {} and {}",
            percent(value),
            percent(low),
            percent(high)
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearly_all_is_not_rounded_to_all() {
        assert_eq!([1.0, 0.995, 0.514, 0.004, 0.0].map(percent), ["100%", "99.5%", "51%", "0.4%", "0%"]);
    }

    #[test]
    fn a_hopeless_score_has_only_a_bound() {
        let text = |value, low, high| expected_score(Estimate { value, low, high });
        assert_eq!([text(0.0, 0.0, 0.0002), text(0.999, 0.995, 1.0)], ["under 1%", "over 99%"]);
        assert_eq!(text(0.004, 0.0, 0.03), "about 0.4%, and very likely between 0% and 3%");
    }
}
