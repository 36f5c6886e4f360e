"""Opens the pages of `lod` and `compare` in a headless Chromium, and works their wipes with a mouse.

    browser.py PATCHLIGHT BROWSER

The browser is driven over a pipe, by the DevTools protocol. It opens only the files written here,
and can resolve no host.
"""

import base64
import json
import os
import signal
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from typing import Any

Color = tuple[int, ...]

HANG_SECONDS = 120
PNG_SIGNATURE_SIZE = 8
RED, BLUE = (255, 0, 0), (0, 0, 255)
SKY = "Sky\n2\nimage 16 12\nlet red 1\nsky (red) 0 (1-red)\nobject view camera\nat 0 -5 0\n"
CARD = "Card\n1\nimage 16 12\nsky 1 1 1\nobject card quad\nsize 9\ncolor 1 0 0\nobject view camera\nat 0 0 2\n"
SETTLE = """Promise.all([...document.images].filter(image => !image.hidden).map(image => image.decode()))
    .then(() => new Promise(requestAnimationFrame))"""


def expect(actual: object, expected: object, what: str) -> None:
    if actual != expected:
        sys.exit(f"browser.py: {what}: expected {expected!r}, but found {actual!r}")


class Browser:
    def __init__(self, program: str, folder: Path) -> None:
        its_input, requests = os.pipe()
        replies, its_output = os.pipe()

        def hand_over_pipes() -> None:
            os.dup2(os.dup(its_input), 3)  # a copy, since onto itself it would close at the start
            os.dup2(its_output, 4)

        # The sandbox cannot start as root, nor in most containers.
        self.process = subprocess.Popen(
            [program, "--headless", "--remote-debugging-pipe", "--no-sandbox", "--disable-gpu",
             "--disable-dev-shm-usage", "--disable-background-networking", "--no-proxy-server",
             "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1000,1400",
             f"--user-data-dir={folder / 'profile'}"],
            close_fds=False, preexec_fn=hand_over_pipes, stderr=subprocess.DEVNULL)
        for descriptor in its_input, its_output:
            os.close(descriptor)
        self.requests, self.replies, self.unread = requests, replies, b""
        self.events: list[Any] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Network":
            self.call(f"{domain}.enable")

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            more = os.read(self.replies, 1 << 16)
            expect(bool(more), True, "the browser is running")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method: str, **parameters: object) -> Any:
        request = {"id": 1, "method": method, "params": parameters, **self.session}
        os.write(self.requests, json.dumps(request).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            pass
        expect(reply.get("error"), None, method)
        return reply["result"]

    def evaluate(self, expression: str) -> Any:
        result = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        expect(result.get("exceptionDetails"), None, expression)
        return result["result"].get("value")

    def heard(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, page: Path) -> None:
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.heard("Page.loadEventFired"):
            self.receive()
        self.evaluate(SETTLE)

    def check_quiet(self) -> None:
        expect(self.heard("Runtime.exceptionThrown"), [], "errors in the page's script")
        for request in self.heard("Network.requestWillBeSent"):
            expect(request["request"]["url"].split(":")[0] in ("file", "data"), True, request["request"]["url"])

    def place(self, selector: str, share: float) -> tuple[float, float]:
        """In the window, that far across the element, which is scrolled into view."""
        box = self.evaluate(f"""(element => (element.scrollIntoView({{block: 'center'}}),
            element.getBoundingClientRect().toJSON()))(document.querySelector({json.dumps(selector)}))""")
        return box["x"] + share * box["width"], box["y"] + box["height"] / 2

    def drag(self, selector: str, start: float = 0.5, end: float = 0.5) -> None:
        steps = ("mousePressed", start, 1), ("mouseMoved", end, 1), ("mouseReleased", end, 0)
        for kind, share, buttons in steps:
            x, y = self.place(selector, share)
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", buttons=buttons, clickCount=1)
        self.evaluate(SETTLE)

    def shown_at(self, share: float) -> Color:
        """The colour on the screen, that far across the picture."""
        x, y = self.place("#stage", share)
        clip = {"x": round(x), "y": round(y + self.evaluate("scrollY")), "width": 1, "height": 1, "scale": 1}
        png = base64.b64decode(self.call("Page.captureScreenshot", clip=clip)["data"])
        packed, start = b"", PNG_SIGNATURE_SIZE
        while start < len(png):
            size, kind = struct.unpack_from(">I4s", png, start)
            packed += png[start + 8 : start + 8 + size] if kind == b"IDAT" else b""
            start += size + 12
        return tuple(zlib.decompress(packed)[1:4])  # no filter alters a lone pixel

    def names(self) -> Any:
        return self.evaluate("['left-name', 'right-name'].map(id => document.getElementById(id).textContent)")


def check_wipe(browser: Browser, left: Color, right: Color) -> None:
    expect([browser.shown_at(0.4), browser.shown_at(0.6)], [left, right], "the sides at first")
    browser.drag("#stage", 0.5, 0.8)
    expect([browser.shown_at(0.75), browser.shown_at(0.85)], [left, right], "after a drag on the picture")
    browser.drag("#wipe", 0.8, 0.2)
    expect([browser.shown_at(0.1), browser.shown_at(0.3)], [left, right], "after a drag on the slider")
    browser.drag("#heat")
    expect(browser.names()[1], "its error", "the right side under the heat map")
    expect([browser.shown_at(0.1), browser.shown_at(0.6) in (left, right)], [left, False], "the heat map")


def check_compare(browser: Browser, folder: Path) -> None:
    browser.open(folder / "report #1/index.html")
    expect(browser.names(), ["<b>&1.png", "reference"], "the names, which stay text")
    check_wipe(browser, RED, BLUE)
    browser.drag("tr[data-view='1']")
    expect(browser.names()[0], "<b>&2.png", "after a click on a row")
    browser.check_quiet()


def check_lod(browser: Browser, folder: Path) -> None:
    browser.open(folder / "lod/index.html")
    browser.drag("svg [data-view='1'] circle")
    expect(browser.names(), ["twopass draft", "ground truth"], "after a click on the plot")
    check_wipe(browser, RED, BLUE)
    browser.drag("figure[data-view='0']")
    expect(browser.names(), ["wire", "its error"], "after a click on a heat map")
    browser.check_quiet()


def write_pages(program: str, folder: Path) -> None:
    def run(status: int, *arguments: str) -> None:
        result = subprocess.run([program, *arguments, "--quiet"], cwd=folder, capture_output=True, text=True, check=False)
        expect(result.returncode, status, result.stderr)

    (folder / "sky.movie").write_text(SKY)
    (folder / "card.movie").write_text(CARD)
    run(0, "render", "sky.movie", "--quality=draft", "-o", "red/<b>&#.png")
    run(0, "render", "sky.movie", "--quality=draft", "-o", "blue/<b>&#.png", "--set", "red=0")
    run(1, "compare", "red", "blue", "--report", "report #1")
    run(0, "lod", "card.movie", "-o", "lod", "--try=wire", "--try=draft", "--reference", "blue/<b>&1.png")


def main() -> None:
    signal.signal(signal.SIGALRM, lambda number, frame: sys.exit("browser.py: the browser hangs"))
    signal.alarm(HANG_SECONDS)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        write_pages(os.path.abspath(sys.argv[1]), Path(name))
        browser = Browser(sys.argv[2], Path(name))
        try:
            check_compare(browser, Path(name))
            check_lod(browser, Path(name))
        finally:
            os.close(browser.requests)  # which ends it
            browser.process.wait()
    print("passed tests/system/browser.py")


if __name__ == "__main__":
    main()
