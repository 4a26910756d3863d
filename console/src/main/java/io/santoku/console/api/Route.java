package io.santoku.console.api;

import java.util.function.BiFunction;
import java.util.function.Function;

/// The declaration of one route of the API. Its dispatch, its entry in the manual and its types in
/// the pages' scripts all follow from this.
///
/// @param summary what it does and what rights that takes, in Markdown
/// @param isOpen whether it can be called without logging in
/// @param <Q> the record that its body is read into
/// @param <A> the record that it answers with
public record Route<Q, A>(
    String method,
    String path,
    String summary,
    boolean isOpen,
    Class<Q> requestType,
    Class<A> responseType,
    BiFunction<Call, Q, A> handler) {
  /// One that changes nothing and takes no body.
  public static <A> Route<Nothing, A> get(
      String path, String summary, Class<A> responseType, Function<Call, A> handler) {
    return new Route<>(
        "GET", path, summary, false, Nothing.class, responseType, (call, _) -> handler.apply(call));
  }

  public static <Q, A> Route<Q, A> post(
      String path,
      String summary,
      Class<Q> requestType,
      Class<A> responseType,
      BiFunction<Call, Q, A> handler) {
    return new Route<>("POST", path, summary, false, requestType, responseType, handler);
  }

  Route<Q, A> openToAll() {
    return new Route<>(method, path, summary, true, requestType, responseType, handler);
  }

  A answer(Call call, byte[] body) {
    return handler.apply(call, Json.read(body, requestType));
  }
}
