package dev.vitro.runtime.gamma.files;

/** Which rows at the top of a table are not terms. Empty rows do not count. */
public sealed interface Heading {
    /** So many, whatever they hold. */
    record Rows(int dropped) implements Heading {}

    /** One header, below any titles. It may be a comment, as in {@code # from,to}. */
    record Header() implements Heading {}

    /** Titles and a row of text, if numbers follow at once. Where there is doubt, the table is refused. */
    record Judged() implements Heading {}
}
