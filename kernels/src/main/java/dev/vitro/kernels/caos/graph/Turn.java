package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Span;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one agent of a kind, or without a kind one cell, does in a sequential section.
 *
 * @param ending what it decides for the end of its turn
 * @param place where the order is drawn
 */
public record Turn(Program program, Optional<Symbol.Kind> actor, Flow flow, Ending ending, long place, Span span) {
    /**
     * @param steps the move along each axis, which never leads beyond a static edge
     * @param claims whether the move needs an empty cell
     * @param moves the directions in which it may move, unless there is no bound on them
     */
    public record Ending(
            Node dies, List<Node> steps, Node claims, Node claimsAny, Optional<Set<Value.Direction>> moves) {
        List<Node> roots() {
            return Stream.concat(steps.stream(), Stream.of(dies, claims, claimsAny))
                    .toList();
        }

        public boolean mayMove() {
            return !claimsAny.is(0) || steps.stream().anyMatch(step -> !step.is(0));
        }
    }

    /** The cells' own fields that it assigns. */
    public SortedSet<Integer> fields() {
        return cellFields(actions(Action.Write.class).map(Action.Write::slot));
    }

    /** Those that it reads or assigns. */
    public SortedSet<Integer> usedFields() {
        SortedSet<Integer> used = cellFields(reads().map(read -> ((TurnOp.Read) read.op()).slot()));
        used.addAll(fields());
        return used;
    }

    /** Whether it claims any empty cell for an agent of this kind. */
    public boolean claimsAny(Symbol.Kind kind) {
        return acts(kind) && !ending.claimsAny.is(0);
    }

    /** The kinds that it spawns. */
    public List<Symbol.Kind> born() {
        return kinds(kind -> actions(Action.Spawn.class).anyMatch(spawn -> spawn.kind() == kind));
    }

    /** Whether agents of a kind may be removed. */
    public boolean removes(Symbol.Kind kind) {
        return acts(kind) && !ending.dies.is(0)
                || actions(Action.Remove.class).anyMatch(remove -> remove.kind() == kind);
    }

    /** Whether it may change which agents of a kind are on a cell. */
    public boolean rearranges(Symbol.Kind kind) {
        return acts(kind) && ending.mayMove() || removes(kind) || born().contains(kind);
    }

    /** The kinds whose agents it may change in any way. */
    public List<Symbol.Kind> changed() {
        return kinds(kind -> rearranges(kind)
                || actions(Action.Write.class)
                        .anyMatch(write -> write.slot() instanceof Slot.OfAgent member && member.kind() == kind));
    }

    /** Whether it visits the agents of a kind. */
    public boolean visits(Symbol.Kind kind) {
        return flow.nodes().stream().anyMatch(node -> node.op() instanceof TurnOp.Nth nth && nth.kind() == kind)
                || reads(new Bin(kind, true));
    }

    /** Whether it asks in any way which cells hold agents of a kind. */
    public boolean finds(Symbol.Kind kind) {
        return visits(kind)
                || reads(new Bin(kind, false))
                || acts(kind) && !(ending.claims.is(0) && ending.claimsAny.is(0));
    }

    /** The kinds that it needs at all. */
    public List<Symbol.Kind> used() {
        List<Symbol.Kind> changed = changed();
        return kinds(kind -> acts(kind) || finds(kind) || changed.contains(kind));
    }

    /** The cells that it may look at. */
    public Set<Value.Direction> seen() {
        return options(flow.nodes().stream());
    }

    /**
     * The cells, its own among them, at which it may meet another turn: where it reads or writes anything that turns
     * change. Absent if there is no bound on them.
     *
     * @param withMoves whether to count where it goes even if no turn can tell
     */
    public Optional<Set<Value.Direction>> footprint(boolean withMoves) {
        Set<Slot> changing = new HashSet<>();
        fields().forEach(field -> changing.add(new Slot.OfCell(field)));
        for (Symbol.Kind kind : changed()) {
            changing.addAll(List.of(new Slot.OfBin(new Bin(kind, false)), new Slot.OfBin(new Bin(kind, true))));
        }
        Set<Value.Direction> cells = new LinkedHashSet<>(List.of(Value.Direction.here(program.rank())));
        cells.addAll(options(actions(Action.Write.class).map(Action.Write::owner)));
        for (Node node : flow.nodes()) {
            // Whoever picks an agent has counted those on its cell.
            if (node.op() instanceof TurnOp.Read read && changing.contains(read.slot())) {
                cells.addAll(options(Stream.of(node.operand(0))));
            }
        }
        if (!withMoves && actor.filter(this::finds).isEmpty()) {
            return Optional.of(cells);
        }
        ending.moves.ifPresent(cells::addAll);
        return ending.moves.map(bounded -> cells);
    }

    private static Set<Value.Direction> options(Stream<Node> nodes) {
        return nodes.flatMap(node -> node.op() instanceof TurnOp.Cell cell ? cell.options().stream() : Stream.empty())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private boolean acts(Symbol.Kind kind) {
        return actor.equals(Optional.of(kind));
    }

    private boolean reads(Bin bin) {
        Slot slot = new Slot.OfBin(bin);
        return reads().anyMatch(read -> ((TurnOp.Read) read.op()).slot().equals(slot));
    }

    private Stream<Node> reads() {
        return flow.nodes().stream().filter(node -> node.op() instanceof TurnOp.Read);
    }

    private <A extends Action> Stream<A> actions(Class<A> wanted) {
        return flow.allActions().stream().filter(wanted::isInstance).map(wanted::cast);
    }

    private List<Symbol.Kind> kinds(Predicate<Symbol.Kind> wanted) {
        return program.kinds().stream().filter(wanted).toList();
    }

    private static SortedSet<Integer> cellFields(Stream<Slot> slots) {
        return slots.flatMap(slot -> slot instanceof Slot.OfCell cell ? Stream.of(cell.field()) : Stream.empty())
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
