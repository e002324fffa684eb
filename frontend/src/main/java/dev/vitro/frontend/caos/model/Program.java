package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.List;
import java.util.Optional;

/** A checked CAOS program. Its lists are in source order. */
public record Program(
        Source source,
        List<Symbol.Parameter> parameters,
        List<Symbol.Dataset> datasets,
        List<Symbol.Global> globals,
        Expr timesteps,
        List<Axis> axes,
        List<Symbol.Attribute> attributes,
        List<Symbol.Kind> kinds,
        List<Init> inits,
        List<Stmt> behaviours,
        List<Observer> observers,
        Appearance appearance,
        List<Symbol.Linked> linked,
        List<Source> linkedSources,
        Precision precision) {

    /** What lies beyond the ends of an axis. Agents meet a mirror as a static edge. */
    public enum Boundary {
        STATIC,
        CYCLIC,
        MIRROR
    }

    /** The first coordinate and the extent are expressions over constants and parameters. */
    public record Axis(String name, Expr first, Expr extent, Boundary boundary, Span span) {
        public boolean cyclic() {
            return boundary == Boundary.CYCLIC;
        }

        /** The position, from 0, of the cell that is read in place of another. Only a mirror changes it. */
        public int reflected(int position, int cells) {
            if (boundary != Boundary.MIRROR) {
                return position;
            }
            long folded = Math.floorMod(position, 2L * cells);
            return (int) (folded < cells ? folded : 2L * cells - 1 - folded);
        }

        /** Why the axis cannot have this many cells, if it cannot. */
        public Optional<Diagnostic> refusalOf(long cells) {
            return cells >= 1 && cells <= Limits.EXTENT
                    ? Optional.empty()
                    : Optional.of(Diagnostic.error(
                            span,
                            "the axis `" + name + "` would have " + cells + " cells; it needs from 1 to "
                                    + Limits.EXTENT));
        }
    }

    /** One end of a static axis. */
    public record Edge(int axis, boolean upper) {}

    /**
     * With no edges, an init of the grid's cells; with some, of the boundary cells beyond all of them. It reads
     * attributes of its own cell only.
     */
    public record Init(List<Edge> edges, Optional<Pick> pick, Stmt body) {
        /** Whether it is the cells' own, and so is left out when files give the whole state. */
        public boolean isPlain() {
            return edges.isEmpty() && !(body instanceof Stmt.OfGlobals);
        }

        public List<Construct> code() {
            return pick.isEmpty() ? List.of(body) : List.of(pick.get().count, pick.get().guard, body);
        }
    }

    /** Confines an init to so many of the cells where the guard holds: those with the least lots, which are drawn at the site. */
    public record Pick(Expr count, Expr guard, int site, Span span) {
        /** The number of cells to pick from so many. */
        public long among(long eligible, Setup setup) {
            long wanted = setup.constant(count).asLong();
            if (wanted < 0 || wanted > eligible) {
                throw VitroException.failed(Diagnostic.error(
                        span,
                        "cannot pick " + wanted + " cells from the " + eligible + " that there are to pick from"));
            }
            return wanted;
        }
    }

    /** The number of values that the globals hold. */
    public int globalValues() {
        return globals.stream().mapToInt(Symbol.Global::elements).sum();
    }

    /** The position, among those, of a global's first. */
    public int positionOf(Symbol.Global global) {
        return globals.stream()
                .takeWhile(other -> other != global)
                .mapToInt(Symbol.Global::elements)
                .sum();
    }

    public int rank() {
        return axes.size();
    }
}
