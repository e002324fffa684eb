package dev.vitro.kernels.caos;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import java.util.ArrayList;
import java.util.List;

/** One value that every cell, or every agent of a kind, stores: an attribute, or an element of an array attribute. */
public record Field(Symbol.Attribute attribute, int element) {
    /** The fields of a program, in order. */
    public static List<Field> of(Program program) {
        return of(program.attributes());
    }

    public static List<Field> of(List<Symbol.Attribute> attributes) {
        List<Field> fields = new ArrayList<>();
        for (Symbol.Attribute attribute : attributes) {
            for (int element = 0; element < attribute.elements(); element++) {
                fields.add(new Field(attribute, element));
            }
        }
        return fields;
    }

    /** The position, among a program's fields, of an attribute's first. */
    public static int numberOf(Program program, Symbol.Attribute attribute) {
        int number = 0;
        for (Symbol.Attribute other : program.attributes()) {
            if (other.name().equals(attribute.name())) {
                return number;
            }
            number += other.elements();
        }
        throw new IllegalArgumentException(attribute.name());
    }

    public Type type() {
        return attribute.type();
    }

    @Override
    public String toString() {
        return attribute.length().isPresent() ? attribute.name() + "[" + element + "]" : attribute.name();
    }
}
