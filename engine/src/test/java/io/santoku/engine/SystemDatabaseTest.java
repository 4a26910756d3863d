package io.santoku.engine;

import static io.santoku.engine.Store.SYSTEM_DATABASE;
import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.eviction.MemoryPolicy;
import java.util.ArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SystemDatabaseTest extends StoreFixture {
  @Test
  void itsKeysAreApartAndUncounted() {
    client.set(SYSTEM_DATABASE, "key", "value", NO_DEADLINE);
    assertThat(client.data()).isEmpty();
    assertThat(store.keyCount()).isZero();
    assertThat(store.databaseCount()).isEqualTo(DATABASES);

    client.swap(0, DATABASES - 1);
    IntStream.range(0, DATABASES).forEach(client::flush);
    assertThat(client.keys(SYSTEM_DATABASE)).containsExactly("key");
  }

  @Test
  void nothingInItIsEvicted() {
    client.set(SYSTEM_DATABASE, "kept", "value", NO_DEADLINE);
    client.fill("key", 10, "value", NO_DEADLINE);
    store.setMemoryPolicy(MemoryPolicy.of(1, EvictionPolicy.ALLKEYS_RANDOM));

    assertThat(transaction.admit(0)).isFalse();
    assertThat(store.keyCount()).isZero();
    assertThat(client.keys(SYSTEM_DATABASE)).containsExactly("kept");
  }

  @Test
  void listenersAreNotToldOfIt() {
    var told = new ArrayList<String>();
    store.listeners().addInterestInAll(1);
    store
        .listeners()
        .add(changes -> {
          while (changes.next()) {
            if (changes.cause() != Cause.NEW) {
              told.add(changes.database() + " " + changes.key());
            }
          }
        });
    client.run(() -> {
      client.set(SYSTEM_DATABASE, "before", "value", NO_DEADLINE);
      client.set("key", "value");
      client.find(SYSTEM_DATABASE, "before").moveTo(client.find(SYSTEM_DATABASE, "after"));
      client.flush(SYSTEM_DATABASE);
    });
    assertThat(told).containsExactly("0 key");
  }
}
