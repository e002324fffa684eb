package dev.vitro.runtime.golly;

import java.util.BitSet;
import java.util.List;

/** A line of a rule table: the states that it matches at the centre and round the ring, and the new state. */
record Transition(BitSet centre, List<BitSet> ring, int result) {}
