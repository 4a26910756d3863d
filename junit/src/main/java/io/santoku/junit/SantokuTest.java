package io.santoku.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

/// Gives a test class a server in its own JVM, for Redis, Memcached and Tarantool clients.
///
/// ```java
/// @SantokuTest class SessionTest {
///   @Test void expires(SantokuPorts ports, SantokuClock clock) {
///     try (var redis = new Jedis("localhost", ports.redis())) {
///       redis.setex("session", 60, "ann");
///       clock.advance(Duration.ofSeconds(61));
///       assertNull(redis.get("session"));
///     }
///   }
/// }
/// ```
///
/// Parameters of the types [SantokuPorts] and [SantokuClock] are injected, and so are fields of
/// those types that are not final, whether static or not.
///
/// The server starts before `@BeforeAll` and stops after `@AfterAll`, so clients may stay connected
/// from test to test. Before each test, its keys, spaces and functions go back to what the
/// [application][#app] left, or to none; cached scripts are forgotten; and the clock is set to the
/// real time. After each, the settings and users go back to what they were before it.
///
/// Subclasses have servers of their own. A `@Nested` class shares that of its enclosing class,
/// unless it has this annotation too. Under parallel execution, tests that share a server take
/// turns.
///
/// In a Spring test, the server belongs to the application context, whose `spring.data.redis.host`
/// and `spring.data.redis.port` lead to it.
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ExtendWith(SantokuExtension.class)
@ResourceLock(providers = ServerLocks.class)
public @interface SantokuTest {
  /// The server's settings. The server keeps no files, so `dir` is refused.
  ///
  /// @return lines of a configuration file, such as `"maxmemory 10mb"`
  String[] settings() default {};

  /// A Tarantool application, which runs once, as the server starts. Tarantool clients have only
  /// the rights that it grants.
  ///
  /// @return a Lua file's path on the class path, or else in the file system; empty for none
  String app() default "";
}
