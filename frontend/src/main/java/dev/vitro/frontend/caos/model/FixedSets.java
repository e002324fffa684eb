package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.List;

/** Counts and lists the members of ranges and neighbourhoods. */
final class FixedSets {
    private FixedSets() {}

    static List<Value> interval(long first, int size) {
        List<Value> members = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            members.add(new Value.Int(first + i));
        }
        return members;
    }

    /** Adds up, for each k, the members that lie off the centre along exactly k axes. */
    static int neighbourhoodSize(ValueSet.Neighbourhood set, long radius) {
        if (radius < 0 || radius > Limits.REACH) {
            throw VitroException.refused(
                    Diagnostic.error(set.span(), "the radius is " + radius + "; it must be from 0 to " + Limits.REACH));
        }
        double total = 0;
        double axes = 1;
        double distances = 1;
        for (int k = 1; k <= set.rank(); k++) {
            axes = axes * (set.rank() - k + 1) / k;
            distances = set.metric() == ValueSet.Metric.MOORE ? distances * radius : distances * (radius - k + 1) / k;
            total += axes * distances * (1 << k);
        }
        return limited((long) total, set.span());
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
            members.add(new Value.Direction(List.of(offsets)));
            return;
        }
        for (int offset = -radius; offset <= radius; offset++) {
            offsets[axis] = offset;
            int left = metric == ValueSet.Metric.MOORE ? radius : radius - Math.abs(offset);
            collect(metric, left, offsets, axis - 1, members);
        }
    }

    static int limited(long size, Span span) {
        if (size > Limits.OPERATIONS) {
            throw VitroException.refused(
                    Diagnostic.error(span, "this set has more than " + Limits.OPERATIONS + " members"));
        }
        return (int) size;
    }
}
