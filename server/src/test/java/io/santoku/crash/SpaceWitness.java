package io.santoku.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.tarantool.IprotoSocket;
import java.util.List;

/// As [Witness], for spaces. Each step adds its number to a journal. An even one is a plain INSERT;
/// an odd one is a transaction that also creates a space, and drops that of the odd step before,
/// and does likewise with a hash of a table over keys.
final class SpaceWitness {
  static final String APP =
      """
      box.schema.user.grant('guest', 'super', nil, nil, {if_not_exists = true})
      local journal = box.schema.space.create('journal', {if_not_exists = true})
      journal:create_index('primary', {if_not_exists = true})
      journal:create_index('text', {parts = {2, 'string'}, if_not_exists = true})
      notes = box.schema.space.create('notes', {
        keys = {prefix = 'note:'}, format = {{'id', 'unsigned'}, {'text', 'string'}}, if_not_exists = true})
      notes:create_index('primary', {if_not_exists = true})
      notes:create_index('text', {parts = {'text'}, if_not_exists = true})
      """;

  private static final int JOURNAL = 512;

  private static final String CHANGE_OF_SCHEMA =
      """
      local step = ...
      box.begin()
      box.space.journal:insert{step, 'step ' .. step}
      local space = box.schema.space.create('of_' .. step)
      space:create_index('primary', {type = 'HASH'})
      space:insert{step}
      if step > 1 then box.space['of_' .. step - 2]:drop() end
      redis.call('del', 'note:' .. step - 2)
      redis.call('hset', 'note:' .. step, 'text', 'latest')
      box.commit()
      """;

  private static final String INSPECTION =
      """
      local journal, others = box.space.journal, {}
      for _, row in box.space._space:pairs(notes.id, {iterator = 'GT'}) do
        table.insert(others, {row.name, box.space[row.name]:select()})
      end
      local last = journal.index.primary:max()
      return journal:len(), journal.index.text:len(), last and last[1] + 1 or 0, others,
        notes.index.text:select()
      """;

  private long promised;

  void write(IprotoSocket client) {
    long step = promised;
    var answer =
        step % 2 == 0
            ? client.insert(JOURNAL, step, "step " + step)
            : client.eval(CHANGE_OF_SCHEMA, step);
    assertThat(answer.error()).isNull();
    promised++;
  }

  /// Checks a restarted server, and carries on from the last step that survived.
  void resume(IprotoSocket client) {
    List<?> shown = client.eval(INSPECTION).data();
    long steps = (Long) shown.getFirst();
    long lastOdd = steps / 2 * 2 - 1;
    List<?> others =
        lastOdd < 0 ? List.of() : List.of(List.of("of_" + lastOdd, List.of(List.of(lastOdd))));
    List<?> notes = lastOdd < 0 ? List.of() : List.of(List.of(lastOdd, "latest"));
    assertThat(steps).isBetween(promised, promised + 1);
    assertThat(shown).isEqualTo(List.of(steps, steps, steps, others, notes));
    promised = steps;
  }
}
