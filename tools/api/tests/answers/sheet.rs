//! The rule sheet, and the words for a result.

use symchess_api::sheet::{Changes, Sheet, chapters};
use symchess_api::words::outcome;
use symchess_core::{Game, Variant};

fn variant(name: &str) -> Variant {
    Variant::builtin(name).unwrap()
}

fn text(name: &str) -> String {
    Vec::from_iter(chapters(&variant(name)).into_iter().flat_map(|chapter| chapter.sentences)).join("\n")
}

/// The key and its example, from each entry of the page's table.
fn help() -> Vec<(String, String)> {
    let table = include_str!("../../../web/keys.js").split_once("KEYS = [").unwrap().1;
    let entry = |text: &str| {
        let (key, rest) = text.trim_start().strip_prefix('"')?.split_once("\",")?;
        let (quote, rest) = rest.trim_start().split_at(1);
        Some((key.into(), rest.split_once(quote)?.0.into()))
    };
    table.split("\n  [").filter_map(entry).collect()
}

#[test]
fn every_key_of_a_variant_file_has_help() {
    let table = include_str!("../../../../core/src/variant/keys.rs").split_once("\nkeys! {").unwrap().1;
    let keys = table
        .split_once("\n}")
        .unwrap()
        .0
        .split(" = \"")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap().to_string());
    let fields =
        include_str!("../../../../core/src/variant/setting.rs").split_once("const FIELDS").unwrap().1;
    let fields = fields.split_once("= [").unwrap().1.split_once(']').unwrap().0.split('"').skip(1).step_by(2);
    let mut all =
        Vec::from_iter(keys.chain(fields.map(|field| format!("pieces.X.{field}"))).chain(["format".into()]));
    let mut helped = Vec::from_iter(help().into_iter().map(|entry| entry.0));
    all.sort();
    helped.sort();
    assert_eq!(helped, all, "tools/web/keys.js needs an entry for each key");
}

/// Each key is given its example in the first of these variants whose rules that changes.
const BASES: [&str; 25] = [
    "chess",
    "russian",
    "modern",
    "fischerandom+shuffle=false",
    "torpedo",
    "los-alamos",
    "crazyhouse",
    "atomic",
    "kingofthehill",
    "extinction",
    "antichess",
    "duck",
    "coregal+royal.last=1",
    "coregal",
    "cambodian+king.first_move_lost_to=N",
    "racingkings+goal.reply=false",
    "minishogi",
    "xiangqi",
    "janggi",
    "janggicasual",
    "shoshogi+royal.together=false",
    "chess+end.connect=9",
    "kingofthehill+goal.pieces=*+goal.count=2",
    "chess+pawn.resets_clock=false",
    "chess+promotion.zone=3",
];
/// Keys whose examples are what those variants have already, with another value.
const OTHER_VALUES: [(&str, &str); 21] = [
    ("board.files", "los-alamos+board.files=7+start=rnqknr1/pppppp1/7/7/PPPPPP1/RNQKNR1"),
    ("board.ranks", "los-alamos+board.ranks=7+start=rnqknr/pppppp/6/6/6/PPPPPP/RNQKNR"),
    ("castling.kingside", "chess+castling.kingside=h"),
    ("castling.queenside", "chess+castling.queenside=b"),
    ("castling.partners", "perfect+castling.partners=R"),
    ("capture.blast_spares", "atomic+capture.blast_spares=PN"),
    ("goal.pieces", "kingofthehill+goal.pieces=N"),
    ("white.goal.pieces", "kingofthehill+white.goal.pieces=N"),
    ("black.goal.pieces", "kingofthehill+black.goal.pieces=N"),
    ("white.promotion.squares", "chess+white.promotion.squares=*7 *8"),
    ("black.promotion.squares", "chess+black.promotion.squares=*1 *2"),
    ("white.pawn.double_step_squares", "chess+white.pawn.double_step_squares=e2"),
    ("black.pawn.double_step_squares", "chess+black.pawn.double_step_squares=e7"),
    ("pieces.X.pawn", "gardner+pieces.N=fW+pieces.N.pawn=true"),
    ("shuffle_squares", "metamachy+shuffle_squares=f2 g2"),
    ("king.first_move_through_check", "metamachy+king.first_move_through_check=true"),
    ("extinction.count", "kinglet+extinction.count=2"),
    ("pieces.X.promoted", "shogi+pieces.N.promoted=none"),
    ("pieces.X.shuns_own_kind", "janggi+pieces.C.shuns_own_kind=false"),
    ("pieces.X.local_moves", "janggi+pieces.R.local_moves=F"),
    ("pieces.X.local_squares", "janggi+pieces.R.local_squares=d1 e2"),
];

#[test]
fn every_key_changes_a_sentence() {
    // These are no rules of play, or they only allow a start position, which the sheet draws.
    let unsaid = ["format", "name", "description", "parent", "start", "king.count", "pieces.X.name"];
    // These change a sentence, but not the rules.
    let unsaid = [&unsaid[..], &["pieces.X.san", "pieces.X.characters"]].concat();
    let (bases, mut silent) = (BASES.map(variant), Vec::new());
    for (key, example) in help().into_iter().filter(|entry| !unsaid.contains(&entry.0.as_str())) {
        let switch = format!("{}={}", key.replace(".X.", ".N."), example.trim_matches(['"', '[', ']']));
        let other =
            OTHER_VALUES.iter().filter(|other| other.0 == key).map(|other| other.1.rsplit_once('+').unwrap());
        let other = other.map(|(base, switch)| match key.starts_with("board.") {
            true => (variant("los-alamos"), Ok(variant(&format!("{base}+{switch}")))),
            false => (variant(base), variant(base).with_switch(switch)),
        });
        let usual = bases.iter().map(|base| (base.clone(), base.with_switch(&switch)));
        let pair = other
            .chain(usual)
            .find_map(|(base, changed)| Some((changed.ok().filter(|own| !own.same_rules(&base))?, base)));
        if pair.is_none_or(|(changed, base)| matches!(Changes::between(&base, &changed), Changes { added, dropped } if added == dropped)) {
            silent.push(key);
        }
    }
    assert_eq!(silent, [""; 0], "these keys have no sentence, or no variant here that they change");
}

#[test]
fn the_sentences_are_those_of_the_games_own_rules() {
    for (name, sentence) in [
        (
            "chess",
            "The knight moves and captures by a leap of two squares along a rank or file and one across.",
        ),
        ("chess", "From its second rank, a pawn may move two squares straight forward, if both are empty."),
        ("chess", "toward the a-file, the king lands on the c-file and the rook on the d-file."),
        ("chess", "The game is drawn after 50 moves by each side without a capture or a pawn's advance."),
        ("capablanca", "toward the j-file, the king lands on the i-file and the rook on the h-file."),
        ("shako", "The cannon captures along a rank or file, by hopping over exactly one piece"),
        ("berolina", "Without capturing, the pawn moves one square diagonally forward."),
        ("misere", "A side wins if it is checkmated"),
        ("kingofthehill", "A side wins by bringing a king to d4, e4, d5 or e5."),
        ("crazyhouse", "A pawn may be dropped only on a rank from its second to its seventh."),
        ("makruk", "that moves to a rank from its sixth to its last becomes a met."),
        (
            "shogi",
            "A silver may turn over and become a promoted silver when it moves to or from a rank from its seventh",
        ),
        ("shogi", "A pawn may not be dropped on a file where its side already has a pawn."),
        (
            "shogi",
            "The knight could never move on from its eighth or last rank, so it may go there only by promoting.",
        ),
        (
            "xiangqi",
            "The horse bears the character 傌 for White and 馬 for Black.\nIn moves, the horse is written H.",
        ),
        ("minishogi", "White loses when a position occurs for the fourth time."),
        ("micro", "A knight turns over and becomes a pawn whenever it captures."),
        (
            "xiangqi",
            "The soldier also moves and captures one square sideways, if the move starts and ends on a rank from its sixth",
        ),
        ("janggi", "a chariot counts 13; a cannon counts 7; a horse counts 5; a guard or elephant counts 3"),
        ("metamachy", "White's pieces on f1, g1, f2 and g2 are shuffled"),
        ("marseillais", "The first turn of the game has one move, and every later turn has two moves."),
        (
            "chess+pieces.B=FyafsF",
            "(first one square diagonally, to an empty square; then any number of squares after a turn of 45 degrees to either side)",
        ),
        ("chess+pieces.N=mNcabN", "The piece N stays where it is when it captures."),
        ("chess+pieces.N=flN", "by a leap of one square forward and two to the left."),
    ] {
        assert!(text(name).contains(sentence), "{name}: {}", text(name));
    }
    assert!(!text("janggi").contains("stalemate") && !text("xiangqi").contains("two bare kings"));
    let Changes { added, dropped } = Changes::between(&variant("chess"), &variant("3check"));
    assert_eq!((added, dropped), (vec!["A side wins by giving its third check.".to_string()], vec![]));
}

#[test]
fn the_exceptions_to_check_are_stated() {
    assert!(text("atomic").contains("is legal even if it leaves its own side in check"));
    assert!(
        text("atomic").contains("A king cannot capture,")
            && !text("atomar").contains("A king cannot capture,")
    );
    assert!(text("horde").contains("White has no king, and so can be neither checked nor mated."));
}

#[test]
fn each_special_move_of_each_built_in_variant_has_a_diagram() {
    for name in Variant::builtin_names() {
        let sheet = Sheet::of(&variant(name));
        let moves = [
            "Castling",
            "En passant",
            "Promotion",
            "The shift",
            "The swap",
            "The first leap",
            "Pieces in hand",
            "The duck",
            "Walls",
        ];
        for chapter in sheet.chapters.iter().filter(|chapter| moves.contains(&chapter.title.as_str())) {
            assert!(
                sheet.scenes.iter().any(|scene| scene.chapter == chapter.title),
                "{name}: {}",
                chapter.title
            );
        }
        for letter in sheet.chapters.iter().filter_map(|chapter| chapter.letter) {
            assert!(
                sheet.variant.diagrams.iter().any(|diagram| diagram.letter == letter),
                "{name}: {letter}"
            );
        }
    }
}

#[test]
fn a_result_is_worded_for_its_variant() {
    for (name, fen, moves, words) in [
        ("misere", "", "f3 e5 g4 Qh4", "White wins by being checkmated"),
        ("antichess", "8/8/8/8/8/8/1p6/R7 b", "bxa1=Q", "White wins by losing every piece"),
        ("antichess", "8/8/8/8/p7/8/P7/8 w", "a3", "Black wins by having no move"),
        ("duck", "k7/8/8/8/8/8/8/R6K w", "Rxa8,b2", "White wins as Black has lost its last king"),
        ("codrus", "k6n/8/8/8/8/8/8/R6K w", "Rxa8", "Black wins by losing its last king"),
        ("atomic", "", "Nf3 a6 Ne5 a5 Nxf7", "White wins by explosion"),
        ("3check", "k7/8/8/8/8/8/8/1R5K w - - 1+3 0 1", "Ra1", "White wins by giving 3 checks"),
        ("armageddon", "k7/8/8/1Q6/8/8/8/7K w", "Qb6", "Black wins, as a draw by stalemate counts for Black"),
        ("shatranj", "k7/8/8/8/8/8/n7/R6K w", "Rxa2 Kb8", "White wins by baring Black's king"),
        ("chess", "k7/8/8/1Q6/8/8/8/7K w", "Qb6", "Draw by stalemate"),
        ("janggi", "", "-- --", "Black wins on points, which decide a draw by two passes"),
        ("janggicasual", "", "-- --", "Draw by two passes"),
        ("janggitraditional", "9/3k5/9/9/9/9/9/9/4K4/R8 w", "Kd2 --", "Draw by bikjang"),
        (
            "janggimodern",
            "",
            "Ra2 Ke8 Ra1 Kd8 Ra2 Kd9 Ra1 Ke9 Ra2",
            "Black wins as White moved one piece back and forth",
        ),
        (
            "minishogi",
            "",
            &["Gb2 Gd4 Gb1 Gd5"; 3].join(" "),
            "Black wins as the repetition counts against White",
        ),
        (
            "xiangqi",
            "3k5/R8/9/9/9/9/9/9/9/5K3 w",
            &["Ra10 Kd9 Ra9 Kd10"; 2].join(" "),
            "Black wins as White gave perpetual check",
        ),
        (
            "xiangqi",
            "3k5/9/9/c8/9/9/1R7/9/9/5K3 w",
            &["Ra4 Cb7 Rb4 Ca7"; 2].join(" "),
            "Black wins as White chased a piece perpetually",
        ),
        ("shatar", "k7/8/8/8/8/8/n7/R6K w", "Rxa2", "Draw by a bare king"),
        (
            "shatar",
            "6rk/6pp/8/6N1/8/8/8/K7 w",
            "Nf7",
            "Black wins as White may not mate with the knight alone",
        ),
        ("shatar", "6bk/7p/8/8/8/8/3B4/K7 w", "Bc3", "Draw by a mate without the check that it needs"),
        (
            "chess+end.bare_king=wins",
            "k7/8/8/8/8/8/n7/R6K w",
            "Rxa2",
            "Black wins by having only its king left",
        ),
    ] {
        let variant = variant(name);
        let mut game =
            Game::new(if fen.is_empty() { variant.start() } else { variant.position(fen).unwrap() });
        moves.split(' ').for_each(|text| _ = game.play_text(text).unwrap());
        assert_eq!(outcome(&game).as_deref(), Some(words));
    }
}
