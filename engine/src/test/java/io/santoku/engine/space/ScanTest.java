package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.Transaction;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScanTest extends ScanFixture {
  private static final int SPACE_VIEW = 281;

  private final Random random = new Random(1);

  /// With few ids the trees are packed, and come and go.
  @ParameterizedTest
  @ValueSource(ints = {2, 30, 1500})
  void rangesCountsAndLookupsAgreeWithAModel(int ids) {
    change(random, ids, ids);
    for (int round = 0; round < 150; round++) {
      change(random, ids, 3);
      run(() -> {
        check(spaces, anyQuery(random, ids), model.values(), () -> {});
        checkLookups(spaces, model, random, ids);
      });
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 400})
  void manyOpenScansEachGoOnFromTheirLastKeyWhateverIsWrittenOrUndone(int ids) {
    change(random, ids, 2 * ids);
    var open = new ArrayList<Follower>();
    try (var other = new Spaces(catalog, transaction)) {
      run(() -> {
        for (int step = 0; step < 600; step++) {
          while (open.size() < 20) {
            open.add(new Follower(anyQuery(random, ids)));
          }
          switch (random.nextInt(4)) {
            case 0 -> change(spaces, model, random, ids);
            case 1 -> change(other, model, random, ids);
            case 2 -> changeAndUndo(open, ids);
            default -> {}
          }
          stepOne(open);
        }
      });
    }
  }

  @Test
  void aSystemViewShowsAndCountsOnlyWhatTheUserMaySee() {
    spaces.setAccess(
        new SpaceAccess() {
          @Override
          public boolean shows(Space view, byte[] row) {
            return Row.of(row).id(0) == PEOPLE;
          }
        });
    Space view = catalog.schema().space(SPACE_VIEW);

    run(() -> {
      for (Index index : view.indexes()) {
        Scan scan = spaces.scan(view, index, KeyRange.ALL, false);
        assertThat(Row.of(Objects.requireNonNull(scan.next())).id(0)).isEqualTo(PEOPLE);
        assertThat(scan.next()).isNull();
        assertThat(spaces.count(view, index, KeyRange.ALL)).isOne();
      }
      assertThat(spaces.get(view, view.index(0), Messages.tuple(SPACE_VIEW))).isNull();
    });
  }

  @Test
  void everyWayToReadNeedsTheRightTo() {
    spaces.setAccess(
        new SpaceAccess() {
          @Override
          public void checkRead(Space space) {
            throw ErrorCode.PROC_LUA.with("denied");
          }
        });
    Index index = people.index(BY_ID);

    run(() -> {
      assertThatThrownBy(() -> spaces.scan(people, index, KeyRange.ALL, false))
          .hasMessage("denied");
      assertThatThrownBy(() -> spaces.count(people, index, KeyRange.ALL)).hasMessage("denied");
      assertThatThrownBy(() -> spaces.get(people, index, Messages.tuple(1))).hasMessage("denied");
    });
  }

  @Test
  void anIndexWithoutOrderIsRefused() {
    createSpace(600, "unsigned");
    createIndex(600, 1, "bitset", Map.of("unique", false), List.of(1, "unsigned"));
    Space space = catalog.schema().space(600);

    assertThatThrownBy(() -> run(() -> spaces.scan(space, space.index(1), KeyRange.ALL, false)))
        .hasMessage("BITSET does not support ranges of keys");
  }

  private void changeAndUndo(List<Follower> open, int ids) {
    Map<Long, Person> before = Map.copyOf(model);
    Transaction.Savepoint savepoint = transaction.makeUndoable();
    change(spaces, model, random, ids);
    stepOne(open);
    transaction.rollBackTo(savepoint);
    model.clear();
    model.putAll(before);
  }

  private void stepOne(List<Follower> open) {
    Follower follower = open.get(random.nextInt(open.size()));
    for (int left = 1 + random.nextInt(8); left > 0; left--) {
      if (!follower.step()) {
        open.remove(follower);
        return;
      }
    }
  }

  /// A scan, and the last person that it gave.
  private final class Follower {
    private final Query query;
    private final Scan scan;
    private @Nullable Person last;

    Follower(Query query) {
      this.query = query;
      this.scan = scan(spaces, query);
    }

    boolean step() {
      Person passed = last;
      last =
          query.answer(model.values()).stream()
              .filter(person -> passed == null || query.order().compare(person, passed) > 0)
              .findFirst()
              .orElse(null);
      assertThat(scan.next()).as("%s", query).isEqualTo(last == null ? null : last.tuple());
      return last != null;
    }
  }
}
