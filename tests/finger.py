"""A finger on a touch screen in Chromium. The browser itself decides what each gesture means."""

TABLET = {"has_touch": True, "is_mobile": True}
GLIDED = "board => Promise.allSettled(board.getAnimations({subtree: true}).map(a => a.finished))"


def point(locator, down=0.5, across=0.5):
    """Returns the place on the screen that is these shares of the way through an element."""
    box = locator.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def card_at(board, card):
    """Returns a place on the card's top edge, which shows even when it is covered."""
    board.evaluate(GLIDED)
    return point(board.locator(f'[data-id="{card.code}"]'), down=0.11)


class Finger:
    def __init__(self, page):
        self.page, self._screen = page, page.context.new_cdp_session(page)

    def touch(self, kind, *places):
        points = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(places)]
        self._screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def tap(self, place, roll=0):
        """A fingertip may `roll` some pixels before it lifts."""
        self.touch("touchStart", place)
        if roll:
            self.touch("touchMove", (place[0] + roll, place[1]))
        self.touch("touchEnd")

    def drag(self, start, end, rest=0):
        """It may `rest` some milliseconds first. It slows at the end, so that nothing is flung."""
        self.touch("touchStart", start)
        self.page.wait_for_timeout(rest)
        for share in 0.3, 0.6, 0.9, 1:
            self.touch("touchMove", [a + share * (b - a) for a, b in zip(start, end, strict=True)])
        self.page.wait_for_timeout(100)
        self.touch("touchEnd")
