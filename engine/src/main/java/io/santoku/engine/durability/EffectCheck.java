package io.santoku.engine.durability;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.EffectKind;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.effect.ItemChange;
import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.item.Items;
import io.santoku.engine.memory.Slice;

/// Throws [MalformedDataException] for a record that no store could apply, before any of it is.
///
/// A checksum shows only that a record is as it was written. Checking it where it is read gives the
/// refusal a file and an offset, and lets an [Inspection] refuse what recovery would.
public final class EffectCheck {
  private final EffectReader effect = new EffectReader();
  private final VarintReader input = new VarintReader();

  /// Returns the highest database that the record needs. Emptying one does not need it.
  public int check(long effects, int length, boolean ofSnapshot) {
    int highestDatabase = 0;
    for (effect.wrap(effects, length); effect.next(); ) {
      require(
          !ofSnapshot || effect.kind().changesOneKey(),
          "a snapshot holds an effect that it cannot");
      checkContents();
      if (effect.kind() != EffectKind.FLUSH) {
        highestDatabase = Math.max(highestDatabase, effect.highestDatabase());
      }
    }
    return highestDatabase;
  }

  private void checkContents() {
    Slice bytes = effect.bytes();
    switch (effect.kind()) {
      case PUT_STRING, SET_DEADLINE, DELETE, NOTE, FLUSH -> {}
      case WRITE_RANGE ->
          require(
              effect.number() + bytes.length() <= Entry.MAX_STRING_BYTES, "a string is too long");
      case MOVE, COPY ->
          require(
              effect.database() != effect.number() || !effect.key().contentEquals(bytes),
              "a key is moved or copied onto itself");
      case SWAP ->
          require(
              effect.database() >= 0 && effect.number() >= 0, "the server's own data is swapped");
      case PUT_COLLECTION -> {
        requireSuits(effect.collectionType() != ValueType.STRING);
        for (input.wrap(bytes.address() + 1, bytes.length() - 1); input.remaining() > 0; ) {
          Items.read(input);
        }
      }
      case CHANGE_ITEMS -> checkChanges(effect.itemChange(), effect.collectionType(), bytes);
    }
  }

  private void checkChanges(ItemChange change, ValueType type, Slice bytes) {
    requireSuits(change.suits(type));
    for (input.wrap(bytes.address(), bytes.length()); input.remaining() > 0; ) {
      if (type == ValueType.LIST) {
        input.next(); // The rank.
      } else if (change == ItemChange.REMOVE_RANGE) {
        Items.read(input);
      }
      if (type == ValueType.LIST && change == ItemChange.REMOVE_RANGE) {
        input.next(); // The count.
      } else {
        Items.read(input);
      }
    }
  }

  private static void requireSuits(boolean suitsType) {
    require(suitsType, "an effect does not suit its type of value");
  }

  private static void require(boolean isSound, String problem) {
    if (!isSound) {
      throw new MalformedDataException(problem);
    }
  }
}
