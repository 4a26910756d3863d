package io.santoku.redis.acl;

import io.santoku.sql.run.Clearance;
import java.util.List;

/// A user's permissions, as they bear on tables. Only its selectors that allow `SQL` count, and a
/// row is written by right of `HSET`.
record TableClearance(String userName, boolean isUnrestricted, List<Grant> grants)
    implements Clearance {
  @Override
  public boolean mayWrite() {
    return grants.stream().anyMatch(Grant::writesRows);
  }

  @Override
  public boolean covers(byte[] prefix, boolean writes) {
    return grants.stream().anyMatch(grant -> grant.coversRows(prefix, writes));
  }
}
