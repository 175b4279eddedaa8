from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import connection
from django.db.models.functions import Now

from projects.jobs import LeaseLost, withdraw
from projects.models import Job
from worker.leases import Holdings, claim


@pytest.fixture
def queue():
    """One that the running workers do not serve."""
    return uuid4().hex


def offer(person, queue, count=1):
    for _ in range(count):
        Job.objects.create(id=uuid4(), organisation_id=person.organisation, queue=queue)


def test_each_job_goes_to_exactly_one_of_many_workers(owner, queue):
    offer(owner, queue, 40)

    def drain(_):
        claimed = [lease.job.id for lease in iter(lambda: claim(queue), None)]
        connection.close()
        return claimed

    with ThreadPoolExecutor(6) as pool:
        claimed = [job for share in pool.map(drain, range(6)) for job in share]
    assert len(claimed) == len(set(claimed)) == 40


def test_organisations_take_turns(owner, outsider, queue):
    offer(owner, queue, 5)
    claim(queue)
    offer(outsider, queue, 2)
    served = [claim(queue).job.organisation_id == outsider.organisation for _ in range(6)]
    assert served == [True, False, True, False, False, False]


def test_a_worker_that_wakes_after_its_lease_can_write_nothing(owner, queue):
    offer(owner, queue)
    sleeper = claim(queue)
    assert claim(queue) is None
    sleeper.row.update(leased_until=Now())
    successor = claim(queue)

    for write in (sleeper.renew, sleeper.complete):
        with pytest.raises(LeaseLost):
            write()
    successor.complete()
    assert not Job.objects.filter(queue=queue)


def test_the_heartbeat_tells_a_worker_that_its_job_was_withdrawn(owner, queue):
    offer(owner, queue)
    lease, holdings = claim(queue), Holdings()
    with holdings.holding(lease):
        holdings.renew()
        assert not lease.lost.is_set()
        withdraw([lease.job.id])
        holdings.renew()
        assert lease.lost.is_set()


def test_a_job_handed_back_is_free_at_once_and_costs_no_attempt(owner, queue):
    offer(owner, queue)
    holdings = Holdings()
    with holdings.holding(claim(queue)):
        holdings.hand_back()
    assert claim(queue).job.attempts == 1


def test_the_heartbeat_renews_a_lease_before_it_runs_out(owner, queue):
    offer(owner, queue)
    lease, holdings = claim(queue), Holdings()
    lease.row.update(leased_until=Now())
    with holdings.holding(lease):
        holdings.renew()
    assert claim(queue) is None
