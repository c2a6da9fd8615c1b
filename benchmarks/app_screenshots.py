"""Takes the screenshots in docs/images, with the shipped weights: python benchmarks/app_screenshots.py"""

import app_driver
from playwright.sync_api import Page

IMAGES = app_driver.CHECKOUT / "docs" / "images"


def save(page: Page, name: str, last: str) -> None:
    """The page from its top to the end of the element ``last``."""
    app_driver.settle(page)
    page.mouse.move(0, 0)
    bottom = page.locator(last).evaluate("element => element.getBoundingClientRect().bottom + scrollY")
    clip = {"x": 0, "y": 0, "width": page.viewport_size["width"], "height": bottom + 15}
    page.screenshot(path=IMAGES / f"{name}.png", clip=clip, full_page=True)
    print(IMAGES / f"{name}.png")


def main() -> None:
    faults: list[str] = []
    with app_driver.serve() as url, app_driver.chromium() as browser:
        page = app_driver.visit(browser, url, faults, viewport={"width": 1280, "height": 1500})
        save(page, "reading", "#reading")
        page.click("#tab-attention")
        page.check("#endings-only")
        save(page, "attention", "#attention")
        page.click("#tab-hints")
        page.click("#paper-way")
        save(page, "hints", "#hints")
    if faults:
        raise SystemExit(f"Faults in the browser: {faults}")


if __name__ == "__main__":
    main()
