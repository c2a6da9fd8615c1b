"""Takes the screenshots in docs/images, with the shipped weights: python benchmarks/app_screenshots.py"""

from io import BytesIO

import app_driver
from PIL import Image
from playwright.sync_api import Page

IMAGES = app_driver.CHECKOUT / "docs" / "images"


def save(page: Page, name: str, last: str) -> None:
    """The page from its top to the end of the element ``last``."""
    app_driver.settle(page)
    page.mouse.move(0, 0)
    bottom = page.locator(last).evaluate("element => element.getBoundingClientRect().bottom + scrollY")
    clip = {"x": 0, "y": 0, "width": page.viewport_size["width"], "height": bottom + 15}
    image = Image.open(BytesIO(page.screenshot(clip=clip, full_page=True))).convert("RGB")
    # A palette makes the file a third of the size.
    image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(IMAGES / f"{name}.png", optimize=True)
    print(IMAGES / f"{name}.png")


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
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
