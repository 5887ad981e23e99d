"""Heavy work: bounded, queued, and stopped when no one wants it."""

import os
import time
from functools import partial

import psutil
import pytest

from hazardlab.core.reading import AmbiguousFileError, read_table
from hazardlab.ui.work import pool
from hazardlab.ui.work.memo import submitted_once
from hazardlab.ui.work.pool import NotReadyError, Pool, without_waiting


def eventually(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_work_runs_in_one_other_process_which_ends_when_idle():
    one = Pool(1, linger=0.3)
    (worker,) = {job.result() for job in [one.submit(os.getpid) for _ in range(3)]}
    assert worker != os.getpid()
    eventually(lambda: not psutil.pid_exists(worker))
    assert one.submit(divmod, 7, 2).result() == (3, 1)


def test_jobs_queue_in_order_and_cancelling_ends_the_process(monkeypatch):
    monkeypatch.setattr(pool, "ABANDONED_AFTER", 60)
    one = Pool(1, linger=5)
    worker = one.submit(os.getpid).result()
    slow = one.submit(map, time.sleep, [0, 600])
    second, third = one.submit(abs, -2), one.submit(abs, -3)
    eventually(lambda: slow.results)  # so it is running
    assert slow.place() is None
    assert "2 ahead" in third.place()
    assert "1 ahead" in second.place()
    second.cancel()
    assert "1 ahead" in third.place()
    slow.cancel()
    assert third.result() == 3
    assert second.results == []
    assert not psutil.pid_exists(worker)


def test_a_job_that_no_one_asks_after_is_stopped(monkeypatch):
    one = Pool(1, linger=5)
    worker = one.submit(os.getpid).result()
    monkeypatch.setattr(pool, "ABANDONED_AFTER", 0.2)
    job = one.submit(time.sleep, 600)
    eventually(job.ended.is_set)
    assert job.cancelled
    eventually(lambda: not psutil.pid_exists(worker))


def test_results_stream_and_refusals_keep_their_kind():
    one = Pool(1, linger=2)
    job = one.submit(map, abs, [-1, -2])
    assert (job.result(), job.results) == (2, [1, 2])
    with pytest.raises(ValueError, match="No table"):
        one.submit(read_table, b"word", "a.csv").result()
    question = one.submit(AmbiguousFileError, "Which?", "sheet", {"a": "A"}).result()
    assert (str(question), question.option, question.answers) == ("Which?", "sheet", {"a": "A"})


def test_a_value_error_that_is_a_bug_is_not_passed_off_as_a_refusal():
    with pytest.raises(RuntimeError, match="ValueError in a worker") as fault:
        Pool(1, linger=2).submit(float, "a patient's name").result()
    assert "patient" not in str(fault.value)


def test_a_fault_quotes_no_data_and_a_dead_worker_is_replaced():
    one = Pool(1, linger=2)
    with pytest.raises(RuntimeError, match="KeyError") as fault:
        one.submit({}.__getitem__, "a patient's name").result()
    assert "patient" not in str(fault.value)
    with pytest.raises(ChildProcessError, match="memory"):
        one.submit(os._exit, 1).result()
    assert one.submit(abs, -1).result() == 1


def test_a_shared_job_is_submitted_once_and_need_not_be_waited_for():
    one, submitted = Pool(1, linger=2), []

    @submitted_once
    def power(base):
        submitted.append(base)
        return one.submit(partial(pow, exp=2), base)

    with without_waiting(), pytest.raises(NotReadyError):
        power(3)
    assert (power(3), power(3), submitted) == (9, 9, [3])
