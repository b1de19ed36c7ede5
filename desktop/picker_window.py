"""The picker's window, run as a program: `picker_window.py box|point PROMPT`.

It reads a picture in NumPy's format from standard input, and prints the choice, or nothing if the
user cancels.
"""

import io
import sys

import cv2
import numpy as np
from cv2.typing import MatLike

TITLE = "Flapbot"
ESCAPE = 27
BANNER_PX = 44
MARGIN_PX = 40
SMALLEST_BOX_PX = 16
FONT, FONT_SCALE = cv2.FONT_HERSHEY_SIMPLEX, 0.7
INK, PAPER, HIGHLIGHT = (255, 255, 255), (48, 32, 24), (40, 200, 255)


class Chooser:
    def __init__(self, picture: MatLike, prompt: str) -> None:
        self.picture, self.prompt = picture, prompt
        self.height, self.width = picture.shape[:2]
        self.prompt_width = cv2.getTextSize(prompt, FONT, FONT_SCALE, 1)[0][0] + BANNER_PX
        self.answer: tuple[int, ...] | None = None
        self.needs_drawing = True

    def with_prompt(self, canvas: MatLike) -> MatLike:
        left = (canvas.shape[1] - self.prompt_width) // 2
        cv2.rectangle(canvas, (left, 0, self.prompt_width, BANNER_PX), PAPER, cv2.FILLED)
        start = left + BANNER_PX // 2, BANNER_PX * 2 // 3
        return cv2.putText(canvas, self.prompt, start, FONT, FONT_SCALE, INK, 1, cv2.LINE_AA)


class PointChooser(Chooser):
    def open(self) -> None:
        cv2.namedWindow(TITLE, cv2.WINDOW_AUTOSIZE | cv2.WINDOW_GUI_NORMAL)
        # Opened in the middle, it would grow off the screen and be moved back.
        cv2.moveWindow(TITLE, MARGIN_PX, MARGIN_PX)

    def draw(self) -> MatLike:
        spare = max(self.prompt_width - self.width, 0)
        return self.with_prompt(
            cv2.copyMakeBorder(
                self.picture, BANNER_PX, 0, 0, spare, cv2.BORDER_CONSTANT, value=PAPER
            )
        )

    def on_mouse(self, event: int, x: int, y: int, *_: object) -> None:
        y -= BANNER_PX
        if event == cv2.EVENT_LBUTTONUP and 0 <= x < self.width and 0 <= y < self.height:
            self.answer = x, y


class BoxChooser(Chooser):
    anchor: tuple[int, int] | None = None
    box = (0, 0, 0, 0)

    def open(self) -> None:
        cv2.namedWindow(TITLE, cv2.WINDOW_NORMAL | cv2.WINDOW_FREERATIO | cv2.WINDOW_GUI_NORMAL)
        cv2.resizeWindow(TITLE, self.width, self.height)  # For want of a window manager.
        cv2.setWindowProperty(TITLE, cv2.WND_PROP_FULLSCREEN, cv2.WINDOW_FULLSCREEN)

    def draw(self) -> MatLike:
        canvas = cv2.convertScaleAbs(self.picture, alpha=0.6)
        if self.anchor is None:
            return self.with_prompt(canvas)
        left, top, width, height = self.box
        inside = slice(top, top + height), slice(left, left + width)
        canvas[inside] = self.picture[inside]
        return cv2.rectangle(canvas, self.box, HIGHLIGHT, 2)

    def on_mouse(self, event: int, x: int, y: int, *_: object) -> None:
        x, y = min(max(x, 0), self.width), min(max(y, 0), self.height)
        if event == cv2.EVENT_LBUTTONDOWN:
            self.anchor = x, y
        if self.anchor is None:
            return
        (left, right), (top, bottom) = sorted((self.anchor[0], x)), sorted((self.anchor[1], y))
        self.box = left, top, right - left, bottom - top
        self.needs_drawing = True
        if event == cv2.EVENT_LBUTTONUP:
            self.anchor = None
            if min(self.box[2:]) >= SMALLEST_BOX_PX:  # Anything less is a stray click.
                self.answer = self.box


def main(kind: str, prompt: str) -> None:
    picture = np.ascontiguousarray(np.load(io.BytesIO(sys.stdin.buffer.read()))[:, :, :3])
    chooser = BoxChooser(picture, prompt) if kind == "box" else PointChooser(picture, prompt)
    chooser.open()
    cv2.setMouseCallback(TITLE, chooser.on_mouse)
    while chooser.answer is None:
        if chooser.needs_drawing:
            chooser.needs_drawing = False
            cv2.imshow(TITLE, chooser.draw())
        if cv2.waitKey(15) == ESCAPE or cv2.getWindowProperty(TITLE, cv2.WND_PROP_VISIBLE) < 1:
            return
    print(*chooser.answer)


if __name__ == "__main__":
    main(*sys.argv[1:])
