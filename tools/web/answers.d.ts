// Generated from tools/api by `UPDATE_TYPES=1 cargo test -p symchess-api --features typescript`.

interface QuestionRoutes {
  start: { request: Empty; answer: Start };
  variant: { request: Choice; answer: Variant };
  position: { request: Played; answer: View };
  sheet: { request: Choice; answer: Sheet };
  compare: { request: Versions; answer: Changes };
  betza: { request: Array<Way>; answer: string };
  publish: { request: Choice; answer: SavedFile };
  read: { request: Pasted; answer: Loaded };
  follow: { request: Played; answer: GameRecord };
  write: { request: GameRecord; answer: SavedFile };
  runs: { request: Empty; answer: Array<string> };
  run: { request: RunRequest; answer: Run };
  stop: { request: Empty; answer: Empty };
}

interface WorkRoutes {
  reply: { request: ReplyRequest; answer: Reply };
  lines: { request: LinesRequest; answer: LinesNews };
  review: { request: Played; answer: Finding };
  games: { request: GamesRequest; answer: Found };
  openings: { request: Played; answer: Array<Continuation> };
  game: { request: GameRequest; answer: Loaded };
  balance: { request: BalanceRequest; answer: BalanceNews };
}

/**
 * One variant of a run at one budget.
 */
type Arm = { choice: Choice, nodes: number, };

type BalanceNews = { "kind": "stage", label: string, done: number, total: number, } | { "kind": "step" } | { "kind": "warning", text: string, } | { "kind": "verdict", sentences: Array<string>, } | { "kind": "end", run: number | null, complete: boolean, games: number, };

/**
 * A test of a typed variant against an earlier version, or else against its parent.
 */
type BalanceRequest = { rules: string, earlier: string | null, games: number, nodes: number, };

type BestLine = { depth: number, uci: Array<string>, san: Array<string>, score: number, mate: number | null, };

/**
 * The sentences that hold for only one of two variants.
 */
type Changes = { added: Array<string>, dropped: Array<string>, };

type Chapter = { topic: Topic,
/**
 * Empty for the only chapter of a topic. Scenes name their chapter by it.
 */
title: string,
/**
 * The piece that it is about.
 */
letter: string | null, sentences: Array<string>, };

/**
 * A built-in variant's name with any switches, or the text of a variant file. Neither can name a file.
 */
type Choice = { variant: string, rules?: string | null, };

type Color = "white" | "black";

/**
 * A move that games went on with.
 */
type Continuation = { uci: string, san: string, games: number,
/**
 * White's wins, the draws, and Black's wins.
 */
results: [number, number, number],
/**
 * The 95% interval of White's score, from 0 to 1, if a game has a result.
 */
interval: [number, number] | null, };

/**
 * The pieces that a move takes off the board, and those that it puts on.
 */
type Delta = { removed: Array<Piece>, added: Array<Piece>, };

/**
 * How one piece moves.
 */
type Diagram = { letter: string, title: string,
/**
 * Each with the condition that it holds under, if any.
 */
grids: Array<[string, Array<string>]>, };

/**
 * A request or an answer with nothing to say.
 */
type Empty = Record<symbol, never>;

/**
 * The result of best play for the side to move.
 */
type Exact = {
/**
 * Such as `win 3`.
 */
value: string,
/**
 * Whether the end comes before the move rule does.
 */
inTime: boolean, moves: Array<ExactMove>, };

type ExactMove = { uci: string, san: string, value: string, };

/**
 * What is sent in place of an answer, or as the last news of long work that has failed.
 */
type Failure = { error: string, };

type Fault = "inaccuracy" | "mistake" | "blunder";

/**
 * What a review finds of the position after `ply` moves, and of the move that was played there.
 */
type Finding = { ply: number,
/**
 * What should have been played, if the move was a fault.
 */
better: BestLine | null, fault: Fault | null,
/**
 * The move that was better, in coordinates.
 */
instead?: string, score: number, mate: number | null, };

type Found = { count: number, pages: number,
/**
 * How many of them begin from another position than the variant's start.
 */
otherStarts: number, games: Array<ListedGame>, continuations: Array<Continuation>, terminations: Array<string>, };

type GameRecord = { choice: Choice,
/**
 * The start, unless it is the variant's.
 */
fen: string | null, line: Line, tags: Array<[string, string]>,
/**
 * Without one, the result is what the rules give at the end of the main line.
 */
result: string | null, };

type GameRequest = { run: number, arm: number, game: number, };

type GamesRequest = { run: number, arm: number,
/**
 * How the games begin, in coordinates.
 */
moves: Array<string>,
/**
 * This and the next two pass every game when they are empty.
 */
result: string, termination: string, player: string, minPlies: number | null, maxPlies: number | null, page: number, };

type Line = {
/**
 * What comes before its first move.
 */
comments: Array<string>, moves: Array<RecordedMove>, };

type LinesNews = { "kind": "tables", probed: Probed, } | { "kind": "lines", lines: Array<BestLine>, texts: Array<string>, };

type LinesRequest = { lines: number,
/**
 * The start, unless it is the variant's.
 */
fen: string | null,
/**
 * In SAN or coordinates.
 */
moves: Array<string>, variant: string, rules?: string | null, };

type ListedGame = { number: number, players: [string, string], result: string, termination: string, plies: number, };

type Loaded = { record: GameRecord, warnings: Array<string>,
/**
 * How many games the text has.
 */
games: number, };

type Move = { uci: string, san: string,
/**
 * A drop comes from its target.
 */
from: string, to: string,
/**
 * The squares that the piece may be put on to make this move. A pass has none.
 */
targets: Array<string>,
/**
 * The letter that the piece has afterwards.
 */
letter: string | null,
/**
 * Whether its target is drawn in the colour of special moves.
 */
special: boolean,
/**
 * Where its wall may go, if that is yet to be chosen. A comma and the square then complete `uci`.
 */
wall: WallChoice | null, };

/**
 * A line of the opening guide.
 */
type Opening = { kind: OpeningKind,
/**
 * Such as `1. e4 e5 2. Qh5? Nc6!`.
 */
text: string,
/**
 * For White, such as `+0.25`.
 */
score: string, record: GameRecord, };

type OpeningKind = "forced" | "main" | "first" | "only" | "trap";

type Pasted = {
/**
 * A FEN, or games in PGN.
 */
text: string,
/**
 * Which of those games is wanted, from 0.
 */
index: number, variant: string, rules?: string | null, };

type Piece = { square: string, color: Color, letter: string,
/**
 * As a FEN writes White's.
 */
token: string,
/**
 * What its badge stands for.
 */
mark: string | null, };

type PieceType = { letter: string, name: string,
/**
 * The names of its one or two drawings.
 */
figure: Array<string>,
/**
 * Whether its label is shown beside the drawing.
 */
lettered: boolean,
/**
 * Its letter in moves, or such as `+P` for a promoted side.
 */
label: string,
/**
 * White's and Black's, if it has a character.
 */
tiles: [Tile, Tile] | null, shifts: boolean,
/**
 * A rough worth, which only serves to put the pieces in order.
 */
strength: number,
/**
 * Its moves, if the builder of pieces can show them all.
 */
ways: Array<Way> | null, };

type PieceValue = { letter: string,
/**
 * In pawns, with the ends of its 95% interval. None where the games cannot tell.
 */
pawns: [number, number, number] | null, };

/**
 * A game so far.
 */
type Played = {
/**
 * The start, unless it is the variant's.
 */
fen: string | null,
/**
 * In SAN or coordinates.
 */
moves: Array<string>, variant: string, rules?: string | null, };

type Probed = { "kind": "exact" } & Exact | { "kind": "missing", cause: string, };

/**
 * One variant, and what is known of it.
 */
type Published = { sheet: Sheet, study: Study | null,
/**
 * The name of each file to download, and what it holds.
 */
files: Array<[string, string]>, };

type RecordedMove = {
/**
 * Empty from a side line's first null or illegal move on, where the line is only text.
 */
uci: string, san: string, glyphs: Array<number>, comments: Array<string>, variations: Array<Line>,
/**
 * The score after the move, and what is wrong with the move.
 */
review?: Review, };

type Reply = { uci: string, };

type ReplyRequest = {
/**
 * Without one, the reply is a hint.
 */
level: number | null,
/**
 * The milliseconds on the engine's clock, and those that each move adds.
 */
clock?: [number, number] | null,
/**
 * The start, unless it is the variant's.
 */
fen: string | null,
/**
 * In SAN or coordinates.
 */
moves: Array<string>, variant: string, rules?: string | null, };

/**
 * The engine's opinion, which is kept apart from an annotator's glyphs and comments.
 */
type Review = { fault: Fault | null,
/**
 * The move that was better, in coordinates.
 */
instead?: string, score: number, mate: number | null, };

type Run = { arms: Array<Arm>,
/**
 * Why its report cannot be shown.
 */
noReport: string | null, };

type RunRequest = { run: number, };

/**
 * The contents of a file to save.
 */
type SavedFile = { text: string, };

/**
 * One move, with only the pieces that take part.
 */
type Scene = {
/**
 * The title of its chapter.
 */
chapter: string, san: string, from: string, to: string, before: Array<Piece>, after: Array<Piece>,
/**
 * Those that the move puts up.
 */
walls: Array<string>,
/**
 * Where the piece that is taken en passant came from.
 */
passed: string | null, };

/**
 * For White.
 */
type Score = { score: number, mate: number | null, };

/**
 * What the engine is told when it starts.
 */
type Setup = {
/**
 * The name and the text of each built-in variant.
 */
builtins: Array<[string, string]>,
/**
 * The variant that a page gets when it names none.
 */
own: Choice, parent: string | null, };

type Sheet = { variant: Variant,
/**
 * A hash of its name and its rules.
 */
mark: string, start: Array<Piece>, walls: Array<string>, fen: string, chapters: Array<Chapter>, scenes: Array<Scene>,
/**
 * The nearest built-in variant that it descends from, and what differs.
 */
parent: [string, Changes] | null, };

type Side = {
/**
 * The letter of each piece in its hand.
 */
hand: Array<string>,
/**
 * What its pawns may promote to, where that depends on what it has lost.
 */
vacancies: Array<string> | null,
/**
 * The checks that it needs to win.
 */
checks: number | null,
/**
 * What its pieces count for, where that decides a draw.
 */
points: number | null,
/**
 * The letter of each piece that it has lost, unless captured pieces go to a hand.
 */
lost: Array<string>,
/**
 * If not, the other side does not lose by running out of time.
 */
canWin: boolean, };

type Site = { setup: Setup, start: Start,
/**
 * The network of each variant that has one, by its name. Any other has the one for the empty name.
 */
networks: { [key in string]: string },
/**
 * None in the whole app.
 */
published: Published | null, };

type Square = { name: string, dark: boolean, hole: boolean, goal: boolean, };

/**
 * What the menus offer.
 */
type Start = {
/**
 * Each name with its description.
 */
variants: Array<[string, string]>, levels: number, };

/**
 * What the engine has found by playing a variant.
 */
type Study = {
/**
 * The answer first, and then how far it reaches.
 */
verdict: Array<string>, cautions: Array<string>,
/**
 * White's wins, the draws, and Black's wins.
 */
results: [number, number, number], values: Array<PieceValue>,
/**
 * How many games the values rest on.
 */
valued: number, openings: Array<Opening>,
/**
 * What games went on with after some moves, which are in coordinates with spaces between.
 */
tree: { [key in string]: Array<Continuation> }, games: Array<GameRecord>,
/**
 * The solver has the first move and the last.
 */
puzzles: Array<GameRecord>, };

/**
 * A piece with a character on it.
 */
type Tile = { character: string, ink: string,
/**
 * Whether it points at the opponent, as in shogi. If not, it is round, and its ink tells its side.
 */
points: boolean, };

type Topic = "winning" | "setup" | "piece" | "special" | "draws";

type Variant = { name: string, description: string, parent: string | null, files: number, ranks: number,
/**
 * From a1 along each rank.
 */
squares: Array<Square>,
/**
 * Those of a board of one colour, in half squares to the right of and above the corner at a1.
 */
lines: Array<[[number, number], [number, number]]>, pieces: Array<PieceType>, diagrams: Array<Diagram>, castles: boolean,
/**
 * `duck` or `wall`, if a game can put one on the board.
 */
wall: string | null,
/**
 * A random start, if the variant shuffles its pieces.
 */
shuffled: string | null,
/**
 * The result of a game that neither side wins on the board.
 */
drawn: string, warnings: Array<string>, toml: string, };

type Versions = { earlier: Choice, later: Choice, };

type View = { fen: string, turn: Color, number: number, pieces: Array<Piece>,
/**
 * The squares of the duck or the walls.
 */
walls: Array<string>, legal: Array<Move>,
/**
 * The pass between two moves of a turn has the squares and the delta of the move before it.
 */
last: Move | null,
/**
 * Of the last move.
 */
delta: Delta,
/**
 * The square of the piece in check.
 */
check: string | null, white: Side, black: Side,
/**
 * Where turns have several moves, the number of the next one, and how many its turn has.
 */
step: [number, number] | null,
/**
 * The plies left under a counting rule.
 */
count: number | null, result: string,
/**
 * How the game has ended, in words.
 */
outcome: string | null, };

type WallChoice = { squares: Array<string>,
/**
 * Of the move so far.
 */
delta: Delta, };

/**
 * A leap, which may be repeated along its line.
 */
type Way = {
/**
 * Files to the right and ranks forward.
 */
step: [number, number], moves: boolean, captures: boolean, repeats: boolean, };
