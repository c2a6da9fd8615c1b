"""A figure saved as HTML, opened in a browser with no network."""

from dataclasses import replace

from benchmarks import app_driver
from diacviz import figures
from diacviz.evaluation import load_benchmark
from diacviz.figures.typography import shortened
from diacviz.script import strip_marks

MARKUP = ["<img src=x onerror=alert(1)>", "$\\x$ ${1+1}", "</script>'--> {{x}}", "=1+1"]
DIRECTION_MARKS = "\u202b\u202c"


def test_the_page_draws_offline_from_right_to_left_and_keeps_text_as_text(browser, d2, tmp_path):
    analysis, path = d2.analyze("قال من قال من"), tmp_path / "figure.html"
    attention = figures.attention(analysis)
    charts = [
        attention,
        replace(attention, columns=MARKUP, sentence=" ".join(MARKUP) + " \0\x1b 😀 مرحبا", model=MARKUP[0]),
        figures.attention(d2.analyze("")),
        figures.letter_occlusion(d2, analysis, 4),
        figures.hint_curves(load_benchmark("d2").curves, "own", rate=40),
    ]
    figures.save(charts, path)

    with browser.new_context(offline=True, viewport={"width": 1200, "height": 3000}) as context:
        page, problems = context.new_page(), []
        page.set_default_timeout(app_driver.PATIENCE_SECONDS * 1000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: problems.append(dialog.message))
        page.on("request", lambda request: request.url.startswith("http") and problems.append(request.url))
        page.goto(path.as_uri())
        page.locator(".plot").nth(3).locator(".trace").first.wait_for(state="attached")
        words, markup = (page.locator(".plot").nth(index).locator(".xtick text") for index in (0, 1))
        shown = sorted(
            (-word.bounding_box()["x"], word.text_content().strip(DIRECTION_MARKS)) for word in words.all()
        )
        assert [strip_marks(text) for _, text in shown] == ["قال", "من", "قال", "من"]
        assert [text.strip(DIRECTION_MARKS) for text in markup.all_text_contents()] == list(
            map(shortened, MARKUP)
        )
        assert MARKUP[2] in page.locator(".sentence").nth(1).text_content()
        assert (page.locator("img").count(), problems) == (0, [])
