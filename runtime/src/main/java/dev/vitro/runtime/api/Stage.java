package dev.vitro.runtime.api;

/** The forms that a program takes in the compiler, in order. */
public enum Stage {
    /** CAOS: the dataflow graph, with each value's range. */
    GRAPH,
    /** CAOS: the Boolean circuit of a rule on bit planes. */
    CIRCUIT,
    /** What is launched, and with which schedule. */
    PLAN,
    OPENCL
}
