"""The files that a message keeps to."""

import time
from datetime import timedelta

from django.utils import timezone

from agents.sitting import Sitting
from memory.models import Document
from projects.errors import Refusal
from projects.tenancy import tenant

PATIENCE = timedelta(minutes=2)
POLL_SECONDS = 0.2


def await_picks(sitting: Sitting) -> None:
    """All of them must be readable, or the answer would silently rest on only some."""
    run, deadline = sitting.run, timezone.now() + PATIENCE
    while run.documents:
        with tenant(run.organisation_id):
            picked = list(Document.objects.filter(id__in=run.documents))
        if len(picked) < len(run.documents):
            raise Refusal("A file that was picked has since been removed. Pick again.")
        if failed := [each for each in picked if each.status == Document.Status.FAILED]:
            raise Refusal(f"{failed[0].name} could not be read. {failed[0].error}")
        unread = [each for each in picked if each.status in Document.UNREAD]
        if not unread:
            return
        if timezone.now() > deadline:
            raise Refusal(f"{unread[0].name} is still being read. Ask again when it is ready.")
        sitting.lease.check()
        time.sleep(POLL_SECONDS)
