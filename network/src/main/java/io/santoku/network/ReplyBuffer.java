package io.santoku.network;

import io.santoku.engine.memory.Memory;

/// Off-heap memory that replies are written into, by address.
public abstract sealed class ReplyBuffer permits Outbox, Spool {
  /// The most that [#reserve] gives at once.
  public static final int MAX_RESERVED_BYTES = 4096;

  long position;
  long end;

  /// Returns where up to `length` bytes may be written. Follow it with [#advanceTo].
  public final long reserve(int length) {
    if (end - position < length) {
      makeRoom(length);
    }
    return position;
  }

  /// Where the next byte goes. Within a command, it differs if something was written.
  public final long position() {
    return position;
  }

  public final void advanceTo(long address) {
    position = address;
  }

  public final void write(long from, int length) {
    for (int done = 0; done < length; ) {
      int count = room(length - done);
      if (count < length && isDiscarding()) {
        return; // One request may name a huge value a million times.
      }
      Memory.copy(from + done, position, count);
      position += count;
      done += count;
    }
  }

  public final void write(byte[] bytes) {
    write(bytes, bytes.length);
  }

  public final void write(byte[] bytes, int length) {
    for (int done = 0; done < length; ) {
      int count = room(length - done);
      Memory.copy(bytes, done, position, count);
      position += count;
      done += count;
    }
  }

  /// While it is muted, which must end before anything is sent, whatever is written is thrown away.
  /// Returns whether it was muted before.
  public abstract boolean setMuted(boolean wanted);

  /// Whether what is written now is not even kept for a while.
  public boolean isDiscarding() {
    return false;
  }

  /// Makes room for as many bytes, or at least for [#MAX_RESERVED_BYTES].
  abstract void makeRoom(int wanted);

  private int room(int wanted) {
    if (position == end) {
      makeRoom(wanted);
    }
    return (int) Math.min(wanted, end - position);
  }
}
