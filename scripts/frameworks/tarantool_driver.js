// Node's connector for Tarantool, as its README shows it. Run by scripts/try-frameworks.
const assert = require('node:assert/strict');
const TarantoolConnection = require('tarantool-driver');

async function main() {
  const connection = new TarantoolConnection(`app:secret@127.0.0.1:${process.env.TARANTOOL_PORT}`);
  await connection.ping();
  assert.deepEqual(await connection.insert('people', [1, 'Ann', 0]), [[1, 'Ann', 0]]);
  await connection.replace('people', [2, 'Bob', 0]);
  await connection.update('people', 'primary', [1], [['+', 2, 2]]);
  await connection.upsert('people', [['+', 2, 3]], [1, 'Ann', 0]);
  assert.deepEqual(await connection.select('people', 'name', 10, 0, 'eq', ['Ann']), [[1, 'Ann', 5]]);
  await assert.rejects(connection.insert('people', [1, 'Again', 0]), /Duplicate key exists/);
  assert.deepEqual(await connection.delete('people', 'primary', [2]), [[2, 'Bob', 0]]);
  assert.deepEqual(await connection.call('add', 1, 2), [[3]]);
  assert.deepEqual(await connection.eval('return box.space.people:len()'), [1]);

  const ids = Array.from({ length: 2000 }, (_, i) => 10 + i);
  await Promise.all(ids.map((id) => connection.insert('people', [id, `name ${id}`, 0])));
  assert.equal((await connection.select('people', 'primary', 5000, 0, 'ge', [10])).length, ids.length);
  connection.disconnect();
  console.log('ok: login, data requests, CALL, EVAL and a pipeline');
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
