//! Mutated inputs for every reader. Each must be refused, or give something that plays on soundly.
//! `FUZZ_ROUNDS` makes a run longer.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use symchess_core::{Epd, Perft, Position, Variant, pgn};

const SPLINTERS: [&str; 30] = [
    "0",
    "1",
    "9",
    "10",
    "99999999999",
    "-",
    "/",
    "~",
    " ",
    "\n",
    "\r",
    "\"",
    "\\",
    "=",
    "x",
    "K",
    "k",
    "P",
    "B",
    "é",
    "♞",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    ";",
    ".",
    "\u{feff}",
];

/// `read` says whether it accepted the input. A reader that refuses nearly all, or none, has shown nothing.
fn fuzz(samples: &[&str], share: usize, mut read: impl FnMut(&[u8]) -> bool) {
    let rng = &mut ChaCha8Rng::seed_from_u64(4);
    let rounds: usize = std::env::var("FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap());
    let (rounds, mut accepted) = (rounds / share, 0);
    for _ in 0..rounds {
        let mut bytes = samples.choose(rng).unwrap().as_bytes().to_vec();
        for _ in 0..rng.random_range(1..=3) {
            let start = rng.random_range(0..=bytes.len());
            let end = (start + rng.random_range(0..3)).min(bytes.len());
            let donor = samples.choose(rng).unwrap().as_bytes();
            let from = rng.random_range(0..donor.len());
            let insert = match rng.random_range(0..8) {
                0 => vec![rng.random()],
                1 | 2 => Vec::new(),
                3 | 4 => donor[from..donor.len().min(from + rng.random_range(1..6))].to_vec(),
                _ => SPLINTERS.choose(rng).unwrap().as_bytes().to_vec(),
            };
            bytes.splice(start..end, insert);
        }
        accepted += usize::from(read(&bytes));
    }
    assert!((rounds / 100..rounds).contains(&accepted), "{accepted} of {rounds} inputs were accepted");
}

fn check_sound(position: &Position) {
    assert_eq!(position.variant().position(&position.fen()).unwrap().key(), position.key());
    let mut replies = 0;
    for mv in position.legal_moves() {
        let mut next = position.clone();
        next.play(mv).unwrap();
        assert_eq!(position.parse_move(&position.san(mv)), Ok(mv), "{position:?}");
        assert_eq!(position.variant().position(&next.fen()).unwrap().key(), next.key(), "{position:?}");
        replies += u64::from(next.legal_move_count());
    }
    assert_eq!(Perft::new().count(position, 2), replies, "{position:?}");
}

#[test]
fn fen_and_epd() {
    let variants = ["russian", "torpedo", "grand"].map(|name| Variant::builtin(name).unwrap());
    let samples = [
        "r3k3r/p1q3b~1p/1pn1b1P2/3PpP3/2p3p2/1B1p1p3/2N3B2/P2Q4P/R3K3R w KQkq e7 0 1",
        "8k/9/9/K2Pp3r/9/9/9/9/9 w - e7 59999 999999",
        "4k3/8/8/6pP/8/8/8/4K2R w K g6 hmvc 12; id \"a;b\"; D1 7",
        "r8r/1nbqkcabn1/pppppppppp/10/10/10/10/PPPPPPPPPP/1NBQKCABN1/R8R w - - 0 1",
    ];
    fuzz(&samples, 1, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let accepts = |variant: &&Variant| {
            let fen = variant.position(&text).inspect(check_sound);
            let epd = Epd::parse(variant, &text)
                .inspect(|epd| assert!(variant.position(&epd.position.fen()).is_ok()));
            fen.is_ok() && epd.is_ok()
        };
        variants.iter().filter(accepts).count() > 0
    });
}

#[test]
fn fen_and_epd_with_more_state() {
    for (name, sample) in [
        ("3check", "r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 2+1 0 9"),
        ("fischerandom", "1rk3rr/8/8/8/8/8/8/RK4R1 w GAgb - 0 1"),
        ("cambodian", "3mk2r/8/8/8/8/8/8/R2KM3 b DEde 126 17 40"),
        ("berolina", "4k3/8/8/8/2PpP3/8/8/4K3 b - d3e4 0 1"),
        ("racingkings", "6K1/1k6/8/8/8/2n5/8/2R5 b - - 0 1"),
        ("modern+bishop.swap=true", "rnb1k1bnr/9/9/9/9/9/9/9/R1BMKQB1R w KQCDFGkbc - 0 1"),
        ("symmetric", "r1b!1k3r/2b~6/9/9/9/9/9/R1B1K1B1R b KQq - 0 1"),
        ("gustav3", "ar3k2ra/*8*/*8*/*3Pp3*/*8*/*8*/*8*/AR3K2RA w KQkq f6 0 1"),
    ] {
        let variant = Variant::builtin(name).unwrap();
        check_sound(&variant.position(sample).unwrap());
        fuzz(&[sample], 4, |bytes| {
            let text = String::from_utf8_lossy(bytes);
            variant.position(&text).inspect(check_sound).is_ok()
                & Epd::parse(&variant, &text).inspect(|epd| check_sound(&epd.position)).is_ok()
        });
    }
}

#[test]
fn san() {
    let position = crate::position("russian", "rn2k2nr/1P5P1/2b2b~3/3pP4/9/4p4/2B2B~3/1p5p1/R3K3R w KQkq d7");
    fuzz(&["O-O-O", "0-Q-0", "bxa9=N+", "exd7 e.p.", "Bc3-c4!?", "h8h9b", "Rad1", "e10"], 1, |bytes| {
        position
            .parse_move(&String::from_utf8_lossy(bytes))
            .inspect(|mv| assert!(position.legal_moves().contains(mv)))
            .is_ok()
    });
}

#[test]
fn pgn() {
    let chess = Variant::builtin("chess").unwrap();
    let samples = [
        "[Event \"a \\\"b\\\"\"]\n[Result \"1-0\"]\n\n1. e4 {c} e5 (1... c5 $1 (1... e6)) 2.Nf3 ; d\n2... Nc6 1-0\n",
        "% escape\n[FEN \"r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1\"]\n[Variant \"Standard\"]\n1. 0-0 0-0-0 ½-½\n1. d4 *",
    ];
    fuzz(&samples, 1, |bytes| {
        let games = |bytes: &[u8]| Vec::from_iter(pgn::Reader::new(&chess, bytes).keeping_notes());
        let read = games(bytes);
        for read in read.iter().flatten() {
            let written = pgn::write_with_notes(
                &read.game,
                read.result,
                &[("White", read.tag("Event").unwrap_or(""))],
                &read.notes,
            );
            let again = games(written.as_bytes()).remove(0).unwrap();
            assert_eq!((again.game.moves(), again.result), (read.game.moves(), read.result), "{written}");
        }
        !read.is_empty() && read.iter().all(Result::is_ok)
    });
}

fn check_variant(variant: &Variant) {
    check_sound(&variant.start());
    assert!(Variant::from_toml("again", &variant.to_toml()).unwrap().same_rules(variant));
}

#[test]
fn betza_and_variant_files() {
    fuzz(&["fmWfcF", "R4B2", "fhNbsC", "WWcZ", "lvNrrG", "KAD", "mRcpR", "gQnN", "NN2"], 20, |bytes| {
        Variant::builtin(&format!("los-alamos+pieces.Q={}", String::from_utf8_lossy(bytes)))
            .inspect(check_variant)
            .is_ok()
    });
    let files = [
        include_str!("variant-format-1.toml"),
        include_str!("variant-format-2.toml"),
        include_str!("variant-fairy.toml"),
    ];
    fuzz(&files, 10, |bytes| {
        Variant::from_toml("fuzzed", &String::from_utf8_lossy(bytes)).inspect(check_variant).is_ok()
    });
}

#[test]
fn variants_ini() {
    let sections: Vec<&str> = crate::ini::SAMPLE.split("\n\n").collect();
    fuzz(&sections, 10, |bytes| {
        let sections = Variant::import_ini("fuzzed.ini", &String::from_utf8_lossy(bytes));
        let played = sections.into_iter().flatten().flat_map(|section| section.toml);
        played.map(|toml| check_variant(&Variant::from_toml("imported", &toml).unwrap())).count() > 0
    });
}
