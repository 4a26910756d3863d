package io.santoku.engine.space;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.KeyPrefix;
import io.santoku.engine.Store;
import io.santoku.engine.StoredHash;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// How the hashes under a prefix stand for the tuples of a table over keys. Immutable.
///
/// Column 0 is what follows the prefix in the key's name, and every other is a field of the hash.
final class HashLayout {
  /// A time at which no field has expired.
  static final long AS_STORED = Long.MIN_VALUE;

  final KeyPrefix prefix;

  /// Whether the store has such a database. It may have been started with fewer since.
  final boolean hasDatabase;

  /// Whether the keys, and so their indexes, outlast a crash.
  final boolean isDurable;

  private final List<FieldDefinition> columns;
  private final byte[][] fieldNames;

  private HashLayout(Store store, KeyPrefix prefix, List<FieldDefinition> columns) {
    this.prefix = prefix;
    this.hasDatabase = prefix.database() < store.databaseCount();
    this.isDurable = hasDatabase && store.isDurable(prefix.database());
    this.columns = columns;
    this.fieldNames =
        columns.stream().map(column -> fieldOf(column).getBytes(UTF_8)).toArray(byte[][]::new);
  }

  /// From a row of `_space`. Null if that is no table over keys. Throws if it cannot be one.
  static @Nullable HashLayout of(Store store, Row space, List<FieldDefinition> columns) {
    Object option = space.map(5).get("keys");
    if (option == null) {
      return null;
    }
    if (!(option instanceof Map<?, ?> keys)
        || !Set.of("prefix", "database")
            .containsAll(keys.keySet().stream().map(String::valueOf).toList())
        || !(keys.get("prefix") instanceof String prefix)
        || !((keys.containsKey("database") ? keys.get("database") : 0L) instanceof Long database)
        || database < 0
        || database > Integer.MAX_VALUE) {
      throw ErrorCode.CREATE_SPACE.with(
          space.text(2), "'keys' must be a map with a 'prefix', and perhaps a 'database' number");
    }
    String fault = faultOf(columns);
    if (!fault.isEmpty()) {
      throw ErrorCode.CREATE_SPACE.with(space.text(2), fault);
    }
    return new HashLayout(store, new KeyPrefix(database.intValue(), prefix), columns);
  }

  int columnCount() {
    return columns.size();
  }

  boolean isOptional(int column) {
    return column > 0 && columns.get(column).isNullable();
  }

  byte[] fieldName(int column) {
    return fieldNames[column];
  }

  boolean hasPrefixOf(HashLayout other) {
    return prefix.overlaps(other.prefix) && prefix.length() == other.prefix.length();
  }

  /// Whether a hash makes the same tuple by both, and fits both or neither.
  boolean isSameAs(HashLayout other) {
    return hasPrefixOf(other)
        && Arrays.deepEquals(fieldNames, other.fieldNames)
        && IntStream.range(0, columns.size())
            .allMatch(i ->
                columns.get(i).type() == other.columns.get(i).type()
                    && columns.get(i).isNullable() == other.columns.get(i).isNullable());
  }

  /// The name of the key, for a tuple or a [RowStub].
  byte[] keyOf(byte[] tuple) {
    var reader = new MessageReader(tuple);
    reader.readArrayHeader();
    return KeyEncoding.joined(prefix.bytes(), FieldText.print(reader));
  }

  /// A tuple with only the primary key, or null if a key of this name can be no row.
  byte @Nullable [] idOf(byte[] key) {
    var id = new MessageWriter();
    id.arrayHeader(1);
    return appendId(key, id) ? id.toByteArray() : null;
  }

  /// Throws unless the key is a hash, and has and will keep the fields that it needs. Returns the
  /// times at which other columns become null.
  ///
  /// @param maxBytes of its columns, which are measured before anything is copied
  Set<Long> checkShape(StoredHash hash, int maxBytes) {
    if (hash.type() != ValueType.HASH) {
      throw misfit(ErrorCode.TUPLE_NOT_ARRAY, "a row must be a hash, not a " + hash.type().label());
    }
    var deadlines = new TreeSet<Long>();
    long bytes = 0;
    for (int i = 1; i < columns.size(); i++) {
      boolean isThere = hash.find(fieldNames[i]);
      boolean expires = isThere && hash.fieldDeadline() != NO_DEADLINE;
      if (!columns.get(i).isNullable() && (expires || !isThere)) {
        throw misfit(
            ErrorCode.FIELD_MISSING,
            describe(i) + (expires ? " is required, so it cannot expire" : " is required"));
      } else if (expires) {
        deadlines.add(hash.fieldDeadline());
      }
      bytes += isThere ? hash.value().length() : 0;
    }
    if (bytes > maxBytes) {
      throw ErrorCode.MEMTX_MAX_TUPLE_SIZE.with(bytes);
    }
    return deadlines;
  }

  /// The tuple that a hash makes once the fields that are due by `millis` have gone. Throws if a
  /// value is not of its column's type.
  byte[] tupleOf(byte[] key, StoredHash hash, long millis) {
    var tuple = new MessageWriter();
    tuple.arrayHeader(columns.size());
    if (!appendId(key, tuple)) {
      throw misfit(
          ErrorCode.FIELD_TYPE,
          "what follows the prefix must be of type " + typeOf(0) + ", in plain decimal");
    }
    for (int i = 1; i < columns.size(); i++) {
      if (!hash.find(fieldNames[i])
          || (hash.fieldDeadline() != NO_DEADLINE && hash.fieldDeadline() <= millis)) {
        tuple.nil();
      } else if (!FieldText.parse(hash.value().toByteArray(), columns.get(i).type(), tuple)) {
        throw misfit(ErrorCode.FIELD_TYPE, describe(i) + " must be of type " + typeOf(i));
      }
    }
    return tuple.toByteArray();
  }

  private boolean appendId(byte[] key, MessageWriter tuple) {
    return FieldText.parse(
        Arrays.copyOfRange(key, prefix.length(), key.length), columns.getFirst().type(), tuple);
  }

  private String typeOf(int column) {
    return columns.get(column).type().label();
  }

  private String describe(int column) {
    return "field '" + fieldOf(columns.get(column)) + "'";
  }

  private static BoxException misfit(ErrorCode code, String reason) {
    return new BoxException(code.number(), reason);
  }

  private static String fieldOf(FieldDefinition column) {
    return column.options().get("hash_field") instanceof String exact ? exact : column.name();
  }

  private static String faultOf(List<FieldDefinition> columns) {
    if (columns.isEmpty()
        || !Set.of(FieldType.STRING, FieldType.INTEGER, FieldType.UNSIGNED)
            .contains(columns.getFirst().type())) {
      return "the first column of a table over keys must be a string, integer or unsigned";
    }
    var fields = new HashSet<String>();
    for (FieldDefinition column : columns.subList(1, columns.size())) {
      Object exact = column.options().get("hash_field");
      if (exact != null && !(exact instanceof String)) {
        return "'hash_field' must be a string";
      } else if (!FieldText.supports(column.type())) {
        return "column '%s' cannot be of type %s in a table over keys"
            .formatted(column.name(), column.type().label());
      } else if (!fields.add(fieldOf(column))) {
        return "two columns name the field '" + fieldOf(column) + "'";
      }
    }
    return "";
  }
}
