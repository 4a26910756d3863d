package io.santoku.redis.client;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.util.List;

/// Writes requests as RESP arrays, in which no word can be taken for anything else.
public final class Requests {
  private Requests() {}

  public static byte[] encode(List<byte[]> words) {
    var request = new ByteArrayOutputStream();
    request.writeBytes(("*" + words.size() + "\r\n").getBytes(US_ASCII));
    for (byte[] word : words) {
      request.writeBytes(("$" + word.length + "\r\n").getBytes(US_ASCII));
      request.writeBytes(word);
      request.writeBytes(new byte[] {'\r', '\n'});
    }
    return request.toByteArray();
  }
}
