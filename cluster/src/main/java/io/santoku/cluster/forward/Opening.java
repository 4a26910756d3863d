package io.santoku.cluster.forward;

import io.santoku.network.Endpoints;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/// All that it takes to open a [Passage].
///
/// @param client the ends of the client's own connection
@SuppressWarnings("ArrayRecordComponent") // Openings are never compared.
record Opening(String protocol, int shard, Endpoints client, byte[] introduction) {
  static Opening read(byte[] bytes) {
    try (var in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      return new Opening(
          in.readUTF(),
          in.readInt(),
          new Endpoints(in.readUTF(), in.readUTF(), false, in.readBoolean(), -1),
          in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  byte[] toBytes() {
    var bytes = new ByteArrayOutputStream();
    try (var out = new DataOutputStream(bytes)) {
      out.writeUTF(protocol);
      out.writeInt(shard);
      out.writeUTF(client.remote());
      out.writeUTF(client.local());
      out.writeBoolean(client.isUnixSocket());
      out.write(introduction);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
