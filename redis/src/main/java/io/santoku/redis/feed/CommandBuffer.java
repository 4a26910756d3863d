package io.santoku.redis.feed;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.network.text.Digits;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.text.DoublePrinter;

/// Commands in RESP, gathered off-heap. Starting one ends the one before.
///
/// The database of the first that needs one is left for the [Backlog] to select, since only that
/// knows which is selected already.
final class CommandBuffer implements AutoCloseable {
  /// For a command that works the same in every database.
  static final int ANY_DATABASE = -1;

  private static final int MAX_BATCH_ARGUMENTS = 1024;
  private static final int MAX_BATCH_BYTES = 1 << 20;
  private static final int KEPT_BYTES = 256 << 10;

  /// Of `*9\r\n`. A command with more arguments is moved up when it ends.
  private static final int SHORT_HEADER_BYTES = 4;

  private final GrowableBuffer buffer;
  private final GrowableBuffer digits;
  private int commands;
  private int firstDatabase = ANY_DATABASE;
  private int lastDatabase = ANY_DATABASE;

  // Of the unfinished command, which has no arguments if there is none.
  private int start;
  private int arguments;
  private String batchName = "";
  private long batchKey;

  CommandBuffer(Allocator allocator) {
    this.buffer = new GrowableBuffer(allocator);
    this.digits = new GrowableBuffer(allocator);
  }

  CommandBuffer begin(int database, String name) {
    if (database != ANY_DATABASE && database != lastDatabase) {
      if (lastDatabase == ANY_DATABASE) {
        firstDatabase = database;
      } else {
        begin(ANY_DATABASE, "SELECT").add(database);
      }
      lastDatabase = database;
    }
    end();
    commands++;
    start = buffer.length();
    buffer.extend(SHORT_HEADER_BYTES);
    return add(name);
  }

  /// Starts a command on a key, or goes on with the last if it was started so on the same bytes.
  CommandBuffer batch(int database, String name, Slice key) {
    if (!name.equals(batchName)
        || key.address() != batchKey
        || arguments >= MAX_BATCH_ARGUMENTS
        || buffer.length() - start >= MAX_BATCH_BYTES) {
      begin(database, name).add(key);
      batchName = name;
      batchKey = key.address();
    }
    return this;
  }

  CommandBuffer add(Slice bytes) {
    return add(bytes.address(), bytes.length());
  }

  /// In ASCII.
  CommandBuffer add(String word) {
    long text = scratch(word.length());
    for (int i = 0; i < word.length(); i++) {
      Memory.putByte(text + i, word.charAt(i));
    }
    return add(text, word.length());
  }

  CommandBuffer add(long number) {
    long text = scratch(Digits.MAX_BYTES);
    return add(text, (int) (Digits.writeSigned(text, number) - text));
  }

  CommandBuffer addScore(double score) {
    if (Double.isInfinite(score)) {
      return add(score > 0 ? "inf" : "-inf");
    }
    long text = scratch(DoublePrinter.MAX_BYTES);
    return add(text, (int) (DoublePrinter.write(text, score) - text));
  }

  /// Adds commands that need no database.
  void addAll(CommandBuffer other) {
    end();
    other.end();
    buffer.append(other.address(), other.length());
    commands += other.commands;
  }

  /// Finishes the last command.
  void end() {
    if (arguments == 0) {
      return;
    }
    long text = scratch(Digits.MAX_BYTES);
    int width = (int) (Digits.writeSigned(text, arguments) - text);
    if (width > 1) {
      int bodyBytes = buffer.length() - start - SHORT_HEADER_BYTES;
      buffer.extend(width - 1);
      long body = buffer.address() + start + SHORT_HEADER_BYTES;
      Memory.move(body, body + width - 1, bodyBytes);
    }
    long header = buffer.address() + start;
    Memory.putByte(header, '*');
    Memory.copy(text, header + 1, width);
    Memory.putByte(header + 1 + width, '\r');
    Memory.putByte(header + 2 + width, '\n');
    arguments = 0;
    batchName = "";
  }

  /// What takes away the commands that are added from now on. None of them may need a database.
  Runnable undoer() {
    end();
    int length = buffer.length();
    int count = commands;
    return () -> {
      buffer.truncate(length);
      commands = count;
      arguments = 0;
    };
  }

  void clear() {
    buffer.clear(KEPT_BYTES);
    commands = 0;
    arguments = 0;
    batchName = "";
    firstDatabase = ANY_DATABASE;
    lastDatabase = ANY_DATABASE;
  }

  long address() {
    return buffer.address();
  }

  int length() {
    return buffer.length();
  }

  int commands() {
    return commands;
  }

  int firstDatabase() {
    return firstDatabase;
  }

  int lastDatabase() {
    return lastDatabase;
  }

  @Override
  public void close() {
    buffer.close();
    digits.close();
  }

  private CommandBuffer add(long address, int length) {
    long bytes = Reply.bulkBytes(length);
    buffer.reserve(bytes);
    Reply.putBulk(buffer.extend((int) bytes), address, length);
    arguments++;
    return this;
  }

  private long scratch(int length) {
    digits.truncate(0);
    return digits.extend(length);
  }
}
