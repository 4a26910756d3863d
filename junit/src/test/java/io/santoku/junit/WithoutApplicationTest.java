package io.santoku.junit;

import static io.santoku.junit.Clients.sql;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;

class WithoutApplicationTest {
  @Nested
  @SantokuTest(settings = "user admin on >secret")
  class WithTarantoolPort {
    @RepeatedTest(2)
    void luaStartsWhenItIsNeededAndSeesTheSchema(SantokuPorts ports) throws Exception {
      createNotes(ports);
      try (var tarantool = Clients.tarantool(ports, "admin")) {
        assertThat(tarantool.eval("return box.space.NOTES:count()").join()).hasToString("[1]");
      }
    }
  }

  @Nested
  @SantokuTest(settings = "tarantool-port 0")
  class WithoutTarantoolPort {
    @RepeatedTest(2)
    void tablesAreDroppedToo(SantokuPorts ports) {
      assertThat(ports.tarantool()).isZero();
      createNotes(ports);
    }
  }

  private static void createNotes(SantokuPorts ports) {
    try (var redis = Clients.redis(ports)) {
      assertThat(sql(redis, "CREATE TABLE notes (id INT PRIMARY KEY)")).isEqualTo(1L);
      assertThat(sql(redis, "INSERT INTO notes VALUES (1)")).isEqualTo(1L);
    }
  }
}
