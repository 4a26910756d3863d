package io.santoku.console.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;

/// Logging in and out.
public final class LoginRoutes {
  record Credentials(Bytes user, Bytes password) {}

  record Token(String token) {}

  record Caller(Bytes user, String version) {}

  public static final List<Route<?, ?>> ALL =
      List.of(
          Route.post(
                  "/api/login",
                  "Gives a token, which is good on this node for 12 hours, or until the user is"
                      + " disabled or loses a password. Anyone may call it.",
                  Credentials.class,
                  Token.class,
                  LoginRoutes::logIn)
              .openToAll(),
          Route.post(
              "/api/logout",
              "Ends the token that the request bears.",
              Nothing.class,
              Nothing.class,
              LoginRoutes::logOut),
          Route.get(
              "/api/caller",
              "Who the request is from, and the server's version.",
              Caller.class,
              LoginRoutes::describeCaller));

  private LoginRoutes() {}

  private static Token logIn(Call call, Credentials given) {
    return new Token(
        call.logins().logIn(call.request(), given.user().content(), given.password().content()));
  }

  private static Nothing logOut(Call call, Nothing nothing) {
    call.logins().logOut(call.request());
    return nothing;
  }

  private static Caller describeCaller(Call call) {
    return new Caller(new Bytes(call.user().name().getBytes(ISO_8859_1)), call.host().version());
  }
}
