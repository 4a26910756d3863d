package io.santoku.network.text;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import org.jspecify.annotations.Nullable;

/// A pattern as `KEYS`, `SCAN` and `CONFIG GET` understand it. No pattern is malformed.
///
/// `*` matches any run of bytes. Every other *element* matches exactly one byte: `?` any, `[a-cx]`
/// one of a class, `[^a-cx]` one outside it, `\*` the escaped byte, and the rest themselves.
///
/// **Redis's oddities**, all kept: a class left open ends with the pattern; a range may be reversed
/// and may end in `]`; ranges order bytes as signed numbers; the empty text matches `*` but not
/// `**`; and a pattern with more than [#MAX_INNER_STARS] stars before its end matches nothing.
///
/// **Cost.** At worst the pattern's length times the text's, with no allocation. Since elements
/// have a fixed width, a mismatch only ever needs to retry from the latest star.
public final class Glob {
  /// Adjacent stars count as one.
  private static final int MAX_INNER_STARS = 1_000;

  private final byte[] pattern;
  private final boolean ignoresCase;
  private final boolean hasTooManyStars;

  private Glob(byte[] pattern, boolean ignoresCase) {
    this.pattern = pattern.clone();
    this.ignoresCase = ignoresCase;
    this.hasTooManyStars = countInnerStars() > MAX_INNER_STARS;
  }

  public static Glob of(byte[] pattern) {
    return new Glob(pattern, false);
  }

  /// Treats the two cases of an ASCII letter alike, unless it is escaped inside a class.
  public static Glob ignoringCase(byte[] pattern) {
    return new Glob(pattern, true);
  }

  /// Whether a caller may skip [#matches] altogether.
  public boolean matchesEverything() {
    return pattern.length == 1 && pattern[0] == '*';
  }

  /// Whether the first `length` bytes of `text` match the whole pattern.
  public boolean matches(byte[] text, int length) {
    return matches(text, 0, length);
  }

  public boolean matches(Slice text) {
    return matches(null, text.address(), text.length());
  }

  /// Whether it matches the text and everything longer that starts with it. It is so if a final
  /// star can take whatever follows.
  public boolean matchesAllStartingWith(Slice prefix) {
    return endsWithStar() && matches(prefix);
  }

  public boolean matchesAllStartingWith(byte[] prefix) {
    return endsWithStar() && matches(prefix, prefix.length);
  }

  /// The text is in the array if there is one, and else at the address.
  private boolean matches(byte @Nullable [] array, long address, int length) {
    if (length == 0) {
      return pattern.length == 0 || matchesEverything();
    }
    if (hasTooManyStars) {
      return false;
    }

    int element = 0;
    int at = 0;
    int elementAfterStar = -1;
    int textAfterStar = 0;
    while (at < length) {
      if (isStar(element)) {
        element = skipStars(element);
        if (element == pattern.length) {
          return true;
        }
        elementAfterStar = element;
        textAfterStar = at;
      } else if (element < pattern.length
          && accepts(element, array == null ? Memory.getByte(address + at) : array[at])) {
        element = endOfElement(element);
        at++;
      } else if (elementAfterStar >= 0) {
        element = elementAfterStar;
        at = ++textAfterStar;
      } else {
        return false;
      }
    }
    return skipStars(element) == pattern.length;
  }

  private boolean accepts(int element, byte candidate) {
    return switch (pattern[element]) {
      case '?' -> true;
      case '[' -> classContains(element, candidate) != isNegatedClass(element);
      default -> fold(pattern[isEscape(element) ? element + 1 : element]) == fold(candidate);
    };
  }

  private int endOfElement(int element) {
    if (pattern[element] != '[') {
      return element + (isEscape(element) ? 2 : 1);
    }
    int member = firstMember(element);
    while (isMember(member)) {
      member = endOfMember(member);
    }
    return Math.min(member + 1, pattern.length);
  }

  private boolean classContains(int element, byte candidate) {
    for (int member = firstMember(element); isMember(member); member = endOfMember(member)) {
      if (memberContains(member, candidate)) {
        return true;
      }
    }
    return false;
  }

  private boolean memberContains(int member, byte candidate) {
    if (isEscape(member)) {
      return pattern[member + 1] == candidate;
    }
    int first = pattern[member];
    int last = isRange(member) ? pattern[member + 2] : first;
    int folded = fold(candidate);
    return fold(Math.min(first, last)) <= folded && folded <= fold(Math.max(first, last));
  }

  private int firstMember(int element) {
    return element + (isNegatedClass(element) ? 2 : 1);
  }

  private int endOfMember(int member) {
    if (isEscape(member)) {
      return member + 2;
    }
    return member + (isRange(member) ? 3 : 1);
  }

  private int countInnerStars() {
    int count = 0;
    for (int at = 0; at < pattern.length; at = isStar(at) ? at + 1 : endOfElement(at)) {
      if (isStar(at) && at + 1 < pattern.length && !isStar(at + 1)) {
        count++;
      }
    }
    return count;
  }

  /// A star that is escaped, or in a class left open, is none.
  private boolean endsWithStar() {
    int last = 0;
    for (int at = 0; at < pattern.length; at = endOfElement(at)) {
      last = at;
    }
    return isStar(last);
  }

  private int skipStars(int start) {
    int at = start;
    while (isStar(at)) {
      at++;
    }
    return at;
  }

  private boolean isStar(int at) {
    return at < pattern.length && pattern[at] == '*';
  }

  private boolean isEscape(int at) {
    return pattern[at] == '\\' && at + 1 < pattern.length;
  }

  private boolean isNegatedClass(int element) {
    return element + 1 < pattern.length && pattern[element + 1] == '^';
  }

  private boolean isMember(int at) {
    return at < pattern.length && pattern[at] != ']';
  }

  private boolean isRange(int member) {
    return member + 2 < pattern.length && pattern[member + 1] == '-';
  }

  private int fold(int value) {
    return ignoresCase && value >= 'A' && value <= 'Z' ? value + ('a' - 'A') : value;
  }
}
