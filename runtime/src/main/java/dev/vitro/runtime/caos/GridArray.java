package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.caos.engine.Encoding;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.picture.Cells;
import dev.vitro.runtime.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A value for every cell that an engine can give: a stored field, a snapshot's entry, or what the program shows.
 *
 * @param value absent for an array's element
 * @param isColour as for {@link Cells#isColour}
 */
public record GridArray(String name, Type type, Optional<Expr> value, boolean isColour, Reader reader) {
    /** The name of a {@code show} that is no other array. No entry's name starts with {@code @}. */
    public static final String SHOW = "@show";

    /** Each read is a launch, so a picture reads many rows at once. */
    private static final int SLAB = 1 << 18;

    /** Reads as {@link Engine#read} does. */
    public interface Reader {
        void read(Engine engine, Box box, ByteBuffer into);
    }

    public static GridArray of(Observer.Entry entry) {
        return of(entry.name(), entry, false);
    }

    private static GridArray of(String name, Observer.Entry entry, boolean isColour) {
        return new GridArray(
                name,
                entry.value().type(),
                Optional.of(entry.value()),
                isColour,
                (engine, box, into) -> engine.read(entry, box, into));
    }

    /** What the program shows: one of these arrays if it can be, and otherwise one named {@link #SHOW}. */
    public static Optional<GridArray> shownAmong(List<GridArray> arrays, Program program) {
        return program.appearance()
                .show()
                .map(show -> arrays.stream()
                        .filter(array -> !show.colour()
                                && array.value.equals(Optional.of(show.entry().value())))
                        .findFirst()
                        .orElseGet(() -> of(SHOW, show.entry(), show.colour())));
    }

    /** The arrays, and after them what the program shows if it is none of them. */
    public static List<GridArray> withShow(List<GridArray> arrays, Program program) {
        return Stream.concat(arrays.stream(), shownAmong(arrays, program).stream())
                .distinct()
                .toList();
    }

    /** What users call the array of this name among others: {@link #SHOW} is {@code show}, unless that is taken. */
    public static String label(String name, List<String> others) {
        return name.equals(SHOW) && !others.contains("show") ? "show" : name;
    }

    public static List<GridArray> entriesOf(Observer.Snapshot snapshot) {
        return snapshot.entries().stream().map(GridArray::of).toList();
    }

    public static List<GridArray> fieldsOf(Program program) {
        List<GridArray> arrays = new ArrayList<>();
        for (Field field : Field.of(program)) {
            int number = arrays.size();
            Optional<Expr> value = field.attribute().length().isPresent()
                    ? Optional.empty()
                    : Optional.of(new Expr.AttributeValue(field.attribute(), Optional.empty(), Optional.empty()));
            arrays.add(new GridArray(
                    field.toString(),
                    field.type(),
                    value,
                    false,
                    (engine, box, into) -> engine.readField(number, box, into)));
        }
        return arrays;
    }

    /** The array as it stands in an engine, for pictures. It is pooled on the host. */
    public Cells in(Engine engine, int rank) {
        HostMemory memory = new HostMemory();
        return new Cells() {
            @Override
            public Type type() {
                return type;
            }

            @Override
            public boolean isColour() {
                return isColour;
            }

            @Override
            public Iterable<Box> parts(Box box) {
                return box.slabs(SLAB);
            }

            @Override
            public void read(Box run, double[] into) {
                ByteBuffer bytes = memory.of((int) run.cells() * type.bytes());
                reader.read(engine, run.firstAxes(rank), bytes);
                Encoding.get(type, bytes.flip(), into, (int) run.cells());
            }
        };
    }
}
