package io.santoku.redis;

import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.shard.Slots;
import io.santoku.engine.table.Prefetcher;
import io.santoku.network.Workspace;
import io.santoku.redis.command.CommandFinder;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.Locking;
import io.santoku.redis.protocol.ProtocolException;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.protocol.RequestParser;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The next few requests of a pipeline, parsed together so that their keys can be fetched from
/// memory together. Each thread reuses one.
final class Batch implements AutoCloseable {
  private static final int CAPACITY = Prefetcher.CAPACITY;

  /// One request, and what is known of it before it runs.
  static final class Item {
    final Request request = new Request();

    int bytes;
    @Nullable KnownCommand known;

    /// Whether there is a command, and it accepts this many arguments.
    boolean isWellFormed;

    long firstKeyHash;

    /// In a cluster, [that of its keys][Command#slotOf].
    int slot = Slots.NONE;

    /// Where it starts, and how much input there is from there on.
    long address;

    int bytesToEnd;

    void expectIn(Transaction transaction, int database) {
      if (isWellFormed && known != null && known.command().firstKey() != 0) {
        transaction.expectations().addKey(database, firstKeyHash);
        int named = known.command().itemIn(request);
        if (named != 0) {
          transaction
              .expectations()
              .addItem(database, firstKeyHash, request.address(named), request.length(named));
        }
      }
    }

    boolean isDynamic() {
      return known != null && known.command().locking() == Locking.DYNAMIC;
    }
  }

  private final CommandFinder commands;
  private final Transaction transaction;
  private final Store store;
  private final GrowableBuffer inlineWords;
  private final Item[] items = new Item[CAPACITY];
  private final RequestParser previewer = new RequestParser();
  private final boolean isForDynamic;
  private int size;

  /// A batch ends with the first request that is for the other kind of thread.
  Batch(CommandTable commands, Workspace workspace, boolean isForDynamic) {
    this.isForDynamic = isForDynamic;
    this.commands = new CommandFinder(commands);
    this.transaction = workspace.transaction();
    this.store = transaction.store();
    this.inlineWords = new GrowableBuffer(workspace.allocator());
    Arrays.setAll(items, _ -> new Item());
  }

  int size() {
    return size;
  }

  Item get(int index) {
    return items[index];
  }

  /// Parses as many whole requests as fit. It throws only if the very first is malformed: a later
  /// one must wait its turn, and the requests before it may yet change the limits that it broke.
  void parse(RequestParser parser, long start, long end) throws ProtocolException {
    size = 0;
    try {
      boolean isLast = false;

      for (long at = start; at < end && size < CAPACITY && !isLast; at += items[size++].bytes) {
        Item item = items[size];
        item.bytesToEnd = (int) (end - at);
        item.address = at;
        boolean inline = RequestParser.isInline(at);
        item.bytes =
            inline
                ? parser.parseInline(at, end, item.request, inlineWords)
                : parser.parse(at, end, item.request);
        if (item.bytes == RequestParser.INCOMPLETE) {
          item.request.clear();
          break;
        }
        resolve(item);
        // An inline request ends it too, as the next one would overwrite its words.
        isLast = inline || item.isDynamic() != isForDynamic;
      }
    } catch (ProtocolException malformed) {
      items[size].request.clear();
      if (size == 0) {
        throw malformed;
      }
    }
    if (size > 0) {
      parser.reset();
    }
  }

  void prefetch(int database) {
    if (size > 1) {
      for (int i = 0; i < size; i++) {
        items[i].expectIn(transaction, database);
      }
      transaction.expectations().fetch();
    }
  }

  /// Names the key of the first request, for a prefetch that spans several clients.
  void expectFirst(int database, long start, long end) {
    Item item = items[0];
    try {
      previewer.reset();
      if (!RequestParser.isInline(start)
          && previewer.parse(start, end, item.request) != RequestParser.INCOMPLETE) {
        resolve(item);
        item.expectIn(transaction, database);
      }
    } catch (ProtocolException malformed) {
      // It is reported when the request is served.
    }
  }

  void clear() {
    while (size > 0) {
      items[--size].request.clear();
    }
  }

  @Override
  public void close() {
    inlineWords.close();
  }

  private void resolve(Item item) {
    Request request = item.request;
    KnownCommand known = request.count() == 0 ? null : commands.resolve(request);
    item.known = known;
    item.isWellFormed = known != null && known.command().accepts(request.count());
    if (known != null && item.isWellFormed) {
      item.firstKeyHash = known.command().firstKeyHash(request, store);
    }
    if (store.shard() != null) {
      item.slot = known != null && item.isWellFormed ? known.command().slotOf(request) : Slots.NONE;
    }
  }
}
