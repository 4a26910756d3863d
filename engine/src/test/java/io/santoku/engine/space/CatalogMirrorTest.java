package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.Engine;
import io.santoku.engine.RecordApplier;
import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.tuple.Messages;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Two stores, of which the leader's records are applied to the other as they commit.
class CatalogMirrorTest {
  private static final int ID = 600;
  private static final byte[] SECOND_INDEX = indexRow(1);

  private final Engine engine = new Engine(InstantSource.system());
  private final Node first = new Node();
  private final Node second = new Node();

  private final class Node implements Journal, AutoCloseable {
    final Store store = engine.openStore(1, Set.of(), this);
    final Catalog catalog = new Catalog(store, engine.allocator());
    final RecordApplier applier = new RecordApplier(store);
    final Transaction transaction = store.newTransaction();
    final Spaces spaces = new Spaces(catalog, transaction);
    int strayWrites;

    @Override
    public long append(long timeMillis, EffectBuffer effects) {
      if (store.isFollower()) {
        strayWrites++;
      } else {
        Node other = equals(first) ? second : first;
        other.applier.apply(effects.address(), effects.length());
        other.applier.flush();
      }
      return 1;
    }

    @Override
    public long safePosition() {
      return 1;
    }

    @Override
    public boolean isReplicated() {
      return true;
    }

    @Override
    public void whenSafe(long position, Runnable action) {
      action.run();
    }

    @Override
    public void close() {
      spaces.close();
      transaction.close();
      applier.close();
    }

    void run(Consumer<Spaces> work) {
      transaction.beginDynamic();
      try {
        work.accept(spaces);
      } finally {
        transaction.commit();
      }
    }

    void insert(int spaceId, byte[] tuple) {
      run(_ -> spaces.writer().insert(space(spaceId), tuple));
    }

    Space space(int id) {
      return catalog.schema().space(id);
    }
  }

  @BeforeEach
  void formASet() {
    for (Node node : List.of(first, second)) {
      node.store.setRole(Role.REPLICA);
      node.catalog.load();
    }
    assertThat(second.catalog.isFilled()).isFalse();
    first.store.setRole(Role.PRIMARY);
    assertThat(second.catalog.isFilled()).isTrue();
    first.insert(SystemSpaces.SPACE, Messages.tuple(ID, 1, "s", "memtx", 0, Map.of(), List.of()));
    first.insert(SystemSpaces.INDEX, indexRow(0));
  }

  @AfterEach
  void close() {
    try (engine;
        first;
        second) {
      assertThat(first.strayWrites + second.strayWrites).isZero();
    }
  }

  @Test
  void aNewLeaderClearsWhatABuildHasLeftAndTheBuildNeverGoesOn() {
    for (int key = 0; key < 600; key++) {
      first.insert(ID, Messages.tuple(key, key));
    }
    var builds = new ArrayList<IndexBuild>();
    first.run(spaces ->
        builds.add(
            Objects.requireNonNull(IndexBuild.begin(spaces, SystemSpaces.INDEX, SECOND_INDEX))));
    IndexBuild build = builds.getFirst();
    first.run(build::step);
    second.run(spaces ->
        assertThat(spaces.primaryTree.open(second.space(ID).building).size()).isPositive());

    handOver(first, second);
    assertThatThrownBy(() -> first.run(build::step)).hasMessageContaining("read-only");
    first.run(
        spaces -> assertThat(spaces.primaryTree.open(first.space(ID).building).size()).isZero());

    handOver(second, first);
    assertThatThrownBy(() -> first.run(build::step)).hasMessageContaining("given up");
    first.run(build::close);
    first.insert(SystemSpaces.INDEX, SECOND_INDEX);
    second.run(spaces ->
        assertThat(spaces.size(second.space(ID), second.space(ID).index(1))).isEqualTo(600));
  }

  @Test
  void aReadViewKeepsItsMomentEvenIfTheTreeIsEmptiedAndMadeAgain() {
    first.insert(ID, Messages.tuple(1, 1));
    first.insert(ID, Messages.tuple(2, 2));
    ReadView view = openView();
    for (int key = 1; key <= 2; key++) {
      byte[] encoded = Messages.tuple(key);
      first.run(
          spaces -> spaces.writer().delete(first.space(ID), first.space(ID).index(0), encoded));
    }
    first.insert(ID, Messages.tuple(300, 3));
    first.insert(ID, Messages.tuple(2, 4));

    assertThat(scanSecond()).containsExactly("[1, 1]", "[2, 2]");
    view.close();
    second.run(_ -> assertThat(scanSecond()).containsExactly("[2, 4]", "[300, 3]"));
  }

  @Test
  void aReadViewFailsOnceTheDataHasBeenReloaded() {
    ReadView view = openView();
    second.store.setRole(Role.REBUILDING);
    second.store.setRole(Role.REPLICA);

    assertThatThrownBy(this::scanSecond).hasMessageContaining("reload");
    view.close();
  }

  private ReadView openView() {
    ReadView view =
        Objects.requireNonNull(
            ReadView.open(
                second.spaces, second.catalog.schema(), List.of(second.space(ID)), 1 << 20));
    view.letGo();
    return view;
  }

  private List<String> scanSecond() {
    Space space = second.space(ID);
    Scan scan = second.spaces.scan(space, space.index(0), KeyRange.ALL, false);
    var rows = new ArrayList<String>();
    for (byte[] tuple; (tuple = scan.next()) != null; ) {
      rows.add(Row.of(tuple).fields().toString());
    }
    return rows;
  }

  private static void handOver(Node from, Node to) {
    from.store.setRole(Role.REPLICA);
    to.store.setRole(Role.PRIMARY);
  }

  private static byte[] indexRow(int id) {
    return Messages.tuple(ID, id, "i" + id, "tree", Map.of(), List.of(List.of(id, "unsigned")));
  }
}
