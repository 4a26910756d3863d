package io.santoku.redis.dump;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.GENERIC;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.network.Spool;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.command.Locking;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.rdb.Payloads;
import io.santoku.redis.rdb.RdbOutput;
import io.santoku.redis.rdb.ValueWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One `MIGRATE`. Its keys stay locked meanwhile, and each is deleted only once the target has said
/// that it has it.
final class Migration implements AutoCloseable {
  static final Command COMMAND =
      GENERIC
          .command(
              "MIGRATE host port key destination-db timeout [COPY] [REPLACE] [AUTH password|AUTH2 username password] [KEYS key...]",
              "Moves keys to another server.")
          .arity(-6)
          .flags(WRITE)
          .categories(Category.DANGEROUS)
          .key(MigrateOptions.KEY, KeyUse.READ_AND_DELETE)
          .orKeysAfter("KEYS", MigrateOptions::findKeys, KeyUse.READ_AND_DELETE)
          .locking(Locking.DYNAMIC)
          .handledBy((call, arguments, reply) -> {
            try (var migration = new Migration(call, arguments)) {
              reply.status(migration.run() ? "OK" : "NOKEY");
            }
          });

  private static final long DEFAULT_TIMEOUT_MILLIS = 1000;

  /// Replies are read after this many requests or bytes, so that neither side's buffers fill up.
  private static final int KEYS_PER_ROUND = 256;

  private static final int BYTES_PER_ROUND = 256 << 10;

  private final Call call;
  private final Request arguments;
  private final MigrateOptions options;
  private final ValueWriter writer;
  private final RdbOutput payload;
  private final Spool requests;

  /// A request has the form of a reply: an array of bulk strings.
  private final Reply request;

  private final List<Integer> keysSent = new ArrayList<>();
  private boolean isReading;
  private @Nullable String firstError;

  private Migration(Call call, Request arguments) {
    this.call = call;
    this.arguments = arguments;
    this.options = new MigrateOptions(arguments);
    this.writer = new ValueWriter(call.transaction(), call.server().engine().allocator());
    this.payload = new RdbOutput(call.server().engine().allocator());
    this.requests = new Spool(call.workspace().allocator());
    this.request = new Reply(requests);
  }

  /// Returns whether there was any key.
  private boolean run() {
    long timeoutMillis = arguments.integer(5);
    long database = arguments.integer(4);
    if (IntStream.rangeClosed(options.firstKey, options.lastKey)
        .noneMatch(index -> call.peek(index).exists())) {
      return false;
    }
    try (var target = new Target(timeoutMillis > 0 ? timeoutMillis : DEFAULT_TIMEOUT_MILLIS)) {
      target.connect(arguments.excerpt(1, 256), arguments.excerpt(2));
      if (logIn(target) && select(target, database)) {
        sendKeys(target);
      }
    } catch (IOException failure) {
      if (firstError == null) {
        throw new ErrorReply(
            "IOERR error or timeout "
                + (isReading ? "reading" : "writing")
                + " to target instance");
      }
    }
    if (firstError != null) {
      throw new ErrorReply("ERR Target instance replied with error: " + firstError);
    }
    return true;
  }

  @Override
  public void close() {
    writer.close();
    payload.close();
    requests.close();
  }

  private boolean logIn(Target target) throws IOException {
    if (options.credentialCount == 0) {
      return true;
    }
    request.array(1L + options.credentialCount);
    request.bulk("AUTH");
    for (int i = 0; i < options.credentialCount; i++) {
      request.bulk(arguments.slice(options.firstCredential + i));
    }
    send(target);
    return isAccepted(target);
  }

  private boolean select(Target target, long database) throws IOException {
    request.array(2);
    request.bulk("SELECT");
    request.bulkInteger(database);
    send(target);
    return isAccepted(target);
  }

  private void sendKeys(Target target) throws IOException {
    for (int index = options.firstKey; index <= options.lastKey; index++) {
      addRestore(index);
      if (index == options.lastKey
          || keysSent.size() == KEYS_PER_ROUND
          || requests.length() >= BYTES_PER_ROUND) {
        send(target);
        for (int sent : keysSent) {
          if (isAccepted(target) && !options.copies && call.peek(sent).exists()) {
            call.transaction().enforcement().enforcing(() -> call.peek(sent).delete(Cause.DEL));
          }
        }
        keysSent.clear();
      }
    }
  }

  private void addRestore(int index) {
    Entry entry = call.read(index);
    payload.clear();
    if (Payloads.write(entry, writer, payload)) {
      request.array(options.replaces ? 5 : 4);
      request.bulk("RESTORE");
      request.bulk(arguments.slice(index));
      request.bulkInteger(
          entry.deadline() == NO_DEADLINE ? 0 : Math.max(entry.deadline() - call.nowMillis(), 1));
      request.bulk(payload.bytes());
      if (options.replaces) {
        request.bulk("REPLACE");
      }
      keysSent.add(index);
    }
  }

  private void send(Target target) throws IOException {
    isReading = false;
    target.write(requests.address(), requests.length());
    requests.clear();
  }

  private boolean isAccepted(Target target) throws IOException {
    isReading = true;
    String error = target.readError();
    if (firstError == null) {
      firstError = error;
    }
    return error == null;
  }
}
