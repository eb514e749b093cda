//! How the variants compare, for a reader who knows no statistics.

use symchess_api::words::listed;

use super::Analysis;
use super::comparison::Difference;
use super::doubling::Doubling;
use super::ladder::EqualErrors;
use super::metric::Metric;
use super::summary::ArmSummary;
use super::words::percent;
use crate::stats::interval::Estimate;

/// Such as `16% against 34%`.
fn both(difference: &Difference) -> String {
    let text = |arm: &ArmSummary| match (difference.metric, arm.estimate(difference.metric).value) {
        (Metric::Plies, plies) => format!("{:.0} moves", plies / 2.0),
        (_, share) => percent(share),
    };
    format!("{} against {}", text(difference.of), text(difference.baseline))
}

fn fairness(difference: &Difference) -> Option<String> {
    let Difference { of, baseline, .. } = difference;
    let [ours, theirs] = [of, baseline].map(|arm| arm.verdict());
    if ours.win.is_some() || theirs.win.is_some() {
        return None;
    }
    let (gap, is_shown) = match ours.strong.zip(theirs.strong) {
        Some((ours, theirs)) => {
            let gap = ours.white_score.minus(theirs.white_score);
            (gap, gap.excludes_zero())
        }
        None => (difference.estimate(), difference.is_significant()),
    };
    let (name, other) = (&of.label, &baseline.label);
    Some(match gap.detectable_size() {
        _ if is_shown => format!(
            "White does {} in {name} than in {other}.",
            if gap.value > 0.0 { "better" } else { "worse" }
        ),
        size if size < 0.5 => format!(
            "This run cannot say whether White does better in {name} or in {other}. White's scores would have to be \
             about {:.0} points apart for that to show.",
            100.0 * size
        ),
        _ => format!("These games are too few to say whether White does better in {name} or in {other}."),
    })
}

fn against_baseline(differences: &[Difference]) -> Option<String> {
    let find =
        |metric| differences.iter().find(|own| own.metric == metric && own.estimate().value.is_finite());
    let draws = find(Metric::DrawRate)?;
    let (name, other) = (&draws.of.label, &draws.baseline.label);
    let is_higher = |own: &Difference| own.estimate().value > 0.0;
    let mut sentences = vec![match draws.estimate().excludes_zero() {
        true => format!(
            "{name} had {} draws than {other}: {}. {}",
            if is_higher(draws) { "more" } else { "fewer" },
            both(draws),
            match draws.is_significant() {
                true => "That is more than chance explains.",
                false => "But among so many comparisons, that may be chance.",
            }
        ),
        false => format!(
            "The draws of {name} and of {other} differ by no more than chance could explain: {}.",
            both(draws)
        ),
    }];
    sentences.extend(find(Metric::Plies).filter(|own| own.is_significant()).map(|own| {
        format!("Games of {name} were {}: {}.", if is_higher(own) { "longer" } else { "shorter" }, both(own))
    }));
    sentences.extend(find(Metric::WhiteScore).and_then(fairness));
    Some(sentences.join(" "))
}

/// The gap in draws over the whole stretch of skill that two ladders share.
fn at_equal_skill(points: &[EqualErrors]) -> Option<String> {
    let EqualErrors { label, baseline, rate, .. } = points[0];
    if rate.is_none() {
        return Some(format!(
            "At no level of this run does the engine err as often in {label} as in {baseline}, so they cannot be \
             compared at equal skill."
        ));
    }
    let gap = |point: &EqualErrors| {
        point.contrasts.iter().find(|own| own.0 == Metric::DrawRate).map(|own| own.1.figure.estimate)
    };
    let gaps: Vec<Estimate> = points.iter().filter_map(gap).collect();
    let text = |gap: &Estimate| match (100.0 * gap.value).round() {
        0.0 => "about as many".into(),
        more @ 0.0.. => format!("{more} more"),
        fewer => format!("{} fewer", -fewer),
    };
    let shown = gaps.iter().filter(|gap| gap.excludes_zero()).count();
    let certainty = match shown {
        0 => "Chance could explain that at every level.",
        _ if shown == gaps.len() => "That is more than chance explains, at every level.",
        _ => {
            "That is more than chance explains at only some levels, so the answer depends on the players' skill."
        }
    };
    Some(format!(
        "Some games are harder to play well, and errors prevent draws. Where the engine errs equally often in both, \
         a hundred games of {label} have {} draws at the weakest level, and {} at the strongest, compared with {baseline}. {certainty}",
        text(gaps.first()?),
        text(gaps.last()?)
    ))
}

fn reward_for_skill(doublings: &[Doubling]) -> Option<String> {
    let known = doublings.iter().filter(|own| own.elo.low.is_finite() && own.elo.high.is_finite());
    let gains = Vec::from_iter(known.map(|own| {
        format!(
            "{:.0} Elo in {} (give or take {:.0})",
            own.elo.value,
            own.variant,
            (own.elo.high - own.elo.low) / 2.0
        )
    }));
    (1..=Analysis::MAX_PARAGRAPHS + 1).contains(&gains.len()).then(|| {
        format!(
            "Thinking twice as long gains {}. The more it gains, the more a game rewards skill.",
            listed(&gains, "and")
        )
    })
}

impl Analysis {
    /// A paragraph for each variant against the baseline, at the largest budget of both, and one for what skill
    /// changes. Comparisons that are too many for that get none, and the page has a table of them.
    pub fn comparison_paragraphs(&self) -> Vec<String> {
        let differences = self.differences();
        let mut groups = Vec::from_iter(differences.chunk_by(|a, b| std::ptr::eq(a.of, b.of)));
        let all = groups.clone();
        groups.retain(|own| {
            all.iter().all(|other| {
                other[0].of.label != own[0].of.label || other[0].of.arm.nodes <= own[0].of.arm.nodes
            })
        });
        let mut paragraphs = Vec::new();
        if groups.len() <= Self::MAX_PARAGRAPHS {
            paragraphs.extend(groups.into_iter().filter_map(against_baseline));
            paragraphs.extend(
                self.at_equal_errors().chunk_by(|a, b| a.label == b.label).filter_map(at_equal_skill),
            );
        }
        paragraphs.extend(reward_for_skill(&self.doublings));
        paragraphs
    }
}
