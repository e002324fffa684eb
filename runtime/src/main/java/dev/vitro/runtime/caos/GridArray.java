package dev.vitro.runtime.caos;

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

/** A value for every cell that an engine can give: a stored field, or a snapshot's entry. */
public record GridArray(String name, Type type, Reader reader) {
    /** Reads as {@link Engine#read} does. */
    public interface Reader {
        void read(Engine engine, Box box, ByteBuffer into);
    }

    public static GridArray of(Observer.Entry entry) {
        return new GridArray(entry.name(), entry.value().type(), (engine, box, into) -> engine.read(entry, box, into));
    }

    public static List<GridArray> entriesOf(Observer.Snapshot snapshot) {
        return snapshot.entries().stream().map(GridArray::of).toList();
    }

    public static List<GridArray> fieldsOf(Program program) {
        List<GridArray> arrays = new ArrayList<>();
        for (Field field : Field.of(program)) {
            int number = arrays.size();
            arrays.add(new GridArray(
                    field.toString(), field.type(), (engine, box, into) -> engine.readField(number, box, into)));
        }
        return arrays;
    }

    /** The array as it stands in an engine, for pictures. It is pooled on the host. */
    public Cells in(Engine engine) {
        HostMemory memory = new HostMemory();
        return new Cells() {
            @Override
            public Type type() {
                return type;
            }

            @Override
            public void read(Box run, double[] into) {
                ByteBuffer bytes = memory.of((int) run.cells() * type.bytes());
                reader.read(engine, run, bytes);
                Encoding.get(type, bytes.flip(), into, (int) run.cells());
            }
        };
    }
}
