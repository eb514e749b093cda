//! The men's part of the hidden layer.
//!
//! It is updated from the position that was evaluated before, by the squares that differ. So making a
//! move costs nothing, and no rule can change the board unseen.

use symchess_core::Color;
use symchess_core::board::{Bits, Board, Geometry, Kind, MAX_KINDS, Rules};

use super::{Layers, Network, Row, Shape, Sums, Views};
use crate::eval::Pair;
use crate::eval::layout::Layout;

/// The men's weights with those of the officers' placements added in, which then cost no time.
pub struct MenRows {
    /// By block, kind and the square's number: a man of one's own, and an enemy.
    rows: Vec<[Row<i16>; 2]>,
    /// The same for White's view, of what they add to White's linear lead.
    pairs: Vec<[Pair; 2]>,
}

impl MenRows {
    pub fn new(rules: &Rules, layout: &Layout, views: &Views, layers: &Layers, weights: &[Pair]) -> MenRows {
        let shape = Shape::new(rules, layout);
        let men = shape.kinds * shape.squares;
        let (mut rows, mut pairs) = (Vec::new(), vec![[Pair::default(); 2]; men]);
        for block in layers.rows.chunks(shape.rows()) {
            let row =
                |man: usize, is_enemy| block[shape.man(man / shape.squares, is_enemy, man % shape.squares)];
            rows.extend((0..men).map(|man| [row(man, false), row(man, true)]));
        }
        for (officer, square) in
            layout.officers.iter().flat_map(|o| rules.size.squares().map(move |at| (o, at)))
        {
            // A placement is the same on both wings, so it holds for mirrored views too.
            let man = |view| officer.kind.index() * shape.squares + views.number(view, false, square);
            for term in layout.placement(&officer.terms, Color::White, square) {
                pairs[man(Color::White)][0].add(weights[term], 1);
                pairs[man(Color::Black)][1].add(weights[term], -1);
                for (rows, block) in rows.chunks_mut(men).zip(layers.rows.chunks(shape.rows())) {
                    rows[man(Color::White)][0].add(&block[Shape::term(term)], 1);
                    rows[man(Color::Black)][1].add(&block[Shape::term(term) + 1], 1);
                }
            }
        }
        MenRows { rows, pairs }
    }
}

pub struct MenSums {
    /// The position that is summed.
    occupied: u128,
    black: u128,
    kinds: [u128; MAX_KINDS],
    mailbox: [Kind; 128],
    mirrored: [bool; 2],
    /// For each block, its bias and its men.
    pub sums: Vec<Sums>,
    /// White's, by the linear weights of the placements.
    pub lead: Pair,
}

impl MenSums {
    /// Those of an empty board.
    pub fn new(network: &Network) -> MenSums {
        MenSums {
            occupied: 0,
            black: 0,
            kinds: [0; _],
            mailbox: [Kind::NONE; _],
            mirrored: [false; 2],
            sums: (0..network.block_count()).map(|index| [network.block(index)[Shape::BIAS]; 2]).collect(),
            lead: Pair::default(),
        }
    }

    #[inline(always)]
    pub fn update<G: Geometry>(&mut self, network: &Network, board: &Board<G>) {
        let Network { shape, views, .. } = network;
        let mirrored = [views.is_mirrored(board, Color::White), views.is_mirrored(board, Color::Black)];
        if mirrored != self.mirrored {
            self.clear(network, mirrored);
        }
        let (was_black, is_black) = (G::Bits::narrow(self.black), board.side(Color::Black));
        let mut changed = was_black ^ is_black;
        for (kind, known) in (0..shape.kinds as u8).map(Kind).zip(&mut self.kinds) {
            changed |= G::Bits::narrow(*known) ^ board.all_of(kind);
            *known = board.all_of(kind).widen();
        }
        self.add(network, changed & G::Bits::narrow(self.occupied), was_black, -1);
        let arrivals = changed & board.occupied();
        for square in arrivals.squares() {
            self.mailbox[square.index()] = board.kind_at(square);
        }
        self.add(network, arrivals, is_black, 1);
        (self.occupied, self.black) = (board.occupied().widen(), is_black.widen());
    }

    /// Adds the men that the mailbox has on `squares`.
    #[inline(always)]
    fn add<B: Bits>(&mut self, network: &Network, squares: B, black: B, times: i16) {
        let (Network { shape, views, men, .. }, lead) = (network, self.lead);
        for (index, sums) in self.sums.iter_mut().enumerate() {
            let rows = &men.rows[index * men.pairs.len()..][..men.pairs.len()];
            // Every block comes to the same lead, which is cheaper than a loop of its own.
            let ([mut whites, mut blacks], mut lead) = (*sums, lead);
            for square in squares.squares() {
                let (first, side) = (self.mailbox[square.index()].index() * shape.squares, black.has(square));
                let as_white = first + views.number(Color::White, self.mirrored[0], square);
                let as_black = first + views.number(Color::Black, self.mirrored[1], square);
                whites.add(&rows[as_white][usize::from(side)], times);
                blacks.add(&rows[as_black][usize::from(!side)], times);
                lead.add(men.pairs[as_white][usize::from(side)], times.into());
            }
            (*sums, self.lead) = ([whites, blacks], lead);
        }
    }

    /// A king has changed wings, so every man stands elsewhere in its view.
    #[inline(never)]
    fn clear(&mut self, network: &Network, mirrored: [bool; 2]) {
        (self.occupied, self.black, self.kinds) = (0, 0, [0; _]);
        (self.mirrored, self.lead) = (mirrored, Pair::default());
        for (index, sums) in self.sums.iter_mut().enumerate() {
            *sums = [network.block(index)[Shape::BIAS]; 2];
        }
    }
}
