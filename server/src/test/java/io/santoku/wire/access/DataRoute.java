package io.santoku.wire.access;

import java.util.ArrayList;
import java.util.Set;
import java.util.function.Function;

/// A way to the secret.
///
/// @param attempt gives all that the visitor was told
record DataRoute(
    String name, Target target, Effect effect, Set<Trait> traits, Function<Visit, String> attempt) {
  /// Whether the ACL guards it, or grants do.
  enum Target {
    KEYS,
    SPACES
  }

  /// What it does for one who is allowed.
  enum Effect {
    READS,
    /// Reveals the secret by way of a write.
    COPIES,
    CHANGES
  }

  enum Trait {
    /// It leaves out what a visitor may not see, and refuses nothing.
    FILTERED,
    /// A cluster's router serves it to nobody.
    UNROUTED
  }

  static DataRoute reads(Target target, String name, Function<Visit, String> attempt) {
    return new DataRoute(name, target, Effect.READS, Set.of(), attempt);
  }

  static DataRoute copies(Target target, String name, Function<Visit, String> attempt) {
    return new DataRoute(name, target, Effect.COPIES, Set.of(), attempt);
  }

  static DataRoute changes(Target target, String name, Function<Visit, String> attempt) {
    return new DataRoute(name, target, Effect.CHANGES, Set.of(), attempt);
  }

  DataRoute filtered() {
    return with(Trait.FILTERED);
  }

  DataRoute unrouted() {
    return with(Trait.UNROUTED);
  }

  private DataRoute with(Trait trait) {
    var all = new ArrayList<>(traits);
    all.add(trait);
    return new DataRoute(name, target, effect, Set.copyOf(all), attempt);
  }
}
