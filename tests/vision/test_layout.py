import numpy as np
import pytest

from records.box import Box
from training.workspaces import SHIPPED
from vision.layout import play_area


@pytest.mark.parametrize("right_edge", [580, 718])
def test_an_advert_beside_the_game_is_no_part_of_the_play_area(right_edge):
    game, advert = Box(100, 50, 480, 640), Box(588, 50, 130, 640)
    frame = np.full((750, 900, 4), 30, np.uint8)
    frame[game.slices] = frame[advert.slices] = 200
    bird = SHIPPED.load_calibration().bird.model_copy(update={"x": 230})
    assert play_area(frame, bird, 50, 610, right_edge) == game
