"""A visitor's jobs: those of the current choices are kept, and no others."""

import weakref
from functools import partial

from hazardlab.ui.work.pool import Job
from hazardlab.ui.work.waiting import Jobs


class InstantPool:
    def __init__(self):
        self.submitted, self.alive = [], weakref.WeakValueDictionary()

    def submit(self, work, name):
        self.submitted.append(name)
        self.alive[name] = job = Job(self, (work, (name,)))
        job.results.append(work(name))
        job.end()
        return job


def run_page(jobs, pool, tables, columns=()):
    for name in tables:
        jobs.get(name, pool, partial(str.upper), name)
    for name in columns:
        jobs.get(name, pool, str.lower, name)


def test_a_rerun_repeats_no_job_even_after_one_that_ended_early():
    jobs, pool = Jobs(), InstantPool()
    for columns in (["age"], [], ["age"]):
        run_page(jobs, pool, ["sheets", "table"], columns)
    assert pool.submitted == ["sheets", "table", "age"]


def test_a_changed_choice_drops_the_result_that_it_replaces():
    jobs, pool = Jobs(), InstantPool()
    for columns in ("age", "age and sex", "sex"):
        run_page(jobs, pool, ["table"], [columns])
        assert set(pool.alive) == {"table", columns}
    run_page(jobs, pool, ["other table"], ["its age"])
    assert set(pool.alive) == {"other table", "its age"}
