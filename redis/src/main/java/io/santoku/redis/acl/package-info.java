/// Redis's access control lists: the language of rules, what they mean for a request, and `ACL`.
/// The users themselves belong to the network, which all doors share.
@NullMarked
package io.santoku.redis.acl;

import org.jspecify.annotations.NullMarked;
