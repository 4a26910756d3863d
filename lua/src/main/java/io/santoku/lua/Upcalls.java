package io.santoku.lua;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;

/// Makes methods callable from C.
final class Upcalls {
  private Upcalls() {}

  /// The address of a function that calls `method` of the lookup's class. `bound` are its receiver,
  /// and any arguments that precede those from C.
  static long to(
      MethodHandles.Lookup lookup,
      String method,
      List<Class<?>> boundTypes,
      FunctionDescriptor descriptor,
      Arena arena,
      Object... bound) {
    try {
      MethodHandle handle =
          lookup.findVirtual(
              lookup.lookupClass(),
              method,
              descriptor.toMethodType().insertParameterTypes(0, boundTypes));
      return Linker.nativeLinker()
          .upcallStub(MethodHandles.insertArguments(handle, 0, bound), descriptor, arena)
          .address();
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError(method, impossible);
    }
  }
}
