"""Celery, with the server as its broker and its store of results. Run by scripts/try-frameworks."""

import time

import celery
from celery import Celery, chain, chord, group

from trials import PATIENCE_SECONDS, URL, expect, run, until, workers

app = Celery("celery_jobs", broker=f"{URL}/1", backend=f"{URL}/2")


@app.task
def add(a, b):
    return a + b


@app.task
def total(numbers):
    return sum(numbers)


@app.task
def now():
    return time.time()


@app.task(bind=True)
def name_the_worker(self):
    time.sleep(0.05)
    return self.request.hostname


@app.task(bind=True, autoretry_for=[ValueError], max_retries=2, default_retry_delay=0.2)
def succeed_after(self, failures):
    if self.request.retries < failures:
        raise ValueError("meant to fail")
    return self.request.retries


def worker(name, *options):
    return ["celery", "-q", "-A", "celery_jobs", "worker", "-n", f"{name}@here", *options]


def result(task):
    return task.get(timeout=PATIENCE_SECONDS)


def workers_answer_a_broadcast():
    until(lambda: len(app.control.ping(timeout=1)) == 2)
    expect(sorted(app.control.inspect(limit=2, timeout=10).stats()), ["a@here", "b@here"])


def results_come_back():
    expect(result(group(add.s(n, n) for n in range(200))()), list(range(0, 400, 2)))


def workers_share_the_tasks():
    expect(set(result(group(name_the_worker.s() for _ in range(40))())), {"a@here", "b@here"})


def a_countdown_delays_a_task():
    start = time.time()
    assert result(now.apply_async(countdown=1)) >= start + 1


def failures_are_retried():
    expect(result(succeed_after.delay(2)), 2)
    hopeless = succeed_after.delay(3)
    expect(str(hopeless.get(timeout=PATIENCE_SECONDS, propagate=False)), "meant to fail")
    expect(hopeless.state, "FAILURE")


def chains_and_chords_pass_results_on():
    expect(result(chain(add.s(1, 2), add.s(10), add.s(100))()), 113)
    expect(result(chord(add.s(n, 1) for n in range(20))(total.s())), 210)


def a_revoked_task_does_not_run():
    task = now.apply_async(countdown=3)
    task.revoke()
    until(lambda: task.state == "REVOKED")


def priorities_set_the_order():
    tasks = {p: now.apply_async(queue="ranked", priority=p) for p in [9, 0, 6, 3]}
    with workers(worker("c", "-Q", "ranked", "-c", "1", "--prefetch-multiplier", "1")):
        expect(sorted(tasks, key=lambda priority: result(tasks[priority])), [0, 3, 6, 9])


if __name__ == "__main__":
    print("Celery", celery.__version__, flush=True)
    with workers(worker("a", "-c", "2"), worker("b", "-c", "2")):
        run(
            workers_answer_a_broadcast,
            results_come_back,
            workers_share_the_tasks,
            a_countdown_delays_a_task,
            failures_are_retried,
            chains_and_chords_pass_results_on,
            a_revoked_task_does_not_run,
        )
    run(priorities_set_the_order)
