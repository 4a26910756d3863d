package io.santoku.engine.tuple;

import org.jspecify.annotations.Nullable;

/// A value in a tuple that is being updated. It stays encoded where it lies, unless it is replaced
/// or a path leads into it.
final class Draft {
  /// An array or a map that has been opened.
  sealed interface Container permits DraftArray, DraftMap {
    void writeTo(MessageWriter result);
  }

  private byte[] bytes;
  private int from;
  private int to;
  private @Nullable Container container;
  private boolean isReplaced;
  private boolean hasChangeInside;

  Draft(byte[] value) {
    this(value, 0, value.length);
  }

  Draft(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    this.from = from;
    this.to = to;
  }

  MessageReader reader() {
    return new MessageReader(bytes, from);
  }

  boolean isReplaced() {
    return isReplaced;
  }

  boolean hasChangeInside() {
    return hasChangeInside;
  }

  void noteChangeInside() {
    hasChangeInside = true;
  }

  void replace(byte[] value) {
    bytes = value;
    from = 0;
    to = value.length;
    container = null;
    isReplaced = true;
  }

  /// Null if it is neither an array nor a map.
  @Nullable Container open() {
    if (container == null) {
      container =
          switch (reader().type()) {
            case ARRAY -> new DraftArray(bytes, from);
            case MAP -> new DraftMap(bytes, from);
            default -> null;
          };
    }
    return container;
  }

  void writeTo(MessageWriter result) {
    if (container != null && hasChangeInside) {
      container.writeTo(result);
    } else {
      result.append(bytes, from, to);
    }
  }
}
