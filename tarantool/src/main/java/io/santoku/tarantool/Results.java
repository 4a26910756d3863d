package io.santoku.tarantool;

import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import java.util.ArrayList;
import java.util.List;

/// Gathers the elements of a reply from several shards, up to a size.
final class Results {
  private final MessageWriter out = new MessageWriter();
  private final int array = Reply.beginArray(out);
  private final int maxBytes;
  private int count;

  Results(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  /// The elements of an array, each still encoded.
  static List<byte[]> split(byte[] array) {
    var reader = new MessageReader(array);
    var elements = new ArrayList<byte[]>();
    for (int left = reader.readArrayHeader(); left > 0; left--) {
      elements.add(reader.readEncoded());
    }
    return elements;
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
