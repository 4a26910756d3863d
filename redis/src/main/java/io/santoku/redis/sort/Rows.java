package io.santoku.redis.sort;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import java.util.concurrent.ThreadLocalRandom;

/// The elements being sorted, off-heap, each with what it is sorted by.
///
///     | number: i64 | element: address | elementLength: i32 | sequence: i32 |
///     | textOffset: i32 | textLength: i32 |
///
/// **Order** is by number, then by text, and then as the rows were added. The number is a score or
/// the text's first eight bytes, so most comparisons look no further than the rows.
///
/// **Ownership.** Elements stay where they are, in a collection that must not change meanwhile. Any
/// other text is copied, since reading a hash again may expire fields and so move the rest.
final class Rows implements AutoCloseable {
  private static final int ROW_BYTES = 32;
  private static final int NUMBER = 0;
  private static final int ELEMENT = 8;
  private static final int ELEMENT_LENGTH = 16;
  private static final int SEQUENCE = 20;
  private static final int TEXT_OFFSET = 24;
  private static final int TEXT_LENGTH = 28;

  /// The offset of a text that starts where the element does.
  private static final int IN_ELEMENT = -1;

  /// The length of a text that is missing, and so sorts before an empty one.
  private static final int MISSING = -1;

  private static final int KEPT_BYTES = 16 << 10;
  private static final int MAX_INSERTION_SORTED = 12;

  private final GrowableBuffer rows;
  private final GrowableBuffer texts;
  private final Slice element = new Slice();
  private boolean descending;

  Rows(Allocator allocator) {
    this.rows = new GrowableBuffer(allocator);
    this.texts = new GrowableBuffer(allocator);
  }

  int size() {
    return rows.length() / ROW_BYTES;
  }

  /// The view is good until the next call.
  Slice element(int index) {
    long row = row(index);
    return element.wrap(Memory.getLong(row + ELEMENT), Memory.getInt(row + ELEMENT_LENGTH));
  }

  /// Elements with the same score are ordered by their bytes.
  void addByScore(Slice added, double score) {
    long bits = Double.doubleToRawLongBits(score + 0.0); // The sum turns -0 into 0.
    add(added, bits < 0 ? bits ^ Long.MAX_VALUE : bits, IN_ELEMENT, added.length());
  }

  /// To be ordered by its own first `length` bytes.
  void addByOwnText(Slice added, int length) {
    add(added, numberOf(added, length), IN_ELEMENT, length);
  }

  /// To be ordered by the first `length` bytes of another text.
  void addByText(Slice added, Slice text, int length) {
    int offset = texts.length();
    texts.append(text.address(), length);
    add(added, numberOf(text, length), offset, length);
  }

  /// To be ordered before all that have a text.
  void addWithoutText(Slice added) {
    add(added, Long.MIN_VALUE, IN_ELEMENT, MISSING);
  }

  /// Puts the right rows in the places from `from` up to `to`, and leaves the rest in any order.
  /// For `k` places among `n` rows, the expected time is in `O(n + k log k)` whatever the input.
  void sort(int from, int to, boolean descending) {
    this.descending = descending;
    if (from < to) {
      quicksort(0, size(), from, to);
    }
  }

  void clear() {
    rows.clear(KEPT_BYTES);
    texts.clear(KEPT_BYTES);
  }

  @Override
  public void close() {
    rows.close();
    texts.close();
  }

  private void add(Slice added, long number, int textOffset, int textLength) {
    int sequence = size();
    long row = rows.extend(ROW_BYTES);
    Memory.putLong(row + NUMBER, number);
    Memory.putLong(row + ELEMENT, added.address());
    Memory.putInt(row + ELEMENT_LENGTH, added.length());
    Memory.putInt(row + SEQUENCE, sequence);
    Memory.putInt(row + TEXT_OFFSET, textOffset);
    Memory.putInt(row + TEXT_LENGTH, textLength);
  }

  /// Skips every part that lies outside the wanted places. It recurses only into the smaller part,
  /// so at most 31 deep.
  private void quicksort(int start, int end, int from, int to) {
    int low = start;
    int high = end;
    while (low < to && high > from) {
      if (high - low <= MAX_INSERTION_SORTED) {
        insertionSort(low, high);
        return;
      }
      int pivot = partition(low, high);
      if (pivot - low < high - pivot) {
        quicksort(low, pivot, from, to);
        low = pivot + 1;
      } else {
        quicksort(pivot + 1, high, from, to);
        high = pivot;
      }
    }
  }

  /// Around a random row, whose place it returns. No two rows are equal.
  private int partition(int low, int high) {
    swap(low, ThreadLocalRandom.current().nextInt(low, high));
    int left = low + 1;
    int right = high - 1;
    while (true) {
      while (left <= right && precedes(left, low)) {
        left++;
      }
      while (left <= right && precedes(low, right)) {
        right--;
      }
      if (left > right) {
        swap(low, right);
        return right;
      }
      swap(left++, right--);
    }
  }

  private void insertionSort(int low, int high) {
    for (int next = low + 1; next < high; next++) {
      for (int at = next; at > low && precedes(at, at - 1); at--) {
        swap(at, at - 1);
      }
    }
  }

  private boolean precedes(int firstIndex, int secondIndex) {
    long first = row(firstIndex);
    long second = row(secondIndex);
    int order = Long.compare(Memory.getLong(first + NUMBER), Memory.getLong(second + NUMBER));
    if (order == 0) {
      order = compareTexts(first, second);
    }
    if (order == 0) {
      return Memory.getInt(first + SEQUENCE) < Memory.getInt(second + SEQUENCE);
    }
    return descending ? order > 0 : order < 0;
  }

  private int compareTexts(long first, long second) {
    int firstLength = Memory.getInt(first + TEXT_LENGTH);
    int secondLength = Memory.getInt(second + TEXT_LENGTH);
    return firstLength == MISSING || secondLength == MISSING
        ? Integer.compare(firstLength, secondLength)
        : Memory.compare(textOf(first), firstLength, textOf(second), secondLength);
  }

  private long textOf(long row) {
    int offset = Memory.getInt(row + TEXT_OFFSET);
    return offset == IN_ELEMENT ? Memory.getLong(row + ELEMENT) : texts.address() + offset;
  }

  private void swap(int firstIndex, int secondIndex) {
    long first = row(firstIndex);
    long second = row(secondIndex);
    for (int offset = 0; offset < ROW_BYTES; offset += Long.BYTES) {
      long word = Memory.getLong(first + offset);
      Memory.putLong(first + offset, Memory.getLong(second + offset));
      Memory.putLong(second + offset, word);
    }
  }

  private long row(int index) {
    return rows.address() + (long) index * ROW_BYTES;
  }

  /// The first eight bytes, padded with zeros, as a signed number that sorts as they do.
  private static long numberOf(Slice text, int length) {
    long number = 0;
    for (int i = 0; i < Long.BYTES; i++) {
      number = number << Byte.SIZE | (i < length ? text.byteAt(i) & 0xFF : 0);
    }
    return number ^ Long.MIN_VALUE;
  }
}
