package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.runtime.format.TableWriter;
import java.util.List;
import java.util.stream.Collectors;

/** Values as files and the help show them. */
public final class Spelling {
    private Spelling() {}

    public static String of(Type type, Value value) {
        if (type instanceof Type.Enumeration enumeration) {
            return enumeration.values().get((int) value.asLong());
        }
        if (type == Type.Basic.BOOL) {
            return Boolean.toString(value.isTrue());
        }
        if (type == Type.Basic.FLOAT && Double.isFinite(value.asDouble())) {
            return Float.toString((float) value.asDouble());
        }
        return type.isReal() ? TableWriter.spell(value.asDouble()) : Long.toString(value.asLong());
    }

    /** Such as {@code 128x64}. */
    public static String ofSize(List<? extends Number> extents) {
        return extents.stream().map(String::valueOf).collect(Collectors.joining("x"));
    }
}
