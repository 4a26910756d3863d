package io.santoku.redis.sentinel;

import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;
import io.santoku.network.Connection;
import io.santoku.network.Guest;
import io.santoku.network.Parcel;
import io.santoku.network.Session;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.ProtocolException;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.protocol.RequestParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/// One client of the Sentinel port. It never touches the store.
final class SentinelSession implements Session, Parcel.Recipient {
  private static final int MAX_ARGUMENT_BYTES = 16 << 10;
  private static final int ANY = Integer.MAX_VALUE;

  private final SentinelDoor door;
  private final Connection connection;
  private final Guest guest;
  private final Reply reply;
  private final RequestParser parser = new RequestParser();
  private final Request request = new Request();
  private final GrowableBuffer inlineWords;
  private final Subscriptions subscriptions;
  private final Introductions introductions;
  private final SentinelCommand sentinel;

  SentinelSession(SentinelDoor door, Connection connection, Guest guest) {
    this.door = door;
    this.connection = connection;
    this.guest = guest;
    reply = new Reply(connection.outbox());
    inlineWords = new GrowableBuffer(connection.worker().network().allocator());
    subscriptions = new Subscriptions(reply);
    introductions = new Introductions(connection, guest, ((Client.Owner) guest).client(), reply);
    sentinel = new SentinelCommand(door, connection, guest, reply);
  }

  @Override
  public int serve(long input, int length) {
    if (length == 0 || !connection.catchUpOnParcels()) {
      return 0;
    }
    parser.setLimits(MAX_ARGUMENT_BYTES, !guest.mustLogIn());
    int bytes = 0;
    try {
      bytes =
          RequestParser.isInline(input)
              ? parser.parseInline(input, input + length, request, inlineWords)
              : parser.parse(input, input + length, request);
      if (bytes != RequestParser.INCOMPLETE && request.count() > 0) {
        if (!run()) {
          return 0;
        }
        guest.countCommands(1);
      }
    } catch (ErrorReply refusal) {
      reply.error(refusal.text());
    } catch (ProtocolException malformed) {
      reply.error(String.valueOf(malformed.getMessage()));
      connection.closeAfterReplies();
    } finally {
      request.clear();
    }
    return bytes;
  }

  @Override
  public void receive(long address, int length) {
    String[] event = new Slice().wrap(address, length).toString().split(" ", 2);
    subscriptions.deliver(event[0], event[1]);
  }

  @Override
  public Connection connection() {
    return connection;
  }

  @Override
  public long queuedBytes() {
    return 0;
  }

  @Override
  public boolean mustLogIn() {
    return guest.mustLogIn();
  }

  @Override
  public Guest guest() {
    return guest;
  }

  @Override
  public void close() {
    door.subscribers.remove(this);
    inlineWords.close();
    guest.close();
  }

  /// Returns false if the request must be offered again.
  private boolean run() {
    String name = request.text(0).toLowerCase(Locale.ROOT);
    switch (name) {
      case "sentinel" -> {
        admit(name, 2, ANY);
        return sentinel.run(request);
      }
      case "subscribe", "psubscribe" -> {
        requireCount(name, 2, ANY);
        subscriptions.add(request, name.startsWith("p"));
        noteSubscriptions();
      }
      case "unsubscribe", "punsubscribe" -> {
        subscriptions.remove(request, name.startsWith("p"));
        noteSubscriptions();
      }
      case "ping" -> {
        requireCount(name, 1, 2);
        ping();
      }
      case "quit" -> {
        reply.ok();
        connection.closeAfterReplies();
      }
      case "hello" -> {
        admit(name, 1, ANY);
        introductions.hello(request);
      }
      case "auth" -> {
        admit(name, 2, ANY);
        introductions.auth(request);
      }
      case "client" -> {
        admit(name, 2, ANY);
        introductions.client(request);
      }
      case "role" -> {
        admit(name, 1, 1);
        reply.array(2);
        reply.bulk("sentinel");
        reply.array(1);
        reply.bulk(door.host.masterName());
      }
      case "info" -> {
        admit(name, 1, ANY);
        info();
      }
      default ->
          throw new ErrorReply(
              ("ERR unknown command '" + request.excerpt(0) + "'. This is the Sentinel port:")
                  + " SENTINEL GET-MASTER-ADDR-BY-NAME tells where the data is.");
    }
    return true;
  }

  private void admit(String name, int minCount, int maxCount) {
    requireCount(name, minCount, maxCount);
    if (takesOnlyPushes()) {
      throw new ErrorReply(
          ("ERR Can't execute '" + name + "': only (P)SUBSCRIBE / (P)UNSUBSCRIBE / PING / QUIT")
              + " are allowed in this context");
    }
  }

  private void requireCount(String name, int min, int max) {
    if (request.count() < min || request.count() > max) {
      throw ErrorReply.wrongArity(name);
    }
  }

  private boolean takesOnlyPushes() {
    return reply.version() == 2 && !subscriptions.isEmpty();
  }

  private void noteSubscriptions() {
    connection.setSubscribed(!subscriptions.isEmpty());
    if (subscriptions.isEmpty()) {
      door.subscribers.remove(this);
    } else {
      door.subscribers.add(this);
    }
  }

  private void ping() {
    if (takesOnlyPushes()) {
      reply.array(2);
      reply.bulk("pong");
      reply.bulk(request.count() == 2 ? request.text(1) : "");
    } else if (request.count() == 2) {
      reply.bulk(request.slice(1));
    } else {
      reply.pong();
    }
  }

  private void info() {
    Topology topology = door.topology();
    List<String> sections = new ArrayList<>();
    if (asksFor("server")) {
      sections.add(
          ("# Server\r\nredis_version:" + ServerState.REDIS_VERSION + "\r\n")
              + ("redis_mode:sentinel\r\nrun_id:" + topology.selfId() + "\r\n"));
    }
    if (asksFor("sentinel")) {
      sections.add(new Description(door.host, topology, reply, false).infoSection());
    }
    reply.verbatim(String.join("\r\n", sections));
  }

  private boolean asksFor(String section) {
    List<String> names = List.of(section, "default", "all", "everything");
    return request.count() == 1
        || IntStream.range(1, request.count())
            .anyMatch(at -> names.stream().anyMatch(name -> request.is(at, name)));
  }
}
