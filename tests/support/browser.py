"""browser.py [GECKODRIVER] starts headless Chromium, or with that driver Firefox, and evaluates
each line of standard input."""

import os
import shutil
import sys
from urllib.parse import urlsplit

from proxy import Proxy
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.wait import WebDriverWait

is_firefox = len(sys.argv) > 1


def open_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "headless", "use-angle=swiftshader", "enable-unsafe-swiftshader",  # WebGL without a GPU
        "disable-accelerated-2d-canvas", "disable-gpu-compositing",  # which are slow on that
        "disable-quic", "disable-background-networking",
        "disable-component-update", "disable-sync", "disable-dev-shm-usage", "window-size=1150,900",
        "host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
    ):  # fmt: skip
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    return webdriver.Chrome(service=service, options=options)


def open_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    for flag in ("--headless", "--width=1150", "--height=900"):
        options.add_argument(flag)
    options.set_preference("layout.css.devPixelsPerPx", "1.5")
    options.set_preference("network.dns.disabled", True)  # so that it calls nobody
    service = webdriver.firefox.service.Service(sys.argv[1], log_path=os.devnull)
    return webdriver.Firefox(service=service, options=options)


def actions():
    return webdriver.ActionChains(page, duration=0)


def find(selector):
    return page.find_elements("css selector", selector)


def button(label):
    return next(found for found in find(".buttons button") if found.text == label)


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
    builder = ActionBuilder(page, duration=0)
    for number, pixels in enumerate(zip(*moves, strict=True)):
        finger = builder.add_pointer_input("touch", f"finger {number}")
        for k, pixel in enumerate(pixels):
            x, y = css_pixel(*pixel)
            finger.create_pointer_move(duration=0, x=x, y=y, origin="viewport")
            if k == 0:
                finger.create_pointer_down(button=0)
        finger.create_pointer_up(0)
    builder.perform()


def become_phone():
    if is_firefox:
        page.set_window_size(500, 900)
    else:
        screen = {"width": 420, "height": 900, "deviceScaleFactor": 3, "mobile": True}
        page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        page.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
    wait_for(lambda: page.execute_script("return view.clientWidth == innerWidth") and is_drawn())


def is_drawn():
    return page.execute_script(
        "return view.width == Math.floor(view.clientWidth * Math.min(devicePixelRatio, 2))"
    )


def scrub(share):
    """Clicks on the timeline, at this share of its length."""
    track = find("#track")[0]
    offset = round((share - 0.5) * track.size["width"])
    actions().move_to_element_with_offset(track, offset, 0).click().perform()


def open_through_proxy():
    global proxy
    url = page.current_url
    port = urlsplit(url).port
    proxy = Proxy(port)
    page.get(url.replace(f":{port}/", f":{proxy.server_address[1]}/"))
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


def ink_of(channel):
    """How many pixels' worth of a primary colour lie on the view, partly covered ones included."""
    return page.execute_script(
        """const bytes = view.getContext("2d").getImageData(0, 0, view.width, view.height).data;
        let sum = 0;
        for (let k = 0; k < bytes.length; k += 4) {
          sum += Math.max(bytes[k + arguments[0]] - bytes[k + (arguments[0] + 1) % 3], 0);
        }
        return sum / 255;""",
        "rgb".index(channel),
    )


def visit(url):
    page.get(url)
    WebDriverWait(page, 50).until(lambda _: find("#robots button"))
    wait_for(is_drawn)


with open_firefox() if is_firefox else open_chromium() as page:
    for count, line in enumerate(sys.stdin, 1):
        print(f"{eval(line)} [done {count}]", flush=True)
