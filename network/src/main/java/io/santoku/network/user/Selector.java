package io.santoku.network.user;

import java.util.List;

/// One set of permissions. It allows a request if it allows the command, every key and every
/// channel.
///
/// @param allCommands what holds for a command that no rule names
/// @param commands where several name a command, the last decides
/// @param keys empty if `allKeys`
/// @param channels glob patterns; empty if `allChannels`
public record Selector(
    boolean allCommands,
    List<CommandRule> commands,
    boolean allKeys,
    List<KeyPattern> keys,
    boolean allChannels,
    List<String> channels) {

  public static final Selector EVERYTHING =
      new Selector(true, List.of(), true, List.of(), true, List.of());

  /// Allows or forbids some commands.
  ///
  /// @param subject in lower case: `@category`, `command`, or `command|first-argument`
  public record CommandRule(boolean allows, String subject) {}

  public record KeyPattern(String glob, boolean mayRead, boolean mayWrite) {}

  public Selector {
    commands = List.copyOf(commands);
    keys = List.copyOf(keys);
    channels = List.copyOf(channels);
  }

  public static Selector noCommandsOrKeys(boolean allChannels) {
    return new Selector(false, List.of(), false, List.of(), allChannels, List.of());
  }

  boolean allowsEverything() {
    return allCommands && allKeys && allChannels && commands.stream().allMatch(CommandRule::allows);
  }
}
