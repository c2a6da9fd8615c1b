from urllib.parse import urlsplit

import httpx
import pytest


def test_a_link_restores_the_view_for_its_holder_alone(visitor, newcomer, server):
    visitor.enter("كتب سري لا يراه غيري")
    visitor.click('#marked [data-word="0"]')
    visitor.click("#readings [aria-pressed=false] >> nth=0")
    visitor.click("#explain")
    visitor.select("#model", "d3")
    visitor.select("#compare", "unhinted")
    visitor.click("#endings-only")
    link = visitor.link()
    assert urlsplit(link)[2:4] == ("/", "") and urlsplit(link).fragment.startswith("v=1&")

    assert "سري" not in str(httpx.get(f"{server.url}config", timeout=120).json())
    other = newcomer(link)
    assert other["#attention"].is_visible()
    assert other.text("#attention") == visitor.text("#attention")
    assert (
        other.page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])") == '[{},{},""]'
    )


@pytest.mark.parametrize(
    ("spoil", "message"),
    [(lambda link: link[:-20], "damaged"), (lambda link: link.replace("v=1", "v=2"), "another version")],
)
def test_a_spoiled_link_says_so(visitor, spoil, message):
    visitor.open(spoil(visitor.link()))
    assert message in visitor.problem
    assert visitor.text("#marked")
