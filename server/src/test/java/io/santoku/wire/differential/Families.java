package io.santoku.wire.differential;

import java.util.Collections;
import java.util.List;

/// Every command family, with its share of the generated commands.
final class Families {
  private record Share(CommandFamily family, int weight) {}

  private static final List<Share> SHARES =
      List.of(
          new Share(new StringFamily(), 14),
          new Share(new CounterFamily(), 4),
          new Share(new SubsequenceFamily(), 1),
          new Share(new ExpiryFamily(), 6),
          new Share(new KeyFamily(), 5),
          new Share(new ListingFamily(), 2),
          new Share(new DatabaseFamily(), 2),
          new Share(new TransactionFamily(), 6),
          new Share(new ConnectionFamily(), 2));

  static final List<CommandFamily> ALL = SHARES.stream().map(Share::family).toList();

  private static final List<CommandFamily> BY_WEIGHT =
      SHARES.stream()
          .flatMap(share -> Collections.nCopies(share.weight(), share.family()).stream())
          .toList();

  private Families() {}

  static CommandFamily pick(Dice dice) {
    return dice.from(BY_WEIGHT);
  }
}
