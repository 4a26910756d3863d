// BullMQ's everyday features, each on a queue of its own. Run by scripts/try-frameworks.
const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { FlowProducer, Queue, QueueEvents, Worker } = require('bullmq');

const connection = { host: '127.0.0.1', port: Number(process.env.PORT) };
const PATIENCE_MILLIS = 30_000;
const opened = [];

function open(resource) {
  resource.on('error', (error) => {
    console.error(error);
    process.exitCode = 1;
  });
  opened.push(resource);
  return resource;
}

function work(queue, processor, options = {}) {
  return open(new Worker(queue.name, processor, { connection, ...options }));
}

async function until(condition) {
  const deadline = Date.now() + PATIENCE_MILLIS;
  while (!(await condition())) {
    assert(Date.now() < deadline, `never true: ${condition}`);
    await sleep(20);
  }
}

const trials = {
  async threeWorkersShareTheJobs(queue, results) {
    const runs = [0, 0, 0];
    for (const id of runs.keys()) {
      const square = async (job) => {
        runs[id]++;
        await sleep(5);
        return job.data.n ** 2;
      };
      work(queue, square, { concurrency: 4, name: `worker-${id}` });
    }
    // BullMQ finds its workers in CLIENT LIST.
    await until(async () => (await queue.getWorkers()).length === 3);
    const numbers = [...Array(300).keys()];
    const jobs = await queue.addBulk(numbers.map((n) => ({ name: 'square', data: { n } })));
    await until(async () => (await queue.getCompletedCount()) === 300);
    assert.deepEqual(await results(jobs), numbers.map((n) => n * n));
    assert.equal(runs[0] + runs[1] + runs[2], 300);
    assert(runs.every((count) => count > 0));
  },

  // The score of a delayed job is its time in milliseconds times 4096: 16 digits.
  async delayedJobsRunOnTimeAndInOrder(queue, results) {
    const timestamp = Date.now();
    const jobs = [];
    for (const delay of [1500, 1000, 1000, 1000]) {
      jobs.push(await queue.add('later', {}, { delay, timestamp }));
    }
    const order = [];
    work(queue, async (job) => {
      order.push(job.id);
      return Date.now() - timestamp;
    });
    const waits = await results(jobs);
    assert(waits[0] >= 1500 && waits.every((millis) => millis >= 1000), `${waits}`);
    assert.deepEqual(order, ['2', '3', '4', '1']);
  },

  async failuresAreRetriedWithBackoff(queue, results) {
    work(queue, async (job) => {
      if (job.attemptsMade < 2) throw new Error('not yet');
      return job.attemptsMade;
    });
    const backoff = { type: 'exponential', delay: 100 };
    assert.deepEqual(await results([await queue.add('a', {}, { attempts: 3, backoff })]), [2]);
    await assert.rejects(results([await queue.add('b', {}, { attempts: 2, backoff })]), /not yet/);
    assert.equal(await queue.getFailedCount(), 1);
  },

  async prioritiesSetTheOrder(queue, results) {
    const jobs = [];
    for (const priority of [2_000_000, 5, 1, 5]) jobs.push(await queue.add('p', {}, { priority }));
    let turn = 0;
    work(queue, async () => ++turn);
    assert.deepEqual(await results(jobs), [4, 2, 1, 3]);
  },

  async aParentGetsItsChildrensResults(queue, results) {
    work(queue, async (job) =>
      Object.values(await job.getChildrenValues()).reduce((a, b) => a + b, job.data.n));
    const node = (n, ...children) => ({ name: 'sum', queueName: queue.name, data: { n }, children });
    const flows = open(new FlowProducer({ connection }));
    const { job } = await flows.add(node(1, node(10, node(100), node(200)), node(20)));
    assert.deepEqual(await results([job]), [331]);
  },

  async aSchedulerRepeatsItsJob(queue) {
    work(queue, async () => {});
    await queue.upsertJobScheduler('tick', { every: 200, limit: 3 }, { data: { text: '三徳' } });
    await until(async () => (await queue.getCompletedCount()) === 3);
    assert.deepEqual((await queue.getCompleted()).map((job) => job.data.text), Array(3).fill('三徳'));
  },

  async aLimiterSpacesJobsOut(queue, results) {
    const start = Date.now();
    const jobs = await queue.addBulk(Array(5).fill({ name: 'limited', data: {} }));
    work(queue, async () => Date.now() - start, { limiter: { max: 2, duration: 300 } });
    assert((await results(jobs))[4] >= 600);
  },

  async aStalledJobGoesToAnotherWorker(queue, results) {
    const job = await queue.add('stalls', {});
    const options = { lockDuration: 300, stalledInterval: 200 };
    const silent = work(queue, null, { ...options, skipLockRenewal: true });
    assert.equal((await silent.getNextJob('token')).id, job.id);
    work(queue, async () => 'rescued', { stalledInterval: 200 });
    assert.deepEqual(await results([job]), ['rescued']);
  },

  async aQueueIsPausedInspectedAndRemoved(queue, results) {
    await queue.pause();
    const options = { deduplication: { id: 'once' } };
    const job = await queue.add('report', {}, options);
    assert.equal((await queue.add('report', {}, options)).id, job.id);
    work(queue, async (running) => {
      await running.updateProgress({ percent: 50 });
      await running.log('half way');
      return 'done';
    });
    await queue.resume();
    assert.deepEqual(await results([job]), ['done']);
    assert.deepEqual((await queue.getJob(job.id)).progress, { percent: 50 });
    assert.deepEqual(await queue.getJobLogs(job.id), { logs: ['half way'], count: 1 });
    await queue.obliterate();
    assert.equal(await queue.getJob(job.id), undefined);
  },
};

async function main() {
  console.log(`BullMQ ${require('bullmq/package.json').version}`);
  for (const [name, trial] of Object.entries(trials)) {
    const queue = open(new Queue(name, { connection }));
    const events = open(new QueueEvents(name, { connection, lastEventId: '0' }));
    events.setMaxListeners(0);
    queue.setMaxListeners(0);
    await trial(queue, (jobs) =>
      Promise.all(jobs.map((job) => job.waitUntilFinished(events, PATIENCE_MILLIS))));
    while (opened.length > 0) await opened.pop().close();
    console.log(`ok ${name}`);
  }
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
