"""The shipped nginx configuration, in front of two replicas under a path prefix."""

import os
import re
import shutil
import sys
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from hazardlab.tests.browser.harness import choose, serve, settle, streamlit_command
from hazardlab.tests.browser.parts import downloaded_data, upload_large
from hazardlab.tests.locations import ROOT

PREFIX = "/hazardlab"
# Writes the configuration for the port that it is given, and becomes nginx.
LAUNCH = """
import os, pathlib, sys
nginx, folder, port = sys.argv[1:]
path = pathlib.Path(folder, "nginx.conf")
path.write_text(path.read_text().replace("listen 8080", f"listen 127.0.0.1:{port}"))
os.execv(nginx, [nginx, "-p", folder, "-c", str(path), "-e", f"{folder}/error.log"])
"""


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if nginx is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no nginx.")
    folder = tmp_path_factory.mktemp("nginx")
    env = {**os.environ, "STREAMLIT_SERVER_BASE_URL_PATH": PREFIX}
    command = [*streamlit_command()[:-1], "--server.address=127.0.0.1", "--server.port"]
    with serve(command, env=env, base=PREFIX) as one, serve(command, env=env, base=PREFIX) as two:
        site = (ROOT / "deploy" / "nginx.conf").read_text().replace("# server 127", "server 127")
        for port, replica in ((":8501;", one), (":8502;", two)):
            site = site.replace(port, f":{urlsplit(replica).port};")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (folder / "nginx.conf").write_text(
            "daemon off; pid nginx.pid; events {} http {"
            + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
            + "log_format seen '$hazardlab_replica $upstream_addr'; access_log seen.log seen;"
            + f"{site}}}"
        )
        with serve([sys.executable, "-c", LAUNCH, nginx, str(folder)], base=PREFIX) as url:
            yield url, folder


def test_the_panel_questions_and_qr_code_work_and_a_visitor_keeps_their_replica(visit, proxy):
    url, folder = proxy
    expect(visit(url).locator(".hl-sentence")).to_contain_text("ratio is 1.50")
    page = visit(f"{url}/gamma")
    page.locator("input[name=t]").press("End")
    expect(page.locator(".hl-sentence")).to_contain_text("ratio is 1.20")
    page.get_by_text("The same numbers in Python").click()
    expect(page.get_by_text("marginal_hazard_ratio(20)")).to_be_visible()
    link = page.get_by_role("link", name="See it in the lesson").first
    assert link.evaluate("link => link.href").startswith(f"{url}/gamma?k=")
    page.get_by_role("button", name="QR code").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"{url}/gamma?t=20")

    for _ in range(30):  # new visitors, with no cookie
        page.context.clear_cookies()
        page.request.get(f"{url}/_stcore/health")
    seen = set(re.findall(r"^(\w+) ([\d.:]+)$", (folder / "seen.log").read_text(), re.MULTILINE))
    assert len({visitor for visitor, _ in seen}) == len(seen)
    assert len({replica for _, replica in seen}) == 2


def test_any_replica_makes_a_lessons_data(visit, proxy):
    url, folder = proxy
    page = visit(f"{url}/basics")
    page.locator("input[name=end]").press("Home")
    with page.expect_request("**/data/**") as asked:
        text = downloaded_data(page, "twenty-patients.csv")
    assert text.startswith("patient,months,died\nA,6,0\nB,6,0\nC,4,1\n")

    (log := folder / "seen.log").write_text("")
    for _ in range(30):
        page.context.clear_cookies()
        assert page.request.get(asked.value.url).json() == {"text": text}
    assert len(set(re.findall(r" ([\d.:]+)$", log.read_text(), re.MULTILINE))) == 2
    assert page.request.get(f"{asked.value.url}&end=5").status == 400
    assert page.request.get(asked.value.url.replace("twenty", "ten")).status == 404


def test_an_upload_of_several_megabytes_passes_through(visit, proxy, tmp_path):
    url, folder = proxy
    page = visit(f"{url}/your-data", charts=False)
    text = pd.DataFrame({"days": np.arange(150_000) / 7, "status": 1}).to_csv(index=False)
    upload_large(page, tmp_path, text)
    choose(page, "Time", "days")
    choose(page, "Event", "status")
    expect(page.get_by_text("150,000 read").first).to_be_visible()
    settle(page)
    assert "temporary file" not in (folder / "error.log").read_text()
