//! The terms of art that a page uses, each in a sentence or two.

use std::collections::HashSet;

pub struct Term {
    pub name: &'static str,
    /// Its place among all terms, which names its anchor.
    pub number: usize,
    /// The words that call for it, in lower case.
    words: &'static str,
    pub meaning: &'static str,
}

/// A row for each term: its name, the words that call for it, and its meaning.
#[rustfmt::skip]
const TERMS: &[[&str; 3]] = &[
    ["adjudication", "adjudication", "A game ended early because the engines' evaluations had decided it."],
    ["arm", "arm arms", "One variant played at one budget."],
    ["bare-king", "bare-king", "A game that ended because a side had nothing left but its king."],
    ["baseline", "baseline", "The variant that the others are compared with."],
    ["Betza notation", "betza", "A short code for a piece's moves. The command symchess variants show draws them."],
    ["bikjang", "bikjang", "A game of janggi that ended with a pass while the kings faced each other."],
    ["branching factor", "branching", "The mean number of legal moves in a position."],
    ["budget", "budget budgets ladder", "The nodes that the engine may search for each move. A ladder is a rising series of budgets."],
    ["centipawn", "centipawn centipawns", "A hundredth of a pawn."],
    ["counting", "counting", "A game drawn because the stronger side did not mate within the moves that a counting rule allows."],
    ["depth", "depth", "How many plies ahead the engine's search looked."],
    ["drawishness", "drawishness", "The number of draws, divided by the geometric mean of White's wins and Black's wins. Unlike the draw rate, it stays the same when one side gains an edge."],
    ["edge", "edge", "The natural logarithm of White's wins over Black's. 0 is level, and 0.1 is 11 wins for each 10. Unlike the score, it stays the same when draws grow rarer."],
    ["Elo", "elo", "A scale of strength. A lead of 0 is an even match, 70 scores 60%, and 191 scores 75%."],
    ["entropy", "entropy", "Variety, in bits. Each further bit is twice as many equally common openings."],
    ["evaluation", "evaluation", "The engine's opinion of a position, in pawns. Above zero favours White."],
    ["extinction", "extinction", "A game decided because a side has run out of the pieces that count, or its king has exploded."],
    ["first-move-leap", "first-move-leap", "A leap that a piece has only until it first moves."],
    ["forfeit", "forfeit forfeits", "A game lost on time, by an illegal move or by a crash."],
    ["generation", "generation generations", "One round of playing games, fitting weights to them and testing those in a match."],
    ["goal", "goal", "In a game, squares that a side wins by reaching. In a sweep, what is wanted of a figure."],
    ["H0, H1", "accepted accepts", "The two leads that an SPRT chooses between: H0 is the smaller and H1 the larger. Accepting one says that it fits the games better than the other, not that it is the true lead."],
    ["Holm's correction", "holm", "Among many comparisons, some differ by chance. Holm's method asks for more evidence of each, so that the risk of any false finding stays at 5%."],
    ["hop", "hop", "A move that must pass over exactly one piece, as a cannon's capture does."],
    ["impasse", "impasse", "A game of shogi won with the king and enough pieces in the enemy's camp."],
    ["interval", "interval intervals", "The range in brackets, or the line through a dot. Such ranges hold the true value in 95 of 100 runs, and more games narrow them."],
    ["late-double-step", "late-double-step", "A pawn's double step from any rank but the first that allows one."],
    ["LLR", "llr", "The log-likelihood ratio: an SPRT's evidence so far. The test accepts H1 when it reaches the upper bound, and H0 at the lower."],
    ["logistic loss", "logistic", "How badly the weights predict the games' results. Lower is better."],
    ["lost leads", "errors", "Of the times that a side led clearly, by two pawns, the share in which it went on to lose. It serves as the rate of errors."],
    ["mobility", "mobility", "How many moves a piece has."],
    ["move-limit", "move-limit", "A game stopped at the most plies allowed. It has no result."],
    ["nodes", "nodes", "The positions that the engine looks at to choose one move. More nodes mean stronger play."],
    ["normalized Elo", "normalized", "A lead measured against the spread of the results, so that a test takes about as long whatever the draw rate."],
    ["pair", "pair pairs", "Two games from one opening, with the colours swapped. An engine scores 0 to 2 in it."],
    ["passes", "passes", "A game that ended because both sides passed."],
    ["pawn-waiting", "pawn-waiting", "A pawn enters the last rank and stays a pawn."],
    ["ply", "ply plies", "One move by one side. Two plies make a full move."],
    ["points", "points", "In a difference, percentage points: 53% is 3 points above 50%."],
    ["primary comparison", "primary", "One that was named before any game was played, and so is not picked for how it came out."],
    ["regression", "regression", "Finding the piece values that best predict the results from the material on the board."],
    ["repertoire", "repertoire prepared", "The first plies that both sides settled on in earlier games, by trying moves and keeping those that scored best."],
    ["replicate", "replicate replicates", "One of several equally strong sets of weights, made by one recipe from different games."],
    ["row", "row", "A game won by making a row of pieces."],
    ["score", "score scored", "The wins and half the draws, as a share of the finished games. 50% is level."],
    ["shift", "shift", "A bishop's one step to a square of the other colour."],
    ["SPRT", "sprt", "The sequential probability ratio test, which plays a match only until the games favour H0 or H1."],
    ["swap", "swap", "An unmoved bishop changes places with an unmoved piece beside it."],
    ["theory", "theory", "The best opening lines, as deep searches find them."],
    ["validation", "validation", "Games kept out of the fit, to see whether it holds on games that it has not seen."],
    ["triple-step", "triple-step", "A pawn's move of three squares."],
    ["veteran", "veteran veteran-move veteran-capture", "A pawn that has come far enough to gain further moves and captures."],
    ["weights", "weights", "The numbers by which the engine judges a position, such as each piece's worth."],
];

fn ends_a_word(sign: char) -> bool {
    !sign.is_alphanumeric() && sign != '-'
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(ends_a_word).map(str::to_lowercase)
}

/// `text` in parts. The first word that calls for a term is a part of its own, with the term's number.
pub fn linked(text: &str) -> Vec<(&str, Option<usize>)> {
    let (mut parts, mut done, mut at) = (Vec::new(), 0, 0);
    for piece in text.split_inclusive(ends_a_word) {
        let word = piece.trim_end_matches(ends_a_word);
        let number =
            TERMS.iter().position(|term| term[1].split(' ').any(|own| own.eq_ignore_ascii_case(word)));
        if number.is_some() && parts.iter().all(|part: &(&str, Option<usize>)| part.1 != number) {
            parts.extend([(&text[done..at], None), (word, number)]);
            done = at + word.len();
        }
        at += piece.len();
    }
    parts.push((&text[done..], None));
    parts
}

/// The terms in `texts`, and those that their meanings use, in alphabetical order.
pub fn terms_in<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<Term> {
    let mut used: HashSet<String> = texts.flat_map(words).collect();
    loop {
        let all = TERMS.iter().enumerate().map(|(number, &[name, words, meaning])| Term {
            name,
            number,
            words,
            meaning,
        });
        let terms: Vec<Term> = all.filter(|term| term.words.split(' ').any(|w| used.contains(w))).collect();
        let known = used.len();
        used.extend(terms.iter().flat_map(|term| words(term.meaning)));
        if used.len() == known {
            return terms;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_terms_first_word_is_a_link() {
        let parts = linked("Elo, é and more Elo");
        assert_eq!(
            Vec::from_iter(parts.iter().map(|part| (part.0, part.1.is_some()))),
            [("", false), ("Elo", true), (", é and more Elo", false)]
        );
    }

    #[test]
    fn whole_words_call_for_a_term_and_for_those_that_explain_it() {
        let names = |text| terms_in([text].into_iter()).iter().map(|term| term.name).collect::<Vec<_>>();
        assert!(names("A warm reply, below").is_empty());
        assert_eq!(names("Holm's mean depth."), ["depth", "Holm's correction", "ply"]);
        assert_eq!(names("LLR"), ["H0, H1", "LLR", "SPRT"]);
    }
}
