package dev.vitro.runtime.gamma.engine;

import dev.vitro.kernels.DeviceInfo;
import java.util.BitSet;

/**
 * Lets other devices do an engine's searching. A driver is a term from which a search for a match has yet to start. A
 * search that fails on a copy of the memory fails on the memory too, so its driver can retire, which is to stop being one.
 * Nothing reacts on a copy, and the engine must not advance until it has had its last result.
 */
public interface SearchDelegate {
    /**
     * The drivers of one table, by their places in the order of {@link Engine#stream}.
     *
     * @param kind of the schedule whose roles the states speak of
     * @param states for each place from {@code first} on
     */
    record Drivers(int table, DeviceInfo.Kind kind, int first, byte[] states) {}

    /**
     * What came of searching from some places.
     *
     * @param searched how many held drivers
     * @param nextCount how many such places are a fraction of a second's work
     * @param retired the drivers that have no match, counted from the first of the places
     */
    record SearchResult(int searched, int nextCount, BitSet retired) {}

    /** Whether so much fruitless searching seems to lie ahead that it repays making copies. */
    boolean wantsHelp();

    /** Comes before the terms are copied. */
    Drivers offer();

    /** For an engine that has been given a copy, and nothing else. */
    void adopt(Drivers drivers);

    /** Searches from the drivers at some places, and changes nothing. It gives up if that takes too long. */
    SearchResult search(Drivers drivers, int from, int count);

    void retire(Drivers drivers, int from, SearchResult result);
}
