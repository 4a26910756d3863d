/// Every route to the data, walked by those who have no right to it. `Vault` stores a secret, the
/// classes named `...Routes` list the ways to it, and `Walk` says what must hold on each.
package io.santoku.wire.access;
