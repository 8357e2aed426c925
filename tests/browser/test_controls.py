"""A page sends each field of its job's request, and not only has its name somewhere."""

import base64
import json
import zlib

import pytest

from tests.browser.editing import downloaded, settle
from tests.services import test_check, test_dry_run, test_fields, test_merge, test_preview

JOBS = [
    *((each.JOB, each.CASES) for each in (test_check, test_dry_run, test_merge, test_preview)),
    (test_fields.FIELDS, test_fields.FIELDS_CASES),
    (test_fields.EXPLAIN, test_fields.EXPLAIN_CASES),
]


def sent_after_opening(page, address, state):
    """A link sets the controls, and the page sends what the controls then hold."""
    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(state).encode())).decode()
    page.goto("/healthz")
    with page.expect_request(lambda request: request.method == "POST") as posted:
        page.goto(f"{address}#1:{packed.rstrip('=')}")
    return json.loads(posted.value.post_data.partition('name="state"')[2].split("\r\n")[2])


@pytest.mark.parametrize(("job", "cases"), JOBS, ids=[job.command for job, _ in JOBS])
def test_every_field_has_a_control_that_works(page, job, cases):
    given = {job.sent_as.get(name, name): x for case in cases[::-1] for name, x in case.items()}
    given |= {"source": "kubernetes", "all_sources": False}
    sent = set()
    for address in job.pages:
        for state in (given, given | {"source": ""}):
            sent |= {
                name for name, x in sent_after_opening(page, address, state).items() if x != ""
            }
        plain = page.locator("main form:not([method]) [name]")
        sent |= set(plain.evaluate_all("(all) => all.map(({ name }) => name)"))
    names = set(job.request.field_names()) - job.own_machine
    assert {job.sent_as.get(name, name) for name in names} - sent == set()


def test_findings_are_downloaded_as_sarif(page):
    sent_after_opening(page, "/check/", {"files": test_check.UNKNOWN_FIELD, "strict": True})
    settle(page)
    log = json.loads(downloaded(page, page.get_by_role("button", name="as SARIF")))
    assert "colour" in str([each["message"] for each in log["runs"][0]["results"]])
