"""browser.py URL opens the page in headless Chromium, and evaluates each line of standard input."""

import os
import shutil
import sys

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

options = webdriver.ChromeOptions()
options.binary_location = shutil.which("chromium")
for flag in (
    "headless", "disable-gpu", "disable-quic", "disable-background-networking",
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


with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as page:
    page.get(sys.argv[1])
    WebDriverWait(page, 50).until(lambda _: find("#robots button"))
    for number, line in enumerate(sys.stdin, 1):
        print(f"{eval(line)} [done {number}]", flush=True)
