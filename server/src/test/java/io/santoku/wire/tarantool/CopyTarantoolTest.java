package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ToolRun;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("peers")
class CopyTarantoolTest {
  private static final String DATA =
      """
      box.schema.user.create('reader', {password = 'secret'})
      box.schema.user.grant('reader', 'read', 'universe')
      box.schema.user.passwd('admin', 'secret')
      local people = box.schema.space.create('people', {format = {{'id', 'unsigned'}, {'name', 'string'}}})
      people:create_index('primary', {sequence = true})
      people:create_index('name', {parts = {{'name', collation = 'unicode_ci'}}})
      box.schema.func.create('length', {body = 'function(t) return {#t[2]} end', is_deterministic = true, is_sandboxed = true})
      people:create_index('length', {func = 'length', unique = false, parts = {{1, 'unsigned'}}})
      local hashed = box.schema.space.create('hashed')
      hashed:create_index('primary', {type = 'HASH', parts = {2, 'string', 1, 'unsigned'}})
      local documents = box.schema.space.create('documents', {engine = 'vinyl'})
      documents:create_index('primary', {parts = {{1, 'unsigned', path = 'id'}}})
      for i = 1, 100 do
        people:insert{nil, 'Name' .. i, require('decimal').new(i) / 4}
        hashed:insert{i, 'key' .. i}
        documents:insert{{id = i}}
      end
      people:delete(100)
      box.schema.sequence.create('unused')
      box.schema.space.create('bare')
      box.schema.sequence.create('tickets', {start = 10, step = 5}):next()
      """;

  private static final String INSPECTION =
      """
      local people = box.space.people
      return people:select(), people.index.name:get('NAME7'), people.index.length:select(5),
          box.space.hashed:count(), box.space.documents:select(), box.space.bare.id,
          people:insert{nil, 'New'}, box.sequence.tickets:next()
      """;

  @TempDir Path directory;

  @Test
  void copiesSpacesIndexesSequencesAndTuples() throws Exception {
    try (var santoku = new AppServer(directory, AppServer.OPEN_TO_GUEST);
        var tarantool = new RealTarantool(directory, DATA);
        var original = new IprotoSocket(tarantool.port())) {
      List<String> words =
          List.of("--from", "admin@127.0.0.1:" + tarantool.port(), "--to", "" + santoku.port());
      assertThat(copy(words, "wrong")).startsWith("1 ").contains("Incorrect password");
      assertThat(copy(words, "secret")).startsWith("0 people: 99 tuples");
      assertThat(santoku.connect().eval(INSPECTION).data())
          .isEqualTo(original.eval(INSPECTION).data());
      assertThat(copy(words, "secret")).startsWith("1 ").contains("already has spaces");
    }
  }

  @Test
  void aUserWhoMayOnlyReadGetsSequencesFromTheHighestKey() throws Exception {
    try (var santoku = new AppServer(directory, AppServer.OPEN_TO_GUEST);
        var tarantool = new RealTarantool(directory, DATA)) {
      List<String> words =
          List.of("--from", "reader@" + tarantool.port(), "--to", "" + santoku.port());
      assertThat(copy(words, "secret")).startsWith("0 people_seq: may give a deleted tuple's key");
      assertThat(santoku.connect().eval("return box.space.people:insert{nil, 'New'}").shown())
          .isEqualTo("[[100, New]]");
    }
  }

  private static String copy(List<String> words, String password) {
    return ToolRun.in(Map.of("TARANTOOL_PASSWORD", password), "copy-tarantool", words).shown();
  }
}
