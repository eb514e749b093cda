// What the built-in variants are called, and how the menus group them.

/** @type {Record<string, Record<string, string>>} */
const GROUPS = {
  "Chess and nine files": {
    russian: "Russian Symmetrical Chess",
    chess: "Chess",
    modern: "Modern Chess",
    symmetric: "Symmetric Chess",
    chancellor: "Chancellor Chess",
    "russian-minister": "Russian with a Minister",
    plain9: "Plain Chess on 9×9",
  },
  Popular: {
    fischerandom: "Chess960",
    crazyhouse: "Crazyhouse",
    atomic: "Atomic",
    antichess: "Antichess",
    kingofthehill: "King of the Hill",
    "3check": "Three-Check",
    horde: "Horde",
    racingkings: "Racing Kings",
    duck: "Duck Chess",
  },
  "Chess with one change": {
    "no-castling": "No Castling",
    "no-castling-10": "No Castling for Ten Moves",
    "pawn-one-square": "Pawn One Square",
    "stalemate-win": "Stalemate Wins",
    torpedo: "Torpedo",
    "semi-torpedo": "Semi-Torpedo",
    "pawn-back": "Pawn Back",
    "pawn-sideways": "Pawn Sideways",
    "self-capture": "Self-Capture",
    armageddon: "Armageddon",
    "5check": "Five-Check",
    coregal: "Coregal Chess",
    marseillais: "Marseillais Chess",
    progressive: "Progressive Chess",
  },
  "Other pieces": {
    almost: "Almost Chess",
    sortofalmost: "Sort of Almost Chess",
    amazon: "Amazon Chess",
    georgian: "Georgian Chess",
    berolina: "Berolina Chess",
    chigorin: "Chigorin Chess",
    grasshopper: "Grasshopper Chess",
    hoppelpoppel: "Hoppel-Poppel",
    knightmate: "Knightmate",
    legan: "Legan's Chess",
    newzealand: "New Zealand Chess",
    nightrider: "Nightrider Chess",
    paradigm: "Paradigm Chess",
    perfect: "Perfect Chess",
    spartan: "Spartan Chess",
  },
  "Different Armies": {
    "cwda-clobberers": "Chess against the Clobberers",
    "cwda-nutters": "Chess against the Nutters",
    "cwda-rookies": "Chess against the Rookies",
    "cwda-clobberers-nutters": "Clobberers against Nutters",
    "cwda-clobberers-rookies": "Clobberers against Rookies",
    "cwda-nutters-rookies": "Nutters against Rookies",
  },
  "Other boards": {
    capablanca: "Capablanca Chess",
    caparandom: "Capablanca Random",
    gothic: "Gothic Chess",
    embassy: "Embassy Chess",
    janus: "Janus Chess",
    centaur: "Centaur Chess",
    grand: "Grand Chess",
    opulent: "Opulent Chess",
    tencubed: "TenCubed Chess",
    shako: "Shako",
    wildebeest: "Wildebeest Chess",
    wolf: "Wolf Chess",
    metamachy: "Metamachy",
    omega: "Omega Chess",
    omicron: "Omicron Chess",
    gustav3: "Gustav III's Chess",
    troitzky: "Troitzky Chess",
    "los-alamos": "Los Alamos Chess",
    gardner: "Gardner's Minichess",
  },
  "Regional and historical": {
    chaturanga: "Chaturanga",
    shatranj: "Shatranj",
    courier: "Courier Chess",
    makruk: "Makruk",
    cambodian: "Ouk Chatrang",
    karouk: "Kar Ouk",
    asean: "ASEAN Chess",
    "ai-wok": "Ai-Wok",
    raazuvaa: "Raazuvaa",
    makpong: "Makpong",
    sittuyin: "Sittuyin",
    shatar: "Shatar",
  },
  Shogi: {
    shogi: "Shogi",
    minishogi: "Minishogi",
    judkins: "Judkins Shogi",
    euroshogi: "EuroShogi",
    gorogoro: "Goro Goro Shogi",
    dobutsu: "Dōbutsu Shogi",
    kyotoshogi: "Kyoto Shogi",
    micro: "Micro Shogi",
    torishogi: "Tori Shogi",
    yarishogi: "Yari Shogi",
    okisakishogi: "Okisaki Shogi",
    shoshogi: "Sho Shogi",
    checkshogi: "Check Shogi",
  },
  "Xiangqi and janggi": {
    xiangqi: "Xiangqi",
    minixiangqi: "Minixiangqi",
    manchu: "Manchu Chess",
    janggi: "Janggi",
    janggitraditional: "Traditional Janggi",
    janggimodern: "Modern Janggi",
    janggicasual: "Casual Janggi",
  },
  "Pieces in hand": {
    loop: "Loop Chess",
    chessgi: "Chessgi",
    capahouse: "Capahouse",
    pocketknight: "Pocket Knight",
    dragon: "Dragon Chess",
    placement: "Placement Chess",
    seirawan: "Seirawan Chess",
    shouse: "S-House",
  },
  "Other captures and aims": {
    nocheckatomic: "Atomic without Check",
    atomar: "Atomar",
    petrified: "Petrified Chess",
    giveaway: "Giveaway",
    suicide: "Suicide",
    losers: "Losers",
    codrus: "Codrus",
    misere: "Misère Chess",
    extinction: "Extinction Chess",
    kinglet: "Kinglet",
    threekings: "Three Kings",
  },
  "Games without check": {
    amazons: "Game of the Amazons",
    breakthrough: "Breakthrough",
    clobber: "Clobber",
    clobber10: "Clobber on 10×10",
    "fox-and-hounds": "Fox and Hounds",
    isolation: "Isolation",
    isolation7x7: "Isolation on 7×7",
    jesonmor: "Jeson Mor",
    joust: "Joust",
    snailtrail: "Snail Trail",
  },
};

/** @param {string} name */
function groupOf(name) {
  return Object.keys(GROUPS).find((group) => Object.hasOwn(GROUPS[group], name));
}

/**
 * A name such as `my-game` becomes "My Game". Any other is left as its author wrote it.
 * @param {string} name
 */
export function variantTitle(name) {
  const group = groupOf(name);
  if (group) return GROUPS[group][name];
  if (!/^[a-z0-9]+([-_ ][a-z0-9]+)*$/.test(name)) return name;
  return name.replace(/[-_]/g, " ").replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}

/**
 * Each group that has any of `names`, with those.
 * @param {string[]} names
 * @returns {[group: string, names: string[]][]}
 */
export function grouped(names) {
  /** @type {[string, string[]][]} */
  const groups = Object.entries(GROUPS).map(([group, titles]) => [
    group,
    Object.keys(titles).filter((name) => names.includes(name)),
  ]);
  groups.push(["More", names.filter((name) => !groupOf(name))]);
  return groups.filter(([, members]) => members.length);
}
