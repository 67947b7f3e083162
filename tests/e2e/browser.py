# SPDX-License-Identifier: MIT
"""A headless Chromium that has no network."""
import os
import shutil

import pytest

NEEDS_BROWSER = pytest.mark.needs("chromium", "chromedriver")


def open_browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "disable-dev-shm-usage", "disable-smooth-scrolling", "window-size=1400,1000",
                 "host-resolver-rules=MAP * ~NOTFOUND", "remote-debugging-pipe"):
        options.add_argument(f"--{flag}")
    # Chromium's sandbox refuses to start for root.
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "INFO", "performance": "ALL"})

    class Service(webdriver.chrome.service.Service):
        """A bare system cannot resolve localhost; hence also the pipe to the browser."""

        @property
        def service_url(self):
            return f"http://127.0.0.1:{self.port}"

        def is_connectable(self):
            return webdriver.common.utils.is_connectable(self.port, "127.0.0.1")

    return webdriver.Chrome(options=options, service=Service(shutil.which("chromedriver")))
