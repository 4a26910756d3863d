"""RQ's everyday features. Run by scripts/try-frameworks."""

import time
from datetime import timedelta

import rq
from redis import Redis
from rq import Queue, Retry, Worker, get_current_job
from rq.command import send_stop_job_command

from trials import URL, expect, run, until, workers

DATABASE = f"{URL}/3"
connection = Redis.from_url(DATABASE)
queue = Queue(connection=connection)


def succeed_after(failures):
    job = get_current_job()
    attempts = job.connection.incr(f"attempts:{job.id}")
    if attempts <= failures:
        raise ValueError("meant to fail")
    return attempts


def sum_dependencies():
    return sum(job.return_value() for job in get_current_job().fetch_dependencies())


def worker(*arguments):
    return ["rq.cli", "worker", "--url", DATABASE, "--logging_level", "WARNING", *arguments]


def result(job):
    until(lambda: job.get_status() in ("finished", "failed"))
    expect(job.get_status(), "finished")
    return job.return_value(refresh=True)


def workers_register():
    until(lambda: Worker.count(connection=connection) == 2)
    # A worker finds its own address in CLIENT LIST.
    for registered in Worker.all(connection=connection):
        assert registered.ip_address.startswith("127.0.0.1:"), registered.ip_address


def workers_share_the_jobs():
    jobs = queue.enqueue_many([Queue.prepare_data(pow, (n, 2)) for n in range(40)])
    expect([result(job) for job in jobs], [n * n for n in range(40)])
    assert all(each.successful_job_count > 0 for each in Worker.all(connection=connection))


def a_result_can_be_awaited():
    job = queue.enqueue(time.sleep, 0.3)
    expect(job.latest_result(timeout=30).type.name, "SUCCESSFUL")


def a_scheduled_job_waits():
    start = time.time()
    # RQ rounds the time down to a second.
    assert result(queue.enqueue_in(timedelta(seconds=2), time.time)) >= start + 1


def failures_are_retried():
    expect(result(queue.enqueue("rq_jobs.succeed_after", 2, retry=Retry(2, interval=[0, 1]))), 3)
    hopeless = queue.enqueue("rq_jobs.succeed_after", 2, retry=Retry(1))
    until(lambda: hopeless in queue.failed_job_registry)
    assert "meant to fail" in hopeless.latest_result().exc_string
    queue.failed_job_registry.requeue(hopeless)
    expect(result(hopeless), 3)


def a_job_waits_for_its_dependencies():
    parts = [queue.enqueue(pow, n, 2) for n in (3, 4)]
    expect(result(queue.enqueue("rq_jobs.sum_dependencies", depends_on=parts)), 25)


def a_running_job_is_stopped():
    job = queue.enqueue(time.sleep, 60)
    until(lambda: job.get_status() == "started")
    send_stop_job_command(connection, job.id)
    until(lambda: job.get_status() == "stopped")


def queues_are_served_by_priority():
    low, high = Queue("low", connection=connection), Queue("high", connection=connection)
    third, second = low.enqueue(time.time), high.enqueue(time.time)
    first = high.enqueue(time.time, at_front=True)
    with workers(worker("high", "low")):
        assert result(first) < result(second) < result(third)


if __name__ == "__main__":
    print("RQ", rq.VERSION, flush=True)
    with workers(worker("--with-scheduler"), worker()):
        run(
            workers_register,
            workers_share_the_jobs,
            a_result_can_be_awaited,
            a_scheduled_job_waits,
            failures_are_retried,
            a_job_waits_for_its_dependencies,
            a_running_job_is_stopped,
        )
    run(queues_are_served_by_priority)
