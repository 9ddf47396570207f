"""What the browser tests drive a page with."""

from playwright.sync_api import expect


class Line:
    """Holds each of a page's actions until the test lets it through: a latency of any length."""

    def __init__(self, page):
        self._page, self.held = page, []
        page.route("**/*", self._hold)

    def _hold(self, route):
        self.held.append(route) if route.request.method == "POST" else route.continue_()

    def next(self):
        for _ in range(3000):
            if self.held:
                return self.held.pop(0)
            self._page.wait_for_timeout(10)
        raise AssertionError("the page sent nothing")

    def lose_reply(self):
        (route := self.next()).fetch()
        route.abort()

    def open(self):
        self._page.unroute("**/*")


def saved(page):
    expect(page.locator("[aria-busy], [data-waiting], .unsaved")).to_have_count(0)


def button(row, name):
    return row.get_by_role("button", name=name, exact=True)


def centre(control):
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
