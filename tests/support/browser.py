"""browser.py URL opens the page in headless Chromium, and evaluates each line of standard input."""

import os
import shutil
import sys
from urllib.parse import urlsplit

from proxy import Proxy
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

options = webdriver.ChromeOptions()
options.binary_location = shutil.which("chromium")
for flag in (
    "headless", "use-angle=swiftshader", "enable-unsafe-swiftshader",  # WebGL without a GPU
    "disable-quic", "disable-background-networking",
    "disable-component-update", "disable-sync", "disable-dev-shm-usage", "window-size=1150,900",
    "host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
):  # fmt: skip
    options.add_argument(f"--{flag}")
if os.geteuid() == 0:
    options.add_argument("--no-sandbox")


def actions():
    return webdriver.ActionChains(page, duration=0)


def find(selector):
    return page.find_elements("css selector", selector)


def button(label):
    return next(found for found in find("#buttons button") if found.text == label)


def click_view(which):
    chain = actions().move_to_element(find("#view")[0])
    chain.w3c_actions.pointer_action.pointer_down(button=which).pointer_up(button=which)
    chain.perform()


def drag_view(across, down):
    view = find("#view")[0]
    held = actions().move_to_element(view).click_and_hold()
    held.move_by_offset(across, down).release().perform()


def css_pixel(x, y):
    scale = page.execute_script("return view.clientWidth / view.width")
    return round(scale * x), round(scale * y)


def pointer_at(x, y):
    """At a pixel of the view's canvas."""
    chain = actions()
    chain.w3c_actions.pointer_action.move_to_location(*css_pixel(x, y))
    chain.w3c_actions.key_action.pause()
    return chain


def click_pixel(x, y):
    pointer_at(x, y).click().perform()


def touch(*moves):
    """Each move has a pixel for each finger."""
    for k, fingers in enumerate([*moves, []]):
        points = [
            dict(zip("xy", css_pixel(*at), strict=True), id=n) for n, at in enumerate(fingers)
        ]
        kind = "touchEnd" if not fingers else "touchMove" if k else "touchStart"
        page.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def become_phone():
    screen = {"width": 420, "height": 900, "deviceScaleFactor": 3, "mobile": True}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    page.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
    wait_for(lambda: page.execute_script("return view.width") == 840)


def open_through_proxy():
    global proxy
    port = urlsplit(sys.argv[1]).port
    proxy = Proxy(port)
    page.get(sys.argv[1].replace(f":{port}/", f":{proxy.server_address[1]}/"))
    wait_for(lambda: find("#robots button"))


def text(selector):
    return page.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent).join('|')",
        selector,
    )


def fact(name):
    """What the inspector says of the selected object."""
    cells = text(".fact, .value").split("|")
    return dict(zip(cells[::2], cells[1::2], strict=False)).get(name, "")


def number(name):
    return float(fact(name).split()[0])


def place_of(channel):
    return wait_for(lambda: (found := patch(channel))[0] and found[1:])


def wait_for(condition):
    return WebDriverWait(page, 30, 0.05).until(lambda _: condition())


def patch(channel):
    """The count and the middle of the view's pixels that are of one primary colour."""
    return page.execute_script(
        """const {width, height} = view, own = arguments[0];
        const bytes = view.getContext("2d").getImageData(0, 0, width, height).data;
        let [count, x, y] = [0, 0, 0];
        for (let k = 0; k < width * height; ++k) {
          const others = Math.max(bytes[4 * k + (own + 1) % 3], bytes[4 * k + (own + 2) % 3]);
          if (bytes[4 * k + own] < others + 90) continue;
          [count, x, y] = [count + 1, x + k % width, y + Math.floor(k / width)];
        }
        return [count, x / (count || 1), y / (count || 1)];""",
        "rgb".index(channel),
    )


with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as page:
    page.get(sys.argv[1])
    WebDriverWait(page, 50).until(lambda _: find("#robots button"))
    wait_for(lambda: page.execute_script("return view.width == view.clientWidth"))  # it is drawn
    for count, line in enumerate(sys.stdin, 1):
        print(f"{eval(line)} [done {count}]", flush=True)
