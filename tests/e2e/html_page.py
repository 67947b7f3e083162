# SPDX-License-Identifier: MIT
"""An HTML report in the browser, worked as a user would."""
import json
import re
import time
from urllib.parse import parse_qsl

UNITS = {"s": 1e3, "ms": 1, "µs": 1e-3, "ns": 1e-6}
# Of a chart's canvas, from its top: the first thread's bar, and its outermost calls.
FIRST_BAR, FIRST_ROW, ROW = 44, 58, 17


def milliseconds(text):
    number, unit = re.search(r"([\d.]+) ?([mµn]?s\b)?", text).groups()
    return float(number) * UNITS[unit or "s"]


def data_of(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', path.read_text(),
                                re.DOTALL).group(1))


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, path, fragment=""):
        self.driver.get("about:blank")
        self.driver.get(f"{path.as_uri()}#{fragment}")
        return self

    def complaints(self):
        """Errors on the console, and requests for anything but the page itself."""
        events = [json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance")]
        urls = [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"]
        return [entry["message"] for entry in self.driver.get_log("browser")] + [
            url for url in urls if not re.match(r"file:.*\.html$|data:|about:|chrome", url)]

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def text(self, selector):
        return self.one(selector).text

    def wait_for(self, condition):
        """For what the page does a moment later, such as following Back."""
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def press(self, label):
        [button] = [each for each in self.driver.find_elements(
            "xpath", f'//*[self::button or self::summary][.="{label}"]') if each.is_displayed()]
        button.click()

    def keys(self, *keys):
        self.actions().send_keys(*keys).perform()

    def actions(self):
        from selenium.webdriver import ActionChains
        return ActionChains(self.driver, duration=0)

    def point(self, selector, share, y):
        """Actions that have moved the pointer to a share of the width, and y from the top."""
        box, actions = self.one(selector).rect, self.actions()
        actions.w3c_actions.pointer_action.move_to_location(
            round(box["x"] + share * box["width"]), round(box["y"] + y))
        return actions

    def tip(self, selector, share, y):
        self.point(selector, share, y).perform()
        return self.text("#tooltip")

    def drag(self, selector, start, end, y):
        width = self.one(selector).rect["width"]
        self.point(selector, start, y).click_and_hold().move_by_offset(
            round((end - start) * width), 0).release().perform()

    def rows(self, selector):
        """By first cell, each a dictionary by heading."""
        heads, *rows = self.driver.execute_script(
            "const {tHead, tBodies} = arguments[0]; return [...tHead.rows, ...tBodies[0].rows]"
            ".map((row) => [...row.cells].map((cell) => cell.textContent))", self.one(selector))
        return {row[0]: dict(zip(heads, row)) for row in rows}

    def choose_row(self, selector, name):
        self.all(f"{selector} tbody tr")[list(self.rows(selector)).index(name)].click()

    def pixels(self, selector):
        return self.driver.execute_script("return arguments[0].toDataURL()", self.one(selector))

    def colour(self, selector, share, y):
        """From a copy, as Chromium warns of a canvas that is read twice."""
        return bytes(self.driver.execute_script(
            "const [canvas, share, y] = arguments;"
            "const copy = new OffscreenCanvas(1, 1).getContext('2d');"
            "copy.drawImage(canvas, -Math.round(share * canvas.width), -y);"
            "return [...copy.getImageData(0, 0, 1, 1).data]",
            self.one(selector), share, y)[:3]).hex()

    @property
    def focused(self):
        return self.driver.switch_to.active_element

    @property
    def fragment(self):
        return dict(parse_qsl(self.driver.current_url.partition("#")[2]))
