package dev.vitro.kernels.ir;

import java.util.ArrayList;
import java.util.List;

/**
 * The parameters of a kernel, or of a family of them, which the host binds by their variables. Each pointer is a buffer.
 * The numbers travel as one struct, which costs one call into the driver however many have changed.
 *
 * @param name that of the struct
 * @param numbers the widest first, so that the struct has no gaps
 */
public record Signature(String name, List<Variable> buffers, List<Variable> numbers) {
    /** The parameters may come in any order. */
    public static Signature of(String name, List<Variable> parameters) {
        List<Variable> buffers = new ArrayList<>();
        List<Variable> numbers = new ArrayList<>();
        for (Variable parameter : parameters) {
            if (parameter.type().isAddress()) {
                buffers.add(parameter);
            } else if (parameter.type().scalar().bytes() == Long.BYTES) {
                numbers.add(0, parameter);
            } else if (parameter.type().scalar().bytes() == Integer.BYTES) {
                numbers.add(parameter);
            } else {
                throw new IllegalArgumentException(parameter + " is too narrow for a parameter");
            }
        }
        return new Signature(name, List.copyOf(buffers), List.copyOf(numbers));
    }

    /** The same with more parameters. */
    public Signature extended(String newName, List<Variable> more) {
        List<Variable> all = new ArrayList<>(buffers);
        all.addAll(numbers);
        all.addAll(more);
        return of(newName, all);
    }

    /** The size of the struct, which is padded to a multiple of its widest member. */
    public int structBytes() {
        int bytes = 0;
        for (Variable number : numbers) {
            bytes += number.type().scalar().bytes();
        }
        int widest = numbers.isEmpty() ? 1 : numbers.get(0).type().scalar().bytes();
        return bytes + widest - 1 & -widest;
    }

    /** What counts against a device's limit on the size of a kernel's arguments. */
    public int bytes() {
        return buffers.size() * Long.BYTES + structBytes();
    }
}
