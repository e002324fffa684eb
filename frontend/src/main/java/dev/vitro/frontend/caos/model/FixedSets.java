package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.List;

/** Lists the members of ranges and neighbourhoods. */
final class FixedSets {
    private FixedSets() {}

    static List<Value> interval(long first, long last, Span span) {
        if (last - first >= Limits.OPERATIONS) {
            throw tooLarge(span);
        }
        List<Value> members = new ArrayList<>();
        for (long member = first; member <= last; member++) {
            members.add(new Value.Int(member));
        }
        return members;
    }

    /** In ascending order with the first axis fastest, and without the centre. */
    static List<Value> neighbourhood(ValueSet.Metric metric, long radius, int rank, Span span) {
        if (radius < 0 || radius > Limits.REACH) {
            throw VitroException.refused(
                    Diagnostic.error(span, "the radius is " + radius + "; it must be from 0 to " + Limits.REACH));
        }
        List<Value> members = new ArrayList<>();
        collect(metric, (int) radius, new Integer[rank], rank - 1, members, span);
        members.remove(members.size() / 2);
        return members;
    }

    private static void collect(
            ValueSet.Metric metric, int radius, Integer[] offsets, int axis, List<Value> members, Span span) {
        if (axis < 0) {
            if (members.size() > Limits.OPERATIONS) {
                throw tooLarge(span);
            }
            members.add(new Value.Direction(List.of(offsets)));
            return;
        }
        for (int offset = -radius; offset <= radius; offset++) {
            offsets[axis] = offset;
            int left = metric == ValueSet.Metric.MOORE ? radius : radius - Math.abs(offset);
            collect(metric, left, offsets, axis - 1, members, span);
        }
    }

    private static VitroException tooLarge(Span span) {
        return VitroException.refused(
                Diagnostic.error(span, "this set has more than " + Limits.OPERATIONS + " members"));
    }
}
