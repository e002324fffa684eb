package dev.vitro.kernels.ir;

/** A type of OpenCL C. */
public sealed interface CType permits Scalar, CType.Vector, CType.Pointer, CType.Array, CType.Named {
    CType VOID = new Named("void");

    /** An address space. */
    enum Space {
        PRIVATE,
        LOCAL,
        GLOBAL,
        CONSTANT
    }

    record Vector(Scalar scalar, int lanes) implements CType {}

    record Pointer(Space space, CType target) implements CType {}

    record Array(Space space, CType element, int length) implements CType {}

    /** A type that a {@code .cl} file defines, such as a struct. */
    record Named(String name) implements CType {}

    default int lanes() {
        return 1;
    }

    /** A number's type, or that of a vector's lanes. */
    default Scalar scalar() {
        throw new IllegalArgumentException(this + " is not a number");
    }

    default Pointer global() {
        return new Pointer(Space.GLOBAL, this);
    }

    /** A pointer to private memory. */
    default Pointer pointer() {
        return new Pointer(Space.PRIVATE, this);
    }

    /** An array in private memory. */
    default Array array(int length) {
        return new Array(Space.PRIVATE, this, length);
    }

    /** The pointer that this pointer or array stands for. */
    default Pointer asPointer() {
        if (this instanceof Array array) {
            return new Pointer(array.space, array.element);
        } else if (this instanceof Pointer pointer) {
            return pointer;
        }
        throw new IllegalArgumentException(this + " is not a pointer");
    }

    default boolean isAddress() {
        return this instanceof Pointer || this instanceof Array;
    }

    /** Whether C converts a value of the other type to this one without a cast. */
    default boolean accepts(CType other) {
        return other instanceof Scalar
                ? this instanceof Scalar || this instanceof Vector
                : isAddress() && other.isAddress() ? asPointer().equals(other.asPointer()) : equals(other);
    }
}
