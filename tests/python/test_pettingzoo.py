import pytest
from fivefold import Position
from fivefold.pettingzoo import env
from pettingzoo.test import api_test, seed_test


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("size", [5, 15, (22, 13)])
@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju", "caro", "caro-overline"])
def test_it_passes_pettingzoos_own_tests(rule, size):
    api_test(env(rule, size), num_cycles=300)
    seed_test(lambda: env(rule, size), num_cycles=100)


def test_the_mask_is_never_empty_while_a_game_goes_on():
    game = env("renju", 6)
    for agent in game.possible_agents:
        game.action_space(agent).seed(1)
    for _ in range(1000):
        game.reset()
        for agent in game.agent_iter():
            observation, _, is_over, _, _ = game.last()
            assert is_over or observation["action_mask"].any()
            game.step(None if is_over else game.action_space(agent).sample(observation["action_mask"]))


def test_the_mask_leaves_out_a_foul_and_the_foul_loses():
    game, position = env("renju"), Position("g8a1i8a3h7a5h9a7")
    game.reset()
    for move in position.moves:
        game.step(position.index(move))
    mask = game.observe("player_0")["action_mask"]
    assert mask.sum() == 225 - 9 and not mask[position.index("h8")]
    assert game.observe("player_1")["observation"][0, 0].tolist() == [1, 0, 0]
    game.step(position.index("h8"))
    assert game.rewards == {"player_0": -1, "player_1": 1} and all(game.terminations.values())
