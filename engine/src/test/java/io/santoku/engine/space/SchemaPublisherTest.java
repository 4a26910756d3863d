package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.Engine;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.shard.Shard;
import io.santoku.engine.testing.Concurrently;
import io.santoku.engine.tuple.Messages;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// A home store and its shards in one process, with offers that are lost, late or repeated.
@Timeout(120)
class SchemaPublisherTest implements SchemaPublisher.Shards {
  private static final int SHARDS = 2;
  private static final int SPACE = 600;
  private static final List<?> PRIMARY = List.of(List.of(0, "unsigned"), List.of(1, "unsigned"));
  private static final List<?> CLASHING = List.of(List.of(0, "unsigned"), List.of(2, "unsigned"));

  private final Engine engine = new Engine(InstantSource.system());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Catalog home = open(Shard.home());
  private final List<Catalog> shards =
      IntStream.range(0, SHARDS).mapToObj(number -> open(new Shard(number, SHARDS))).toList();
  private final Random random = new Random(1);
  private final List<byte[]> earlierOffers = new ArrayList<>();
  private final List<SchemaAdopter> adopters =
      shards.stream().map(shard -> new SchemaAdopter(shard, null, threads)).toList();
  private SchemaPublisher publisher = new SchemaPublisher(home, this);
  private volatile boolean isUnreliable;
  private volatile int absentShard = -1;

  /// Only shard 0 has tuples that clash in the first and third fields.
  @BeforeEach
  void fill() {
    publisher.start();
    define(
            spaces -> {
              write(spaces, SystemSpaces.SPACE, spaceRow(List.of()));
              write(spaces, SystemSpaces.INDEX, SPACE, 0, "pk", "tree", Map.of(), PRIMARY);
            })
        .join();
    insert(0, 1, 5);
    insert(0, 2, 5);
    insert(1, 1, 5);
  }

  @AfterEach
  void close() {
    publisher.close();
    threads.close();
    engine.close();
  }

  @Test
  void storesAgreeWhateverBecomesOfOffersAndPublishers() {
    isUnreliable = true;
    for (int id = 1; id <= 8; id++) {
      boolean isUnique = id % 2 == 0;
      CompletableFuture<?> outcome = createIndex(id, isUnique);
      if (random.nextBoolean()) {
        publisher.close();
        publisher = new SchemaPublisher(home, this);
        publisher.start();
      }
      outcome.exceptionally(_ -> null).join();
      defineNothingOfNote().join();

      for (Catalog catalog : List.of(home, shards.get(0), shards.get(1))) {
        assertThat(catalog.schema().space(SPACE).findIndex(id) == null).isEqualTo(isUnique);
      }
    }
    long entriesLeft = in(home, spaces -> VersionMark.treeOf(spaces).size());
    assertThat(entriesLeft).isOne();
  }

  @Test
  void whileAVersionMayGoBackNothingCanStandInItsWay() {
    define(spaces -> write(spaces, SystemSpaces.SPACE, spaceRow(typed("unsigned", "unsigned"))))
        .join();
    insert(0, 3, 6, "text");
    absentShard = 0;
    CompletableFuture<?> outcome =
        define(spaces -> write(spaces, SystemSpaces.SPACE, spaceRow(typed("any", "any", "map"))));
    Concurrently.await("the offer arrives", () -> in(shards.get(1), Spaces::awaitsVerdict));

    assertThatThrownBy(() -> insert(1, 2, "text")).hasMessageContaining("takes no writes until");
    assertThatThrownBy(() -> createIndex(1, false)).hasMessageContaining("an earlier change");

    absentShard = -1;
    assertThatThrownBy(outcome::join).hasMessageContaining("Tuple field 4");
    assertThat(shards.get(1).schema().space(SPACE).fields()).hasSize(3);
    insert(1, 2, 7);
  }

  @Test
  void aChangeThatIsUndoneIsNoVersion() {
    long before = in(home, Spaces::clusterVersion);

    assertThatThrownBy(() ->
            define(spaces ->
                spaces.transaction.atomically(() -> {
                  write(spaces, SystemSpaces.TRUNCATE, SPACE, 1);
                  write(spaces, SystemSpaces.INDEX, SPACE, 1, "i", "tree", Map.of(), CLASHING);
                })))
        .hasMessageContaining("dropping or truncating");
    defineNothingOfNote().join();

    assertThat(in(shards.get(0), Spaces::clusterVersion)).isEqualTo(before + 1);
    assertThat(in(shards.get(0), SchemaPublisherTest::countTuples)).isEqualTo(2);
  }

  @Test
  void theHomeStoreNeitherKeepsTuplesNorSaysThatThereAreNone() {
    assertThatThrownBy(() -> define(spaces -> write(spaces, SPACE, 1, 1)))
        .hasMessageContaining("outside its shards");
    assertThatThrownBy(() -> in(home, SchemaPublisherTest::countTuples))
        .hasMessageContaining("outside its shards");
  }

  @Override
  public int count() {
    return SHARDS;
  }

  @Override
  public CompletableFuture<byte[]> offer(int shard, byte[] versions) {
    CompletableFuture<byte[]> lost = CompletableFuture.failedFuture(new IllegalStateException());
    SchemaAdopter adopter = adopters.get(shard);
    earlierOffers.add(versions);
    if (shard == absentShard) {
      return lost;
    }
    return switch (isUnreliable ? random.nextInt(8) : -1) {
      case 0 -> lost;
      case 1 -> adopter.offer(versions).thenCompose(_ -> lost);
      case 2, 3 -> adopter.offer(earlierOffers.get(random.nextInt(earlierOffers.size())));
      default -> adopter.offer(versions);
    };
  }

  private CompletableFuture<?> createIndex(int id, boolean isUnique) {
    Map<String, Boolean> options = Map.of("unique", isUnique);
    return define(spaces ->
        write(spaces, SystemSpaces.INDEX, SPACE, id, "i" + id, "tree", options, CLASHING));
  }

  /// Its adoption shows that of every version before it.
  private CompletableFuture<?> defineNothingOfNote() {
    return define(spaces -> write(spaces, SystemSpaces.SCHEMA, "note", spaces.clusterVersion()));
  }

  private CompletableFuture<?> define(Consumer<Spaces> changes) {
    try (Transaction transaction = home.store().newTransaction();
        var spaces = new Spaces(home, transaction)) {
      transaction.beginDynamic();
      try {
        changes.accept(spaces);
      } finally {
        transaction.commit();
      }
      return home.adoptionAfter(transaction);
    }
  }

  /// With a first field that the shard owns.
  private void insert(int shard, Object... rest) {
    var fields = new ArrayList<>(List.of(rest));
    fields.addFirst(
        LongStream.range(0, 100)
            .filter(id -> Shard.numberOf(ShardKey.slotOf(id), SHARDS) == shard)
            .findFirst()
            .orElseThrow());
    in(shards.get(shard), spaces -> write(spaces, SPACE, fields.toArray()));
  }

  private Catalog open(Shard shard) {
    var catalog = new Catalog(engine.openStore(shard, new AlwaysSafe()), engine.allocator());
    catalog.load();
    return catalog;
  }

  private static <T> T in(Catalog catalog, Function<Spaces, T> work) {
    try (var steps = new LeaderSteps(catalog)) {
      return steps.run(work);
    }
  }

  private static byte[] write(Spaces spaces, int spaceId, Object... fields) {
    return spaces.writer().replace(spaces.schema().space(spaceId), Messages.tuple(fields));
  }

  private static long countTuples(Spaces spaces) {
    Space space = spaces.schema().space(SPACE);
    return spaces.count(space, space.index(0), IteratorType.ALL, Messages.tuple());
  }

  private static Object[] spaceRow(List<?> format) {
    return new Object[] {SPACE, 1, "s", "memtx", 0, Map.of("shard_key", List.of(1)), format};
  }

  /// The types of the fields after the first. The fourth is nullable.
  private static List<?> typed(String... types) {
    return IntStream.rangeClosed(0, types.length)
        .mapToObj(i ->
            Map.of("name", "f" + i, "type", i == 0 ? "any" : types[i - 1], "is_nullable", i == 3))
        .toList();
  }

  private static final class AlwaysSafe implements Journal {
    @Override
    public long append(long timeMillis, EffectBuffer effects) {
      return 1;
    }

    @Override
    public long safePosition() {
      return 1;
    }

    @Override
    public void whenSafe(long position, Runnable action) {
      action.run();
    }
  }
}
