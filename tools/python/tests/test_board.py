import copy
import io
import pickle
import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

import symchess
from symchess import Board, Move


def test_the_home_games_rules_show() -> None:
    board = Board(fen="8k/9/9/3Pn4/9/9/9/9/K1B6 w")
    assert board.piece_at(symchess.D6).is_veteran and board.san(Move.from_uci("d6e6")) == "dxe6"
    assert board.is_shift(board.parse_san("Bc2")) and board.king(symchess.BLACK) == symchess.I9
    board.push_san("Bc2")
    assert not board.piece_at(symchess.C2).can_shift and "2B~6" in board.fen()
    assert ElementTree.fromstring(board._repr_svg_()).tag.endswith("svg")
    with pytest.raises(symchess.IllegalMoveError, match="i9i7"):
        board.push(Move(symchess.I9, symchess.I7))


def test_every_square_has_one_number_and_its_constant() -> None:
    numbers = {symchess.square(file, rank): (file, rank) for file in range(16) for rank in range(16)}
    assert sorted(numbers) == list(range(256))
    assert (symchess.H8, symchess.I1, symchess.A9, symchess.L10) == (63, 64, 96, 119)
    for number, (file, rank) in numbers.items():
        name = f"{'abcdefghijklmnop'[file]}{rank + 1}"
        assert (symchess.square_name(number), symchess.parse_square(name)) == (name, number)
        assert getattr(symchess, name.upper()) == number


def test_a_large_board_is_like_any_other() -> None:
    board = Board("omega")
    board.push_san("g6")
    assert board.push_san("Wk9") == Move(symchess.L12, symchess.K9)
    assert board.piece_at(symchess.A12) == symchess.Piece.from_symbol("w")


def test_other_endings_have_their_winner() -> None:
    board = Board("kingofthehill", "k7/8/8/8/8/4K3/8/8 w")
    board.push_san("Ke4")
    assert board.outcome() == symchess.Outcome(symchess.Termination.GOAL, symchess.WHITE)
    assert board.is_variant_end() and not board.legal_moves


def test_a_board_pickles_without_its_variant_file() -> None:
    Path("base.toml").write_text("parent = 'modern'")
    Path("mine.toml").write_text("parent = 'base.toml'\npawn.sideways = true")
    board = Board(Path("mine.toml"))
    for san in ["e4", "e6", "d4"]:
        board.push_san(san)
    saved, scores = pickle.dumps(board), symchess.Engine(board.variant).analyse(board, nodes=200)["score"]
    Path("mine.toml").unlink(), Path("base.toml").unlink()
    for other in pickle.loads(saved), copy.copy(board), copy.deepcopy(board):
        assert other == board and other.move_stack == board.move_stack
        assert symchess.Engine(other.variant).analyse(other, nodes=200)["score"] == scores
        other.pop()
        assert other != board
    assert pickle.loads(pickle.dumps(Move.from_uci("a9a10q"))).uci() == "a9a10q"


class Handicap(Board):
    def __init__(self, queens: int) -> None:
        super().__init__("chess", f"4k3/8/8/8/8/8/8/{'Q' * queens}{4 - queens}K3 w")
        self.queens = queens


def test_a_subclass_has_its_own_arguments_and_legal_moves_follow_the_board() -> None:
    board = Handicap(2)
    moves = board.legal_moves
    board.push_san("Ke2")
    assert Move.from_uci("e8e7") in moves and len(moves) == len(list(moves)) == 5
    for other in board.copy(), pickle.loads(pickle.dumps(board)):
        assert (type(other), other.queens, other.root().fen()) == (Handicap, 2, Handicap(2).fen())


def test_pgn_follows_its_tags_and_goes_on_after_a_bad_game() -> None:
    text = '[Variant "russian"]\n\n1. c4 e6 2. Bc2 *\n\n[White "x"]\n\n1. e5 *\n\n[White "Ré"]\n\n1. e4 *\n'
    Path("games.pgn").write_text(text, encoding="utf-16", newline="\r\n")
    games = symchess.pgn.read_games("games.pgn")
    assert "PPB~" in next(games).final_board().fen()
    with pytest.raises(ValueError, match="games.pgn, line 7: .*e5"):
        next(games)
    (last,) = games
    assert (last.headers["White"], last.board().variant.name) == ("Ré", "chess")
    last.headers['a"] [b'] = "c"
    with pytest.raises(ValueError, match="is not a name"):
        str(last)


def test_the_engine_mates_and_repeats() -> None:
    board, engine = Board(fen="k8/9/1K7/9/9/9/9/9/8R w"), symchess.Engine()
    info = engine.analyse(board, nodes=1000)
    assert (board.san(info["pv"][0]), info["score"].black().mate()) == ("Ri9#", -1)
    assert info["score"].white().score(mate_score=1000) == 999
    board.push(info["pv"][0])
    assert engine.play(board, depth=1).move is None
    assert engine.analyse(board, depth=1)["score"].white().score(mate_score=1000) == 1000
    lines = []
    for _ in range(2):
        engine.new_game()
        lines.append([(info["pv"], info["score"]) for info in engine.analyse(Board(), nodes=3000, multipv=3)])
    assert lines[0] == lines[1] and len({line[0][0] for line in lines[0]}) == 3


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        ("Board('rusian')", ValueError, "russian"),
        ("Board('8/8/8/8/8/8/8/8 w')", ValueError, "fen="),
        ("Board(fen='9/9')", ValueError, "2 ranks"),
        ("Board('chess').piece_at(symchess.I1)", ValueError, "i1 is not a square"),
        ("Board().piece_at(-1)", ValueError, "out of range"),
        ("Board('chess').push(Move.from_uci('a2a9'))", ValueError, "leaves the board"),
        ("Board().pop()", IndexError, "no move"),
        ("Move.from_uci('é2e4')", ValueError, "not a move"),
        ("symchess.Engine('chess').analyse(Board(), nodes=1)", ValueError, "the engine plays chess"),
        ("symchess.Engine().analyse(Board())", ValueError, "give a limit"),
        ("symchess.Engine().analyse(Board(), time=float('nan'))", ValueError, "seconds"),
        ("symchess.Engine(hash=10**9)", ValueError, "hash must be"),
        ("symchess.Engine(weights='none.toml')", OSError, "none.toml"),
        ("symchess.planes('chess', ['8/8 w'])", ValueError, "position 0"),
        ("symchess.balance(games=-1)", ValueError, "--games.*-1 is not in"),
        ("symchess.balance(games=0)", ValueError, "--games must be from 1"),
        ("symchess.balance(gams=2)", TypeError, "games"),
        ("symchess.balance(win_score=5)", ValueError, "not provided: --adjudicate"),
        ("symchess.balance(out='')", ValueError, "out is empty"),
        ("symchess.batches('nowhere')", ValueError, "no folder"),
        ("symchess.pgn.read_games('none.pgn')", OSError, "none.pgn"),
    ],
)
def test_bad_input_raises_with_its_cause(call: str, error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        eval(call)


def test_a_board_has_its_pockets_and_its_duck() -> None:
    house = symchess.Board("crazyhouse")
    for san in ["e4", "d5", "exd5"]:
        house.push_san(san)
    assert (
        list(map(list, house.pockets)) == [[], [symchess.PAWN]]
        and symchess.Board("horde").king(symchess.WHITE) is None
    )
    duck = symchess.Board("duck")
    move = duck.push_san("e4,e6")
    assert (move.uci(), move.wall, duck.walls) == ("e2e4,e4e6", symchess.E6, {symchess.E6})
    assert symchess.Move.from_uci(move.uci()) == move == duck.variant.move_at(duck.variant.move_index(move))


@pytest.mark.parametrize("name", ["shogi", "kyotoshogi", "janggi", "sittuyin", "marseillais"])
def test_eastern_moves_survive_text_pickles_and_the_index(name: str) -> None:
    board, rng = symchess.Board(name), random.Random(1)
    while board.ply() < 60 and not board.is_game_over():
        for move in rng.sample(list(board.legal_moves), min(8, board.legal_moves.count())):
            assert symchess.Move.from_uci(move.uci()) == move == pickle.loads(pickle.dumps(move))
            assert board.san(board.variant.move_at(board.variant.move_index(move))) == board.san(move)
        board.push(move)
    game = symchess.pgn.read_game(io.StringIO(str(symchess.pgn.Game.from_board(board))))
    assert game is not None and list(game.mainline_moves()) == board.move_stack


def test_a_piece_turns_over_and_a_null_move_is_the_pass() -> None:
    shogi = symchess.Board("shogi")
    moves = [shogi.push_uci(uci) for uci in ["c3c4", "g7g6", "b2h8+"]]
    horse = symchess.Piece.from_symbol(shogi.variant.promoted_sides["B"])
    assert (moves[2].uci(), moves[2].promotion) == ("b2h8+", horse.piece_type)
    shogi.remove_piece_at(symchess.E1)
    assert shogi.piece_at(symchess.H8) == horse
    janggi = symchess.Board("janggi")
    assert janggi.king(symchess.BLACK) == symchess.E9
    janggi.push(symchess.Move.null())
    assert janggi.push_san("--").uci() == "e9e9"
    assert janggi.outcome() == symchess.Outcome(symchess.Termination.PASSES, symchess.BLACK)
