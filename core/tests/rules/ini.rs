//! Reading Fairy-Stockfish's `variants.ini`.

use std::io;

use symchess_core::{Perft, Variant, VariantError};

pub const SAMPLE: &str = include_str!("sample.ini");

fn load(text: &str, section: &str) -> Result<Variant, VariantError> {
    Variant::load(&format!("v.ini:{section}"), |_: &_| io::Result::Ok(text.into()))
}

#[test]
fn a_section_is_the_game_that_our_own_keys_give() {
    let tiny = "gardner+board.ranks=6+start=rhkhr/ppppp/5/5/PPPPP/RHKHR+pieces.H=mWcpR+pieces.Q=none\
                +pieces.B=none+pieces.N=none+promotion.pieces=RH+end.stalemate=win";
    let imported = Variant::import_ini("v.ini", SAMPLE).unwrap();
    for (section, ours) in [
        ("hilltop", "kingofthehill"),
        ("sharp-hill", "kingofthehill+checks.to_win=2"),
        ("tiny", tiny),
        ("slanted", "berolina"),
        ("wide-castle", "capablanca+castling.kingside=i+castling.queenside=b"),
        ("short-count", "makruk+end.counting=asean+end.move_rule=30"),
        ("pockets", "chess+drops.allowed=true"),
        ("no-pockets", "chess+must_capture=true"),
    ] {
        let toml = &imported.iter().find(|other| other.name == section).unwrap().toml;
        for read in [load(SAMPLE, section), Variant::from_toml("imported", toml.as_ref().unwrap())] {
            let read = read.unwrap();
            assert_eq!(Variant::builtin(ours).unwrap().differences(&read), [""; 0], "{section}");
            assert_eq!(read.name(), section);
        }
    }
    let switched = load(SAMPLE, "HILLTOP+goal.squares=none").unwrap();
    assert!(switched.same_rules(&Variant::builtin("chess").unwrap()));
}

#[test]
fn an_empty_section_is_its_built_in_parent() {
    let (mut refused, mut changed) = (Vec::new(), Vec::new());
    for name in Variant::builtin_names() {
        // No key of that format shuffles the start.
        let parent = Variant::builtin(&format!("{name}+shuffle=false")).unwrap();
        match load(&format!("[child:{name}]"), "child") {
            // There, a pawn that steps sideways is a custom piece, and a game without pawns has no rules for them.
            Ok(child) if ["pawn-sideways", "petrified", "racingkings"].contains(&name) => {
                assert_eq!(Perft::new().count(&child.start(), 5), Perft::new().count(&parent.start(), 5));
            }
            Ok(child) => {
                // Shogi's points serve only its impasse.
                let keys = parent.differences(&child).into_iter().filter(|rule| !rule.contains(".points "));
                changed.extend(keys.map(|rule| format!("{name}: {}", rule.split(' ').next().unwrap())))
            }
            Err(_) => refused.push(name),
        }
    }
    // A section has Fairy-Stockfish's reading of its parent.
    let expected = "crazyhouse: end.move_rule, antichess: extinction.pieces, antichess: extinction.result, \
                    extinction: extinction.first, breakthrough: end.move_rule, shogi: end.impasse_points, \
                    micro: pieces.G, micro: pieces.B.promoted, micro: pieces.R.promoted, micro: pieces.Z";
    assert_eq!(changed.join(", "), expected);
    assert_eq!(
        refused.join(" "),
        "russian russian-minister no-castling-10 pawn-back self-capture symmetric shoshogi wildebeest marseillais \
         progressive cwda-clobberers cwda-clobberers-nutters \
         cwda-clobberers-rookies omega metamachy"
    );
}

#[test]
fn no_key_that_changes_the_game_is_ignored() {
    for (lines, blamed) in [
        ("twoBoards = true\nflipEnclosedPieces = ataxx", "; flipEnclosedPieces (line 3)"),
        ("wallingRule = edge", "wallingRule (line 2)"),
        ("mustCaptur = true", "mustCaptur (line 2): unknown key, did you mean \"mustCapture\""),
        ("mustCapture = yes", "mustCapture (line 2): it must be true or false"),
        ("mustCapture", "mustCapture (line 2): a line is written key = value"),
        ("extinctionValue = draw\nextinctionPieceTypes = q", "extinctionValue (line 2)"),
        ("promotionPieceTypes = qz", "promotionPieceTypes (line 2): no piece has the letter 'z'"),
        ("customPiece1 = n:yafsF", "customPiece1 (line 2): Fairy-Stockfish has no moves of several legs"),
        ("promotionLimit = q3", "promotionLimit (line 2)"),
        ("enPassantRegion = a*", "en passant is supported only on whole ranks"),
        ("\ncustomPiece1 = n:oR", "line 3 (customPiece1 of \"mine\"): piece N"),
        ("\n\nstartFen = 8/8 w", "line 4 (startFen of \"mine\"): bad start position"),
        ("flagPiece = k\nflagRegion = e1", "starts on its goal square"),
    ] {
        let error = load(&format!("[mine:chess]\n{lines}"), "mine").unwrap_err().to_string();
        assert!(error.starts_with("v.ini, line ") && error.contains(blamed), "{error}");
    }
    let clockless = load("[mine:chess]\nnMoveRuleTypes = -", "mine").unwrap();
    assert!(clockless.same_rules(&Variant::builtin("chess+pawn.resets_clock=false").unwrap()));
    let harmless = load("[mine:chess]\npieceToCharTable = PNBRQ\npieceDrops = false", "mine").unwrap();
    assert!(harmless.same_rules(&Variant::builtin("chess").unwrap()));
}

#[test]
fn a_bad_file_or_name_gets_its_cause() {
    for (text, section, cause) in [
        (SAMPLE, "hiltop", "did you mean \"hilltop\""),
        (SAMPLE, "", "as in v.ini:hilltop"),
        ("# nothing", "a", "no section"),
        ("\n[a:chess", "a", "line 2: a section starts with"),
        ("mustCapture = true\n[a:chess]", "a", "line 1: \"mustCapture\" stands before the first section"),
        ("[a:bughouse]", "a", "parent bughouse (line 1): it needs two boards"),
        ("[a:b]\n[b:a]", "b", "neither a built-in variant nor an earlier section"),
    ] {
        let error = load(text, section).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let twice = Variant::import_ini("v.ini", "[a:chess]\n[A:chess]").unwrap();
    assert!(twice[1].toml.as_ref().unwrap_err().to_string().contains("an earlier section has this name"));
}

#[test]
fn a_file_reads_the_same_as_an_editor_may_save_it() {
    let expected = load(SAMPLE, "tiny").unwrap();
    for text in [
        format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")),
        SAMPLE.replace('\n', " \t\n\n  "),
        SAMPLE.replace(" = ", "="),
        SAMPLE.replace("false", "False").replace("maxRank", "MAXRANK"),
    ] {
        assert!(load(&text, "tiny").unwrap().same_rules(&expected));
    }
}

#[test]
fn a_range_that_fairy_stockfish_reads_otherwise_is_refused() {
    for (moves, is_played) in [("R3", true), ("NN", true), ("NN2", false), ("R10", false)] {
        let sections = Variant::import_ini("v.ini", &format!("[n:chess]\ncustomPiece1 = n:{moves}")).unwrap();
        assert_eq!(sections[0].toml.is_ok(), is_played, "{moves}");
    }
}

#[test]
fn overlapping_and_doubled_moves_are_played_as_fairy_stockfish_plays_them() {
    for (theirs, ours) in [
        ("BQ2", "Q2"),
        ("Q2B", "R2B"),
        ("R4fR2", "fR2bsR4"),
        ("NnN", "nN"),
        ("pRgR", "gR"),
        ("RW", "R"),
        ("mBBcN", "mBcN"),
    ] {
        let read =
            load(&format!("[mine:chess]\ncustomPiece1 = n:{theirs}\npromotionPieceTypes = nbrq"), "mine");
        let expected = Variant::builtin(&format!("chess+pieces.N={ours}")).unwrap();
        assert_eq!(expected.differences(&read.unwrap()), [""; 0], "{theirs}");
    }
}

#[test]
fn a_comment_is_refused_only_where_fairy_stockfish_misreads_it() {
    for line in
        ["mustCapture = true # x", "stalemateValue = loss ; x", "customPiece1 = n:R # Now", "king = k # x"]
    {
        let error = load(&format!("[mine:chess]\n{line}"), "mine").unwrap_err().to_string();
        assert!(error.contains("(line 2): Fairy-Stockfish misreads this value with a comment"), "{error}");
    }
    let read = load("[mine:chess]\nmustCapture = false # x\nnMoveRule = 30; x", "mine").unwrap();
    assert!(read.same_rules(&Variant::builtin("chess+end.move_rule=30").unwrap()));
}
