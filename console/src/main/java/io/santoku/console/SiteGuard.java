package io.santoku.console;

import io.netty.util.NetUtil;
import io.santoku.console.api.ApiError;
import io.santoku.console.host.ConsoleHost;
import io.santoku.console.http.Request;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Keeps other web sites from using a browser that can reach the server. That matters most when
/// there is no password, and so no token for them to lack.
final class SiteGuard {
  private static final Pattern AUTHORITY =
      Pattern.compile("(\\[[^\\]]+\\]|[^\\[\\]:]+)(:[0-9]{1,5})?");

  private final ConsoleHost host;

  SiteGuard(ConsoleHost host) {
    this.host = host;
  }

  /// A site can point a name of its own at this server, and is then the same origin to a browser.
  void checkHost(Request request) {
    Matcher authority = AUTHORITY.matcher(authorityOf(request));
    if (!authority.matches() || !isOwn(authority.group(1))) {
      throw new ApiError(403, "The server is not known by that name. Add it to http-hosts");
    }
  }

  void checkOrigin(Request request) {
    String origin = request.header("origin");
    String site = request.header("sec-fetch-site");
    String authority = authorityOf(request);
    // A proxy may have ended TLS, so either scheme will do.
    boolean isOwnOrigin =
        origin == null
            || origin.equalsIgnoreCase("http://" + authority)
            || origin.equalsIgnoreCase("https://" + authority);
    if (!isOwnOrigin || !(site == null || site.equals("same-origin") || site.equals("none"))) {
      throw new ApiError(403, "Pages of other sites may not call this server");
    }
  }

  private boolean isOwn(String name) {
    return NetUtil.isValidIpV4Address(name)
        || NetUtil.isValidIpV6Address(name)
        || name.equalsIgnoreCase("localhost")
        || host.hostNames().stream().anyMatch(name::equalsIgnoreCase);
  }

  private static String authorityOf(Request request) {
    return Objects.requireNonNullElse(request.header("host"), "");
  }
}
