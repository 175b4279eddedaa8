import http.client
import subprocess
import sys
from urllib.parse import urlsplit

import httpx2
from django.conf import settings

from cityhall.guards import MAX_BODY_BYTES, MAX_UPLOAD_BYTES


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(hall):
    connection = http.client.HTTPConnection(urlsplit(hall.url).netloc, timeout=30)
    headers = {"Content-Type": "multipart/form-data", "Content-Length": str(MAX_UPLOAD_BYTES + 1)}
    connection.request("POST", "/api/v1/projects/", headers=headers)
    response = connection.getresponse()
    assert response.status == 413
    assert b"100 MB" in response.read()


def test_a_body_of_unstated_length_is_limited_too(api):
    assert api.post("projects/", content=iter([b" " * MAX_BODY_BYTES, b"{}"])).status_code == 413


def test_pages_are_safe_by_default(hall):
    with httpx2.Client(base_url=hall.url, trust_env=False) as client:
        page = client.get("/accounts/login/")
        assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")
        assert client.get("/", headers={"Host": "rebound.example"}).status_code == 400
        assert client.post("/accounts/login/").status_code == 403  # no CSRF token
    assert not settings.DEBUG


def test_admin_forms_need_a_csrf_token(hall, owner):
    with httpx2.Client(cookies={"sessionid": owner.session}, trust_env=False) as client:
        assert client.get(f"{hall.url}/admin/agents/citizen/").status_code == 200
        assert client.post(f"{hall.url}/admin/agents/citizen/").status_code == 403


def test_the_web_process_loads_no_model_library():
    program = (
        "import sys; from cityhall.startup import set_up_django; set_up_django(); "
        "import cityhall.asgi, cityhall.urls; "
        "print({'torch', 'transformers', 'llama_cpp', 'openai'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
