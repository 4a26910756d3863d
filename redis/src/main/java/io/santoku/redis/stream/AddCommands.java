package io.santoku.redis.stream;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.STREAM;
import static io.santoku.redis.stream.Streams.handler;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.stream.EntryBuilder;
import io.santoku.engine.stream.StreamId;
import io.santoku.engine.stream.StreamValue;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.command.Trait;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Adding entries, and setting where their IDs go on from.
final class AddCommands {
  static final List<Command> ALL =
      List.of(
          STREAM
              .command(
                  "XADD key [NOMKSTREAM] %s [%s] (* | id) field value [field value ...]"
                      .formatted(TrimOptions.REFERENCES_SYNTAX, TrimOptions.SYNTAX),
                  "Adds an entry to a stream, and may trim it.")
              .arity(-5)
              .flags(WRITE, DENYOOM, FAST)
              .key(1, KeyUse.UPDATE)
              .traits(Trait.SOMETIMES_LONG)
              .handledBy(handler(AddCommands::add)),
          STREAM
              .command(
                  "XSETID key last-id [ENTRIESADDED entries-added] [MAXDELETEDID max-deleted-id]",
                  "Sets a stream's last ID and counters.")
              .arity(-3)
              .flags(WRITE, DENYOOM, FAST)
              .key(1, KeyUse.UPDATE)
              .handledBy(handler(AddCommands::setId)));

  private static final long MAX_ENTRY_BYTES = 1 << 30;
  private static final long NOT_GIVEN = -1;

  private AddCommands() {}

  private static void add(Streams streams, Request arguments, Reply reply) {
    TrimOptions trim = streams.trimOptions.clear();
    boolean mayCreate = true;
    int at = 2;
    while (at < arguments.count() && !Ids.isSymbol(arguments, at, '*')) {
      int next = trim.parseOne(arguments, at);
      if (next > at) {
        at = next;
      } else if (arguments.is(at, "nomkstream")) {
        mayCreate = false;
        at++;
      } else if (arguments.is(at, "idmp") || arguments.is(at, "idmpauto")) {
        throw Errors.unsupported("XADD with IDMP or IDMPAUTO");
      } else {
        break;
      }
    }
    StreamId id = streams.id;
    boolean hasMillis = at < arguments.count() && !Ids.isSymbol(arguments, at, '*');
    boolean hasSequence = hasMillis && Ids.parseNew(arguments, at, id);
    trim.check(false);
    int parts = arguments.count() - at - 1;
    if (parts < 2 || parts % 2 != 0) {
      throw ErrorReply.wrongArity("xadd");
    }
    if (hasSequence && id.isZero()) {
      throw new ErrorReply("ERR The ID specified in XADD must be greater than 0-0");
    }

    StreamValue stream = streams.write(1);
    if (!stream.exists() && !mayCreate) {
      reply.nil();
      return;
    }
    if (!hasMillis) {
      id.set(streams.call.nowMillis(), 0);
    }
    placeAfter(stream.lastId(), id, hasMillis, hasSequence);
    stream.append(id, gather(arguments, at + 1, streams.newEntry), Cause.XADD);
    trim.apply(streams);
    streams.writer.id(id, reply);
  }

  /// Raises the parts of an ID that the client left open, as far as it takes.
  private static void placeAfter(
      StreamId last, StreamId id, boolean hasMillis, boolean hasSequence) {
    if (last.isHighest()) {
      throw new ErrorReply(
          "ERR The stream has exhausted the last possible ID, unable to add more items");
    }
    if (last.isBefore(id)) {
      return;
    }
    long givenMillis = id.millis();
    id.set(last).increment();
    if (hasSequence || (hasMillis && id.millis() != givenMillis)) {
      throw new ErrorReply(
          "ERR The ID specified in XADD is equal or smaller than the target stream top item");
    }
  }

  private static EntryBuilder gather(Request arguments, int first, EntryBuilder entry) {
    long bytes = 0;
    for (int i = first; i < arguments.count(); i++) {
      bytes += arguments.length(i);
    }
    if (bytes > MAX_ENTRY_BYTES) {
      throw new ErrorReply("ERR Elements are too large to be stored");
    }
    entry.begin((arguments.count() - first) / 2);
    for (int i = first; i < arguments.count(); i += 2) {
      entry.name(arguments.slice(i)).value(arguments.slice(i + 1));
    }
    return entry;
  }

  private static void setId(Streams streams, Request arguments, Reply reply) {
    StreamId last = Ids.parse(arguments, 2, streams.id);
    StreamId maxDeleted = streams.otherId.set(0, 0);
    long added = NOT_GIVEN;
    for (int i = 3; i < arguments.count(); i += 2) {
      if (arguments.isFollowed(i, "entriesadded")) {
        added = arguments.integer(i + 1);
        if (added < 0) {
          throw new ErrorReply("ERR entries_added must be positive");
        }
      } else if (arguments.isFollowed(i, "maxdeletedid")) {
        if (last.isBefore(Ids.parse(arguments, i + 1, maxDeleted))) {
          throw tooSmall("ID", "the provided max_deleted_entry_id");
        }
      } else {
        throw ErrorReply.syntax();
      }
    }

    StreamValue stream = streams.write(1);
    if (!stream.exists()) {
      throw Errors.noKey();
    }
    if (last.isBefore(stream.maxDeletedId())) {
      throw tooSmall("ID", "current max_deleted_entry_id");
    }
    if (stream.countUpTo(last) < stream.length()) {
      throw tooSmall("ID", "the target stream top item");
    }
    if (added != NOT_GIVEN && added < stream.length()) {
      throw tooSmall("entries_added", "the target stream length");
    }
    stream.setCounters(
        last,
        added == NOT_GIVEN ? stream.entriesAdded() : added,
        maxDeleted.isZero() ? stream.maxDeletedId() : maxDeleted,
        Cause.XSETID);
    reply.ok();
  }

  private static ErrorReply tooSmall(String given, String least) {
    return new ErrorReply("ERR The " + given + " specified in XSETID is smaller than " + least);
  }
}
