package io.santoku.network;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The session of a connection with no socket. It stands around a door's, and also takes what the
/// connection sends.
public interface InnerSession extends Session {
  /// Null until it has opened the door's. Any thread may ask.
  @Nullable Session door();

  /// The one that [Connection#session] shows.
  default Session shown() {
    return Objects.requireNonNullElse(door(), this);
  }

  @Override
  default long queuedBytes() {
    Session opened = door();
    return opened == null ? 0 : opened.queuedBytes();
  }

  @Override
  default boolean mustLogIn() {
    return false;
  }

  @Override
  default boolean holdsPlaceInLine() {
    Session opened = door();
    return opened != null && opened.holdsPlaceInLine();
  }

  @Override
  default boolean hasRequestUnderWay() {
    Session opened = door();
    return opened != null && opened.hasRequestUnderWay();
  }

  /// Replies that are safe. The memory is good only during the call.
  void sent(long address, int length);

  /// A [Loan] has ended, and so many of the bytes that were offered last will not be again.
  void tookBack(int doneBytes);

  /// About ten times a second.
  void tick();
}
