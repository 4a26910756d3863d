package io.santoku.redis.events;

import io.santoku.engine.effect.Cause;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The letters of `notify-keyspace-events`, in the order in which Redis prints them.
public enum EventClass {
  GENERIC('g'),
  STRING('$'),
  LIST('l'),
  SET('s'),
  HASH('h'),
  SORTED_SET('z'),
  EXPIRED('x'),
  EVICTED('e'),
  STREAM('t'),
  MODULE('d'),
  NEW('n'),
  KEYSPACE('K'),
  KEYEVENT('E'),
  MISS('m');

  private static final char ALL_CHANGES = 'A';

  private final char letter;

  EventClass(char letter) {
    this.letter = letter;
  }

  /// Null if a letter is unknown.
  public static @Nullable Set<EventClass> parse(String letters) {
    Set<EventClass> classes = EnumSet.noneOf(EventClass.class);
    for (int i = 0; i < letters.length(); i++) {
      char letter = letters.charAt(i);
      List<EventClass> named =
          Arrays.stream(values())
              .filter(each -> each.letter == letter || (letter == ALL_CHANGES && each.isChange()))
              .toList();
      if (named.isEmpty()) {
        return null;
      }
      classes.addAll(named);
    }
    return classes;
  }

  public static String print(Set<EventClass> classes) {
    boolean hasAllChanges = classes.containsAll(EnumSet.range(GENERIC, MODULE));
    var letters = new StringBuilder(hasAllChanges ? String.valueOf(ALL_CHANGES) : "");
    for (EventClass each : values()) {
      if (classes.contains(each) && !(hasAllChanges && each.isChange())) {
        letters.append(each.letter);
      }
    }
    return letters.toString();
  }

  static @Nullable EventClass of(Cause cause) {
    return switch (cause) {
      case NONE -> null;
      case DEL, EXPIRE, PERSIST, RESTORE, RENAME_FROM, RENAME_TO, MOVE_FROM, MOVE_TO, COPY_TO ->
          GENERIC;
      case SET, SETRANGE, APPEND, INCRBY, INCRBYFLOAT, SETBIT, PFADD -> STRING;
      case LPUSH, RPUSH, LPOP, RPOP, LINSERT, LSET, LREM, LTRIM, SORTSTORE -> LIST;
      case SADD, SREM, SPOP, SINTERSTORE, SUNIONSTORE, SDIFFSTORE -> SET;
      case HSET, HINCRBY, HINCRBYFLOAT, HDEL, HEXPIRE, HPERSIST, HEXPIRED -> HASH;
      case ZADD,
          ZINCR,
          ZREM,
          ZREMRANGEBYSCORE,
          ZREMRANGEBYRANK,
          ZREMRANGEBYLEX,
          ZPOPMIN,
          ZPOPMAX,
          ZINTERSTORE,
          ZUNIONSTORE,
          ZDIFFSTORE,
          ZRANGESTORE,
          GEORADIUSSTORE,
          GEOSEARCHSTORE ->
          SORTED_SET;
      case XADD,
          XTRIM,
          XDEL,
          XSETID,
          XGROUP_CREATE,
          XGROUP_SETID,
          XGROUP_DESTROY,
          XGROUP_CREATECONSUMER,
          XGROUP_DELCONSUMER ->
          STREAM;
      case EXPIRED -> EXPIRED;
      case EVICTED -> EVICTED;
      case NEW -> NEW;
    };
  }

  private boolean isChange() {
    return compareTo(MODULE) <= 0;
  }
}
