"""A visitor's jobs: those of the current choices are kept, and no others."""

import weakref

from ui.work.pool import Job
from ui.work.waiting import Jobs


class InstantPool:
    def __init__(self):
        self.submitted, self.alive = [], weakref.WeakValueDictionary()

    def submit(self, work, name):
        self.submitted.append(name)
        self.alive[name] = job = Job(self, (work, (name,)))
        job.results.append(work(name))
        job.end()
        return job


def run_page(jobs, pool, *names):
    for name in names:
        jobs.get(name, pool, str, name)


def test_a_rerun_repeats_no_job_even_after_one_that_ended_early():
    jobs, pool = Jobs(), InstantPool()
    names = ["table", "question", "another question", "columns", "reference", "curves", "selection"]
    for run in (names, names[:2], names, names):
        run_page(jobs, pool, *run)
    assert pool.submitted == names


def test_a_changed_choice_drops_the_old_results_as_its_first_job_begins():
    jobs, pool = Jobs(), InstantPool()
    run_page(jobs, pool, "table", "columns", "curves", "selection")
    run_page(jobs, pool, "table", "other columns")
    assert set(pool.alive) == {"table", "other columns"}
