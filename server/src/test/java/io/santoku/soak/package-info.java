/// Keeps a server under every kind of load for long, and checks that nothing in it grows.
package io.santoku.soak;
