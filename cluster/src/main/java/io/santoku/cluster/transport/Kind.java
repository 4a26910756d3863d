package io.santoku.cluster.transport;

import com.alipay.sofa.jraft.rpc.RpcRequests;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a [Frame] holds. Nothing else is ever parsed, so JRaft's commands for administration do not
/// exist here.
@SuppressWarnings("ImmutableEnumChecker") // Messages are immutable.
enum Kind {
  QUESTION(1, null),
  ANSWER(2, null),
  FAILURE(3, null),

  /// Makes the connection one of the [Streams].
  STREAM(32, null),
  RAFT_ERROR(4, RpcRequests.ErrorResponse.getDefaultInstance()),
  APPEND(5, RpcRequests.AppendEntriesRequest.getDefaultInstance()),
  APPEND_RESPONSE(6, RpcRequests.AppendEntriesResponse.getDefaultInstance()),
  VOTE(7, RpcRequests.RequestVoteRequest.getDefaultInstance()),
  VOTE_RESPONSE(8, RpcRequests.RequestVoteResponse.getDefaultInstance()),
  READ_INDEX(9, RpcRequests.ReadIndexRequest.getDefaultInstance()),
  READ_INDEX_RESPONSE(10, RpcRequests.ReadIndexResponse.getDefaultInstance()),
  TIMEOUT_NOW(11, RpcRequests.TimeoutNowRequest.getDefaultInstance()),
  TIMEOUT_NOW_RESPONSE(12, RpcRequests.TimeoutNowResponse.getDefaultInstance()),
  INSTALL_SNAPSHOT(13, RpcRequests.InstallSnapshotRequest.getDefaultInstance()),
  INSTALL_SNAPSHOT_RESPONSE(14, RpcRequests.InstallSnapshotResponse.getDefaultInstance()),
  GET_FILE(15, RpcRequests.GetFileRequest.getDefaultInstance()),
  GET_FILE_RESPONSE(16, RpcRequests.GetFileResponse.getDefaultInstance());

  private static final List<Kind> ALL = List.of(values());

  final byte code;
  private final @Nullable Message prototype;

  Kind(int code, @Nullable Message prototype) {
    this.code = (byte) code;
    this.prototype = prototype;
  }

  static Kind of(byte code) {
    for (Kind kind : ALL) {
      if (kind.code == code) {
        return kind;
      }
    }
    throw new IllegalArgumentException("no message is of kind " + code);
  }

  static Kind of(Message message) {
    for (Kind kind : ALL) {
      if (kind.prototype != null && kind.prototype.getClass().isInstance(message)) {
        return kind;
      }
    }
    throw new IllegalArgumentException("nodes do not exchange a " + message.getClass().getName());
  }

  /// The message keeps the bytes instead of a copy.
  Message parse(byte[] body) throws IOException {
    if (prototype == null) {
      throw new IOException(this + " is not one of Raft's messages");
    }
    CodedInputStream input = UnsafeByteOperations.unsafeWrap(body).newCodedInput();
    input.enableAliasing(true);
    return prototype.getParserForType().parseFrom(input);
  }
}
