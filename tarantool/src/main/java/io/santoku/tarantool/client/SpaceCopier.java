package io.santoku.tarantool.client;

import io.santoku.engine.space.IteratorType;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldPath;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/// Copies a server's spaces into another that has none, by reading and writing system spaces.
/// Tuples arrive byte for byte.
///
/// Everything keeps its id and comes to belong to `admin`, as users are not copied.
public final class SpaceCopier {
  private static final int FIRST_USER_SPACE = 512;
  private static final int FIRST_PAGE_TUPLES = 16;
  private static final int MAX_PAGE_TUPLES = 4096;
  private static final int PAGE_BYTES = 1 << 20;
  private static final int OWNER = 1;
  private static final int COLLATION_OWNER = 2;
  private static final int ENGINE = 3;
  private static final String CURRENT_VALUE = "return box.sequence[...]:current()";

  private final IprotoClient source;
  private final IprotoClient target;
  private final Consumer<String> progress;

  public SpaceCopier(IprotoClient source, IprotoClient target, Consumer<String> progress) {
    this.source = source;
    this.target = target;
    this.progress = progress;
  }

  public void copy() throws IOException {
    if (!userRows(target, SystemSpaces.SPACE).isEmpty()
        || !rows(target, SystemSpaces.SEQUENCE).isEmpty()) {
      throw new IOException(target + " already has spaces or sequences");
    }
    List<Row> spaces = userRows(source, SystemSpaces.SPACE);
    List<Row> indexes = userRows(source, SystemSpaces.INDEX);
    Map<Integer, Integer> collations = copyCollations(indexes);
    copyFunctions(indexes);
    copySequences();
    for (Row space : spaces) {
      if (Boolean.TRUE.equals(space.map(5).get("view"))) {
        progress.accept(space.text(2) + ": left out, as it is an SQL view");
      } else {
        List<Row> own = indexes.stream().filter(index -> index.id(0) == space.id(0)).toList();
        copySpace(space, own, collations);
      }
    }
  }

  private void copySequences() throws IOException {
    var stored = new HashMap<Integer, Row>();
    rows(source, SystemSpaces.SEQUENCE_DATA).forEach(row -> stored.put(row.id(0), row));
    for (Row sequence : rows(source, SystemSpaces.SEQUENCE)) {
      insert(SystemSpaces.SEQUENCE, with(sequence, OWNER, SystemSpaces.ADMIN));
      Row last = stored.get(sequence.id(0));
      try {
        // What a space has drawn is not in Tarantool's `_sequence_data`.
        byte[] current = source.eval(CURRENT_VALUE, Messages.tuple(sequence.text(2))).getFirst();
        last = new Row(Arrays.asList(sequence.id(0), Messages.decode(current)));
      } catch (IprotoClient.RefusedException refused) {
        if (refused.code != ErrorCode.SEQUENCE_NOT_STARTED.number()) {
          progress.accept(
              sequence.text(2) + ": may give a deleted tuple's key again. " + refused.getMessage());
        }
      }
      if (last != null) {
        insert(SystemSpaces.SEQUENCE_DATA, last);
      }
    }
  }

  private void copySpace(Row space, List<Row> indexes, Map<Integer, Integer> collations)
      throws IOException {
    Row owned = with(with(space, OWNER, SystemSpaces.ADMIN), ENGINE, "memtx");
    insert(SystemSpaces.SPACE, with(owned, 6, renumbered(space.list(6), collations)));
    for (Row index : indexes) {
      insert(SystemSpaces.INDEX, with(index, 5, renumbered(index.list(5), collations)));
    }
    // Before the tuples, which then move the sequence past their keys.
    target.insert(
        SystemSpaces.SPACE_SEQUENCE,
        source.select(
            SystemSpaces.SPACE_SEQUENCE, IteratorType.EQ, Messages.tuple(space.id(0)), 1));
    long count = indexes.isEmpty() ? 0 : copyTuples(space.id(0), indexes.getFirst());
    progress.accept(space.text(2) + ": " + count + " tuples");
  }

  private long copyTuples(int spaceId, Row primary) throws IOException {
    long count = 0;
    List<byte[]> page =
        source.select(spaceId, IteratorType.ALL, Messages.tuple(), FIRST_PAGE_TUPLES);
    while (!page.isEmpty()) {
      target.insert(spaceId, page);
      count += page.size();
      int longest = page.stream().mapToInt(tuple -> tuple.length).max().orElseThrow();
      int limit = Math.clamp(PAGE_BYTES / longest, 1, MAX_PAGE_TUPLES);
      page = source.select(spaceId, IteratorType.GT, keyOf(page.getLast(), primary), limit);
    }
    return count;
  }

  /// Returns the target's id for each of the source's that is in use. One name is one collation.
  private Map<Integer, Integer> copyCollations(List<Row> indexes) throws IOException {
    var idsByName = new HashMap<String, Integer>();
    rows(target, SystemSpaces.COLLATION).forEach(row -> idsByName.put(row.text(1), row.id(0)));
    var used = new HashSet<Object>();
    indexes.forEach(index -> addCollations(index.list(5), used));
    userRows(source, SystemSpaces.SPACE).forEach(space -> addCollations(space.list(6), used));
    var ids = new HashMap<Integer, Integer>();
    for (Row row : rows(source, SystemSpaces.COLLATION)) {
      if (used.contains(row.integer(0))) {
        Integer id = idsByName.get(row.text(1));
        if (id == null) {
          id = Collections.max(idsByName.values()) + 1;
          idsByName.put(row.text(1), id);
          insert(
              SystemSpaces.COLLATION, with(with(row, 0, id), COLLATION_OWNER, SystemSpaces.ADMIN));
        }
        ids.put(row.id(0), id);
      }
    }
    return ids;
  }

  /// Only those that make the keys of indexes.
  private void copyFunctions(List<Row> indexes) throws IOException {
    for (Row function : rows(source, SystemSpaces.FUNC)) {
      Long id = function.integer(0);
      if (indexes.stream().anyMatch(index -> id.equals(index.map(4).get("func")))) {
        insert(SystemSpaces.FUNC, with(with(function, OWNER, SystemSpaces.ADMIN), 3, 0));
      }
    }
  }

  private void insert(int spaceId, Row row) throws IOException {
    target.insert(spaceId, List.of(Messages.encode(row.fields())));
  }

  private static byte[] keyOf(byte[] tuple, Row index) throws IOException {
    var key = new MessageWriter();
    key.arrayHeader(index.list(5).size());
    for (Object part : index.list(5)) {
      Map<?, ?> options =
          part instanceof Map<?, ?> map ? map : Map.of("field", ((List<?>) part).getFirst());
      var reader = new MessageReader(tuple);
      reader.readArrayHeader();
      reader.skip((Long) Objects.requireNonNull(options.get("field")));
      if (options.get("path") instanceof String path) {
        try {
          FieldPath.parse(path).follow(reader, 0);
        } catch (FieldPath.SyntaxException e) {
          throw new IOException("Cannot follow the path " + path + " of a primary key", e);
        }
      }
      key.append(reader.readEncoded());
    }
    return key.toByteArray();
  }

  private static void addCollations(List<?> fieldsOrParts, Set<Object> used) {
    for (Object each : fieldsOrParts) {
      if (each instanceof Map<?, ?> options && options.get("collation") instanceof Long id) {
        used.add(id);
      }
    }
  }

  private static List<Object> renumbered(List<?> fieldsOrParts, Map<Integer, Integer> collations) {
    var result = new ArrayList<Object>();
    for (Object each : fieldsOrParts) {
      if (each instanceof Map<?, ?> options && options.get("collation") instanceof Long id) {
        var changed = new LinkedHashMap<Object, Object>(options);
        changed.put("collation", collations.getOrDefault(id.intValue(), id.intValue()));
        result.add(changed);
      } else {
        result.add(each);
      }
    }
    return result;
  }

  private static Row with(Row row, int field, Object value) {
    var fields = new ArrayList<Object>(row.fields());
    fields.set(field, value);
    return new Row(fields);
  }

  private static List<Row> userRows(IprotoClient server, int systemSpace) throws IOException {
    return rows(server, systemSpace).stream().filter(row -> row.id(0) >= FIRST_USER_SPACE).toList();
  }

  private static List<Row> rows(IprotoClient server, int systemSpace) throws IOException {
    return server
        .select(systemSpace, IteratorType.ALL, Messages.tuple(), Integer.MAX_VALUE)
        .stream()
        .map(Row::of)
        .toList();
  }
}
