// What the server sends and takes.

type Color = "white" | "black";

/** A built-in variant's name with any switches, or the text of a variant file. */
interface Choice {
  variant: string;
  rules?: string | null;
}

interface PieceType {
  letter: string;
  name: string;
  figure: string[];
  lettered: boolean;
  shifts: boolean;
}

interface Variant {
  name: string;
  description: string;
  parent: string | null;
  files: number;
  ranks: number;
  /** From a1 along each rank. */
  squares: { name: string; dark: boolean; hole: boolean; goal: boolean }[];
  pieces: PieceType[];
  diagrams: { letter: string; title: string; grids: [condition: string, rows: string[]][] }[];
  castles: boolean;
  shuffled: string | null;
  warnings: string[];
  toml: string;
}

interface Man {
  square: string;
  color: Color;
  letter: string;
  token: string;
  mark: string | null;
}

interface Move {
  uci: string;
  san: string;
  from: string;
  to: string;
  rook: string | null;
  promotion: string | null;
  captures: boolean;
  shifts: boolean;
}

interface Side {
  vacancies: string[] | null;
  checks: number | null;
}

interface View {
  fen: string;
  turn: Color;
  number: number;
  men: Man[];
  legal: Move[];
  last: Move | null;
  check: string | null;
  white: Side;
  black: Side;
  count: number | null;
  result: string;
  outcome: string | null;
}

/** For White. */
interface Score {
  score: number;
  mate: number | null;
}

interface BestLine extends Score {
  depth: number;
  uci: string[];
  san: string[];
}

interface Exact {
  value: string;
  inTime: boolean;
  moves: { uci: string; san: string; value: string }[];
}

interface Finding extends Score {
  ply: number;
  fault: { glyph: number; better: BestLine } | null;
}

interface Line {
  comments: string[];
  moves: { uci: string; san: string; glyphs: number[]; comments: string[]; variations: Line[] }[];
}

interface GameRecord {
  choice: Choice;
  fen: string | null;
  line?: Line;
  tags?: [string, string][];
  result?: string;
  warnings?: string[];
  games?: number;
}

interface Found {
  count: number;
  pages: number;
  otherStarts: number;
  games: { number: number; players: string[]; result: string; termination: string; plies: number }[];
  sequels: { uci: string; san: string; games: number; results: [number, number, number] }[];
  terminations: string[];
}

interface Start {
  variants: string[];
  levels: number;
}

interface Answers {
  start: Start;
  variant: Variant;
  position: View;
  svg: { text: string };
  read: GameRecord;
  follow: GameRecord;
  write: { text: string };
  runs: string[];
  run: { choice: Choice; nodes: number }[];
  stop: object;
}

interface News {
  reply: { uci: string };
  lines: { exact: Exact | null } | { lines: BestLine[]; texts: string[] };
  review: Finding;
  games: Found;
  game: GameRecord;
  balance:
    | { done: number; total: number }
    | { step: true }
    | { warning: string }
    | { run: number; complete: boolean; games: number };
}
