package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ByteTreeTest extends SpaceFixture {
  private final Random random = new Random(1);

  @Test
  void aTreeKeepsAnyKeysInOrderWhateverItsModel() {
    run(() -> {
      for (int round = 0; round < 20; round++) {
        var model = new TreeMap<byte[], byte[]>(Arrays::compareUnsigned);
        ByteTree tree = spaces.primaryTree.open(TreeName.of(store, true, 600 + round, 0));
        for (int i = 0; i < 600; i++) {
          byte[] key = randomKey();
          tree.expect(List.of(key, key, key, key));
          assertThat(tree.rankOf(key)).isEqualTo(model.headMap(key).size());
          assertThat(tree.seek(key) ? tree.key() : null).isEqualTo(model.ceilingKey(key));
          if (random.nextInt(4) == 0) {
            tree.remove(key);
            model.remove(key);
          } else {
            tree.put(key, key);
            model.put(key, key);
          }
          assertThat(tree.get(key)).isEqualTo(model.get(key));
        }
      }
    });
  }

  @Test
  void expectedKeysAreFoundWhateverChangesMeanwhile() {
    run(() -> {
      var model = new HashMap<Integer, byte[]>();
      ByteTree tree = spaces.primaryTree.open(TreeName.of(store, true, 600, 0));
      for (int round = 0; round < 600; round++) {
        List<Integer> ids = random.ints(40, 0, 4000).boxed().toList();
        tree.expect(ids.stream().map(ByteTreeTest::keyWithTies).toList());
        for (int id : ids) {
          assertThat(tree.get(keyWithTies(id))).isEqualTo(model.get(id));
          // Most keep their length, so that what was found ahead of time is still there.
          int choice = random.nextInt(40);
          if (choice == 0) {
            tree.remove(keyWithTies(id));
            model.remove(id);
          } else if (choice % 2 == 1) {
            var value = new byte[choice == 1 ? random.nextInt(300) : id % 300];
            random.nextBytes(value);
            tree.put(keyWithTies(id), value);
            model.put(id, value);
          }
        }
      }
      assertThat(tree.size()).isEqualTo(model.size());
      model.forEach((id, value) -> assertThat(tree.get(keyWithTies(id))).isEqualTo(value));
    });
  }

  /// Two at a time differ only after the bytes that the tree compares as a number.
  private static byte[] keyWithTies(int id) {
    return ByteBuffer.allocate(12).putInt(id / 2).putLong(id % 2).array();
  }

  private byte[] randomKey() {
    var key = new byte[random.nextInt(4) == 0 ? 125 + random.nextInt(12) : random.nextInt(10)];
    for (int i = Math.max(key.length - 10, 0); i < key.length; i++) {
      key[i] = (byte) (random.nextInt(3) - 1);
    }
    return key;
  }
}
