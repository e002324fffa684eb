package dev.vitro.runtime.gamma.bulk;

import dev.vitro.kernels.gamma.bulk.RowFormat;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.runtime.gamma.terms.Column;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Copies terms between the host's columns and the device's rows. */
final class RowTransfers {
    private RowTransfers() {}

    /** Into scratch memory. */
    static Batch write(BulkDevice device, RowFormat format, Terms terms) {
        int width = format.width();
        int[] words = new int[terms.size() * width];
        for (int column = 0; column < format.columns().size(); column++) {
            Domain domain = format.columns().get(column);
            Column values = terms.column(column);
            if (!domain.join(values.domain()).equals(domain)) {
                throw new IllegalArgumentException("the plan does not allow for " + values.domain() + " in " + format);
            }
            int cells = domain.width() / Integer.BYTES;
            boolean tagged = domain.isMixed();
            for (int row = 0, at = format.offset(column); row < terms.size(); row++, at += width) {
                for (int word = 0; word < cells; word++) {
                    words[at + word] = (int) (values.bits(row) >> word * Integer.SIZE);
                }
                if (tagged) {
                    words[at + cells] = values.kind(row).ordinal();
                }
            }
        }
        return new Batch(format, device.write(BulkDevice.Scratch.PRODUCTS, words), 0, terms.size());
    }

    /**
     * @param rows in one segment
     * @param wanted by a row's place among them
     */
    static Terms read(BulkDevice device, Batch rows, IntPredicate wanted) {
        RowFormat format = rows.format();
        int width = format.width();
        int[] words = device.read(rows.buffer(), (long) rows.firsts()[0] * width, rows.size() * width);
        int[] chosen = IntStream.range(0, rows.size()).filter(wanted).toArray();
        Terms terms = new Terms(format.columns().size() - 1);
        terms.reserve(chosen.length);
        for (int column = 0; column < format.columns().size(); column++) {
            Domain domain = format.columns().get(column);
            Column values = terms.column(column);
            int cells = domain.width() / Integer.BYTES;
            int offset = format.offset(column);
            boolean tagged = domain.isMixed();
            Kind kind = domain.kind();
            long only = domain.bits().least();
            for (int row : chosen) {
                int at = row * width + offset;
                long bits = cells == 0
                        ? only
                        : cells == 1
                                ? words[at]
                                : (long) words[at + 1] << Integer.SIZE | Integer.toUnsignedLong(words[at]);
                values.add(tagged ? Kind.ofTag(words[at + cells]) : kind, bits);
            }
        }
        terms.added(chosen.length);
        return terms;
    }
}
