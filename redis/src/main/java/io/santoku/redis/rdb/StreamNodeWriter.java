package io.santoku.redis.rdb;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.stream.EntryCursor;
import io.santoku.engine.stream.StreamId;
import io.santoku.engine.stream.StreamValue;

/// Writes a stream's entries as [nodes][StreamNodeReader], of the size that Redis gives them.
final class StreamNodeWriter implements AutoCloseable {
  private static final int MAX_ENTRIES = 100;
  private static final int MAX_BYTES = 4096;

  private final ListpackBuilder node;
  private final StreamId base = new StreamId();

  StreamNodeWriter(Allocator allocator) {
    this.node = new ListpackBuilder(allocator);
  }

  /// Writes the number of nodes, and then each.
  void write(StreamValue stream, RdbOutput output) {
    EntryCursor entries = stream.entries();
    long nodes = 0;
    for (long first = 0; first < stream.length(); first += nodeLength(entries, first)) {
      nodes++;
    }
    output.length(nodes);
    try {
      for (long first = 0; first < stream.length(); ) {
        int length = nodeLength(entries, first);
        entries.seek(first);
        writeNode(entries, length, output);
        first += length;
      }
    } finally {
      node.clear();
    }
  }

  @Override
  public void close() {
    node.close();
  }

  private static int nodeLength(EntryCursor entries, long first) {
    entries.seek(first);
    long bytes = entries.storedBytes();
    int length = 1;
    for (; length < MAX_ENTRIES && entries.next(); length++) {
      bytes += entries.storedBytes();
      if (bytes > MAX_BYTES) {
        break;
      }
    }
    return length;
  }

  /// The node takes its ID and its names from its first entry.
  private void writeNode(EntryCursor entries, int length, RdbOutput output) {
    base.set(entries.id());
    node.begin();
    node.add(length);
    node.add(0);
    long fields = entries.openFields();
    node.add(fields);
    for (long i = 0; i < fields; i++) {
      node.add(entries.nextName());
      entries.nextValue();
    }
    node.add(0);

    boolean namesAreShared = entries.hasSharedNames();
    for (int i = 0; i < length; i++, entries.next()) {
      fields = entries.openFields();
      addEntry(entries, fields, i == 0 || (namesAreShared && entries.hasSharedNames()));
    }
    output.length(StreamId.BYTES);
    output.streamId(base);
    output.string(node.finish());
  }

  private void addEntry(EntryCursor entries, long fields, boolean hasNodesNames) {
    StreamId id = entries.id();
    node.add(hasNodesNames ? StreamNodeReader.HAS_NODES_NAMES : 0);
    node.add(id.millis() - base.millis());
    node.add(id.sequence() - base.sequence());
    if (!hasNodesNames) {
      node.add(fields);
    }
    for (long i = 0; i < fields; i++) {
      Slice name = entries.nextName();
      if (!hasNodesNames) {
        node.add(name);
      }
      node.add(entries.nextValue());
    }
    node.add(StreamNodeReader.elementsOf(fields, hasNodesNames));
  }
}
