package dev.vitro.runtime.caos.picture;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Shape;
import dev.vitro.runtime.format.TableReader;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A grid's axes, as a snapshot records them. */
public record Axes(List<Axis> all, boolean hexagonal) {
    /** {@code first} is the coordinate at position 0. */
    public record Axis(String name, int first, int extent) {}

    public Axes(List<Axis> all) {
        this(all, false);
    }

    public static Axes of(Setup setup) {
        return new Axes(
                IntStream.range(0, setup.program().rank())
                        .mapToObj(axis -> new Axis(
                                setup.program().axes().get(axis).name(),
                                setup.firstCoordinates().get(axis),
                                setup.extents().get(axis)))
                        .toList(),
                setup.program().appearance().hexagonal());
    }

    public int rank() {
        return all.size();
    }

    public Axis get(int axis) {
        return all.get(axis);
    }

    public List<Integer> extents() {
        return all.stream().map(Axis::extent).toList();
    }

    /** Of the first two axes. */
    public Lattice tiling() {
        return new Lattice(hexagonal, whole().extent(0), whole().extent(1));
    }

    /** Every cell, in a box of at least two axes. */
    public Box whole() {
        return Box.whole(Shape.padded(extents(), 1));
    }

    /**
     * The first {@code kept} axes, at one position of each later one.
     *
     * @param coordinates as in {@code Z=5,W=0} or {@code 5,0}; an axis that is left out is cut in its middle
     */
    public Box slice(int kept, Optional<String> coordinates) {
        Box box = whole();
        for (int axis = kept; axis < rank(); axis++) {
            box = box.along(axis, get(axis).extent / 2, 1);
        }
        int next = 2;
        for (String part : coordinates.map(text -> text.split(",", -1)).orElse(new String[0])) {
            String[] sides = part.split("=", 2);
            int axis = sides.length == 2 ? all.stream().map(Axis::name).toList().indexOf(sides[0].strip()) : next++;
            if (axis < 2 || axis >= rank()) {
                throw refusal(
                        part,
                        rank() < 3
                                ? "the grid has fewer than three axes"
                                : "the first two axes are shown, so it takes a coordinate of "
                                        + all.stream().skip(2).map(Axis::name).collect(Collectors.joining(" and ")));
            }
            box = box.along(axis, position(get(axis), part, sides[sides.length - 1]), 1);
        }
        return box;
    }

    private static int position(Axis axis, String part, String coordinate) {
        OptionalLong given = TableReader.integer(coordinate.strip());
        long last = (long) axis.first + axis.extent - 1;
        if (given.isEmpty() || given.getAsLong() < axis.first || given.getAsLong() > last) {
            throw refusal(part, axis.name + " runs from " + axis.first + " to " + last);
        }
        return (int) (given.getAsLong() - axis.first);
    }

    private static VitroException refusal(String part, String reason) {
        return VitroException.refused(Diagnostic.error("--slice cannot be `" + part + "`: " + reason));
    }
}
