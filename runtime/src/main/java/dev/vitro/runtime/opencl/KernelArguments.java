package dev.vitro.runtime.opencl;

import dev.vitro.kernels.ir.Signature;
import dev.vitro.kernels.ir.Variable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.IdentityHashMap;
import java.util.Map;

/** Values for the declared parameters of generated kernels. A kernel takes those that its signature names. */
public final class KernelArguments {
    private final Map<Variable, Buffer> buffers = new IdentityHashMap<>();
    private final Map<Variable, Long> numbers = new IdentityHashMap<>();

    public KernelArguments set(Variable parameter, Buffer buffer) {
        buffers.put(parameter, buffer);
        return this;
    }

    /** A parameter of 32 bits takes the low ones. */
    public KernelArguments set(Variable parameter, long number) {
        numbers.put(parameter, number);
        return this;
    }

    Buffer buffer(Variable parameter) {
        return bound(buffers, parameter);
    }

    ByteBuffer struct(Signature signature) {
        ByteBuffer struct = ByteBuffer.allocate(signature.structBytes()).order(ByteOrder.LITTLE_ENDIAN);
        for (Variable parameter : signature.numbers()) {
            long number = bound(numbers, parameter);
            if (parameter.type().scalar().bytes() == Long.BYTES) {
                struct.putLong(number);
            } else {
                struct.putInt((int) number);
            }
        }
        return struct.rewind();
    }

    private static <T> T bound(Map<Variable, T> values, Variable parameter) {
        T value = values.get(parameter);
        if (value == null) {
            throw new IllegalStateException("the kernel's parameter " + parameter + " has no value");
        }
        return value;
    }
}
