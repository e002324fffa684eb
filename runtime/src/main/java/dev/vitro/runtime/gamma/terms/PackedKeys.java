package dev.vitro.runtime.gamma.terms;

import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Kind;
import java.util.Arrays;
import java.util.Optional;

/** Fits each term into one long that orders as it does, so that sorting moves nothing else and fetches no rows. */
final class PackedKeys {
    /** A column's part of the long: how far its value is above the least. */
    private record Field(Kind kind, long least, int shift, int bits) {
        long pack(long value) {
            return TermSort.key(kind, value) - least << shift;
        }

        long unpack(long packed) {
            return TermSort.key(kind, least + (bits == 0 ? 0 : packed >>> shift & -1L >>> -bits));
        }
    }

    private final Field[] fields;

    private PackedKeys(Field[] fields) {
        this.fields = fields;
    }

    /** Nothing if a column mixes kinds, or the columns vary in more than 64 bits. */
    static Optional<PackedKeys> of(Terms terms) {
        Field[] fields = new Field[terms.arity() + 1];
        int shift = 0;
        for (int number = terms.arity(); number >= 0; number--) {
            Column column = terms.column(number);
            Domain domain = column.domain();
            long least = column.isUniform()
                    ? TermSort.key(domain.kind(), column.bits(0))
                    : domain.bits().least();
            int bits = column.isUniform()
                    ? 0
                    : Long.SIZE - Long.numberOfLeadingZeros(domain.bits().most() - least);
            fields[number] = new Field(domain.kind(), least, shift, bits);
            shift += bits;
            if (domain.isMixed() || shift > Long.SIZE) {
                return Optional.empty();
            }
        }
        return Optional.of(new PackedKeys(fields));
    }

    long[] pack(Terms terms) {
        long[] keys = new long[terms.size()];
        // Keys compare with their signs.
        Arrays.fill(keys, Long.MIN_VALUE);
        for (int number = 0; number < fields.length; number++) {
            Field field = fields[number];
            Column column = terms.column(number);
            for (int row = 0; row < keys.length && field.bits > 0; row++) {
                keys[row] ^= field.pack(column.bits(row));
            }
        }
        return keys;
    }

    Terms unpack(long[] keys, int from, int to) {
        Terms terms = new Terms(fields.length - 1);
        for (int number = 0; number < fields.length; number++) {
            Field field = fields[number];
            long[] values = new long[field.bits == 0 ? 1 : to - from];
            for (int row = 0; row < values.length; row++) {
                values[row] = field.unpack(keys[from + row] ^ Long.MIN_VALUE);
            }
            terms.column(number).fill(field.kind, values, to - from);
        }
        terms.added(to - from);
        return terms;
    }
}
