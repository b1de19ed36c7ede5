"""The game's window on X11. Answers are kept until the server reports a change."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from Xlib import X, error
from Xlib.protocol.event import ClientMessage

from desktop import x11
from desktop.window import GONE, Window, WindowFocus
from records.box import Box

Answer = TypeVar("Answer")

# Any window can be destroyed between two requests.
WINDOW_GONE = (error.BadWindow, error.BadDrawable, error.BadMatch)
# Window managers refuse an application's request for the focus, but not a pager's.
FROM_PAGER = 2
TITLE_PROPERTIES = ("_NET_WM_NAME", "WM_NAME")
LAYOUT_QUESTIONS = ("windows", "area")


class X11Focus(WindowFocus):
    """A window's handle is the application's own window, inside any window manager's frame."""

    def __init__(self) -> None:
        self._answers: dict[Hashable, Any] = {}
        self._keyboard_is_grabbed = False
        self._connect()

    def close(self) -> None:
        super().close()
        x11.disconnect(self._display)

    def obstacle(self, box: Box) -> str | None:
        question = "obstacle", box, self._game_titles
        return self._ask(question, lambda: WindowFocus.obstacle(self, box) or "", GONE) or None

    def windows(self) -> list[Window]:
        return self._ask("windows", self._list_windows, [])

    def _has_keyboard(self, window: Window) -> bool:
        has_focus = self._ask(("focus", window.handle), lambda: self._holds_focus(window), False)
        return has_focus and not self._keyboard_is_grabbed

    def _client_area(self, window: Window) -> Box | None:
        def measure() -> Box:
            client = self._resource(window)
            size, corner = client.get_geometry(), self._root.translate_coords(client, 0, 0)
            return self._without_shadow(client, Box(corner.x, corner.y, size.width, size.height))

        return self._ask("area", measure, None)

    def _title(self, window: Window) -> str:
        def read() -> str:
            client = self._resource(window)
            name = next(filter(None, (self._property(client, p) for p in TITLE_PROPERTIES)), "")
            return name.decode(errors="replace") if isinstance(name, bytes) else str(name)

        return self._ask("title", read, "")

    def _activate(self, window: Window) -> None:
        with x11.server_errors():
            self._watch(window)
            # No event tells of a grab that began earlier, but a second grab is refused.
            grab = self._root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
            self._display.ungrab_keyboard(X.CurrentTime)
            self._keyboard_is_grabbed = grab == X.AlreadyGrabbed
            client = self._resource(window)
            if self._root.get_attributes().all_event_masks & X.SubstructureRedirectMask:
                request = ClientMessage(
                    window=client,
                    client_type=self._display.get_atom("_NET_ACTIVE_WINDOW"),
                    data=(32, [FROM_PAGER, X.CurrentTime, 0, 0, 0]),
                )
                self._root.send_event(request, event_mask=X.SubstructureRedirectMask)
            else:  # There is no window manager.
                client.configure(stack_mode=X.Above)
                client.set_input_focus(X.RevertToParent, X.CurrentTime)
            self._display.sync()
        self._answers = {}

    def _connect(self) -> None:
        self._display = x11.connect()
        # Requests without a reply fail only when their window is gone, which `windows` shows.
        self._display.set_error_handler(lambda *_: None)
        self._root = self._display.screen().root
        self._root.change_attributes(event_mask=X.SubstructureNotifyMask)
        if self._claimed:
            self._watch(self._claimed)
        self._answers = {}

    def _watch(self, window: Window) -> None:
        changes = X.FocusChangeMask | X.StructureNotifyMask | X.PropertyChangeMask
        self._resource(window).change_attributes(event_mask=changes)

    def _ask(self, question: Hashable, find: Callable[[], Answer], if_gone: Answer) -> Answer:
        try:
            with x11.server_errors():
                while self._display.pending_events():
                    self._notice(self._display.next_event())
                # A change noticed inside `find` replaces the answers, so a stale one is not kept.
                answers = self._answers
                if question not in answers:
                    answers[question] = find()
        except WINDOW_GONE:
            return if_gone
        except KeyboardInterrupt:
            # An interrupted Xlib connection hangs on its next use.
            x11.disconnect(self._display)
            self._connect()
            raise
        return cast(Answer, answers[question])

    def _notice(self, event: Any) -> None:
        if event.type == X.PropertyNotify:  # Browsers set a property on every key press.
            if event.atom in map(self._display.get_atom, TITLE_PROPERTIES):
                self._answers = {q: a for q, a in self._answers.items() if q in LAYOUT_QUESTIONS}
            return
        self._answers = {}
        is_focus_change = event.type in (X.FocusIn, X.FocusOut)
        if is_focus_change and self._claimed and event.window.id == self._claimed.handle:
            # A lock screen or a menu grabs the keyboard and leaves the focus where it was.
            self._keyboard_is_grabbed = event.mode in (X.NotifyGrab, X.NotifyWhileGrabbed)

    def _holds_focus(self, window: Window) -> bool:
        focus = self._display.get_input_focus().focus
        while not isinstance(focus, int):  # "None" and "under the pointer" are plain numbers.
            if focus.id == window.handle:
                return True
            focus = focus.query_tree().parent
        return False

    def _list_windows(self) -> list[Window]:
        windows = []
        for frame in reversed(self._root.query_tree().children):
            try:
                state = frame.get_attributes()
                if state.map_state != X.IsViewable or state.win_class == X.InputOnly:
                    continue
                client = self._client_in(frame) or frame
                place = frame.get_geometry()
                borders = 2 * place.border_width
                outline = Box(place.x, place.y, place.width + borders, place.height + borders)
                [process_id, *_] = self._property(client, "_NET_WM_PID") or [None]
                windows.append(Window(client.id, self._without_shadow(client, outline), process_id))
            except WINDOW_GONE:
                continue
        return windows

    def _client_in(self, frame: Any) -> Any:
        level = [frame]
        while level:
            for window in level:
                if self._property(window, "WM_STATE"):
                    return window
            level = [child for window in level for child in window.query_tree().children]
        return None

    def _without_shadow(self, client: Any, box: Box) -> Box:
        """A window that draws its own frame includes a transparent margin."""
        left, right, top, bottom = self._property(client, "_GTK_FRAME_EXTENTS") or (0, 0, 0, 0)
        width, height = box.width - left - right, box.height - top - bottom
        return Box(box.left + left, box.top + top, width, height)

    def _property(self, window: Any, name: str) -> Any:
        reply = window.get_property(self._display.get_atom(name), X.AnyPropertyType, 0, 1024)
        return reply.value if reply else None

    def _resource(self, window: Window) -> Any:
        return self._display.create_resource_object("window", window.handle)
