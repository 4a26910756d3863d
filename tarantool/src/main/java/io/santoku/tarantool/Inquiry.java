package io.santoku.tarantool;

import io.santoku.engine.space.Cursor;
import io.santoku.engine.space.Index;
import io.santoku.engine.space.IteratorType;
import io.santoku.engine.space.KeyPart;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// What a router adds to a data request for a shard: which definition of the space it has routed
/// by, and what it wants to know of the tuples that a SELECT names. It needs no right beyond those
/// of the request.
///
///     [kind, definition, after or nil, pageBytes]
///
/// @param after of a page: the position that it follows, or null for the first
/// @param pageBytes of a page: it ends with the tuple that takes it past this size
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Inquiry(Kind kind, int definition, byte @Nullable [] after, long pageBytes) {
  enum Kind {
    /// What the request would give without an inquiry.
    TUPLES,

    /// Each tuple and then its [position][Cursor#position], and at last whether more may follow.
    PAGE,

    /// The one tuple, if any, with the whole key of a unique index.
    GET,
    COUNT,
    SIZE,
    BYTES
  }

  private static final List<Kind> KINDS = List.of(Kind.values());
  private static final int FIELDS = 4;

  static Inquiry of(Kind kind, Space space, long indexId) {
    return new Inquiry(kind, definitionOf(space, indexId), null, 0);
  }

  static Inquiry read(MessageReader reader) {
    long kind = reader.readArrayHeader() == FIELDS ? reader.readUnsigned() : -1;
    if (kind < 0 || kind >= KINDS.size()) {
      throw ErrorCode.INVALID_MSGPACK.with("packet");
    }
    int definition = (int) reader.readInteger();
    byte[] after = null;
    if (reader.type() == MessageType.NIL) {
      reader.skip();
    } else {
      after = reader.readPayload();
    }
    return new Inquiry(KINDS.get((int) kind), definition, after, reader.readUnsigned());
  }

  void write(MessageWriter out) {
    Messages.write(out, Arrays.asList(kind.ordinal(), definition, after, pageBytes));
  }

  /// A router that is behind or ahead of this shard may have picked it for the wrong reason.
  void checkFits(Space space, long indexId) {
    if (definition != definitionOf(space, indexId)) {
      throw new BoxException(
          ErrorCode.WRONG_SCHEMA_VERSION.number(),
          "The definition of space '%s' is changing, and nothing was done: try again"
              .formatted(space.name()));
    }
  }

  /// Gives each element of the reply to a SELECT.
  void answer(Spaces spaces, Space space, Request select, Consumer<byte[]> results) {
    Index index = space.index(select.indexId);
    IteratorType iterator = IteratorType.of(select.iterator);
    switch (kind) {
      case TUPLES ->
          spaces.select(space, index, iterator, select.key, select.offset, select.limit, results);
      case PAGE ->
          page(spaces, spaces.search(space, index, iterator, select.key), select.limit, results);
      case GET -> Optional.ofNullable(spaces.get(space, index, select.key)).ifPresent(results);
      case COUNT ->
          results.accept(Messages.encode(spaces.count(space, index, iterator, select.key)));
      case SIZE -> results.accept(Messages.encode(spaces.size(space, index)));
      case BYTES -> results.accept(Messages.encode(spaces.memoryBytes(space, index)));
    }
  }

  private void page(Spaces spaces, Cursor cursor, long limit, Consumer<byte[]> results) {
    if (after != null) {
      cursor.continueAfter(after);
    }
    var takesMore =
        new Predicate<byte[]>() {
          long rows;
          long bytes;

          @Override
          public boolean test(byte[] tuple) {
            byte[] position = Messages.encode(cursor.position());
            results.accept(tuple);
            results.accept(position);
            bytes += tuple.length + position.length;
            return ++rows < limit && bytes < pageBytes;
          }
        };
    boolean mayHaveMore = limit == 0 || cursor.feed(spaces, takesMore);
    results.accept(Messages.encode(mayHaveMore));
  }

  /// A hash, the same on every node, of what decides a request's shard and the order of its tuples.
  private static int definitionOf(Space space, long indexId) {
    int hash = 31 * space.name().hashCode() + Objects.hashCode(space.options().get("shard_key"));
    for (Index index : space.indexes()) {
      if (index.isPrimary() || index.id() == indexId) {
        hash = 31 * hash + index.functionId();
        for (KeyPart part : index.parts()) {
          hash = 31 * (31 * hash + part.field()) + part.pathText().hashCode();
          hash = 31 * hash + part.collation().id();
        }
      }
    }
    return hash;
  }
}
