package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Counts and lists the members of ranges and neighbourhoods. */
final class FixedSets {
    private FixedSets() {}

    static int intervalSize(long first, long last, Span span) {
        return limited(Math.max(0, last - first + 1), Limits.RANGE_MEMBERS, span);
    }

    /** A view, which takes no memory however long the range is. */
    static List<Value> interval(long first, int size) {
        return new AbstractList<>() {
            @Override
            public Value get(int position) {
                return new Value.Int(first + Objects.checkIndex(position, size));
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    /** Adds up, for each k, the members that lie off the centre along exactly k axes. */
    static int neighbourhoodSize(ValueSet.Neighbourhood set, long radius) {
        if (radius < 0 || radius > Limits.REACH) {
            throw VitroException.refused(
                    Diagnostic.error(set.span(), "the radius is " + radius + "; it must be from 0 to " + Limits.REACH));
        }
        if (set.metric() == ValueSet.Metric.HEX) {
            return limited(3 * radius * (radius + 1), Limits.NEIGHBOURHOOD_MEMBERS, set.span());
        }
        double total = 0;
        double axes = 1;
        double distances = 1;
        for (int k = 1; k <= set.rank(); k++) {
            axes = axes * (set.rank() - k + 1) / k;
            distances = set.metric() == ValueSet.Metric.MOORE ? distances * radius : distances * (radius - k + 1) / k;
            total += axes * distances * (1 << k);
        }
        return limited((long) total, Limits.NEIGHBOURHOOD_MEMBERS, set.span());
    }

    /** In ascending order with the first axis fastest, and without the centre. */
    static List<Value> neighbourhood(ValueSet.Neighbourhood set, long radius) {
        List<Value> members = new ArrayList<>(neighbourhoodSize(set, radius) + 1);
        collect(set.metric(), (int) radius, new Integer[set.rank()], set.rank() - 1, members);
        members.remove(members.size() / 2);
        return members;
    }

    private static void collect(ValueSet.Metric metric, int radius, Integer[] offsets, int axis, List<Value> members) {
        if (axis < 0) {
            if (metric != ValueSet.Metric.HEX || Math.abs(offsets[0] - offsets[1]) <= radius) {
                members.add(new Value.Direction(List.of(offsets)));
            }
            return;
        }
        for (int offset = -radius; offset <= radius; offset++) {
            offsets[axis] = offset;
            int left = metric == ValueSet.Metric.NEUMANN ? radius - Math.abs(offset) : radius;
            collect(metric, left, offsets, axis - 1, members);
        }
    }

    private static int limited(long size, int most, Span span) {
        if (size > most) {
            throw VitroException.refused(Diagnostic.error(span, "this set has more than " + most + " members"));
        }
        return (int) size;
    }
}
