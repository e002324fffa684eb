package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Parameters.AFRESH;
import static dev.vitro.kernels.gamma.Parameters.ALLOWED;
import static dev.vitro.kernels.gamma.Parameters.BLOCKS;
import static dev.vitro.kernels.gamma.Parameters.BUCKETS;
import static dev.vitro.kernels.gamma.Parameters.BUFFER;
import static dev.vitro.kernels.gamma.Parameters.CANDIDATES;
import static dev.vitro.kernels.gamma.Parameters.CAPACITY;
import static dev.vitro.kernels.gamma.Parameters.CONTROL;
import static dev.vitro.kernels.gamma.Parameters.COUNT;
import static dev.vitro.kernels.gamma.Parameters.COUNTS;
import static dev.vitro.kernels.gamma.Parameters.END;
import static dev.vitro.kernels.gamma.Parameters.FIRST;
import static dev.vitro.kernels.gamma.Parameters.FRONT;
import static dev.vitro.kernels.gamma.Parameters.ITEMS;
import static dev.vitro.kernels.gamma.Parameters.KEYS;
import static dev.vitro.kernels.gamma.Parameters.LEVEL;
import static dev.vitro.kernels.gamma.Parameters.NEXT;
import static dev.vitro.kernels.gamma.Parameters.OFFSET;
import static dev.vitro.kernels.gamma.Parameters.PLACES;
import static dev.vitro.kernels.gamma.Parameters.PREFETCHES;
import static dev.vitro.kernels.gamma.Parameters.PROBES;
import static dev.vitro.kernels.gamma.Parameters.QUEUE_TURNS;
import static dev.vitro.kernels.gamma.Parameters.RECORDS;
import static dev.vitro.kernels.gamma.Parameters.REPORTS;
import static dev.vitro.kernels.gamma.Parameters.ROWS;
import static dev.vitro.kernels.gamma.Parameters.SEED;
import static dev.vitro.kernels.gamma.Parameters.SHARE;
import static dev.vitro.kernels.gamma.Parameters.SHIFT;
import static dev.vitro.kernels.gamma.Parameters.STAYS;
import static dev.vitro.kernels.gamma.Parameters.STRIDE;
import static dev.vitro.kernels.gamma.Parameters.WRITING;

import dev.vitro.kernels.ir.Signature;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The kinds of kernel, each with the program that holds it and its own parameters. */
public enum EntryPoint {
    SLICE(Part.MAIN, RECORDS, SEED, PROBES, ALLOWED, QUEUE_TURNS, PREFETCHES),
    /** Numbered by generator. */
    GENERATE(Part.MAIN, FIRST, COUNT, SHARE),
    /** Numbered by exchange. */
    STRIDED(Part.MAIN, RECORDS, STRIDE, SHIFT, FIRST, COUNT, SHARE),
    MATCH(Part.ROUNDS, CANDIDATES, RECORDS, ITEMS, SEED, AFRESH, PROBES),
    DECIDE(Part.ROUNDS, CANDIDATES, RECORDS, ITEMS, SEED, ALLOWED),
    REACT(Part.ROUNDS, CANDIDATES, RECORDS, ITEMS, COUNTS, WRITING),
    CLOSE_ROUND(Part.ROUNDS, COUNTS, ITEMS, SEED, ALLOWED, COUNT),

    /** Numbered by enumeration. */
    ENUMERATE(Part.ENUMERATIONS, CANDIDATES, RECORDS, COUNTS, COUNT, ITEMS, PROBES, ALLOWED, WRITING),
    REACT_LOCALLY(Part.LOCAL, BLOCKS, REPORTS, COUNT, FIRST, SHARE, END, RECORDS, SEED, PROBES, ALLOWED),
    FLUSH(Part.LOCAL, BLOCKS, REPORTS, COUNT, FIRST, SHARE, END),
    /** Numbered by table and index. */
    HASH_ROWS(Part.INDEXING, FIRST, BUCKETS),
    /** Numbered by table. */
    SUMMARISE(Part.INDEXING, LEVEL),
    /** Numbered by table. */
    BACKLOG_KEYS(Part.INDEXING, SEED, KEYS),
    /** Numbered by table. */
    DROP_DUPLICATES(Part.INDEXING, ROWS, COUNT, SHARE, WRITING),
    CHAIN_ROWS(Part.MAINTENANCE, BUFFER, OFFSET, NEXT, BUCKETS, ROWS, COUNT),
    HEAD_CHAINS(Part.MAINTENANCE, BUFFER, OFFSET, BUCKETS, ROWS, COUNT),
    RENUMBER_RING(Part.MAINTENANCE, BUFFER, OFFSET, FRONT, COUNT, CAPACITY, PLACES, ROWS, STAYS),
    WAKE_ROWS(Part.MAINTENANCE, BUFFER, OFFSET, COUNT);

    /** The OpenCL programs, which are separate so that a run builds only those that it comes to need. */
    public enum Part {
        MAIN,
        ROUNDS,
        ENUMERATIONS,
        /** There is one for each {@link LocalBlock}. */
        LOCAL,
        INDEXING,
        /** The same for every plan, so its kernels do not take the store. */
        MAINTENANCE
    }

    private final Part part;
    private final List<Variable> own;

    EntryPoint(Part part, Variable... own) {
        this.part = part;
        this.own = List.of(own);
    }

    public Part part() {
        return part;
    }

    public String kernelName(int... numbers) {
        StringBuilder name = new StringBuilder(name().toLowerCase(Locale.ROOT));
        for (int number : numbers) {
            name.append('_').append(number);
        }
        return name.toString();
    }

    List<Variable> ownParameters() {
        return own;
    }

    Signature signature(int tables) {
        List<Variable> all = new ArrayList<>();
        if (part != Part.MAINTENANCE) {
            for (int table = 0; table < Math.min(tables, Layout.MOST_BUFFERS); table++) {
                all.add(Parameters.bufferOf(table));
            }
            all.add(CONTROL);
        }
        all.addAll(own);
        return Signature.of(kernelName(), all);
    }
}
