package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;

/**
 * A whole program as graphs from old fields to new ones. A field whose range is one value needs no storage: reading it
 * has become a constant, and no section writes it.
 *
 * @param ranges for each field, all that it ever holds, in the grid or its boundary
 * @param init writes every stored field, of boundary cells too, in place
 * @param loaders for each stored field that a file supplies, by number, what copies staged values into it
 * @param entries what each of the snapshots' entries shows, with truths as integers
 */
public record Dataflow(
        Setup setup,
        Shape shape,
        List<Field> fields,
        List<Range> ranges,
        Section init,
        SortedMap<Integer, Section> loaders,
        List<Section> behaviours,
        List<Measure> measures,
        List<Entry> entries) {

    public record Entry(Observer.Entry entry, Flow flow) {}

    /** The flows that read neighbours. */
    public List<Flow> readers() {
        List<Flow> flows = new ArrayList<>();
        behaviours.forEach(section -> flows.add(section.flow()));
        measures.forEach(measure -> flows.add(measure.flow()));
        entries.forEach(entry -> flows.add(entry.flow()));
        return flows;
    }

    /** The farthest that anything reads along each axis, which is how deep a static boundary lies. */
    public List<Integer> reach() {
        List<Integer> reach = new ArrayList<>(Collections.nCopies(shape.rank(), 0));
        for (Flow flow : readers()) {
            for (int axis = 0; axis < shape.rank(); axis++) {
                reach.set(axis, Math.max(reach.get(axis), flow.reach(axis)));
            }
        }
        return reach;
    }

    public boolean usesDouble() {
        List<Node> roots = new ArrayList<>(init.flow().roots());
        readers().forEach(flow -> roots.addAll(flow.roots()));
        return Node.cone(roots).stream().anyMatch(node -> node.type() == Type.Basic.DOUBLE);
    }
}
