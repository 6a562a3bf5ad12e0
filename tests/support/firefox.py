"""The system's Firefox, over its own Marionette protocol: Playwright needs a patched build."""

import itertools
import json
import os
import signal
import socket
from contextlib import contextmanager

from support.processes import free_port, wait_for
from support.system import need_program

RIGHT_ARROW, ENTER = "\ue014", "\ue007"
# Fewer processes, and nothing prepared for tabs that will never be opened.
_PREFERENCES = {
    "browser.newtab.preload": False,
    "browser.newtabpage.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.webextensions.remote": False,
    "fission.autostart": False,
    "media.rdd-process.enabled": False,
    "network.process.enabled": False,
    "ui.prefersReducedMotion": 1,
}


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.call("NewSession", timeouts={"implicit": 60_000})

    def _receive(self):
        digits = itertools.takewhile(bytes.isdigit, iter(lambda: self._stream.read(1), b""))
        return json.loads(self._stream.read(int(b"".join(digits))))

    def call(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result.get("value") if isinstance(result, dict) else result

    def find(self, selector):
        """Waits for it to appear."""
        (element,) = self.call("FindElement", using="css selector", value=selector).values()
        return element

    def goto(self, url):
        self.call("Navigate", url=url)

    def click(self, selector):
        self.call("ElementClick", id=self.find(selector))

    def type(self, selector, text):
        self.call("ElementSendKeys", id=self.find(selector), text=str(text))

    def wait_for_text(self, selector, text):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        wait_for(lambda: text in self.call("ExecuteScript", script=script, args=[selector]))


@contextmanager
def firefox(workplace):
    program = need_program("firefox-esr", "firefox")
    port, profile = free_port(), workplace.path / "profile"
    preferences = (_PREFERENCES | {"marionette.port": port}).items()
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences)
    workplace.write("profile/user.js", "\n".join(lines))
    options = "--headless", "--marionette", "--no-remote", "--profile", profile
    process = workplace.start(*options, command=[program], env={"HOME": str(profile)})
    wait_for(lambda: "Listening on port" in process.printed())
    with socket.create_connection(("127.0.0.1", port)) as link, link.makefile("rwb") as stream:
        try:
            yield Firefox(stream)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
