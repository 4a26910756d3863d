package io.santoku.redis.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// The longest common subsequence of two strings; of several equally long, the one `LCS` reports.
///
/// Let `L(i, j)` be its length for the first `i` bytes of `a` and the first `j` of `b`. Along a row
/// of that table `L` rises by one or not at all, so one bit a cell describes it, where Redis keeps
/// 32. A row of bits follows from the previous one by an addition and two masks, 64 cells at a time
/// (the bit-vector algorithm of Crochemore, Iliopoulos, Pinzon and Reid).
public final class CommonSubsequence {
  /// A run of adjacent bytes in both strings. Ends are inclusive.
  public record Match(int startA, int endA, int startB, int endB) {
    public int length() {
      return endA - startA + 1;
    }
  }

  private final byte[] bytes;
  private final List<Match> matches;

  private CommonSubsequence(byte[] a, List<Match> matches) {
    this.matches = List.copyOf(matches);
    this.bytes = new byte[matches.stream().mapToInt(Match::length).sum()];
    int start = bytes.length;
    for (Match match : matches) {
      start -= match.length();
      System.arraycopy(a, match.startA(), bytes, start, match.length());
    }
  }

  /// The size of Redis's table, which it refuses to let exceed `proto-max-bulk-len`. Callers apply
  /// the same limit before [#of], whose table is a thirty-second of this.
  public static long workingBytes(int lengthA, int lengthB) {
    long cells = (lengthA + 1L) * (lengthB + 1L);
    return cells > Long.MAX_VALUE / Integer.BYTES ? Long.MAX_VALUE : cells * Integer.BYTES;
  }

  public static CommonSubsequence of(byte[] a, byte[] b) {
    long[] rises = findRises(a, b);
    var matches = new ArrayList<Match>();
    int i = a.length - 1;
    int j = b.length - 1;
    while (i >= 0 && j >= 0) {
      if (a[i] == b[j]) {
        int endA = i;
        int endB = j;
        while (i >= 0 && j >= 0 && a[i] == b[j]) {
          i--;
          j--;
        }
        matches.add(new Match(i + 1, endA, j + 1, endB));
      } else if (isSet(rises, (long) i * b.length + j)) {
        i--;
      } else {
        // Redis's tie-break: drop a byte of b whenever that loses nothing.
        j--;
      }
    }
    return new CommonSubsequence(a, matches);
  }

  public int length() {
    return bytes.length;
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  /// The runs that make up the subsequence, from the last to the first.
  public List<Match> matches() {
    return matches;
  }

  /// Sets bit `i * b.length + j` where `L(i + 1, j + 1)` exceeds `L(i + 1, j)`. Rows are not padded
  /// to whole words, which would waste most of the table when `b` is short.
  private static long[] findRises(byte[] a, byte[] b) {
    long[] rises = new long[wordsFor((long) a.length * b.length) + 1];
    long[][] positionsInB = new long[256][];
    long[] level = new long[wordsFor(b.length)];
    Arrays.fill(level, -1L);

    for (int i = 0; i < a.length; i++) {
      int symbol = a[i] & 0xff;
      if (positionsInB[symbol] == null) {
        positionsInB[symbol] = positionsOf(a[i], b);
      }
      advanceRow(level, positionsInB[symbol]);
      for (int word = 0; word < level.length; word++) {
        setBits(rises, (long) i * b.length + (long) word * Long.SIZE, ~level[word]);
      }
    }
    return rises;
  }

  /// `level` has a bit set where the row does not rise. The addition's carry runs along each level
  /// stretch from its first match, moving the rise that ends the stretch back to that match.
  private static void advanceRow(long[] level, long[] matching) {
    long carry = 0;
    for (int word = 0; word < level.length; word++) {
      long before = level[word];
      long matched = before & matching[word];
      long sum = before + matched + carry;
      carry = (matched | (before & ~sum)) >>> 63;
      level[word] = sum | (before & ~matched);
    }
  }

  private static long[] positionsOf(byte symbol, byte[] text) {
    long[] positions = new long[wordsFor(text.length)];
    for (int at = 0; at < text.length; at++) {
      if (text[at] == symbol) {
        positions[at / Long.SIZE] |= 1L << at;
      }
    }
    return positions;
  }

  private static void setBits(long[] words, long firstBit, long bits) {
    int word = (int) (firstBit / Long.SIZE);
    int offset = (int) (firstBit % Long.SIZE);
    words[word] |= bits << offset;
    if (offset > 0) {
      words[word + 1] |= bits >>> (Long.SIZE - offset);
    }
  }

  private static boolean isSet(long[] words, long bit) {
    return (words[(int) (bit / Long.SIZE)] & (1L << bit)) != 0;
  }

  private static int wordsFor(long bits) {
    return Math.toIntExact(Math.ceilDiv(bits, Long.SIZE));
  }
}
