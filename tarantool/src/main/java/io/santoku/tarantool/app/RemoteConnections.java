package io.santoku.tarantool.app;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.lua.HostFunction;
import io.santoku.lua.LuaStack;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The sockets of `net.box`, which Lua knows by number. All their I/O is [Tasks].
final class RemoteConnections implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 1024;
  private static final int MAX_PACKET_BYTES = 64 << 20;
  private static final int GREETING_BYTES = 128;

  private final Map<Long, Link> links = new HashMap<>();
  private final Tasks tasks;
  private long nextNumber;

  RemoteConnections(Tasks tasks) {
    this.tasks = tasks;
  }

  Map<String, HostFunction> functions() {
    return Map.of(
        "link_open", this::open,
        "link_connect", this::connect,
        "link_send", this::send,
        "link_receive", this::receive,
        "link_close", this::closeOne);
  }

  @Override
  public void close() {
    links.values().forEach(Link::close);
    links.clear();
  }

  private int open(LuaStack stack) {
    if (links.size() == MAX_CONNECTIONS) {
      throw ErrorCode.SYSTEM.with("Too many net.box connections: the limit is " + MAX_CONNECTIONS);
    }
    links.put(nextNumber, new Link());
    stack.push((double) nextNumber++);
    return 1;
  }

  private int connect(LuaStack stack) {
    Link link = link(stack);
    String address = stack.unicode(2);
    int port = (int) stack.number(3);
    tasks.start(() -> link.connect(address, port));
    return 0;
  }

  private int send(LuaStack stack) {
    Link link = link(stack);
    byte[] packet = stack.byteArray(2);
    tasks.start(() -> link.send(packet));
    return 0;
  }

  private int receive(LuaStack stack) {
    tasks.start(link(stack)::receive);
    return 0;
  }

  private int closeOne(LuaStack stack) {
    Link link = links.remove((long) stack.number(1));
    if (link != null) {
      link.close();
    }
    return 0;
  }

  private Link link(LuaStack stack) {
    Link link = links.get((long) stack.number(1));
    if (link == null) {
      throw ErrorCode.NO_CONNECTION.with();
    }
    return link;
  }

  /// Many may send at once, and one receives.
  private static final class Link {
    private final Socket socket = new Socket();
    private volatile @Nullable DataInputStream input;

    /// Returns the greeting.
    byte[] connect(String address, int port) throws IOException {
      socket.connect(new InetSocketAddress(address, port));
      socket.setTcpNoDelay(true);
      input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      return read(GREETING_BYTES);
    }

    synchronized byte[] send(byte[] packet) throws IOException {
      socket.getOutputStream().write(packet);
      return new byte[0];
    }

    /// Returns one packet, without its length.
    byte[] receive() throws IOException {
      DataInputStream stream = Objects.requireNonNull(input);
      int code = read(1)[0] & 0xFF;
      long length =
          switch (code) {
            case 0xCC -> stream.readUnsignedByte();
            case 0xCD -> stream.readUnsignedShort();
            case 0xCE -> stream.readInt();
            case 0xCF -> stream.readLong();
            default -> code < 0x80 ? code : -1;
          };
      if (length < 0 || length > MAX_PACKET_BYTES) {
        throw new IOException("A reply's length is invalid, or over " + MAX_PACKET_BYTES);
      }
      return read((int) length);
    }

    void close() {
      try {
        socket.close();
      } catch (IOException _) {
        // It is of no more use either way.
      }
    }

    private byte[] read(int length) throws IOException {
      byte[] bytes = Objects.requireNonNull(input).readNBytes(length);
      if (bytes.length < length) {
        throw new EOFException("Peer closed");
      }
      return bytes;
    }
  }
}
