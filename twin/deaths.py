"""Names what killed a bird."""

from itertools import pairwise

from records.flight import Ending, Flight
from records.model import Model

_LAST_MOMENTS_S = 0.5
_STALL_S = 0.09


def cause_of_death(flight: Flight, model: Model) -> Ending:
    if not flight.scenes:
        return Ending.LOST_SIGHT
    end_s, hitbox, course = flight.scenes[-1].time_s, model.hitbox, model.course
    scenes = [scene for scene in flight.scenes if scene.time_s > end_s - _LAST_MOMENTS_S]
    seen = [(scene.bird_y, scene.pipes) for scene in scenes if scene.bird_y is not None]
    if len(seen) <= len(scenes) / 2:
        return Ending.LOST_SIGHT
    y, pipes = seen[-1]
    if pipes and any(later.time_s - scene.time_s > _STALL_S for scene, later in pairwise(scenes)):
        return Ending.STALL
    margins = {
        Ending.FLOOR: course.floor - y - hitbox.below,
        Ending.CEILING: y - hitbox.above - course.ceiling,
    }
    reach = hitbox.ahead + 0.08 * course.speed
    for pipe in pipes:
        if -course.pipe_width - reach <= pipe.distance <= reach:
            margins[Ending.TOP_PIPE] = y - hitbox.above - pipe.gap_top
            margins[Ending.BOTTOM_PIPE] = pipe.gap_bottom - y - hitbox.below
    nearest = min(margins, key=lambda ending: margins[ending])
    # Far from everything that it saw, it must have hit something that it did not see.
    return nearest if margins[nearest] < hitbox.above + hitbox.below else Ending.LOST_SIGHT
