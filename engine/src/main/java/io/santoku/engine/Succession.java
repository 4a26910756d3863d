package io.santoku.engine;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// A store's [Role], and the [Mirror]s that must keep up as it changes.
final class Succession {
  final List<Mirror> mirrors = new CopyOnWriteArrayList<>();

  private final Store store;
  private volatile Role role = Role.PRIMARY;

  Succession(Store store) {
    this.store = store;
  }

  Role role() {
    return role;
  }

  void changeTo(Role next) {
    Role before = role;
    if (before == Role.REBUILDING && next != before) {
      finishRebuilding();
    }
    if (store.isFollower() && next == Role.PRIMARY) {
      promote();
    }
    role = next;
    if ((before == Role.PRIMARY) != (next == Role.PRIMARY)) {
      mirrors.forEach(Mirror::roleChanged);
    }
  }

  /// Whoever adds a mirror in a dynamic transaction so either finds the data whole, or is told.
  private void finishRebuilding() {
    try (Transaction transaction = store.newTransaction()) {
      transaction.runExclusively(() -> {
        mirrors.forEach(mirror -> mirror.reloaded(transaction));
        role = Role.REPLICA;
      });
    }
  }

  private void promote() {
    try (Transaction transaction = store.newTransaction()) {
      transaction.beginDynamic();
      try {
        role = Role.PRIMARY;
        mirrors.forEach(mirror -> mirror.promoted(transaction));
      } finally {
        transaction.commit();
      }
    }
  }
}
