package io.santoku.redis.dump;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.GENERIC;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.memory.SizeClasses;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.rdb.Payloads;
import io.santoku.redis.rdb.RdbInput;
import io.santoku.redis.rdb.UnsupportedValueException;
import io.santoku.redis.rdb.ValueReader;

/// `RESTORE`, and what each event loop reuses for it.
final class Restore implements AutoCloseable {
  static final Command COMMAND =
      GENERIC
          .command(
              "RESTORE key ttl serialized-value [REPLACE] [ABSTTL] [IDLETIME seconds] [FREQ frequency]",
              "Creates a key from a value that DUMP has serialized.")
          .arity(-4)
          .flags(WRITE, DENYOOM)
          .categories(Category.DANGEROUS)
          .key(1, KeyUse.OVERWRITE)
          .handledBy((call, arguments, reply) ->
              call.local(Restore.class, Restore::new).run(call, arguments, reply));

  private static final int NOT_GIVEN = -1;
  private static final int MAX_FREQUENCY = 255;

  private final RdbInput input = new RdbInput();
  private final ValueReader reader;

  private boolean replaces;
  private boolean isAbsolute;
  private long idleSeconds;
  private long frequency;

  private Restore(Call call) {
    reader = new ValueReader(call.transaction(), call.server().engine().allocator());
  }

  private void run(Call call, Request arguments, Reply reply) {
    parseOptions(arguments);
    Entry entry = call.write(1);
    if (entry.exists() && !replaces) {
      throw new ErrorReply("BUSYKEY Target key name already exists.");
    }
    long deadline = deadline(arguments.integer(2), call);
    try {
      read(arguments.slice(3), call);
      if (deadline == NO_DEADLINE || !call.transaction().isDue(deadline)) {
        reader.storeAs(entry, deadline, Cause.RESTORE);
        stamp(entry);
      } else if (entry.exists()) {
        entry.delete(Cause.DEL);
      }
    } finally {
      reader.discard();
    }
    reply.ok();
  }

  @Override
  public void close() {
    reader.close();
  }

  private void parseOptions(Request arguments) {
    replaces = false;
    isAbsolute = false;
    idleSeconds = NOT_GIVEN;
    frequency = NOT_GIVEN;
    for (int i = 4; i < arguments.count(); i++) {
      if (arguments.is(i, "replace")) {
        replaces = true;
      } else if (arguments.is(i, "absttl")) {
        isAbsolute = true;
      } else if (arguments.isFollowed(i, "idletime") && frequency == NOT_GIVEN) {
        idleSeconds = arguments.integer(++i);
        if (idleSeconds < 0) {
          throw new ErrorReply("ERR Invalid IDLETIME value, must be >= 0");
        }
      } else if (arguments.isFollowed(i, "freq") && idleSeconds == NOT_GIVEN) {
        frequency = arguments.integer(++i);
        if (frequency < 0 || frequency > MAX_FREQUENCY) {
          throw new ErrorReply("ERR Invalid FREQ value, must be >= 0 and <= 255");
        }
      } else {
        throw ErrorReply.syntax();
      }
    }
  }

  /// A lifetime that overflows lasts to the end of time. In Redis it wraps, and the value is lost.
  private long deadline(long millis, Call call) {
    if (millis < 0) {
      throw new ErrorReply("ERR Invalid TTL value, must be >= 0");
    }
    if (millis == 0) {
      return NO_DEADLINE;
    }
    long origin = isAbsolute ? 0 : call.nowMillis();
    return origin + Math.min(millis, Long.MAX_VALUE - origin);
  }

  private void read(Slice payload, Call call) {
    if (!Payloads.hasSoundFooter(payload)) {
      throw new ErrorReply("ERR DUMP payload version or checksum are wrong");
    }
    try {
      Payloads.read(payload, maxExpandedBytes(call), input, reader);
    } catch (MalformedDataException malformed) {
      throw new ErrorReply("ERR Bad data format");
    } catch (UnsupportedValueException unsupported) {
      throw new ErrorReply("ERR Bad data format: " + unsupported.getMessage());
    }
  }

  /// A larger value could not stay in memory, or not be logged as one change.
  private static long maxExpandedBytes(Call call) {
    long maxMemory = call.server().store().memoryPolicy().maxBytesOf(call.client().database);
    return Math.min(maxMemory == 0 ? Long.MAX_VALUE : maxMemory, SizeClasses.MAX_BLOCK_BYTES);
  }

  /// Even without an option, so that the key does not inherit the use of one that it replaces.
  private void stamp(Entry entry) {
    if (frequency != NOT_GIVEN) {
      entry.setFrequency((int) frequency);
    } else {
      entry.setIdleSeconds(Math.max(idleSeconds, 0));
    }
  }
}
