"""The bot's commands, run on a stepped game."""

from contextlib import nullcontext, suppress

from control.rig import Devices
from display.overlay import illustrated
from records.pictures import load_picture, save_picture
from records.workspace import Workspace
from training.commands import Job
from training.desk import Desk, TimeUp
from training.options import Options
from training.progress import Progress


class Notes(Progress):
    """Keeps what it is told, and lets the game go on while the twin breeds."""

    def __init__(self, game=None):
        self._game = game
        self.lines, self.generations = [], []

    def stage(self, name, **bounds):
        if self._game and name.startswith(("Breeding", "Adapting")):
            self._game.sleep(5)
        self.lines.append(name)

    def say(self, text):
        self.lines.append(text)

    def generation(self, generation):
        self.generations.append(generation)

    def illustrate(self, frame, reading):
        return illustrated(frame, reading)

    def said(self, words):
        return any(words in line for line in self.lines)


def stepped_job(game, folder, *, check=lambda: None, region="all", **options):
    """`check` runs about ten times a second of the game's time, and before each press."""
    region = game.bounds() if region == "all" else region
    desk = Desk(Devices(game, game, game, game, check), region)
    options = {"home": folder and folder.parent, "folder": folder, "seed": 1, **options}
    return Job(Options(**options), Notes(game), lambda _: nullcontext(desk))


def until_score(game, score, seconds=240):
    """A `check` that stops the bot as Ctrl-C would."""
    until_s = game.now() + seconds

    def check():
        if game.state()["score"] >= score or game.now() > until_s:
            raise TimeUp

    return check


def disguise(folder):
    """Make the workspace one of a game that has the same colours and another layout."""
    for path in Workspace(folder).templates.glob("view-*.png"):
        save_picture(path, load_picture(path)[::-1])


def run(work):
    with suppress(TimeUp):
        work()
