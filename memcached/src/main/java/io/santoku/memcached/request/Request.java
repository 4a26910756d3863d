package io.santoku.memcached.request;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import org.jspecify.annotations.Nullable;

/// One request, parsed in place and reused. A field means something only if the operation or an
/// [Option] calls for it. Expiries are as the client sent them.
public final class Request {
  public static final int MAX_KEY_BYTES = 250;

  public final Slice key = new Slice();

  /// The value to store, the credentials, or the arguments of `stats`.
  public final Slice data = new Slice();

  /// What the reply is partly made from: the binary header, or a meta command's key and flags.
  public final Slice echo = new Slice();

  public Operation operation = Operation.NO_OP;
  public Replies replies;
  public int options;
  public long keyHash;
  public int clientFlags;
  public long version;
  public long expiry;
  public long expiryIfCreated;
  public long refreshWithin;
  public long delta;
  public long initialNumber;
  public long maxItems;

  /// Whether the memory limit would let it create an item.
  public boolean hasRoom;

  /// How much of the input it took.
  public int bytes;

  /// Null unless its line goes on.
  public @Nullable KeyList moreKeys;

  public @Nullable Failure failure;

  /// What follows a failed request and belongs to it. That is dropped as it arrives.
  public long bytesToSkip;

  private final long keySpace;

  /// @param keySpace [#MAX_KEY_BYTES] of memory, for a key that has to be decoded
  public Request(Replies replies, long keySpace) {
    this.replies = replies;
    this.keySpace = keySpace;
  }

  /// Forgets the last request.
  public void begin(Replies replies) {
    this.replies = replies;
    options = 0;
    moreKeys = null;
    failure = null;
    bytesToSkip = 0;
  }

  public boolean has(int option) {
    return (options & option) != 0;
  }

  public boolean writes() {
    return operation.writes() || has(Option.TOUCHES | Option.CREATES);
  }

  public boolean needsMemory() {
    return operation.needsMemory();
  }

  public void setDecodedKey(byte[] decoded) {
    Memory.copy(decoded, 0, keySpace, decoded.length);
    key.wrap(keySpace, decoded.length);
  }

  public void refuse(Failure reason) {
    operation = Operation.REFUSE;
    failure = reason;
  }

  public void refuseAndClose(Failure reason) {
    refuse(reason);
    options |= Option.CLOSES;
  }

  /// For a value that there is no room for.
  public void refuseValue(Failure reason) {
    boolean discards = operation == Operation.SET && !has(Option.COMPARES);
    operation = discards ? Operation.DISCARD : Operation.REFUSE;
    failure = reason;
  }
}
