package io.santoku.engine.tuple;

/// What an update operation does at its target.
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
sealed interface UpdateAction {
  /// `=`, which also adds what is missing just past an array's end or from a map.
  record Assign(byte[] value) implements UpdateAction {}

  /// `!`.
  record Insert(byte[] value) implements UpdateAction {}

  /// `#`.
  record Delete(int count) implements UpdateAction {}

  /// Makes a new value out of the old.
  sealed interface Computation extends UpdateAction permits Arithmetic, Bitwise, Splice {
    void compute(MessageReader old, UpdateTarget target, MessageWriter result);
  }

  /// `&`, `|` and `^`.
  record Bitwise(long mask) implements Computation {
    @Override
    public void compute(MessageReader old, UpdateTarget target, MessageWriter result) {
      long bits = target.readUnsigned(old);
      result.unsigned(
          switch (target.operator()) {
            case '&' -> bits & mask;
            case '|' -> bits | mask;
            default -> bits ^ mask;
          });
    }
  }

  /// `:`, which replaces some bytes of a string.
  ///
  /// @param offset from zero; -1 is the string's end
  /// @param cut how many bytes go, or if negative how many stay at the end
  record Splice(int offset, int cut, byte[] paste) implements Computation {
    static Splice read(MessageReader reader, UpdateTarget target, int indexBase) {
      int offset = target.readInt(reader);
      if (offset >= 0 && offset < indexBase) {
        throw outOfBounds(target);
      }
      return new Splice(
          offset < 0 ? offset : offset - indexBase,
          target.readInt(reader),
          target.readString(reader));
    }

    @Override
    public void compute(MessageReader old, UpdateTarget target, MessageWriter result) {
      byte[] text = target.readString(old);
      int from = offset < 0 ? text.length + 1 + offset : Math.min(offset, text.length);
      if (from < 0) {
        throw outOfBounds(target);
      }
      int to = Math.clamp((long) cut + (cut < 0 ? text.length : from), from, text.length);
      var spliced = new ByteBuilder();
      spliced.append(text, 0, from);
      spliced.append(paste);
      spliced.append(text, to, text.length);
      result.string(spliced.toByteArray());
    }

    private static BoxException outOfBounds(UpdateTarget target) {
      return ErrorCode.UPDATE_SPLICE.with(target.label(), "offset is out of bound");
    }
  }
}
