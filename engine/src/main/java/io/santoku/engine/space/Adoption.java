package io.santoku.engine.space;

import io.santoku.engine.Store;
import io.santoku.engine.space.SchemaVersion.Verdict;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Brings a shard from where it is to one [SchemaVersion] and its verdict. The rows and the
/// [VersionMark] change in one transaction, for which large spaces are made ready in steps.
final class Adoption {
  private static final long BACKLOG_POLL_NANOS = 1_000_000;

  private final Catalog catalog;
  private final LeaderSteps steps;
  private final SchemaAdopter.@Nullable Lane application;
  private final SchemaVersion version;
  private @Nullable SteppedBuild build;
  private boolean isBuilt;

  Adoption(
      Catalog catalog,
      LeaderSteps steps,
      SchemaAdopter.@Nullable Lane application,
      SchemaVersion version) {
    this.catalog = catalog;
    this.steps = steps;
    this.application = runsFunctions(catalog.schema(), version) ? application : null;
    this.version = version;
  }

  /// Returns why the shard's data refuses it, if so. Any other failure is thrown.
  @Nullable BoxException run() {
    try {
      step(this::begin);
      if (build != null) {
        while (!isBuilt) {
          awaitRoomInLog();
          step(this::continueBuild);
        }
        step(this::change);
      }
      return null;
    } catch (BoxException failure) {
      if (version.verdict() != Verdict.OPEN
          || failure.code() == ErrorCode.READONLY.number()
          || failure.code() == ErrorCode.LOADING.number()) {
        throw failure;
      }
      return failure;
    } finally {
      closeBuild();
    }
  }

  private void begin(Spaces spaces) {
    spaces.deferred = null;
    try {
      change(spaces);
    } catch (BoxException failure) {
      if (spaces.deferred == null) {
        throw failure;
      }
      build =
          declaresKeyTable()
              ? KeyTableBuild.begin(spaces, () -> repeat(spaces, version.changes()))
              : SteppedBuild.beginDeferred(spaces);
      spaces.deferred = null;
      if (build == null) {
        isBuilt = true;
        change(spaces);
      }
    }
  }

  private void continueBuild(Spaces spaces) {
    if (version.verdict() == Verdict.OPEN
        && spaces.transaction.hasOutgrownLimit(Store.SYSTEM_DATABASE)) {
      throw new BoxException(
          ErrorCode.MEMORY_ISSUE.number(), "Failed to build an index: maxmemory is reached");
    }
    isBuilt = !Objects.requireNonNull(build).step(spaces);
  }

  private void closeBuild() {
    SteppedBuild begun = build;
    if (begun != null) {
      steps.runInAnyRole(spaces -> {
        begun.close(spaces);
        return true;
      });
    }
  }

  private void change(Spaces spaces) {
    VersionMark mark = VersionMark.read(spaces);
    boolean isOpen = version.verdict() == Verdict.OPEN;
    boolean isNext = !mark.isOpen() && mark.number() + 1 == version.number();
    boolean isVerdict = mark.isOpen() && mark.number() == version.number() && !isOpen;
    if (!isNext && !isVerdict) {
      return;
    }
    boolean isTakenBack = version.verdict() == Verdict.TAKEN_BACK;
    Set<Integer> fenced = isOpen ? version.stakes().fenced() : Set.of();
    boolean deferredBefore = spaces.defersLongConversions;
    // A build prepares one change. Going back must not fail, so several go back at once.
    spaces.defersLongConversions = isOpen || (!isBuilt && version.changes().size() == 1);
    try {
      spaces.transaction.atomically(() -> {
        if (isVerdict && isTakenBack) {
          repeat(spaces, version.inverse());
        } else if (isNext && !isTakenBack && declaresKeyTable()) {
          KeyTableBuild.declare(spaces, () -> repeat(spaces, version.changes()));
        } else if (isNext && !isTakenBack) {
          repeat(spaces, version.changes());
        }
        new VersionMark(version.number(), isOpen, fenced).write(spaces);
      });
    } finally {
      spaces.defersLongConversions = deferredBefore;
    }
    Objects.requireNonNull(catalog.guard).fenced = fenced;
  }

  private boolean declaresKeyTable() {
    return version.declaresKeyTable() && version.verdict() != Verdict.TAKEN_BACK;
  }

  private void step(Consumer<Spaces> work) {
    Consumer<Spaces> asLeader =
        spaces -> {
          spaces.checkRole(spaces.schema().space(SystemSpaces.SCHEMA));
          work.accept(spaces);
        };
    if (application != null) {
      LeaderSteps.await(application.run(asLeader));
    } else {
      steps.runInAnyRole(spaces -> {
        asLeader.accept(spaces);
        return true;
      });
    }
  }

  private void awaitRoomInLog() {
    while (!Thread.currentThread().isInterrupted()) {
      if (!catalog.store.isBacklogged() || catalog.store.isFollower()) {
        return;
      }
      LockSupport.parkNanos(BACKLOG_POLL_NANOS);
    }
    throw new CancellationException();
  }

  private static void repeat(Spaces spaces, List<RowChange> changes) {
    spaces.changeOwnSchema(() -> changes.forEach(change -> change.repeat(spaces)));
  }

  private static boolean runsFunctions(Schema schema, SchemaVersion version) {
    return schema.spaces().stream().anyMatch(Space::hasFunctionalIndex)
        || version.changes().stream()
            .anyMatch(change ->
                change.spaceId() == SystemSpaces.INDEX
                    && (hasFunction(change.old()) || hasFunction(change.replacement())));
  }

  private static boolean hasFunction(byte @Nullable [] index) {
    return index != null && Row.of(index).map(4).containsKey("func");
  }
}
