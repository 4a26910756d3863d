package io.santoku.console.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.santoku.console.http.MemoryBudget.Share;
import io.santoku.console.http.MemoryBudget.Shortage;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static final long MB = 1 << 20;

  private final MemoryBudget budget = new MemoryBudget(10 * MB);
  private final Share first = budget.newShare();
  private final Share second = budget.newShare();

  @Test
  void whatOneHoldsAnotherGetsOnlyOnceItIsGivenBack() throws Shortage {
    first.take(8 * MB);
    assertThat(shortageOf(second, 3 * MB).isPassing()).isTrue();

    first.giveBackAll();
    second.take(10 * MB);
    assertThat(shortageOf(second, MB).isPassing()).isFalse();
  }

  @Test
  void aSmallRequestNeedsNoneOfIt() throws Shortage {
    first.take(10 * MB + (64 << 10));

    second.take(64 << 10);
    assertThat(shortageOf(second, 1).isPassing()).isTrue();
  }

  private static Shortage shortageOf(Share share, long bytes) {
    return catchThrowableOfType(Shortage.class, () -> share.take(bytes));
  }
}
