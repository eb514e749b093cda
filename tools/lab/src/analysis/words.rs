//! Figures as a sentence has them.

/// Whole percentages, unless rounding would turn nearly all or none into all or none.
pub fn percent(share: f64) -> String {
    let is_near_an_end = (0.0005..0.01).contains(&share.min(1.0 - share));
    format!("{:.*}%", usize::from(is_near_an_end), 100.0 * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearly_all_is_not_rounded_to_all() {
        assert_eq!([1.0, 0.995, 0.514, 0.004, 0.0].map(percent), ["100%", "99.5%", "51%", "0.4%", "0%"]);
    }
}
