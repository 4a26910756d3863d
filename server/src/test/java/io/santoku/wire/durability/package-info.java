/// What reaches the disk and comes back, as clients and operators see it.
package io.santoku.wire.durability;
