"""Calibrates a workspace: asks for the box, runs the calibrator and saves what it found."""

from control.rig import Devices, Rig
from desktop.picker import drag_box, point_at
from records.box import Box
from records.calibration import Action, Game
from records.errors import UserError
from records.pictures import save_picture
from records.workspace import Workspace
from training.desk import CLICK, Desk, require_room
from training.options import Hints, Options
from training.progress import Progress, Reading


def calibrate(workspace: Workspace, desk: Desk, options: Options, progress: Progress) -> Game:
    # SciPy is slow to import, and a replay does not calibrate.
    from training.calibrating import CalibrationFailed, Calibrator

    devices, region = desk
    progress.stage("Calibrating")
    if region is None:
        progress.say("Drag a box around the game. A loose one is fine.")
        bounds = devices.screen.bounds()
        region = drag_box(devices.screen.grab(bounds), bounds)
        require_room(region)
    give_keyboard(devices, region, progress)
    # A loose box may take in other windows, which must be neither clicked nor saved.
    region = region.overlap(devices.focus.window_box() or region)
    require_room(region)
    hints = hints_in(region, region[2:], options)
    began_s = devices.clock.now()
    rig = Rig(devices, region)
    rig.onlooker = lambda shot: progress.frame(shot.image, None)
    try:
        findings = Calibrator(rig, hints, progress.say).run()
    except CalibrationFailed as failure:
        save_picture(workspace.failure_path, failure.picture)
        raise UserError(f"{failure} What it saw is in {workspace.failure_path}.") from failure
    workspace.save_game(findings.game)
    findings.flaps.save(workspace.flaps_path)
    shot, scene = findings.example
    calibration = findings.game.calibration
    reading = Reading(scene, calibration.bird.x, calibration.model)
    save_picture(workspace.picture_path, progress.illustrate(shot.image, reading))
    seconds = devices.clock.now() - began_s
    progress.say(f"Calibrated in {seconds:.0f} s. What it found is in {workspace.picture_path}.")
    return findings.game


def give_keyboard(devices: Devices, place: Box, progress: Progress) -> None:
    """A live view opens now, before the first key."""
    devices.focus.claim(place)
    progress.game_at(place, devices.focus.window_box() or place)


def hints_in(place: Box, size: tuple[int, int], options: Options) -> Hints:
    """The options' controls, for a box on the screen that is seen at `size`."""

    def local(action: Action) -> Action:
        if isinstance(action, str):
            return action
        if not place.holds(*action):
            raise UserError(
                f"The restart point {action[0]},{action[1]} is outside the game, which is at "
                f"{place}.\nGive the button's X,Y in screen pixels."
            )
        x, y = action[0] - place.left, action[1] - place.top
        return x * size[0] // place.width, y * size[1] // place.height

    return Hints(
        flap=None if options.key == CLICK else options.key,
        clicks=options.key == CLICK,
        restart=tuple(map(local, options.restart)),
        ask=point_at if options.interactive and not options.hidden else None,
    )
