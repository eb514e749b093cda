//! What a game's text holds besides its main line.

/// What follows a move. A line has one more of these than moves, since the first comes before any move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notes {
    /// Numeric annotation glyphs, such as 2 for `?`.
    pub glyphs: Vec<u8>,
    /// Without their braces.
    pub comments: Vec<String>,
    /// Lines that could have been played in place of the move.
    pub variations: Vec<Variation>,
}

/// A line of moves. They are text, which [`Variation::steps`] checks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variation {
    /// As they are written, without their numbers.
    pub moves: Vec<String>,
    /// What comes before the first move, and then what follows each.
    pub notes: Vec<Notes>,
}

/// One piece of annotation, as the text has it.
pub enum Note {
    Glyph(u8),
    Comment(String),
    Open,
    Move(String),
    Close,
}

impl Note {
    /// About the bytes that it takes.
    pub fn size(&self) -> usize {
        match self {
            Note::Comment(text) | Note::Move(text) => 16 + text.len(),
            _ => 16,
        }
    }
}

/// `found` has each note with the plies of the main line before it. Its brackets are balanced.
pub fn arrange(found: Vec<(usize, Note)>, plies: usize) -> Vec<Notes> {
    let (mut main, mut open) = (vec![Notes::default(); plies + 1], Vec::<Variation>::new());
    for (ply, note) in found {
        let closed = open.pop_if(|_| matches!(note, Note::Close));
        if let (Note::Move(text), Some(line)) = (&note, open.last_mut()) {
            line.moves.push(text.clone());
            line.notes.push(Notes::default());
        }
        let last =
            open.last_mut().and_then(|line| line.notes.last_mut()).unwrap_or(&mut main[ply.min(plies)]);
        match note {
            Note::Glyph(glyph) => last.glyphs.push(glyph),
            Note::Comment(text) => last.comments.push(text),
            Note::Close => last.variations.extend(closed),
            Note::Open => open.push(Variation { moves: Vec::new(), notes: vec![Notes::default()] }),
            Note::Move(_) => {}
        }
    }
    main
}
