//! Loading variant files, good and bad.

use std::io;
use std::path::Path;

use symchess_core::{Variant, VariantError};

pub fn load(files: &[(&str, &str)]) -> Result<Variant, VariantError> {
    Variant::load(files[0].0, |path: &Path| {
        let file = files.iter().find(|file| Path::new(file.0) == path);
        file.map(|file| file.1.to_owned()).ok_or(io::ErrorKind::NotFound.into())
    })
}

#[test]
fn a_resolved_file_stands_alone() {
    for name in Variant::builtin_names() {
        let variant = Variant::builtin(name).unwrap();
        let again = Variant::from_toml("resolved", &variant.to_toml()).unwrap();
        assert!(again.same_rules(&variant) && again.name() == name, "{name}");
    }
}

#[test]
fn the_sample_of_format_1_still_loads() {
    let sample = Variant::from_toml("sample", include_str!("variant-format-1.toml")).unwrap();
    assert!(sample.same_rules(&Variant::builtin("russian-minister").unwrap()));
    assert!(Variant::from_toml("again", &sample.to_toml()).unwrap().same_rules(&sample));
}

#[test]
fn a_parent_file_is_found_beside_its_child() {
    let child =
        ("ideas/b.toml", "\u{feff}PARENT = 'a.toml+pawn.sideways=TRUE'\r\n\r\n[Pieces]\r\nq = 'RN'\r\n");
    let variant = load(&[child, ("ideas/a.toml", "parent = 'Chess'")]).unwrap();
    assert_eq!(variant.name(), "b");
    assert!(variant.same_rules(&Variant::builtin("pawn-sideways+pieces.Q=RN").unwrap()));
}

#[test]
fn a_bad_file_gets_its_line_and_cause() {
    let six = "parent = 'los-alamos'\n";
    for (text, line, cause) in [
        ("parent = 'chess'\n[pawn]\nsidewise = true", 3, "did you mean \"pawn.sideways\""),
        ("\nparent = 'chest'", 2, "did you mean \"chess\""),
        ("parent = 'v.toml'", 1, "cycle"),
        ("parent = 'chess'\ncastling.king_steps = 3", 2, "on or past its rook"),
        ("parent = 'chess'\n\nboard.files = 9", 3, "rank 8 has 8 squares"),
        ("parent = 'chess'\nboard.files = 17", 2, "from 3 to 16"),
        ("parent = 'chess'\npieces.N = 'oR'", 2, "cylinder moves"),
        ("parent = 'chess'\npromotion.pieces = 'QK'", 2, "cannot become"),
        ("parent = 'russian'\npieces.B = 'BW'", 2, "ambiguous"),
        ("parent = 'chess'\nname = ", 2, "string"),
        ("format = 3\nfairy = 1", 1, "only formats 1 and 2"),
        // The config cases of inputs.json.
        (
            &format!("{six}castling.king_steps = 0\nstart = '2k3/pppppp/6/6/PPPPPP/2K3 w KQkq - 0 1'"),
            3,
            "castling right K",
        ),
        ("name = 'slowpawns'\npawn.double_step_ranks = []", 1, "no parent, so it must set board.files"),
        (&format!("{six}castling.king_steps = 1\nstart = '3k2/6/6/6/6/3K1R w K - 0 1'"), 2, "cannot be 1"),
    ] {
        let error = load(&[("v.toml", text)]).unwrap_err().to_string();
        assert!(error.starts_with(&format!("v.toml, line {line}: ")) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_bad_switch_names_the_nearest_good_one() {
    for (reference, hint) in [
        ("rusian", "\"russian\""),
        ("russian+bishop.shfit=none", "\"bishop.shift\""),
        ("russian+shift=none", "\"bishop.shift\""),
        ("russian+bishop.shift=once", "once-per-side"),
        ("russian+bishop.shift", "key=value"),
        ("russian+pawn.veteran_rank=2", "from 3 to 9"),
        ("russian+castling.king_steps=4", "its rook"),
    ] {
        let error = Variant::builtin(reference).unwrap_err().to_string();
        assert!(error.contains(hint), "{error}");
    }
}

#[test]
fn deep_nesting_and_huge_files_are_refused() {
    assert!(Variant::from_toml("v", &format!("a = {}", "[".repeat(30_000))).is_err());
    assert!(Variant::from_toml("v", &format!("{}b = 1", "a.".repeat(30_000))).is_err());
    assert!(Variant::from_toml("v", &"#\n".repeat(40_000)).unwrap_err().to_string().contains("64 KiB"));
}

#[test]
fn a_far_name_gets_no_hint() {
    for reference in
        ["ataxx", "falcon", "chess+promotion.foo=1", "chess+pawn.colour=1", "chess+end.stalemate=x"]
    {
        let error = Variant::builtin(reference).unwrap_err().to_string();
        assert!(!error.contains("did you mean"), "{error}");
    }
}

#[test]
fn other_programs_names_are_accepted() {
    for (theirs, ours) in [
        ("normal", "chess"),
        ("losalamos", "los-alamos"),
        ("nocastle", "no-castling"),
        ("pawnback", "pawn-back"),
        ("semitorpedo", "semi-torpedo"),
        ("pawnsideways+self_capture=true", "pawn-sideways+self_capture=true"),
    ] {
        assert_eq!(Variant::builtin(theirs).unwrap().name(), ours);
    }
    assert_eq!(load(&[("normal", "parent = 'modern'")]).unwrap().files(), 9);
}

#[test]
fn a_name_is_that_of_the_whole() {
    let named = |reference| Variant::builtin(reference).unwrap();
    for reference in ["russian+name=idea+bishop.shift=none", "russian+bishop.shift=none+name=idea"] {
        assert_eq!(named(reference).name(), "idea");
    }
    let described = named("russian+description=No shift+bishop.shift=none");
    assert_eq!((described.name(), described.description()), ("russian+bishop.shift=none", "No shift"));
    let child = load(&[("child.toml", "parent = 'russian+name=idea+description=Old'")]).unwrap();
    assert_eq!((child.name(), child.description()), ("child", ""));
    assert!(named("torpedo+name=chess").warnings()[0].contains("other rules than the built-in chess"));
    assert_eq!(named("chess+pawn.backward=true+name=pawn-back").warnings(), [""; 0]);
}

#[test]
fn rules_are_compared_by_meaning() {
    let chess = Variant::builtin("chess").unwrap();
    let changed = |switches| Variant::builtin(&format!("chess+{switches}")).unwrap();
    for switches in [
        "pieces.Q=RB+pieces.R=WW",
        "promotion.pieces=n, b, r, q",
        "pieces.Q.name=lady",
        "bishop.shift_captures=true+pawn.veteran_captures=diagonal",
    ] {
        assert!(chess.same_rules(&changed(switches)), "{switches}");
        assert_eq!(chess.differences(&changed(switches)), [""; 0]);
    }
    let switches = "pawn.double_step_ranks=2,3+end.stalemate=win+pieces.A=BN+pieces.R=R4";
    assert_eq!(
        chess.differences(&changed(switches)),
        [
            "pawn.double_step_ranks was [2], and is now [2, 3]",
            "end.stalemate was \"draw\", and is now \"win\"",
            "pieces.R was \"R\", and is now \"R4\"",
            "pieces.A was none, and is now \"BN\"",
        ]
    );
    let all: Vec<Variant> = Variant::builtin_names().map(|name| Variant::builtin(name).unwrap()).collect();
    for (a, b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
        assert_eq!([a.same_rules(b), a.differences(b).is_empty()], [a.name() == b.name(); 2], "{a:?} {b:?}");
    }
}
