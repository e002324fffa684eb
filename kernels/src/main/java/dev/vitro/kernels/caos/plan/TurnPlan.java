package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.graph.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** How a sequential section runs: what its windows hold, and how far its turns reach. */
public final class TurnPlan {
    /** Turns with larger footprints hardly ever miss each other, and cost more to keep apart than to run. */
    private static final int LARGEST_FOOTPRINT = 1024;

    private final Plan plan;
    private final int number;
    private final Turn turn;
    private final Optional<List<List<Integer>>> footprint;
    private final List<List<Integer>> seen;
    private final List<Symbol.Kind> used;
    private final List<Symbol.Kind> changed;
    private final List<Symbol.Kind> born;
    private final List<Symbol.Kind> recounted;
    private final boolean keepsAgents;
    private final List<Plane> planes = new ArrayList<>();
    private final List<Plane> written = new ArrayList<>();
    private final List<RecordLayout> records;

    private TurnPlan(Plan plan, int number, Turn turn) {
        this.plan = plan;
        this.number = number;
        this.turn = turn;
        footprint = turn.footprint(plan.partition().count() > 1)
                .filter(cells -> cells.size() <= LARGEST_FOOTPRINT)
                .map(TurnPlan::padded);
        seen = padded(turn.seen());
        used = new ArrayList<>(turn.used());
        // The actors are sorted last, as the order of turns needs what that leaves behind.
        turn.actor().filter(used::remove).ifPresent(used::add);
        changed = turn.changed();
        born = turn.born();
        recounted = changed.stream()
                .filter(kind -> plan.partition().count() > 1 || turn.removes(kind) || born.contains(kind))
                .toList();
        // Another sequential section would take the window's storage.
        keepsAgents = plan.partition().count() == 1
                && plan.dataflow().turns().size() == 1
                && used.stream().noneMatch(kind -> turn.rearranges(kind) || isChangedElsewhere(kind));
        turn.usedFields().forEach(field -> planes.addAll(plan.layout().planesOf(field)));
        turn.fields().forEach(field -> written.addAll(plan.layout().planesOf(field)));
        records = turn.program().kinds().stream()
                .map(kind -> RecordLayout.of(plan.agents().layout(kind)))
                .toList();
    }

    /** Those of all the sequential sections. */
    public static List<TurnPlan> of(Plan plan) {
        List<Section> sections = plan.dataflow().behaviours();
        return IntStream.range(0, sections.size())
                .boxed()
                .flatMap(number -> sections.get(number).turn().map(turn -> new TurnPlan(plan, number, turn)).stream())
                .toList();
    }

    private static List<List<Integer>> padded(Set<Value.Direction> directions) {
        return directions.stream()
                .map(direction -> Shape.padded(direction.offsets(), 0))
                .toList();
    }

    public Plan plan() {
        return plan;
    }

    /** Its position among the behaviours. */
    public int number() {
        return number;
    }

    public Turn turn() {
        return turn;
    }

    public String kernel() {
        return "vitro_turns_" + number;
    }

    /** Whether each core sweeps tiles; if not, all the actors go through rounds of reservations. */
    public boolean sweepsTiles() {
        return plan.schedule().threading() == Threading.CPU;
    }

    /** The offsets at which turns may meet. Absent if one work item must take all the turns. */
    public Optional<List<List<Integer>>> footprint() {
        return footprint;
    }

    /** How far the footprint reaches along an axis. */
    public int reach(int axis) {
        return farthest(footprint.orElse(List.of()), axis);
    }

    /** How far a turn may look. */
    public int sight(int axis) {
        return farthest(seen, axis);
    }

    private static int farthest(List<List<Integer>> offsets, int axis) {
        return offsets.stream()
                .mapToInt(offset -> Math.abs(offset.get(axis)))
                .max()
                .orElse(0);
    }

    /** The kinds that a window holds, the actors' last. */
    public List<Symbol.Kind> used() {
        return used;
    }

    public List<Symbol.Kind> changed() {
        return changed;
    }

    public List<Symbol.Kind> born() {
        return born;
    }

    /** Whether a block's number of agents of a kind may change. */
    public boolean recounts(Symbol.Kind kind) {
        return recounted.contains(kind);
    }

    /** Whether the window's agents are still right at the next time step: they stay where they are, and nothing else changes them. */
    public boolean keepsAgents() {
        return keepsAgents;
    }

    private boolean isChangedElsewhere(Symbol.Kind kind) {
        return plan.agents().behaviours().stream()
                .anyMatch(pass -> pass.actor().equals(Optional.of(kind))
                        || pass.givesTo(kind)
                        || pass.born().contains(kind));
    }

    public RecordLayout record(Symbol.Kind kind) {
        return records.get(kind.number());
    }

    /** The planes that a window holds. */
    public List<Plane> planes() {
        return planes;
    }

    public List<Plane> written() {
        return written;
    }

    /** The bytes of a cell in the planes before one. In a window it starts at that times the room for cells. */
    public int bytesBefore(Plane plane) {
        return bytes(planes.subList(0, planes.indexOf(plane)));
    }

    public int cellBytes() {
        return bytes(planes);
    }

    private static int bytes(List<Plane> some) {
        return some.stream().mapToInt(plane -> plane.element().bytes()).sum();
    }
}
