package io.santoku.engine.durability;

/// What a store writes when it closes, besides the rest of its log.
public enum ShutdownMode {
  SAVE_NOTHING,

  /// The databases that are not durable, for the next start alone.
  SAVE_CACHE,

  /// Those, and a snapshot of the others if they have changed.
  SAVE_ALL;

  /// The mode that Redis's options `save` and `nosave` ask for, or without them the policy.
  public static ShutdownMode of(boolean save, boolean nosave, DurabilityPolicy policy) {
    if (save || nosave) {
      return save ? SAVE_ALL : SAVE_NOTHING;
    }
    return policy.saveRules().isEmpty() ? SAVE_CACHE : SAVE_ALL;
  }
}
