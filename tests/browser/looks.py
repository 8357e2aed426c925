from axe_playwright_python.sync_playwright import Axe

LOOKS = {"light": {"width": 1400, "height": 900}, "dark": {"width": 390, "height": 800}}
# Swagger UI fades from one theme to the other.
COLOURS_SETTLED = """async () => {
    do await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    while (document.getAnimations().some((each) => each instanceof CSSTransition));
}"""

AXE_OPTIONS = {
    "resultTypes": ["violations"],
    "selectors": False,
    # Preloading would fetch the style sheets again, which the CSP forbids.
    "preload": False,
    # It is slow, and what it finds is never serious.
    "rules": {"region": {"enabled": False}},
}


def assert_looks_right(page):
    """Light and wide, then dark at a phone's width: axe, and no sideways scrolling."""
    for scheme, size in LOOKS.items():
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(size)
        page.evaluate(COLOURS_SETTLED)
        found = Axe().run(page, options=AXE_OPTIONS).response
        serious = [
            (scheme, violation["id"], node["html"][:150])
            for violation in found["violations"]
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"][:3]
        ]
        assert serious == []
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], scheme
