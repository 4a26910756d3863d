package io.santoku.engine.effect;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Where committed effects go to be made safe. What "safe" means is the journal's own promise.
///
/// A reply is held until everything that it wrote or read is at or below the safe position.
/// Positions start above zero. Any thread may call any method.
public interface Journal {
  /// A node of a cluster has a journal for each store. The bits of a position from this one up are
  /// its journal's number, so a position alone says what to wait for.
  int NUMBER_SHIFT = 52;

  static int numberOf(long position) {
    return (int) (position >>> NUMBER_SHIFT);
  }

  /// Takes one transaction's effects and returns their position. It is called with the
  /// transaction's locks held, which is what makes positions one total order, so it must not wait.
  long append(long timeMillis, EffectBuffer effects);

  long safePosition();

  /// What must be safe before a read that has just been made is known to have been current.
  default long readPosition() {
    return 0;
  }

  /// Whether a position became safe only by being given up. What it stood for may or may not last.
  default boolean isInDoubt(long position) {
    return false;
  }

  /// For a replica: tells `action`, from any thread, that the store has every write that was
  /// acknowledged before this call, or with false that this cannot be known.
  default void whenCurrent(Consumer<Boolean> action) {
    action.accept(true);
  }

  /// Whether its store is one of a replica set's. The answer never changes.
  default boolean isReplicated() {
    return false;
  }

  /// Whether it wants effects at all. The answer may change only under every lock of its store.
  default boolean isRecording() {
    return true;
  }

  /// Whether it holds so much that is not yet safe that new writes should wait.
  default boolean isBacklogged() {
    return false;
  }

  /// Why it cannot make anything safe for now, or null.
  default @Nullable String failure() {
    return null;
  }

  /// Calls `action` once, from any thread, when `position` is safe.
  void whenSafe(long position, Runnable action);

  /// As [#whenSafe], even where the settings let a position count as safe before it is.
  default void whenCommitted(long position, Runnable action) {
    whenSafe(position, action);
  }
}
