package dev.vitro.runtime.caos.generated;

/** A type in a generated program, which has one enum. */
enum ValueType {
    BOOL("bool"),
    INT("int"),
    ENUM("phase"),
    FLOAT("float"),
    DOUBLE("double"),
    DIR("dir");

    private final String spelling;

    ValueType(String spelling) {
        this.spelling = spelling;
    }

    boolean isReal() {
        return this == FLOAT || this == DOUBLE;
    }

    @Override
    public String toString() {
        return spelling;
    }
}
