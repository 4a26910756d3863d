package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.space.RectangleTree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RtreeTest extends SpaceFixture {
  private static final int ID = 512;

  private final Random random = new Random(1);

  /// The lowest corner and then the highest.
  private final TreeMap<Long, List<Long>> model = new TreeMap<>();

  private int dimensions = 2;

  @ParameterizedTest
  @CsvSource({"1, euclid", "2, euclid", "3, manhattan"})
  void everyIteratorAgreesWithAScanAsTheTreeGrowsAndShrinks(int dimension, String distance) {
    create(dimension, distance);
    for (int step = 0; step < 5000; step++) {
      if (step < 2500 ? random.nextInt(8) > 0 : random.nextInt(8) == 0) {
        put(random.nextInt(4000));
      } else if (!model.isEmpty()) {
        remove(
            Objects.requireNonNullElse(model.ceilingKey(random.nextLong(4000)), model.firstKey()));
      }
      if (step % 100 == 0 && !model.isEmpty()) {
        checkInvariants();
        checkSearches(randomBox(60), distance);
        checkSearches(model.firstEntry().getValue(), distance);
      }
    }
    List.copyOf(model.keySet()).forEach(this::remove);
    Space space = catalog.schema().space(ID);
    assertThat(call(() -> spaces.memoryBytes(space, space.index(1)))).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ALL", "NEIGHBOR"})
  void aTupleThatStaysIsFoundOnceWhateverElseChanges(IteratorType iterator) {
    create(2, "euclid");
    IntStream.range(0, 1500).forEach(this::put);
    Cursor cursor = search(ID, 1, iterator, 0, 0);
    var stayers = new ArrayList<Long>();
    long reached = 0;
    for (Long id; (id = nextId(cursor)) != null; ) {
      assertThat(model).containsKey(id);
      long distance = distance(id, List.of(0L, 0L), "euclid");
      assertThat(iterator == IteratorType.ALL || distance >= reached).isTrue();
      reached = distance;
      if (id < 200) {
        stayers.add(id);
      }
      for (int i = 0; i < 20; i++) {
        long other = random.nextInt(200, 1500);
        if (stayers.size() / 50 % 2 == 0) {
          remove(other);
        } else {
          put(other);
        }
      }
    }
    assertThat(stayers).hasSize(200).doesNotHaveDuplicates();
  }

  @Test
  void whatIsUndoneLeavesNoTrace() {
    create(2, "euclid");
    IntStream.range(0, 100).forEach(this::put);
    run(() -> {
      var before = transaction.makeUndoable();
      IntStream.range(50, 1200).forEach(id -> replace(ID, id, randomBox(10)));
      transaction.rollBackTo(before);
    });
    assertThatThrownBy(() -> replace(ID, 1, List.of(1, 2, 3)))
        .hasMessageStartingWith("RTree: Field");
    assertThatThrownBy(() -> replace(ID, 1, List.of(1, Double.NaN))).hasMessageEndingWith("number");
    checkInvariants();
    checkSearches(randomBox(100), "euclid");
  }

  @Test
  void neighboursShareNodes() {
    create(2, "euclid");
    for (int id = 0; id < 4000; id++) {
      insert(ID, id, List.of(random.nextDouble(-180, 180), random.nextDouble(-90, 90)));
    }
    List<Node> leaves = call(() -> tree().entries(1, ByteTree.NOTHING, null));
    Rectangle area = Rectangle.of(new double[] {30, 50, 35, 55}, 2);
    assertThat(leaves).hasSizeGreaterThan(120);
    assertThat(leaves).filteredOn(leaf -> leaf.bounds().overlaps(area)).hasSizeLessThan(8);
  }

  private void checkSearches(List<Long> key, String distance) {
    int d = dimensions;
    check(IteratorType.ALL, key, (_, _) -> true);
    check(IteratorType.EQ, key, (box, _) -> box.equals(key));
    check(
        IteratorType.GE,
        key,
        (box, i) -> box.get(i) <= key.get(i) && box.get(d + i) >= key.get(d + i));
    check(
        IteratorType.GT,
        key,
        (box, i) -> box.get(i) < key.get(i) && box.get(d + i) > key.get(d + i));
    check(
        IteratorType.LE,
        key,
        (box, i) -> box.get(i) >= key.get(i) && box.get(d + i) <= key.get(d + i));
    check(
        IteratorType.LT,
        key,
        (box, i) -> box.get(i) > key.get(i) && box.get(d + i) < key.get(d + i));
    check(
        IteratorType.OVERLAPS,
        key,
        (box, i) -> box.get(i) <= key.get(d + i) && box.get(d + i) >= key.get(i));
    List<Long> nearest = ids(ID, 1, IteratorType.NEIGHBOR, key.subList(0, d).toArray());
    assertThat(nearest.stream().sorted().toList()).isEqualTo(List.copyOf(model.keySet()));
    assertThat(nearest.stream().map(id -> distance(id, key, distance)).toList()).isSorted();
  }

  private void check(
      IteratorType iterator, List<Long> key, BiPredicate<List<Long>, Integer> onAxis) {
    assertThat(ids(ID, 1, iterator, key.toArray()).stream().sorted().toList())
        .as("%s %s", iterator, key)
        .isEqualTo(
            model.entrySet().stream()
                .filter(tuple ->
                    IntStream.range(0, dimensions).allMatch(i -> onAxis.test(tuple.getValue(), i)))
                .map(Map.Entry::getKey)
                .toList());
  }

  private void checkInvariants() {
    run(() -> {
      RectangleTree tree = tree();
      for (int level = 1; level <= tree.height(); level++) {
        for (Node node : tree.entries(level, ByteTree.NOTHING, null)) {
          List<Node> children = tree.entries(level - 1, node.from(), node.to());
          assertThat(children)
              .hasSizeBetween(RectangleTree.MIN_CHILDREN, RectangleTree.MAX_CHILDREN);
          assertThat(
                  children.stream()
                      .map(Node::bounds)
                      .reduce(Rectangle::union)
                      .orElseThrow()
                      .encode())
              .isEqualTo(node.bounds().encode());
        }
      }
    });
  }

  private long distance(long id, List<Long> point, String kind) {
    List<Long> box = Objects.requireNonNull(model.get(id));
    return IntStream.range(0, dimensions)
        .mapToLong(i ->
            Math.abs(
                point.get(i)
                    - Math.clamp(
                        (long) point.get(i), (long) box.get(i), (long) box.get(dimensions + i))))
        .map(gap -> kind.equals("euclid") ? gap * gap : gap)
        .sum();
  }

  private RectangleTree tree() {
    return new RectangleTree(
        spaces.secondaryTree.open(catalog.schema().space(ID).tree(1)), dimensions);
  }

  private void create(int dimension, String distance) {
    dimensions = dimension;
    createSpace(ID, "unsigned");
    createIndex(
        ID,
        1,
        "rtree",
        Map.of("unique", false, "dimension", dimension, "distance", distance),
        List.of(1, "array"));
  }

  private void put(long id) {
    boolean isPoint = random.nextBoolean();
    List<Long> box = randomBox(isPoint ? 1 : 90);
    model.put(id, box);
    replace(ID, id, isPoint ? box.subList(0, dimensions) : box);
  }

  private void remove(long id) {
    model.remove(id);
    delete(ID, id);
  }

  private List<Long> randomBox(int maxSide) {
    var box = new ArrayList<>(random.longs(dimensions, -100, 100).boxed().toList());
    for (int axis = 0; axis < dimensions; axis++) {
      box.add(box.get(axis) + random.nextInt(maxSide));
    }
    return box;
  }
}
