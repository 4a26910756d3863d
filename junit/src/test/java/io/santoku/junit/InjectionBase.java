package io.santoku.junit;

@SantokuTest(settings = "databases 3")
abstract class InjectionBase {
  SantokuPorts inheritedPorts;
}
