package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Every name of a run, numbered in their order, so that kernels compare names by comparing numbers. */
public final class Names {
    private final List<Constant.Name> sorted = new ArrayList<>();
    private final int[] numbersOfInput;
    private final boolean frozenIsValue;

    /** A name, its place in the input or -1, and its first characters, which settle most comparisons in the cache. */
    private record Entry(long prefix, Constant.Name name, int place) implements Comparable<Entry> {
        static Entry of(Constant.Name name, int place) {
            long prefix = 0;
            boolean ascii = true;
            for (int at = 0; at < Long.BYTES; at++) {
                int character = ascii && at < name.text().length()
                        ? Math.min(0x80, name.text().charAt(at))
                        : 0;
                ascii &= character < 0x80;
                prefix = prefix << Byte.SIZE | character;
            }
            return new Entry(prefix, name, place);
        }

        @Override
        public int compareTo(Entry other) {
            return prefix != other.prefix ? Long.compareUnsigned(prefix, other.prefix) : name.compareTo(other.name);
        }
    }

    /** No rule can make a new name, so those of the program and the input are all there will be. */
    public Names(Program program, List<Constant.Name> ofInput) {
        Set<Constant.Name> all = new HashSet<>();
        UnaryOperator<Expr> collect = leaf -> {
            if (leaf instanceof Constant.Name name) {
                all.add(name);
            }
            return leaf;
        };
        List<Pattern> patterns = program.made();
        for (Rule rule : program.rules()) {
            rule.tests().forEach(test -> test.replace(collect));
            rule.filters().forEach(filter -> patterns.add(filter.pattern()));
        }
        patterns.stream().filter(pattern -> !pattern.isFrozen()).forEach(pattern -> pattern.replace(collect));
        frozenIsValue = !all.add(Constant.FROZEN) || ofInput.contains(Constant.FROZEN);
        List<Entry> entries = new ArrayList<>();
        ofInput.forEach(name -> entries.add(Entry.of(name, entries.size())));
        all.forEach(name -> entries.add(Entry.of(name, -1)));
        Collections.sort(entries);
        numbersOfInput = new int[ofInput.size()];
        Entry last = null;
        for (Entry entry : entries) {
            if (last == null || entry.compareTo(last) != 0) {
                sorted.add(entry.name);
            }
            if (entry.place >= 0) {
                numbersOfInput[entry.place] = sorted.size() - 1;
            }
            last = entry;
        }
    }

    /** The number of each of the input's names, by its place there. */
    public int[] numbersOfInput() {
        return numbersOfInput.clone();
    }

    public int size() {
        return sorted.size();
    }

    public long bits(Constant constant) {
        return constant instanceof Constant.Name ? Collections.binarySearch(sorted, constant) : bitsOfNumber(constant);
    }

    public static long bitsOfNumber(Constant number) {
        return number instanceof Constant.Int whole
                ? whole.value()
                : Double.doubleToRawLongBits(((Constant.Real) number).value());
    }

    public Constant constant(Kind kind, long bits) {
        return switch (kind) {
            case INTEGER -> new Constant.Int(bits);
            case REAL -> new Constant.Real(Double.longBitsToDouble(bits));
            case NAME -> sorted.get((int) bits);
        };
    }

    /** Whether a variable can be bound to {@code frozen}, as from {@code a[frozen]}. */
    boolean frozenIsValue() {
        return frozenIsValue;
    }
}
