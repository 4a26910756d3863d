/// Decides whether what clients saw of one register, counter or list is linearizable.
package io.santoku.fault.history;
