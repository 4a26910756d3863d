package io.santoku.console.api;

import io.santoku.console.http.MemoryBudget;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/// Takes memory for a response as it is written, since JSON may be six times as long as its data.
final class MeteredOutput extends OutputStream {
  /// A buffer that doubles, and the array that is sent.
  private static final int COPIES = 3;

  private final MemoryBudget.Share memory;
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();
  private MemoryBudget.@Nullable Shortage shortage;

  MeteredOutput(MemoryBudget.Share memory) {
    this.memory = memory;
  }

  @Override
  public void write(int oneByte) {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      if (shortage == null) {
        memory.take((long) COPIES * length);
        written.write(bytes, offset, length);
      }
    } catch (MemoryBudget.Shortage refusal) {
      shortage = refusal;
    }
  }

  /// It refuses the request unless there was memory for all.
  byte[] toByteArray() {
    if (shortage != null) {
      throw ApiError.replyDropped(shortage);
    }
    return written.toByteArray();
  }
}
