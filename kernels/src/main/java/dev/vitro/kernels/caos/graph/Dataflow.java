package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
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
 * @param rowAxis along which lie the rows that a work item updates together
 * @param ranges for each field, all that it ever holds, in the grid or its boundary
 * @param init writes every stored field, of boundary cells too, in place
 * @param loaders for each stored field that a file supplies, by number, what copies staged values into it
 * @param entries what each of the snapshots' entries shows, with truths as integers
 * @param laterInits those that meet agents or need the whole grid, and any after them; they run in place
 */
public record Dataflow(
        Setup setup,
        Shape shape,
        int rowAxis,
        List<Field> fields,
        List<Range> ranges,
        List<UniformSlot> slots,
        Section init,
        SortedMap<Integer, Section> loaders,
        List<Section> behaviours,
        List<Measure> measures,
        List<Entry> entries,
        List<Section> laterInits,
        List<Listing> listings) {
    /** The flow has a result for each entry, with truths as integers. */
    public record Listing(Observer.Roster roster, Flow flow) {}

    public record Entry(Observer.Entry entry, Flow flow) {}

    public Dataflow withSetup(Setup other) {
        return new Dataflow(
                other,
                shape,
                rowAxis,
                fields,
                ranges,
                slots,
                init,
                loaders,
                behaviours,
                measures,
                entries,
                laterInits,
                listings);
    }

    /** The position of a snapshot's entry among the entries. */
    public int numberOf(Observer.Entry entry) {
        return (int) entries.stream().takeWhile(other -> other.entry() != entry).count();
    }

    /** The flows that read neighbours. */
    public List<Flow> readers() {
        List<Flow> flows = new ArrayList<>();
        behaviours.forEach(section -> flows.add(section.flow()));
        measures.forEach(measure -> flows.add(measure.flow()));
        entries.forEach(entry -> flows.add(entry.flow()));
        laterInits.forEach(section -> flows.add(section.flow()));
        listings.forEach(listing -> flows.add(listing.flow()));
        return flows;
    }

    /** Those of the sequential sections. */
    public List<Turn> turns() {
        return behaviours.stream().flatMap(section -> section.turn().stream()).toList();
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

    /** The farthest that a bin is read along an axis. */
    public int reach(Bin bin, int axis) {
        int field = bin.field(setup.program());
        return readers().stream()
                .flatMap(flow -> flow.loads().stream())
                .filter(load -> load.field() == field)
                .mapToInt(load -> Math.abs(load.offset().get(axis)))
                .max()
                .orElse(0);
    }

    @Override
    public String toString() {
        return GraphPrinter.print(this);
    }

    public boolean hasAgents() {
        return !setup.program().kinds().isEmpty();
    }

    /** Whether a time step may change a global. */
    public boolean changesGlobals() {
        return behaviours.stream().anyMatch(section -> section.global().isPresent());
    }

    /** Whether anything but the cells' own rule changes the state: agents, or a sequential section. */
    public boolean interacts() {
        return hasAgents() || !turns().isEmpty();
    }

    /** Whether agents of a kind ever claim a cell. */
    public boolean claims(Symbol.Kind kind) {
        return behaviours.stream()
                .flatMap(section -> section.agentUpdate().stream())
                .anyMatch(agentUpdate -> agentUpdate.kind() == kind && agentUpdate.mayClaim());
    }

    /** All that the kernels compute. */
    public List<Node> nodes() {
        List<Node> roots = new ArrayList<>(init.flow().roots());
        readers().forEach(flow -> roots.addAll(flow.roots()));
        return Node.cone(roots);
    }

    public boolean usesDouble() {
        return nodes().stream().anyMatch(node -> node.type() == Type.Basic.DOUBLE);
    }
}
