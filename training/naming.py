"""Finds the run that a name or some settings stand for. Other settings make another run."""

import zlib
from collections.abc import Iterator
from itertools import count

from records.errors import UserError
from records.method import Method
from records.run_folder import DEFAULT_RUN, RunFolder
from records.workspace import Workspace
from training.methods import FORECAST, INPUT_SETS, METHODS, Settings, changed, preset
from training.options import Options


def saved_run(workspace: Workspace, options: Options) -> RunFolder:
    name = next(iter(options.names), None)
    if options.settings.given:
        return choose_run(workspace, name, options.settings)[0]
    return _named_run(workspace, name or DEFAULT_RUN)


def run_to_train(
    workspace: Workspace, options: Options, *, live_only: bool
) -> tuple[RunFolder, Method]:
    name = next(iter(options.names), None)
    folder, method = choose_run(workspace, name, options.settings, live_only=live_only)
    if options.watch:  # A class should see it start from nothing, and only once.
        unused = next(each for each in _folders(workspace, "watched") if not each.files)
        return unused, method.model_copy(update={"thorough": False})
    return folder, method


def choose_run(
    workspace: Workspace, name: str | None, settings: Settings, *, live_only: bool = False
) -> tuple[RunFolder, Method]:
    """A `name` is that of a run to go on with, or else of a method."""
    if name is None or (name in METHODS and name not in workspace.runs()):
        base = preset(settings.method or name, live_only=live_only)
        label = base.name.removesuffix("-live")
    else:
        folder = _named_run(workspace, name)
        saved = folder.load_checkpoint(live_only) or folder.load_checkpoint(not live_only)
        base = (
            saved.method if saved and not folder.is_default else preset(None, live_only=live_only)
        )
        label = FORECAST.name if folder.is_default else name
    method = changed(base, settings)
    if method != base:
        label = "-".join([label, *_words(settings, base)])
    for folder in _folders(workspace, label):
        saved = folder.load_checkpoint(live_only)
        if saved is None or saved.method == method:
            break
    return folder, method


def _named_run(workspace: Workspace, name: str) -> RunFolder:
    runs, name = workspace.runs(), DEFAULT_RUN if name == FORECAST.name else name
    if name not in runs and name != DEFAULT_RUN:
        known = f"Its runs are {', '.join(runs)}." if runs else "Run train first."
        raise UserError(f"There is no run called {name!r} in {workspace.folder}.\n{known}")
    return workspace.run(name)


def _folders(workspace: Workspace, label: str) -> Iterator[RunFolder]:
    yield workspace.run(DEFAULT_RUN if label == FORECAST.name else label)
    yield from (workspace.run(f"{label}-{number}") for number in count(2))


def _words(settings: Settings, base: Method) -> Iterator[str]:
    for option in settings.given:
        value = getattr(settings, option)
        if option == "method" or changed(base, Settings(**{option: value})) == base:
            continue
        if option == "layers":
            yield "layers" + ("x".join(map(str, value)) or "0")
        elif option == "population":
            yield f"of{value}"
        elif option == "inputs" and len(value) == 1 and value[0] in INPUT_SETS:
            yield value[0]
        elif option in ("inputs", "rewards"):
            text = repr(sorted(value.items()) if option == "rewards" else value)
            yield f"{option}{zlib.crc32(text.encode()) % 1000:03}"
        else:
            yield "uncrossed" if value == "none" else value
