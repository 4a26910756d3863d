package io.santoku.engine.disk;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;

/// One file of a [SimulatedDisk], in two versions: the kernel's cache, and what is on the medium.
final class SimulatedFile {
  private static final int SECTOR_BYTES = 512;

  private final BitSet dirtySectors = new BitSet();
  private byte[] cached;
  private byte[] stored;
  private int size;
  private int storedSize;

  SimulatedFile(byte[] contents) {
    size = contents.length;
    storedSize = size;
    cached = Arrays.copyOf(contents, sectorsIn(size) * SECTOR_BYTES);
    stored = cached.clone();
  }

  int size() {
    return size;
  }

  byte[] contents() {
    return Arrays.copyOf(cached, size);
  }

  void read(int offset, ByteBuffer into) {
    if (offset < size) {
      into.put(cached, offset, Math.min(into.remaining(), size - offset));
    }
  }

  void write(int offset, ByteBuffer from, int count) {
    int end = offset + count;
    if (end > cached.length) {
      cached = Arrays.copyOf(cached, 2 * sectorsIn(end) * SECTOR_BYTES);
      stored = Arrays.copyOf(stored, cached.length);
    }
    from.get(cached, offset, count);
    dirtySectors.set(offset / SECTOR_BYTES, sectorsIn(end));
    size = Math.max(size, end);
  }

  void truncate(int newSize) {
    if (newSize < size) {
      Arrays.fill(cached, newSize, size, (byte) 0);
      dirtySectors.set(newSize / SECTOR_BYTES, sectorsIn(size));
      size = newSize;
    }
  }

  void sync() {
    dirtySectors.stream().forEach(sector -> copySector(sector, stored));
    dirtySectors.clear();
    storedSize = size;
  }

  /// As Linux does after a failed sync: the bytes can still be read, but will never be stored.
  void forgetDirtySectors() {
    dirtySectors.clear();
  }

  /// Each dirty sector is old or new regardless of the others, and so is the size.
  byte[] contentsAfterPowerLoss(Random random) {
    byte[] survivor = stored.clone();
    double shareKept = random.nextInt(5) / 4.0;
    dirtySectors.stream()
        .filter(_ -> random.nextDouble() < shareKept)
        .forEach(sector -> copySector(sector, survivor));
    int between = random.nextInt(Math.min(size, storedSize), Math.max(size, storedSize) + 1);
    int[] sizes = {storedSize, between, size, size};
    return Arrays.copyOf(survivor, sizes[random.nextInt(sizes.length)]);
  }

  private void copySector(int sector, byte[] target) {
    System.arraycopy(cached, sector * SECTOR_BYTES, target, sector * SECTOR_BYTES, SECTOR_BYTES);
  }

  private static int sectorsIn(int bytes) {
    return Math.ceilDiv(bytes, SECTOR_BYTES);
  }
}
