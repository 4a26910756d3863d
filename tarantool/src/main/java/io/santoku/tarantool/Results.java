package io.santoku.tarantool;

import io.santoku.engine.tuple.MessageWriter;

/// Gathers the elements of a reply from several shards, up to a size.
final class Results {
  private final MessageWriter out = new MessageWriter();
  private final int array = Reply.beginArray(out);
  private final int maxBytes;
  private int count;

  Results(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  void add(byte[] element) {
    if (element.length > maxBytes - out.length()) {
      throw DataRequests.tooLong();
    }
    out.append(element);
    count++;
  }

  int bytes() {
    return out.length();
  }

  byte[] toArray() {
    Reply.endArray(out, array, count);
    return out.toByteArray();
  }
}
