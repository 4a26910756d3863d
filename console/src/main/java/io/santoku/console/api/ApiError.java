package io.santoku.console.api;

import io.santoku.console.http.MemoryBudget;
import io.santoku.console.http.Response;
import io.santoku.redis.client.Answer;
import java.io.IOException;

/// Refuses a request. The message is for people.
public final class ApiError extends RuntimeException {
  /// The body of every response of the API that is not a success.
  record Body(String error) {}

  static final int TOO_LARGE = 413;

  private final int status;

  public ApiError(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  public static ApiError badRequest(String message) {
    return new ApiError(400, message);
  }

  public static ApiError notFound(String message) {
    return new ApiError(404, message);
  }

  /// The request makes sense, but not with things as they are.
  public static ApiError conflict(String message) {
    return new ApiError(409, message);
  }

  /// What the database has refused, in its own words.
  public static ApiError of(Answer.Refusal refusal) {
    int status =
        switch (refusal.code()) {
          case "NOPERM", "NOAUTH" -> 403;
          case "LOADING", "BUSY", "TRYAGAIN", "CLUSTERDOWN", "MASTERDOWN" -> 503;
          case "UNCERTAIN" -> 502;
          default -> 409;
        };
    return new ApiError(status, refusal.line());
  }

  static ApiError notLoggedIn(String message) {
    return new ApiError(401, message);
  }

  /// The database has answered, but there is no memory for that.
  static ApiError replyDropped(MemoryBudget.Shortage shortage) {
    return replyLost(shortage.isPassing() ? 502 : TOO_LARGE, shortage);
  }

  static ApiError replyLost(int status, IOException cause) {
    return new ApiError(status, cause.getMessage() + ". A write may or may not have happened");
  }

  /// Whether asking for less may help.
  public boolean isTooLarge() {
    return status == TOO_LARGE;
  }

  public Response toResponse() {
    Response response = Json.refusal(status, new Body(String.valueOf(getMessage())));
    // Not Basic, or a browser would remember the password and send it for any site.
    return status == 401 ? response.with("www-authenticate", "Bearer") : response;
  }
}
