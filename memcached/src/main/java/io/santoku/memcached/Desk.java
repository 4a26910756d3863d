package io.santoku.memcached;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.memcached.binary.BinaryParser;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Host;
import io.santoku.memcached.request.Item;
import io.santoku.memcached.request.Outcome;
import io.santoku.memcached.request.Parser;
import io.santoku.memcached.request.Request;
import io.santoku.memcached.stats.Statistics;
import io.santoku.memcached.stats.Tally;
import io.santoku.memcached.text.TextParser;
import io.santoku.memcached.text.TextReplies;
import io.santoku.network.Spool;
import io.santoku.network.Worker;
import io.santoku.network.Workspace;
import io.santoku.network.routing.ReplyOrder;
import io.santoku.network.routing.Undelivered;

/// What the [Relay]s of one event loop share. It makes the replies that no shard gives.
final class Desk implements Worker.Local {
  final Batch batch;

  private final Parser text = new TextParser();
  private final Parser binary = new BinaryParser();
  private final Item noItem = new Item();
  private final Allocator allocator;
  private final Tally tally;
  private final SessionCommands sessionCommands;
  private final Spool spool;

  Desk(Host host, Statistics statistics, Workspace workspace) {
    this.batch = new Batch(host, workspace);
    this.allocator = workspace.allocator();
    this.tally = statistics.newTally();
    this.sessionCommands = new SessionCommands(statistics, tally);
    this.spool = new Spool(allocator);
  }

  Parser parserFor(long firstInput) {
    return BinaryParser.recognizes(firstInput) ? binary : text;
  }

  /// For a request that uses no data, or has been refused.
  byte[] answer(MemcachedSession session, Parser parser, Request request) {
    sessionCommands.run(session, parser, request, spool);
    if (request.failure != null) {
      tally.failed(request.failure);
      request.replies.fail(request, request.failure, spool);
    }
    return takeReplies();
  }

  /// What a shard says if all goes well, for a request that has no key.
  byte[] acknowledgement(Request request) {
    request.replies.answer(request, Outcome.DONE, noItem, spool);
    return takeReplies();
  }

  /// Gives an error for each of these whole requests, or hangs up if one of them allows no reply.
  void fail(ReplyOrder.Place place, byte[] requests, Undelivered why) {
    try (var copy = new GrowableBuffer(allocator)) {
      long keySpace = copy.extend(Request.MAX_KEY_BYTES + requests.length);
      long start = keySpace + Request.MAX_KEY_BYTES;
      long end = start + requests.length;
      Memory.copy(requests, 0, start, requests.length);
      var request = new Request(TextReplies.INSTANCE, keySpace);
      Parser parser = parserFor(start);
      for (long at = start; at < end; at += request.bytes) {
        // A value that is longer than all of this was refused, and is not here.
        request.bytes = parser.parse(at, end, null, requests.length, request);
        int before = spool.length();
        request.replies.fail(request, failureOf(why, request.writes()), spool);
        if (spool.length() == before || request.bytes == Parser.INCOMPLETE) {
          spool.clear();
          place.hangUp();
          return;
        }
      }
      place.fill(takeReplies());
    }
  }

  static Failure failureOf(Undelivered why, boolean writes) {
    String reason = String.valueOf(why.getMessage());
    return writes && why.mayHaveRun() ? Failure.inDoubt(reason) : Failure.unavailable(reason);
  }

  static byte[] bytesAt(long address, int length) {
    byte[] bytes = new byte[length];
    Memory.copy(address, bytes, length);
    return bytes;
  }

  @Override
  public void close() {
    batch.close();
    tally.close();
    spool.close();
  }

  private byte[] takeReplies() {
    byte[] replies = spool.length() == 0 ? new byte[0] : bytesAt(spool.address(), spool.length());
    spool.clear();
    return replies;
  }
}
