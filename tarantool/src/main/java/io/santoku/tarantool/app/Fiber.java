package io.santoku.tarantool.app;

import io.santoku.engine.tuple.BoxException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// The host's side of a fiber. Its coroutine is in `scheduler.lua`, under the same id.
final class Fiber {
  enum State {
    READY,
    RUNNING,
    /// Until it is woken, or its time comes.
    SLEEPING,
    /// Which nothing else ends.
    AWAITING_LOG,
    DEAD
  }

  final long id;
  final @Nullable Request request;
  final Caller caller;

  /// The caller's, unless `box.session.su` has changed it for the rest of this fiber.
  int sessionUserId;

  /// Whose rights it has, which `setuid` and `box.session.su` change.
  int effectiveUserId;

  /// The one that its Redis commands use.
  int database;

  State state = State.READY;
  boolean hasStarted;
  long wakeAtNanos;

  /// Run time that counts against its next step, because it let no waiting fiber run.
  long carriedNanos;

  /// When the first of the hand-overs that have kept it ahead of waiting fibers was made, or zero.
  long aheadSinceNanos;

  /// Of the journal: what must be safe before anything that it has seen is revealed.
  long position;

  /// Whether its last step moved that to one which a replica set had yet to commit.
  boolean wasUnsafe;

  /// Whether the position that it last waited for was given up.
  boolean isInDoubt;

  /// In a cluster's home store: the shards' adoption of what it has done to the schema.
  @Nullable CompletableFuture<?> adoption;

  /// Why the adoption that it last waited for has failed, until it has been told.
  @Nullable BoxException refusal;

  @Nullable CompletableFuture<byte[]> task;

  Fiber(long id, Caller caller, @Nullable Request request) {
    this.id = id;
    this.caller = caller;
    this.sessionUserId = caller.userId();
    this.effectiveUserId = caller.userId();
    this.request = request;
  }

  boolean mayWrite() {
    return request == null || request.kind() != Request.Kind.READ;
  }
}
