package io.santoku.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;

/// Runs test classes as a user's build would. They are static members of our own, which Maven
/// passes over.
final class Runs {
  private Runs() {}

  /// In the order of their names.
  static EngineExecutionResults oneByOne(Class<?>... classes) {
    return select(classes)
        .configurationParameter(
            ClassOrderer.DEFAULT_ORDER_PROPERTY_NAME, ClassOrderer.ClassName.class.getName())
        .execute();
  }

  static EngineExecutionResults inParallel(Class<?>... classes) {
    String prefix = "junit.jupiter.execution.parallel.";
    return select(classes)
        .configurationParameter(prefix + "enabled", "true")
        .configurationParameter(prefix + "mode.default", "concurrent")
        .configurationParameter(prefix + "config.strategy", "fixed")
        .configurationParameter(prefix + "config.fixed.parallelism", "6")
        .execute();
  }

  static Stream<Throwable> failures(EngineExecutionResults results) {
    return results.allEvents().failed().stream()
        .flatMap(
            event -> event.getRequiredPayload(TestExecutionResult.class).getThrowable().stream());
  }

  static void assertPassed(EngineExecutionResults results, int tests) {
    assertThat(failures(results)).isEmpty();
    assertThat(results.testEvents().succeeded().count()).isEqualTo(tests);
  }

  private static EngineTestKit.Builder select(Class<?>... classes) {
    return EngineTestKit.engine("junit-jupiter")
        .selectors(
            Stream.of(classes)
                .map(DiscoverySelectors::selectClass)
                .toArray(DiscoverySelector[]::new));
  }
}
