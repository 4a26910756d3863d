/// Runs a replica set of real processes through faults, and checks what its clients saw.
package io.santoku.fault;
