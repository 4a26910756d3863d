package io.santoku.memcached;

import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.table.Prefetcher;
import io.santoku.memcached.request.Host;
import io.santoku.memcached.request.KeyList;
import io.santoku.memcached.request.Parser;
import io.santoku.memcached.request.Request;
import io.santoku.memcached.text.TextReplies;
import io.santoku.network.Workspace;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The next few requests of a pipeline, or keys of a `get`, parsed together so that they can be
/// fetched from memory together. Each event loop reuses one.
final class Batch implements AutoCloseable {
  private static final int CAPACITY = Prefetcher.CAPACITY;
  private static final int MAX_VALUE_BYTES_BEFORE_LOGIN = 16 << 10;

  private final Host host;
  private final int database;
  private final Transaction transaction;
  private final Store store;
  private final GrowableBuffer decodedKeys;
  private final Request[] requests = new Request[CAPACITY];

  Batch(Host host, Workspace workspace) {
    this.host = host;
    this.database = host.database();
    this.transaction = workspace.transaction();
    this.store = transaction.store();
    this.decodedKeys = new GrowableBuffer(workspace.allocator());
    long space = decodedKeys.extend(CAPACITY * Request.MAX_KEY_BYTES);
    Arrays.setAll(
        requests, i -> new Request(TextReplies.INSTANCE, space + (long) i * Request.MAX_KEY_BYTES));
  }

  Request get(int index) {
    return requests[index];
  }

  /// Parses as many whole requests as fit, prefetches their keys, and returns their number.
  int read(MemcachedSession session, Parser parser, long start, long end) {
    if (session.mustLogIn()) {
      return readBeforeLogin(parser, session.openKeys(), start, end);
    }
    int maxValueBytes = host.maxItemBytes();
    KeyList keys = session.openKeys();
    int size = 0;
    for (long at = start; at < end && size < CAPACITY; ) {
      Request request = requests[size];
      if (!parse(parser, keys, at, end, maxValueBytes, request)) {
        break;
      }
      size++;
      if (request.failure != null) {
        break;
      }
      keys = request.moreKeys;
      at += request.bytes;
    }
    if (size > 1) {
      for (int i = 0; i < size; i++) {
        expect(requests[i]);
      }
      transaction.expectations().fetch();
    }
    return size;
  }

  /// As [#read], but one request at most, since it decides what the next one means.
  private int readBeforeLogin(Parser parser, @Nullable KeyList openKeys, long start, long end) {
    if (!parse(parser, openKeys, start, end, MAX_VALUE_BYTES_BEFORE_LOGIN, requests[0])) {
      return 0;
    }
    parser.demandLogin(requests[0]);
    return 1;
  }

  /// Names the key of the first request, for a prefetch that spans several clients.
  void expectFirst(Parser parser, @Nullable KeyList openKeys, long start, long end) {
    if (parse(parser, openKeys, start, end, host.maxItemBytes(), requests[0])) {
      expect(requests[0]);
    }
  }

  @Override
  public void close() {
    decodedKeys.close();
  }

  private boolean parse(
      Parser parser,
      @Nullable KeyList keys,
      long at,
      long end,
      int maxValueBytes,
      Request request) {
    request.bytes = parser.parse(at, end, keys, maxValueBytes, request);
    if (request.bytes == Parser.INCOMPLETE) {
      return false;
    }
    if (request.operation.hasKey()) {
      request.keyHash = store.hash(request.key.address(), request.key.length());
    }
    return true;
  }

  private void expect(Request request) {
    if (request.operation.hasKey()) {
      transaction.expectations().addKey(database, request.keyHash);
    }
  }
}
