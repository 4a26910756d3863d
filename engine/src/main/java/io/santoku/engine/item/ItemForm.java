package io.santoku.engine.item;

import java.util.function.LongConsumer;

/// A reusable view of one collection's [Items], packed or paged. Methods that give a slot give zero
/// for none, and a slot is good until the next change.
///
/// Hashes, sets and sorted sets are *keyed* by name, and streams by number and name. Lists, sorted
/// sets and streams are *ordered*, and the view then has a position, which a change invalidates.
///
/// The caller holds the key's lock. An item to be stored must not lie in this collection. A change
/// that throws [MemoryExhaustedException] has changed nothing.
public sealed interface ItemForm permits PackedItems, PagedItems {
  long size();

  /// Keyed. The number matters only to a stream.
  long find(long number, long name, int length);

  /// Keyed. Adds or replaces the item whose key was just looked for.
  void put(long item);

  /// Keyed. Removes the item that was just found.
  void removeFound();

  /// Keyed by name. Shows a few slots and returns the next cursor; a scan starts and ends at zero,
  /// and shows every item that is present throughout at least once.
  long scan(long cursor, LongConsumer visitor);

  /// Keyed by name, and not empty. Each item is about as likely as any other.
  long random();

  /// Starts a walk over every item.
  long first();

  long next();

  /// Ordered. The rank is from zero to the size.
  long seek(long rank);

  /// Goes to the first item that does not sort before this number and name.
  long seek(long number, long name, int length);

  /// Ordered.
  long previous();

  /// Ordered. How many items lie before the position.
  long rank();

  /// For a list.
  void insert(long rank, long item);

  /// For a list or a stream.
  void remove(long rank, long count);

  /// For a hash: how many items have a deadline before this time.
  long countDue(long nowMillis);

  /// For a hash: the item with the earliest deadline.
  long firstDue();

  /// [#find], with the key of a slot.
  default long findKeyOf(long slot) {
    long item = Items.resolve(slot);
    return find(Items.number(item), Items.name(item), Items.nameLength(item));
  }
}
