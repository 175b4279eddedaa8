import json
import os
import subprocess
import sys
import zipfile

import httpx2
import pytest

from projects.models import Organisation
from tests.support.api import SOLO, Api
from tests.support.endpoint import Refuses, council
from tests.support.files import REPORT, SCAN, pdf
from tests.support.hall import ROOT, Hall, cityhall

pytestmark = pytest.mark.usefixtures("hall")


def test_ask_prints_the_cited_answer_as_plain_text_and_leaves_nothing(tmp_path, endpoint):
    endpoint.script = council(draft="340 tents. \x1b]lowned\x07")
    (tmp_path / "report.pdf").write_bytes(REPORT)
    result = cityhall("ask", "How many tents arrived?", "--file", tmp_path / "report.pdf")

    assert result.returncode == 0
    assert "[1] report.pdf, page 2" in result.stdout
    assert "\x1b" not in result.stdout + result.stderr
    assert not Organisation.objects.filter(slug__startswith="ask-")


def test_ask_takes_a_team_from_a_file_and_prints_the_run(tmp_path, endpoint):
    (tmp_path / "solo.yaml").write_text(SOLO)
    run = json.loads(cityhall("ask", "Well?", "--team", tmp_path / "solo.yaml", "--json").stdout)
    assert (run["status"], run["answer"], len(endpoint.calls)) == ("done", "An answer.", 1)


def test_ask_fails_with_the_cause(tmp_path, endpoint):
    (tmp_path / "scan.pdf").write_bytes(pdf(SCAN))
    unreadable = cityhall("ask", "Well?", "--file", tmp_path / "scan.pdf")
    assert (unreadable.returncode, endpoint.calls) == (1, [])
    assert "scan.pdf: This file has no text" in unreadable.stderr

    endpoint.script = lambda call: Refuses(401)
    refused = cityhall("ask", "Well?")
    assert refused.returncode == 1
    assert "OPENAI_API_KEY" in refused.stderr


def test_token_works_beside_a_running_server(hall, owner):
    result = cityhall("token", "--org", owner.slug, "--email", owner.user.email)
    project = owner.api(hall).project()
    assert Api(hall.url, result.stdout.splitlines()[-1]).get(f"projects/{project}/").is_success


def test_the_wheel_holds_all_that_serve_needs(tmp_path, new_home):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("cityhall_agents-*.whl"))).extractall(site)
    wheel = {"PYTHONPATH": str(site), "CITYHALL_HOME": str(new_home.path)}
    where = [sys.executable, "-P", "-c", "import cityhall; print(cityhall.__file__)"]
    assert subprocess.check_output(where, env=os.environ | wheel, text=True).startswith(str(site))

    with Hall(**wheel) as hall, httpx2.Client(base_url=hall.url, trust_env=False) as client:
        assert "masthead" in client.get("/accounts/signup/").text
        assert client.get("/static/cityhall/base.css").is_success
        assert cityhall("ask", "Well?", **wheel).stdout.startswith("An answer.")
