package dev.vitro.viewer.play;

/** A message in the window. */
public record Notice(Notice.Kind kind, String text) {
    public static final Notice NONE = new Notice(Kind.NEWS, "");

    public enum Kind {
        /** Shown for a few seconds. */
        NEWS,
        /** Shown while the work that it names goes on. */
        WORK,
        /** Shown until it is mended or dismissed. */
        ERROR
    }
}
