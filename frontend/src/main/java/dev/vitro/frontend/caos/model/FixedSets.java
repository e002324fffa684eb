package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.List;

/** Counts and lists the members of ranges and neighbourhoods. */
final class FixedSets {
    private FixedSets() {}

    static int intervalSize(long first, long last, Span span) {
        return limited(Math.max(0, last - first + 1), span);
    }

    static List<Value> interval(long first, long last, Span span) {
        List<Value> members = new ArrayList<>(intervalSize(first, last, span));
        for (long member = first; member <= last; member++) {
            members.add(new Value.Int(member));
        }
        return members;
    }

    /** Adds up, for each k, the members that lie off the centre along exactly k axes. */
    static int neighbourhoodSize(ValueSet.Metric metric, long radius, int rank, Span span) {
        if (radius < 0 || radius > Limits.REACH) {
            throw VitroException.refused(
                    Diagnostic.error(span, "the radius is " + radius + "; it must be from 0 to " + Limits.REACH));
        }
        double total = 0;
        double axes = 1;
        double distances = 1;
        for (int k = 1; k <= rank; k++) {
            axes = axes * (rank - k + 1) / k;
            distances = metric == ValueSet.Metric.MOORE ? distances * radius : distances * (radius - k + 1) / k;
            total += axes * distances * (1 << k);
        }
        return limited((long) total, span);
    }

    /** In ascending order with the first axis fastest, and without the centre. */
    static List<Value> neighbourhood(ValueSet.Metric metric, long radius, int rank, Span span) {
        List<Value> members = new ArrayList<>(neighbourhoodSize(metric, radius, rank, span) + 1);
        collect(metric, (int) radius, new Integer[rank], rank - 1, members);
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

    private static int limited(long size, Span span) {
        if (size > Limits.OPERATIONS) {
            throw VitroException.refused(
                    Diagnostic.error(span, "this set has more than " + Limits.OPERATIONS + " members"));
        }
        return (int) size;
    }
}
