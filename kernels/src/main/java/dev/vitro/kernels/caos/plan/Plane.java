package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One array over the grid: a whole field, or one bit of it. Its name is an identifier in the kernels. */
public record Plane(int number, int field, Representation representation, Scalar element, String name) {
    /** The planes of all stored fields, by field and then from the least significant bit. */
    static List<Plane> of(Dataflow dataflow, Representation representation) {
        return of(dataflow, representation, Set.of());
    }

    /** The same, where some counts of agents are {@code split}: their lowest byte lies in a second plane. */
    static List<Plane> of(Dataflow dataflow, Representation representation, Set<Integer> split) {
        List<Plane> planes = new ArrayList<>();
        for (int field : dataflow.init().fields()) {
            Field own = dataflow.fields().get(field);
            Range range = dataflow.ranges().get(field);
            String name =
                    "f" + field + "_" + Variable.identifier(own.attribute().name());
            if (representation == Representation.PLANES && canSlice(dataflow, field)) {
                for (int bit = 0; bit < range.bits(); bit++) {
                    planes.add(new Plane(planes.size(), field, representation, Scalar.UINT, name + "_bit" + bit));
                }
            } else {
                Scalar element = range.narrowest(own.type());
                planes.add(new Plane(planes.size(), field, Representation.ARRAYS, element, name));
                if (split.contains(field)) {
                    planes.add(new Plane(planes.size(), field, Representation.ARRAYS, Scalar.UCHAR, name + "low"));
                }
            }
        }
        return planes;
    }

    /** Agents update a bin one cell at a time, so it is a bit plane only if it just says whether any agent is there. */
    static boolean canSlice(Dataflow dataflow, int field) {
        int bins = 2 * dataflow.setup().program().kinds().size();
        return field < dataflow.fields().size() - bins
                || dataflow.ranges().get(field).hi() <= 1;
    }

    double cellBytes() {
        return (double) element.bytes() / representation.cellsPerElement();
    }
}
