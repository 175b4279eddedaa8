"""The files that a message keeps to."""

import time
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from agents.sitting import Sitting
from memory.models import Document
from projects.errors import Refusal
from projects.tenancy import tenant

PATIENCE = timedelta(minutes=2)
POLL_SECONDS = 0.2


def await_files(sitting: Sitting, files: Sequence[UUID]) -> None:
    """All of them must be readable, or the answer would silently rest on only some."""
    run, deadline = sitting.run, timezone.now() + PATIENCE
    while files:
        with tenant(run.organisation_id):
            picked = list(Document.objects.filter(id__in=files))
        if len(picked) < len(files):
            raise Refusal("A file that this is about has since been removed.")
        if failed := [each for each in picked if each.status == Document.Status.FAILED]:
            raise Refusal(f"{failed[0].name} could not be read. {failed[0].error}")
        unread = [each for each in picked if each.status in Document.UNREAD]
        if not unread:
            return
        if timezone.now() > deadline:
            raise Refusal(f"{unread[0].name} is still being read. Ask again when it is ready.")
        sitting.lease.check()
        time.sleep(POLL_SECONDS)
