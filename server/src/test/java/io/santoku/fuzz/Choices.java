package io.santoku.fuzz;

import java.util.List;

/// An input, read as decisions of a byte each. Past its end, the first option is always taken.
final class Choices {
  private final byte[] input;
  private int position;

  Choices(byte[] input) {
    this.input = input;
  }

  boolean hasMore() {
    return position < input.length;
  }

  int below(int bound) {
    assert bound <= 256 : "a byte cannot choose among " + bound;
    return hasMore() ? (input[position++] & 0xFF) % bound : 0;
  }

  boolean oneIn(int odds) {
    return below(odds) == odds - 1;
  }

  <T> T from(List<T> options) {
    return options.get(below(options.size()));
  }

  /// A few of the input's own bytes, one a character.
  String rawText() {
    var text = new StringBuilder();
    for (int left = below(24); left > 0; left--) {
      text.append((char) below(256));
    }
    return text.toString();
  }
}
