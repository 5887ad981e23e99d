"""The parts of a page that tests look for, and the hands that work them."""

from urllib.parse import parse_qsl, urlsplit

PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}


def tool(page, name):
    return page.locator(".hl-toolbar").get_by_role("button", name=name)


def onward(page):
    return page.get_by_test_id("stPageLink").get_by_text("Next")


def slider(page, key):
    return page.locator(f"input[type=range][name={key}]")


def typed(page, key):
    return page.locator(f".hl-control:has(input[name={key}]) input[type=text]")


def sentence(page):
    return page.locator(".hl-sentence").last


def query(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def point(control, along):
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return box["x"] + along * box["width"], box["y"] + box["height"] / 2


def hold(page, control, *positions):
    page.mouse.move(*point(control, positions[0]))
    page.mouse.down()
    for along in positions[1:]:
        page.mouse.move(*point(control, along), steps=4)


def touch(page, first, *others):
    """Put a finger down and move it. Returns the function that lifts it."""
    session = page.context.new_cdp_session(page)

    def send(kind, *points):
        fingers = [{"x": x, "y": y} for x, y in points]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    send("touchStart", first)
    for each in others:
        send("touchMove", each)
    return lambda: send("touchEnd")


def hold_back(page, pattern):
    """Keep requests from the server. Returns the function that lets them through."""
    held = []
    page.route(pattern, lambda route: held.append(route))

    def release():
        while not held:
            page.wait_for_timeout(20)
        with page.expect_request_finished(lambda request: request == held[-1].request):
            page.route(pattern, lambda route: route.continue_())
            for route in held:
                route.continue_()

    return release


def curve_ends(page, name):
    """Where each line of that name ends in the first chart, ghosts first."""
    return page.locator(".hl-plot").first.evaluate(
        "(plot, name) => plot.data.filter(t => t.name == name).map(t => t.y.at(-1))", name
    )
