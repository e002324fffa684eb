package dev.vitro.runtime.caos.engine;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.runtime.format.TableWriter;
import java.util.List;
import java.util.stream.Collectors;

/** Values as files and the help show them. */
public final class Spelling {
    private Spelling() {}

    public static String of(Type type, Value value) {
        if (!type.states().isEmpty()) {
            return type.states().get((int) value.asLong());
        }
        if (type == Type.Basic.FLOAT) {
            return TableWriter.spell((float) value.asDouble());
        }
        return type.isReal() ? TableWriter.spell(value.asDouble()) : Long.toString(value.asLong());
    }

    /** Such as {@code 128x64}. */
    public static String ofSize(List<? extends Number> extents) {
        return extents.stream().map(String::valueOf).collect(Collectors.joining("x"));
    }
}
