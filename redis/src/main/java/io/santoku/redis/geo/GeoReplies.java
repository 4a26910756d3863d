package io.santoku.redis.geo;

import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.network.text.Digits;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.DoubleText;

/// Replies with coordinates, distances and geohashes, from a little memory that each event loop
/// keeps.
final class GeoReplies implements AutoCloseable {
  /// A distance has four decimals.
  private static final long DISTANCE_SCALE = 10_000;

  private final GrowableBuffer buffer;

  private GeoReplies(Call call) {
    buffer = new GrowableBuffer(call.server().network().allocator());
    buffer.extend(2 * Digits.MAX_BYTES);
  }

  static void coordinates(Call call, double score) {
    call.client().reply.array(2);
    DoubleText.reply(call, Geohash.longitude(score));
    DoubleText.reply(call, Geohash.latitude(score));
  }

  /// It is a string in RESP3 too.
  static void distance(Call call, double distance) {
    long scaled = (long) Math.rint(distance * DISTANCE_SCALE);
    long start = scratch(call);
    long point = Digits.writeSigned(start, scaled / DISTANCE_SCALE);
    // A leading one keeps the fraction's zeros, and then gives way to the point.
    long end = Digits.writeSigned(point, DISTANCE_SCALE + scaled % DISTANCE_SCALE);
    Memory.putByte(point, '.');
    call.client().reply.bulk(start, (int) (end - start));
  }

  static void geohash(Call call, double score) {
    long start = scratch(call);
    Geohash.writeText(start, score);
    call.client().reply.bulk(start, Geohash.TEXT_BYTES);
  }

  @Override
  public void close() {
    buffer.close();
  }

  private static long scratch(Call call) {
    return call.local(GeoReplies.class, GeoReplies::new).buffer.address();
  }
}
