/// What users of a running server can count on, checked without any other server.
package io.santoku.wire.behaviour;
